use crate::api::{self, Actor, Problem};
use crate::{Config, Options, Yard};
use std::collections::BTreeMap;
use std::fs;
#[cfg(unix)]
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

pub fn names(names: &[&str]) -> Vec<String> {
    names.iter().map(|name| name.to_string()).collect()
}

pub fn skill_text(name: &str, body: &str) -> String {
    format!("---\nname: {name}\ndescription: Helps with {name}. Use when asked.\n---\n{body}\n")
}

pub fn codes(problems: &[Problem]) -> Vec<&'static str> {
    problems.iter().map(|problem| &*problem.code.to_string().leak()).collect()
}

/// A user who has Claude Code, and a library with no built-in skills.
pub struct World {
    pub home: PathBuf,
    pub yard: Yard,
    _scratch: tempfile::TempDir,
}

impl World {
    pub fn new() -> Self {
        Self::with(|_| {})
    }

    pub fn with(adjust: impl FnOnce(&mut Config)) -> Self {
        let scratch = tempfile::tempdir().unwrap();
        let home = crate::config::paths::resolve(scratch.path());
        fs::create_dir(home.join(".claude")).unwrap();
        let mut config = config(&home, &[]);
        adjust(&mut config);
        Self { home, yard: Yard::open(config).unwrap(), _scratch: scratch }
    }

    pub fn restart(&mut self, adjust: impl FnOnce(&mut Config)) {
        let mut config = self.yard.library.config.clone();
        adjust(&mut config);
        self.yard = Yard::open(config).unwrap();
    }

    pub fn lose_state(&mut self) {
        let (config, elsewhere) = (self.yard.library.config.clone(), Self::new());
        self.yard = Yard::open(elsewhere.yard.library.config.clone()).unwrap();
        self.delete("yard/state.db");
        self.yard = Yard::open(config).unwrap();
    }

    #[track_caller]
    pub fn run<O: crate::Runnable>(&self, request: O) -> O::Output {
        self.yard.run(request).unwrap()
    }

    #[track_caller]
    pub fn moving_aside<O: crate::Runnable>(&self, request: O) -> O::Output {
        self.yard.run_with(request, &Options { move_aside: true, ..Options::default() }).unwrap()
    }

    #[track_caller]
    pub fn refused<O: crate::Runnable>(&self, request: O) -> Problem {
        self.yard.run(request).err().expect("it was not refused").into_problem()
    }

    pub fn at(&self, path: impl AsRef<Path>) -> PathBuf {
        self.home.join(path)
    }

    pub fn url(&self, path: &str) -> String {
        reqwest::Url::from_file_path(self.at(path)).unwrap().into()
    }

