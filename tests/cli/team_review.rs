//! Teams whose main branch takes only pull requests, on the real `git http-backend`.

use crate::git_host::{Host, Line, publish};
use crate::support::*;
use serde_json::{Value, json};

const MERGE: &str = "git merge -q --no-ff -m Merged origin/BRANCH";
const SQUASH: &str = "git merge -q --squash origin/BRANCH; git commit -qm Squashed";
const REBASE: &str = "git cherry-pick main..origin/BRANCH";

fn team(user: &User) -> Value {
    user.json("team")["teams"][0].clone()
}

fn branches(user: &User) -> Vec<String> {
    each(&team(user)["pull_requests"], "branch").into_iter().map(String::from).collect()
}

/// Merges all that the user waits for.
fn merge(acme: &Host, user: &User, how: &str) {
    let merges: Vec<_> = branches(user).iter().map(|branch| how.replace("BRANCH", branch)).collect();
    assert!(!merges.is_empty());
    acme.maintain(&format!("{}; git push -q", merges.join("; ")));
}

/// Each of the team's versions of `rota`, newest first.
fn versions(user: &User) -> Vec<String> {
    let id = team(user)["skills"].as_array().unwrap().iter().find(|it| it["name"] == "rota").unwrap()["id"]
        .clone();
    let history = user.json(&format!("history {id}"));
    let versions = history["versions"].as_array().unwrap().iter();
    versions
        .map(|it| format!("{} {}", it["version"].as_str().unwrap(), it["author"].as_str().unwrap()))
        .collect()
}

fn agents_get(user: &User) -> String {
    user.linked("", "rota").unwrap().lines().skip(4).collect::<Vec<_>>().join(" ")
}

/// Ann has shared `rota`, Bob has installed it, and then `main` was protected.
fn protected() -> (Host, User, User) {
    let acme = Host::new();
    let (ann, bob) = (acme.member("ann"), acme.member("bob"));
    publish(&ann, "rota", "One.");
    ann.ok("share rota");
    acme.protect();
    bob.ok("sync");
    bob.ok("install rota");
    (acme, ann, bob)
}

#[test]
fn a_refused_push_offers_a_pull_request_and_its_merge_reaches_everyone() {
    let (acme, ann, bob) = protected();
    publish(&bob, "rota", "Two.");
    let refusal = bob.refused("share rota");
    assert_has(refusal["message"].as_str().unwrap(), &["must be made through a pull request"]);
    assert_eq!(refusal["fixes"][0]["command"], "skillyard share rota --json --review");

    let request = bob.json("share rota --review")["pull_request"].take();
    let branch = request["branch"].as_str().unwrap();
    assert_eq!(request["url"], format!("https://git.example.com/acme/pull/new/{branch}"));
    assert_eq!(
        acme.git(&format!("log -1 --format=%an,%ae,%ce {branch}")),
        "bob,bob@example.com,bob@example.com"
    );
    assert_has(bob.ok("status"), &["Waiting for review", "Add version 2 of rota"]);
    bob.ok("sync");
    bob.ok("share rota");
    publish(&bob, "rota", "Three.");
    bob.ok("sync");
    assert_eq!(
        acme.git("branch --list skillyard/*").trim(),
        branch,
        "a later version joins the same request"
    );
    ann.ok("sync");
    assert_eq!(agents_get(&ann), "One.");

    merge(&acme, &bob, MERGE);
    acme.set(Line::ReadOnly);
    let late = acme.member("cy");
    for member in [&ann, &bob, &late] {
        member.ok("sync");
        assert_eq!(versions(member), ["3 bob", "1 ann"]);
        assert_eq!(member.json("doctor")["problems"], json!([]));
    }
    assert_eq!([agents_get(&ann), agents_get(&bob)], ["Three."; 2]);
    assert!(branches(&bob).is_empty());
    assert_has(ann.ok("log"), &["bob made version 3 of rota", "About rota"]);
}

#[test]
fn requests_for_different_skills_merge_in_any_way_and_order() {
    for how in [MERGE, SQUASH, REBASE] {
        let acme = Host::new();
        acme.maintain("echo Ours >README.md; git add .; git commit -qm Start; git push -q origin HEAD:main");
        acme.protect();
        let (ann, bob) = (acme.member("ann"), acme.member("bob"));
        publish(&ann, "rota", "One.");
        publish(&ann, "rota", "Two.");
        publish(&ann, "diary", "Dear.");
        publish(&bob, "notes", "Short.");
        assert_eq!(each(&ann.json("share rota diary --review")["skills"], "name"), ["rota", "diary"]);
        ann.ok("team mark rota");
        bob.ok("share notes --review");
        merge(&acme, &bob, how);
        merge(&acme, &ann, how);

        ann.ok("sync");
        merge(&acme, &ann, how);
        bob.ok("sync");
        bob.ok("team accept");
        assert_eq!(each(&team(&bob)["skills"], "name"), ["diary", "notes", "rota"]);
        assert_eq!((versions(&bob), agents_get(&bob)), (vec!["2 ann".to_owned()], "Two.".to_owned()));
    }
}

