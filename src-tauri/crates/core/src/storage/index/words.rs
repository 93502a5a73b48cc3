//! Full-text search: for each word, one row that lists the summaries which have it.
//!
//! SQLite's own, FTS5, reads every position of every word that it ranks. For the first letters that someone
//! types, that takes it 300 ms at 10,000 skills.

use super::Index;
use crate::Result;
use crate::api::unless_damaged;
use crate::storage::repo::Repo;
use rusqlite::params;
use skillyard_skill::is_unspaced;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use unicode_normalization::char::decompose_canonical;

/// What one use of a word counts in the name, the description and the body.
const WEIGHTS: [f32; 3] = [12.0, 5.0, 1.0];

/// BM25's k1 and b, and the words of a usual skill.
const SATURATION: f32 = 1.2;

const LENGTH_SHARE: f32 = 0.75;

const USUAL_LENGTH: f32 = 1500.0;

/// A summary's number and a word's weight there, in 64ths.
type Posting = [u8; 6];

const WEIGHT_UNIT: f32 = 64.0;

/// The rest of a longer word is passed over: it is likely a hash.
const LONGEST_WORD_BYTES: usize = 48;

/// How many summaries go into one transaction, and into one thread's share of it.
const ROUND: i64 = 2560;

const SHARE: usize = 128;

/// Calls `each` with the words of `text`, in lower case and without accents. Chinese, Japanese and Korean have
/// no spaces to split at, so there each character is a word, and so is each pair.
pub fn split(text: &str, mut each: impl FnMut(&str)) {
    let mut word = String::new();
    let mut previous = None;
    for c in text.chars().chain([' ']).filter(|c| !is_accent(*c)) {
        let is_letter = c.is_alphanumeric();
        let is_unspaced = is_unspaced(c);
        if is_letter && !is_unspaced {
            match c {
                _ if word.len() >= LONGEST_WORD_BYTES => {}
                _ if c.is_ascii() => word.push(c.to_ascii_lowercase()),
                // A final sigma is the same letter, and lower-casing depends on what follows.
                'ς' => word.push('σ'),
                _ => decompose_canonical(c, |part| {
                    word.extend(part.to_lowercase().filter(|it| !is_accent(*it)))
                }),
            }
        } else if !word.is_empty() {
            each(&word);
            word.clear();
        }
        let before = std::mem::replace(&mut previous, (is_letter && is_unspaced).then_some(c));
        if previous.is_some() {
            each(c.encode_utf8(&mut [0; 4]));
            before.into_iter().for_each(|before| each(&String::from_iter([before, c])));
        }
    }
}

fn is_accent(c: char) -> bool {
    matches!(c, '\u{300}'..='\u{36f}')
}

/// The row that sums up the words which go on after an ASCII letter or digit. They can be a tenth of the index.
/// `*` sorts before them all, so the letter's own row and this one are a range.
fn longer_words(initial: &str) -> String {
    format!("{initial}*")
}

/// Each summary is its number, tree and name.
fn postings(repo: &Repo, summaries: &[(u32, String, String)]) -> Result<HashMap<String, Vec<Posting>>> {
    let mut weights = HashMap::<String, Vec<(usize, f32)>>::new();
    let mut lengths = vec![0.0; summaries.len()];
    for (at, (_, tree, name)) in summaries.iter().enumerate().filter(|(_, (_, tree, _))| repo.has(tree)) {
        let text = unless_damaged(repo.skill_file(tree))?.unwrap_or_default();
        let skill = skillyard_skill::read(&text, name).map(|it| it.skill).unwrap_or_default();
        let description = format!("{} {}", skill.description, skill.triggers.join(" "));
        for (text, weight) in [format!("{name} {}", skill.title), description, skill.body].iter().zip(WEIGHTS)
        {
            split(text, |word| {
                lengths[at] += 1.0;
                match weights.get_mut(word) {
                    None => drop(weights.insert(word.to_owned(), vec![(at, weight)])),
                    Some(having) => match having.last_mut().filter(|(last, _)| *last == at) {
                        Some((_, sum)) => *sum += weight,
                        None => having.push((at, weight)),
                    },
                }
            });
        }
    }
    let mut initials = HashMap::<_, BTreeMap<usize, f32>>::new();
    for (word, having) in weights.iter().filter(|(word, _)| word.len() > 1) {
        if let Some(initial) = word.get(..1) {
            let sums = initials.entry(initial).or_default();
            having.iter().for_each(|(at, weight)| *sums.entry(*at).or_default() += weight);
        }
    }
    let initials = initials.into_iter().map(|(initial, sums)| (longer_words(initial), Vec::from_iter(sums)));
    weights.extend(initials.collect::<Vec<_>>());
    let posting = |(at, weight): (usize, f32)| {
        let relative = weight / (1.0 - LENGTH_SHARE + LENGTH_SHARE * lengths[at] / USUAL_LENGTH);
        let ([a, b, c, d], [e, f]) =
            (summaries[at].0.to_le_bytes(), ((relative * WEIGHT_UNIT).ceil() as u16).to_le_bytes());
        [a, b, c, d, e, f]
    };
    Ok(weights.into_iter().map(|(word, having)| (word, having.into_iter().map(posting).collect())).collect())
}

