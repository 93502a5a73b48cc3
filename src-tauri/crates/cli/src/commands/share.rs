use super::team::Route;
use crate::arguments::examples;
use crate::ask;
use crate::print::{Page, dim, plain, strong};
use crate::session::{Done, Session};
use clap::Args;
use skillyard_core::api;

#[derive(Args)]
#[command(after_help = examples(&[
    "share rota --to acme --dry-run",
    "share rota --to acme",
    "share rota deploy --review",
    "share rota --stop",
]))]
pub struct Share {
    /// The skills. All their published versions go, with their notes, and later ones follow at each sync
    #[arg(value_name = "NAME", required = true)]
    skills: Vec<String>,
    /// The team's remote [default: your only team]
    #[arg(long, value_name = "REMOTE")]
    to: Option<String>,
    #[command(flatten)]
    route: Route,
    /// Send no later versions. The team keeps those that it has
    #[arg(long, conflicts_with_all = ["review", "no_review"])]
    stop: bool,
}

impl Share {
    pub fn run(self, session: &Session) -> Done {
        if self.stop {
            return session.change(api::StopSharing { skills: self.skills, team: self.to });
        }
        let request = api::Share { skills: self.skills, team: self.to, review: self.route.chosen() };
        // A share with no team, or no such skill, goes straight to its refusal.
        if session.asks() && session.read(api::ListRemotes {})?.remotes.iter().any(|remote| remote.team) {
            let planned = session.rehearse(request.clone())?;
            Page::stdout().with(|page| describe(page, &planned)).print()?;
            let names = request.skills.join(", ");
            let question = match planned.pull_request {
                Some(_) => t!("Send the latest version of {names}? They cannot be called back.", names),
                None => t!("Send every published version of {names}? They cannot be called back.", names),
            };
            ask::confirm(&question, true)?;
        }
        let shared = session.write(request)?;
        let mut document = serde_json::to_value(&shared)?;
        if let (Some(fields), [only]) = (document.as_object_mut(), &shared.skills[..]) {
            fields.extend(serde_json::to_value(only)?.as_object().cloned().unwrap_or_default());
        }
        session.changed(&document, &shared.outcome, |page| page.indented(|page| describe(page, &shared)))
    }
}

fn describe(page: &mut Page, shared: &api::Shared) {
    for skill in &shared.skills {
        let name = strong(&skill.name).when(shared.skills.len() > 1);
        for (label, items) in
            [(t!("Versions:"), &skill.sent), (t!("Files:"), &skill.files), (t!("Waiting:"), &skill.unsent)]
        {
            if !items.is_empty() {
                page.line([name.clone(), dim(label), plain(items.join(", "))]);
            }
        }
    }
}
