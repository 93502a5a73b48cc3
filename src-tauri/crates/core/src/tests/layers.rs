//! The shape of the core, read from its source. `docs/development/architecture.md` has the reasons.

use regex::Regex;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use walkdir::WalkDir;

const LAYERS: [&[&str]; 8] = [
    &["api", "config"],
    &["storage"],
    &["agents"],
    &["library"],
    &["deploy"],
    &["write"],
    &["features"],
    &["app"],
];

/// The code of each module, by its path.
type Modules = BTreeMap<Vec<String>, String>;

fn parts(path: &str) -> Vec<String> {
    path.split("::").map(|part| part.trim().to_owned()).collect()
}

fn modules_of_the_core() -> Modules {
    let top = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut modules = Modules::new();
    for file in WalkDir::new(&top).into_iter().map(|entry| entry.unwrap().into_path()) {
        let inside = file.strip_prefix(&top).unwrap().with_extension("");
        let names = inside.iter().map(|name| name.to_str().unwrap().to_owned());
        let path: Vec<_> = names.filter(|name| name != "mod").collect();
        let is_product = path != ["lib"] && !path.contains(&"tests".to_owned());
        if is_product && file.extension().is_some_and(|extension| extension == "rs") {
            let text = std::fs::read_to_string(file).unwrap();
            let code: Vec<_> = text.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
            modules.insert(path, code.join("\n"));
        }
    }
    modules
}

/// Every path from `crate::` or `super::` in a module, made absolute.
fn paths_named(module: &[String], code: &str) -> Vec<Vec<String>> {
    let mut paths = Vec::new();
    for found in pattern!(r"\b(crate|super(?:::super)*)((?:::\w+)*)(?:::\{([^}]*)\})?").captures_iter(code) {
        let steps_up = if &found[1] == "crate" { module.len() } else { parts(&found[1]).len() };
        let start = [&module[..module.len().saturating_sub(steps_up)], &parts(&found[2])[1..]].concat();
        match found.get(3) {
            Some(list) => {
                paths.extend(list.as_str().split(',').map(|item| [start.clone(), parts(item)].concat()))
            }
            None => paths.push(start),
        }
    }
    paths
}

fn layer_of(path: &[String]) -> Option<usize> {
    // The crate's root passes on these too.
    let top = match path.first()?.as_str() {
        "Library" => "library",
        "Relay" | "run" => "features",
        "Yard" | "Service" | "Runnable" => "app",
        top => top,
    };
    LAYERS.iter().position(|layer| layer.contains(&top))
}

fn upward_uses(modules: &Modules) -> Vec<String> {
    let mut faults = Vec::new();
    for (module, code) in modules {
        let own = layer_of(module).unwrap_or_else(|| panic!("{module:?} is in no layer"));
        for path in paths_named(module, code) {
            if layer_of(&path).is_some_and(|layer| layer > own) {
                faults.push(format!("{} uses {}", module.join("::"), path.join("::")));
            }
        }
    }
    faults
}

fn feature_of(path: &[String]) -> Option<&String> {
    path.get(1).filter(|_| path[0] == "features")
}

/// Those that remain when the features that use no other are taken away, again and again.
fn features_in_cycles(modules: &Modules) -> Vec<String> {
    let mut uses = BTreeMap::<String, BTreeSet<String>>::new();
    for (module, code) in modules {
        let Some(feature) = feature_of(module) else { continue };
        let paths = paths_named(module, code);
        let others = paths.iter().filter_map(|path| feature_of(path)).filter(|other| *other != feature);
        uses.entry(feature.clone()).or_default().extend(others.cloned());
    }
    loop {
        let left: BTreeSet<_> = uses.keys().cloned().collect();
        uses.retain(|_, others| !others.is_disjoint(&left));
        if uses.len() == left.len() {
            return left.into_iter().collect();
        }
    }
}

fn reaches_into_features(modules: &Modules) -> Vec<String> {
    let mut faults = Vec::new();
    for inner in modules.keys().filter(|path| feature_of(path).is_some() && path.len() == 3) {
        let mention = format!("{}::{}::", inner[1], inner[2]);
        for (module, code) in modules {
            let is_stranger = feature_of(module).is_some_and(|feature| *feature != inner[1]);
            if is_stranger && code.contains(&mention) {
                faults.push(format!("{} uses {}", module.join("::"), inner.join("::")));
            }
        }
    }
    faults
}

/// An `impl` block belongs in its type's module, or in a file inside that.
fn stray_methods(modules: &Modules) -> Vec<String> {
    let mut faults = Vec::new();
    for (module, code) in modules.iter().filter(|(module, _)| module[0] != "api") {
        for found in pattern!(r"(?m)^impl(?:<.*?>)? (?:\w+::)*(\w+)(?:<.*>)? \{").captures_iter(code) {
            let definition = Regex::new(&format!(r"\b(struct|enum) {}\b", &found[1])).unwrap();
            let mut around = (1..=module.len()).filter_map(|depth| modules.get(&module[..depth]));
            if !around.any(|code| definition.is_match(code)) {
                faults.push(format!("{} has methods of {}", module.join("::"), &found[1]));
            }
        }
    }
    faults
}

#[test]
fn the_core_keeps_its_shape() {
    let modules = modules_of_the_core();
    assert_eq!(upward_uses(&modules), [""; 0], "a layer uses only those before it");
    assert_eq!(features_in_cycles(&modules), [""; 0], "these features are in a cycle, or use one that is");
    assert_eq!(reaches_into_features(&modules), [""; 0], "a feature uses only another's mod.rs");
    assert_eq!(stray_methods(&modules), [""; 0], "make these functions, or move them to their type");
}

#[test]
fn each_kind_of_fault_is_found() {
    let modules = [
        ("storage::repo", "use crate::{Result, Yard};\nuse super::super::write::Call;"),
        ("features::runs", "use crate::features::{preview, skills};\nimpl Call<'_> {"),
        ("features::preview::show", "fn show() { crate::features::runs::plan::new() }"),
        ("features::runs::plan", "struct Plan;\nimpl Plan {"),
        ("features::skills", "use crate::library::Library;"),
    ];
    let modules = Modules::from(modules.map(|(path, code)| (parts(path), code.to_owned())));
    assert_eq!(upward_uses(&modules), ["storage::repo uses Yard", "storage::repo uses write::Call"]);
    assert_eq!(features_in_cycles(&modules), ["preview", "runs"]);
    assert_eq!(reaches_into_features(&modules), ["features::preview::show uses features::runs::plan"]);
    assert_eq!(stray_methods(&modules), ["features::runs has methods of Call"]);
}
