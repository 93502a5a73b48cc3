//! What OpenCode lists to its model.

use crate::agents::environment::{AgentEnvironment, Layers};
use crate::agents::listing::{
    Entry, Fault, Listing, Measured, Place, Reading, Rules, Search, Winner, is_dotted, sort_as_javascript,
    verbatim, yaml,
};
use crate::api::Code;
use serde_json::Value;
use skillyard_skill::Quotable;
use std::path::{Path, PathBuf};

pub const RULES: Rules = Rules {
    title: "OpenCode",
    version: "1.19.5",
    models: &[],
    budget_setting: None,
    longest_description: None,
    search: Search { depth: usize::MAX, takes_root: true, skips: |_| false, read },
    list,
};

/// In its own folders, unlike in other agents', it passes over those that start with a dot.
const OWN_SEARCH: Search = Search { skips: is_dotted, ..RULES.search };

pub const BUILTIN: Measured = Measured { name: "customize-opencode", length: 386, tokens: 82 };

fn read(bytes: &[u8], _: &str) -> Result<Reading, Fault> {
    if skillyard_skill::decode(bytes).is_utf16() {
        return Err(Fault::NotUtf8);
    }
    let text = skillyard_skill::decode(bytes).text;
    let rest = &text[pattern!(r"\A---[ \t]*\r?\n").find(&text).ok_or(Fault::NoHeader)?.end()..];
    let source =
        format!("{}\n", rest.split_once("\n---").map_or(rest, |(header, _)| header).trim_end_matches('\r'));
    let header = yaml::parse_as_js_yaml(&source).or_else(|fault| {
        let second_try = yaml::parse_as_js_yaml(&yaml::rewritten(&source, as_block));
        // Lines have moved in the second try.
        second_try.map_err(|_| fault)
    })?;
    let field =
        |key, missing| header.get(key).ok_or(missing)?.text().map(String::from).ok_or(Fault::NotText(key));
    Ok(verbatim(field("name", Fault::NoName)?, field("description", Fault::NoDescription)?))
}

