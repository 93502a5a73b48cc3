use crate::support::*;
use crate::usage::records::{Claude, LONG_AGO};
use serde_json::{Value, json};

fn crowded() -> User {
    let user = User::new();
    for number in 0..12 {
        let words: Vec<_> =
            (b'a'..=b'z').map(|it| format!("word{}{}", it as char, (b'a' + number) as char)).collect();
        user.skill("many", &format!("skill-{number}"), &words.join(" "), "Text.");
    }
    for name in ["tea", "chai"] {
        user.skill("many", name, "Brews green and black tea in a warm pot.", "Text.");
    }
    user.ok("add many --install");
    user
}

fn budget(user: &User, arguments: &str) -> (u64, u64) {
    let budget = &user.json(&format!("prompt {arguments}"))["budget"];
    (budget["wanted"].as_u64().unwrap(), budget["limit"].as_u64().unwrap())
}

#[test]
fn it_ends_within_the_budget_in_one_step_that_can_be_undone() {
    let user = crowded();
    user.project("app");
    let inside = Claude { user: &user, session: "one", project: "app/src", time: LONG_AGO };
    let outside = Claude { session: "two", project: "", ..inside };
    inside.uses("a", "skill-0", "Text.");
    outside.uses("b", "skill-1", "Text.");
    outside.uses("c", "chai", "Text.");
    inside.uses("d", "skill-3", "Text.");
    user.write(".claude/skills/skill-3/notes.db", "Local.");
    user.ok("favourite skill-2 on");
    let before = user.files("");
    let (wanted, _) = budget(&user, "--agent claude-code");
    let scene = format!("--agent claude-code --budget {}", wanted - 1200);
    assert_has(
        user.ok(&format!("prompt {scene}")),
        &[&format!("{wanted} of "), "% of the limit", "raise skillListingBudgetFraction"],
    );

    assert_eq!(user.refused(&format!("tidy {scene} --keep chia"))["code"], "unknown_skill");
    let tidied = user.json(&format!("tidy {scene} --keep skill-10"));
    let steps = tidied["plan"]["steps"].as_array().unwrap();
    let kind = |name: &str| steps.iter().find(|step| step["skill"] == name).map(|step| step["kind"].clone());
    assert_eq!([kind("tea"), kind("skill-0")], [Some(json!("look_alike")), Some(json!("one_project"))]);
    assert_eq!(["chai", "skill-1", "skill-2", "skill-3", "skill-10"].map(kind), [const { None::<Value> }; 5]);
    assert_eq!(each(&tidied["warnings"], "code"), ["little_history"]);
    assert_eq!(json!(budget(&user, &scene).0), tidied["plan"]["after"]);
    let (in_project, limit) = budget(&user, &format!("{scene} --project app"));
    assert!(in_project <= limit && in_project + 250 > limit, "{in_project} of {limit}");
    assert!(user.linked("app", "skill-0").is_some() && user.linked("", "skill-0").is_none());
    assert_eq!(user.json(&format!("tidy {scene}"))["changed"], false);

    user.ok("undo");
    assert_eq!(user.files(""), before);
}

#[test]
fn it_serves_codex_and_says_when_it_cannot_get_there() {
    let user = crowded();
    let scene = format!("--agent codex --budget {}", budget(&user, "--agent codex").0 - 50);
    user.ok(&format!("tidy {scene}"));
    let (wanted, limit) = budget(&user, &scene);
    assert!(wanted <= limit);
    assert_eq!(
        user.json("tidy --agent claude-code --budget 10 --dry-run")["warnings"][0]["code"],
        "over_budget"
    );
    assert_eq!(user.json("tidy --agent gemini")["changed"], false);
}

#[test]
fn conflicts_of_each_kind_are_found_and_a_shared_trigger_warns() {
    let user = crowded();
    user.skill(
        "more",
        "invoice-reader",
        "Reads supplier invoices, receipts and their totals from scans.",
        "Text.",
    );
    user.skill(
        "more",
        "invoice-scanner",
        "Extracts totals from scans of supplier invoices and receipts for bookkeeping.",
        "Text.",
    );
    for (name, description) in [("ship", "Deploys a service."), ("post", "Sends a parcel.")] {
        user.write(
            format!("more/{name}/SKILL.md"),
            format!("---\nname: {name}\ndescription: {description}\ntriggers: [ship it]\n---\n"),
        );
    }
    user.ok("add more");
    user.ok("install ship invoice-reader invoice-scanner");
    assert_eq!(each(&user.json("install post")["warnings"], "code"), ["shared_trigger"]);
    assert!(each(&user.json("lint post")["problems"], "code").contains(&"shared_trigger"));
    assert_eq!(
        each(&user.json("conflicts")["conflicts"], "kind"),
        ["near_identical", "shared_trigger", "competing"]
    );
    user.ok("manual tea post invoice-reader on");
    assert_eq!(user.json("conflicts")["conflicts"], json!([]));
}
