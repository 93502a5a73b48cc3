//! Everything that the core knows of the world outside its home.

pub mod builtins;
pub mod login_path;
pub mod memory;
pub mod network;
pub mod paths;

use crate::Result;
use crate::api::{Actor, Code};
use builtins::Builtin;
use memory::Memory;
use paths::resolve;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

#[derive(Clone)]
pub struct Config {
    /// Where the library lives, with links resolved.
    pub(crate) home: PathBuf,
    pub(crate) user_home: PathBuf,
    pub(crate) cwd: PathBuf,
    /// The command line, for agents to start.
    pub(crate) program: PathBuf,
    /// The home is not where a program with only `HOME` set would look.
    pub(crate) is_home_moved: bool,
    pub(crate) env: BTreeMap<String, String>,
    pub(crate) actor: Actor,
    pub(crate) author: String,
    /// Seconds since 1970.
    pub(crate) clock: fn() -> i64,
    pub(crate) builtins: Vec<Builtin>,
    /// Shared by every library that is opened with this configuration or a clone of it.
    pub(crate) memory: std::sync::Arc<Memory>,
}

impl Config {
    /// With this process's environment and working folder.
    pub fn of_this_process(actor: Actor) -> Result<Self> {
        let variables = std::env::vars_os()
            .filter_map(|(name, value)| name.into_string().ok().zip(value.into_string().ok()));
        Self::from_environment(variables.collect(), std::env::current_dir()?, actor)
    }

    /// The library is in `SKILLYARD_HOME`, or else in the platform's data folder.
    pub fn from_environment(env: BTreeMap<String, String>, cwd: PathBuf, actor: Actor) -> Result<Self> {
        // Windows ignores the case of a variable's name, and spells one of them `Path`.
        let spelled = |name: String| if cfg!(windows) { name.to_ascii_uppercase() } else { name };
        let mut env: BTreeMap<_, _> = env.into_iter().map(|(name, value)| (spelled(name), value)).collect();
        if cfg!(target_os = "macos") && actor == Actor::Window {
            login_path::complete(&mut env);
        }
        let variable = |name: &str| env.get(name).filter(|value| !value.is_empty());
        let folder = |name: &str| variable(name).map(|value| cwd.join(value));
        let Some(user_home) = folder(if cfg!(windows) { "USERPROFILE" } else { "HOME" }) else {
            refuse!(Code::NoHome, "Your home folder is not known.", "Set the HOME environment variable.");
        };
        let (moved, usual) = if cfg!(windows) {
            (folder("LOCALAPPDATA"), "AppData/Local")
        } else if cfg!(target_os = "macos") {
            (None, "Library/Application Support")
        } else {
            (folder("XDG_DATA_HOME"), ".local/share")
        };
        let data = moved.unwrap_or_else(|| user_home.join(usual));
        let home = resolve(&folder("SKILLYARD_HOME").unwrap_or_else(|| data.join("skillyard")));
        let git_name =
            || git2::Config::open(&user_home.join(".gitconfig")).ok()?.get_string("user.name").ok();
        let author = git_name().or_else(|| variable("USER").or(variable("USERNAME")).cloned());
        let running = std::env::current_exe()?;
        Ok(Self {
            program: match actor {
                Actor::Window => running.with_file_name(format!("skillyard{}", std::env::consts::EXE_SUFFIX)),
                _ => running,
            },
            is_home_moved: home != resolve(&user_home.join(usual).join("skillyard")),
            home,
            author: author.unwrap_or_default(),
            clock: || UNIX_EPOCH.elapsed().map_or(0, |elapsed| elapsed.as_secs() as i64),
            builtins: builtins::embedded(),
            memory: Default::default(),
            user_home,
            cwd,
            env,
            actor,
        })
    }

    /// The library's folder.
    pub fn home(&self) -> &Path {
        &self.home
    }

    /// For finding the files of agents in another home folder, where this process's variables do not hold.
    pub(crate) fn as_seen_from(&self, user_home: &Path) -> Self {
        Self { user_home: user_home.to_owned(), env: BTreeMap::new(), ..self.clone() }
    }

    /// A path as the user typed it, made absolute.
    pub(crate) fn absolute(&self, path: &Path) -> PathBuf {
        match path.strip_prefix("~") {
            Ok(rest) => self.user_home.join(rest),
            Err(_) => self.cwd.join(path),
        }
    }

    pub(crate) fn aside(&self) -> PathBuf {
        self.home.join("aside")
    }

    pub(crate) fn backups(&self) -> PathBuf {
        self.home.join("backups")
    }

    pub(crate) fn drafts(&self) -> PathBuf {
        self.home.join("drafts")
    }

    pub(crate) fn draft(&self, name: &str) -> PathBuf {
        self.drafts().join(name)
    }

    /// Has the links by which tried drafts reach their siblings.
    pub(crate) fn lent_siblings(&self) -> PathBuf {
        self.home.join("siblings")
    }

    /// Has the latest copy of each file of a draft that its snapshots leave out.
    pub(crate) fn spares(&self, name: &str) -> PathBuf {
        self.home.join("spares").join(name)
    }

    /// On the same file system as the drafts, so that a rename puts things in place.
    pub(crate) fn scratch(&self) -> PathBuf {
        self.home.join("tmp")
    }

    /// Rewritten after each operation, for other processes to watch.
    pub(crate) fn stamp(&self) -> PathBuf {
        self.home.join("changed")
    }
}
