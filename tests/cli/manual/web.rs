//! Stands in for every host that a page names. It is the reader's proxy, so no request leaves this machine.

use crate::servers::{Http, Repo, Request, Response, serve_file, serve_git};
use crate::support::*;
use std::collections::HashMap;
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;
use std::sync::Mutex;

pub struct Web {
    proxy: Http,
    directory: Http,
    /// Has a folder for each host.
    root: tempfile::TempDir,
}

impl Web {
    pub fn new() -> Self {
        let root = tempfile::tempdir().unwrap();
        let (hosts, objects) = (root.path().to_owned(), Mutex::default());
        let proxy = Http::start(move |request| {
            let Some(host) = request.origin.as_ref().and_then(|it| it.strip_prefix("http://")) else {
                return Response::status(403);
            };
            if host.starts_with("s3.") {
                store(&mut objects.lock().unwrap(), request)
            } else if request.header("user-agent").starts_with("git/") {
                serve_git(&hosts.join(host), request)
            } else {
                serve_file(&hosts.join(host), request)
            }
        });
        Self { proxy, directory: Http::directory(&[("acme/skills", "react testing", 7)]), root }
    }

    /// The stand-in has no certificate for the hosts that it plays.
    pub fn reachable(command: &str) -> String {
        command.replace("https://", "http://")
    }

    pub fn user(&self) -> User {
        let mut user = User::new();
        for (variable, value) in [
            ("http_proxy", self.proxy.url.as_str()),
            ("https_proxy", &self.proxy.url),
            ("no_proxy", "127.0.0.1"),
            ("SKILLYARD_GITHUB_URL", "http://github.com"),
            ("SKILLYARD_DIRECTORY_URL", &self.directory.url),
            ("HF_ENDPOINT", "http://huggingface.co"),
            ("AWS_ENDPOINT_URL", "http://s3.amazonaws.com"),
            ("AWS_ACCESS_KEY_ID", "reader"),
            ("AWS_SECRET_ACCESS_KEY", "open-sesame"),
            ("USER", "reader"),
        ] {
            user.set(variable, value);
        }
        user
    }

    /// A script in the place of `ssh`, which runs git's command in the host's folder.
    pub fn ssh(&self) -> String {
        let root = self.root.path().display();
        format!(r#"while [ $# -gt 2 ]; do shift; done; cd "{root}/${{1#*@}}" && exec sh -c "$2""#)
    }

    /// Where `HOST/PATH` is served from.
    pub fn path(&self, address: &str) -> PathBuf {
        let path = self.root.path().join(address);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        path
    }

    pub fn empty_repository(&self, address: &str) -> Repo {
        let repository = Repo { path: self.path(address) };
        fs::create_dir(&repository.path).unwrap();
        repository.git(&["init", "--quiet", "--bare", "--initial-branch=main"]);
        repository
    }

    /// Commits a version of a skill to the repository there. Its first step is what differs.
    pub fn release(&self, address: &str, name: &str, step: &str) {
        let text = format!(
            "---\nname: {name}\ndescription: Helps. Use when asked.\n---\n{step}\n\nCheck.\n\nReport.\n"
        );
        Repo::init(self.path(address)).commit(&[(&format!("{name}/SKILL.md"), &text)]);
    }
}

/// An S3 store that checks no signature.
fn store(objects: &mut HashMap<String, Vec<u8>>, request: &Request) -> Response {
    let tag = |bytes: &Vec<u8>| {
        let mut hasher = DefaultHasher::new();
        bytes.hash(&mut hasher);
        format!("\"{}\"", hasher.finish())
    };
    if request.parameter("list-type").is_some() {
        return Response::ok("<ListBucketResult></ListBucketResult>");
    }
    let held = objects.get(&request.path);
    if request.method != "PUT" {
        let Some(held) = held else {
            return Response { status: 404, ..Response::ok("<Error><Code>NoSuchKey</Code></Error>") };
        };
        let modified = "Last-Modified: Thu, 01 Jan 2026 00:00:00 GMT";
        return Response::ok(held.clone()).header(&format!("ETag: {}", tag(held))).header(modified);
    }
    let is_taken = held.is_some() && request.headers.contains_key("if-none-match");
    if is_taken
        || request.headers.get("if-match").is_some_and(|wanted| held.map(tag).as_ref() != Some(wanted))
    {
        return Response::status(412);
    }
    objects.insert(request.path.clone(), request.body.clone());
    Response::status(200).header(&format!("ETag: {}", tag(&request.body)))
}
