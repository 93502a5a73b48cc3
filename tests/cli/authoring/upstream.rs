use crate::git_host::{Host, Line};
use crate::support::*;

const STEPS: &str =
    "Read [the guide](../../guides/style.md).\r\nThen write.\r\n\r\nCheck.\r\n\r\nReport.\r\n";

/// The skill lies deep in its repository, has CRLF, reaches out of its folder, and is installed under an alias.
fn contributor(source: &str) -> User {
    let user = User::new();
    user.write(
        "upstream/skills/rota/SKILL.md",
        format!("---\r\nname: rota\r\ndescription: Plans.\r\n---\r\n{STEPS}"),
    );
    user.write("upstream/skills/rota/old notes.md", "Old.");
    user.write("upstream/guides/style.md", "Plain.\n");
    user.commit("upstream");
    if source.starts_with("http") {
        user.git("upstream", &format!("push --quiet {source} main"));
    }
    user.ok(&format!("add {source} --skill rota --install --as chores"));
    let file = user.draft("chores");
    user.replace(&file, "Then write.", "Then write, by _source/guides/style.md.");
    user.replace(&file, "Plans.", "Plans chores.");
    user.write(file.with_file_name("_source/guides/style.md"), "Plainer.\n");
    user.write(file.with_file_name("图.png"), b"\x89PNG\0\xff");
    user.write(file.with_file_name("run"), "#!/bin/sh\n");
    user.write(file.with_file_name(".env"), "KEY=1");
    std::fs::remove_file(file.with_file_name("old notes.md")).unwrap();
    user
}

#[track_caller]
fn assert_changed(user: &User, folder: &str, last: &str) {
    let steps =
        STEPS.replace("Then write.", "Then write, by ../../guides/style.md.").replace("Report.", last);
    let skill = format!("{folder}/skills/rota");
    assert_eq!(
        user.read(format!("{skill}/SKILL.md")),
        format!("---\r\nname: rota\r\ndescription: Plans chores.\r\n---\r\n{steps}")
    );
    assert_eq!(user.read(format!("{folder}/guides/style.md")), "Plainer.\n");
    let files = user.files(&skill);
    assert_eq!(
        files.keys().map(|path| path.to_str().unwrap()).collect::<Vec<_>>(),
        ["", "SKILL.md", "run", "图.png"]
    );
    assert_eq!(files[std::path::Path::new("图.png")], b"\x89PNG\0\xff");
    Ran::of(&mut user.program(user.home.join(skill).join("run"), "")).exits(0);
}

#[test]
fn git_applies_the_patch_in_a_source_that_has_moved_on() {
    let user = contributor("upstream");
    user.replace("upstream/skills/rota/SKILL.md", "Report.", "Tell.");
    user.write("change.patch", user.ok("diff chores --patch"));
    user.git("upstream", "apply ../change.patch");
    assert_changed(&user, "upstream", "Tell.");
    assert_eq!(user.refused("diff chores --patch")["code"], "nothing_to_send");

    user.replace(user.draft("chores"), "Report.", "Say.");
    assert_eq!(user.refused("diff chores --patch")["code"], "changed_upstream");
    user.replace(
        user.draft("chores"),
        "Say.",
        &format!("Use ghp_{}.", "k9Xq2LmZ7vR4tB8nW1cY6hJ3dF5sG0aPeUiO"),
    );
    assert_eq!(user.refused("diff chores --patch")["code"], "secret_held_back");
    assert_eq!(user.refused("diff translate --patch")["code"], "no_source");
}

#[test]
fn a_branch_goes_to_the_source_or_to_a_fork_that_is_behind() {
    let (source, fork) = (Host::new(), Host::new());
    let user = contributor(&source.url);
    assert_eq!(user.refused("propose chores")["code"], "invalid_setting");
    user.write(".gitconfig", "[user]\nname = Ann\nemail = ann@example.com\n");
    assert_eq!(user.refused("propose chores --branch main")["code"], "exists");
    user.ok("propose chores --dry-run");
    assert_eq!(source.git("branch --format=%(refname:short)").trim(), "main");
    user.ok("propose chores --branch better --message 'Say how to write'");
    assert_eq!(source.git("log -1 --format=%an/%s better").trim(), "Ann/Say how to write");

    user.replace("upstream/skills/rota/SKILL.md", "Report.", "Tell.");
    user.commit("upstream");
    user.git("upstream", &format!("push --quiet {} main", source.url));
    source.set(Line::ReadOnly);
    assert_has(user.refused("propose chores")["hint"].as_str().unwrap(), &["Fork"]);
    let branch = user.json(&format!("propose chores --to {}", fork.url))["branch"].take();
    user.git("", &format!("clone --quiet --branch {} {} copy", branch.as_str().unwrap(), fork.url));
    assert_changed(&user, "copy", "Tell.");
}
