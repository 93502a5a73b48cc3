//! The agents, and the folders that they read.

use super::{ManualOnly, PROFILES, Profile, claude, codex};
use crate::api::Code;
use crate::config::paths::resolve;
use crate::storage::state::{OwnAgent, Settings, State};
use crate::{Config, Result};
use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

/// Id, name, global folder, project folder, `VARIABLE=the folder it replaces`, and paths that show it is there.
const TABLE: &str = include_str!("agents.tsv");

/// With no agent detected: Claude Code, and `~/.agents/skills`, which most others read.
const FALLBACK: [&str; 2] = [claude::ID, codex::ID];

#[derive(Debug, Clone)]
pub struct Agent {
    pub id: String,
    pub title: String,
    pub folder: Option<PathBuf>,
    pub project_folder: Option<String>,
    pub profile: &'static Profile,
    other_folder: Option<PathBuf>,
    borrowed: Vec<PathBuf>,
    borrowed_in_project: &'static [&'static str],
    pub is_own: bool,
    /// Where it lives, if that is not the user's own home folder. Links do not lead from one to the other.
    pub home: Option<PathBuf>,
    signs: Vec<PathBuf>,
}

impl Agent {
    pub fn is_detected(&self) -> bool {
        self.signs.iter().any(|sign| sign.exists())
    }

    /// Its other home folder cannot be reached, as while WSL is turned off.
    pub fn is_away(&self) -> bool {
        self.home.as_deref().is_some_and(is_unmounted)
    }

    /// Where its skills go, in a project or globally.
    pub fn folder_in(&self, project: Option<&Path>) -> Option<PathBuf> {
        match project {
            Some(project) => Some(project.join(self.project_folder.as_ref()?)),
            None => self.folder.clone(),
        }
    }

    pub fn other_folder_in(&self, project: Option<&Path>) -> Option<PathBuf> {
        match project {
            Some(project) => Some(project.join(self.profile.other_project_folder?)),
            None => self.other_folder.clone(),
        }
    }

    /// What a source may call its build of a skill, such as `.claude`.
    pub fn build_keys(&self) -> impl Iterator<Item = &str> {
        let folders = self.project_folder.as_deref().into_iter().chain(self.profile.other_project_folder);
        folders.filter_map(|folder| folder.split('/').next())
    }

    pub fn own_folders(&self, project: Option<&Path>) -> impl Iterator<Item = PathBuf> + use<> {
        self.folder_in(project).into_iter().chain(self.other_folder_in(project))
    }

    pub fn borrowed_folders(&self, project: Option<&Path>) -> impl Iterator<Item = PathBuf> + use<> {
        let folders = match project {
            Some(project) => {
                self.borrowed_in_project.iter().map(|name| project.join(name).join("skills")).collect()
            }
            None => self.borrowed.clone(),
        };
        folders.into_iter()
    }
}

/// No home folder is empty, but the place where one was mounted is.
pub fn is_unmounted(home: &Path) -> bool {
    !home.read_dir().is_ok_and(|mut entries| entries.next().is_some())
}

/// The id in the table, also of an agent in another home folder.
pub fn kind_of(id: &str) -> &str {
    id.split_once('@').map_or(id, |(kind, _)| kind)
}

/// The known agents, as they would be in another home folder.
pub fn in_home(config: &Config, home: &Path) -> Vec<Agent> {
    from_table(&config.as_seen_from(home), &BTreeMap::new())
}

fn from_record(config: &Config, own: OwnAgent) -> Agent {
    let known = own.home.iter().flat_map(|home| in_home(config, home)).find(|it| it.id == kind_of(&own.id));
    Agent {
        id: own.id,
        title: own.title,
        signs: known.iter().flat_map(|known| &known.signs).chain([&own.folder]).cloned().collect(),
        folder: Some(own.folder),
        project_folder: own.project_folder,
        profile: known.as_ref().map_or(&Profile::PLAIN, |known| known.profile),
        other_folder: known.as_ref().and_then(|known| known.other_folder.clone()),
        borrowed_in_project: known.as_ref().map_or(&[], |known| known.borrowed_in_project),
        borrowed: known.map(|known| known.borrowed).unwrap_or_default(),
        is_own: true,
        home: own.home,
    }
}

