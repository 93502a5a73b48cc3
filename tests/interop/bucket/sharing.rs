use super::wire::{Cut, Wire};
use super::*;
use sha2::{Digest, Sha256};

fn team_skills(user: &User) -> Vec<String> {
    let skills = user.json("list")["skills"].as_array().unwrap().clone();
    let of_team = skills.iter().filter(|it| it["origin"] == "team" && it["version"].is_string());
    of_team
        .map(|it| format!("{}@{}", it["name"].as_str().unwrap(), it["version"].as_str().unwrap()))
        .collect()
}

pub fn versions_marks_and_withdrawals_travel() {
    let wire = Wire::start();
    let [ann, bob] = ["ann", "bob"].map(|name| member(name, &wire.address("travel")));
    sign_in(&bob, "reader");
    publish(&ann, "diary", "Private.");
    publish(&ann, "rota", "Weekly.");
    publish(&ann, "周报", "Monday.");
    ann.ok("share rota --dry-run");
    assert_eq!(keys(&ann, "travel"), [""; 0]);
    for command in ["share rota --to acme", "share translate", "share 周报", "team mark rota"] {
        ann.ok(command);
    }
    publish(&ann, "rota", "Daily.");
    ann.ok("sync");
    let mut folders: Vec<_> =
        keys(&ann, "travel").iter().filter_map(|key| Some(key.rsplit_once('/')?.0.to_owned())).collect();
    folders.sort();
    let own = ["users/ann/skills/rota/1", "users/ann/skills/rota/2", "users/ann/skills/周报/1"];
    assert_eq!(folders, [&["builtin/skills/translate/1"][..], &own].concat());

    bob.ok("sync");
    bob.ok("team accept");
    assert_eq!(team_skills(&bob), ["rota@2", "translate@1", "周报@1"]);
    assert_eq!(each(&bob.json("history rota")["versions"], "author"), ["ann", "ann"]);
    assert_has(bob.linked("", "rota").unwrap(), &["Daily."]);
    ann.ok("team withdraw rota@2 --reason Tiring");
    bob.ok("sync");
    assert_has(bob.linked("", "rota").unwrap(), &["Weekly."]);

    wire.requests();
    for idle in [&ann, &bob] {
        idle.ok("sync");
        assert_eq!(wire.requests(), 1);
    }
}

pub fn publishers_at_once_overwrite_nothing() {
    let names = ["ann", "bob", "cy", "di"];
    let members = names.map(|name| member(name, &address("race")));
    members.iter().zip(names).for_each(|(user, name)| publish(user, &format!("of-{name}"), name));
    thread::scope(|scope| {
        for (user, name) in members.iter().zip(names) {
            scope.spawn(move || user.ok(&format!("share of-{name}")));
        }
    });
    let newcomer = member("eve", &address("race"));
    newcomer.ok("sync");
    assert_eq!(team_skills(&newcomer), names.map(|name| format!("of-{name}@1")));
}

pub fn two_who_take_one_number_both_keep_their_work() {
    let wire = Wire::start();
    let [ann, bob] = ["ann", "bob"].map(|name| member(name, &wire.address("number")));
    publish(&ann, "rota", "Weekly.");
    ann.ok("share rota");
    bob.ok("sync");
    publish(&ann, "rota", "Anns.");
    publish(&bob, "rota", "Bobs.");
    // Bob has read the catalogue and uploaded his number 2 when Ann shares hers.
    wire.before_catalogue(move || drop(ann.ok("sync")));
    assert_has(bob.run("share rota").stderr, &["version 2 of rota, by ann", "skillyard resolve rota"]);
    assert_eq!(keys(&bob, "number").iter().filter(|key| key.contains("/rota/2/")).count(), 2);
    let cy = member("cy", &wire.address("number"));
    cy.ok("sync");
    assert_eq!(each(&cy.json("history rota")["versions"], "notes"), ["Anns.", "Weekly."]);
    assert_eq!(body(&bob, "rota"), "Bobs.");
}

