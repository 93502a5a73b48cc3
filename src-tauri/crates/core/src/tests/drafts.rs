use super::*;
use crate::api;

fn publish_rota() -> api::Publish {
    api::Publish { name: "rota".into(), ..Default::default() }
}

#[test]
fn a_save_never_overwrites_what_was_changed_outside() {
    let world = World::with_rota();
    let file = world.edit("rota");
    let read = api::ReadFile { skill: "rota".into(), path: "SKILL.md".into(), version: Some("draft".into()) };
    let save = |expected| api::SaveFile {
        name: "rota".into(),
        path: "SKILL.md".into(),
        text: "Typed.\r\n".into(),
        expected,
    };
    let seen = world.run(read.clone()).hash;
    world.write(&file, "From another editor.");
    assert_eq!(world.refused(save(Some(seen))).code, "changed_outside");
    let saved = world.run(save(None)).hash;
    assert_eq!((world.read(&file), world.run(read).hash), ("Typed.\r\n".into(), saved));
    let earlier = world.git("yard/library.git", &["show", "refs/snapshots/drafts~:drafts/rota/SKILL.md"]);
    assert_eq!(earlier, "From another editor.");
}

#[test]
fn files_are_added_renamed_and_deleted_and_each_can_be_undone() {
    let world = World::with_rota();
    world.edit("rota");
    world.write("plan.sh", "exit\n");
    let (name, files) = (|| "rota".to_owned(), || world.files("yard/drafts/rota"));
    let mut states = vec![files()];
    world.run(api::AddFile {
        name: name(),
        path: "bin/plan.sh".into(),
        from: Some("plan.sh".into()),
        base64: None,
    });
    world.run(api::SetExecutable { name: name(), path: "bin/plan.sh".into(), on: true });
    states.extend([files(), files()]);
    world.run(api::RenameFile { name: name(), path: "bin".into(), to: "scripts".into() });
    #[cfg(unix)]
    assert!(world.is_executable("yard/drafts/rota/scripts/plan.sh"));
    assert!(!world.at("yard/drafts/rota/bin").exists());
    states.push(files());
    world.run(api::DeleteFile { name: name(), path: "scripts".into() });
    assert_eq!(files(), states[0]);
    while let Some(state) = states.pop() {
        world.undo();
        assert_eq!(files(), state);
    }
}

#[test]
fn no_path_leads_out_of_a_draft_or_onto_another_file() {
    let world = World::with_rota();
    world.edit("rota");
    world.link("yard/drafts/rota/out", world.at("source"));
    let before = world.files("");
    for path in ["../x", "/etc/x", "a/../../x", "", ".git/config", "out/x"] {
        let save = api::SaveFile { name: "rota".into(), path: path.into(), ..Default::default() };
        assert_eq!(world.refused(save).code, "invalid_path", "{path}");
    }
    for path in ["SKILL.md", "skill.md", "SKILL.md/x"] {
        assert_eq!(
            world.refused(api::AddFile { name: "rota".into(), path: path.into(), ..Default::default() }).code,
            "exists"
        );
    }
    assert_eq!(
        world.refused(api::DeleteFile { name: "rota".into(), path: "SKILL.md".into() }).code,
        "no_skill_file"
    );
    assert_eq!(world.files(""), before);
}

