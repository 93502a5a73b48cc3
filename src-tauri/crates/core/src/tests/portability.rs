//! Names, paths and execute bits that must mean the same on every system.

use super::*;
use crate::api;
use crate::storage::files::{Listing, leads_out, require_fit, unportable};

fn add_file(path: &str) -> api::AddFile {
    api::AddFile { name: "rota".into(), path: path.into(), ..Default::default() }
}

#[test]
fn names_that_a_system_cannot_hold_are_warned_of_everywhere_and_refused_there() {
    let blob = World::new().yard.library.repo.write(b"", false).unwrap();
    for (paths, code) in [
        (["README.md", "readme.md"], Some("twin_names")),
        (["Docs/a", "docs/b"], Some("twin_names")),
        (["caf\u{e9}", "cafe\u{301}/menu"], Some("twin_names")),
        (["a/nul.txt", "b"], Some("reserved_name")),
        (["docs/a", "docs/b"], None),
    ] {
        let files = Listing::from(paths.map(|path| (path.to_owned(), blob.clone())));
        assert_eq!(codes(&Vec::from_iter(unportable(&files))), Vec::from_iter(code), "{paths:?}");
        let is_refused = match code {
            Some("twin_names") => !cfg!(target_os = "linux"),
            code => code.is_some() && cfg!(windows),
        };
        assert_eq!(require_fit(&files).is_err(), is_refused, "{paths:?}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn linux_keeps_such_files_and_warns_at_import_and_before_publishing() {
    let world = World::new();
    world.skill("source", "rota", "Weekly.");
    for file in ["A.md", "a.md", "why?.md"] {
        world.write(format!("source/rota/{file}"), file);
    }
    let warnings = world.run(api::ScanSource { source: "./source".into() }).warnings;
    assert_eq!(codes(&warnings), ["twin_names", "reserved_name"]);
    world.install("source");
    assert_eq!(world.files(".claude/skills/rota"), world.files("source/rota"));
    world.write(world.edit("rota"), skill_text("rota", "Daily."));
    let problems = world.run(api::PreviewPublish { name: "rota".into(), ..Default::default() }).problems;
    assert_eq!(codes(&problems), ["twin_names", "reserved_name"]);
    world.publish("rota");
    assert_eq!(world.seen("", "rota").unwrap(), "Daily.");
}

#[test]
fn a_draft_gets_no_twin_of_a_file_or_folder_but_a_name_may_change_case() {
    let world = World::with_rota();
    world.edit("rota");
    world.run(add_file("docs/caf\u{e9}.md"));
    for path in ["Docs/other.md", "docs/cafe\u{301}.md", "docs/CAF\u{c9}.md", "DOCS"] {
        assert_eq!(world.refused(add_file(path)).code, "exists", "{path}");
    }
    let before = world.files("yard/drafts/rota");
    world.run(api::RenameFile { name: "rota".into(), path: "docs".into(), to: "Docs".into() });
    let paths: Vec<_> =
        crate::library::drafts::read_draft(&world.yard.library, "rota").unwrap().0.into_keys().collect();
    assert_eq!(paths, ["Docs/caf\u{e9}.md", "SKILL.md"]);
    world.undo();
    assert_eq!(world.files("yard/drafts/rota"), before);
}

#[test]
fn two_skills_never_share_a_draft_s_folder_or_a_link() {
    let world = World::new();
    let new = |name: &str| api::NewSkill { name: name.into(), ..Default::default() };
    world.run(new("straße"));
    assert_eq!(world.refused(new("strasse")).code, "twin_names");

    // What macOS would show under the second name.
    crate::storage::files::create_parent(&world.at(".claude/skills/strasse")).unwrap();
    crate::storage::files::link_folder(
        &world.yard.library.config.draft("straße"),
        &world.at(".claude/skills/strasse"),
    )
    .unwrap();
    world.skill("source", "strasse", "Another.");
    let add = api::Add { source: "./source".into(), install: true, ..Default::default() };
    assert_eq!(world.refused(add).code, "in_the_way");
}

#[test]
fn a_path_with_a_drive_leads_out() {
    assert!(["C:/skills", "c:skills", r"a\b", "/a", "a/../.."].into_iter().all(leads_out));
    assert!(!leads_out("skills/rota"));
}

#[test]
fn a_version_from_git_keeps_its_id_and_its_draft_is_no_change() {
    let upstream = Upstream::new();
    let git = |arguments: &[&str]| upstream.0.git("acme", arguments);
    upstream.0.write("acme/skills/rota/module.py", "#!/usr/bin/env python3\n");
    upstream.0.write("acme/skills/rota/run", "exit\n");
    git(&["add", "--all"]);
    git(&["update-index", "--chmod=+x", "skills/rota/run"]);
    git(&["commit", "--quiet", "--message", "Scripts"]);
    let world = World::new();
    world.run(api::Add { source: upstream.url(), ..Default::default() });
    assert_eq!(world.show("rota").tree, git(&["rev-parse", "HEAD:skills/rota"]).trim());
    world.edit("rota");
    assert!(!world.show("rota").skill.draft_changed);
}

#[test]
fn a_path_of_over_260_characters_is_imported_linked_and_edited() {
    let world = World::new();
    let path = format!("{}notes.md", "a-folder-with-a-rather-long-name/".repeat(9));
    world.skill("source", "rota", "Weekly.");
    world.write(format!("source/rota/{path}"), "Deep.");
    world.install("source");
    world.publish_body("rota", "Daily.");
    assert_eq!(world.read(format!(".claude/skills/rota/{path}")), "Deep.");
    assert_eq!(world.show("rota").files, ["SKILL.md", &path]);
    assert_eq!(world.doctor(), []);
}