impl Index {
    /// Words are indexed in the background or at the first search, so that an import does not wait for them.
    pub fn make_searchable(&self, repo: &Repo) -> Result<()> {
        loop {
            let sql = "SELECT id, tree, name FROM summaries WHERE NOT searchable ORDER BY id LIMIT ?";
            let mut waiting = self.0.prepare_cached(sql)?;
            let summaries = waiting.query_map([ROUND], |row| Ok((row.get(0)?, row.get(1)?, row.get(2)?)))?;
            let summaries: Vec<(u32, String, String)> = summaries.collect::<Result<_, _>>()?;
            let Some((last, ..)) = summaries.last() else { return Ok(()) };
            let mut words = BTreeMap::<_, Vec<_>>::new();
            let shares: Vec<_> = summaries.chunks(SHARE).collect();
            for (word, postings) in
                repo.in_parallel(&shares, |repo, it| postings(repo, it))?.into_iter().flatten()
            {
                words.entry(word).or_default().extend(postings);
            }
            let transaction = self.begin()?;
            // Otherwise someone else was faster with some of them.
            if self
                .0
                .execute("UPDATE summaries SET searchable = 1 WHERE NOT searchable AND id <= ?", [last])?
                == summaries.len()
            {
                let mut append = self.0.prepare_cached(
                    "INSERT INTO words VALUES (?, ?)
                    ON CONFLICT DO UPDATE SET postings = CAST(postings || excluded.postings AS BLOB)",
                )?;
                for (word, postings) in words {
                    append.execute(params![word, postings.as_flattened()])?;
                }
                transaction.commit()?;
            }
        }
    }

    /// Each summary's score, by its number: 0 unless it has every word of `text`, or a word that starts so.
    pub fn search(&self, text: &str) -> Result<Vec<f32>> {
        let mut asked = BTreeSet::new();
        split(text, |word| _ = asked.insert(word.to_owned()));
        if asked.is_empty() {
            return Ok(Vec::new());
        }
        let size = self
            .0
            .query_row("SELECT coalesce(max(id), 0) + 1 FROM summaries", [], |row| row.get::<_, u32>(0))?;
        let mut scores = vec![f32::MIN_POSITIVE; size as usize];
        let mut starting =
            self.0.prepare_cached("SELECT word = ?1, postings FROM words WHERE word BETWEEN ?1 AND ?2")?;
        for word in asked {
            // A whole word counts in both, and so ranks first.
            let mut whole = vec![0.0; scores.len()];
            let mut begun = vec![0.0; scores.len()];
            let last = if word.len() == 1 { longer_words(&word) } else { format!("{word}{}", char::MAX) };
            let mut rows = starting.query([&word, &last])?;
            while let Some(row) = rows.next()? {
                let is_whole: bool = row.get(0)?;
                for &[a, b, c, d, e, f] in row.get_ref(1)?.as_bytes().unwrap_or_default().as_chunks().0 {
                    let at = u32::from_le_bytes([a, b, c, d]) as usize;
                    let Some(sum) = begun.get_mut(at) else { continue };
                    let weight = f32::from(u16::from_le_bytes([e, f])) / WEIGHT_UNIT;
                    *sum += weight;
                    if is_whole {
                        whole[at] = weight;
                    }
                }
            }
            for ((score, whole), begun) in scores.iter_mut().zip(bm25(&whole)).zip(bm25(&begun)) {
                *score = if *score > 0.0 && begun > 0.0 { *score + whole + begun } else { 0.0 };
            }
        }
        Ok(scores)
    }
}

fn bm25(weights: &[f32]) -> impl Iterator<Item = f32> {
    let having = weights.iter().filter(|weight| **weight > 0.0).count() as f32;
    let rarity = ((weights.len() as f32 - having + 0.5) / (having + 0.5)).ln_1p();
    weights.iter().map(move |weight| rarity * weight / (weight + SATURATION))
}
