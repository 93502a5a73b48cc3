//! The bundles in a bucket. An object's key names its files, so what is there is never replaced by others.

use crate::Result;
use crate::api::Code;
use crate::config::network::with_network;
use crate::library::remotes;
use crate::write::Call;
use skillyard_fetch::bucket::{Address, Bucket};
use skillyard_fetch::{Context, Error, bundle};
use tempfile::NamedTempFile;

pub struct BundleBucket<'a> {
    call: &'a Call<'a>,
    bucket: Bucket,
}

/// A bundle that is in the bucket.
#[derive(Clone)]
pub struct Stored {
    pub key: String,
    pub digest: String,
    pub is_new: bool,
}

/// Without `user`, a built-in's. The tree id keeps two people who take one number from each other's object.
pub fn key(user: Option<&str>, name: &str, version: &str, tree: &str) -> String {
    let owner = user.map_or("builtin".to_owned(), |user| format!("users/{user}"));
    format!("{owner}/skills/{name}/{version}/{tree}.zip")
}

impl<'a> BundleBucket<'a> {
    /// A lock may name any endpoint. The user's credentials go only to those that they chose.
    pub fn at(call: &'a Call<'a>, url: &str) -> Result<Self> {
        let library = call.library();
        let address = Address::parse(url)?;
        let mut added =
            remotes::remotes(library)?.into_iter().filter_map(|remote| Address::parse(&remote.url).ok());
        let is_chosen = added.any(|it| it.has_endpoint_of(&address));
        let bucket = with_network(&library.config, call.options, |it| Bucket::open(&address, is_chosen, it))?;
        Ok(Self { call, bucket })
    }

    pub fn ask<T>(&self, work: impl FnOnce(&Bucket, &Context) -> Result<T, Error>) -> Result<T> {
        with_network(&self.call.library().config, self.call.options, |context| work(&self.bucket, context))
    }

    pub fn place(&self) -> &str {
        self.bucket.place()
    }

    /// A bundle and its tag, if the bucket has it.
    pub fn download(&self, key: &str) -> Result<Option<(NamedTempFile, String)>> {
        let mut file = self.call.library().repo.temporary_file()?;
        let tag = self.ask(|bucket, it| bucket.get_into(key, bundle::MAX_BYTES, &mut file, it))?;
        Ok(tag.map(|tag| (file, tag)))
    }

    /// Makes sure that `key` holds `tree`. A dry run uploads nothing.
    pub fn provide(&self, key: String, tree: &str) -> Result<Stored> {
        let repo = &self.call.library().repo;
        for _ in 0..3 {
            // What is there may be compressed in another way, so it is judged by its files.
            let found = self.download(&key)?;
            if let Some((file, _)) = &found
                && repo.unbundle(file.as_file(), None, tree, &key).is_ok()
            {
                return Ok(Stored { key, digest: bundle::digest_of(file.as_file())?, is_new: false });
            }
            let file = repo.bundle(tree)?;
            let digest = bundle::digest_of(file.as_file())?;
            // Anything else under this key is damage, such as a store may keep of a cut upload.
            let over = found.as_ref().map(|(_, tag)| tag.as_str());
            if self.call.options.dry_run
                || self.ask(|bucket, it| bucket.put_file(&key, file.as_file(), over, it))?.is_some()
            {
                return Ok(Stored { key, digest, is_new: true });
            }
        }
        let message = phrase!("{key} in {place} changed each time before the upload arrived.");
        refuse!(Code::RemoteBusy, message, "Nothing is lost. Try again.", key = key, place = self.place());
    }
}
