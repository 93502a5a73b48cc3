//! `s3://BUCKET/PREFIX?endpoint=URL&region=NAME`

use crate::Code;
use skillyard_skill::Phrase;
use std::fmt;

use object_store::path::Path;
use url::Url;

use crate::error::{Error, Result};
use crate::location::decode;

/// Where a library is in a store. It may come from someone else's lock, and holds no secret.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Address {
    pub(super) bucket: String,
    pub(super) prefix: Path,
    pub(super) endpoint: Option<String>,
    pub(super) region: Option<String>,
}

impl Address {
    /// Whether the text is meant as one, valid or not.
    pub fn is_meant(text: &str) -> bool {
        text.trim_start().get(..5).is_some_and(|scheme| scheme.eq_ignore_ascii_case("s3://"))
    }

    pub fn parse(text: &str) -> Result<Self> {
        // The text is not repeated: a mistyped one may hold a key.
        let invalid = |cause: Phrase| {
            let hint = phrase!(
                "Write it as s3://BUCKET/PREFIX, with ?endpoint=https://HOST&region=NAME if need be. \
                Keys go in AWS's variables or files."
            );
            Error::new(
                Code::InvalidAddress,
                wording!("The bucket's address is not valid: {cause}.", cause = cause),
                hint,
            )
        };
        let url = Url::parse(text.trim()).ok().filter(|url| url.scheme() == "s3");
        let url = url.ok_or_else(|| invalid(phrase!("it is not a URL")))?;
        if !url.username().is_empty() || url.password().is_some() || url.fragment().is_some() {
            return Err(invalid(phrase!("it has a login or a # part")));
        }
        let is_plain = |it: char| it.is_ascii_alphanumeric() || "._-".contains(it);
        let is_bucket = |name: &&str| name.starts_with(char::is_alphanumeric) && name.chars().all(is_plain);
        let bucket = url.host_str().filter(is_bucket).filter(|_| url.port().is_none());
        let mut address = Self {
            bucket: bucket
                .ok_or_else(|| invalid(phrase!("it does not start with a bucket's name")))?
                .to_owned(),
            prefix: Path::parse(decode(url.path()))
                .map_err(|_| invalid(phrase!("its prefix is not a plain path")))?,
            endpoint: None,
            region: None,
        };
        for (key, value) in url.query_pairs() {
            let (slot, value, fault) = match &*key {
                "endpoint" => (
                    &mut address.endpoint,
                    endpoint(&value),
                    phrase!("its endpoint is not a plain http(s) URL"),
                ),
                "region" => {
                    (&mut address.region, region(&value), phrase!("its region is not a region's name"))
                }
                _ => return Err(invalid(phrase!("it has a setting other than endpoint and region"))),
            };
            *slot = Some(value.ok_or_else(|| invalid(fault))?);
        }
        Ok(address)
    }

    pub fn has_endpoint_of(&self, other: &Self) -> bool {
        self.endpoint == other.endpoint
    }
}

/// In the one spelling that all addresses of this place share.
impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let escaped = |text: &str, special: &str| -> String {
            let escape =
                |it: char| if special.contains(it) { format!("%{:02X}", it as u8) } else { it.into() };
            text.chars().map(escape).collect()
        };
        let place = format!("s3://{}/{}", self.bucket, escaped(self.prefix.as_ref(), "%?# "));
        f.write_str(place.trim_end_matches('/'))?;
        let settings = [("endpoint", &self.endpoint), ("region", &self.region)];
        let mut settings =
            settings.iter().filter_map(|(key, value)| Some((key, value.as_ref()?))).zip("?&".chars());
        settings.try_for_each(|((key, value), mark)| write!(f, "{mark}{key}={}", escaped(value, "%&+")))
    }
}

/// In one spelling, so that endpoints can be compared.
pub fn endpoint(text: &str) -> Option<String> {
    let url = Url::parse(text).ok().filter(|url| ["http", "https"].contains(&url.scheme()))?;
    let has_more =
        !url.username().is_empty() || url.password().is_some() || url.as_str().contains(['?', '#']);
    // The client panics at characters that a URL may hold and a request line may not.
    let is_plain = url.as_str().chars().all(|it| it.is_ascii_alphanumeric() || "-._~:/%[]&+".contains(it));
    let host = url.domain().unwrap_or_default();
    let is_host = host.chars().all(|it| it.is_ascii_alphanumeric() || "-._".contains(it));
    (!has_more && is_plain && is_host && text.len() < 1024)
        .then(|| url.as_str().trim_end_matches('/').to_owned())
}

/// It becomes part of a host's name.
pub fn region(text: &str) -> Option<String> {
    let is_plain = text.chars().all(|it| it.is_ascii_alphanumeric() || "-_".contains(it));
    (is_plain && (1..64).contains(&text.len())).then(|| text.to_owned())
}

/// The stores of Alibaba, Tencent, Huawei and Volcengine refuse a bucket's name in the path.
const NEED_BUCKET_IN_HOST: [&str; 4] =
    [".aliyuncs.com", ".myqcloud.com", ".myhuaweicloud.com", ".volces.com"];

/// None for a store that takes it in the path.
pub fn with_bucket_in_host(endpoint: &str, bucket: &str) -> Option<String> {
    let url = Url::parse(endpoint).ok()?;
    let host = url.domain().filter(|host| NEED_BUCKET_IN_HOST.iter().any(|it| host.ends_with(it)))?;
    let prefix = format!("{bucket}.");
    Some(if host.starts_with(&prefix) {
        endpoint.to_owned()
    } else {
        endpoint.replacen("://", &format!("://{prefix}"), 1)
    })
}

#[test]
fn only_the_stores_that_need_it_get_the_bucket_in_their_host() {
    let hosted = "https://team.oss-cn-hangzhou.aliyuncs.com";
    assert_eq!(with_bucket_in_host("https://oss-cn-hangzhou.aliyuncs.com", "team").as_deref(), Some(hosted));
    assert_eq!(with_bucket_in_host(hosted, "team").as_deref(), Some(hosted));
    assert_eq!(with_bucket_in_host("http://127.0.0.1:9000", "team"), None);
}
