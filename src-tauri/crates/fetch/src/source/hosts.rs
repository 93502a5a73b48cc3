//! Shorthands and URLs, including those of the pages that git hosts show in a browser.

use url::Url;

use super::remote::PUBLIC_HOSTS;
use super::{Env, Reading, Repository, Target, is_repository};
use crate::archive;
use crate::location::decode;
use crate::output::inside;

pub fn is_github_name(owner: &str, name: &str) -> bool {
    let is_made_of =
        |text: &str, extra: &str| text.chars().all(|c| c.is_ascii_alphanumeric() || extra.contains(c));
    owner.starts_with(|c: char| c.is_ascii_alphanumeric())
        && is_made_of(owner, "-_")
        && is_made_of(name, "-_.")
        && !["", ".", ".."].contains(&name)
}

pub fn parse(text: &str, env: &Env) -> Option<Target> {
    let text = text.trim_start_matches("git+");
    let (address, fragment) = text.split_once('#').unwrap_or((text, ""));
    if let Some(path) = address.strip_prefix("gitlab:") {
        return parse(&format!("https://gitlab.com/{path}#{fragment}"), env);
    }
    if let Some(path) = address.strip_prefix("github:") {
        return shorthand(path, fragment, env);
    }
    let host = address.split_once('/').map(|(host, _)| host.strip_prefix("www.").unwrap_or(host));
    if host.is_some_and(|host| PUBLIC_HOSTS.contains(&host) || host == "skills.sh") {
        return parse(&format!("https://{text}"), env);
    }
    if !address.contains(':') {
        return shorthand(address, fragment, env);
    }
    match Url::parse(address) {
        Ok(url) if ["http", "https"].contains(&url.scheme()) => web(&url, fragment, env),
        Ok(url) if url.scheme() == "file" => file(&url, fragment),
        _ => clone_url(address, fragment).map(Target::Git),
    }
}

/// Splits `@skill` off the last part of a path. An `@` before any slash is part of a login.
fn split_skill(text: &str) -> (&str, Option<String>) {
    let has_path = |url: &str| url.rsplit("://").next().is_some_and(|rest| rest.contains('/'));
    // A recorded address ends in `.git`, and must be read as that same repository.
    match text.rsplit_once('@').filter(|(_, skill)| !skill.ends_with(".git")) {
        Some((before, skill)) if has_path(before) && !before.ends_with('/') && !skill.contains('/') => {
            (before, Some(decode(skill)).filter(|skill| !skill.is_empty()))
        }
        _ => (text, None),
    }
}

fn clone_url(address: &str, fragment: &str) -> Option<Repository> {
    let (url, skill) = split_skill(address);
    Some(Repository { skill, ..Repository::new(url, fragment)? })
}

fn stand_in<'a>(host: &str, env: &'a Env) -> Option<&'a str> {
    let name = match host {
        "github.com" => "SKILLYARD_GITHUB_URL",
        "gitlab.com" => "SKILLYARD_GITLAB_URL",
        _ => return None,
    };
    env.get(name).map(|base| base.trim().trim_end_matches('/')).filter(|base| !base.is_empty())
}

/// `owner/repo`, then perhaps `/path`, then perhaps `@skill`.
fn shorthand(text: &str, fragment: &str, env: &Env) -> Option<Target> {
    let (text, skill) = split_skill(text);
    let mut parts = text.splitn(3, '/');
    let owner = parts.next()?;
    let name = parts.next()?;
    let path = inside(parts.next().unwrap_or_default())?;
    // Many repositories are called something.skill, but `downloads/tools.zip` is a mistyped path.
    let is_archive = archive::stem(name).is_some() && !name.ends_with(".skill");
    if !is_github_name(owner, name) || is_archive {
        return None;
    }
    let base = stand_in("github.com", env).unwrap_or("https://github.com");
    let repository = Repository::new(&format!("{base}/{owner}/{name}"), fragment)?;
    Some(Target::Git(Repository { path: Some(path), skill, ..repository }))
}

/// A file URL is a repository if there is one, and else the file or folder itself.
fn file(url: &Url, fragment: &str) -> Option<Target> {
    let path = url.to_file_path().ok()?;
    if path.exists() && !is_repository(&path) && fragment.is_empty() {
        return Some(Target::Local(path));
    }
    let repository = if path.exists() {
        Repository::new(url.as_str(), fragment)
    } else {
        clone_url(url.as_str(), fragment)
    };
    repository.map(Target::Git)
}

