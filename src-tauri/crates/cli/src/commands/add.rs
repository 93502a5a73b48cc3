use super::flags::Placement;
use crate::arguments::examples;
use crate::ask;
use crate::print::{Page, accent, dim, plain, strong, warn};
use crate::session::{Done, Session};
use crate::words::applying;
use clap::Args;
use console::{Alignment, measure_text_width, pad_str};
use serde_json::json;
use skillyard_core::Result;
use skillyard_core::api::{self, Code, Finding, Found, FoundPreview, FoundStatus, Scan};

#[derive(Args)]
#[command(after_help = examples(&[
    "add ./my-skills",
    "add anthropics/skills --list",
    "add anthropics/skills --skill pdf --install",
    "add git@example.com:team/skills.git#main",
    "add https://example.com/skills.zip",
    "add 'npx skills add vercel-labs/agent-skills'",
]))]
pub struct Add {
    /// A path, a URL, owner/repo[@skill][#ref], or an `npx skills add` line in quotes
    source: String,
    /// Only this skill, by name or by its path in the source; can be repeated
    #[arg(long = "skill", short, value_name = "NAME")]
    skills: Vec<String>,
    /// Leave out this skill, though a chosen one refers to it; can be repeated
    #[arg(long, value_name = "NAME")]
    without: Vec<String>,
    /// Only show what the source holds; with --skill, show those skills in full
    #[arg(long, short, conflicts_with_all = ["install", "no_global", "agents", "replace", "alias"])]
    list: bool,
    /// Install them too, as --no-global, --agent, --replace and --as also do
    #[arg(long, short)]
    install: bool,
    #[command(flatten)]
    placement: Placement,
}

impl Add {
    pub fn run(self, session: &Session) -> Done {
        if self.list {
            return list(session, self.source, &self.skills);
        }
        let install = self.install || self.placement.is_given();
        let Self { source, skills, without, .. } = self;
        let mut request = api::Add { source, skills, without, install, ..Default::default() };
        if session.asks() {
            request = choose(session, request)?;
        }
        let added =
            self.placement.settle_name(session, |Placement { no_global, agents, replace, alias }| {
                session.write(api::Add { no_global, agents, replace, alias, ..request.clone() })
            })?;
        // After a dry run there is nothing in the Library to review. An install tells of findings itself.
        let mut hints = Vec::new();
        if !(session.flags.dry_run || session.flags.json) {
            for skill in added.skills.iter().filter(|skill| skill.findings > 0 && !skill.installed) {
                let review = session.read(api::GetReview { skill: skill.id.clone(), version: None })?;
                hints.push((skill.name.as_str(), review.findings));
            }
        }
        session.changed(&added, &added.outcome, |page| {
            page.imported(&added.skills, &added.skipped);
            page.hints(&hints);
            let idle = added.skills.iter().find(|skill| !skill.installed);
            if let Some(skill) = idle.filter(|_| !install && !session.flags.dry_run) {
                let name = if skill.shadowed_by.is_some() { &skill.id } else { &skill.name };
                page.gap();
                page.next(t!("Agents see a skill once it is installed:"), &["install", name]);
            }
        })
    }
}

/// Lets a person pick from the source, and narrows the request to exactly what they saw.
fn choose(session: &Session, mut request: api::Add) -> Result<api::Add> {
    let scan = session.read(api::ScanSource { source: request.source })?;
    if request.skills.is_empty() && scan.found.len() > 1 {
        let width = scan.found.iter().map(|found| measure_text_width(&found.name)).max().unwrap_or(0).min(32);
        let choices = scan.found.iter().map(|found| {
            let remarks = Some(remarks(found, &scan)).filter(|remarks| !remarks.is_empty());
            let remarks = remarks.map(|remarks| format!("[{remarks}] ")).unwrap_or_default();
            let name = pad_str(&found.name, width, Alignment::Left, None);
            (format!("{name}  {remarks}{}", found.description), found.selected)
        });
        let chosen = ask::some_of(t!("Add which skills?"), choices)?;
        request.skills = chosen.into_iter().map(|position| scan.found[position].path.clone()).collect();
    }
    choose_companions(session, api::Add { source: scan.id, scanned: true, ..request }, &scan.found)
}

