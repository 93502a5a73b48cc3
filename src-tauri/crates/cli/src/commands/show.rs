use crate::arguments::{Versioned, examples};
use crate::print::{self, Page, accent, dim, done, good, plain, short, strong};
use crate::session::{Done, Session};
use clap::Args;
use serde::Serialize;
use serde_json::json;
use skillyard_core::api::{self, Code, Folders, Origin, Problem, SkillDetail};
use std::path::PathBuf;
use std::process::ExitCode;

#[derive(Args)]
#[command(after_help = examples(&["show pdf-extract", "show pdf-extract@draft", "show pdf-extract@2 --file SKILL.md"]))]
pub struct Show {
    /// The skill, at its latest version unless one is given
    #[arg(value_name = "NAME[@VERSION]")]
    skill: Versioned,
    /// Print this file of the skill, as it is
    #[arg(long, value_name = "PATH")]
    file: Option<String>,
}

#[derive(Serialize)]
struct Shown {
    #[serde(flatten)]
    detail: SkillDetail,
    #[serde(flatten)]
    folders: Folders,
}

impl Show {
    pub fn run(self, session: &Session) -> Done {
        let Versioned { skill, version } = self.skill;
        let Some(path) = self.file else {
            let detail = session.read(api::Show { skill, version })?;
            let connects = super::connections::states(session, &detail.fields.connects)?;
            let folders = session.read(api::GetFolders { skill: detail.skill.id.clone() })?;
            let shown = Shown { detail, folders };
            return session.answer(&shown, |page| describe(page, &shown, connects));
        };
        let file = session.read(api::ReadFile { skill, path: path.clone(), version })?;
        match &file.text {
            _ if session.flags.json => print::json(&file)?,
            Some(text) => print::exact(text)?,
            None => {
                let message = t!("{path} is not text, or is too large to show.", path);
                return Err(Problem::error(
                    Code::NotText,
                    message,
                    t!("`skillyard export` writes it to a folder."),
                )
                .into());
            }
        }
        Ok(ExitCode::SUCCESS)
    }
}

fn describe(page: &mut Page, Shown { detail, folders }: &Shown, connects: String) {
    let SkillDetail { skill, fields, .. } = detail;
    let state = match (skill.installed, skill.enabled, skill.global) {
        _ if skill.shadowed_by.is_some() => dim(t!("not in use")),
        _ if skill.withdrawn => dim(t!("withdrawn")),
        (false, ..) => dim(t!("not installed")),
        (_, false, _) => dim(t!("○ disabled")),
        (_, _, false) => good(t!("● enabled, for projects only")),
        _ => good(t!("● enabled in all projects")),
    };
    page.line([strong(&skill.name), accent(&skill.version), state]);
    page.block(&skill.description);
    page.gap();
    let origin = match skill.origin {
        Origin::Custom => t!("your own").into(),
        Origin::Team => t!("the team {team}", team = skill.team.as_deref().unwrap_or_default()),
        Origin::Builtin => t!("built in").into(),
        Origin::Imported => short(skill.source.as_deref().unwrap_or(t!("imported")).as_ref()),
    };
    let files = detail.files.iter().map(|file| {
        if detail.executable.contains(file) { t!("{file} (executable)", file) } else { file.clone() }
    });
    page.facts([
        (t!("Title"), if skill.title == skill.name { String::new() } else { skill.title.clone() }),
        (
            t!("Category"),
            if skill.category_inferred {
                t!("{category} (inferred)", category = skill.category)
            } else {
                skill.category.clone()
            },
        ),
        (t!("Manual-only"), if skill.manual { t!("yes").into() } else { String::new() }),
        (t!("Tags"), skill.tags.join(", ")),
        (t!("Sets"), skill.sets.join(", ")),
        (t!("Your note"), skill.note.clone()),
        (t!("From"), origin),
        (t!("Shared with"), skill.shared_with.join(", ")),
        (t!("Plugin"), skill.plugin.clone().unwrap_or_default()),
        (
            t!("Author's version"),
            skill.declared_version.clone().filter(|own| *own != skill.version).unwrap_or_default(),
        ),
        (t!("Author"), fields.author.clone()),
        (t!("Licence"), fields.license.clone()),
        (t!("Triggers"), skill.triggers.join(", ")),
        (t!("Call it with"), detail.inputs.hint.clone().unwrap_or_default()),
        (t!("Arguments"), detail.inputs.arguments.join(", ")),
        (t!("Needs tools"), skill.required_tools.join(", ")),
        (t!("Connects to"), connects),
        (t!("Access"), crate::print::access(skill.access).into()),
        (t!("Needs"), detail.needs.join(", ")),
        (t!("Needed by"), detail.needed_by.join(", ")),
        (t!("Used instead of"), skill.shadows.clone().unwrap_or_default()),
        (t!("Agents get instead"), skill.shadowed_by.clone().unwrap_or_default()),
        (t!("Agents"), if skill.installed { detail.agents.join(", ") } else { String::new() }),
        (t!("Files"), files.collect::<Vec<_>>().join(", ")),
    ]);
    page.parameters(&detail.inputs.tools);
    page.gap();
    page.used_by(&detail.used_by);
    page.folders(folders);
    page.gap();
    if folders.folders.iter().any(|folder| !folder.changed.is_empty()) {
        page.next(t!("Review its changes:"), &["changes", &skill.name]);
    }
    page.problems(&detail.problems);
    if skill.findings > 0 {
        page.next(
            &plural!(skill.findings, "{count} line is worth a look:", "{count} lines are worth a look:"),
            &["review", &skill.id],
        );
    }
    page.gap();
    page.block(detail.body.trim_matches(['\r', '\n']));
}

#[derive(Args)]
#[command(after_help = examples(&["review pdf-extract", "review pdf-extract@update"]))]
pub struct Review {
    /// The skill; the version `update` is what the last check found upstream
    #[arg(value_name = "NAME[@VERSION]")]
    skill: Versioned,
}

impl Review {
    pub fn run(self, session: &Session) -> Done {
        let Versioned { skill, version } = self.skill;
        let review = session.read(api::GetReview { skill, version })?;
        session.answer(&review, |page| {
            page.review(&review);
            if review.findings.is_empty() {
                page.gap();
                page.line([dim(t!("Nothing was flagged, which is no proof that it is safe."))]);
            }
        })
    }
}

#[derive(Args)]
#[command(after_help = examples(&["export pdf-extract ~/shared", "export pdf-extract@2 pdf-extract.zip"]))]
pub struct Export {
    /// The skill, at its latest version unless one is given
    #[arg(value_name = "NAME[@VERSION]")]
    skill: Versioned,
    /// A file that ends in .zip or .skill, or the folder to put the skill's folder in
    #[arg(default_value = ".")]
    to: PathBuf,
}

impl Export {
    pub fn run(self, session: &Session) -> Done {
        let Versioned { skill, version } = self.skill;
        let api::Exported { path, files, warnings } =
            session.write(api::Export { skill, version, to: self.to })?;
        let dry_run = session.flags.dry_run;
        let document = json!({ "path": path, "files": files, "warnings": warnings, "dry_run": dry_run });
        session.answer(&document, |page| {
            page.line([done(dry_run), plain(t!("Exported to {path}", path = short(&path)))]);
            page.indented(|page| page.facts([(t!("Files"), files.join(", "))]));
            page.problems(&warnings);
        })
    }
}
