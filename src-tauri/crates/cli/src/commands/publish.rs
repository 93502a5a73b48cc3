use crate::arguments::examples;
use crate::ask;
use crate::print::{Page, accent, dim, first_few, is_tree_id, plain, short, strong, warn};
use crate::session::{Done, Session};
use crate::words::hint_of;
use clap::Args;
use serde_json::json;
use skillyard_core::api::{self, Code, PublishPreview, Published, Severity};
use skillyard_core::{Error, Result};
use std::path::PathBuf;

/// A skill's state can be hundreds of files. `show` lists all.
const LOCAL_NAMED: usize = 10;

#[derive(Args)]
#[command(after_help = examples(&["publish pdf-extract --dry-run", "publish pdf-extract --notes 'Keep tables whole'"]))]
pub struct Publish {
    /// The skill. It needs a changed draft, changes in a working folder, or both
    name: String,
    /// What changed, for the history
    #[arg(long, short = 'm', value_name = "TEXT")]
    notes: Option<String>,
    /// Include this local or private file, by its path inside the skill; can be repeated
    #[arg(long, value_name = "PATH")]
    include: Vec<String>,
    /// Leave out this local file, though the changed lines mention it; can be repeated
    #[arg(long, value_name = "PATH")]
    exclude: Vec<String>,
    /// Take the changes of this working folder; can be repeated [default: the global one and this project's]
    #[arg(long, value_name = "DIR")]
    from: Vec<PathBuf>,
    /// Take nothing from working folders
    #[arg(long, conflicts_with = "from")]
    draft_only: bool,
}

impl Publish {
    pub fn run(self, session: &Session) -> Done {
        let Self { name, notes, include, exclude, from, draft_only } = self;
        let from = (draft_only || !from.is_empty()).then_some(from);
        let mut request =
            api::Publish { name, notes: notes.unwrap_or_default(), tree: None, from, include, exclude };
        let preview =
            (session.asks() || session.flags.dry_run).then(|| preview(session, &request)).transpose()?;
        request.tree = preview.as_ref().map(|preview| preview.tree.clone());
        // A version with errors goes straight to the refusal, which names them.
        let shown = preview.as_ref().filter(|preview| {
            !session.flags.json && preview.problems.iter().all(|problem| problem.severity != Severity::Error)
        });
        let consent = shown.map(|preview| show_and_ask(session, preview)).transpose()?.flatten();
        let published = match consent {
            Some(consent) => session.write_with(request.clone(), consent),
            None => session.write(request.clone()),
        };
        let published = published.map_err(|error| with_local_files(session, &request, error))?;
        let left_out = preview.as_ref().map_or_else(|| still_local(session, &published), left_out);
        let mut document = serde_json::to_value(&published)?;
        document["left_out"] = json!(left_out);
        session.changed(&document, &published.outcome, |page| {
            if shown.is_none() {
                page.indented(|page| contents(page, &published.taken_from, &published.added, &left_out));
            }
            if !session.asks() {
                scopes(page, &published);
            }
        })
    }
}

fn preview(session: &Session, request: &api::Publish) -> Result<PublishPreview> {
    let api::Publish { name, from, include, exclude, .. } = request.clone();
    session.read(api::PreviewPublish { name, from, include, exclude })
}

fn show_and_ask(session: &Session, preview: &PublishPreview) -> Result<Option<api::Consent>> {
    let skill = preview.name.clone();
    let to = Some("draft".into());
    // Saved requests are tried on the draft, which is not what goes out if a folder adds to it.
    let is_only_draft = preview.folders.iter().all(|folder| !folder.taken || folder.changed.is_empty());
    let has_draft = session.read(api::Show { skill: skill.clone(), version: None })?.skill.has_draft;
    let results = (is_only_draft && has_draft)
        .then(|| session.read(api::GetRequestResults { skill, from: None, to }))
        .transpose()?;
    Page::stdout().with(|page| describe(page, preview, results.as_ref(), session.asks())).print()?;
    if !session.asks() {
        return Ok(None);
    }
    ask::confirm(
        &t!("Publish {name} as version {version}?", name = preview.name, version = preview.version),
        true,
    )?;
    // Declining still publishes: the version then waits.
    let unapproved = preview.approval.clone().filter(|_| !session.flags.approve);
    Ok(unapproved.and_then(|request| ask::for_approval(&[request]).ok()))
}

