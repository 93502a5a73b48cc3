use crate::arguments::examples;
use crate::ask;
use crate::session::{Done, Session};
use clap::Args;
use serde_json::json;
use skillyard_core::api;

#[derive(Args)]
#[command(after_help = examples(&["usage", "usage --days 30 --unused", "usage translate --calls", "usage --off"]))]
pub struct Usage {
    /// One skill, with its versions, weeks and recent calls
    name: Option<String>,
    /// Count only the last N days
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    days: Option<u32>,
    /// Only the enabled skills that were not used
    #[arg(long, conflicts_with = "name")]
    unused: bool,
    /// Read each recent call's request, arguments and result from the agent's record
    #[arg(long, requires = "name")]
    calls: bool,
    /// Stop reading agents' records, and erase the counts for good
    #[arg(long, conflicts_with_all = ["name", "days", "unused", "on"])]
    off: bool,
    /// Read them again
    #[arg(long, conflicts_with_all = ["name", "days", "unused"])]
    on: bool,
}

impl Usage {
    pub fn run(self, session: &Session) -> Done {
        let Self { name, days, unused, calls, off, on } = self;
        if off && session.asks() {
            ask::confirm(
                t!("Erase the counts? Uses whose records the agents have deleted cannot be counted again."),
                false,
            )?;
        }
        if on || off {
            return session.change(api::SetCounting { on });
        }
        let uses = session.read(api::GetUses { skill: name.clone(), days, unused, only_used: false })?;
        let Some(skill) = name.filter(|_| uses.counting) else {
            return session.answer(&uses, |page| page.uses(&uses));
        };
        let history = session.read(api::GetUseHistory { skill })?;
        let mut document = json!(uses);
        (document["weeks"], document["calls"]) = (json!(history.weeks), json!(history.calls));
        let mut details = Vec::new();
        for (at, call) in history.calls.iter().enumerate().filter(|_| calls) {
            details
                .push(session.read(api::GetCallDetail { agent: call.agent.clone(), id: call.id.clone() })?);
            document["calls"][at]["detail"] = json!(details[at]);
        }
        session.answer(&document, |page| page.uses_of_one(&uses, &history, &details))
    }
}
