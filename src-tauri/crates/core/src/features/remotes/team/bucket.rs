//! A team's library in S3: bundles that never change, and a catalogue that is replaced only as it was read.

use super::store::{Change, Store};
use crate::Result;
use crate::api::Code;
use crate::features::remotes::branch::Pushed;
use crate::features::remotes::bundle_bucket::{self, BundleBucket, Stored};
use crate::library::teams::{CATALOGUE, Catalogue, Release};
use crate::storage::jsonc;
use crate::write::Call;
use serde::Deserialize;
use serde_json::Value;
use std::collections::BTreeMap;

/// The part of the catalogue that only a bucket has: each bundle's digest, by key.
const DIGESTS: &str = "bundles";

const MAX_CATALOGUE_BYTES: u64 = 64 << 20;

pub struct Bucket<'a> {
    call: &'a Call<'a>,
    pub bucket: BundleBucket<'a>,
    /// Of the catalogue as it was last read or written.
    tag: Option<String>,
    digests: BTreeMap<String, String>,
    honours_conditions: bool,
}

fn key_of(name: &str, release: &Release) -> String {
    bundle_bucket::key(
        (!release.builtin).then_some(&*release.user),
        name,
        &release.number.to_string(),
        &release.tree,
    )
}

impl<'a> Bucket<'a> {
    pub fn at(call: &'a Call<'a>, url: &str) -> Result<Self> {
        let bucket = BundleBucket::at(call, url)?;
        Ok(Self { call, bucket, tag: None, digests: BTreeMap::new(), honours_conditions: false })
    }

    /// The bundle of each version that the team has, by name and tree.
    pub fn shared(&mut self) -> Result<BTreeMap<(String, String), Stored>> {
        let mut shared = BTreeMap::new();
        for (name, listed) in self.read()?.unwrap_or_default().skills {
            for release in listed.versions {
                let key = key_of(&name, &release);
                if let Some(digest) = self.digests.get(&key).cloned() {
                    shared.insert((name.clone(), release.tree), Stored { key, digest, is_new: false });
                }
            }
        }
        Ok(shared)
    }
}

impl Store for Bucket<'_> {
    fn read(&mut self) -> Result<Option<Catalogue>> {
        (self.tag, self.digests) = Default::default();
        let Some(found) = self.bucket.ask(|bucket, it| bucket.get(CATALOGUE, MAX_CATALOGUE_BYTES, it))?
        else {
            return Ok(None);
        };
        let catalogue = Catalogue::from_json(&found.bytes, self.bucket.place())?;
        let document = jsonc::read(&found.bytes).unwrap_or_default();
        self.digests = Deserialize::deserialize(&document[DIGESTS]).unwrap_or_default();
        self.tag = Some(found.tag);
        Ok(Some(catalogue))
    }

    fn fetch(&mut self, name: &str, release: &Release) -> Result<()> {
        let key = key_of(name, release);
        let shown = format!("{key} in {}", self.bucket.place());
        let Some((file, _)) = self.bucket.download(&key)? else {
            let hint = phrase!("Ask the bucket's owner to put it back, or use another version.");
            refuse!(Code::MissingBundle, "{bundle} is missing.", hint, bundle = shown);
        };
        self.call.library().repo.unbundle(
            file.as_file(),
            self.digests.get(&key).map(String::as_str),
            &release.tree,
            &shown,
        )
    }

    fn write(&mut self, changes: &[Change], after: &Catalogue) -> Result<Pushed> {
        if !self.honours_conditions {
            self.bucket.ask(|bucket, it| bucket.require_conditional_writes(it))?;
            self.honours_conditions = true;
        }
        // The catalogue goes last, so that it never names a bundle that is not there.
        let mut digests = self.digests.clone();
        for (name, release) in changes.iter().filter_map(|it| Some((&it.name, it.added.as_ref()?))) {
            let Stored { key, digest, .. } = self.bucket.provide(key_of(name, release), &release.tree)?;
            digests.insert(key, digest);
        }
        let mut document: Value = serde_json::from_slice(&after.to_json()?)?;
        document[DIGESTS] = serde_json::to_value(&digests)?;
        let bytes = format!("{document:#}\n").into_bytes();
        let Some(tag) =
            self.bucket.ask(|bucket, it| bucket.put(CATALOGUE, bytes, self.tag.as_deref(), it))?
        else {
            return Ok(Pushed::Behind);
        };
        (self.tag, self.digests) = (Some(tag), digests);
        Ok(Pushed::Done)
    }
}
