//! `prompt --agent` and `why`. The interop tests hold the listings against the real agents.

use crate::support::*;

#[test]
fn a_listing_has_managed_unmanaged_and_the_agents_own_skills() {
    let user = User::new();
    user.ok("install translate");
    user.skill(".claude/skills", "mine", "Does <my> thing.", "Do it.");
    let sight = user.json("prompt --agent claude");
    let skill =
        |name: &str| sight["skills"].as_array().unwrap().iter().find(|it| it["name"] == name).unwrap();
    assert_eq!(skill("mine")["text"], "- mine: Does &lt;my&gt; thing.");
    assert!(skill("mine")["managed_as"].is_null());
    assert_eq!(skill("translate")["managed_as"], "translate");
    assert_eq!([&skill("mine")["agent_builtin"], &skill("init")["agent_builtin"]], [false, true]);
    assert_eq!(sight["text"], each(&sight["skills"], "text").join("\n"));
}
