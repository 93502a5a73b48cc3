//! The settings that AWS's tools share: variables first, then a profile in the config and credentials files.

use crate::Code;
use skillyard_skill::Phrase;
use std::collections::{BTreeMap, HashMap};
use std::io::ErrorKind;

use configparser::ini::Ini;

use super::address::{self, Address};
use crate::Context;
use crate::error::{Error, Result, cannot};
use crate::http::bad_setting;
use crate::job::setting;

const DEFAULT: &str = "default";

type Section = HashMap<String, String>;

pub struct Settings<'a> {
    pub context: &'a Context<'a>,
    pub profile: String,
    values: Section,
}

impl<'a> Settings<'a> {
    /// Unless variables say otherwise, the profile is the one for the address's endpoint, or else the default.
    pub fn read(address: &Address, context: &'a Context<'a>) -> Result<Self> {
        let profiles = profiles(context)?;
        let variable = |name| setting(context.env, name);
        let named = variable("AWS_PROFILE").or(variable("AWS_DEFAULT_PROFILE"));
        let is_for_endpoint = |values: &Section| {
            let endpoint = values.get("endpoint_url").and_then(|it| address::endpoint(it));
            endpoint.is_some() && endpoint == address.endpoint
        };
        let mut candidates = [DEFAULT].into_iter().chain(profiles.keys().map(String::as_str));
        let fitting = candidates.find(|name| profiles.get(*name).is_some_and(is_for_endpoint));
        let profile = named.or(fitting).unwrap_or(DEFAULT).to_owned();
        match profiles.get(&profile).cloned() {
            None if profile != DEFAULT => Err(Error::new(
                Code::NoCredentials,
                wording!(
                    "AWS's config and credentials files have no profile called {profile}.",
                    profile = profile
                ),
                phrase!("Correct or unset AWS_PROFILE."),
            )),
            values => Ok(Self { context, profile, values: values.unwrap_or_default() }),
        }
    }

    pub fn variable(&self, name: &str) -> Option<&str> {
        setting(self.context.env, name)
    }

    pub fn is_on(&self, name: &str) -> bool {
        self.variable(name).is_some_and(|value| value.eq_ignore_ascii_case("true"))
    }

    pub fn in_profile(&self, key: &str) -> Option<&str> {
        self.values.get(key).map(String::as_str)
    }

    pub fn endpoint(&self) -> Result<Option<String>> {
        if self.is_on("AWS_IGNORE_CONFIGURED_ENDPOINT_URLS") {
            return Ok(None);
        }
        let variables = ["AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL"];
        self.checked(&variables, "endpoint_url", address::endpoint, phrase!("a plain http(s) URL"))
    }

    pub fn region(&self) -> Result<Option<String>> {
        self.checked(
            &["AWS_REGION", "AWS_DEFAULT_REGION"],
            "region",
            address::region,
            phrase!("a region's name"),
        )
    }

    pub fn checked(
        &self,
        variables: &[&str],
        key: &str,
        check: fn(&str) -> Option<String>,
        expected: Phrase,
    ) -> Result<Option<String>> {
        if let Some((name, value)) = variables.iter().find_map(|name| Some((name, self.variable(name)?))) {
            return check(value).map(Some).ok_or_else(|| bad_setting(name, expected));
        }
        let invalid = || {
            let message = wording!(
                "The {key} of the AWS profile {profile} is not {expected}.",
                key = key,
                profile = self.profile,
                expected = expected
            );
            Error::new(Code::InvalidSetting, message, phrase!("Correct it in AWS's config file."))
        };
        self.in_profile(key).map(|value| check(value).ok_or_else(invalid)).transpose()
    }
}

fn profiles(context: &Context) -> Result<BTreeMap<String, Section>> {
    let config = sections(context, "AWS_CONFIG_FILE", "config")?;
    let mut profiles = BTreeMap::<_, Section>::new();
    for (title, values) in &config {
        let Some(name) = title.strip_prefix("profile ").or((title == DEFAULT).then_some(DEFAULT)) else {
            continue;
        };
        let profile = profiles.entry(name.trim().trim_matches('"').to_owned()).or_default();
        profile.extend(values.clone());
        // A `services` section gives S3 an endpoint of its own, in a block of indented lines.
        let block = values.get("services").and_then(|it| config.get(&format!("services {it}"))?.get("s3"));
        let nested = block.into_iter().flat_map(|it| it.lines()).filter_map(|line| line.split_once('='));
        let endpoints = nested.filter(|(key, _)| key.trim() == "endpoint_url");
        profile.extend(endpoints.map(|(key, value)| (key.trim().to_owned(), value.trim().to_owned())));
    }
    for (name, values) in sections(context, "AWS_SHARED_CREDENTIALS_FILE", "credentials")? {
        profiles.entry(name).or_default().extend(values);
    }
    Ok(profiles)
}

fn sections(context: &Context, variable: &str, usual: &str) -> Result<BTreeMap<String, Section>> {
    let path = match setting(context.env, variable) {
        Some(path) => path.strip_prefix("~/").map_or(context.cwd.join(path), |rest| context.home.join(rest)),
        None => context.home.join(".aws").join(usual),
    };
    let bytes = match std::fs::read(&path) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => Vec::new(),
        read => read.map_err(|cause| Error::io(cannot::READ, path.display(), cause))?,
    };
    let mut parser = Ini::new_cs();
    parser.set_multiline(true);
    // A secret may hold either mark, so only one that follows a space starts a comment.
    parser.set_inline_comment_symbols(Some(&[]));
    let parsed = parser.read(skillyard_skill::decode(&bytes).text.into_owned()).map_err(|cause| {
        Error::new(
            Code::InvalidSetting,
            wording!("{path} cannot be read: {cause}.", path = path.display(), cause = cause),
            phrase!("Fix that line."),
        )
    })?;
    let entry = |(key, value): (String, Option<String>)| {
        let value = value?;
        let end = [" #", " ;", "\t#", "\t;"].iter().filter_map(|mark| value.find(mark)).min();
        Some((key.to_lowercase(), value[..end.unwrap_or(value.len())].trim().to_owned()))
            .filter(|it| !it.1.is_empty())
    };
    Ok(parsed
        .into_iter()
        .map(|(title, values)| (title, values.into_iter().filter_map(entry).collect()))
        .collect())
}
