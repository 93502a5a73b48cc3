use crate::arguments::examples;
use crate::ask;
use crate::print::{Page, accent, dim, strong};
use crate::session::{Done, Session};
use clap::Args;
use skillyard_core::api::{self, PublishPreview, Published, Severity};

#[derive(Args)]
#[command(after_help = examples(&["publish pdf-extract --dry-run", "publish pdf-extract --notes 'Keep tables whole'"]))]
pub struct Publish {
    /// The skill whose draft to publish
    name: String,
    /// What changed, for the history
    #[arg(long, short = 'm', value_name = "TEXT")]
    notes: Option<String>,
}

impl Publish {
    pub fn run(self, session: &Session) -> Done {
        let mut request = api::Publish { name: self.name, notes: self.notes.unwrap_or_default(), tree: None };
        let mut consent = None;
        if session.asks() || (session.flags.dry_run && !session.flags.json) {
            let preview = session.read(api::PreviewPublish { name: request.name.clone() })?;
            // A draft with errors goes straight to the refusal, which names them.
            if preview.problems.iter().all(|problem| problem.severity != Severity::Error) {
                let (skill, to) = (preview.name.clone(), Some("draft".into()));
                let results = session.read(api::GetRequestResults { skill, from: None, to })?;
                Page::stdout().with(|page| describe(page, &preview, &results, session.asks())).print()?;
                if session.asks() {
                    ask::confirm(&format!("Publish {} as version {}?", preview.name, preview.version), true)?;
                    // Declining still publishes: the version then waits.
                    let unapproved = preview.approval.clone().filter(|_| !session.flags.approve);
                    consent = unapproved.and_then(|request| ask::for_approval(&[request]).ok());
                }
            }
            request.tree = Some(preview.tree);
        }
        let published = match consent {
            Some(consent) => session.write_with(request, consent)?,
            None => session.write(request)?,
        };
        report(session, &published, !session.asks())
    }
}

/// A dry run goes on to list problems and who moves, so only a question needs them here.
fn describe(page: &mut Page, preview: &PublishPreview, results: &api::RequestResults, before_question: bool) {
    let from = preview.diff.from.as_ref().map(|from| format!("{from} → ")).unwrap_or_default();
    page.line([strong(&preview.name), accent(format!("{from}{}", preview.version))]);
    page.diff(&preview.diff);
    page.gap();
    page.request_results(results);
    page.gap();
    if let Some(shadowed) = &preview.shadows {
        page.line([dim(format!("Your version will shadow {shadowed}, which stays in the Library."))]);
    }
    if before_question {
        page.problems(&preview.problems);
        page.moves_and_stays(&preview.version, &preview.moves, &preview.stays);
    }
    page.gap();
}

fn report(session: &Session, published: &Published, with_scopes: bool) -> Done {
    session.changed(published, &published.outcome, |page| {
        if with_scopes {
            page.gap();
            page.moves_and_stays(&published.version, &published.moved, &published.stayed);
        }
    })
}

#[derive(Args)]
#[command(after_help = examples(&["rollback pdf-extract 2"]))]
pub struct Rollback {
    /// The skill
    name: String,
    /// The version whose content to return to
    version: String,
    /// Why, for the history
    #[arg(long, short = 'm', value_name = "TEXT")]
    notes: Option<String>,
}

impl Rollback {
    pub fn run(self, session: &Session) -> Done {
        let request =
            api::Rollback { skill: self.name, version: self.version, notes: self.notes.unwrap_or_default() };
        report(session, &session.write(request)?, true)
    }
}
