//! Runs the user's `git`: with no prompts and no hooks, and stopped on a cancel or a long silence.

use crate::Code;
use crate::system_proxy::SystemProxy;
use skillyard_skill::Quotable;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use process_wrap::std::ChildWrapper;

use super::failure;
use crate::error::{Error, Result, cannot};
use crate::job::Job;
use crate::program::detached;

/// Set when Skillyard is started from a git hook or alias, these would aim git at the user's repository.
const REPOSITORY_VARIABLES: [&str; 10] = [
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_COMMON_DIR",
    "GIT_DIR",
    "GIT_GRAFT_FILE",
    "GIT_INDEX_FILE",
    "GIT_NAMESPACE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_QUARANTINE_PATH",
    "GIT_SHALLOW_FILE",
    "GIT_WORK_TREE",
];

const VARIABLES: [(&str, &str); 7] = [
    ("GIT_TERMINAL_PROMPT", "0"),
    // Empty, it also overrides core.askPass and SSH_ASKPASS.
    ("GIT_ASKPASS", ""),
    ("SSH_ASKPASS_REQUIRE", "never"),
    ("GCM_INTERACTIVE", "never"),
    ("GIT_DEFAULT_HASH", "sha1"),
    // libgit2 opens no other.
    ("GIT_DEFAULT_REF_FORMAT", "files"),
    // Failures are told apart by their English text.
    ("LC_ALL", "C"),
];

const SETTINGS: [&str; 7] = [
    // Git for Windows stops at 260 characters without it.
    "core.longpaths=true",
    "core.hooksPath=/dev/null",
    "core.fsmonitor=false",
    "protocol.ext.allow=never",
    "gc.auto=0",
    "maintenance.auto=false",
    // One growing pack file, whose size is the progress.
    "fetch.unpackLimit=1",
];

/// With these, git streams a large file and maps little of a pack at a time.
const MEMORY_SETTINGS: [&str; 8] = [
    "core.bigFileThreshold=4m",
    "core.packedGitWindowSize=8m",
    "core.packedGitLimit=32m",
    "core.deltaBaseCacheLimit=16m",
    "pack.deltaCacheSize=16m",
    "pack.windowMemory=16m",
    "pack.threads=2",
    // Git maps all of a loose object to read it.
    "receive.unpackLimit=1",
];

/// The option that gives those settings to the other end too, if that runs on this machine.
pub fn local_end(program: &str, url: &str) -> Option<String> {
    let settings = MEMORY_SETTINGS.join(" -c ");
    url.starts_with("file://")
        .then(|| format!("--{program}=git -c {settings} -c uploadpack.allowFilter {program}"))
}

pub struct Git<'a> {
    git_dir: &'a Path,
    /// The folder whose growth is the progress.
    growing: PathBuf,
    /// Where new objects go, if not into the repository.
    objects: Option<&'a Path>,
    source: &'a str,
    job: &'a Job<'a>,
}

impl<'a> Git<'a> {
    /// Makes a bare repository in the empty folder `git_dir`. `source` names the remote in messages.
    pub fn init(git_dir: &'a Path, source: &'a str, job: &'a Job<'a>) -> Result<Self> {
        let git = Self { git_dir, growing: git_dir.join("objects"), objects: None, source, job };
        git.run(&["init", "--quiet", "--bare", "--template="])?;
        Ok(git)
    }

    /// For a repository that exists, whose loose objects may be too many to measure.
    pub fn open(git_dir: &'a Path, source: &'a str, job: &'a Job<'a>) -> Self {
        Self { git_dir, growing: git_dir.join("objects/pack"), objects: None, source, job }
    }

    /// Takes the growth of this folder of the repository for the progress.
    pub fn measuring(self, folder: &str) -> Self {
        Self { growing: self.git_dir.join(folder), ..self }
    }

    pub fn storing_in(self, objects: &'a Path) -> Self {
        Self { growing: objects.to_owned(), objects: Some(objects), ..self }
    }

    /// Returns the standard output.
    pub fn run(&self, arguments: &[&str]) -> Result<String> {
        read_back(self.output(arguments)?).map_err(|cause| Error::io(cannot::RUN_GIT_FOR, self.source, cause))
    }

    /// Returns the standard output as a temporary file, to be read from its start.
    pub fn output(&self, arguments: &[&str]) -> Result<File> {
        Ok(self.both_outputs(arguments)?.0)
    }

