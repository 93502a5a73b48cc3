//! The patterns of tokens, in Gitleaks' format. Each is compiled when a text first has one of its keywords.

use aho_corasick::AhoCorasick;
use regex::bytes::{Captures, Match, Regex, RegexBuilder};
use serde::Deserialize;
use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::{LazyLock, OnceLock};

/// It goes by the name before a value, where the others know a service's tokens.
pub const GENERIC: &str = "generic-api-key";

pub static RULES: LazyLock<RuleSet> = LazyLock::new(RuleSet::load);

#[derive(Deserialize)]
#[serde(from = "String")]
struct Pattern {
    text: String,
    compiled: OnceLock<Regex>,
}

impl From<String> for Pattern {
    fn from(text: String) -> Self {
        Self { text, compiled: OnceLock::new() }
    }
}

impl Pattern {
    fn regex(&self) -> &Regex {
        self.compiled.get_or_init(|| {
            let regex = RegexBuilder::new(&self.text).unicode(false).build();
            regex.expect("a test compiles every pattern")
        })
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Allowlist {
    paths: Vec<Pattern>,
    regexes: Vec<Pattern>,
    /// Without it, the patterns are tried on the token alone.
    regex_target: Option<String>,
    stopwords: Vec<String>,
}

impl Allowlist {
    fn allows(&self, whole: &[u8], token: &[u8]) -> bool {
        let lower = String::from_utf8_lossy(token).to_lowercase();
        let target = if self.regex_target.is_some() { whole } else { token };
        self.stopwords.iter().any(|word| lower.contains(word))
            || self.regexes.iter().any(|pattern| pattern.regex().is_match(target))
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Rule {
    pub id: String,
    regex: Pattern,
    keywords: Vec<String>,
    #[serde(default)]
    entropy: f64,
    secret_group: Option<usize>,
    #[serde(default)]
    allowlists: Vec<Allowlist>,
}

impl Rule {
    fn token<'a>(&self, found: &Captures<'a>) -> Match<'a> {
        let named = self.secret_group.and_then(|group| found.get(group));
        named.or_else(|| found.iter().skip(1).flatten().next()).unwrap_or(found.get_match())
    }

    /// Each match that is random enough and on no list of exceptions: where it is, and where its token is.
    pub fn matches<'a>(&'a self, text: &'a [u8]) -> impl Iterator<Item = [Range<usize>; 2]> + 'a {
        self.regex.regex().captures_iter(text).filter_map(|found| {
            let whole = found.get_match();
            let token = self.token(&found);
            let own = self.allowlists.iter().filter(|list| list.paths.is_empty());
            let mut lists = own.chain([&RULES.allowlist]);
            let is_token = entropy(token.as_bytes()) > self.entropy
                && !lists.any(|list| list.allows(whole.as_bytes(), token.as_bytes()));
            is_token.then(|| [whole.range(), token.range()])
        })
    }
}

/// Shannon's, in bits to a byte.
fn entropy(bytes: &[u8]) -> f64 {
    let mut counts = [0_u32; 256];
    for byte in bytes {
        counts[usize::from(*byte)] += 1;
    }
    let shares =
        counts.iter().filter(|count| **count > 0).map(|count| f64::from(*count) / bytes.len() as f64);
    shares.map(|share| -share * share.log2()).sum()
}

pub struct RuleSet {
    rules: Vec<Rule>,
    allowlist: Allowlist,
    keywords: AhoCorasick,
    /// For each keyword, its rule.
    owners: Vec<usize>,
}

impl RuleSet {
    fn load() -> Self {
        #[derive(Deserialize)]
        struct Written {
            rules: Vec<Rule>,
            allowlist: Allowlist,
        }
        let text = include_str!(concat!(env!("OUT_DIR"), "/token_rules.json"));
        let Written { rules, allowlist } = serde_json::from_str(text).expect("the build wrote it");
        let keywords = rules.iter().flat_map(|rule| &rule.keywords);
        let keywords = AhoCorasick::builder().ascii_case_insensitive(true).build(keywords);
        let owners = rules.iter().enumerate().flat_map(|(at, rule)| vec![at; rule.keywords.len()]).collect();
        Self { keywords: keywords.expect("they are few and short"), owners, rules, allowlist }
    }

    /// The rules with a keyword that starts a word of `text`.
    pub fn called_for(&self, text: &[u8]) -> impl Iterator<Item = &Rule> {
        let starts_word = |at: usize| match (at.checked_sub(1).map(|before| text[before]), text[at]) {
            (Some(before), first) if before.is_ascii_alphabetic() => !first.is_ascii_lowercase(),
            _ => true,
        };
        let found = self.keywords.find_overlapping_iter(text).filter(|found| starts_word(found.start()));
        let numbers: BTreeSet<_> = found.map(|found| self.owners[found.pattern()]).collect();
        numbers.into_iter().map(|number| &self.rules[number])
    }

    /// Images, fonts, lock files and the like, which are full of random text under all sorts of names.
    pub fn passes_over(&self, path: &str) -> bool {
        self.allowlist.paths.iter().any(|pattern| pattern.regex().is_match(path.as_bytes()))
    }
}

#[test]
fn every_pattern_compiles() {
    let lists = RULES.rules.iter().flat_map(|rule| &rule.allowlists).chain([&RULES.allowlist]);
    let exceptions = lists.flat_map(|list| list.regexes.iter().chain(&list.paths));
    let patterns: Vec<_> = RULES.rules.iter().map(|rule| &rule.regex).chain(exceptions).collect();
    let fails = |pattern: &&&Pattern| RegexBuilder::new(&pattern.text).unicode(false).build().is_err();
    let failing: Vec<_> = patterns.iter().filter(fails).map(|pattern| &pattern.text).collect();
    assert_eq!(failing, Vec::<&String>::new());
    assert!(RULES.rules.len() > 500);
}
