use super::changes::FolderDiff;
use crate::arguments::examples;
use crate::ask;
use crate::print::{Page, dim, first_few, parents, plain, short, strong};
use crate::session::{Done, Session};
use clap::Args;
use serde_json::json;
use skillyard_core::Result;
use skillyard_core::api::{self, FoundProject, Unmanaged, UnmanagedSkills};
use std::path::{Path, PathBuf};

const SKILLS_NAMED: usize = 4;

#[derive(Args)]
#[command(after_help = examples(&[
    "adopt --list",
    "adopt ~/.claude/skills/release-notes --own",
    "adopt --all",
    "adopt --all --project ~/work/report",
]))]
pub struct Adopt {
    /// Skills, by name or by path. Without any, a terminal lets you choose and a script gets the list
    #[arg(value_name = "NAME|PATH")]
    skills: Vec<String>,
    /// Every skill that is found, except those whose copies differ
    #[arg(long, conflicts_with = "skills")]
    all: bool,
    /// Only show what could be adopted
    #[arg(long, short, conflicts_with_all = ["skills", "all"])]
    list: bool,
    /// Make each one version 1 of a skill of your own
    #[arg(long, conflicts_with = "list")]
    own: bool,
    /// Look in this folder too, and make it a project; can be repeated
    #[arg(long = "project", value_name = "DIR")]
    projects: Vec<PathBuf>,
}

impl Adopt {
    pub fn run(self, session: &Session) -> Done {
        let Self { skills, all, list, own, projects } = self;
        // At a terminal every skill starts ticked, and --yes accepts that. No project does.
        let all = all || (session.flags.yes && skills.is_empty() && !list);
        let is_open = skills.is_empty() && !all;
        let mut request = api::Adopt { skills, all, own, projects };
        let mut found = session.read(api::FindUnmanaged { projects: request.projects.clone() })?;
        if session.asks() && !list {
            if is_open && !found.projects.is_empty() {
                request.projects.extend(choose_projects(&found.projects)?);
                found = session.read(api::FindUnmanaged { projects: request.projects.clone() })?;
            }
            choose_skills(session, &found.skills, &mut request)?;
        }
        if request.skills.is_empty() && !request.all {
            return session.answer(&found, |page| page.unmanaged(&found, &request.projects));
        }
        let adopted = session.write(request)?;
        let mut document = serde_json::to_value(&adopted)?;
        document["projects"] = json!(found.projects);
        session.changed(&document, &adopted.outcome, |page| conclude(page, &adopted, &found, all))
    }
}

fn conclude(page: &mut Page, adopted: &api::Adopted, found: &UnmanagedSkills, all: bool) {
    // Copies that differ get their commands below, which say more than why they were skipped.
    let differing: Vec<_> =
        found.skills.iter().filter(|skill| differs(skill)).flat_map(|skill| &skill.paths).collect();
    let mut skipped = adopted.skipped.clone();
    skipped.retain(|skipped| differing.iter().all(|path| **path != Path::new(&skipped.path)));
    page.imported(&adopted.skills, &skipped);
    let is_adopted = |found: &&Unmanaged| adopted.skills.iter().any(|skill| skill.name == found.name);
    page.indented(|page| {
        page.staying_local(found.skills.iter().filter(is_adopted));
        if !adopted.skills.is_empty() {
            page.line([dim(t!("The folders stay where they are, and no file in them was changed."))]);
        }
    });
    if all {
        page.differing_copies(&found.skills);
        page.found_projects(&found.projects);
    }
}

fn differs(skill: &Unmanaged) -> bool {
    skill.differs_from_installed || !skill.differs_from.is_empty()
}

fn choose_projects(projects: &[FoundProject]) -> Result<Vec<PathBuf>> {
    let choices = projects.iter().map(|project| {
        (format!("{}  {}", short(&project.path), first_few(&project.skills, SKILLS_NAMED)), false)
    });
    let chosen = ask::any_of(t!("These folders have skills too. Make which of them projects?"), choices)?;
    Ok(chosen.into_iter().map(|position| projects[position].path.clone()).collect())
}

/// Turns the request into one for paths, wherever that takes a choice of the person's.
fn choose_skills(session: &Session, found: &[Unmanaged], request: &mut api::Adopt) -> Result<()> {
    let wanted: Vec<&Unmanaged> = if request.all {
        if !found.iter().any(differs) {
            return Ok(());
        }
        request.all = false;
        found.iter().collect()
    } else if request.skills.is_empty() && !found.is_empty() {
        let label = |skill: &Unmanaged| format!("{}  {}", skill.name, parents(&skill.paths));
        let chosen = ask::some_of(t!("Adopt which skills?"), found.iter().map(|skill| (label(skill), true)))?;
        chosen.into_iter().map(|position| &found[position]).collect()
    } else {
        let is_unclear = |name: &String| found.iter().any(|skill| skill.name == *name && differs(skill));
        let (unclear, clear): (Vec<_>, _) = request.skills.drain(..).partition(is_unclear);
        request.skills = clear;
        found.iter().filter(|skill| unclear.contains(&skill.name)).collect()
    };
    let mut settled: Vec<&PathBuf> = Vec::new();
    for skill in &wanted {
        if skill.paths.iter().any(|path| settled.contains(&path)) {
            continue;
        }
        settled.extend(&skill.differs_from);
        let is_rival = |other: &&&Unmanaged| other.paths.iter().any(|path| skill.differs_from.contains(path));
        let copies: Vec<&Unmanaged> =
            [skill].into_iter().chain(wanted.iter().filter(is_rival)).copied().collect();
        let chosen = match &copies[..] {
            [only] if only.differs_from_installed => keep_as_changes(session, only)?.then_some(*only),
            [only] => Some(*only),
            _ => choose_copy(session, &copies)?,
        };
        let paths = chosen.into_iter().flat_map(|copy| &copy.paths);
        request.skills.extend(paths.map(|path| path.to_string_lossy().into_owned()));
    }
    Ok(())
}

fn choose_copy<'a>(session: &Session, copies: &[&'a Unmanaged]) -> Result<Option<&'a Unmanaged>> {
    let first = &copies[0].paths[0];
    for other in &copies[1..] {
        show_difference(session, &other.paths[0], Some(first))?;
    }
    let paths: Vec<String> = copies.iter().map(|copy| short(&copy.paths[0])).collect();
    let choices: Vec<&str> = paths.iter().map(String::as_str).chain([t!("Leave them unmanaged")]).collect();
    let question =
        t!("Which {name} goes into your Library? The others will show as changed", name = copies[0].name);
    Ok(copies.get(ask::one_of(&question, &choices)?).copied())
}

fn keep_as_changes(session: &Session, copy: &Unmanaged) -> Result<bool> {
    show_difference(session, &copy.paths[0], None)?;
    let question = t!("Your agents have another {name} from Skillyard", name = copy.name);
    Ok(ask::one_of(&question, &[t!("Leave this one unmanaged"), t!("Adopt it, as changes to that one")])?
        == 1)
}

fn show_difference(session: &Session, folder: &Path, against: Option<&Path>) -> Result<()> {
    let diff = FolderDiff::read(session, folder, against)?.diff;
    let earlier = against.map_or(t!("The installed skill").into(), short);
    let page = Page::stdout().with(|page| {
        page.line([strong(earlier), plain("→"), strong(short(folder))]);
        page.diff(&diff);
        page.gap();
    });
    Ok(page.print()?)
}
