use crate::arguments::{Switch, examples};
use crate::print::{dim, good, plain, strong};
use crate::session::{Done, Session};
use clap::{Args, Subcommand};
use serde_json::json;
use skillyard_core::api;
use std::path::PathBuf;

#[derive(Args)]
#[command(after_help = examples(&["tag translate writing daily", "tag translate daily --remove"]))]
pub struct Tag {
    /// The skill
    name: String,
    /// Words of your own
    #[arg(required = true, value_name = "TAG")]
    tags: Vec<String>,
    /// Take these tags off
    #[arg(long)]
    remove: bool,
}

impl Tag {
    pub fn run(self, session: &Session) -> Done {
        session.change(api::SetTags { skills: vec![self.name], tags: self.tags, on: !self.remove })
    }
}

#[derive(Args)]
#[command(after_help = examples(&["note translate 'Best with a glossary'", "note translate"]))]
pub struct Note {
    /// The skill
    name: String,
    /// The new note; an empty one removes it
    text: Option<String>,
}

impl Note {
    pub fn run(self, session: &Session) -> Done {
        if let Some(text) = self.text {
            return session.change(api::SetNote { skill: self.name, text });
        }
        let skill = session.read(api::Show { skill: self.name, version: None })?.skill;
        session.answer(&json!({ "name": skill.name, "note": skill.note }), |page| page.block(&skill.note))
    }
}

#[derive(Args)]
#[command(after_help = examples(&["favourite translate on"]))]
pub struct Favourite {
    /// Skills, by name or by id
    #[arg(required = true, value_name = "NAME")]
    skills: Vec<String>,
    /// Whether they are favourites
    state: Switch,
}

impl Favourite {
    pub fn run(self, session: &Session) -> Done {
        session.change(api::SetFavourite { skills: self.skills, on: self.state == Switch::On })
    }
}

#[derive(Args)]
#[command(after_help = examples(&["set add writing translate meeting-notes", "set use writing", "set list"]))]
pub struct Set {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(Subcommand)]
enum Action {
    /// List the sets and their skills
    List,
    /// Put skills in a set, which starts it if need be
    Add {
        /// The set
        set: String,
        /// The skills
        #[arg(required = true, value_name = "NAME")]
        skills: Vec<String>,
    },
    /// Take skills out of a set
    Remove {
        /// The set
        set: String,
        /// Without any, the set is deleted
        #[arg(value_name = "NAME")]
        skills: Vec<String>,
    },
    /// Turn a set's skills on in all projects, and the previous set's off
    Use {
        /// The set
        set: String,
        /// Add its skills to this project instead
        #[arg(long, value_name = "DIR")]
        project: Option<PathBuf>,
    },
    /// Turn off the skills of the set in use
    Off,
}

impl Set {
    pub fn run(self, session: &Session) -> Done {
        match self.action.unwrap_or(Action::List) {
            Action::Add { set, skills } => session.change(api::SetMembers { set, skills, on: true }),
            Action::Remove { set, skills } => session.change(api::SetMembers { set, skills, on: false }),
            Action::Use { set, project } => session.change(api::UseSet { set: Some(set), project }),
            Action::Off => session.change(api::UseSet::default()),
            Action::List => {
                let found = session.read(api::ListSets {})?;
                session.answer(&found, |page| {
                    page.table(found.sets.iter().map(|set| {
                        [
                            if set.in_use { good("●") } else { dim("·") },
                            strong(&set.name),
                            plain(set.skills.join(", ")),
                        ]
                    }));
                    if found.sets.is_empty() {
                        page.next(t!("There are no sets. Start one:"), &["set", "add", "SET", "NAME"]);
                    }
                })
            }
        }
    }
}
