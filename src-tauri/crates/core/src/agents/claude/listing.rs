//! What Claude Code lists to its model.

use crate::agents::environment::{AgentEnvironment, Layers};
use crate::agents::listing::yaml::{self, Value};
use crate::agents::listing::{
    Entry, Fault, Listing, Longest, Measured, Place, Reading, Rules, Search, Winner, sort_as_javascript,
};
use crate::api::{Budget, BudgetUnit, Code, Fit};
use crate::config::paths::resolve;
use crate::storage::files::children;
use crate::storage::user_git;
use skillyard_skill::Quotable;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use unicode_width::UnicodeWidthStr;
use walkdir::WalkDir;

pub const RULES: Rules = Rules {
    title: "Claude Code",
    version: "2.1.358",
    models: &[
        "claude-opus-5-6",
        "claude-sonnet-5-6",
        "claude-haiku-5-5",
        "claude-sonnet-4-5",
        "claude-sonnet-4-5[1m]",
    ],
    budget_setting: Some("skillListingBudgetFraction"),
    longest_description: Some(Longest {
        limit: LONGEST_DESCRIPTION,
        length_of: |text| text.encode_utf16().count(),
    }),
    search: Search { depth: 1, takes_root: false, skips: |_| false, read },
    list,
};

const LONGEST_DESCRIPTION: usize = 1536;

const LONGEST_FIRST_LINE: usize = 100;

const BUILTIN: [Measured; 13] = [
    Measured { name: "dataviz", length: 1436, tokens: 326 },
    Measured { name: "update-config", length: 690, tokens: 149 },
    Measured { name: "keybindings-help", length: 228, tokens: 52 },
    Measured { name: "code-review", length: 1060, tokens: 254 },
    Measured { name: "simplify", length: 176, tokens: 38 },
    Measured { name: "fewer-permission-prompts", length: 163, tokens: 30 },
    Measured { name: "loop", length: 336, tokens: 87 },
    Measured { name: "claude-api", length: 1170, tokens: 316 },
    Measured { name: "workflow-authoring", length: 230, tokens: 44 },
    Measured { name: "run", length: 361, tokens: 77 },
    Measured { name: "plugin-authoring", length: 255, tokens: 61 },
    Measured { name: "init", length: 59, tokens: 11 },
    Measured { name: "security-review", length: 71, tokens: 11 },
];

/// Of those, the ones that are commands, and give way to the budget as the user's skills do.
const COMMANDS: [&str; 2] = ["init", "security-review"];

fn read(bytes: &[u8], folder: &str) -> Result<Reading, Fault> {
    let text = String::from_utf8_lossy(bytes);
    let text = text.strip_prefix('\u{feff}').unwrap_or(&text);
    let mut faults = Vec::from_iter(skillyard_skill::decode(bytes).is_utf16().then_some(Fault::NotUtf8));
    // The header ends at the next three dashes, even in the middle of a line.
    let (header, body) =
        match pattern!(r"\A---\s*\n").find(text).and_then(|it| text[it.end()..].split_once("---")) {
            Some((header, body)) => (header, body),
            None => ("", text),
        };
    if !header.is_empty() && !header.ends_with('\n') {
        faults.push(Fault::EndsAtDashes { line: header.lines().count() + 1 });
    }
    let header = yaml::parse(header).or_else(|_| yaml::parse(&yaml::rewritten(header, quote_odd_value)));
    if let Err(Fault::BrokenHeader { line }) = header {
        faults.push(Fault::HeaderIgnored { line });
    }
    let header = header.unwrap_or_default();
    let field = |key| header.get(key).and_then(as_javascript).filter(|text| !text.trim().is_empty());
    if field("disable-model-invocation")
        .is_some_and(|it| ["true", "yes", "on", "1"].contains(&&*it.to_lowercase()))
    {
        return Err(Fault::HiddenByHeader);
    }
    if header.get("paths").is_some_and(narrows) {
        return Err(Fault::WaitsForPaths);
    }
    let mut description = field("description").map(|text| text.trim().to_owned()).unwrap_or_else(|| {
        if faults.is_empty() {
            faults.push(Fault::DescribedByBody);
        }
        first_line(body)
    });
    description.extend(field("when_to_use").map(|when| format!(" - {when}")));
    let description = pattern!(r"[\p{Cc}\p{Cf}\u2028\u2029--\u200c\u200d]+").replace_all(&description, " ");
    let description = description.replace('<', "&lt;").replace('>', "&gt;");
    if description.encode_utf16().count() > LONGEST_DESCRIPTION {
        faults.push(Fault::LongDescription { limit: LONGEST_DESCRIPTION });
    }
    let alias = field("name").filter(|name| name != folder && pattern!(r"\A[\w.-]+\z").is_match(name));
    Ok(Reading { name: folder.to_owned(), alias, description, faults })
}