#[test]
fn commits_by_hand_get_the_same_numbers_whenever_a_member_syncs() {
    let (acme, ann, bob) = protected();
    let edit = |change: &str| {
        acme.maintain(&format!("sed -i '{change}' skills/rota/SKILL.md; git commit -qam Edit; git push -q"))
    };
    edit("s/One/Two/");
    bob.ok("sync");
    edit("s/name: rota/name: other/");
    assert_has(bob.run("sync").exits(0).stderr, &["cannot become a version yet"]);
    edit("s/name: other/name: rota/; s/Two/One/");
    edit(r"1s/^/\xEF\xBB\xBF/; s/One/Four/");
    for member in [&ann, &bob] {
        member.ok("sync");
        assert_eq!(versions(member), ["4 maintainer", "3 maintainer", "2 maintainer", "1 ann"]);
        assert_eq!(agents_get(member), "Four.");
    }

    // A direct push lists them all, the one that had to be mended too.
    std::fs::remove_file(acme.repository.join("hooks/pre-receive")).unwrap();
    publish(&bob, "rota", "Five.");
    bob.ok("share rota");
    let late = acme.member("cy");
    assert_eq!(late.json("sync")["remotes"][0]["outcome"]["warnings"], json!([]));
    assert_eq!(versions(&late)[..2], ["5 bob", "4 maintainer"]);
}

#[test]
fn under_the_rule_marks_withdrawals_and_renames_wait_for_their_merge() {
    let acme = Host::new();
    let (ann, bob) = (acme.member("ann"), acme.member("bob"));
    publish(&ann, "rota", "One.");
    publish(&ann, "rota", "Two.");
    ann.ok("share rota");
    ann.ok("team review on");
    let tip = acme.git("rev-parse main");
    bob.ok("team accept");
    assert_eq!(bob.refused("team mark rota --no-review")["code"], "no_review");
    assert_has(bob.ok("team require rota"), &["for review: Require rota"]);
    bob.ok("team require rota");
    bob.ok("team withdraw rota@2 --reason Wrong");
    assert_eq!((acme.git("rev-parse main"), branches(&bob).len()), (tip, 2));
    assert!(bob.linked("", "rota").is_none());

    merge(&acme, &bob, SQUASH);
    bob.ok("sync");
    assert_eq!(agents_get(&bob), "One.");
    assert_has(acme.git("show main:skills/rota/SKILL.md"), &["One."]);
    assert_has(bob.ok("log"), &["bob withdrew version 2 of rota", "Wrong"]);
    bob.ok("disable rota");
    assert_has(bob.ok("status"), &["acme requires rota, which is disabled", "skillyard enable rota"]);
    assert_eq!(each(&bob.json("doctor")["problems"], "code"), ["required_off"]);
    bob.ok("enable rota");

    assert_eq!(ann.json("rename rota shifts")["name"], "rota");
    merge(&acme, &ann, MERGE);
    for member in [&ann, &bob] {
        member.ok("sync");
        assert!(member.linked("", "shifts").is_some() && member.linked("", "rota").is_none());
    }
    ann.ok("team review off");
    assert_eq!(team(&ann)["review"], true);
    merge(&acme, &ann, MERGE);
    ann.ok("sync");
    assert_eq!((&team(&ann)["review"], branches(&ann).len()), (&json!(false), 0));
}

#[test]
fn what_a_reviewer_changed_is_never_undone_and_the_author_gets_it() {
    let (acme, _ann, bob) = protected();
    publish(&bob, "rota", "Tow.\n\nMiddle.\n\nEnd.");
    bob.ok("share rota --review");
    let branch = &branches(&bob)[0];
    acme.maintain(&format!(
        "git checkout -q {branch}; sed -i s/Tow/Two/ skills/rota/SKILL.md; git commit -qam Typo; git push -q"
    ));
    publish(&bob, "rota", "Tow.\n\nMiddle.\n\nLast.");
    assert_has(bob.run("sync").exits(0).stderr, &["would undo that"]);

    merge(&acme, &bob, SQUASH);
    assert_has(bob.run("sync").exits(0).stderr, &["Your draft has both"]);
    assert!(branches(&bob).is_empty());
    bob.ok("publish rota");
    bob.ok("sync");
    let branch = &branches(&bob)[0];
    assert_has(acme.git(&format!("show {branch}:skills/rota/SKILL.md")), &["Two.", "Last."]);

    acme.maintain(&format!("git checkout -q {branch}; sed -i s/Middle/Centre/ skills/rota/SKILL.md; git commit -qam Word; git push -q"));
    merge(&acme, &bob, MERGE);
    bob.ok("sync");
    assert_eq!(agents_get(&bob), "Two.  Centre.  Last.");
    assert_eq!(bob.json("status")["drafts"], json!([]));
}

