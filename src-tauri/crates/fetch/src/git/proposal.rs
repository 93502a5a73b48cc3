//! Pushes a patch as a new branch, with the user's git and under their name.

use super::program::{Git, local_end};
use super::{Snapshot, list_refs};
use crate::error::{Error, Result, cannot};
use crate::job::Job;
use crate::location::repository_path;
use crate::source::{self, Remote};
use crate::{Code, Context, Location, remote_url};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use url::Url;

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'/');

pub struct Proposal<'a> {
    pub patch: &'a str,
    pub message: &'a str,
    pub branch: &'a str,
    /// Where to push, if not to the source itself.
    pub fork: Option<&'a str>,
    pub is_dry_run: bool,
}

pub struct Pushed {
    /// With no login in it.
    pub repository: String,
    pub pull_request: Option<String>,
}

pub fn propose(location: &Location, proposal: &Proposal, context: &Context) -> Result<Pushed> {
    let job = Job::start(context)?;
    let Location::Git { url, reference } = location else {
        return Err(source::not_understood(&location.label()));
    };
    let repository = source::repository(url, reference.as_deref(), context.env)
        .ok_or_else(|| source::not_understood(url))?;
    let target = proposal.fork.map_or(Ok(url.clone()), |fork| remote_url(fork, context))?;
    let snapshot = Snapshot::download(&repository, &job)?;
    let folder = snapshot.repository.path();
    let git = Git::open(folder, url, &job);
    let branch = format!("refs/heads/{}", proposal.branch);
    if git.run(&["check-ref-format", &branch]).is_err() {
        let message = wording!("{branch} cannot be the name of a branch.", branch = proposal.branch);
        return Err(Error::new(Code::InvalidSource, message, phrase!("Use letters, digits, - and /.")));
    }
    let commit = commit(&git, &snapshot, proposal)?;

    let to_target = Git::open(folder, &target, &job);
    let remote = Remote::parse(&target).ok_or_else(|| source::not_understood(&target))?;
    let (spelling, listing) = list_refs(&to_target, &remote.spellings)?;
    if listing.lines().any(|line| line.split('\t').nth(1) == Some(&branch)) {
        let message = wording!("{url} has a branch called {branch}.", url = target, branch = proposal.branch);
        return Err(Error::new(Code::Exists, message, phrase!("Nothing was pushed. Choose another name.")));
    }
    // A fork that is behind needs the commits in between.
    if proposal.fork.is_some() && folder.join("shallow").exists() {
        git.run(&["fetch", "--progress", "--no-tags", "--unshallow", "--", &snapshot.url])?;
    }
    if !proposal.is_dry_run {
        let receiver = local_end("receive-pack", spelling);
        let options = ["push", "--progress", "--no-follow-tags", "--recurse-submodules=no"];
        let refspec = format!("{commit}:{branch}");
        to_target
            .run(&[&options[..], receiver.as_deref().as_slice(), &["--", spelling, &refspec]].concat())
            .map_err(offer_fork)?;
    }
    let pull_request = pull_request(url, &target, reference.as_deref(), proposal.branch);
    Ok(Pushed { repository: target, pull_request })
}

fn commit(git: &Git, snapshot: &Snapshot, proposal: &Proposal) -> Result<String> {
    if git.run(&["-c", "user.useConfigOnly=true", "var", "GIT_AUTHOR_IDENT"]).is_err() {
        let hint = phrase!("Set user.name and user.email with `git config --global`.");
        return Err(Error::new(Code::InvalidSetting, phrase!("Your git does not know who you are."), hint));
    }
    let file = snapshot.repository.path().join("patch");
    std::fs::write(&file, proposal.patch)
        .map_err(|cause| Error::io(cannot::RUN_GIT_FOR, &snapshot.source, cause))?;
    git.run(&["read-tree", &snapshot.commit])?;
    git.run(&["apply", "--cached", "--whitespace=nowarn", "patch"])?;
    let tree = git.run(&["write-tree"])?;
    Ok(git
        .run(&["commit-tree", "-p", &snapshot.commit, "-m", proposal.message, tree.trim()])?
        .trim()
        .to_owned())
}

fn offer_fork(error: Error) -> Error {
    if ![Code::Denied, Code::PushRefused].contains(&error.code) {
        return error;
    }
    let [message, _] = *error.wording;
    Error::new(error.code, message, phrase!("Fork the repository on its site, and push to your fork."))
}

/// The page that opens one, on the hosts whose addresses are known.
pub(super) fn pull_request(source: &str, target: &str, base: Option<&str>, branch: &str) -> Option<String> {
    let host = match Url::parse(source) {
        Ok(url) => url.host_str()?.to_owned(),
        Err(_) => source.split_once(':')?.0.rsplit('@').next()?.to_owned(),
    };
    let original = repository_path(source).join("/");
    let fork = repository_path(target).join("/");
    let branch = utf8_percent_encode(branch, ESCAPED);
    let base = base.map(|base| utf8_percent_encode(base, ESCAPED));
    let head =
        if fork == original { branch.to_string() } else { format!("{}:{branch}", fork.split('/').next()?) };
    let range = base.map_or_else(|| head.clone(), |base| format!("{base}...{head}"));
    match host.split('.').next()? {
        "github" => Some(format!("https://{host}/{original}/compare/{range}?expand=1")),
        "codeberg" | "gitea" | "forgejo" => Some(format!("https://{host}/{original}/compare/{range}")),
        "gitlab" => Some(format!(
            "https://{host}/{fork}/-/merge_requests/new?merge_request%5Bsource_branch%5D={branch}"
        )),
        "bitbucket" => Some(format!("https://{host}/{fork}/pull-requests/new?source={branch}")),
        _ => None,
    }
}

#[test]
fn each_known_host_has_its_page() {
    let github = "https://github.com/acme/skills";
    for (source, target, base, page) in [
        (github, github, None, Some("https://github.com/acme/skills/compare/a%23b?expand=1")),
        (
            github,
            "git@github.com:me/skills.git",
            Some("v2"),
            Some("https://github.com/acme/skills/compare/v2...me:a%23b?expand=1"),
        ),
        (
            "git@gitlab.com:a/b/c.git",
            "git@gitlab.com:a/b/c.git",
            None,
            Some("https://gitlab.com/a/b/c/-/merge_requests/new?merge_request%5Bsource_branch%5D=a%23b"),
        ),
        ("file:///srv/skills", "file:///srv/skills", None, None),
    ] {
        assert_eq!(pull_request(source, target, base, "a#b").as_deref(), page);
    }
}
