//! The folders that agents have worked in, by their own settings.

use crate::files::{decode, read_settings, resolve};
use crate::{Config, jsonc};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// With the folder that the command was given in. Settings that cannot be read name none.
pub fn worked_in(config: &Config) -> BTreeSet<PathBuf> {
    let home_of = |variable: &str, usual: &str| match config.env.get(variable).filter(|it| !it.is_empty()) {
        Some(moved) => config.absolute(Path::new(moved)),
        None => config.user_home.join(usual),
    };
    let gemini = home_of("GEMINI_CLI_HOME", "").join(".gemini");
    let mut named = keys_in(&home_of("CLAUDE_CONFIG_DIR", "").join(".claude.json"), "/projects");
    named.extend(keys_in(&gemini.join("projects.json"), "/projects"));
    named.extend(keys_in(&gemini.join("trustedFolders.json"), ""));
    named.extend(codex_projects(&home_of("CODEX_HOME", ".codex").join("config.toml")).unwrap_or_default());

    let here = config.cwd.ancestors().find(|folder| folder.join(".git").exists()).unwrap_or(&config.cwd);
    let named = named.into_iter().map(PathBuf::from).chain([here.to_owned(), config.cwd.clone()]);
    let user_home = resolve(&config.user_home);
    let folders = named.filter(|path| path.is_absolute() && path.is_dir()).map(|path| resolve(&path));
    folders.filter(|path| *path != user_home && !path.starts_with(&config.home)).collect()
}

fn keys_in(file: &Path, pointer: &str) -> Vec<String> {
    let value = read_settings(file).ok().and_then(|bytes| jsonc::read(&bytes).ok()).unwrap_or_default();
    value
        .pointer(pointer)
        .and_then(|it| it.as_object())
        .into_iter()
        .flat_map(|it| it.keys())
        .cloned()
        .collect()
}

fn codex_projects(file: &Path) -> Option<Vec<String>> {
    let settings: toml::Table = decode(&read_settings(file).ok()?)?.parse().ok()?;
    Some(settings.get("projects")?.as_table()?.keys().cloned().collect())
}
