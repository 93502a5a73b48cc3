//! Search on skills.sh.

use serde_json::Value;

use crate::error::{Error, Result};
use crate::job::Job;
use crate::{Context, http, source};

const DIRECTORY_URL: &str = "https://skills.sh";
const MAX_RESULTS: &str = "50";

/// One skill in the public directory.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Listing {
    pub name: String,
    /// What to fetch: `owner/repo@skill`.
    pub source: String,
    pub repository: String,
    pub installs: Option<u64>,
}

/// Results come in the directory's order. An empty query contacts nothing.
pub fn search_directory(query: &str, context: &Context) -> Result<Vec<Listing>, Error> {
    let job = Job::start(context)?;
    if query.trim().is_empty() {
        return Ok(Vec::new());
    }
    let base = job.setting("SKILLYARD_DIRECTORY_URL").unwrap_or(DIRECTORY_URL).trim_end_matches('/');
    let mut url = source::web_url(&format!("{base}/api/search"))
        .map_err(|_| http::bad_setting("SKILLYARD_DIRECTORY_URL", "an http(s) URL"))?;
    url.query_pairs_mut().append_pair("q", query.trim()).append_pair("limit", MAX_RESULTS);
    let answer = http::json(&http::read(&url, &job)?.0).unwrap_or_default();
    let skills = answer["skills"].as_array().ok_or_else(|| {
        let hint = "Try again later, or add the skill's repository as owner/repo.";
        Error::new("server", wording!("{base} did not answer with a list of skills.", base = base), hint)
    })?;
    Ok(skills.iter().filter_map(listing).collect())
}

/// Only `owner/repo` is taken, so that the directory cannot point a click at a local path or another host.
fn listing(skill: &Value) -> Option<Listing> {
    let id = skill["id"].as_str().and_then(|id| id.rsplit_once('/'));
    let repository = skill["source"].as_str().filter(|source| !source.is_empty()).or(id.map(|id| id.0))?;
    let slug = skill["skillId"].as_str().or(id.map(|id| id.1)).or(skill["name"].as_str())?;
    let (owner, name) = repository.split_once('/')?;
    let is_usable =
        source::is_github_name(owner, name) && !slug.is_empty() && !slug.contains(['/', '#', '@']);
    is_usable.then(|| Listing {
        name: skill["name"].as_str().unwrap_or(slug).to_owned(),
        source: format!("{repository}@{slug}"),
        repository: repository.to_owned(),
        installs: skill["installs"].as_u64(),
    })
}
