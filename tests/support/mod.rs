//! A user with a scratch home, who runs the real `skillyard` with nothing of this machine's environment.

#![allow(dead_code, reason = "each test binary uses a part")]

use serde_json::Value;
use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

pub const SKILLYARD: &str = env!("CARGO_BIN_EXE_skillyard");
pub const REPOSITORY: &str = env!("CARGO_MANIFEST_DIR");

pub struct User {
    pub home: PathBuf,
    variables: BTreeMap<String, OsString>,
    _scratch: tempfile::TempDir,
}

#[derive(Debug)]
pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        let output =
            command.stdin(Stdio::null()).output().unwrap_or_else(|cause| panic!("{command:?}: {cause}"));
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { code: output.status.code(), stdout, stderr }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "\n{}\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn document(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|cause| panic!("{cause}: {self:?}"))
    }
}

impl User {
    /// One who has Claude Code and Codex.
    pub fn new() -> Self {
        let scratch = tempfile::tempdir().unwrap();
        let home = scratch.path().canonicalize().unwrap().join("home");
        for agent in [".claude", ".codex"] {
            fs::create_dir_all(home.join(agent)).unwrap();
        }
        let mut user = Self { home: home.clone(), variables: BTreeMap::new(), _scratch: scratch };
        user.set("TMPDIR", home.parent().unwrap());
        user.set("SKILLYARD_HOME", home.join("yard"));
        // On macOS the system's own language would count otherwise.
        user.set("LANG", "C");
        user.set("HOME", home);
        user.set("PATH", "/usr/bin:/bin");
        user.set("GIT_CONFIG_NOSYSTEM", "1");
        // Without credentials, AWS's chain would end at the cloud's metadata address.
        user.set("AWS_EC2_METADATA_DISABLED", "true");
        user
    }

    pub fn set(&mut self, variable: &str, value: impl AsRef<OsStr>) {
        self.variables.insert(variable.into(), value.as_ref().into());
    }

    /// Any program, started in the home folder. `arguments` are split as a shell would.
    pub fn program(&self, program: impl AsRef<OsStr>, arguments: &str) -> Command {
        let mut command = Command::new(program);
        command.args(shell_words::split(arguments).unwrap());
        command.env_clear().envs(&self.variables).current_dir(&self.home);
        command
    }

    pub fn run(&self, arguments: &str) -> Ran {
        eprintln!("$ skillyard {arguments}");
        Ran::of(&mut self.program(SKILLYARD, arguments))
    }

    /// With the most memory that it or any one of its children had, in MB.
    pub fn measured(&self, arguments: &str) -> (Ran, usize) {
        let script = "import resource, subprocess, sys
code = subprocess.call(sys.argv[1:])
open('../peak', 'w').write(str(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss))
sys.exit(code)";
        eprintln!("$ skillyard {arguments}");
        let mut python = self.program("python3", "-c");
        let ran = Ran::of(python.args([script, SKILLYARD]).args(shell_words::split(arguments).unwrap()));
        (ran, megabytes(&self.read("../peak")))
    }

    #[track_caller]
    pub fn ok(&self, arguments: &str) -> String {
        self.run(arguments).exits(0).stdout
    }

    #[track_caller]
    pub fn json(&self, arguments: &str) -> Value {
        self.run(&format!("{arguments} --json")).exits(0).document()
    }

    /// The error of a command that must fail.
    #[track_caller]
    pub fn refused(&self, arguments: &str) -> Value {
        self.run(&format!("{arguments} --json")).exits(1).document()["error"].clone()
    }

    #[track_caller]
    pub fn git(&self, folder: impl AsRef<Path>, arguments: &str) {
        let arguments = format!("-c user.name=Test -c user.email=test@example.com {arguments}");
        Ran::of(self.program("git", &arguments).current_dir(self.home.join(folder))).exits(0);
    }

    /// Commits all that is in `folder`, making it a repository if need be.
    pub fn commit(&self, folder: impl AsRef<Path>) {
        for step in ["init --quiet --initial-branch main", "add --all", "commit --quiet --message Change"] {
            self.git(&folder, step);
        }
    }

