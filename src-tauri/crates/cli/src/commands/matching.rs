use crate::arguments::examples;
use crate::print::{accent, dim, plain, sentence, short, strong, warn};
use crate::session::{Done, Session};
use crate::words::{applying, said};
use clap::{Args, Subcommand};
use skillyard_core::api;
use std::path::PathBuf;

#[derive(Args)]
#[command(after_help = examples(&["match 'Pull the tables out of this PDF'", "match --library 把这封信翻译成英文"]))]
pub struct Match {
    /// What you would ask your agent
    #[arg(required = true, value_name = "TEXT")]
    words: Vec<String>,
    /// Rank the whole Library, not only the enabled skills
    #[arg(long)]
    library: bool,
    /// At most this many [default: 10]
    #[arg(long, short = 'n', value_name = "N")]
    limit: Option<usize>,
    /// Match by words alone, and not by meaning
    #[arg(long)]
    words_only: bool,
    /// Let this agent's model choose among the best ten, at the cost of one call
    #[arg(long, value_name = "AGENT")]
    ask: Option<String>,
    /// That agent's model [default: the agent's]
    #[arg(long, value_name = "NAME", requires = "ask")]
    model: Option<String>,
}

impl Match {
    pub fn run(self, session: &Session) -> Done {
        let Self { words, library, limit, words_only, ask, model } = self;
        let text = words.join(" ");
        let found = match ask {
            Some(agent) => session.read(api::AskMatch {
                text: text.clone(),
                agent,
                model,
                library,
                limit,
                words_only,
            })?,
            None => session.read(api::MatchText { text: text.clone(), library, limit, words_only })?,
        };
        session.answer(&found, |page| {
            page.table(found.matches.iter().map(|it| {
                [
                    accent(format!("{:.2}", it.score)),
                    strong(&it.name),
                    warn(applying([(it.toss_up, t!("toss-up")), (!it.enabled, t!("not enabled"))])),
                    plain(said(&it.reason, &it.wording)),
                ]
            }));
            if let Some(asked) = &found.asked {
                if asked.choice.is_none() {
                    page.line([
                        plain(t!("{agent} chose none of these. It said:", agent = asked.agent_name)),
                        dim(&asked.reply),
                    ]);
                }
                return;
            }
            match (found.matches.is_empty(), library) {
                (false, _) if found.matches[0].toss_up => page.next(
                    t!("The best matches are too close to tell apart. Let a model choose:"),
                    &["match", &text, "--ask", "AGENT"],
                ),
                (true, true) => page.line([plain(t!("No skill matches."))]),
                (true, false) => {
                    page.next(t!("No enabled skill matches. Try the rest:"), &["match", "--library", &text])
                }
                (false, _) => page.line([dim(t!("This estimates what a model would pick."))]),
            }
        })
    }
}

#[derive(Args)]
#[command(after_help = examples(&["model on", "model on --folder ~/models/minilm", "model off --delete"]))]
pub struct Model {
    #[command(subcommand)]
    action: Option<ModelAction>,
}

#[derive(Subcommand)]
enum ModelAction {
    /// Match by meaning too; downloads the models (570 MB) from Hugging Face if need be
    On {
        /// Use the BERT sentence model in this folder, and download nothing
        #[arg(long, value_name = "DIR")]
        folder: Option<PathBuf>,
    },
    /// Match by words alone
    Off {
        /// Delete the download too
        #[arg(long)]
        delete: bool,
    },
}

impl Model {
    pub fn run(self, session: &Session) -> Done {
        match self.action {
            Some(ModelAction::On { folder }) => session.change(api::UseModel { folder }),
            Some(ModelAction::Off { delete }) => session.change(api::StopModel { delete }),
            None => {
                let model = session.read(api::GetModel {})?;
                session.answer(&model, |page| match &model.folder {
                    Some(folder) => page.line(sentence(
                        t!("Matching goes by words and meaning, with {subject}"),
                        plain,
                        accent(short(folder)),
                    )),
                    None => page
                        .next(t!("Matching goes by words alone. To match by meaning too:"), &["model", "on"]),
                })
            }
        }
    }
}
