//! How well each skill's words answer a request: BM25 on its head, plus BM25 on its whole file.

use std::collections::HashSet;

use super::Profile;
use super::profile::Runs;
use super::table::Counts;
use super::terms::{Term, is_unspaced, pair, terms};

/// BM25's k1 and b.
const HEAD: (f32, f32) = (3.0, 0.75);
const WHOLE: (f32, f32) = (3.0, 0.9);

/// Two words in a row add this much to what they count alone.
const PAIR_WEIGHT: f32 = 0.4;

#[derive(Debug, Clone, Default)]
pub(super) struct Evidence {
    /// A word that only this skill has adds about 2.
    pub score: f32,
    /// How many of the request's words its head has, and how many only its body.
    in_head: usize,
    in_body: usize,
    name_hits: usize,
    /// How much of the request it has, rare words counting most.
    coverage: f32,
}

/// One of the request's words in one skill, with its share of the score.
pub(super) struct Hit<'a> {
    pub at: usize,
    pub word: &'a str,
    pub score: f32,
    pub is_in_head: bool,
}

impl Evidence {
    /// Some skill always scores best. This tells a match from a word that is shared by chance.
    pub fn is_convincing(&self, profile: &Profile, library_size: usize) -> bool {
        // The more skills there are, the more of any request one of them has by chance.
        let chance = (library_size as f32).log10();
        let covers = |least: f32, growth: f32| self.coverage >= least + growth * chance;
        let is_named =
            self.name_hits > 0 && (self.name_hits >= profile.name_terms.len() || covers(0.2, 0.04));
        is_named
            || match self.in_head {
                0 => self.in_body as f32 > chance.round() && covers(0.6, 0.0),
                1 => covers(0.35, 0.09),
                2 => covers(0.15, 0.08),
                _ => covers(0.15, 0.0),
            }
    }
}

/// A term of the request, and the skills that have it.
struct Asked<'a> {
    /// None for two words in a row.
    word: Option<&'a str>,
    having: Vec<(u32, Counts)>,
    head_rarity: f32,
    whole_rarity: f32,
}

impl Asked<'_> {
    fn score(&self, counts: Counts, (head, whole): (f32, f32)) -> f32 {
        let saturated =
            |count: u8, k1: f32, damping: f32| f32::from(count) * (k1 + 1.0) / (f32::from(count) + damping);
        self.head_rarity * saturated(counts.head, HEAD.0, head)
            + self.whole_rarity * saturated(counts.all, WHOLE.0, whole)
    }
}

pub(super) struct Weighing<'a> {
    pub evidence: Vec<Evidence>,
    asked: Vec<Asked<'a>>,
    /// For each skill, how much the lengths of its head and of its file hold a count down.
    damping: Vec<(f32, f32)>,
}

impl<'a> Weighing<'a> {
    /// Only for the wanted skills, since most of a large library has some word of the request.
    pub fn hits(&self, is_wanted: impl Fn(usize) -> bool) -> Vec<Hit<'a>> {
        let mut hits = Vec::new();
        for (asked, word) in self.asked.iter().filter_map(|asked| Some((asked, asked.word?))) {
            let having = asked.having.iter().map(|&(at, counts)| (at as usize, counts));
            hits.extend(having.filter(|(at, _)| is_wanted(*at)).map(|(at, counts)| Hit {
                at,
                word,
                score: asked.score(counts, self.damping[at]),
                is_in_head: counts.head > 0,
            }));
        }
        hits
    }
}

fn damping(profiles: &[&Profile]) -> Vec<(f32, f32)> {
    let lengths: Vec<_> = profiles.iter().map(|it| (it.head_length, it.length)).collect();
    let mean = |side: fn(&(f32, f32)) -> f32| {
        (lengths.iter().map(side).sum::<f32>() / lengths.len() as f32).max(1.0)
    };
    let mean_head = mean(|it| it.0);
    let mean_whole = mean(|it| it.1);
    let damped = |(k1, b): (f32, f32), relative_length: f32| k1 * (1.0 - b + b * relative_length);
    let both = |(head, whole)| (damped(HEAD, head / mean_head), damped(WHOLE, whole / mean_whole));
    lengths.into_iter().map(both).collect()
}

/// Each once, with its word unless it is two in a row.
pub(super) fn asked_terms(request: &str) -> Vec<(Term, Option<&str>)> {
    let words = terms(request);
    let pairs = words.windows(2).map(|two| (pair(two[0].0, two[1].0), None));
    let mut seen = HashSet::new();
    let all = words.iter().map(|&(term, word)| (term, Some(word))).chain(pairs);
    all.filter(|(term, _)| seen.insert(*term)).collect()
}

pub(super) fn weigh<'a>(request: &'a str, profiles: &[&Profile]) -> Weighing<'a> {
    let terms = asked_terms(request);
    let size = profiles.len() as f32;
    let rarity =
        |having: usize| (1.0 + (size - having.max(1) as f32 + 0.5) / (having.max(1) as f32 + 0.5)).ln();

    let mut evidence = vec![Evidence::default(); profiles.len()];
    let runs = Runs::of(profiles);
    let damping = damping(profiles);
    let mut all_asked = Vec::new();
    let mut whole_request = f32::MIN_POSITIVE;
    for (term, word) in terms {
        let having = runs.having(term);
        let head_rarity = rarity(having.iter().filter(|(_, counts)| counts.head > 0).count()) / rarity(1);
        let whole_rarity = rarity(having.len()) / rarity(1);
        // About half of all pairs of Chinese characters straddle two words, so that nothing can have them.
        let is_doubtful = having.is_empty() && word.is_some_and(|word| word.starts_with(is_unspaced));
        let share = word.map_or(0.0, |_| whole_rarity.max(0.2) * if is_doubtful { 0.3 } else { 1.0 });
        whole_request += share;
        let asked = Asked { word, having, head_rarity, whole_rarity };
        for &(at, counts) in &asked.having {
            let at = at as usize;
            let is_in_head = counts.head > 0;
            let score = asked.score(counts, damping[at]);
            let evidence = &mut evidence[at];
            evidence.score += if word.is_some() { score } else { score * PAIR_WEIGHT };
            evidence.coverage += share;
            if word.is_some() {
                *if is_in_head { &mut evidence.in_head } else { &mut evidence.in_body } += 1;
                evidence.name_hits += usize::from(is_in_head && profiles[at].name_terms.contains(&term));
            }
        }
        all_asked.push(asked);
    }
    evidence.iter_mut().for_each(|evidence| evidence.coverage /= whole_request);
    Weighing { evidence, asked: all_asked, damping }
}
