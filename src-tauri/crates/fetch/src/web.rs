//! An http(s) URL that is not plainly a repository: a download, an index, or a repository after all.

use crate::Code;
use std::fs;

use url::Url;

use crate::error::{Error, Result, cannot};
use crate::job::Job;
use crate::location::host_and_path;
use crate::source::Repository;
use crate::{Fetched, Location, archive, git, http, index, local, output, secrets};

pub fn fetch(url: &Url, or_repository: Option<&Repository>, job: &Job) -> Result<Fetched> {
    let name = host_and_path(url.as_str()).1.pop().unwrap_or_default();
    if name.ends_with(".json") && name != "marketplace.json" {
        return index::fetch(url, job);
    }
    let is_file = archive::stem(&name).or(local::markdown_stem(&name)).is_some() || name.ends_with(".json");
    let found = if is_file { Ok(None) } else { index::discover(url, job) };
    let error = match found.and_then(|found| found.map_or_else(|| download(url, job), Ok)) {
        Ok(fetched) => return Ok(fetched),
        Err(error) => error,
    };
    // Git may get through where plain HTTP did not: it has its own logins, proxy and certificates.
    let may_be_repository = match error.code {
        Code::Unsupported => true,
        Code::NotFound | Code::Denied | Code::Server | Code::Offline | Code::Certificate => !is_file,
        _ => false,
    };
    let Some(repository) = or_repository.filter(|_| may_be_repository) else { return Err(error) };
    git::fetch(repository, job).map_err(|from_git| match from_git.code {
        Code::NotFound | Code::Offline | Code::GitFailed | Code::GitMissing => error,
        _ => from_git,
    })
}

pub fn download(url: &Url, job: &Job) -> Result<Fetched> {
    let source = secrets::public(url).to_string();
    let location = Location::Download { url: source.clone() };
    let (host, path) = host_and_path(&source);
    // An escaped slash must not reach a file's name.
    let mut path: Vec<String> = path.iter().map(|part| part.replace(['/', '\\'], "-")).collect();
    let name = path.pop().unwrap_or_else(|| host.clone());
    let temp = job.temp_dir()?;
    let file = temp.path().join("download");
    let folder = temp.path().join("files");
    http::save(url, &file, true, job)?;

    let head = archive::head(&file)?;
    if let Some(format) = archive::format(&head) {
        let unpacked = archive::unpack(&file, format, &folder, &source, job)?;
        let name = unpacked.wrapper.unwrap_or_else(|| archive::stem(&name).unwrap_or(&name).to_owned());
        return Ok(Fetched {
            notes: unpacked.notes,
            ..Fetched::new(location, unpacked.root, name, Some(temp))
        });
    }
    let text = skillyard_skill::decode(&head).text.trim_start().to_lowercase();
    let is_page = text.starts_with("<!doctype html") || text.starts_with("<html");
    let (kept_as, root) = if name == "marketplace.json" && text.starts_with('{') {
        (folder.join(".claude-plugin/marketplace.json"), folder)
    } else if local::markdown_stem(&name).is_some() && output::is_plain_name(&name) && !is_page {
        (folder.join(&name), folder.join(&name))
    } else if text.starts_with("---") {
        (folder.join("SKILL.md"), folder.join("SKILL.md"))
    } else {
        let message = if is_page {
            phrase!(
                "{source} is a web page, not a repository, an archive, a Markdown file or a site with a skills index."
            )
        } else {
            phrase!(
                "{source} is not a repository, an archive, a Markdown file or a site with a skills index."
            )
        };
        return Err(Error::new(
            Code::Unsupported,
            wording!(message, source = source),
            phrase!(
                "Give the address of the file itself. If it needs a login, download it and add the file."
            ),
        ));
    };
    fs::create_dir_all(kept_as.parent().unwrap_or(temp.path()))
        .and_then(|()| fs::rename(&file, &kept_as))
        .map_err(|cause| Error::io(cannot::WRITE, kept_as.display(), cause))?;
    let name = local::name_for_file(&name, &path.pop().unwrap_or(host));
    Ok(Fetched::new(location, root, name, Some(temp)))
}
