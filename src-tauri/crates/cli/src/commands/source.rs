use crate::arguments::examples;
use crate::print::{accent, dim, plain, short, strong};
use crate::session::{Done, Session};
use crate::words::translated;
use clap::{Args, Subcommand};
use serde_json::json;
use skillyard_core::api;

#[derive(Args)]
#[command(after_help = examples(&["source list", "source remove anthropics/skills"]))]
pub struct Source {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(Subcommand)]
enum Action {
    /// List the sources that skills were imported from
    List,
    /// Take a source and all its skills out of the Library
    Remove {
        /// Its id, label or address
        source: String,
    },
}

impl Source {
    pub fn run(self, session: &Session) -> Done {
        if let Some(Action::Remove { source }) = self.action {
            return session.change(api::RemoveSource { source });
        }
        let sources = session.read(api::GetOverview {})?.sources;
        let skills = session.read(api::List::default())?.skills;
        session.answer(&json!({ "sources": sources }), |page| {
            page.columns(sources.iter().map(|source| {
                let total =
                    skills.iter().filter(|skill| skill.source_id.as_ref() == Some(&source.id)).count();
                let commit: String = source.commit.iter().flat_map(|commit| commit.chars().take(7)).collect();
                let address = dim(short(source.address.as_ref()));
                [
                    strong(&source.label),
                    plain(plural!(total, "{count} skill", "{count} skills")),
                    dim(&source.id),
                    accent(commit),
                    address,
                ]
            }));
            if sources.is_empty() {
                page.next(t!("There is no source yet. Find one:"), &["discover"]);
            }
        })
    }
}

#[derive(Args)]
#[command(after_help = examples(&["discover", "discover react testing"]))]
pub struct Discover {
    /// Words to send to skills.sh. Without any, nothing is contacted
    text: Vec<String>,
}

impl Discover {
    pub fn run(self, session: &Session) -> Done {
        let found = if self.text.is_empty() {
            session.read(api::Featured {})?
        } else {
            session.read(api::SearchDirectory { text: self.text.join(" ") })?
        };
        session.answer(&found, |page| {
            page.table(found.suggestions.iter().map(|suggestion| {
                let installs = suggestion.installs.map(|installs| t!("{installs} installs", installs));
                [
                    strong(&suggestion.source),
                    plain(installs.unwrap_or_default()),
                    dim(translated(&suggestion.description)),
                ]
            }));
            page.gap();
            match found.suggestions.first() {
                Some(first) => page.next(t!("Look inside one:"), &["add", &first.source, "--list"]),
                None => page.line([dim(t!("skills.sh has nothing for that."))]),
            }
        })
    }
}
