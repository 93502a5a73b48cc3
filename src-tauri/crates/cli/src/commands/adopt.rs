use crate::arguments::examples;
use crate::ask;
use crate::print::{Page, accent, dim, short, strong};
use crate::session::{Done, Session};
use clap::Args;
use skillyard_core::api::{self, Unmanaged, UnmanagedSkills};

#[derive(Args)]
#[command(after_help = examples(&["adopt --list", "adopt ~/.claude/skills/release-notes", "adopt --all"]))]
pub struct Adopt {
    /// Skills, by name or by path. Without any, a terminal lets you choose and a script gets the list
    #[arg(value_name = "NAME")]
    skills: Vec<String>,
    /// Every skill that is found
    #[arg(long, conflicts_with = "skills")]
    all: bool,
    /// Only show what could be adopted
    #[arg(long, short, conflicts_with_all = ["skills", "all"])]
    list: bool,
}

impl Adopt {
    pub fn run(self, session: &Session) -> Done {
        let Self { mut skills, all, list } = self;
        // At a terminal every skill starts ticked, and --yes accepts that.
        let all = all || (session.flags.yes && skills.is_empty() && !list);
        if skills.is_empty() && !all {
            let found = session.read(api::FindUnmanaged {})?;
            if list || found.skills.is_empty() || !session.asks() {
                return session.answer(&found, |page| describe(page, &found));
            }
            let choices =
                found.skills.iter().map(|skill| (format!("{}  {}", skill.name, folders(skill)), true));
            let chosen = ask::some_of("Adopt which skills?", choices)?;
            let paths = chosen.into_iter().flat_map(|position| &found.skills[position].paths);
            skills = paths.map(|path| path.to_string_lossy().into_owned()).collect();
        }
        let adopted = session.write(api::Adopt { skills, all })?;
        session.changed(&adopted, &adopted.outcome, |page| page.imported(&adopted.skills, &adopted.skipped))
    }
}

fn describe(page: &mut Page, found: &UnmanagedSkills) {
    page.columns(found.skills.iter().map(|skill| {
        [strong(&skill.name), accent(skill.source.as_deref().unwrap_or_default()), dim(folders(skill))]
    }));
    page.skipped(&found.skipped);
    page.gap();
    if found.skills.is_empty() {
        page.line([dim("There is no skill to adopt in agents' or projects' folders.")]);
    } else {
        page.next("Manage them all:", &["adopt", "--all"]);
    }
}

fn folders(skill: &Unmanaged) -> String {
    skill.paths.iter().filter_map(|path| path.parent()).map(short).collect::<Vec<_>>().join(", ")
}
