//! One branch of a remote, fetched for and pushed from a repository of the caller's. No ref is written there.

use crate::Code;
use std::path::Path;

use url::Url;

use super::list_refs;
use super::program::{Git, local_end};
use crate::Context;
use crate::error::{Error, Result};
use crate::job::Job;
use crate::source::{self, Remote, Target};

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

/// A remote's default branch, as it was just seen.
pub struct Branch {
    url: String,
    spelling: String,
    name: Option<String>,
    /// None if the branch has no commit yet.
    pub tip: Option<String>,
}

impl Branch {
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
        Ok(Self { url: url.to_owned(), spelling: spelling.to_owned(), name: name.map(String::from), tip })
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
    pub fn push(&self, commit: &str, git_dir: &Path, context: &Context) -> Result<()> {
        let job = Job::start(context)?;
        let git = Git::open(git_dir, &self.url, &job);
        let name = self.name.clone().map_or_else(|| self.unborn(&job), Ok)?;
        let options = ["push", "--progress", "--no-follow-tags", "--no-signed", "--recurse-submodules=no"];
        let refspec = format!("{commit}:{name}");
        let receiver = local_end("receive-pack", &self.spelling);
        git.run(&[&options[..], receiver.as_deref().as_slice(), &["--", &self.spelling, &refspec]].concat())
            .map(drop)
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
