//! What the pages name without running it: commands in a sentence, make's targets, cargo's packages, and links.

use super::page::{self, Page, calls};
use crate::support::*;
use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

/// Each call of a program in a block or a sentence, with a page that has it.
fn mentions() -> BTreeMap<Vec<String>, String> {
    let mut found = BTreeMap::new();
    for Page { path, commands, inline_code, .. } in page::all() {
        let lines = commands.into_iter().map(|command| command.text).chain(inline_code);
        for line in lines.filter(|line| shell_words::split(line).is_ok()) {
            found.extend(calls(&line).into_iter().map(|call| (call, path.clone())));
        }
    }
    found
}

#[test]
fn the_parser_knows_each_command_in_a_sentence() {
    let mut parser = skillyard_cli::command();
    let mut found = BTreeMap::new();
    for page in page::all() {
        for code in &page.inline_code {
            // Where it is plain from the sentence, pages leave the program's name out.
            let is_command =
                code.split_once(' ').is_some_and(|(first, _)| parser.find_subcommand(first).is_some());
            let arguments = code.strip_prefix("skillyard ").or(is_command.then_some(code));
            found.extend(arguments.map(|arguments| (arguments.to_owned(), page.path.clone())));
        }
    }
    assert!(found.contains_key("doctor --fix"));
    let faults = found.iter().filter_map(|(arguments, path)| {
        let words = arguments.split(' ').take_while(|word| !["--", "COMMAND", "--help"].contains(word));
        let words = words.map(|word| match word {
            "N" | "ID" => "1",
            _ => word.split("\\|").next().unwrap(),
        });
        // With --help, missing arguments are no fault. A sentence may also name a flag without its value.
        let error = parser
            .try_get_matches_from_mut(["skillyard"].into_iter().chain(words).chain(["--help"]))
            .err()?;
        let is_known = !error.use_stderr() || error.to_string().contains("a value is required");
        (!is_known).then(|| format!("{path}: `{arguments}`: {error}"))
    });
    let faults: String = faults.collect();
    assert!(faults.is_empty(), "{faults}");
}

#[test]
fn the_makefile_has_each_target() {
    let makefile = fs::read_to_string(format!("{REPOSITORY}/Makefile")).unwrap();
    for (call, path) in mentions().iter().filter(|(call, _)| call[0] == "make") {
        for target in call[1..].iter().filter(|word| !word.contains('=') && !word.starts_with('-')) {
            assert!(makefile.contains(&format!("\n{target}:")), "{path}: there is no `make {target}`");
        }
    }
}

#[test]
fn cargo_has_each_package_example_and_test() {
    for (call, path) in mentions().iter().filter(|(call, _)| call[0] == "cargo") {
        let value = |flag: &str| call.iter().skip_while(|word| *word != flag).nth(1);
        let package = value("-p").map_or(".".into(), |name| name.replace("skillyard-", "src-tauri/crates/"));
        let has = |file: String| Path::new(REPOSITORY).join(&package).join(file).exists();
        let is_there = has("Cargo.toml".into())
            && value("--example").is_none_or(|name| has(format!("examples/{name}.rs")))
            && value("--test")
                .is_none_or(|name| has(format!("tests/{name}.rs")) || has(format!("tests/{name}")));
        assert!(is_there, "{path}: `{}` names something that is not there", call.join(" "));
    }
}

#[test]
fn each_link_leads_somewhere() {
    let mut broken = Vec::new();
    for page in page::all() {
        for link in page.links.iter().filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let from = Path::new(&page.path);
            let target = if file.is_empty() { from.into() } else { from.with_file_name(file) };
            let has_anchor = || Page::read(target.to_str().unwrap()).anchors.iter().any(|it| it == anchor);
            if !Path::new(REPOSITORY).join(&target).exists() || !(anchor.is_empty() || has_anchor()) {
                broken.push(format!("{}: {link}", page.path));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn the_readme_leads_to_every_page() {
    let links = Page::read("README.md").links;
    for page in page::all().iter().filter(|page| page.path != "README.md") {
        assert!(links.contains(&page.path), "the README does not name {}", page.path);
    }
}
