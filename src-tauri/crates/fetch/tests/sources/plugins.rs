use serde_json::json;
use skillyard_fetch::Fetched;

use crate::machine::*;
use crate::servers::Http;

const MARKETPLACE: &str = ".claude-plugin/marketplace.json";

fn groups(fetched: &Fetched) -> Vec<String> {
    fetched.groups.iter().map(|(folder, plugin)| format!("{folder}={plugin}")).collect()
}

#[test]
fn folders_are_grouped_alike_in_every_kind_of_source() {
    let machine = Machine::new();
    let marketplace = json!({"metadata": {"pluginRoot": "./plugins"}, "plugins": [
        {"name": "garden", "source": "garden"},
        {"name": "kitchen", "source": "./plugins/kitchen/"},
        {"name": "away", "source": "../.."},
    ]});
    let repo = machine.repo("acme/market");
    repo.commit(&[
        (MARKETPLACE, &marketplace.to_string()),
        ("plugins/garden/.claude-plugin/plugin.json", r#"{"name": "listed-name-wins"}"#),
        ("plugins/kitchen/skills/soup/SKILL.md", SKILL),
        ("extra/shed/.claude-plugin/plugin.json", "\u{feff}{\"name\": \"shed\"}"),
        ("broken/.claude-plugin/plugin.json", "{"),
    ]);
    repo.git(&["archive", "--prefix=market/", "--output=../market.zip", "HEAD"]);
    repo.git(&["archive", "--prefix=market/", "--output=../market.tar.gz", "HEAD"]);
    let folder = "../served/acme/market";
    for source in [
        "acme/market",
        folder,
        &format!("{folder}.zip"),
        &format!("{folder}.tar.gz"),
        &format!("{folder}/{MARKETPLACE}"),
    ] {
        let fetched = machine.fetch(source);
        assert_eq!(groups(&fetched), ["extra/shed=shed", "plugins/garden=garden", "plugins/kitchen=kitchen"]);
        assert_eq!(noted(&fetched), ["../..", "broken/.claude-plugin/plugin.json"]);
    }
}

#[test]
fn plugins_that_share_the_root_own_only_their_skills() {
    let machine = Machine::new();
    for folder in ["skills/pdf", "skills/art", "skills/unlisted", ".claude/skills/release"] {
        write(machine.cwd.join(folder).join("SKILL.md"), SKILL);
    }
    write(machine.cwd.join(".claude-plugin/plugin.json"), r#"{"name": "all"}"#);
    assert_eq!(groups(&machine.fetch(".")), ["skills=all"]);
    let marketplace = json!({"plugins": [
        {"name": "documents", "source": "./", "skills": ["./skills/pdf"]},
        {"name": "examples", "source": "./", "skills": "./skills/art/SKILL.md"},
    ]});
    write(machine.cwd.join(MARKETPLACE), marketplace.to_string());
    assert_eq!(groups(&machine.fetch(".")), ["skills=all", "skills/art=examples", "skills/pdf=documents"]);
}

#[test]
fn plugins_in_other_repositories_are_fetched_or_noted() {
    let mut machine = Machine::new();
    let server = machine.github();
    let tools = machine.repo("acme/tools");
    let first = tools.commit(&[("a/SKILL.md", "first"), ("b/SKILL.md", SKILL)]);
    tools.commit(&[("a/SKILL.md", "second")]);
    let url = format!("{}/acme/tools.git", server.url);
    let marketplace = json!({"plugins": [
        {"name": "whole", "source": {"source": "github", "repo": "acme/tools"}},
        {"name": "pinned", "source": {"source": "git-subdir", "url": url, "path": "a", "ref": "main", "sha": first}},
        {"name": "itself", "source": {"type": "github", "repo": "acme/market", "path": "own"}},
        {"name": "gone", "source": {"source": "github", "repo": "acme/gone"}},
        {"name": "npm", "source": {"source": "npm", "package": "tools"}},
        {"name": "on-disk", "source": {"source": "url", "url": format!("fi\tle://{}", tools.path.display())}},
        {"name": "../up", "source": {"source": "url", "url": url}},
    ]});
    let market = machine.repo("acme/market");
    market.commit(&[(MARKETPLACE, &marketplace.to_string()), ("own/SKILL.md", SKILL)]);

    let fetched = machine.fetch("acme/market");
    assert_eq!(
        groups(&fetched),
        ["own=itself", "remote-plugins/pinned=pinned", "remote-plugins/whole=whole"]
    );
    assert_eq!(read(&fetched, "remote-plugins/whole/a/SKILL.md"), "second");
    assert_eq!(read(&fetched, "remote-plugins/pinned/SKILL.md"), "first");
    assert_eq!(
        noted(&fetched),
        ["../up", "gone", "npm", "on-disk"].map(|name| format!("remote-plugins/{name}"))
    );
    assert_eq!(files(&machine.update(&fetched.location)), files(&fetched));

    let site = Http::files(market.path.join(".claude-plugin"));
    assert_eq!(
        read(&machine.fetch(&format!("{}/marketplace.json", site.url)), "remote-plugins/pinned/SKILL.md"),
        "first"
    );

    // Nothing is added to the user's own folder, or to a source that is itself one skill.
    let in_place = machine.fetch("../served/acme/market");
    market.commit(&[("SKILL.md", SKILL)]);
    for fetched in [in_place, machine.fetch("acme/market")] {
        assert!(!fetched.root.join("remote-plugins").exists());
        assert!(fetched.notes.iter().any(|(path, why)| path.ends_with("whole") && why.text.contains(&url)));
    }
}
