use super::*;
use crate::api;

const COPY: &str = "app/.agents/skills/rota/SKILL.md";

fn vendor(off: bool) -> api::VendorSkills {
    api::VendorSkills { project: "app".into(), skills: vec![], off }
}

fn work_tree(world: &World) -> Vec<(std::path::PathBuf, String)> {
    world.files("app").into_iter().filter(|(path, _)| !path.starts_with(".git")).collect()
}

/// The project `app` has version 1 of the user's own `rota`, with a script and a log.
fn author() -> World {
    let author = World::new();
    author.run(api::NewSkill { name: "rota".into(), ..Default::default() });
    author.write("yard/drafts/rota/run", "echo hello\n");
    author.run(api::SetExecutable { name: "rota".into(), path: "run".into(), on: true });
    author.write("yard/drafts/rota/sample.log", "one\r\ntwo\n");
    author.publish_body("rota", "One.");
    author.run(api::SetGlobal { skills: names(&["rota"]), on: false });
    author.git("", &["init", "--quiet", "app"]);
    author.declare("app", "rota");
    author.write("app/.gitignore", "*.log\n");
    author.write("app/.gitattributes", "* text=auto eol=crlf\n");
    author.commit("app");
    author
}

#[test]
fn a_custom_skill_reaches_a_teammate_only_once_it_is_vendored() {
    let author = author();
    author.teammate().assert_check(&["version_unavailable"]);
    assert_eq!(author.teammate().refused(frozen()).code, "version_unavailable");
    author.fix(&author.project().problems[0]);
    author.assert_check(&[]);
    author.declare("app", "rota@1");
    author.commit("app");

    let teammate = author.teammate();
    teammate.run(api::NewSkill { name: "rota".into(), ..Default::default() });
    teammate.write("yard/drafts/rota/run.sh", "");
    teammate.publish_body("rota", "Another version 1.");
    for folder in ["app/.claude/skills/rota", "app/.agents/skills/rota"] {
        assert_eq!(teammate.files(folder), author.files("app/.claude/skills/rota"), "with no Skillyard");
    }
    teammate.run(frozen());
    assert!(teammate.is_clean());
    #[cfg(unix)]
    assert!(teammate.is_executable("app/.claude/skills/rota/run"));
    assert_eq!(teammate.seen("", "rota").unwrap(), "Another version 1.");
}

#[test]
fn the_copy_follows_a_publish_and_every_step_can_be_undone() {
    let author = author();
    let plain = work_tree(&author);
    author.run(vendor(false));
    let vendored = work_tree(&author);
    author.publish_body("rota", "Two.");
    assert!(author.read(COPY).contains("Two."));
    author.undo();
    assert_eq!(work_tree(&author), vendored);
    author.run(vendor(true));
    assert_eq!((work_tree(&author), author.is_clean()), (plain, true));
}

#[test]
fn a_changed_copy_is_reported_and_never_lost() {
    let author = author();
    author.run(vendor(false));
    author.replace(COPY, "One.", "By hand.");
    author.commit("app");
    author.assert_check(&["files_changed"]);
    assert_eq!(author.teammate().refused(frozen()).code, "files_changed");
    author.fix(&author.project().problems[0]);
    author.publish("rota");
    assert!(author.seen("app", "rota").unwrap() == "By hand." && author.read(COPY).contains("By hand."));
    author.replace(COPY, "By hand.", "Again.");
    author.run(api::UndeclareSkills { project: "app".into(), skills: names(&["rota"]) });
    assert!(author.read(author.set_aside()[0].path.join("SKILL.md")).contains("Again."));
    assert!(!author.at("app/.agents").exists() && !author.at("app/.claude").exists());
}

#[test]
fn git_takes_the_versions_own_files_whatever_ignores_them_and_no_local_file() {
    let author = author();
    author.write("yard/drafts/rota/.gitignore", "sample.log\n");
    author.publish("rota");
    author.write("app/.gitignore", ".claude\n");
    author.run(vendor(false));
    for top in [".claude", ".agents"] {
        author.write(format!("app/{top}/skills/rota/settings/.env"), "KEY=1");
    }
    author.assert_check(&[]);
    author.commit("app");
    let teammate = author.teammate();
    for top in [".claude", ".agents"] {
        let files: Vec<_> = teammate.files(&format!("app/{top}/skills/rota")).into_keys().collect();
        assert_eq!(files, [".gitignore", "SKILL.md", "run", "sample.log"].map(std::path::PathBuf::from));
    }
    teammate.write("app/.claude/skills/rota/notes.md", "Local.");
    teammate.write("app/.agents/skills/rota/notes.md", "Local.");
    assert_eq!(teammate.run(frozen()).failures, []);
}

