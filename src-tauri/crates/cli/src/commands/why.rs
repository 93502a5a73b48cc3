use super::prompt::Start;
use crate::arguments::examples;
use crate::session::{Done, Session};
use clap::Args;
use skillyard_core::api;

#[derive(Args)]
#[command(after_help = examples(&["why pdf-extract", "why pdf-extract --agent codex --project ~/report"]))]
pub struct Why {
    /// A skill in the Library or in an agent's folder
    name: String,
    /// Ask about this agent [default: each of the default ones]
    #[arg(long, value_name = "ID")]
    agent: Option<String>,
    #[command(flatten)]
    start: Start,
}

impl Why {
    pub fn run(self, session: &Session) -> Done {
        let api::GetSight { agent, project, stage, model, budget } = self.start.request(self.agent);
        let visibility = session.read(api::Why { skill: self.name, agent, project, stage, model, budget })?;
        session.answer(&visibility, |page| page.visibility(&visibility))
    }
}
