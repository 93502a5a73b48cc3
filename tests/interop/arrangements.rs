//! The arrangements on which the preview is held against the real agents.

use crate::odd_skills;
use crate::preview::*;
use crate::support::*;
use serde_json::{Value, json};
use std::os::unix::fs::symlink;

/// The two folders that between them reach all four agents.
const SHARED: [&str; 2] = [".claude/skills", ".agents/skills"];
const DESCRIBING: &str = "[features]\nomit_skill_descriptions = false\n";

fn folder_of(agent: &str) -> &'static str {
    SHARED[usize::from(agent != "claude")]
}

fn skills(user: &User, places: &[(&str, &str)]) {
    places.iter().for_each(|(folder, name)| user.skill(folder, name, &format!("Is in {folder}."), ""));
}

fn repository(user: &User, folder: &str) {
    user.write(format!("{folder}/README.md"), "");
    user.commit(folder);
}

fn fits<'a>(preview: &'a Value, fit: &str) -> Vec<&'a Value> {
    preview["skills"].as_array().unwrap().iter().filter(|skill| skill["fit"] == fit).collect()
}

/// Installs 200 published skills, or without the corpus 200 made-up ones of many lengths.
fn crowded() -> User {
    let user = User::new();
    if corpus_archive().is_some() {
        user.unpack_corpus();
        let library = user.json("add corpus");
        let mut names = each(&library["skills"], "name");
        names.sort();
        let is_sole = |name: &&str| names.iter().filter(|other| *other == name).count() == 1;
        let chosen: Vec<_> = names.iter().copied().filter(is_sole).step_by(3).take(200).collect();
        assert_eq!(chosen.len(), 200);
        user.ok(&format!("install {}", chosen.join(" ")));
    } else {
        for index in 0..200 {
            let words = if index % 9 == 0 { "整理本周的工作。" } else { "Use it for chores. " };
            user.skill("made", &format!("chore-{index}"), &words.repeat(1 + index * 7 % 31), "Do them.");
        }
        user.ok("add made --install");
    }
    user
}

#[test]
#[ignore = "needs the tools of `make interop`"]
fn a_fresh_home_has_only_the_agents_own_skills() {
    for agent in ALL {
        let user = User::new();
        let preview = Start::default().preview(&user, agent, "");
        let real = Start::default().real_listing(&user, agent);
        assert_same(agent, &preview, &real);
        assert!(users_skills(&preview).is_empty());
        // Their text is not in the preview, so its cost is a measurement that must still hold.
        user.write("listing.txt", real);
        let counted = user.json("prompt --base listing.txt")["tokens"].as_u64().unwrap();
        assert!(
            counted.abs_diff(preview["tokens"].as_u64().unwrap()) * 50 <= counted,
            "{agent}: {counted}, {preview}"
        );
    }
}

#[test]
#[ignore = "needs the tools of `make interop`"]
fn installed_disabled_and_project_skills() {
    let user = User::new();
    repository(&user, "app");
    user.project("app");
    user.ok("install translate pdf-extract");
    user.write(".codex/config.toml", DESCRIBING);
    user.ok("project add csv-analysis translate --project app");
    user.ok("disable pdf-extract");
    for agent in ALL {
        let preview = within("app").compare(&user, agent);
        let names = users_skills(&preview);
        assert!(
            names.contains(&"csv-analysis")
                && names.contains(&"translate")
                && !names.contains(&"pdf-extract")
        );
    }
}

#[test]
#[ignore = "needs the tools of `make interop`"]
fn a_skill_that_is_global_and_in_the_project_too() {
    let user = User::new();
    repository(&user, "app");
    user.project("app");
    user.ok("install translate");
    user.write(".codex/config.toml", DESCRIBING);
    user.ok("project add translate --project app");
    let times = |project, agent| {
        let preview = within(project).compare(&user, agent);
        users_skills(&preview).into_iter().filter(|name| *name == "translate").count()
    };
    assert_eq!(ALL.map(|agent| times("app", agent)), [1; 4]);

    user.ok("project vendor --project app");
    user.commit("app");
    user.git("app", "worktree add --quiet ../branch");
    user.ok("doctor --fix");
    assert_eq!(["app", "branch"].map(|project| times(project, "codex")), [1; 2]);
    user.ok("global translate off");
    assert_eq!(times("app", "codex"), 1);
}

