//! Objects in an S3-compatible store, for blocking code. Only a large file is written without a condition.

mod address;
mod credentials;
mod failure;
mod settings;
mod transport;

use crate::Code;
use std::fs::File;
use std::io::{Read, Seek, Write};
use std::sync::Arc;
use std::time::Duration;

use futures_util::StreamExt;
use object_store::aws::{AmazonS3, AmazonS3Builder, AwsCredential};
use object_store::path::Path;
use object_store::signer::Signer;
use object_store::{GetOptions, ObjectStore, PutMode, RetryConfig, StaticCredentialProvider, UpdateVersion};

pub use address::Address;

use crate::Context;
use crate::error::{Error, Result, cannot};
use credentials::Chain;
use settings::Settings;
use transport::{Connector, Waiter};

const DEFAULT_REGION: &str = "us-east-1";
const PROBE: &str = "skillyard-probe";
/// A larger file is sent in parts of this size.
const PART_BYTES: u64 = 16 << 20;

pub struct Bucket {
    store: AmazonS3,
    prefix: Path,
    /// Its name in messages.
    place: String,
    signing: Signing,
    waiter: Waiter,
}

/// Without a signature, a bucket that is open to all can still be read.
enum Signing {
    Signed,
    NoCredentials,
    /// The user never chose this endpoint, so it gets nothing of theirs.
    Withheld {
        address: String,
    },
}

pub struct Object {
    pub bytes: Vec<u8>,
    /// Names this state of it, for [`Bucket::put`].
    pub tag: String,
}

impl Bucket {
    /// `is_chosen` says that the user gave this address's endpoint, rather than someone else's file.
    pub fn open(address: &Address, is_chosen: bool, context: &Context) -> Result<Self> {
        let settings = Settings::read(address, context)?;
        let waiter = Waiter::new()?;
        let usual = settings.endpoint()?;
        let endpoint = address.endpoint.clone().or(usual.clone());
        let (signing, credential) = if is_chosen || endpoint == usual {
            let found = Chain { settings: &settings, waiter: &waiter }.resolve()?;
            (if found.is_some() { Signing::Signed } else { Signing::NoCredentials }, found)
        } else {
            (Signing::Withheld { address: address.to_string() }, None)
        };
        let region = address.region.clone().or(settings.region()?);
        let place = format!("s3://{}/{}", address.bucket, address.prefix).trim_end_matches('/').to_owned();
        let place = endpoint.iter().fold(place, |place, endpoint| format!("{place} at {endpoint}"));
        // Given none, object_store would look for credentials itself.
        let blank = AwsCredential { key_id: String::new(), secret_key: String::new(), token: None };
        let builder = AmazonS3Builder::new()
            .with_bucket_name(&address.bucket)
            .with_region(region.as_deref().unwrap_or(DEFAULT_REGION))
            .with_skip_signature(credential.is_none())
            .with_credentials(Arc::new(StaticCredentialProvider::new(credential.unwrap_or(blank))))
            .with_retry(RetryConfig { max_retries: 2, ..RetryConfig::default() })
            .with_http_connector(Connector::proxied(context)?);
        let with_bucket =
            endpoint.as_deref().and_then(|endpoint| address::with_bucket_in_host(endpoint, &address.bucket));
        let builder = builder.with_virtual_hosted_style_request(with_bucket.is_some());
        let store =
            with_bucket.or(endpoint).into_iter().fold(builder, AmazonS3Builder::with_endpoint).build();
        let store = store.map_err(|error| failure::explain(&error, &place, "read"))?;
        Ok(Self { store, prefix: address.prefix.clone(), place, signing, waiter })
    }

    pub fn place(&self) -> &str {
        &self.place
    }

    /// None if the bucket has no such object. One of more than `limit` bytes is refused.
    pub fn get(&self, key: &str, limit: u64, context: &Context) -> Result<Option<Object>> {
        let mut bytes = Vec::new();
        Ok(self.get_into(key, limit, &mut bytes, context)?.map(|tag| Object { bytes, tag }))
    }

    /// Like [`Self::get`], piece by piece. Returns the object's tag.
    pub fn get_into(
        &self,
        key: &str,
        limit: u64,
        mut to: impl Write,
        context: &Context,
    ) -> Result<Option<String>> {
        let path = self.path(key)?;
        let found = match self.waiter.wait(
            context,
            &self.place,
            0,
            self.store.get_opts(&path, GetOptions::default()),
        )? {
            Err(error) if failure::is_missing_object(&error) => return Ok(None),
            found => found.map_err(|error| self.explain(&error, "read"))?,
        };
        let size = found.meta.size;
        let tag = found.meta.e_tag.clone().unwrap_or_default();
        let mut stream = found.into_stream();
        let mut received = 0;
        while size.max(received) <= limit {
            let Some(piece) = self.waiter.wait(context, &self.place, 0, stream.next())? else {
                return Ok(Some(tag));
            };
            let piece = piece.map_err(|error| self.explain(&error, "read"))?;
            to.write_all(&piece).map_err(|cause| Error::io(cannot::WRITE, key, cause))?;
            received += piece.len() as u64;
            (context.progress)(received, Some(size));
        }
        let message = wording!(
            "{key} in {place} is larger than {limit} MiB.",
            key = key,
            place = self.place,
            limit = limit >> 20
        );
        Err(Error::new(
            Code::TooLarge,
            message,
            phrase!("Skillyard did not write it. Tell the bucket's owner."),
        ))
    }

