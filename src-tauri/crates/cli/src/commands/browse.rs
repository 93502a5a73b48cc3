use crate::arguments::examples;
use crate::print::{Page, accent, dim, local_date, plain, short, strong};
use crate::session::{Done, Session};
use clap::Args;
use serde_json::json;
use skillyard_core::api::{self, Origin, Skill, SkillUses};
use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

#[derive(Args)]
#[command(after_help = examples(&["list --installed", "list --category research"]))]
pub struct List {
    /// Only installed skills, enabled or not
    #[arg(long)]
    installed: bool,
    /// Only skills of this category
    #[arg(long, short)]
    category: Option<String>,
    /// Only skills with this access
    #[arg(long)]
    access: Option<Access>,
    /// Only skills with this tag
    #[arg(long)]
    tag: Option<String>,
    /// Only skills of this set
    #[arg(long)]
    set: Option<String>,
    /// Only favourites
    #[arg(long)]
    favourites: bool,
    /// Only skills that this agent is given
    #[arg(long, value_name = "ID")]
    agent: Option<String>,
    /// Only skills that this project declares
    #[arg(long, value_name = "DIR")]
    project: Option<PathBuf>,
    /// Only skills that were edited in agents' folders
    #[arg(long)]
    changed: bool,
    /// Only enabled skills that were never used
    #[arg(long)]
    unused: bool,
    /// Show each skill's uses, and sort by them
    #[arg(long, value_name = "BY")]
    sort: Option<Order>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Order {
    Uses,
    LastUsed,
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
        if self.changed {
            // The list goes by the last look at the folders.
            session.read(api::GetChanges {})?;
        }
        let Self { installed, tag, set, favourites: favourite, agent, project, changed, unused, .. } = self;
        let is_narrowed = tag.is_some()
            || set.is_some()
            || favourite
            || agent.is_some()
            || project.is_some()
            || changed
            || unused;
        let category = self.category.clone();
        let mut found = session.read(api::List {
            installed,
            category,
            access,
            tag,
            set,
            favourite,
            changed,
            agent,
            project,
        })?;
        let mut uses = HashMap::new();
        if unused || self.sort.is_some() {
            let counted = session.read(api::GetUses { unused, ..Default::default() })?;
            uses.extend(counted.skills.into_iter().map(|skill| (skill.name.clone(), skill)));
            found.skills.retain(|skill| !unused || skill.enabled && uses.contains_key(&skill.name));
        }
        if let Some(order) = self.sort {
            return by_use(session, found, &uses, order);
        }
        session.answer(&found, |page| match (found.skills.is_empty(), &self.category) {
            (false, _) => by_source(page, &found.skills),
            (true, _) if is_narrowed => page.next(t!("No skill is like that. See them all:"), &["list"]),
            (true, _) if access.is_some() => {
                page.next(t!("No skill has that access. See them all:"), &["list"])
            }
            (true, Some(category)) => {
                page.next(&t!("Nothing in {category}. See the others:", category), &["category"])
            }
            (true, None) => page.next(t!("Nothing is installed. Choose from the Library:"), &["list"]),
        })
    }
}

fn by_use(
    session: &Session,
    mut found: api::Skills,
    uses: &HashMap<String, SkillUses>,
    order: Order,
) -> Done {
    let of = |skill: &Skill| uses.get(&skill.name).filter(|_| skill.shadowed_by.is_none());
    found.skills.sort_by_key(|skill| {
        Reverse(of(skill).and_then(|it| match order {
            Order::Uses => it.uses.map(|uses| uses as i64),
            Order::LastUsed => it.last_used,
        }))
    });
    let mut document = json!(found);
    for (at, skill) in found.skills.iter().enumerate() {
        document["skills"][at]["uses"] = json!(of(skill).and_then(|it| it.uses));
        document["skills"][at]["last_used"] = json!(of(skill).and_then(|it| it.last_used));
    }
    let fact = |skill: &Skill| match of(skill).map(|it| (it.uses, it.last_used)) {
        Some((Some(uses), Some(last))) => {
            plural!(uses, "{count} use, last {date}", "{count} uses, last {date}", date = local_date(last))
        }
        Some((Some(_), None)) => t!("unused").into(),
        Some((None, _)) => t!("use unknown").into(),
        None => String::new(),
    };
    session.answer(&document, |page| page.skills_with(&found.skills, fact))
}

fn source_of(skill: &Skill) -> String {
    match skill.origin {
        Origin::Custom => t!("Mine").into(),
        Origin::Team => t!("Team {team}", team = skill.team.as_deref().unwrap_or_default()),
        Origin::Builtin => t!("Built in").into(),
        Origin::Imported => short(skill.source.as_deref().unwrap_or(t!("Imported")).as_ref()),
    }
}

fn by_source(page: &mut Page, skills: &[Skill]) {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for skill in skills {
        groups.entry((skill.origin, &skill.team, &skill.source, &skill.plugin)).or_default().push(skill);
    }
    for ((.., plugin), skills) in groups {
        page.gap();
        page.line([
            strong(source_of(skills[0])),
            accent(plugin.as_deref().unwrap_or_default()),
            dim(skills.len().to_string()),
        ]);
        page.skills(skills);
    }
    let enabled = skills.iter().filter(|skill| skill.enabled).count();
    let disabled = skills.iter().filter(|skill| skill.installed && !skill.enabled).count();
    let others = skills.len() - enabled - disabled;
    let legend = plural!(
        skills.len(),
        "{count} skill: ● {enabled} enabled, ○ {disabled} disabled, · {others} not installed",
        "{count} skills: ● {enabled} enabled, ○ {disabled} disabled, · {others} not installed",
        enabled,
        disabled,
        others
    );
    page.gap();
    page.line([dim(legend)]);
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
            page.skills_with(&found.skills, source_of);
            if found.skills.is_empty() {
                page.next(t!("Nothing in the Library matches. Search skills.sh:"), &["discover", &text]);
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