#[test]
#[ignore = "needs the tools of `make interop`"]
fn a_stage_is_the_project_with_only_its_skills() {
    let user = User::new();
    user.project("app");
    user.ok("project add csv-analysis pdf-extract --project app");
    let stages = json!([{ "id": "read", "skills": ["pdf-extract"] }]);
    user.replace("app/skillyard.json", "\"resources\"", &format!("\"stages\": {stages}, \"resources\""));
    let agents = ["claude", "codex"];
    let previews = agents.map(|agent| within("app").preview(&user, agent, "--stage read"));
    user.ok("project remove csv-analysis --project app");
    for (agent, preview) in agents.iter().zip(&previews) {
        assert_same(agent, preview, &within("app").real_listing(&user, agent));
    }
}

#[test]
#[ignore = "needs the tools of `make interop`"]
fn odd_headers_names_and_encodings() {
    for agent in ALL {
        let user = User::new();
        odd_skills::write(&user, folder_of(agent));
        user.write(".codex/config.toml", DESCRIBING);
        assert!(users_skills(&Start::default().compare(&user, agent)).len() > 30);
    }
}

#[test]
#[ignore = "needs the tools of `make interop`"]
fn odd_folders_and_links() {
    for agent in ALL {
        let (user, root) = (User::new(), folder_of(agent));
        for (below, name) in [
            ("", "plain"),
            ("plain/examples", "inner"),
            ("", ".dotted"),
            ("", "node_modules"),
            ("group", "grouped"),
            ("1/2/3/4/5", "sixth"),
            ("1/2/3/4/5/6", "seventh"),
            ("", "explicit"),
            ("", "kit"),
            ("kit/skills", "tool"),
            ("", "init"),
            ("", "skill-creator"),
        ] {
            user.skill(format!("{root}/{below}"), name, "Fine.", "");
        }
        let text = |name| format!("---\nname: {name}\ndescription: Fine.\n---\n");
        user.write(format!("{root}/SKILL.md"), text("at-root"));
        user.write(format!("{root}/flat.md"), text("flat"));
        user.write(format!("{root}/lower/skill.md"), text("lower"));
        user.write(
            format!("{root}/explicit/agents/openai.yaml"),
            "policy:\n  allow_implicit_invocation: false\n",
        );
        user.write(format!("{root}/kit/.claude-plugin/plugin.json"), r#"{"name": "toolkit"}"#);
        user.write("away/1.0/SKILL.md", "---\ndescription: Has no name.\n---\n");
        user.write("away/file.md", text("file-link"));
        user.write(format!("{root}/file-link/notes.txt"), "");
        for (target, link) in [
            ("away/1.0", "linked"),
            ("away/1.0", "linked-again"),
            ("away/file.md", "file-link/SKILL.md"),
            ("gone", "dangling"),
        ] {
            symlink(user.home.join(target), user.home.join(root).join(link)).unwrap();
        }
        assert!(users_skills(&Start::default().compare(&user, agent)).contains(&"plain"));
    }
}

#[test]
#[ignore = "needs the tools of `make interop`"]
fn every_folder_from_below_a_repositorys_root() {
    let user = User::new();
    repository(&user, "work/app");
    for base in ["", "work", "work/app", "work/app/web"] {
        for folder in [".claude", ".agents", ".codex", ".gemini", ".opencode", ".config/opencode", ".cursor"]
        {
            let name = format!("in{folder}-{base}x").replace(['.', '/'], "-");
            user.skill(user.home.join(base).join(folder).join("skills"), &name, "Fine.", "");
        }
    }
    let counts = ALL.map(|agent| users_skills(&within("work/app/web").compare(&user, agent)).len());
    assert_eq!(counts, [3, 6, 4, 10]);
}

#[test]
#[ignore = "needs the tools of `make interop`"]
fn parent_folders_outside_a_repository() {
    let user = User::new();
    skills(&user, &[("work/.claude/skills", "above-claude"), ("work/.agents/skills", "above-shared")]);
    skills(&user, &[("work/app/.agents/skills", "here")]);
    let counts = ALL.map(|agent| users_skills(&within("work/app").compare(&user, agent)).len());
    assert_eq!(counts, [1, 1, 1, 3]);
}

#[test]
#[ignore = "needs the tools of `make interop`"]
fn a_projects_pin_against_the_global_version() {
    let user = User::new();
    repository(&user, "app");
    user.project("app");
    user.write(".codex/config.toml", DESCRIBING);
    user.write(".config/opencode/opencode.json", "{}");
    repository(&user, "other");
    user.project("other");
    user.ok("new notes --description 'Takes the old notes.'");
    user.ok("publish notes");
    user.ok("project add notes@1 --project app");
    user.replace(user.draft("notes"), "the old notes", "the new notes");
    user.ok("publish notes");
    for (place, is_pinned) in [("app", true), ("other", false)] {
        for agent in ALL {
            let preview = within(place).compare(&user, agent);
            let has = |words| preview["text"].as_str().unwrap().contains(words);
            assert_eq!(
                (has("the old notes"), has("the new notes")),
                (is_pinned, !is_pinned),
                "{agent} in {place}"
            );
        }
    }
}

#[test]
#[ignore = "needs the tools of `make interop`"]
fn each_agent_gets_its_own_build_also_at_a_pin() {
    let user = User::new();
    user.write(".codex/config.toml", DESCRIBING);
    user.write(".gemini/settings.json", "{}");
    user.write(".config/opencode/opencode.json", "{}");
    let build = |age: &str| {
        for agent in ALL {
            user.skill(format!("source/.{agent}/skills"), "polish", &format!("The {age} {agent} build."), "");
        }
    };
    build("old");
    let added = user.json("add source --install");
    repository(&user, "app");
    user.project("app");
    user.ok(&format!("project add polish@{} --project app", added["skills"][0]["version"].as_str().unwrap()));
    let assert_gets = |start: Start, agent: &str, age: &str| {
        let preview = start.compare(&user, agent);
        let text = preview["text"].as_str().unwrap();
        assert!(text.contains(&format!("The {age} {agent} build.")), "{text}");
        assert_eq!(text.matches(&format!("{agent} build.")).count(), 1, "{text}");
        let mut problems = preview["problems"].as_array().unwrap().iter();
        assert_eq!(problems.find(|it| it["skill"] == "polish" && it["severity"] != "note"), None);
    };
    assert_gets(Start::default(), "opencode", "old");
    build("new");
    user.ok("update");
    ALL.iter().for_each(|agent| assert_gets(within("app"), agent, "old"));
}

#[test]
#[ignore = "needs the tools of `make interop`"]
fn variables_move_the_folders() {
    let user = User::new();
    skills(
        &user,
        &[
            (".claude/skills", "home-claude"),
            (".agents/skills", "home-shared"),
            (".codex/skills", "home-codex"),
            ("c/skills", "moved-claude"),
            ("x/skills", "moved-codex"),
            ("g/.gemini/skills", "moved-gemini"),
            ("o/opencode/skill", "moved-opencode"),
            ("more/skills", "added-opencode"),
        ],
    );
    let compare = |agent, variables| {
        users_skills(&Start { variables, ..Start::default() }.compare(&user, agent)).join(" ")
    };
    assert_eq!(
        compare("claude", &[("CLAUDE_CONFIG_DIR", "~/c"), ("CLAUDE_CODE_DISABLE_BUNDLED_SKILLS", "1")]),
        "moved-claude"
    );
    assert_eq!(compare("codex", &[("CODEX_HOME", "~/x")]), "home-shared moved-codex");
    let moved = [
        ("XDG_CONFIG_HOME", "~/o"),
        ("OPENCODE_CONFIG_DIR", "~/more"),
        ("OPENCODE_DISABLE_CLAUDE_CODE_SKILLS", "1"),
    ];
    assert_eq!(compare("opencode", &moved), "added-opencode home-shared moved-opencode");
    assert_eq!(compare("gemini", &[("GEMINI_CLI_HOME", "~/g")]), "moved-gemini");
}

#[test]
#[ignore = "needs the tools of `make interop`"]
fn claude_codes_settings_commands_and_plugins() {
    let user = User::new();
    repository(&user, "app");
    let plugin = ".claude/plugins/cache/market/kit/1.0";
    for name in ["off", "bare", "manual", "back-on", "cut"] {
        user.skill(".claude/skills", name, &"Says a lot. ".repeat(40), "");
    }
    user.write(
        ".claude/skills/both/SKILL.md",
        "---\ndescription: Global.\ndisable-model-invocation: true\n---\n",
    );
    skills(&user, &[("app/.claude/skills", "both"), (&format!("{plugin}/skills"), "tool")]);
    for command in [
        ".claude/commands/ship",
        ".claude/commands/git/tidy",
        "app/.claude/commands/ship",
        "app/.claude/commands/both",
        &format!("{plugin}/commands/start"),
    ] {
        user.write(format!("{command}.md"), format!("---\ndescription: Is {command}.\n---\n"));
    }
    let market = user.home.join(".claude/plugins/cache/market");
    let write = |path: &str, value: Value| user.write(path, value.to_string());
    write(&format!("{plugin}/.claude-plugin/plugin.json"), json!({ "name": "kit" }));
    write(
        ".claude/plugins/cache/market/.claude-plugin/marketplace.json",
        json!({ "name": "market", "owner": { "name": "me" }, "plugins": [{ "name": "kit", "source": "./kit/1.0" }] }),
    );
    write(
        ".claude/plugins/known_marketplaces.json",
        json!({ "market": { "source": { "source": "directory", "path": market }, "installLocation": market, "lastUpdated": "2026-01-01T00:00:00Z" } }),
    );
    write(
        ".claude/plugins/installed_plugins.json",
        json!({ "version": 2, "plugins": { "kit@market": [{ "scope": "user", "installPath": user.home.join(plugin) }] } }),
    );
    let overrides = json!({ "off": "off", "bare": "name-only", "manual": "user-invocable-only", "back-on": "off", "loop": "off" });
    write(
        ".claude/settings.json",
        json!({ "enabledPlugins": { "kit@market": true }, "skillOverrides": overrides, "skillListingMaxDescChars": 300 }),
    );
    write("app/.claude/settings.local.json", json!({ "skillOverrides": { "back-on": "on" } }));
    let preview = within("app").compare(&user, "claude");
    assert_eq!(
        users_skills(&preview),
        ["back-on", "bare", "both", "cut", "git:tidy", "kit:start", "kit:tool", "ship"]
    );
}

#[test]
#[ignore = "needs the tools of `make interop`"]
fn codexs_settings() {
    let user = User::new();
    repository(&user, "app");
    skills(&user, &["by-name", "by-path", "kept"].map(|name| (".agents/skills", name)));
    let path = user.home.join(".agents/skills/by-path/SKILL.md");
    let settings = format!(
        "[skills.bundled]\nenabled = false\n[[skills.config]]\nname = 'by-name'\nenabled = false\n\
         [[skills.config]]\npath = {path:?}\nenabled = false\n"
    );
    user.write(".codex/config.toml", &settings);
    user.write("app/.codex/config.toml", DESCRIBING);
    assert_eq!(each(&within("app").compare(&user, "codex")["skills"], "fit"), ["omitted"]);
    user.write(
        ".codex/config.toml",
        format!("{settings}[projects.{:?}]\ntrust_level = 'trusted'\n", user.home.join("app")),
    );
    assert_eq!(each(&within("app").compare(&user, "codex")["skills"], "fit"), ["whole"]);
    user.write(".codex/config.toml", "[skills]\ninclude_instructions = false\n");
    assert_eq!(within("app").compare(&user, "codex")["text"], "");
}

#[test]
#[ignore = "needs the tools of `make interop`"]
fn geminis_settings_extensions_and_precedence() {
    let user = User::new();
    skills(
        &user,
        &[
            (".gemini/skills", "twice"),
            (".agents/skills", "twice"),
            (".agents/skills", "off"),
            (".agents/skills", "off-here"),
        ],
    );
    for name in ["kit", "idle"] {
        user.write(
            format!(".gemini/extensions/{name}/gemini-extension.json"),
            json!({ "name": name, "version": "1.0.0" }).to_string(),
        );
        user.skill(format!(".gemini/extensions/{name}/skills"), &format!("from-{name}"), "Fine.", "");
    }
    let rules = json!({ "idle": { "overrides": [format!("!{}/*", user.home.display())] } });
    user.write(".gemini/extensions/extension-enablement.json", rules.to_string());
    user.write(".gemini/settings.json", r#"{"skills": {"disabled": ["OFF"]}}"#);
    user.write("app/.gemini/settings.json", r#"{"skills": {"disabled": ["off-here"]}}"#);
    assert_eq!(users_skills(&within("app").compare(&user, "gemini")), ["from-kit", "twice"]);
}

#[test]
#[ignore = "needs the tools of `make interop`"]
fn opencodes_permissions_and_added_folders() {
    let user = User::new();
    repository(&user, "app");
    skills(&user, &["secret-a", "secret-b", "kept"].map(|name| (".agents/skills", name)));
    skills(&user, &[("app/extra", "added"), ("app/extra/.hidden", "dotted"), ("it's", "in-home")]);
    user.write(
        ".config/opencode/opencode.jsonc",
        "// Mine\n{\"permission\": {\"skill\": {\"secret-*\": \"deny\"}}}",
    );
    let settings = json!({ "permission": { "skill": { "secret-b": "allow" } }, "skills": { "paths": ["./extra", "~/it's"] } });
    user.write("app/opencode.json", settings.to_string());
    assert_eq!(
        users_skills(&within("app").compare(&user, "opencode")),
        ["added", "in-home", "kept", "secret-b"]
    );
}

#[test]
#[ignore = "needs the tools of `make interop`"]
fn two_hundred_skills_over_budget() {
    let user = crowded();
    user.write(".codex/config.toml", DESCRIBING);
    let [claude, codex, gemini, opencode] = ALL.map(|agent| Start::default().compare(&user, agent));
    assert!(fits(&claude, "dropped").len() > 50 && fits(&claude, "whole").len() > 50);
    assert!(fits(&codex, "cut").len() > 100);
    assert!(users_skills(&gemini).len() >= 200 && users_skills(&opencode).len() >= 200);
}

#[test]
#[ignore = "needs the tools of `make interop`"]
fn claude_codes_budget_by_model_setting_and_use() {
    let user = crowded();
    let compare = |start: Start| start.compare(&user, "claude")["budget"]["limit"].clone();
    for (model, limit) in [
        ("claude-sonnet-4-5", 8_000),
        ("claude-sonnet-4-5[1m]", 40_000),
        ("claude-sonnet-5-6", 30_000),
        ("haiku", 30_000),
    ] {
        assert_eq!(compare(Start { model: Some(model), ..Start::default() }), limit);
    }
    let names = Start::default().preview(&user, "claude", "");
    let (names, now) = (users_skills(&names), std::time::UNIX_EPOCH.elapsed().unwrap().as_secs());
    let used =
        |count: u64, days: u64| json!({ "usageCount": count, "lastUsedAt": (now - days * 86_400) * 1000 });
    let usage: serde_json::Map<_, _> = (names.iter().rev().zip(0..40))
        .map(|(name, index)| (name.to_string(), used(1 + index, index * 11 % 37)))
        .collect();
    user.write(".claude.json", json!({ "skillUsage": usage }).to_string());
    user.write(".claude/settings.json", r#"{"skillListingBudgetFraction": 0.005}"#);
    assert_eq!(compare(Start::default()), 15_000);
    assert_eq!(
        compare(Start { variables: &[("SLASH_COMMAND_TOOL_CHAR_BUDGET", "500")], ..Start::default() }),
        500
    );
}

#[test]
#[ignore = "needs the tools of `make interop`"]
fn codex_leaves_skills_out_of_a_small_budget() {
    let user = crowded();
    for settings in ["[skills]\nmax_context_tokens = 900\n", "model_context_window = 50000\n"] {
        user.write(".codex/config.toml", settings);
        assert!(Start::default().compare(&user, "codex")["unlisted"].as_array().unwrap().len() > 100);
    }
}