fn web(url: &Url, fragment: &str, env: &Env) -> Option<Target> {
    let host = url.host_str()?;
    let host = host.strip_prefix("www.").unwrap_or(host);
    let parts: Vec<&str> = url.path().split('/').filter(|part| !part.is_empty()).collect();
    if host == "skills.sh" {
        let [owner, name, skill @ ..] = parts.as_slice() else { return None };
        if ["site", "p"].contains(owner) {
            return None;
        }
        return shorthand(&format!("{owner}/{name}@{}", skill.first().unwrap_or(&"")), "", env);
    }
    let is_public_host = PUBLIC_HOSTS.contains(&host) && url.port().is_none();
    let base = match stand_in(host, env).filter(|_| is_public_host) {
        Some(base) => base.to_owned(),
        None if is_public_host => {
            format!("https://{}{host}", &url[url::Position::BeforeUsername..url::Position::BeforeHost])
        }
        None => url[..url::Position::BeforePath].to_owned(),
    };
    let at = |parts: &[&str]| format!("{base}/{}", parts.join("/"));
    let download = |parts: &[&str]| {
        let mut download = Url::parse(&at(parts)).ok()?;
        download.set_query(url.query());
        Some(Target::Web { url: download, or_repository: None })
    };

    if let Some(mark) = parts.windows(2).position(|pair| pair[0] == "_git") {
        return azure(url, &at(&parts[..mark + 2]), fragment).map(Target::Git);
    }
    if let Some((end, start)) = page(&parts, host) {
        let rest = &parts[start..];
        // An archive kept in a repository is wanted for what is inside it.
        if parts[start - 1] == "blob" && rest.last().is_some_and(|name| archive::stem(name).is_some()) {
            return download(&[&parts[..start - 1], &["raw"], rest].concat());
        }
        let readings = page_readings(rest)?;
        return Some(Target::Git(Repository {
            readings,
            from_page: true,
            ..Repository::new(&at(&parts[..end]), "")?
        }));
    }
    if is_public_host {
        // Only GitLab nests groups, and there a lone dash ends the repository's path.
        let dash = parts.iter().position(|part| *part == "-").unwrap_or(parts.len());
        let (repository, rest) =
            parts.split_at_checked(if host == "gitlab.com" { dash.max(2) } else { 2 })?;
        let is_download = |part: &&str| {
            ["archive", "raw", "download", "downloads", "get", "zipball", "tarball"].contains(part)
        };
        if rest.iter().any(is_download) {
            return download(&parts);
        }
        // On these pages the fragment is a heading, not a ref.
        let is_anchor = !rest.is_empty() || url.query().is_some() || fragment == "readme";
        return clone_url(&at(repository), if is_anchor { "" } else { fragment }).map(Target::Git);
    }
    let repository = if parts.is_empty() { None } else { clone_url(&at(&parts), fragment) };
    if split_skill(&at(&parts)).0.ends_with(".git") && !parts.is_empty() {
        return repository.map(Target::Git);
    }
    Some(Target::Web { url: url.clone(), or_repository: repository })
}

/// In the path of a page that shows a ref: where the repository ends, and where the ref starts.
fn page(parts: &[&str], host: &str) -> Option<(usize, usize)> {
    // On these hosts every repository has an owner.
    let shortest = if PUBLIC_HOSTS.contains(&host) { 2 } else { 1 };
    (shortest..parts.len()).find_map(|end| {
        let after_name = end >= 2 || parts[0].ends_with(".git");
        let length = match parts[end..] {
            ["-", "tree" | "blob" | "commit" | "tags", _, ..] if !parts[..end].contains(&"-") => 2,
            _ if !after_name || (end > 2 && host != "gitlab.com" && PUBLIC_HOSTS.contains(&host)) => {
                return None;
            }
            _ if parts[..end].iter().any(|part| ["-", "raw", ".well-known"].contains(part)) && end > 2 => {
                return None;
            }
            ["tree" | "blob", _, ..] | ["commit", _] => 1,
            ["src", "branch" | "tag" | "commit", _, ..] | ["releases", "tag", _, ..] => 2,
            ["src", _, ..] if host == "bitbucket.org" => 1,
            _ => return None,
        };
        Some((end, end + length))
    })
}

/// Every way to split `ref/path`, longest ref first.
fn page_readings(parts: &[&str]) -> Option<Vec<Reading>> {
    let text = inside(&decode(&parts.join("/")))?;
    let splits = text
        .rmatch_indices('/')
        .map(|(at, _)| Reading { path: Some(text[at + 1..].to_owned()), ..Reading::named(&text[..at]) });
    Some([Reading::named(&text)].into_iter().chain(splits).collect())
}

/// Azure DevOps puts the path and the ref in the query: `?path=/skills&version=GBmain`.
fn azure(url: &Url, address: &str, fragment: &str) -> Option<Repository> {
    let parameter = |wanted: &str| url.query_pairs().find(|(name, _)| name == wanted).map(|(_, value)| value);
    let mut repository = clone_url(address, fragment)?;
    if let Some(path) = parameter("path") {
        repository.path = Some(inside(path.trim_start_matches('/'))?);
    }
    if let Some(version) = parameter("version") {
        let prefix = if version.starts_with("GT") { "refs/tags/" } else { "" };
        repository.readings = vec![Reading::named(&format!("{prefix}{}", version.get(2..)?))];
        repository.from_page = true;
    }
    Some(repository)
}
