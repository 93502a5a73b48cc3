use super::*;
use crate::api;

const COPY: &str = "app/.skillyard/skills/rota/SKILL.md";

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
    // As on Windows.
    #[cfg(unix)]
    teammate.chmod("app/.skillyard/skills/rota/run", 0o644);
    teammate.run(frozen());
    assert_eq!(teammate.files("app/.claude/skills/rota"), author.files("app/.claude/skills/rota"));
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
    assert_eq!((work_tree(&author), author.at("app/.skillyard").exists()), (plain, false));
}

#[test]
fn a_changed_copy_is_reported_and_never_lost() {
    let author = author();
    author.run(vendor(false));
    author.replace(COPY, "One.", "By hand.");
    author.commit("app");
    author.assert_check(&["files_changed"]);
    assert_eq!(author.teammate().refused(frozen()).code, "files_changed");
    assert_eq!(codes(&author.publish_body("rota", "Two.").outcome.warnings), ["files_changed"]);
    assert!(author.is_clean());

    author.fix(&author.project().problems[0]);
    assert!(author.read(COPY).contains("One."));
    assert!(author.files("yard/backups").values().any(|text| text.contains("By hand.")));
    author.replace(COPY, "One.", "Again.");
    author.run(api::UndeclareSkills { project: "app".into(), skills: names(&["rota"]) });
    assert!(author.read(COPY).contains("Again."));
}

#[test]
fn a_file_that_the_skill_itself_hides_from_git_is_named() {
    let author = author();
    author.write("yard/drafts/rota/.gitignore", "sample.log\n");
    author.publish("rota");
    author.run(vendor(false));
    assert!(author.project().problems[0].message.contains("sample.log"));
    author.git("app", &["add", "--force", ".skillyard"]);
    author.assert_check(&[]);
}

#[test]
fn a_link_in_the_project_leads_no_copy_outside_it() {
    let author = author();
    author.write("outside/keep.txt", "");
    author.link("app/.skillyard", author.at("outside"));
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
