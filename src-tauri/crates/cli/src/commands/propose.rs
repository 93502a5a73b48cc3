use crate::arguments::examples;
use crate::print::{accent, dim, plain, sentence};
use crate::session::{Done, Session};
use clap::Args;
use skillyard_core::api;

#[derive(Args)]
#[command(after_help = examples(&[
    "propose pdf --message 'Keep tables whole'",
    "propose pdf --to git@github.com:you/their-skills.git --branch whole-tables",
]))]
pub struct Propose {
    /// An imported skill that you have changed; `diff NAME --patch` shows what is sent
    name: String,
    /// Your fork, if you may not push to the source
    #[arg(long, value_name = "URL")]
    to: Option<String>,
    /// The name of the new branch
    #[arg(long)]
    branch: Option<String>,
    /// The commit's message
    #[arg(long, short, value_name = "TEXT")]
    message: Option<String>,
}

impl Propose {
    pub fn run(self, session: &Session) -> Done {
        let message = self.message.unwrap_or_default();
        let proposed =
            session.write(api::Propose { skill: self.name, to: self.to, branch: self.branch, message })?;
        session.changed(&proposed, &proposed.outcome, |page| {
            page.indented(|page| match &proposed.url {
                Some(url) => page.line(sentence(t!("Open a pull request at {subject}"), dim, accent(url))),
                None => page.line(sentence(
                    t!("Ask for it to be merged from {subject}"),
                    dim,
                    plain(&proposed.repository),
                )),
            });
        })
    }
}
