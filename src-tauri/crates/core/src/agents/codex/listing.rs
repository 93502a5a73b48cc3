//! What Codex lists to its model.

use super::policy;
use crate::agents::environment::{AgentEnvironment, Layers};
use crate::agents::listing::yaml::{self, Value};
use crate::agents::listing::{
    Entry, Fault, Listing, Longest, Measured, Place, Reading, Rules, Search, is_dotted,
};
use crate::api::{Budget, BudgetUnit, Code, Fit};
use crate::config::paths::resolve;
use crate::storage::manifest::folder_name;
use skillyard_skill::{Quotable, SKILL_FILE};
use std::collections::HashMap;
use std::path::{Path, PathBuf};

pub const RULES: Rules = Rules {
    title: "Codex",
    version: "0.177.3",
    models: &[],
    budget_setting: Some("skills.max_context_tokens"),
    longest_description: Some(Longest { limit: LONGEST_DESCRIPTION, length_of: |text| text.chars().count() }),
    search: Search { depth: 6, takes_root: true, skips: is_dotted, read },
    list,
};

const LONGEST_NAME: usize = 64;

const LONGEST_DESCRIPTION: usize = 1024;

const DEFAULT_WINDOW: u64 = 272_000;

const LARGEST_BUDGET: u64 = 10_000;

/// Codex unpacks these when it first starts; from then on they are read from the disk.
const BUILTIN: [Measured; 4] = [
    Measured { name: "imagegen", length: 570, tokens: 109 },
    Measured { name: "openai-docs", length: 624, tokens: 125 },
    Measured { name: "skill-creator", length: 106, tokens: 16 },
    Measured { name: "skill-installer", length: 225, tokens: 49 },
];

/// Without a name in the header the reading has none, as it then depends on where links lead.
fn read(bytes: &[u8], _: &str) -> Result<Reading, Fault> {
    let text = str::from_utf8(bytes).map_err(|_| Fault::NotUtf8)?;
    if text.starts_with('\u{feff}') {
        return Err(Fault::ByteOrderMark);
    }
    let is_fence = |line: &str| line.trim() == "---";
    if !text.lines().next().is_some_and(is_fence) {
        return Err(Fault::NoHeader);
    }
    let length = text.lines().skip(1).position(is_fence).ok_or(Fault::UnclosedHeader)?;
    let source = text.lines().skip(1).take(length).collect::<Vec<_>>().join("\n");
    let header =
        yaml::parse_as_libyaml(&source).or_else(|_| yaml::parse_as_libyaml(&with_prose_quoted(&source)))?;
    if let Some(key) = header.repeated_keys().find(|key| ["name", "description", "metadata"].contains(key)) {
        return Err(Fault::RepeatedKey(key.to_owned()));
    }
    if !matches!(header.get("metadata"), None | Some(Value::Null | Value::Map(_))) {
        return Err(Fault::NotMap("metadata"));
    }
    let field = |key| match header.get(key) {
        None | Some(Value::Null) => Ok(String::new()),
        Some(value) => {
            Ok(value.scalar().ok_or(Fault::NotText(key))?.split_whitespace().collect::<Vec<_>>().join(" "))
        }
    };
    let name = field("name")?;
    let description = field("description")?;
    if name.chars().count() > LONGEST_NAME {
        return Err(Fault::LongName { limit: LONGEST_NAME });
    }
    if description.is_empty() {
        return Err(Fault::NoDescription);
    }
    let is_long = description.chars().count() > LONGEST_DESCRIPTION;
    let faults =
        is_long.then_some(Fault::LongDescription { limit: LONGEST_DESCRIPTION }).into_iter().collect();
    Ok(Reading { name, description, faults, alias: None })
}

/// One-line values with a colon, or that only look like a list, get quotes. Blocks of text are left alone.
fn with_prose_quoted(header: &str) -> String {
    let mut block = None;
    yaml::rewritten(header, |line| {
        let indent = line.len() - line.trim_start_matches(' ').len();
        if block.is_some_and(|block| indent > block || line.trim().is_empty()) {
            return None;
        }
        block = None;
        let (_, [key, value]) =
            pattern!(r"\A([^:]+):\s+([^#\s].*?)(?:\s+#.*|\s*)\z").captures(line)?.extract();
        block = value.starts_with(['|', '>']).then_some(indent);
        let is_prose = pattern!(r":\s").is_match(value)
            || (value.starts_with(['[', '{', '@', '`']) && yaml::parse(value).is_err());
        (is_prose && !value.starts_with(['|', '>', '"', '\'']))
            .then(|| format!("{key}: {}", yaml::quoted(value)))
    })
}