    /// Returns the standard error, which has what the server said.
    pub fn run_for_messages(&self, arguments: &[&str]) -> Result<String> {
        let (_, messages) = self.both_outputs(arguments)?;
        read_back(messages).map_err(|cause| Error::io(cannot::RUN_GIT_FOR, self.source, cause))
    }

    fn both_outputs(&self, arguments: &[&str]) -> Result<(File, File)> {
        self.job.check_cancelled()?;
        let failed = |cause| Error::io(cannot::RUN_GIT_FOR, self.source, cause);
        // Files, not pipes: a shared ssh connection outlives git, and would hold a pipe open.
        let capture = || tempfile::tempfile_in(self.git_dir).map_err(failed);
        let mut stdout = capture()?;
        let stderr = capture()?;
        let mut command = self.command();
        command.args(arguments).stdin(Stdio::null());
        command.stdout(stdout.try_clone().map_err(failed)?).stderr(stderr.try_clone().map_err(failed)?);
        let already_there = size_of(&self.growing);
        let mut child = detached(command).spawn().map_err(|cause| match cause.kind() {
            ErrorKind::NotFound => Error::new(
                Code::GitMissing,
                wording!("Reaching {source} needs git, which is not on the PATH.", source = self.source),
                phrase!("Install git, or download the repository as a zip file and add that."),
            ),
            _ => failed(cause),
        })?;
        let status = self.wait(&mut *child, &stderr, already_there);
        // Once git has been reaped, its id may belong to someone else.
        if status.is_err() && matches!(child.try_wait(), Ok(None)) {
            let _ = child.kill();
        }
        let status = status?;
        if status.success() {
            stdout.rewind().map(|()| (stdout, stderr)).map_err(failed)
        } else {
            Err(failure::explain(self.source, arguments[0] == "push", &read_back(stderr).map_err(failed)?))
        }
    }

    fn command(&self) -> Command {
        let context = self.job.context;
        let mut command = Command::new("git");
        command.env_clear().env("HOME", context.home);
        command.envs(context.env.iter().filter(|(name, _)| !REPOSITORY_VARIABLES.contains(&name.as_str())));
        command.envs(VARIABLES).env("GIT_DIR", self.git_dir).current_dir(self.git_dir);
        // Git does not read the system's settings. Its own `http.proxy` wins over this.
        let url = url::Url::parse(self.source).ok();
        let proxy = url.and_then(|url| SystemProxy::read(context.env)?.for_url(&url));
        command.envs(proxy.map(|proxy| ("all_proxy", proxy)));
        if let Some(objects) = self.objects {
            // Relative, since a list of paths cannot spell every one.
            command.env("GIT_OBJECT_DIRECTORY", objects).env("GIT_ALTERNATE_OBJECT_DIRECTORIES", "objects");
        }
        command.args(SETTINGS.iter().chain(&MEMORY_SETTINGS).flat_map(|setting| ["-c", setting]));
        command
    }

    fn wait(&self, child: &mut dyn ChildWrapper, stderr: &File, mut received: u64) -> Result<ExitStatus> {
        let mut said = 0;
        let mut last_activity = Instant::now();
        let mut pause = Duration::from_millis(1);
        loop {
            let status = child.try_wait().map_err(|cause| Error::io(cannot::WAIT_FOR, "git", cause))?;
            let size = size_of(&self.growing);
            if size > received {
                self.job.receive(self.source, size - received, None)?;
                (received, last_activity) = (size, Instant::now());
            }
            self.job.check_cancelled()?;
            if let Some(status) = status {
                return Ok(status);
            }
            let length = stderr.metadata().map_or(said, |file| file.len());
            if length > said {
                (said, last_activity) = (length, Instant::now());
            }
            if last_activity.elapsed() > self.job.timeout() {
                let cause =
                    wording!("no answer for {seconds} s", seconds = self.job.timeout().as_secs()).quote();
                return Err(Error::offline(self.source, cause));
            }
            thread::sleep(pause);
            pause = (pause * 3 / 2).min(Duration::from_millis(50));
        }
    }
}

fn read_back(mut file: File) -> io::Result<String> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

fn size_of(folder: &Path) -> u64 {
    let size = |entry: fs::DirEntry| match entry.metadata() {
        Ok(found) if found.is_dir() => size_of(&entry.path()),
        found => found.map_or(0, |file| file.len()),
    };
    fs::read_dir(folder).into_iter().flatten().flatten().map(size).sum()
}
