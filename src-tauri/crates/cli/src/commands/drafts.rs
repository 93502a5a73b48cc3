use crate::arguments::examples;
use crate::print::{accent, bad, dim, first_few, good, local_time, plain, strong};
use crate::session::{Done, Session};
use crate::words::listed;
use clap::Args;
use skillyard_core::api::{self, DraftState};

const FILES_SHOWN: usize = 3;

#[derive(Args)]
#[command(after_help = examples(&["drafts release-notes", "drafts release-notes --limit 5"]))]
pub struct Drafts {
    /// The skill
    name: String,
    /// Give the draft this state again. The present one stays in the list
    #[arg(long, value_name = "ID")]
    restore: Option<String>,
    /// List at most this many
    #[arg(long, value_name = "N", conflicts_with = "restore")]
    limit: Option<usize>,
}

impl Drafts {
    pub fn run(self, session: &Session) -> Done {
        let name = self.name;
        if let Some(state) = self.restore {
            return session.change(api::RestoreDraft { name, state });
        }
        let found = session.read(api::ListDraftStates { name: name.clone(), limit: self.limit })?;
        session.answer(&found, |page| {
            page.columns(found.states.iter().map(|state| {
                let DraftState { id, time, files, added, removed, .. } = state;
                let version = state.version.iter().map(|version| t!("version {version}", version));
                let marks: Vec<_> = version.chain(state.current.then(|| t!("now").to_owned())).collect();
                let [added, removed] = [good(format!("+{added}")), bad(format!("-{removed}"))];
                [
                    strong(id),
                    dim(local_time(*time)),
                    added,
                    removed,
                    plain(first_few(files, FILES_SHOWN)),
                    accent(listed(marks)),
                ]
            }));
            if found.more {
                page.line([dim(t!("There are earlier ones: raise --limit."))]);
            }
            match found.states.iter().find(|state| !state.current) {
                Some(state) => {
                    page.gap();
                    page.choices(&[
                        (
                            t!("Compare one with the draft:"),
                            vec!["diff", &name, &format!("draft:{}", state.id), "draft"],
                        ),
                        (t!("Go back to one:"), vec!["drafts", &name, "--restore", &state.id]),
                    ]);
                }
                None => page.line([dim(t!("{name} has no earlier state of a draft.", name))]),
            }
        })
    }
}