fn quote_odd_value(line: &str) -> Option<String> {
    if line.starts_with('\t') {
        return Some(line.replace('\t', "  "));
    }
    let (_, [key, value]) = pattern!(r"\A([a-zA-Z_-]+):\s+(.+)\z").captures(line)?.extract();
    let is_quoted = ['"', '\''].iter().any(|quote| value.starts_with(*quote) && value.ends_with(*quote));
    let is_odd = !is_quoted && pattern!(r"[{}\[\]*&#!|>%@`]|: ").is_match(value);
    is_odd.then(|| format!("{key}: {}", yaml::quoted(value)))
}

fn as_javascript(value: &Value) -> Option<String> {
    match value {
        Value::Literal(text) => Some(text.parse::<f64>().map_or(text.to_lowercase(), |it| it.to_string())),
        other => other.text().map(String::from),
    }
}

fn narrows(paths: &Value) -> bool {
    match paths {
        Value::List(paths) => paths.iter().any(narrows),
        other => other.text().is_some_and(|text| text.split(',').any(|it| !matches!(it.trim(), "" | "**"))),
    }
}

fn first_line(body: &str) -> String {
    let line = body.lines().map(str::trim).find(|line| !line.is_empty()).unwrap_or("Skill");
    shortened(&pattern!(r"\A#+\s+").replace(line, ""), LONGEST_FIRST_LINE, "...")
}

/// Lengths are JavaScript's.
fn shortened(text: &str, limit: usize, mark: &str) -> String {
    let units: Vec<_> = text.encode_utf16().collect();
    if units.len() <= limit {
        return text.to_owned();
    }
    String::from_utf16_lossy(&units[..limit.saturating_sub(mark.chars().count())]) + mark
}