fn list(environment: &AgentEnvironment) -> Listing {
    let own = environment.path("CODEX_HOME", ".codex");
    let upward = environment
        .up_to_repository()
        .unwrap_or_else(|| environment.project.as_deref().into_iter().collect());
    let mut settings = Layers::read(["/etc/codex/config.toml".into(), own.join("config.toml")]);
    // Only the user's own settings turn single skills off.
    let switches: Vec<_> =
        settings.items(&["skills", "config"]).map(|(it, place)| (it.clone(), place.clone())).collect();
    let trust =
        |folder: &&Path| settings.get(&["projects", &folder.to_string_lossy(), "trust_level"]).as_str();
    if upward.iter().find_map(trust) == Some("trusted") {
        upward.iter().rev().for_each(|folder| settings.add_file(&folder.join(".codex/config.toml")));
    }

    let bundled = own.join("skills/.system");
    let has_bundled = settings.turned_off(&["skills", "bundled", "enabled"]).is_none();
    let in_project = |name: &'static str| upward.iter().map(move |it| (it.join(name), Place::Project));
    let mut roots: Vec<_> =
        in_project(".codex/skills").filter(|(root, _)| *root != own.join("skills")).collect();
    roots.extend(
        [own.join("skills"), environment.home.join(".agents/skills")].map(|root| (root, Place::Global)),
    );
    roots.extend(has_bundled.then(|| (bundled.clone(), Place::Builtin)));
    roots.push(("/etc/codex/skills".into(), Place::System));
    roots.extend(in_project(".agents/skills").rev());

    let mut listing = Listing::default();
    for (root, place) in &roots {
        let found = listing.search(environment, root.clone(), *place, RULES.search);
        listing.entries.extend(found.into_iter().map(named));
    }
    listing.hide(|entry| entry.file.is_symlink().then_some(Fault::LinkedFile));
    listing.keep_each_file_once();
    if has_bundled && !bundled.is_dir() {
        let unpacked = |it: Measured| Entry {
            root: bundled.clone(),
            file: bundled.join(it.name).join(SKILL_FILE),
            ..Entry::builtin(it)
        };
        listing.entries.extend(BUILTIN.map(unpacked));
    }
    let silenced = settings.turned_off(&["skills", "include_instructions"]);
    listing.hide(|entry| {
        let silenced = silenced
            .clone()
            .map(|place| Fault::TurnedOff { setting: "skills.include_instructions", place: place.quote() });
        silenced
            .or_else(|| switched_off(entry, &switches))
            .or_else(|| is_explicit(entry).then_some(Fault::HiddenByPolicy))
    });
    mark_doubles(&mut listing);
    listing.entries.sort_by_cached_key(|entry| (entry.place, entry.name.clone(), resolve(entry.on_disk())));
    mark_twins(&mut listing.entries);

    let configured =
        settings.get(&["skills", "max_context_tokens"]).as_u64().map(|it| it.min(LARGEST_BUDGET));
    let window = settings.get(&["model_context_window"]).as_u64().unwrap_or(DEFAULT_WINDOW);
    let limit = environment.budget.unwrap_or(configured.unwrap_or(window / 50) as usize);
    let describes = settings.turned_off(&["features", "omit_skill_descriptions"]).is_some();
    if !describes {
        let message = phrase!("Codex lists only names and paths, so its model chooses a skill by the name.");
        let hint =
            phrase!("For descriptions, set omit_skill_descriptions = false under [features] in {path}.");
        listing
            .caveats
            .push(problem!(Code::NamesOnly, message, hint, path = own.join("config.toml").display()).note());
    }
    roots.retain(|(root, _)| listing.entries.iter().any(|entry| entry.root == *root));
    let mut roots: Vec<_> = roots.into_iter().map(|(root, _)| root).collect();
    let mut seen = std::collections::HashSet::new();
    roots.retain(|root| seen.insert(root.clone()));
    write(&mut listing, &roots, limit, describes);
    listing.problems.extend(settings.problems);
    listing
}

/// A skill in or below a plugin's folder has the plugin's name before its own.
fn named(mut entry: Entry) -> Entry {
    let folder = resolve(entry.folder());
    if entry.name.is_empty() {
        entry.name = folder_name(&folder);
    }
    let plugin = folder.ancestors().find_map(|folder| {
        let manifests = [".claude-plugin/plugin.json", ".codex-plugin/plugin.json"].map(|it| folder.join(it));
        Layers::read(manifests).get(&["name"]).as_str().map(String::from)
    });
    if let Some(plugin) = plugin {
        entry.name = format!("{plugin}:{}", entry.name);
    }
    entry
}

fn switched_off(entry: &Entry, switches: &[(serde_json::Value, String)]) -> Option<Fault> {
    let (switch, place) = switches.iter().rev().find(|(switch, _)| {
        switch["name"] == entry.name
            || switch["path"].as_str().is_some_and(|it| resolve(Path::new(it)) == resolve(&entry.file))
    })?;
    (switch["enabled"] == false).then(|| Fault::TurnedOff { setting: "skills.config", place: place.quote() })
}

fn is_explicit(entry: &Entry) -> bool {
    let file = Some(entry.folder().join(policy::POLICY_FILE)).filter(|file| file.is_file());
    file.and_then(|file| std::fs::read_to_string(file).ok()).is_some_and(|text| policy::is_explicit(&text))
}

