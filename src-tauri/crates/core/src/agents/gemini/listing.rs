//! What Gemini CLI lists to its model.

use crate::agents::environment::{AgentEnvironment, Layers};
use crate::agents::listing::{
    Entry, Fault, Listing, Measured, Place, Reading, Rules, Search, UNKNOWN, Winner, is_dotted, verbatim,
    yaml,
};
use crate::api::Code;
use crate::config::paths::resolve;
use crate::storage::files::children;
use skillyard_skill::Quotable;
use std::path::{Path, PathBuf};

pub const RULES: Rules = Rules {
    title: "Gemini CLI",
    version: "0.72.0",
    models: &[],
    budget_setting: None,
    longest_description: None,
    search: Search {
        depth: 1,
        takes_root: true,
        skips: |name| is_dotted(name) || name == "node_modules",
        read,
    },
    list,
};

/// For when the program, which has them beside it, is not on the PATH.
pub const BUILTIN: [Measured; 2] = [
    Measured { name: "skill-creator", length: 230, tokens: 61 },
    Measured { name: "antigravity-support", length: 273, tokens: 72 },
];

fn read(bytes: &[u8], _: &str) -> Result<Reading, Fault> {
    let text = skillyard_skill::decode(bytes).text;
    let start = pattern!(r"\A---[ \t]*\r?\n").find(&text).ok_or(Fault::NoHeader)?.end();
    let end = pattern!(r"\r?\n---[ \t]*(?:\r?\n|\z)").find_at(&text, start).ok_or(Fault::UnclosedHeader)?;
    let source = &text[start..end.start()];
    let header = yaml::parse_as_js_yaml(&format!("{source}\n")).unwrap_or_default();
    let field = |key| header.get(key)?.text().map(String::from);
    let (name, description) = field("name").zip(field("description")).map_or_else(|| by_lines(source), Ok)?;
    Ok(verbatim(name.replace([':', '\\', '/', '<', '>', '*', '?', '"', '|'], "-"), description))
}

/// Where YAML fails, it takes the last lines that start with the two keys, at any depth.
fn by_lines(header: &str) -> Result<(String, String), Fault> {
    let mut name = None;
    let mut description = None;
    let mut lines = header.lines().peekable();
    let keyed = pattern!(r"(?i)\A([ \t]*)(name|description)[ \t]*:(.*)");
    while let Some(line) = lines.next() {
        let Some((_, [indent, key, value])) = keyed.captures(line).map(|it| it.extract()) else { continue };
        if key.eq_ignore_ascii_case("name") {
            name = Some(unquoted(value.trim()));
            continue;
        }
        let goes_on = |line: &&str| {
            let other_key = pattern!(r"\A([ \t]*)[a-zA-Z0-9_-]+[ \t]*:").captures(line);
            !(line.trim().is_empty()
                || line.trim_start().starts_with('#')
                || keyed.is_match(line)
                || other_key.is_some_and(|it| it[1].len() <= indent.len()))
        };
        let first = Some(value.trim()).filter(|value| !pattern!(r"\A([>|][-+]?)?\z").is_match(value));
        let parts = first.into_iter().chain(std::iter::from_fn(|| lines.next_if(goes_on)).map(str::trim));
        description = Some(unquoted(&parts.collect::<Vec<_>>().join(" ")));
    }
    Ok((name.ok_or(Fault::NoName)?, description.ok_or(Fault::NoDescription)?))
}

fn unquoted(text: &str) -> String {
    let inside = ['"', '\''].into_iter().find_map(|quote| text.strip_prefix(quote)?.strip_suffix(quote));
    inside.unwrap_or(text).to_owned()
}