fn list(environment: &AgentEnvironment) -> Listing {
    let own = environment.path("CLAUDE_CONFIG_DIR", ".claude");
    let in_project = |name| environment.project.as_ref().map(|project| project.join(".claude").join(name));
    let at_top = environment.project.as_deref().and_then(user_git::main_checkout);
    let files = [
        Some(own.join("settings.json")),
        in_project("settings.json"),
        in_project("settings.local.json"),
        at_top.map(|top| top.join(".claude/settings.local.json")),
    ];
    let settings = Layers::read(files.into_iter().flatten());
    let upward = environment.up_to_repository().unwrap_or_else(|| environment.up_to_top()).into_iter();
    let upward = upward.take_while(|folder| *folder != resolve(&environment.home));
    let homes: Vec<_> = [(own.clone(), Place::Global)]
        .into_iter()
        .chain(upward.map(|it| (it.join(".claude"), Place::Project)))
        .collect();

    let mut listing = Listing::default();
    for (home, place) in &homes {
        let mut skills = listing.search(environment, home.join("skills"), *place, RULES.search);
        sort_as_javascript(&mut skills);
        listing.entries.extend(skills);
    }
    let mut found: Vec<_> =
        homes.iter().flat_map(|(home, place)| commands(&mut listing, home, *place)).collect();
    sort_as_javascript(&mut found);
    listing.entries.extend(found);
    for (plugin, folder) in plugins(environment, &settings, &own) {
        let mut found = commands(&mut listing, &folder, Place::Global);
        found.extend(listing.search(environment, folder.join("skills"), Place::Global, RULES.search));
        // A plugin's skill is listed only with a description of its own.
        let is_described = |entry: &Entry| {
            !entry.faults.iter().any(|it| matches!(it, Fault::DescribedByBody | Fault::HeaderIgnored { .. }))
        };
        let named = found.into_iter().map(|entry| {
            let fault = (!is_described(&entry)).then_some(Fault::NoDescription);
            let alias = entry.alias.as_ref().map(|alias| format!("{plugin}:{alias}"));
            (Entry { name: format!("{plugin}:{}", entry.name), alias, ..entry }, fault)
        });
        let found = listing.accept(named);
        listing.entries.extend(found);
    }
    let is_bundled = |it: &Measured| {
        it.name == "plugin-authoring" || !environment.is_on("CLAUDE_CODE_DISABLE_BUNDLED_SKILLS")
    };
    listing.entries.extend(BUILTIN.into_iter().filter(is_bundled).map(Entry::builtin));
    listing.keep_each_file_once();
    listing.keep_each_name_once(Winner::First);

    let overridden = |entry: &Entry, to: &[&str]| {
        let (value, place) = settings.find(&["skillOverrides", &entry.name])?;
        to.contains(&value.as_str()?).then(|| place.clone())
    };
    listing.hide(|entry| {
        overridden(entry, &["off", "user-invocable-only"])
            .filter(|_| !environment.unhidden.contains(&entry.name))
            .map(|place| Fault::TurnedOff { setting: "skillOverrides", place: place.quote() })
    });
    let names: HashSet<_> = listing.entries.iter().map(|entry| entry.name.clone()).collect();
    let longest =
        settings.get(&["skillListingMaxDescChars"]).as_u64().map_or(LONGEST_DESCRIPTION, |it| it as usize);
    for entry in &mut listing.entries {
        entry.alias.take_if(|alias| names.contains(alias));
        entry.faults.retain(|fault| !matches!(fault, Fault::LongDescription { .. }));
        if let Some(place) = overridden(entry, &["name-only"]) {
            entry.lose(Fit::Omitted, Fault::NameOnly { setting: "skillOverrides", place: place.quote() });
            write_bare(entry);
        } else {
            write_whole(entry, longest);
        }
    }
    let limit = limit(environment, &settings, &mut listing);
    fit(&mut listing, limit, environment);
    listing.text = listing.lines();
    listing.problems.extend(settings.problems);
    listing
}

/// Slash commands are listed as skills are.
fn commands(listing: &mut Listing, home: &Path, place: Place) -> Vec<Entry> {
    let root = home.join("commands");
    let files = WalkDir::new(&root).follow_links(true).sort_by_file_name().into_iter().flatten();
    let command = |file: PathBuf| {
        let name = file.strip_prefix(&root).ok()?.to_str()?.strip_suffix(".md")?.replace(['/', '\\'], ":");
        let (entry, fault) = Entry { name, file, place, ..Entry::default() }.read(read);
        Some((Entry { alias: None, ..entry }, fault))
    };
    listing.accept(files.filter(|it| it.file_type().is_file()).filter_map(|it| command(it.into_path())))
}

/// The name and folder of each plugin that is enabled, or that lies in the global skills folder.
fn plugins(environment: &AgentEnvironment, settings: &Layers, own: &Path) -> Vec<(String, PathBuf)> {
    let installed = Layers::read([own.join("plugins/installed_plugins.json")]);
    let applies = |install: &&serde_json::Value| {
        install["projectPath"]
            .as_str()
            .is_none_or(|path| environment.project.as_deref() == Some(Path::new(path)))
    };
    let mut folders = Vec::new();
    for (id, _) in settings.all(&["enabledPlugins"]).filter_map(|(it, _)| it.as_object()).flatten() {
        let install = installed.items(&["plugins", id]).map(|(install, _)| install).find(applies);
        if settings.get(&["enabledPlugins", id]) == true
            && let Some(folder) = install.and_then(|install| install["installPath"].as_str())
        {
            folders.push((id.split('@').next().map(String::from), PathBuf::from(folder)));
        }
    }
    folders.extend(children(&own.join("skills")).into_iter().map(|folder| (None, folder)));
    let named = |(id, folder): (Option<String>, PathBuf)| {
        let manifest = Layers::read([folder.join(".claude-plugin/plugin.json")]);
        Some((manifest.get(&["name"]).as_str().map(String::from).or(id)?, folder))
    };
    folders.into_iter().filter_map(named).collect()
}