fn rows() -> impl Iterator<Item = [&'static str; 6]> {
    TABLE.lines().skip(1).map(|line| {
        let mut cells = line.split('\t');
        std::array::from_fn(|_| cells.next().unwrap_or_default())
    })
}

/// Whether any agent keeps a project's skills in a folder of this name, such as `.claude`.
pub fn has_project_folder(name: &str) -> bool {
    let mut folders =
        rows().map(|row| row[3]).chain(PROFILES.iter().filter_map(|it| it.other_project_folder));
    folders.any(|folder| folder.strip_suffix("/skills") == Some(name))
}

/// The variables of this process that move agents' folders.
pub fn overrides(config: &Config) -> BTreeMap<String, String> {
    let value = |name: &str| {
        let value = config.env.get(name).filter(|value| !value.trim().is_empty())?;
        Some((name.to_owned(), config.absolute(Path::new(value)).to_string_lossy().into_owned()))
    };
    let is_on =
        |name: &&str| config.env.get(*name).is_some_and(|it| it == "1" || it.eq_ignore_ascii_case("true"));
    let switches = PROFILES.iter().flat_map(|profile| profile.stops_borrowing).map(|(name, _)| *name);
    let switches = switches.filter(is_on).map(|it| (it.into(), "1".into()));
    rows().filter_map(|row| value(row[4].split_once('=')?.0)).chain(switches).collect()
}

fn from_table(config: &Config, env: &BTreeMap<String, String>) -> Vec<Agent> {
    let agent = |[id, title, folder, project_folder, variable, signs]: [&str; 6]| {
        let moved = variable.split_once('=').and_then(|(name, replaced)| Some((env.get(name)?, replaced)));
        let place = |path: &str| {
            let in_moved = moved
                .and_then(|(to, from)| Some(Path::new(to).join(Path::new(path).strip_prefix(from).ok()?)));
            (!path.is_empty()).then(|| in_moved.unwrap_or_else(|| config.absolute(Path::new(path))))
        };
        let profile = Profile::of(id);
        let is_off = |name: &&str| {
            profile
                .stops_borrowing
                .iter()
                .any(|(switch, names)| env.contains_key(*switch) && names.contains(name))
        };
        let borrowed = profile.borrows.iter().filter(|name| !is_off(name));
        let in_project = profile.borrows_in_project;
        Agent {
            id: id.to_owned(),
            title: title.to_owned(),
            folder: place(folder),
            project_folder: Some(project_folder.to_owned()),
            profile,
            other_folder: profile.other_folder.and_then(place),
            borrowed: borrowed.filter_map(|name| place(&format!("~/{name}/skills"))).collect(),
            borrowed_in_project: if in_project.iter().any(is_off) { &[] } else { in_project },
            is_own: false,
            home: None,
            // A sign in the working folder says nothing of the user's other projects.
            signs: signs.split(';').filter(|sign| !sign.starts_with("./")).filter_map(place).collect(),
        }
    };
    rows().map(agent).collect()
}

#[derive(Clone)]
pub struct Roster {
    pub agents: Vec<Agent>,
    /// The suggested ones, until the user has chosen.
    pub settings: Settings,
}

impl Roster {
    pub fn load(config: &Config, state: &State) -> Result<Self> {
        let mut roster = match state.get::<Settings>("")? {
            Some(settings) => Self { agents: from_table(config, &settings.env), settings },
            None => Self::suggested(config),
        };
        roster.agents.extend(state.all::<OwnAgent>()?.into_iter().map(|own| from_record(config, own)));
        Ok(roster)
    }

