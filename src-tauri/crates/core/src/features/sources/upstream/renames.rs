//! Finds a skill again by its text, when its source has changed both its folder and its name.

use super::{contents, skipped_reason};
use crate::Result;
use crate::features::sources::scan::{Candidate, Role, Scanned};
use crate::library::Library;
use crate::storage::files::is_within;
use crate::storage::state::SkillRecord;
use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

/// How much of their text two skills must share, if the one is known to have come as the other went.
const ALIKE: f64 = 0.6;

/// The same, if they may have been there side by side.
const NEARLY_THE_SAME: f64 = 0.9;

/// Skills that are made from one template are all alike, so the best must stand out by this much.
const LEAD: f64 = 0.1;

/// Each pair of neighbouring words in the description and the instructions. Lines would make a reworded
/// paragraph count as a new one.
fn phrases(library: &Library, tree: &str) -> HashSet<u64> {
    let reading = library.repo.skill_file(tree).ok().and_then(|bytes| skillyard_skill::read(&bytes, "").ok());
    let Some(skill) = reading.map(|reading| reading.skill) else { return HashSet::new() };
    let text = format!("{}\n{}", skill.description, skill.body);
    // Chinese and Japanese have no spaces, so there each character counts as a word.
    let words = pattern!(r"[\p{Han}\p{Hiragana}\p{Katakana}]|[^\s\p{Han}\p{Hiragana}\p{Katakana}]+");
    let words: Vec<_> = words.find_iter(&text).map(|word| word.as_str()).collect();
    words.windows(2).map(|pair| BuildHasherDefault::<DefaultHasher>::default().hash_one(pair)).collect()
}

/// The texts of a source's skills, to compare others with.
struct Texts {
    sizes: Vec<usize>,
    holders: HashMap<u64, Vec<usize>>,
}

impl Texts {
    fn of(library: &Library, candidates: &[Candidate]) -> Self {
        let mut texts = Self { sizes: Vec::new(), holders: HashMap::new() };
        for (at, candidate) in candidates.iter().enumerate() {
            let phrases = phrases(library, &candidate.tree);
            texts.sizes.push(phrases.len());
            phrases.into_iter().for_each(|phrase| texts.holders.entry(phrase).or_default().push(at));
        }
        texts
    }

    /// For each of them, from 0 to 1.
    fn likeness(&self, phrases: &HashSet<u64>) -> Vec<f64> {
        let mut shared = vec![0_usize; self.sizes.len()];
        phrases
            .iter()
            .filter_map(|phrase| self.holders.get(phrase))
            .flatten()
            .for_each(|&at| shared[at] += 1);
        let share =
            |(shared, size): (usize, &usize)| 2.0 * shared as f64 / (size + phrases.len()).max(1) as f64;
        shared.into_iter().zip(&self.sizes).map(share).collect()
    }
}

fn stands_out(best: f64, other: f64) -> bool {
    best - other >= LEAD || best >= 1.0 && other < 1.0
}

/// Fills the gaps in `successors`, which are those of `entries`. In doubt a skill counts as deleted, and is kept.
pub fn follow<'a>(
    library: &Library,
    entries: &[SkillRecord],
    scanned: &'a Scanned,
    successors: &mut [Option<&'a Candidate>],
) -> Result<()> {
    let is_missed = |entry: &SkillRecord| {
        entry.path.as_deref().is_some_and(|path| is_within(path, &scanned.start))
            && skipped_reason(entry, scanned).is_none()
    };
    let missed = (0..entries.len()).filter(|&at| successors[at].is_none() && is_missed(&entries[at]));
    let missed: Vec<_> = missed.collect();
    if missed.is_empty() {
        return Ok(());
    }
    let contents = contents::contents(library, &scanned.source.id)?;
    let candidates = &scanned.candidates;
    let mut taken: HashSet<_> = entries.iter().map(SkillRecord::name_upstream).collect();
    taken.extend(successors.iter().flatten().map(|it| it.name.as_str()));
    let mut texts = None;
    let mut claims = Vec::new();
    for at in missed {
        let name = entries[at].name_upstream();
        let tree = entries[at].tree().unwrap_or_default();
        let needed = |candidate: &Candidate| match contents.came_after(candidate, name) {
            _ if taken.contains(candidate.name.as_str()) => None,
            Some(came_after) => came_after.then_some(ALIKE),
            None => Some(NEARLY_THE_SAME),
        };
        if candidates.iter().all(|candidate| needed(candidate).is_none()) {
            continue;
        }
        let likeness =
            texts.get_or_insert_with(|| Texts::of(library, candidates)).likeness(&phrases(library, tree));
        let mut ranked: Vec<_> =
            candidates.iter().zip(likeness).filter(|(it, _)| it.role != Role::Build).collect();
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
        let Some(&(best, score)) = ranked.first() else { continue };
        let next = ranked.iter().find(|(other, _)| other.name != best.name).map_or(0.0, |(_, score)| *score);
        if needed(best).is_some_and(|needed| score >= needed) && stands_out(score, next) {
            claims.push((at, name, best, score));
        }
    }
    // Where several skills were folded into one, at most one of them goes on as that.
    for &(at, name, candidate, score) in &claims {
        let mut rivals =
            claims.iter().filter(|(_, other, wanted, _)| *other != name && wanted.name == candidate.name);
        if rivals.all(|rival| stands_out(score, rival.3)) {
            successors[at] = Some(candidate);
        }
    }
    Ok(())
}
