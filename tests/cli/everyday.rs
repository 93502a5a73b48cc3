//! The everyday path, from import to undo. Each command is a new process, so each is also a restart.

use crate::support::*;
use serde_json::json;

/// `name` is a skill of `source` in `category`, which a search for `words` finds.
fn import_publish_pin_and_undo(user: &User, source: &str, total: usize, [name, category, words]: [&str; 3]) {
    let added = user.json(&format!("add {source}"));
    assert_eq!(each(&added["skills"], "name").len(), total);
    assert_eq!(added["skipped"], json!([]));
    assert_eq!(user.linked("", name), None);

    let filtered = user.json(&format!("list --category {category}"));
    assert!(each(&filtered["skills"], "name").contains(&name));
    assert!(each(&filtered["skills"], "category").iter().all(|found| *found == category));
    assert_eq!(user.json(&format!("search {words}"))["skills"][0]["name"], name);

    user.ok(&format!("install {name}"));
    let original = user.linked("", name).unwrap();
    assert!(each(&user.json("list --installed")["skills"], "name").contains(&name));

    let draft = user.draft(name);
    let [first, second] = ["First edit.", "Second edit."].map(|edit| format!("{original}\n{edit}\n"));
    user.write(&draft, &first);
    assert_has(user.ok(&format!("show {name}@draft")), &["First edit."]);
    assert_eq!(user.linked("", name).unwrap(), original, "agents see only published versions");
    assert_eq!(user.json(&format!("publish {name} --notes One"))["version"], "1");
    assert_eq!(user.linked("", name).unwrap(), first);

    for project in ["pinned", "following"] {
        user.project(project);
        user.ok(&format!("project add {name} --project {project}"));
    }
    user.ok(&format!("pin {name}@1 --project pinned"));
    assert_has(user.read("pinned/skillyard.json"), &[&format!("\"{name}@1\"")]);

    user.write(user.draft(name), &second);
    let announced = user.ok(&format!("publish {name} --dry-run"));
    assert_has(
        announced,
        &["+Second edit.", "~/following   will get version 2", "~/pinned      stays pinned at 1"],
    );
    assert_eq!(user.json(&format!("publish {name} --notes Two"))["version"], "2");
    let seen = || ["", "following", "pinned"].map(|scope| user.linked(scope, name));
    assert_eq!(seen(), [Some(second.clone()), Some(second.clone()), Some(first.clone())]);
    assert_eq!(each(&user.json(&format!("history {name}"))["versions"], "notes"), ["Two", "One"]);

    let state = || ["list", "project list", &format!("history {name}")].map(|command| user.json(command));
    let before = state();
    user.ok(&format!("disable {name}"));
    assert_eq!(seen(), [None, None, None]);
    user.ok("undo");
    assert_eq!(seen(), [Some(second.clone()), Some(second), Some(first)]);
    assert!(state() == before, "undo did not put all back");
}

#[test]
fn with_a_small_folder() {
    let user = User::new();
    user.skill("mine", "rota", "Turns chores into a weekly rota.\ncategory: household", "List the chores.");
    user.skill("mine", "receipts", "Sorts receipts by month.\ncategory: finance", "Total each month.");
    import_publish_pin_and_undo(&user, "mine", 2, ["rota", "household", "chores"]);
}

#[test]
#[ignore = "needs SKILLYARD_CORPUS"]
fn with_the_corpus() {
    let user = User::new();
    user.unpack_corpus();
    import_publish_pin_and_undo(&user, "corpus", 748, ["cold-email", "marketing", "cold email"]);
    let other = each(&user.json("list --category other")["skills"], "name").len();
    assert!(other < 150, "{other} skills have no category");
}