#[test]
fn a_stage_takes_a_vendored_skill_from_agents_but_not_from_git() {
    let author = author();
    author.run(vendor(false));
    author.run(api::SetStage { project: "app".into(), stage: "bare".into(), ..Default::default() });
    author.commit("app");
    let stage = |stage: Option<&str>| {
        author.run(api::UseStage { project: "app".into(), stage: stage.map(Into::into) })
    };
    stage(Some("bare"));
    assert!(author.seen("app", "rota").is_none() && !author.at(COPY).exists() && author.is_clean());
    author.assert_check(&[]);
    stage(None);
    author.replace(COPY, "One.", "By hand.");
    assert!(!author.is_clean());
    author.run(api::Revert { skill: "rota".into(), ..Default::default() });

    stage(Some("bare"));
    author.run(api::ForgetProject { project: "app".into() });
    assert!(author.at(COPY).exists() && author.is_clean());
    assert!(!author.git("app", &["ls-files", "-t"]).contains("S "));
}

#[test]
fn a_vendored_skill_follows_the_lock_while_it_is_disabled() {
    let author = author();
    author.run(vendor(false));
    author.commit("app");
    assert_eq!(codes(&author.enable("rota", false).warnings), ["kept_in_git"; 2]);
    assert!(author.is_clean());
    author.publish_body("rota", "Two.");
    author.commit("app");
    assert_eq!(author.teammate().run(frozen()).failures, []);
}

#[test]
fn a_link_in_the_project_leads_no_folder_outside_it() {
    let author = author();
    author.write("outside/keep.txt", "");
    author.link("app/.agents", author.at("outside"));
    assert_eq!(author.refused(vendor(false)).code, "invalid_project");
    assert!(author.files("outside").len() == 1 && !author.read("app/skillyard.lock").contains("vendored"));
}

#[test]
fn two_people_take_turns_at_a_vendored_skill_and_lose_no_change() {
    let author = author();
    author.run(vendor(false));
    author.commit("app");
    let teammate = author.teammate();
    teammate.run(frozen());
    let pull = |to: &World, from: &World| {
        from.commit("app");
        to.git("app", &["pull", "--quiet", from.at("app").to_str().unwrap(), "HEAD"]);
        assert_eq!(to.changed_files(), names(&[]), "git gave it another version");
        to.run(sync());
        to.undo();
        assert!(to.is_clean());
        to.run(sync())
    };
    let turns = [(&teammate, &author, "2"), (&author, &teammate, "3"), (&teammate, &author, "4")];
    for (writer, reader, number) in turns {
        writer.edit("rota");
        writer.write(format!("yard/drafts/rota/{number}.md"), "");
        assert_eq!(
            (&*writer.publish("rota").version, &writer.lock()["rota"]["version"]),
            (number, &number.into())
        );
        assert!(codes(&pull(reader, writer).warnings).contains(&"diverged"), "{number}");
        reader.fix(&reader.project().problems[0]);
    }
    assert!(["2", "3", "4"].iter().all(|it| author.at(format!("app/.claude/skills/rota/{it}.md")).exists()));
}

#[test]
fn a_pull_during_a_stage_leaves_no_half_of_a_skill_and_its_local_files_come_back() {
    let author = author();
    author.run(vendor(false));
    author.run(api::SetStage { project: "app".into(), stage: "bare".into(), ..Default::default() });
    author.commit("app");
    let teammate = author.teammate();
    teammate.run(frozen());
    teammate.write("app/.claude/skills/rota/.env", "KEY=1");
    for (body, is_synced) in [("Two.", true), ("Three.", false)] {
        teammate.run(api::UseStage { project: "app".into(), stage: Some("bare".into()) });
        author.publish_body("rota", body);
        author.commit("app");
        teammate.git("app", &["pull", "--quiet"]);
        assert_eq!(teammate.changes().new, []);
        if is_synced {
            teammate.run(sync());
            assert!(teammate.seen("app", "rota").is_none() && teammate.is_clean());
        }
        teammate.run(api::UseStage { project: "app".into(), stage: None });
        assert_eq!((teammate.seen("app", "rota").unwrap(), teammate.is_clean()), (body.into(), true));
        assert_eq!(teammate.read("app/.claude/skills/rota/.env"), "KEY=1");
        assert!(teammate.at("app/.agents/skills/rota/run").exists());
    }
}

#[test]
fn a_checkout_of_another_branch_is_no_problem() {
    let author = author();
    author.run(vendor(false));
    author.commit("app");
    author.publish_body("rota", "Two.");
    author.commit("app");
    author.git("app", &["checkout", "--quiet", "HEAD~"]);
    author.assert_check(&[]);
    assert_eq!(author.changed_files(), names(&[]));
}