/// A dry run goes on to list problems and who moves, so only a question needs them here.
fn describe(
    page: &mut Page,
    preview: &PublishPreview,
    results: Option<&api::RequestResults>,
    before_question: bool,
) {
    let from =
        preview.diff.from.as_deref().map(|from| if is_tree_id(from) { t!("(original)") } else { from });
    let from = from.map(|from| format!("{from} → ")).unwrap_or_default();
    page.line([strong(&preview.name), accent(format!("{from}{}", preview.version))]);
    page.diff(&preview.diff);
    page.gap();
    page.tests_in_brief(&preview.tests);
    let taken = preview.folders.iter().filter(|folder| folder.taken).map(|folder| folder.folder.clone());
    let added = preview.diff.files.iter().filter(|file| file.change == api::FileChange::Added);
    let added: Vec<String> = added.map(|file| file.path.clone()).collect();
    contents(page, &taken.collect::<Vec<_>>(), &added, &left_out(preview));
    for other in preview.folders.iter().filter(|folder| !folder.taken && !folder.changed.is_empty()) {
        page.line([
            warn("!"),
            plain(t!("The changes in {folder} are left out of this version.", folder = short(&other.folder))),
        ]);
    }
    page.gap();
    if let Some(results) = results {
        page.request_results(results);
    }
    page.gap();
    if let Some(other) = &preview.shadows {
        page.line([dim(t!(
            "Agents will get your version instead of {other}, which stays in the Library.",
            other
        ))]);
    }
    if before_question {
        page.problems(&preview.problems);
        page.moves_and_stays(&preview.version, &preview.moves, &preview.stays);
    }
    page.gap();
}

fn contents(page: &mut Page, taken_from: &[PathBuf], added: &[String], left_out: &[String]) {
    let folders: Vec<String> = taken_from.iter().map(|folder| short(folder)).collect();
    page.facts([
        (t!("Changes from"), folders.join(", ")),
        (t!("New files"), added.join(", ")),
        (t!("Stay local"), first_few(left_out, LOCAL_NAMED)),
    ]);
    if !left_out.is_empty() {
        page.line([dim(t!("To publish a local file too, add --include PATH."))]);
    }
}

fn scopes(page: &mut Page, published: &Published) {
    page.gap();
    page.moves_and_stays(&published.version, &published.moved, &published.stayed);
}

fn left_out(preview: &PublishPreview) -> Vec<String> {
    preview.local.iter().filter(|file| !file.included).map(|file| file.path.clone()).collect()
}

/// The local files of the folders that a publish took from. It is done by now, so this must not fail it.
fn still_local(session: &Session, published: &Published) -> Vec<String> {
    if published.taken_from.is_empty() {
        return Vec::new();
    }
    let all = session.read(api::GetFolders { skill: published.name.clone() }).map(|found| found.folders);
    let taken = all.into_iter().flatten().filter(|folder| published.taken_from.contains(&folder.path));
    taken.flat_map(|folder| folder.local).map(|file| file.path).collect()
}

/// A user who has only added files is told that nothing changed, and needs to hear why.
fn with_local_files(session: &Session, request: &api::Publish, error: Error) -> Error {
    if error.problem().code != Code::Unchanged {
        return error;
    }
    let mut problem = error.into_problem();
    let local = preview(session, request).map(|preview| left_out(&preview)).unwrap_or_default();
    if !local.is_empty() {
        let files = first_few(&local, LOCAL_NAMED);
        problem.hint = t!(
            "{hint} Local files go in only with --include PATH: {files}.",
            hint = hint_of(&problem),
            files
        );
    }
    problem.into()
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
        let published = session.write(request)?;
        session.changed(&published, &published.outcome, |page| scopes(page, &published))
    }
}