pub fn a_corrupt_bundle_is_not_used() {
    let [ann, bob] = ["ann", "bob"].map(|name| member(name, &address("corrupt")));
    for name in ["broken", "sound", "swapped"] {
        publish(&ann, name, "Fine.");
        ann.ok(&format!("share {name}"));
    }
    corrupt(&ann, "corrupt", "/broken/");
    // A sound zip of other files, with its digest put into the catalogue too.
    let key = |part| keys(&ann, "corrupt").into_iter().find(|key| key.contains(part)).unwrap();
    let put = "--request PUT -H Content-Type:application/octet-stream --data-binary";
    curl(&ann, &format!("/corrupt/{}", key("/sound/")), "--output other.zip");
    curl(&ann, &format!("/corrupt/{}", key("/swapped/")), &format!("{put} @other.zip"));
    let mut catalogue: serde_json::Value = curl(&ann, "/corrupt/skillyard-team.json", "").parse().unwrap();
    catalogue["bundles"][key("/swapped/")] = catalogue["bundles"][key("/sound/")].clone();
    ann.write("catalogue.json", catalogue.to_string());
    curl(&ann, "/corrupt/skillyard-team.json", &format!("{put} @catalogue.json"));

    assert_has(bob.run("sync --json").stdout, &["SHA-256 digest", "not those of the version"]);
    assert_eq!(team_skills(&bob), ["sound@1"]);
}

pub fn refusals_say_why() {
    let bob = member("bob", &address("refusals"));
    publish(&bob, "rota", "Weekly.");
    for (key, cause) in [("reader", "Access is denied"), ("nobody", "does not accept your AWS credentials")] {
        sign_in(&bob, key);
        assert_has(bob.refused("share rota")["message"].to_string(), &[cause]);
    }
    bob.write(".aws/credentials", "");
    assert_has(bob.run("sync").exits(1).stderr, &["none were found", "aws configure"]);
    let lost = member("cy", &format!("s3://missing?endpoint={ENDPOINT}"));
    assert_has(lost.run("sync").exits(1).stderr, &["no such bucket"]);
    assert_eq!(lost.refused("remote add other s3://key:secret@team --team")["code"], "invalid_address");
}

pub fn a_cut_connection_leaves_both_sides_sound() {
    let wire = Wire::start();
    let [ann, bob] = ["ann", "bob"].map(|name| member(name, &wire.address("cut")));
    ann.ok("new rota --description 'Plans a rota. Use for chores.'");
    let noise: Vec<u8> = (0..8192_u32).flat_map(|it| Sha256::digest(it.to_le_bytes())).collect();
    ann.write(ann.draft("rota").with_file_name("noise.bin"), &noise);
    ann.ok("publish rota");

    wire.cut(Cut::Upward(noise.len() / 2));
    ann.run("share rota");
    assert_eq!(keys(&ann, "cut"), ["skillyard-probe"]);
    wire.cut(Cut::AfterCatalogue);
    assert_has(ann.run("sync").exits(1).stderr, &["Could not reach"]);
    assert_eq!(keys(&ann, "cut").len(), 3);
    wire.cut(Cut::Never);
    ann.ok("sync");

    wire.cut(Cut::Downward(noise.len() / 2));
    assert_has(bob.run("sync").exits(1).stderr, &["Could not reach"]);
    assert_eq!(team_skills(&bob), [""; 0]);
    wire.cut(Cut::Never);
    bob.ok("sync");
    assert_eq!(team_skills(&bob), ["rota@1"]);
    bob.ok("install rota");
    assert!(bob.files(".claude/skills/rota/") == ann.files(".claude/skills/rota/"));
    for user in [ann, bob] {
        assert_eq!(user.json("doctor")["problems"], json!([]));
        user.git("yard/library.git", "fsck");
    }
}

pub fn a_lock_is_enough() {
    let ann = member("ann", &address("lock"));
    publish(&ann, "rota", "Weekly.");
    ann.ok("share rota");
    ann.project("app");
    ann.ok("project add rota --project app");
    assert_has(ann.read("app/skillyard.lock"), &[&address("lock")]);

    let mut bob = User::new();
    sign_in(&bob, "reader");
    ["app/skillyard.json", "app/skillyard.lock"].iter().for_each(|file| bob.write(file, ann.read(file)));
    let restore = "project sync --frozen --project app";
    assert_has(bob.run(restore).exits(1).stderr, &["you never chose that host", "remote add"]);
    bob.set("AWS_ENDPOINT_URL_S3", ENDPOINT);
    bob.ok(restore);
    assert_eq!(bob.linked("app", "rota"), ann.linked("app", "rota"));
}