/// A value with a colon becomes a block of text. Its parser passes over tabs in front of a line.
fn as_block(line: &str) -> Option<String> {
    if line.starts_with('\t') {
        return Some(line.trim_start().to_owned());
    }
    let (_, [key, value]) =
        pattern!(r#"\A([a-zA-Z_][a-zA-Z0-9_]*)\s*:\s*([^"'\s].*)"#).captures(line)?.extract();
    value.contains(':').then(|| format!("{key}: |-\n  {}", value.trim()))
}

fn list(environment: &AgentEnvironment) -> Listing {
    let upward = environment.up_to_repository().unwrap_or_else(|| environment.up_to_top());
    let own = environment.path("XDG_CONFIG_HOME", ".config").join("opencode");
    let configured = if environment.is_on("OPENCODE_DISABLE_PROJECT_CONFIG") { &[][..] } else { &upward };
    let mut homes = vec![(own.clone(), Place::Global)];
    homes.extend(configured.iter().map(|folder| (folder.join(".opencode"), Place::Project)));
    homes.push((environment.home.join(".opencode"), Place::Global));
    homes.extend(environment.variable("OPENCODE_CONFIG_DIR").map(|folder| (folder.into(), Place::Global)));

    let files_in = |folder: &Path| ["opencode.json", "opencode.jsonc"].map(|name| folder.join(name));
    let mut files = vec![own.join("config.json")];
    files
        .extend(files_in(&own).into_iter().chain(environment.variable("OPENCODE_CONFIG").map(PathBuf::from)));
    files.extend(configured.iter().rev().flat_map(|folder| files_in(folder)));
    files.extend(homes.iter().skip(1).flat_map(|(folder, _)| files_in(folder)));
    let mut settings = Layers::read(files);
    if let Some(text) = environment.variable("OPENCODE_CONFIG_CONTENT") {
        settings.add("OPENCODE_CONFIG_CONTENT".into(), Ok(text.into()));
    }

    let mut listing = Listing { entries: vec![Entry::builtin(BUILTIN)], ..Listing::default() };
    let bases = [(&*environment.home, Place::Global)]
        .into_iter()
        .chain(upward.iter().map(|it| (*it, Place::Project)));
    let shared: [(_, &[_]); 2] = [
        (
            ".claude",
            &[
                "OPENCODE_DISABLE_EXTERNAL_SKILLS",
                "OPENCODE_DISABLE_CLAUDE_CODE",
                "OPENCODE_DISABLE_CLAUDE_CODE_SKILLS",
            ],
        ),
        (".agents", &["OPENCODE_DISABLE_EXTERNAL_SKILLS"]),
    ];
    for ((base, place), (folder, switches)) in bases.flat_map(|base| shared.map(|it| (base, it))) {
        let off = switches.iter().find(|variable| environment.is_on(variable));
        let fault = off.map(|setting| Fault::TurnedOff { setting, place: phrase!("the environment").into() });
        let found = listing.search(environment, base.join(folder).join("skills"), place, RULES.search);
        let found = listing.accept(found.into_iter().map(|entry| (entry, fault.clone())));
        listing.entries.extend(found);
    }
    let mut roots: Vec<_> = homes
        .iter()
        .flat_map(|(home, place)| ["skill", "skills"].map(|it| (home.join(it), *place)))
        .collect();
    for path in settings.get(&["skills", "paths"]).as_array().into_iter().flatten().filter_map(Value::as_str)
    {
        roots.extend(match path.strip_prefix("~/") {
            Some(in_home) => Some((environment.home.join(in_home), Place::Global)),
            None if Path::new(path).is_absolute() => Some((path.into(), Place::Global)),
            None => environment
                .project
                .as_ref()
                .map(|project| (project.join(path).components().collect(), Place::Project)),
        });
    }
    for (root, place) in roots {
        let found = listing.search(environment, root, place, OWN_SEARCH);
        listing.entries.extend(found);
    }
    listing.keep_each_name_once(Winner::Any);
    listing
        .hide(|entry| denied(&settings, &entry.name).filter(|_| !environment.unhidden.contains(&entry.name)));
    sort_as_javascript(&mut listing.entries);
    listing.write_as_xml(|entry| {
        escaped(&entry.measured.map_or(entry.file.to_string_lossy(), |_| "<built-in>".into()))
    });

    if listing.unlisted.iter().any(|entry| entry.faults == [Fault::Repeat]) {
        let message = phrase!(
            "OpenCode finds some skills in more than one folder. It lists each once, and which path it shows varies from run to run."
        );
        listing.problems.push(problem!(Code::Varies, message, "").note());
    }
    if let Some((_, place)) = settings.items(&["skills", "urls"]).next() {
        let message = phrase!(
            "OpenCode also downloads the skills of skills.urls in {path}. They are not in this preview."
        );
        listing.problems.push(problem!(Code::NotPreviewed, message, "", path = place).note());
    }
    listing.problems.extend(settings.problems);
    listing
}

/// The last permission that matches decides.
pub fn denied(settings: &Layers, name: &str) -> Option<Fault> {
    let mut last = settings.turned_off(&["tools", "skill"]).map(|place| (true, "tools.skill", place));
    for keys in [&["permission"][..], &["agent", "build", "permission"]] {
        for (permissions, place) in settings.all(keys) {
            for action in matching(permissions, "skill").into_iter().flat_map(|rules| matching(rules, name)) {
                last = Some((action == "deny", "permission", place.clone()));
            }
        }
    }
    last.filter(|(is_denied, ..)| *is_denied)
        .map(|(_, setting, place)| Fault::TurnedOff { setting, place: place.quote() })
}

/// Rules are values by wildcard pattern, or one value for all.
pub(super) fn matching<'a>(rules: &'a Value, name: &str) -> Vec<&'a Value> {
    let Some(rules) = rules.as_object() else { return vec![rules] };
    let matches = |pattern: &str| wildmatch::WildMatch::new(pattern).matches(name);
    rules.iter().filter(|(pattern, _)| matches(pattern)).map(|(_, value)| value).collect()
}

fn escaped(text: &str) -> String {
    let entities = [("&", "&amp;"), ("<", "&lt;"), (">", "&gt;"), ("\"", "&quot;"), ("'", "&#39;")];
    entities.iter().fold(text.to_owned(), |text, (plain, entity)| text.replace(plain, entity))
}
