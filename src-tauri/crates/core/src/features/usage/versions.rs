//! Which version of a skill an agent used, by the text that its model was given.
//!
//! Agents fill in arguments, number lines and read parts of files, so this goes by the lines that the two share.

use crate::Result;
use crate::agents::transcript::{Call, fingerprint};
use crate::api::unless_damaged;
use crate::library::{DRAFT, Library, drafts};
use crate::storage::files::read_settings;
use crate::storage::state::{Draft, Placement, Version};
use crate::storage::tally::Use;
use skillyard_skill::SKILL_FILE;
use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

struct Candidate {
    label: String,
    tree: Option<String>,
    published: i64,
    header: HashSet<u64>,
    body: HashSet<u64>,
    /// The scopes that have it now.
    placed_in: Vec<Option<PathBuf>>,
}

pub struct Versions<'a> {
    library: &'a Library,
    by_name: HashMap<String, Vec<Candidate>>,
}

impl<'a> Versions<'a> {
    pub fn new(library: &'a Library) -> Self {
        Self { library, by_name: HashMap::new() }
    }

    /// `facts` under the skill's own name, and with its version if `call` shows that.
    pub fn identified(&mut self, mut facts: Use, call: &Call) -> Result<Use> {
        // A project's stand-in is listed as NAME@VERSION.
        if let Some((name, label)) = facts.skill.clone().rsplit_once('@') {
            facts.skill = name.to_owned();
            if let Some(version) = self.library.labelled(name, label)? {
                (facts.version, facts.tree) = (Some(version.label), Some(version.tree));
            }
        }
        if facts.version.is_some() || call.lines.is_empty() {
            return Ok(facts);
        }
        if !self.by_name.contains_key(&facts.skill) {
            self.by_name.insert(facts.skill.clone(), candidates(self.library, &facts.skill)?);
        }
        if let Some(best) = best(&self.by_name[&facts.skill], &facts, call) {
            (facts.version, facts.tree) = (Some(best.label.clone()), best.tree.clone());
        }
        Ok(facts)
    }
}

/// Oldest first.
fn candidates(library: &Library, name: &str) -> Result<Vec<Candidate>> {
    let mut all = Vec::new();
    if library.state.get::<Draft>(name)?.is_some_and(|draft| !draft.trials.is_empty()) {
        let text = read_settings(&drafts::folder(library, name).join(SKILL_FILE)).unwrap_or_default();
        all.push(Candidate::of(name, DRAFT, &text));
    }
    let placements = library.state.named::<Placement>(name)?;
    for version in library.state.named::<Version>(name)? {
        let Some(text) = unless_damaged(library.repo.skill_file(&version.tree)).ok().flatten() else {
            continue;
        };
        let placed = placements.iter().filter(|it| it.version == version.head());
        all.push(Candidate {
            placed_in: placed.map(|it| it.scope.clone()).collect(),
            published: version.time,
            tree: Some(version.tree),
            ..Candidate::of(name, &version.label, &text)
        });
    }
    Ok(all)
}

impl Candidate {
    fn of(name: &str, label: &str, file: &[u8]) -> Self {
        let lines = |text: &str| text.lines().filter_map(fingerprint).collect::<HashSet<_>>();
        let body = skillyard_skill::read(file, name).map(|reading| reading.skill.body).unwrap_or_default();
        let whole = lines(&skillyard_skill::decode(file).valid().unwrap_or_default());
        let header = &whole - &lines(&body);
        let fixed = body.lines().filter(|line| !pattern!(r"\$(?:ARGUMENTS|\d|\{CLAUDE_)|!`").is_match(line));
        let body = fixed.filter_map(fingerprint).collect();
        Self { label: label.to_owned(), tree: None, published: 0, header, body, placed_in: Vec::new() }
    }
}

/// Of versions with the same text, the one that was there at the time.
fn best<'a>(candidates: &'a [Candidate], facts: &Use, call: &Call) -> Option<&'a Candidate> {
    let given: HashSet<_> = call.lines.iter().copied().collect();
    let shared = |lines: &HashSet<u64>| lines.intersection(&given).count();
    let is_in = |project: &PathBuf| facts.project.as_ref().is_some_and(|folder| folder.starts_with(project));
    let alike = candidates.iter().filter(|it| 2 * shared(&it.body) >= it.body.len().min(given.len()));
    alike.max_by_key(|it| {
        let found = shared(&it.body);
        (
            found,
            Reverse(it.body.len() - found),
            shared(&it.header),
            it.tree.is_some() && it.published <= facts.time,
            it.placed_in.iter().flatten().any(is_in),
            it.placed_in.contains(&None),
        )
    })
}
