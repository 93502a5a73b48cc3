//! Search on skills.sh.

use crate::Code;
use std::collections::BTreeMap;

use serde_json::Value;

use crate::error::{Error, Result};
use crate::job::{Job, setting};
use crate::{Context, http, source};

const DIRECTORY_URL: &str = "https://skills.sh";
const MAX_RESULTS: &str = "50";

/// One skill in the public directory.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Listing {
    pub name: String,
    /// What to fetch: `owner/repo@skill`, or the page of a site's skill.
    pub source: String,
    /// Or the site.
    pub repository: String,
    pub installs: Option<u64>,
}

pub(crate) fn base_url(env: &BTreeMap<String, String>) -> &str {
    setting(env, "SKILLYARD_DIRECTORY_URL").unwrap_or(DIRECTORY_URL).trim_end_matches('/')
}

/// Results come in the directory's order. An empty query contacts nothing.
pub fn search_directory(query: &str, context: &Context) -> Result<Vec<Listing>, Error> {
    let job = Job::start(context)?;
    if query.trim().is_empty() {
        return Ok(Vec::new());
    }
    let base = base_url(context.env);
    let mut url = source::web_url(&format!("{base}/api/search"))
        .map_err(|_| http::bad_setting("SKILLYARD_DIRECTORY_URL", phrase!("an http(s) URL")))?;
    url.query_pairs_mut().append_pair("q", query.trim()).append_pair("limit", MAX_RESULTS);
    // The site does not document this address, so it may change or close at any time.
    let hint = phrase!(
        "Its search is no published interface, and may have changed. Look in a browser, and add the address \
                of the skill's page."
    );
    let (body, _) = http::read(&url, &job).map_err(|error| match error.code {
        Code::NotFound | Code::Denied | Code::Server => Error::new(
            Code::Server,
            wording!("{base} cannot be searched. {cause}", base = base, cause = error.message),
            hint,
        ),
        _ => error,
    })?;
    let answer = http::json(&body).unwrap_or_default();
    let skills = answer["skills"].as_array().ok_or_else(|| {
        let hint = phrase!("Try again later, or add the skill's repository as owner/repo.");
        Error::new(Code::Server, wording!("{base} did not answer with a list of skills.", base = base), hint)
    })?;
    Ok(skills.iter().filter_map(listing).collect())
}

/// Only `owner/repo` or a site's name is taken, so that the directory cannot point a click at this machine.
fn listing(skill: &Value) -> Option<Listing> {
    let id = skill["id"].as_str().and_then(|id| id.rsplit_once('/'));
    let repository = skill["source"].as_str().filter(|source| !source.is_empty()).or(id.map(|id| id.0))?;
    let slug = skill["skillId"].as_str().or(id.map(|id| id.1)).or(skill["name"].as_str())?;
    let site = repository.strip_prefix("site/").unwrap_or(repository);
    let (repository, source) = match site.split_once('/') {
        None if source::is_site_name(site) => (site, format!("{DIRECTORY_URL}/site/{site}/{slug}")),
        Some((owner, name)) if source::is_github_name(owner, name) => (site, format!("{site}@{slug}")),
        _ => return None,
    };
    let is_usable = !["", ".", ".."].contains(&slug) && !slug.contains(['/', '\\', '#', '@', '?', '%']);
    is_usable.then(|| Listing {
        name: skill["name"].as_str().unwrap_or(slug).to_owned(),
        source,
        repository: repository.to_owned(),
        installs: skill["installs"].as_u64(),
    })
}