    pub fn write(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        let path = self.home.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    #[track_caller]
    pub fn read(&self, path: impl AsRef<Path>) -> String {
        let path = self.home.join(path);
        fs::read_to_string(&path).unwrap_or_else(|cause| panic!("{}: {cause}", path.display()))
    }

    #[track_caller]
    pub fn replace(&self, path: impl AsRef<Path>, old: &str, new: &str) {
        let text = self.read(&path);
        assert!(text.contains(old), "{old:?} is not in {text:?}");
        self.write(path, text.replace(old, new));
    }

    /// Writes `folder/name/SKILL.md`.
    pub fn skill(&self, folder: impl AsRef<Path>, name: &str, description: &str, body: &str) {
        let text = format!("---\nname: {name}\ndescription: {description}\n---\n{body}\n");
        self.write(folder.as_ref().join(name).join("SKILL.md"), text);
    }

    /// The SKILL.md of the skill's draft, which this starts if need be.
    pub fn draft(&self, name: &str) -> PathBuf {
        Path::new(self.ok(&format!("edit {name} --path")).trim_end()).join("SKILL.md")
    }

    pub fn project(&self, folder: &str) {
        fs::create_dir_all(self.home.join(folder)).unwrap();
        self.ok(&format!("project init --project {folder}"));
    }

    /// The SKILL.md that both agents read in a project, or with "" globally.
    #[track_caller]
    pub fn linked(&self, project: &str, name: &str) -> Option<String> {
        let [claude, codex] = [".claude/skills", ".agents/skills"].map(|folder| {
            let link = self.home.join(project).join(folder).join(name);
            link.symlink_metadata().is_ok().then(|| self.read(link.join("SKILL.md")))
        });
        assert_eq!(claude, codex, "the agents disagree about {name}");
        claude
    }

    /// Each file, folder and link below `folder`, with its content or target. The library is left out.
    pub fn files(&self, folder: impl AsRef<Path>) -> BTreeMap<PathBuf, Vec<u8>> {
        let root = self.home.join(folder);
        let walk =
            walkdir::WalkDir::new(&root).into_iter().filter_entry(|it| it.path() != self.home.join("yard"));
        let described = walk.map(Result::unwrap).map(|entry| {
            let content = match fs::read_link(entry.path()) {
                Ok(target) if entry.depth() > 0 => format!("link to {}", target.display()).into_bytes(),
                _ if entry.path().is_dir() => b"folder".into(),
                _ => fs::read(entry.path()).unwrap(),
            };
            (entry.path().strip_prefix(&root).unwrap().to_owned(), content)
        });
        described.collect()
    }

    /// Unpacks the published skills that SKILLYARD_CORPUS names into `corpus`.
    pub fn unpack_corpus(&self) {
        Ran::of(self.program("tar", "-xf").arg(corpus_archive().expect("SKILLYARD_CORPUS is not set")))
            .exits(0);
    }
}

pub fn corpus_archive() -> Option<PathBuf> {
    env::var_os("SKILLYARD_CORPUS").map(|archive| Path::new(REPOSITORY).join(archive))
}

/// From Linux's figure in KiB.
pub fn megabytes(figure: &str) -> usize {
    figure.trim().parse::<usize>().unwrap() * 1024 / 1_000_000
}

/// One text field of each object in a list.
#[track_caller]
pub fn each<'a>(list: &'a Value, field: &str) -> Vec<&'a str> {
    let items = list.as_array().unwrap_or_else(|| panic!("not a list: {list}"));
    items.iter().map(|item| item[field].as_str().unwrap_or_else(|| panic!("no {field} in {item}"))).collect()
}

#[track_caller]
pub fn assert_has(text: impl AsRef<str>, parts: &[&str]) {
    for part in parts {
        assert!(text.as_ref().contains(part), "{part:?} is not in:\n{}", text.as_ref());
    }
}