    pub fn write(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        let path = self.at(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    #[cfg(unix)]
    pub fn chmod(&self, path: impl AsRef<Path>, mode: u32) {
        fs::set_permissions(self.at(path), fs::Permissions::from_mode(mode)).unwrap();
    }

    #[cfg(unix)]
    pub fn is_executable(&self, path: &str) -> bool {
        self.at(path).metadata().unwrap().permissions().mode() & 0o100 != 0
    }

    pub fn link(&self, path: &str, target: impl AsRef<Path>) {
        fs::create_dir_all(self.at(path).parent().unwrap()).unwrap();
        #[cfg(unix)]
        std::os::unix::fs::symlink(target, self.at(path)).unwrap();
        // It needs Developer Mode or an administrator.
        #[cfg(windows)]
        {
            use std::os::windows::fs::{symlink_dir, symlink_file};
            let (target, link) = (PathBuf::from_iter(target.as_ref()), self.at(path));
            let is_file = link.with_file_name("").join(&target).is_file();
            if is_file { symlink_file(target, link) } else { symlink_dir(target, link) }.unwrap();
        }
    }

    pub fn delete(&self, path: impl AsRef<Path>) {
        let path = self.at(path);
        if path.is_symlink() {
            crate::storage::files::remove_file(&path)
        } else if path.is_dir() {
            fs::remove_dir_all(path)
        } else {
            fs::remove_file(path)
        }
        .unwrap();
    }

    #[track_caller]
    pub fn read(&self, path: impl AsRef<Path>) -> String {
        fs_err::read_to_string(self.at(path)).unwrap()
    }

    #[track_caller]
    pub fn replace(&self, path: &str, old: &str, new: &str) {
        let text = self.read(path);
        assert!(text.contains(old), "{old:?} is not in {text:?}");
        self.write(path, text.replace(old, new));
    }

    pub fn skill(&self, folder: &str, name: &str, body: &str) {
        self.write(format!("{folder}/{name}/SKILL.md"), skill_text(name, body));
    }

    /// Adds and installs all of a source.
    #[track_caller]
    pub fn install(&self, source: &str) -> api::Added {
        self.run(api::Add { source: format!("./{source}"), install: true, ..Default::default() })
    }

    #[track_caller]
    pub fn add(&self, source: &str) -> api::Added {
        self.run(api::Add { source: format!("./{source}"), ..Default::default() })
    }

    /// With `rota` installed from the folder `source`.
    pub fn with_rota() -> Self {
        let world = Self::new();
        world.skill("source", "rota", "Weekly.");
        world.install("source");
        world
    }

    /// Claude Code has the folder, and Codex a link to it.
    pub fn with_rota_for_two() -> Self {
        let world = Self::with_rota();
        world.run(api::ChooseAgents { agents: names(&["claude-code", "codex"]) });
        world
    }

    /// Where a skill is in the home folder, each with whether it is a link there.
    pub fn layout(&self, name: &str) -> Vec<(String, bool)> {
        let places = self.yard.library.state.named::<crate::storage::state::Place>(name).unwrap().into_iter();
        let shown = |path: &Path| {
            (crate::config::paths::with_slashes(path.strip_prefix(&self.home).unwrap()), path.is_symlink())
        };
        let mut layout: Vec<_> = places.filter(|it| it.path.is_dir()).map(|it| shown(&it.path)).collect();
        layout.sort();
        layout
    }

    pub fn changes(&self) -> api::Changes {
        self.run(api::GetChanges {})
    }

    /// Those of all working folders.
    pub fn changed_files(&self) -> Vec<String> {
        self.changes().changed.into_iter().flat_map(|folder| folder.files).collect()
    }

    pub fn set_aside(&self) -> Vec<api::SetAside> {
        self.run(api::Collect::default()).set_aside
    }

    /// The draft's SKILL.md.
    pub fn edit(&self, name: &str) -> String {
        self.run(api::Edit { skill: name.into() });
        format!("yard/drafts/{name}/SKILL.md")
    }

    #[track_caller]
    pub fn publish(&self, name: &str) -> api::Published {
        self.run(api::Publish { name: name.into(), ..Default::default() })
    }

    #[track_caller]
    pub fn publish_body(&self, name: &str, body: &str) -> api::Published {
        self.write(self.edit(name), skill_text(name, body));
        self.publish(name)
    }

    pub fn declare(&self, project: &str, skill: &str) -> api::Outcome {
        fs::create_dir_all(self.at(project)).unwrap();
        self.run(api::DeclareSkills { project: project.into(), skills: names(&[skill]) })
    }

    pub fn enable(&self, name: &str, on: bool) -> api::Outcome {
        self.run(api::SetEnabled { skills: names(&[name]), on })
    }

    #[track_caller]
    pub fn undo(&self) -> api::Outcome {
        self.run(api::Undo::default())
    }

    pub fn show(&self, skill: &str) -> api::SkillDetail {
        self.run(api::Show { skill: skill.into(), version: None })
    }

    pub fn list(&self) -> Vec<api::Skill> {
        self.run(api::List::default()).skills
    }

    pub fn doctor(&self) -> Vec<Problem> {
        self.run(api::Doctor {}).problems
    }

    /// The body that Claude Code would read in a project, or with "" globally.
    pub fn seen(&self, project: &str, name: &str) -> Option<String> {
        let text =
            fs::read_to_string(self.at(project).join(".claude/skills").join(name).join("SKILL.md")).ok()?;
        Some(text.split_once("\n---\n").unwrap().1.trim_end().to_owned())
    }

    /// Each file and link below `folder`, with its content or target. The library is left out.
    pub fn files(&self, folder: &str) -> BTreeMap<PathBuf, String> {
        let root = self.at(folder);
        let walk = walkdir::WalkDir::new(&root).into_iter().filter_entry(|it| it.path() != self.at("yard"));
        let files = walk.flatten().filter(|it| it.depth() > 0 && !it.file_type().is_dir());
        let describe = |entry: walkdir::DirEntry| {
            let content = match entry.path().read_link() {
                Ok(target) => {
                    format!("link to {}", target.strip_prefix(&self.home).unwrap_or(&target).display())
                }
                Err(_) => String::from_utf8_lossy(&fs::read(entry.path()).unwrap()).into_owned(),
            };
            (entry.path().strip_prefix(&root).unwrap().to_owned(), content)
        };
        // These entries follow the local files that skills write, as of the last operation.
        files.map(describe).filter(|(_, text)| !text.starts_with("[[skills.config]] # Skillyard")).collect()
    }

    #[track_caller]
    pub fn git(&self, folder: &str, arguments: &[&str]) -> String {
        let mut git = std::process::Command::new("git");
        git.env_clear().envs(&self.yard.library.config.env).current_dir(self.at(folder));
        let output = git
            .args(["-c", "user.name=Test", "-c", "user.email=test@example.com"])
            .args(arguments)
            .output()
            .unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }
}

pub fn config(home: &Path, variables: &[(&str, &str)]) -> Config {
    let home_text = home.to_str().unwrap();
    let usual =
        [("HOME", home_text), ("SKILLYARD_HOME", "yard"), ("PATH", "/usr/bin:/bin"), ("USER", "tester")];
    let no_cloud = [("AWS_EC2_METADATA_DISABLED", "true")];
    // Git has no fixed place on Windows, and its installer sets core.autocrlf.
    let [path, root] = ["PATH", "SYSTEMROOT"].map(|name| std::env::var(name).unwrap_or_default());
    let windows =
        [("USERPROFILE", home_text), ("PATH", &path), ("SYSTEMROOT", &root), ("GIT_CONFIG_NOSYSTEM", "1")];
    let env = usual
        .iter()
        .chain(&no_cloud)
        .chain(windows.iter().filter(|_| cfg!(windows)))
        .chain(variables)
        .map(|(name, value)| (name.to_string(), value.to_string()))
        .collect();
    let config = Config::from_environment(env, home.to_owned(), Actor::CommandLine).unwrap();
    Config { clock: || 1_800_000_000, builtins: Vec::new(), ..config }
}