#[test]
fn a_draft_is_published_only_if_changed_sound_and_as_previewed() {
    let world = World::with_rota();
    let file = world.edit("rota");
    assert_eq!(world.refused(publish_rota()).code, "unchanged");
    world.write(&file, format!("\u{feff}{}", skill_text("rota", "Weekly.")));
    assert_eq!(world.refused(publish_rota()).code, "unchanged", "a byte order mark is no edit");
    world.write(&file, "---\nname: rota\n");
    let refusal = world.refused(publish_rota());
    assert_eq!((&*refusal.code.to_string(), refusal.line), ("unclosed_header", Some(1)));
    world.write(&file, skill_text("other", "Weekly."));
    assert_eq!(world.refused(publish_rota()).code, "name_mismatch");

    world.write(&file, skill_text("rota", "Daily."));
    let preview = world.run(api::PreviewPublish { name: "rota".into(), ..Default::default() });
    assert_eq!((&*preview.version, preview.diff.files[0].added, preview.shadows.is_some()), ("1", 1, true));
    world.write(&file, skill_text("rota", "Hourly."));
    assert_eq!(
        world.refused(api::Publish { tree: Some(preview.tree), ..publish_rota() }).code,
        "draft_changed"
    );
    assert_eq!(world.seen("", "rota").unwrap(), "Weekly.");
}

#[test]
fn a_first_publish_takes_over_the_flags_of_what_it_shadows() {
    let world = World::with_rota();
    let imported = world.show("rota").skill;
    world.declare("old", &format!("rota@{}", imported.version));
    world.run(api::SetGlobal { skills: names(&["rota"]), on: false });
    world.declare("new", "rota");
    world.publish_body("rota", "Mine.");
    let seen = ["", "old", "new"].map(|scope| world.seen(scope, "rota"));
    assert_eq!(seen, [None, Some("Weekly.".into()), Some("Mine.".into())]);
    assert_eq!(world.show(&imported.id).skill.shadowed_by.unwrap(), "custom:rota");
}

#[test]
fn a_number_is_never_given_out_twice() {
    let world = World::with_rota();
    world.publish_body("rota", "One.");
    world.undo();
    assert_eq!(world.publish("rota").version, "2");
    world.run(api::Remove { skills: names(&["rota"]) });
    assert_eq!(world.publish_body("rota", "Again.").version, "3");
}

#[test]
fn a_rollback_takes_a_clean_draft_along_and_leaves_an_edited_one() {
    let world = World::with_rota();
    let rollback =
        |version: &str| api::Rollback { skill: "rota".into(), version: version.into(), notes: String::new() };
    world.publish_body("rota", "One.");
    world.publish_body("rota", "Two.");
    assert_eq!(world.refused(rollback("2")).code, "unchanged");
    world.run(rollback("1"));
    let file = world.edit("rota");
    assert_eq!(
        (world.seen("", "rota").unwrap(), world.read(&file)),
        ("One.".into(), skill_text("rota", "One."))
    );
    world.write(&file, "Unpublished.");
    assert_eq!(codes(&world.run(rollback("2")).outcome.warnings), ["draft_kept"]);
    assert_eq!((world.seen("", "rota").unwrap(), world.read(&file)), ("Two.".into(), "Unpublished.".into()));
}

#[test]
fn a_draft_is_tried_in_one_scope_only() {
    let world = World::with_rota();
    world.declare("app", "rota");
    let file = world.edit("rota");
    let trying = world.run(api::TryDraft { name: "rota".into(), on: true, project: Some("app".into()) });
    assert_eq!(codes(&trying.warnings), ["listed_as"]);
    world.replace(&file, "Weekly.", "Daily.");
    assert_eq!(["", "app"].map(|scope| world.seen(scope, "rota").unwrap()), ["Weekly.", "Daily."]);
    world.run(api::DiscardDraft { name: "rota".into() });
    assert_eq!(world.seen("app", "rota").unwrap(), "Weekly.");
    world.undo();
    assert_eq!(world.seen("app", "rota").unwrap(), "Daily.");
}

#[test]
fn a_draft_outlives_the_skill_that_it_is_based_on() {
    let world = World::with_rota();
    world.replace(&world.edit("rota"), "Weekly.", "Daily.");
    world.run(api::RemoveSource { source: "source".into() });
    assert_eq!((&*world.list()[0].version, world.seen("", "rota")), ("draft", None));
    world.publish("rota");
    assert_eq!(world.seen("", "rota").unwrap(), "Daily.");
}