    /// Writes an object that has the tag `over`, or without one does not exist, and returns its new tag.
    /// None if that condition does not hold.
    pub fn put(
        &self,
        key: &str,
        bytes: Vec<u8>,
        over: Option<&str>,
        context: &Context,
    ) -> Result<Option<String>> {
        use object_store::Error::{AlreadyExists, Precondition};
        let update =
            |tag: &str| PutMode::Update(UpdateVersion { e_tag: Some(tag.to_owned()), version: None });
        let path = self.path(key)?;
        let size = bytes.len() as u64;
        let sending = self.store.put_opts(&path, bytes.into(), over.map_or(PutMode::Create, update).into());
        match self.waiter.wait(context, &self.place, size, sending)? {
            Ok(done) => Ok(Some(done.e_tag.unwrap_or_default())),
            Err(AlreadyExists { .. } | Precondition { .. }) => Ok(None),
            Err(error) => Err(self.explain(&error, "write")),
        }
    }

    /// Like [`Self::put`], but a large file goes in parts, for which the condition is not checked.
    pub fn put_file(
        &self,
        key: &str,
        mut file: &File,
        over: Option<&str>,
        context: &Context,
    ) -> Result<Option<String>> {
        let unreadable = |cause| Error::io(cannot::READ, key, cause);
        let size = file.rewind().and_then(|()| file.metadata()).map_err(unreadable)?.len();
        let next_part = || {
            let mut part = Vec::with_capacity(size.min(PART_BYTES) as usize);
            file.take(PART_BYTES).read_to_end(&mut part).map(|_| part).map_err(unreadable)
        };
        if size <= PART_BYTES {
            return self.put(key, next_part()?, over, context);
        }
        let path = self.path(key)?;
        let refused = |error| self.explain(&error, "write");
        let starting = self.store.put_multipart_opts(&path, Default::default());
        let mut upload = self.waiter.wait(context, &self.place, 0, starting)?.map_err(refused)?;
        let mut send = || {
            for number in 1..=size.div_ceil(PART_BYTES) {
                let sending = upload.put_part(next_part()?.into());
                self.waiter.wait(context, &self.place, PART_BYTES, sending)?.map_err(refused)?;
                (context.progress)(size.min(number * PART_BYTES), Some(size));
            }
            self.waiter.wait(context, &self.place, PART_BYTES, upload.complete())?.map_err(refused)
        };
        // The store would keep the parts, and charge for them.
        let done = send().inspect_err(|_| drop(self.waiter.wait(context, &self.place, 0, upload.abort())))?;
        Ok(Some(done.e_tag.unwrap_or_default()))
    }

    /// Some stores accept a condition and ignore it. Only a write that must fail shows that.
    pub fn require_conditional_writes(&self, context: &Context) -> Result<()> {
        let text = b"Skillyard checks with this object that the store honours conditional writes.\n";
        let is_written = |over| Ok::<_, Error>(self.put(PROBE, text.to_vec(), over, context)?.is_some());
        // The first write may be the one that creates it.
        if is_written(None)? && is_written(None)? || is_written(Some("\"00000000000000000000000000000000\""))?
        {
            return Err(failure::no_conditional_writes(&self.place));
        }
        Ok(())
    }

    /// A URL with which anyone can read the object for a time. It is a secret. Contacts nothing.
    pub fn signed_url(&self, key: &str, valid_for: Duration, context: &Context) -> Result<String> {
        if let Some(error) = self.unsigned() {
            return Err(error);
        }
        let path = self.path(key)?;
        let signing = self.store.signed_url(reqwest::Method::GET, &path, valid_for);
        let url = self.waiter.wait(context, &self.place, 0, signing)?;
        url.map(String::from).map_err(|error| self.explain(&error, "read"))
    }

    fn path(&self, key: &str) -> Result<Path> {
        let path = Path::parse(format!("{}/{key}", self.prefix)).ok().filter(|it| it.as_ref().len() <= 1024);
        let invalid = || {
            wording!("{key} cannot name an object in {place}.", key = format!("{key:?}"), place = self.place)
        };
        path.ok_or_else(|| Error::new(Code::UnsafePath, invalid(), phrase!("Use a shorter prefix.")))
    }

    fn explain(&self, error: &object_store::Error, verb: &str) -> Error {
        let error = failure::explain(error, &self.place, verb);
        self.unsigned().filter(|_| error.code == Code::Denied).unwrap_or(error)
    }

    fn unsigned(&self) -> Option<Error> {
        let place = &self.place;
        match &self.signing {
            Signing::Signed => None,
            Signing::NoCredentials => Some(Error::new(
                Code::NoCredentials,
                wording!("{place} needs AWS credentials, and none were found.", place = place),
                phrase!(
                    "Run `aws configure`, or set AWS_PROFILE, or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY."
                ),
            )),
            Signing::Withheld { address } => Some(Error::new(
                Code::UnknownEndpoint,
                wording!(
                    "{place} needs AWS credentials. Yours were not sent, since you never chose that host.",
                    place = place
                ),
                wording!(
                    "If you trust it, run `skillyard remote add NAME {address} --team`.",
                    address = shell_words::quote(address)
                ),
            )),
        }
    }
}