fn choose_companions(session: &Session, mut request: api::Add, found: &[Found]) -> Result<api::Add> {
    let api::Add { source: scan, skills, without, .. } = request.clone();
    let companions = session.read(api::GetCompanions { scan, skills, without })?.companions;
    if companions.is_empty() {
        return Ok(request);
    }
    let choices = companions.iter().map(|it| {
        let why = if it.needed {
            t!("needed by {name}", name = it.of)
        } else {
            t!("mentioned in {name}", name = it.of)
        };
        (format!("{}  [{why}]", it.name), it.taken)
    });
    let ticked = ask::any_of(t!("Add these with it?"), choices)?;
    if request.skills.is_empty() {
        request.skills = found.iter().filter(|it| it.selected).map(|it| it.path.clone()).collect();
    }
    for (position, companion) in companions.into_iter().enumerate() {
        match (ticked.contains(&position), companion.taken) {
            (true, true) => {}
            (true, false) => request.skills.push(companion.path),
            (false, _) => request.without.push(companion.path),
        }
    }
    Ok(request)
}

fn list(session: &Session, source: String, names: &[String]) -> Done {
    let scan = session.read(api::ScanSource { source })?;
    if !names.is_empty() {
        return read_in_full(session, &scan, names);
    }
    let hints = hints(session, &scan.found)?;
    session.answer(&scan, |page| {
        page.line([
            strong(&scan.source.label),
            dim(plural!(scan.found.len(), "{count} skill", "{count} skills")),
        ]);
        page.indented(|page| {
            page.table(scan.found.iter().map(|found| {
                let plugin = plain(found.plugin.as_deref().unwrap_or_default());
                let remarks = warn(remarks(found, &scan));
                [strong(&found.name), plugin, accent(&found.category), remarks, dim(&found.description)]
            }));
        });
        page.skipped(&scan.skipped);
        page.problems(&scan.warnings);
        page.hints(&hints);
    })
}

fn read_in_full(session: &Session, scan: &Scan, names: &[String]) -> Done {
    if let Some(name) = names.iter().find(|name| !scan.found.iter().any(|found| is_named(found, &[name]))) {
        let message = t!("{source} has no skill {name}.", source = scan.source.label, name);
        return Err(api::Problem::error(
            Code::NotFound,
            message,
            t!("Leave out --skill to see what it has."),
        )
        .into());
    }
    let named = scan.found.iter().filter(|found| is_named(found, names));
    let skills = named.map(|found| Ok((found, preview(session, found)?))).collect::<Result<Vec<_>>>()?;
    let mut documents = Vec::new();
    for (found, preview) in &skills {
        let mut document = serde_json::to_value(found)?;
        document["preview"] = serde_json::to_value(preview)?;
        documents.push(document);
    }
    session.answer(&json!({ "source": scan.source, "found": documents }), |page| {
        skills.iter().for_each(|(found, preview)| describe(page, found, preview));
    })
}

fn describe(page: &mut Page, found: &Found, preview: &FoundPreview) {
    page.gap();
    page.line([strong(&found.name), dim(preview.files.join(", "))]);
    page.block(&found.description);
    page.gap();
    page.review(&preview.review);
    page.gap();
    page.block(preview.body.trim_matches(['\r', '\n']));
}

fn is_named(found: &Found, names: &[impl AsRef<str>]) -> bool {
    let name_of_found = found.name.to_lowercase();
    names.iter().map(AsRef::as_ref).any(|name| name == found.path || name.to_lowercase() == name_of_found)
}

fn preview(session: &Session, found: &Found) -> Result<FoundPreview> {
    session.read(api::PreviewFound { tree: found.tree.clone(), name: found.name.clone() })
}

fn hints<'a>(session: &Session, found: &'a [Found]) -> Result<Vec<(&'a str, Vec<Finding>)>> {
    let flagged = found.iter().filter(|found| found.findings > 0);
    flagged.map(|found| Ok((&*found.name, preview(session, found)?.review.findings))).collect()
}

fn remarks(found: &Found, scan: &Scan) -> String {
    let twice = scan.found.iter().any(|other| other.name == found.name && other.path != found.path);
    let hints = plural!(found.findings, "{count} flagged line", "{count} flagged lines");
    let remarks = [
        (twice, &*found.path),
        (found.status == FoundStatus::Same, t!("added")),
        (found.status == FoundStatus::Changed, t!("changed")),
        (found.same_name.is_some(), t!("name taken")),
        (found.nested, t!("nested")),
        (found.findings > 0, &hints),
    ];
    applying(remarks)
}