fn label(entry: &Entry) -> String {
    match &entry.alias {
        Some(alias) => format!("- {} ({alias})", entry.name),
        None => format!("- {}", entry.name),
    }
}

/// The budget counts columns, so a Chinese character costs two.
fn write_bare(entry: &mut Entry) {
    entry.text = label(entry);
    entry.cost = entry.text.width();
}

fn write_whole(entry: &mut Entry, longest: usize) {
    let description = shortened(&entry.description, longest, "…");
    if description != entry.description {
        entry.lose(Fit::Cut, Fault::LongDescription { limit: longest });
    }
    entry.text = format!("{}: {description}", label(entry));
    entry.cost =
        label(entry).width() + 2 + entry.measured.map_or(description.width(), |it| it.length.min(longest));
}

/// A share of the model's context window, in characters.
fn limit(environment: &AgentEnvironment, settings: &Layers, listing: &mut Listing) -> usize {
    let model = environment
        .model
        .as_deref()
        .or(environment.variable("ANTHROPIC_MODEL"))
        .or(settings.get(&["model"]).as_str());
    let model = model.unwrap_or(RULES.models[0]);
    listing.model = Some(model.to_owned());
    let fixed = environment.variable("SLASH_COMMAND_TOOL_CHAR_BUDGET").and_then(|it| it.parse().ok());
    if let Some(limit) = environment.budget.or(fixed.filter(|limit| *limit > 0)) {
        return limit;
    }
    if !RULES.models.contains(&model) && !["default", "opus", "sonnet", "haiku"].contains(&model) {
        let message = phrase!("The budget for {model} was not measured, so it is that of a similar model.");
        listing.problems.push(problem!(Code::UnknownModel, message, "", model = model).note());
    }
    let window = match (pattern!(r"-[34]\b").is_match(model), model.ends_with("[1m]")) {
        (true, false) => 200_000.0 * 4.0,
        (true, true) => 1_000_000.0 * 4.0,
        (false, _) => 1_000_000.0 * 3.0,
    };
    (window * settings.get(&["skillListingBudgetFraction"]).as_f64().unwrap_or(0.01)) as usize
}

/// Every name stays. Descriptions are kept whole or not at all: the agent's own, the most used, then in order.
fn fit(listing: &mut Listing, limit: usize, environment: &AgentEnvironment) {
    let total =
        |entries: &[Entry]| entries.iter().map(|entry| entry.cost + 1).sum::<usize>().saturating_sub(1);
    let wanted = total(&listing.entries);
    if wanted > limit {
        let history = Layers::read([environment.path("CLAUDE_CONFIG_DIR", "").join(".claude.json")]);
        let usage = |entry: &Entry| {
            let record = history.get(&["skillUsage", &entry.name]);
            let weeks =
                (environment.now as f64 - record["lastUsedAt"].as_f64().unwrap_or(0.0) / 1000.0) / 604_800.0;
            record["usageCount"].as_f64().unwrap_or(0.0) * 0.5_f64.powf(weeks).max(0.1)
        };
        let is_protected = |it: &Entry| it.place == Place::Builtin && !COMMANDS.contains(&&*it.name);
        let extra = |entry: &Entry| entry.cost - label(entry).width();
        let mut yielding: Vec<_> =
            listing.entries.iter_mut().filter(|it| !is_protected(it) && extra(it) > 0).collect();
        yielding.sort_by(|a, b| usage(b).total_cmp(&usage(a)));
        let mut room = (limit + yielding.iter().map(|it| extra(it)).sum::<usize>()).saturating_sub(wanted);
        for entry in yielding {
            if extra(entry) <= room {
                room -= extra(entry);
            } else {
                entry.lose(Fit::Dropped, Fault::DescriptionDropped);
                write_bare(entry);
            }
        }
        let message = phrase!(
            "Claude Code favours the skills that were used lately, so which descriptions it keeps changes with use."
        );
        listing.problems.push(problem!(Code::Varies, message, "").note());
    }
    listing.budget =
        Some(Budget { limit, used: total(&listing.entries), wanted, unit: BudgetUnit::Characters });
}
