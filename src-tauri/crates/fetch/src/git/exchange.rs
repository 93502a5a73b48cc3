//! One branch of a remote, fetched for and pushed from a repository of the caller's. No ref is written there.

use super::proposal::pull_request;
use crate::Code;
use std::collections::BTreeMap;
use std::path::Path;

use url::Url;

use super::list_refs;
use super::program::{Git, local_end};
use crate::Context;
use crate::error::{Error, Result};
use crate::job::Job;
use crate::source::{self, Remote, Target};

const HEADS: &str = "refs/heads/";
const USUAL_BRANCH: &str = "refs/heads/main";

/// The address to record for a repository that the user names, with no login in it. Contacts nothing.
pub fn remote_url(typed: &str, context: &Context) -> Result<String> {
    let repository = match source::parse(typed, context).map(|request| request.target) {
        // It may be on a drive that is away for now.
        Ok(Target::Local(path))
            if path.exists() || typed.starts_with(['.', '~']) || typed.contains(['/', '\\']) =>
        {
            Url::from_file_path(path).ok().and_then(|url| source::repository(url.as_str(), None, context.env))
        }
        Ok(Target::Git(repository)) => Some(repository),
        Ok(Target::Web { or_repository, .. }) => or_repository,
        _ => None,
    };
    let whole = repository.filter(|it| it.readings.is_empty() && it.path.is_none() && it.skill.is_none());
    whole.map(|repository| repository.remote.url).ok_or_else(not_a_remote)
}

fn not_a_remote() -> Error {
    let hint =
        phrase!("Give the address that you would give to git clone, with no branch or folder after it.");
    Error::new(Code::InvalidRemote, phrase!("That is not the address of a git repository."), hint)
}

/// A branch of a remote, as it was just seen.
pub struct Branch {
    url: String,
    spelling: String,
    name: Option<String>,
    /// None if the branch has no commit yet.
    pub tip: Option<String>,
    /// The tips of all the remote's branches, by their short names.
    tips: BTreeMap<String, String>,
}

impl Branch {
    /// The default one.
    pub fn look_up(url: &str, git_dir: &Path, context: &Context) -> Result<Self> {
        let job = Job::start(context)?;
        let remote = Remote::parse(url).ok_or_else(not_a_remote)?;
        let (spelling, listing) = list_refs(&Git::open(git_dir, url, &job), &remote.spellings)?;
        let rows: Vec<_> = listing.lines().filter_map(|line| line.split_once('\t')).collect();
        let id_of = |name: &str| rows.iter().find(|row| row.1 == name).map(|row| row.0.to_owned());
        let default =
            rows.iter().find_map(|(target, name)| target.strip_prefix("ref: ").filter(|_| *name == "HEAD"));
        // A server's HEAD may name a branch that nobody ever pushed.
        let name =
            default.into_iter().chain([USUAL_BRANCH, "refs/heads/master"]).find(|name| id_of(name).is_some());
        let tip = name.and_then(id_of);
        if tip.as_ref().is_some_and(|id| id.len() != 40 || git2::Oid::from_str(id).is_err()) {
            let hint = phrase!("Make the repository anew with `git init --bare --object-format=sha1`.");
            return Err(Error::new(
                Code::RemoteUnreadable,
                wording!("{url} does not use SHA-1 ids.", url = url),
                hint,
            ));
        }
        let tips = rows
            .iter()
            .filter_map(|(id, name)| Some((name.strip_prefix(HEADS)?.to_owned(), (*id).to_owned())));
        let name = name.map(String::from);
        Ok(Self { url: url.to_owned(), spelling: spelling.to_owned(), name, tip, tips: tips.collect() })
    }

    /// Another branch of the same remote, which need not exist.
    pub fn beside(&self, name: &str) -> Self {
        Self {
            url: self.url.clone(),
            spelling: self.spelling.clone(),
            name: Some(format!("{HEADS}{name}")),
            tip: self.tips.get(name).cloned(),
            tips: self.tips.clone(),
        }
    }

    /// Brings in the branch's objects that the repository lacks, as a pack in the folder `objects`. Only commits of
    /// the refs that match `known` are named to the server.
    pub fn fetch(
        &self,
        known: Option<&str>,
        git_dir: &Path,
        objects: &Path,
        context: &Context,
    ) -> Result<()> {
        let Some(name) = &self.name else { return Ok(()) };
        let tips = known.map(|pattern| format!("--negotiation-tip={pattern}"));
        let mut arguments = match &tips {
            Some(tips) => vec!["fetch", tips],
            None => vec!["-c", "fetch.negotiationAlgorithm=noop", "fetch"],
        };
        arguments.extend(["--progress", "--no-tags", "--no-recurse-submodules", "--no-write-fetch-head"]);
        let sender = local_end("upload-pack", &self.spelling);
        arguments.extend(sender.as_deref());
        arguments.extend(["--", &self.spelling, name]);
        Git::open(git_dir, &self.url, &Job::start(context)?).storing_in(objects).run(&arguments).map(drop)
    }

    /// Never forces, so the server refuses unless `commit` builds on what the branch has.
    /// Gives the page that opens a pull request for the branch, if the server names one or its host is known.
    pub fn push(&self, commit: &str, git_dir: &Path, context: &Context) -> Result<Option<String>> {
        let job = Job::start(context)?;
        let git = Git::open(git_dir, &self.url, &job);
        let name = self.name.clone().map_or_else(|| self.unborn(&job), Ok)?;
        let options = ["push", "--progress", "--no-follow-tags", "--no-signed", "--recurse-submodules=no"];
        let refspec = format!("{commit}:{name}");
        let receiver = local_end("receive-pack", &self.spelling);
        let target = ["--", &self.spelling, &refspec];
        let said = git.run_for_messages(&[&options[..], receiver.as_deref().as_slice(), &target].concat())?;
        Ok(page_named_in(&said)
            .or_else(|| pull_request(&self.url, &self.url, None, name.strip_prefix(HEADS)?)))
    }

    /// The branch that an empty remote will check out for those who clone it. Only a clone is told.
    fn unborn(&self, job: &Job) -> Result<String> {
        let temp = job.temp_dir()?;
        let clone = [
            "-c",
            "init.defaultBranch=main",
            "clone",
            "--bare",
            "--template=",
            "--",
            &self.spelling,
            "empty",
        ];
        Git::init(temp.path(), &self.url, job)?.run(&clone)?;
        let repository = git2::Repository::open_bare(temp.path().join("empty")).ok();
        let head = repository
            .and_then(|it| Some(it.find_reference("HEAD").ok()?.symbolic_target().ok()??.to_owned()));
        Ok(head.unwrap_or_else(|| USUAL_BRANCH.to_owned()))
    }
}

/// The large hosts all print it after a push, also those that an organisation runs itself.
fn page_named_in(messages: &str) -> Option<String> {
    let words =
        messages.lines().filter_map(|line| line.strip_prefix("remote:")).flat_map(str::split_whitespace);
    let mut pages =
        words.filter_map(|word| Url::parse(word).ok()).filter(|url| url.scheme().starts_with("http"));
    let is_request =
        |url: &Url| ["pull", "merge_request", "compare"].iter().any(|sign| url.path().contains(sign));
    pages.find(is_request).map(String::from)
}