/// Nothing is lost with a project's skill that is turned off while the same is listed globally. Skillyard does that
/// also to one that only the stage in use keeps off the disk, as soon as it is back.
fn mark_doubles(listing: &mut Listing) {
    let global = listing.entries.iter().filter(|entry| entry.place == Place::Global);
    let global: HashMap<_, _> = global.map(|entry| (entry.name.clone(), entry.content.clone())).collect();
    let is_double =
        |entry: &Entry| entry.place == Place::Project && global.get(&entry.name) == Some(&entry.content);
    listing.hide(|entry| (entry.stored.is_some() && is_double(entry)).then_some(Fault::Repeat));
    for entry in listing.unlisted.iter_mut().filter(|entry| is_double(entry)) {
        if matches!(entry.faults[..], [Fault::TurnedOff { .. }]) {
            entry.faults = vec![Fault::Repeat];
        }
    }
}

fn mark_twins(entries: &mut [Entry]) {
    let mut first = HashMap::new();
    for entry in entries {
        let with: &PathBuf = first.entry(entry.name.clone()).or_insert_with(|| entry.folder().to_owned());
        if with != entry.folder() {
            entry.faults.push(Fault::ListedTwice { with: with.clone() });
        }
    }
}

/// An entry, and how much of its description it has been given.
struct Line {
    path: String,
    description: String,
    /// Of the line with its line break and no description.
    bare_bytes: usize,
    kept_bytes: usize,
}

impl Line {
    fn new(entry: &Entry, roots: &[PathBuf], describes: bool) -> Self {
        let root = roots.iter().position(|root| *root == entry.root).unwrap_or_default();
        let below = entry.file.strip_prefix(&entry.root).unwrap_or(&entry.file);
        let path = format!("r{root}/{}", with_slashes(below));
        let description = match entry.measured {
            _ if !describes => String::new(),
            Some(measured) => ".".repeat(measured.length),
            None if entry.description.chars().count() <= LONGEST_DESCRIPTION => entry.description.clone(),
            None => entry.description.chars().take(LONGEST_DESCRIPTION - 3).chain("...".chars()).collect(),
        };
        Self {
            bare_bytes: format!("- {}: (file: {path})\n", entry.name).len(),
            path,
            description,
            kept_bytes: 0,
        }
    }

    /// Codex takes four bytes for a token.
    fn cost(&self, description_bytes: usize) -> usize {
        (self.bare_bytes + description_bytes + usize::from(description_bytes > 0)).div_ceil(4)
    }

    /// Takes one more character if `room` can pay for it.
    fn grow(&mut self, room: &mut usize) -> bool {
        let Some(next) = self.description[self.kept_bytes..].chars().next() else { return false };
        let price = self.cost(self.kept_bytes + next.len_utf8()) - self.cost(self.kept_bytes);
        let Some(left) = room.checked_sub(price) else { return false };
        (*room, self.kept_bytes) = (left, self.kept_bytes + next.len_utf8());
        true
    }
}

fn with_slashes(path: &Path) -> String {
    path.to_string_lossy().replace('\\', "/")
}

/// Names and paths are paid for first, in order. What is left goes round the descriptions, a character a turn.
fn write(listing: &mut Listing, roots: &[PathBuf], limit: usize, describes: bool) {
    let rows =
        roots.iter().enumerate().map(|(index, root)| format!("- `r{index}` = `{}`\n", with_slashes(root)));
    let table: String = rows.collect();
    let mut room = limit;
    let mut wanted = 0;
    let mut lines = Vec::new();
    let mut all_fit = true;
    listing.hide(|entry| {
        let line = Line::new(entry, roots, describes);
        wanted += line.cost(line.description.len());
        let Some(left) = room.checked_sub(line.cost(0)) else {
            all_fit = false;
            return Some(Fault::LeftOut);
        };
        room = left;
        lines.push(line);
        None
    });
    let mut growing: Vec<_> = lines.iter_mut().filter(|_| all_fit).collect();
    while !growing.is_empty() {
        growing.retain_mut(|line| line.grow(&mut room));
    }
    for (entry, line) in listing.entries.iter_mut().zip(lines) {
        let kept =
            if entry.measured.is_some() { &entry.description } else { &line.description[..line.kept_bytes] };
        entry.text = match line.kept_bytes {
            0 => format!("- {}: (file: {})", entry.name, line.path),
            _ => format!("- {}: {kept} (file: {})", entry.name, line.path),
        };
        entry.cost = line.cost(line.kept_bytes);
        if !describes {
            entry.fit = Some(Fit::Omitted);
            entry.faults.retain(|fault| !matches!(fault, Fault::LongDescription { .. }));
        } else if line.kept_bytes == 0 {
            entry.lose(Fit::Dropped, Fault::DescriptionDropped);
        } else if line.kept_bytes < line.description.len() {
            entry.lose(Fit::Cut, Fault::DescriptionShortened);
        } else if entry.measured.is_none() && line.description != entry.description {
            entry.fit = Some(Fit::Cut);
        }
    }
    if !listing.entries.is_empty() {
        listing.text = format!("### Skill roots\n{table}### Available skills\n{}", listing.lines());
    }
    let used = listing.entries.iter().map(|entry| entry.cost).sum();
    listing.budget = Some(Budget { limit, used, wanted, unit: BudgetUnit::Tokens });
}