    pub fn suggested(config: &Config) -> Self {
        let env = overrides(config);
        let agents = from_table(config, &env);
        let mut chosen: Vec<_> =
            agents.iter().filter(|agent| agent.is_detected()).map(|agent| agent.id.clone()).collect();
        if chosen.is_empty() {
            chosen = FALLBACK.map(String::from).into();
        }
        Self { agents, settings: Settings { agents: chosen, env, ..Settings::default() } }
    }

    /// The agents with these ids, or with none the default ones.
    pub fn chosen(&self, ids: &[String]) -> impl Iterator<Item = &Agent> {
        self.agents
            .iter()
            .filter(move |agent| if ids.is_empty() { &self.settings.agents } else { ids }.contains(&agent.id))
    }

    /// The settings in which an agent is told of manual-only skills, if it has any.
    pub fn manual_only_file(&self, config: &Config, agent: &Agent) -> Option<PathBuf> {
        let Some(ManualOnly::Rule { file, .. }) = &agent.profile.manual_only else { return None };
        Some(match &agent.home {
            Some(home) => file(&config.as_seen_from(home), &BTreeMap::new()),
            None => file(config, &self.settings.env),
        })
    }

    pub fn titles(&self, ids: &[String]) -> String {
        self.chosen(ids).map(|agent| agent.title.as_str()).collect::<Vec<_>>().join(", ")
    }

    /// Checked ids, each once. The start of an id is enough if only one agent has it: `claude`, `gemini`.
    pub fn checked(&self, typed: &[String]) -> Result<Vec<String>> {
        let mut ids = Vec::new();
        for typed in typed {
            let starts: Vec<_> = self
                .agents
                .iter()
                .filter(|it| it.home.is_none() && it.id.starts_with(&format!("{typed}-")))
                .collect();
            let sole_start = (starts.len() == 1).then(|| starts[0]);
            let Some(agent) = self.agents.iter().find(|agent| agent.id == *typed).or(sole_start) else {
                let hint = phrase!("`skillyard agents` lists the ids.");
                let unknown =
                    problem!(Code::UnknownAgent, "There is no agent with the id \"{id}\".", hint, id = typed);
                return Err(unknown
                    .or_suggest(typed, self.agents.iter().map(|agent| agent.id.as_str()))
                    .into());
            };
            ids.push(agent.id.clone());
        }
        ids.sort();
        ids.dedup();
        Ok(ids)
    }

    pub fn refuse_overlap(config: &Config) -> Result<()> {
        let agents = from_table(config, &overrides(config));
        let folders = agents.iter().flat_map(|agent| [&agent.folder, &agent.other_folder]).flatten();
        // Many agents share one.
        let folders: HashSet<_> = folders.collect();
        let user_home = resolve(&config.user_home);
        for folder in folders {
            // Every command starts here. Most agents are absent, and then there is no link to resolve.
            let is_absent =
                |below: &&Path| below.iter().next().is_some_and(|top| !user_home.join(top).exists());
            match folder.strip_prefix(&config.user_home).ok().filter(is_absent) {
                Some(below) => refuse_overlap(config, &user_home.join(below))?,
                None => refuse_overlap(config, &resolve(folder))?,
            }
        }
        Ok(())
    }
}

/// Skills written into the library itself, or a library that agents read as skills, would destroy files.
pub fn refuse_overlap(config: &Config, resolved_folder: &Path) -> Result<()> {
    if resolved_folder.starts_with(&config.home) || config.home.starts_with(resolved_folder) {
        refuse!(
            Code::OverlappingHome,
            "Skillyard's home {home} overlaps the agent folder {folder}.",
            "Keep them apart: set SKILLYARD_HOME to another folder, or remove the link between them.",
            home = config.home.display(),
            folder = resolved_folder.display(),
        );
    }
    Ok(())
}
