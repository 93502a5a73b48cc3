//! The Agent Skills specification's own validator.

use crate::support::*;
use crate::tool;

#[test]
#[ignore = "needs the tools of `make interop`"]
fn accepts_the_built_in_skills_and_a_new_one() {
    let user = User::new();
    user.ok("new 'Release Notes' --description 'Writes release notes. Use when: a release is near.'");
    user.ok("publish release-notes");
    // Lint's fixes must satisfy it too.
    let header =
        "Plans a rota. Use when: asked.\ncategory: home\ntriggers: [chores, 值日]\nallowed-tools: [Read]";
    user.skill("mine", "rota", header, "Weekly.");
    for command in ["add mine", "lint rota --fix", "publish rota"] {
        user.ok(command);
    }
    let library = user.json("list");
    let names = each(&library["skills"], "name");
    assert!(names.len() > 12);
    user.ok(&format!("install {}", names.join(" ")));
    for name in names {
        // Through the link, as the folder must be called what the skill is.
        let link = format!("validate .claude/skills/{name}");
        Ran::of(&mut user.program(tool("python/bin/agentskills"), &link)).exits(0);
    }
}
