//! The skills that an agent has, and those that are active.

use crate::Code;
use std::cmp::Reverse;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use crate::{Composed, LoadError, Match, Problem, Profile, Skill, compose, load_directory, rank};

#[derive(Debug)]
struct Registered {
    skill: Skill,
    profile: OnceLock<Profile>,
    is_active: bool,
    /// It came from a registered folder, and goes when its file does.
    is_from_folder: bool,
}

/// Skills in the order of their registration.
#[derive(Debug, Default)]
pub struct Manager {
    skills: Vec<Registered>,
    places: HashMap<String, usize>,
    folders: Vec<PathBuf>,
}

/// What [`Manager::reload`] found.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reloaded {
    /// The names of the skills that are new, different or gone.
    pub changed: Vec<String>,
    /// A skill whose file cannot be read now stays as it was.
    pub errors: Vec<LoadError>,
}

impl Manager {
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a skill, not yet active. One of the same name is replaced, and keeps its place and state.
    pub fn register(&mut self, skill: Skill) {
        self.put(skill, false);
    }

    fn put(&mut self, skill: Skill, is_from_folder: bool) {
        let at = *self.places.entry(skill.name.clone()).or_insert(self.skills.len());
        let is_active = self.skills.get(at).is_some_and(|old| old.is_active);
        let registered = Registered { skill, profile: OnceLock::new(), is_active, is_from_folder };
        match self.skills.get_mut(at) {
            Some(old) => *old = registered,
            None => self.skills.push(registered),
        }
    }

    /// Registers what [`load_directory`] finds, and remembers the folder for [`Self::reload`].
    pub fn register_directory(&mut self, path: impl AsRef<Path>) -> Reloaded {
        self.folders.push(path.as_ref().to_owned());
        self.reload()
    }

    /// Reads the registered folders again. Call it before each request, or when a watcher tells you to.
    ///
    /// Of two skills with one name, that of the later folder counts, and one registered by hand wins over both.
    pub fn reload(&mut self) -> Reloaded {
        let mut reloaded = Reloaded::default();
        let mut found = Vec::new();
        for loaded in self.folders.iter().map(load_directory) {
            found.extend(loaded.skills);
            reloaded.errors.extend(loaded.errors);
        }
        let last: HashMap<_, _> =
            found.iter().enumerate().map(|(at, skill)| (skill.name.clone(), at)).collect();
        self.skills.retain(|Registered { skill, is_from_folder, .. }| {
            let is_unreadable = reloaded.errors.iter().any(|error| skill.path.as_ref() == Some(&error.path));
            let stays = !is_from_folder || last.contains_key(&skill.name) || is_unreadable;
            reloaded.changed.extend((!stays).then(|| skill.name.clone()));
            stays
        });
        self.places = self.skills().enumerate().map(|(at, skill)| (skill.name.clone(), at)).collect();
        for (_, skill) in found.into_iter().enumerate().filter(|(at, skill)| last[&skill.name] == *at) {
            let old = self.places.get(&skill.name).map(|&at| &self.skills[at]);
            if old.is_none_or(|old| old.is_from_folder && old.skill != skill) {
                reloaded.changed.push(skill.name.clone());
                self.put(skill, true);
            }
        }
        reloaded
    }

    pub fn skills(&self) -> impl Iterator<Item = &Skill> {
        self.skills.iter().map(|registered| &registered.skill)
    }

    pub fn get(&self, name: &str) -> Option<&Skill> {
        self.places.get(name).map(|&at| &self.skills[at].skill)
    }

    /// The skills that a request is for, best first. It activates none.
    pub fn match_text(&self, request: &str) -> Vec<Match> {
        let profiles: Vec<_> =
            self.skills.iter().map(|it| it.profile.get_or_init(|| Profile::of(&it.skill))).collect();
        rank(request, &profiles, &[])
    }

    /// # Errors
    /// If no skill of this name is registered.
    pub fn activate(&mut self, name: &str) -> Result<(), Problem> {
        let unknown = || {
            Problem::error(
                Code::UnknownSkill,
                wording!("No skill is called \"{name}\".", name = name),
                phrase!("Register it first."),
            )
        };
        self.skills[*self.places.get(name).ok_or_else(unknown)?].is_active = true;
        Ok(())
    }

    /// Returns whether it was active.
    pub fn deactivate(&mut self, name: &str) -> bool {
        self.places.get(name).is_some_and(|&at| std::mem::take(&mut self.skills[at].is_active))
    }

    /// Higher priority first, then in the order of registration.
    pub fn active(&self) -> Vec<&Skill> {
        let mut active: Vec<_> = self.skills.iter().filter(|it| it.is_active).map(|it| &it.skill).collect();
        active.sort_by_key(|skill| Reverse(skill.priority));
        active
    }

    /// The base prompt, then each active skill's body, joined by one blank line.
    pub fn compose(&self, base: &str) -> Composed {
        compose(base, &self.active())
    }

    /// The active skills' bodies, in the order of the prompt.
    pub fn active_prompts(&self) -> Vec<String> {
        self.compose("").parts.into_iter().map(|part| part.text).collect()
    }

    /// The union over the active skills, in first-seen order.
    pub fn required_tools(&self) -> Vec<String> {
        self.compose("").required_tools
    }

    /// The required tools that are not among `available`, whatever their case.
    pub fn missing_tools(&self, available: &[impl AsRef<str>]) -> Vec<String> {
        let mut tools = self.required_tools();
        tools.retain(|tool| !available.iter().any(|have| have.as_ref().eq_ignore_ascii_case(tool)));
        tools
    }
}