#[test]
fn of_two_requests_for_one_skill_the_later_is_sent_anew_after_its_merge() {
    let (acme, ann, bob) = protected();
    for (member, text) in [(&ann, "Ann's."), (&bob, "Bob's.")] {
        publish(member, "rota", text);
        member.ok("share rota --review");
    }
    merge(&acme, &ann, SQUASH);
    assert_has(bob.run("sync").exits(0).stderr, &["skillyard resolve rota"]);
    bob.ok("resolve rota --mine");
    bob.ok("publish rota");
    assert_has(bob.run("sync").exits(0).stderr, &["Close its pull request"]);
    merge(&acme, &bob, MERGE);
    ann.ok("sync");
    assert_eq!(agents_get(&ann), "Bob's.");
}

#[test]
fn a_rename_keeps_an_edit_that_is_merged_before_or_after_it() {
    for is_edit_first in [true, false] {
        let (acme, ann, bob) = protected();
        publish(&ann, "rota", "A first line.\n\nOne.");
        ann.ok("share rota --review");
        merge(&acme, &ann, MERGE);
        ann.ok("sync");
        bob.ok("sync");
        publish(&bob, "rota", "A first line.\n\nTwo.");
        bob.ok("share rota --review");
        ann.ok("rename rota shifts");
        for member in if is_edit_first { [&bob, &ann] } else { [&ann, &bob] } {
            merge(&acme, member, SQUASH);
        }
        let late = acme.member("cy");
        late.ok("sync");
        assert_has(late.ok("show shifts@3"), &["Two."]);
        assert_eq!(each(&team(&late)["skills"], "version"), ["3"]);
    }
}

#[test]
fn a_request_that_was_turned_down_is_not_sent_again_unasked() {
    let (acme, ann, _) = protected();
    publish(&ann, "rota", "Two.");
    assert_has(ann.run("sync").exits(1).stderr, &["through a pull request", "skillyard sync acme --review"]);
    ann.ok("sync --review");
    let branch = &branches(&ann)[0];
    acme.git(&format!("branch -D {branch}"));
    assert_has(ann.run("sync").exits(0).stderr, &["deleted without a merge"]);
    ann.ok(&format!("team dismiss {branch}"));
    ann.ok("sync");
    assert_eq!((acme.git("branch --list skillyard/*"), branches(&ann).len()), (String::new(), 0));
    ann.ok("share rota");
    assert_eq!(branches(&ann).len(), 1);
}

#[test]
fn a_contributor_follows_the_team_until_they_publish_again() {
    let acme = Host::new();
    let (ann, bob) = (acme.member("ann"), acme.member("bob"));
    publish(&ann, "rota", "One.");
    ann.ok("share rota");
    ann.write(".claude/skills/rota/cache.db", "Mine.");
    bob.ok("sync");
    publish(&bob, "rota", "Two.");
    bob.ok("share rota");
    assert_has(ann.ok("update --check"), &["version 2 in acme, by bob", "skillyard sync acme"]);
    assert_eq!(agents_get(&ann), "One.");
    assert_eq!(ann.json("sync")["remotes"][0]["outcome"]["warnings"], json!([]));
    assert_eq!((agents_get(&ann), ann.read(".claude/skills/rota/cache.db")), ("Two.".into(), "Mine.".into()));
    let status = ann.json("status");
    assert_eq!([&status["drafts"], &status["updates"], &status["problems"]], [&json!([]); 3]);

    ann.ok("discard rota");
    ann.replace(ann.draft("rota"), "Two.", "Three.");
    assert_eq!(ann.json("publish rota")["version"], "3");
    ann.ok("sync");
    publish(&bob, "rota", "Two.\n\nPrivate.");
    bob.ok("share rota --stop");
    bob.ok("sync");
    assert_has(agents_get(&bob), &["Private."]);
    assert_has(bob.ok("update --check"), &["version 3 in acme, by ann", "changes of your own"]);

    ann.ok("remote remove acme");
    assert_eq!(agents_get(&ann), "Three.");
}

#[test]
fn what_a_sync_warned_of_is_gone_once_it_is_mended() {
    let acme = Host::new();
    let (ann, bob) = (acme.member("ann"), acme.member("bob"));
    publish(&ann, "rota", "One.");
    publish(&ann, "rota", "Two.");
    ann.ok("share rota");
    ann.ok("team mark rota");
    bob.ok("sync");
    assert_has(bob.ok("status"), &["Accept its list"]);
    bob.ok("team accept");
    assert_eq!(bob.json("status")["remotes"][0]["warnings"], json!([]));

    ann.ok("team withdraw rota@2 --reason Wrong");
    ann.ok("merge rota");
    ann.replace(ann.draft("rota"), "One.", "One, mended.");
    assert_eq!(ann.json("publish rota")["warnings"], json!([]));
    assert_eq!(ann.json("doctor")["problems"], json!([]));
}
