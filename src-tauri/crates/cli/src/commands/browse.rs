use crate::arguments::examples;
use crate::print::{Page, accent, count, dim, plain, short, strong};
use crate::session::{Done, Session};
use clap::Args;
use serde_json::json;
use skillyard_core::api::{self, Origin, Skill};
use std::collections::BTreeMap;

#[derive(Args)]
#[command(after_help = examples(&["list --installed", "list --category research"]))]
pub struct List {
    /// Only installed skills, enabled or not
    #[arg(long)]
    installed: bool,
    /// Only skills of this category
    #[arg(long, short)]
    category: Option<String>,
    /// Only skills that read, that say they write, or whose scripts or tools suggest so
    #[arg(long)]
    access: Option<Access>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Access {
    Read,
    Write,
    MayWrite,
}

impl List {
    pub fn run(self, session: &Session) -> Done {
        let access = self.access.map(|access| match access {
            Access::Read => api::Access::Read,
            Access::Write => api::Access::Write,
            Access::MayWrite => api::Access::MayWrite,
        });
        let found =
            session.read(api::List { installed: self.installed, category: self.category.clone(), access })?;
        session.answer(&found, |page| match (found.skills.is_empty(), &self.category) {
            (false, _) => by_source(page, &found.skills),
            (true, _) if access.is_some() => page.next("No skill has that access. See them all:", &["list"]),
            (true, Some(category)) => {
                page.next(&format!("Nothing in {category}. See the others:"), &["category"])
            }
            (true, None) => page.next("Nothing is installed. Choose from the Library:", &["list"]),
        })
    }
}

fn by_source(page: &mut Page, skills: &[Skill]) {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for skill in skills {
        groups.entry((skill.origin, &skill.team, &skill.source, &skill.plugin)).or_default().push(skill);
    }
    for ((origin, team, source, plugin), skills) in groups {
        let title = match origin {
            Origin::Custom => "Mine".into(),
            Origin::Team => format!("Team {}", team.as_deref().unwrap_or_default()),
            Origin::Builtin => "Built in".into(),
            Origin::Imported => short(source.as_deref().unwrap_or("Imported").as_ref()),
        };
        page.gap();
        page.line([
            strong(title),
            accent(plugin.as_deref().unwrap_or_default()),
            dim(skills.len().to_string()),
        ]);
        page.skills(skills);
    }
    let enabled = skills.iter().filter(|skill| skill.enabled).count();
    let disabled = skills.iter().filter(|skill| skill.installed && !skill.enabled).count();
    let others = skills.len() - enabled - disabled;
    let legend = format!("● {enabled} enabled, ○ {disabled} disabled, · {others} not installed");
    page.gap();
    page.line([dim(format!("{}: {legend}", count(skills.len(), "skill")))]);
}

#[derive(Args)]
#[command(after_help = examples(&["search pdf tables", "search 翻译 --limit 5"]))]
pub struct Search {
    /// Words to look for
    #[arg(required = true)]
    text: Vec<String>,
    /// Show only the best N
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
}

impl Search {
    pub fn run(self, session: &Session) -> Done {
        let text = self.text.join(" ");
        let found = session.read(api::Search { text: text.clone(), limit: self.limit })?;
        session.answer(&found, |page| {
            page.skills(&found.skills);
            if found.skills.is_empty() {
                page.next("Nothing in the Library matches. Search skills.sh:", &["discover", &text]);
            }
        })
    }
}

#[derive(Args)]
#[command(after_help = examples(&["category", "category pdf-extract research", "category pdf-extract --reset"]))]
#[command(group(clap::ArgGroup::new("choice").args(["category", "reset"]).requires("name")))]
pub struct Category {
    /// The skill to put in a category
    #[arg(requires = "choice")]
    name: Option<String>,
    /// A known category, or one of your own
    category: Option<String>,
    /// Return to the declared or inferred category
    #[arg(long)]
    reset: bool,
}

impl Category {
    pub fn run(self, session: &Session) -> Done {
        if let Some(name) = self.name {
            return session.change(api::SetCategory { skills: vec![name], category: self.category });
        }
        let known = session.read(api::GetOverview {})?.categories;
        let mut totals: BTreeMap<String, usize> = known.into_iter().map(|name| (name, 0)).collect();
        for skill in session.read(api::List::default())?.skills {
            *totals.entry(skill.category).or_default() += 1;
        }
        let categories: Vec<_> =
            totals.iter().map(|(name, total)| json!({ "name": name, "skills": total })).collect();
        session.answer(&json!({ "categories": categories }), |page| {
            page.columns(totals.iter().map(|(name, total)| [plain(name), dim(format!("{total:>4}"))]));
        })
    }
}