fn list(environment: &AgentEnvironment) -> Listing {
    let home = environment.variable("GEMINI_CLI_HOME").map_or(environment.home.clone(), PathBuf::from);
    let own = home.join(".gemini");
    let mut settings = Layers::read([own.join("settings.json")]);
    let trust = environment.project.as_ref().and_then(|project| trust(environment, &settings, &own, project));
    if let Some(project) =
        environment.project.as_ref().filter(|it| trust != Some(false) && **it != resolve(&home))
    {
        settings.add_file(&project.join(".gemini/settings.json"));
    }

    let mut listing = Listing::default();
    let bundled = bundled(environment);
    if bundled.is_none() {
        listing.entries.extend(BUILTIN.map(Entry::builtin));
    }
    let mut roots = Vec::from_iter(bundled.map(|root| (root, Place::Builtin)));
    roots.extend(extensions(environment, &own).map(|folder| (folder.join("skills"), Place::Global)));
    for (base, place) in [(Some(&home), Place::Global), (environment.project.as_ref(), Place::Project)] {
        roots.extend(
            base.iter()
                .flat_map(|base| [".gemini/skills", ".agents/skills"].map(|it| (base.join(it), place))),
        );
    }
    for (root, place) in roots {
        let mut found = listing.search(environment, root, place, RULES.search);
        found.sort_by(|a, b| (b.folder() == b.root, b.folder()).cmp(&(a.folder() == a.root, a.folder())));
        listing.entries.extend(found);
    }
    if trust == Some(false) {
        listing.hide(|entry| (entry.place == Place::Project).then_some(Fault::Untrusted));
    } else if trust.is_none() {
        let in_project = listing.entries.iter_mut().filter(|entry| entry.place == Place::Project);
        in_project.for_each(|entry| entry.faults.push(Fault::AwaitsTrust));
    }
    listing.keep_each_name_once(Winner::Last);
    let all_off = settings.turned_off(&["skills", "enabled"]);
    listing.hide(|entry| {
        let names_it = |name: &str| name.to_lowercase() == entry.name.to_lowercase();
        let disabled =
            settings.items(&["skills", "disabled"]).find(|(name, _)| name.as_str().is_some_and(names_it));
        let off = all_off.clone().map(|place| ("skills.enabled", place));
        let (setting, place) = off.or(disabled.map(|(_, place)| ("skills.disabled", place.clone())))?;
        Some(Fault::TurnedOff { setting, place: place.quote() })
    });
    listing.write_as_xml(|entry| entry.measured.map_or(entry.file.display().to_string(), |_| UNKNOWN.into()));
    if listing.entries.iter().filter(|entry| entry.place != Place::Builtin).count() > 1 {
        let message = phrase!(
            "Gemini CLI does not sort the skills of a folder, so their order can vary from run to run."
        );
        listing.problems.push(problem!(Code::Varies, message, "").note());
    }
    listing.problems.extend(settings.problems);
    listing
}

/// None until the user has answered Gemini CLI's question. The longest rule that covers the project decides.
fn trust(environment: &AgentEnvironment, settings: &Layers, own: &Path, project: &Path) -> Option<bool> {
    match (environment.variable("GEMINI_RESTRICTED_MODE"), environment.variable("GEMINI_CLI_TRUST_WORKSPACE"))
    {
        (Some("true"), _) | (_, Some("false")) => return Some(false),
        (_, Some("true")) => return Some(true),
        _ if settings.turned_off(&["security", "folderTrust", "enabled"]).is_some() => return Some(true),
        _ => {}
    }
    let file = environment.variable("GEMINI_CLI_TRUSTED_FOLDERS_PATH").map(PathBuf::from);
    let rules = Layers::read([file.unwrap_or_else(|| own.join("trustedFolders.json"))]);
    let covering = rules.get(&[]).as_object()?.iter().filter(|(path, level)| {
        let folder = Path::new(path).ancestors().nth(usize::from(**level == "TRUST_PARENT"));
        folder.is_some_and(|folder| project.starts_with(resolve(folder)))
    });
    covering.max_by_key(|(path, _)| path.len()).map(|(_, level)| level != "DO_NOT_TRUST")
}

fn bundled(environment: &AgentEnvironment) -> Option<PathBuf> {
    let programs = std::env::split_paths(environment.variable("PATH")?).map(|folder| folder.join("gemini"));
    let program = programs.into_iter().find(|program| program.is_file())?;
    Some(resolve(&program).with_file_name("builtin")).filter(|folder| folder.is_dir())
}

/// The folders of the extensions that are on here. Of an extension's rules, the last that covers the folder decides.
fn extensions(environment: &AgentEnvironment, own: &Path) -> impl Iterator<Item = PathBuf> {
    let enablement = Layers::read([own.join("extensions/extension-enablement.json")]);
    let here = environment.project.as_ref().unwrap_or(&environment.home);
    children(&own.join("extensions")).into_iter().filter(move |folder| {
        let manifest = Layers::read([folder.join("gemini-extension.json")]);
        let Some(name) = manifest.get(&["name"]).as_str() else { return false };
        let covers = |rule: &&str| match rule.trim_start_matches('!').strip_suffix('*') {
            Some(parent) => here.starts_with(parent),
            None => here == Path::new(rule.trim_start_matches('!')),
        };
        let keys = [name, "overrides"];
        let rules = enablement.items(&keys).filter_map(|(rule, _)| rule.as_str());
        rules.filter(covers).last().is_none_or(|rule| !rule.starts_with('!'))
    })
}
