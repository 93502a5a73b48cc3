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

/// Whether the agent sees the skill, and the code of the first problem.
#[track_caller]
fn why(user: &User, arguments: &str) -> (bool, String) {
    let answer = &user.json(&format!("why {arguments}"))["agents"][0];
    (answer["seen"] == true, answer["problems"][0]["code"].as_str().unwrap_or_default().to_owned())
}

#[track_caller]
fn assert_unseen(user: &User, arguments: &str, code: &str) {
    assert_eq!(why(user, arguments), (false, code.to_owned()));
}

/// The skill is not seen for this reason, and is once the first fix is pasted.
#[track_caller]
fn assert_mended(user: &User, arguments: &str, code: &str) {
    assert_unseen(user, arguments, code);
    let answer = user.json(&format!("why {arguments}"));
    let command =
        answer["agents"][0]["problems"][0]["fixes"][0]["command"].as_str().expect("there is no fix");
    assert_has(user.ok(&format!("why {arguments}")), &["does not see", command]);
    user.ok(command.strip_prefix("skillyard ").unwrap());
    assert!(why(user, arguments).0, "{command} did not help");
}

fn listed(user: &User, arguments: &str) -> Vec<String> {
    let sight = user.json(&format!("prompt --agent {arguments}"));
    let theirs = sight["skills"].as_array().unwrap().iter().filter(|skill| skill["agent_builtin"] == false);
    theirs.map(|skill| skill["name"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn each_flag_that_keeps_a_skill_away_has_a_fix() {
    let user = User::new();
    user.project("app");
    // Claude Code ships a skill of this name too.
    assert_mended(&user, "code-review --agent claude", "not_installed");
    user.ok("disable code-review");
    assert_mended(&user, "code-review --agent claude", "disabled");
    user.ok("install translate pdf-extract --no-global");
    assert_mended(&user, "translate", "not_global");
    assert_mended(&user, "pdf-extract --project app", "not_declared");
    user.ok("agents assign translate claude-code");
    assert_mended(&user, "translate --agent codex", "wrong_folder");
    assert!(why(&user, "translate --agent claude").0);
    user.ok("new rota --description 'Plans a rota.'");
    assert_mended(&user, "rota", "unpublished");
    std::fs::remove_dir_all(user.home.join(".claude/skills/rota")).unwrap();
    assert_mended(&user, "rota", "link_missing");
    user.write("clone/skillyard.json", r#"{"resources": {"skills": ["fact-check"]}}"#);
    assert_mended(&user, "fact-check --project clone", "not_installed");
}

#[test]
fn a_shadowed_skill_and_a_pin_against_the_global_version() {
    let user = User::new();
    user.project("app");
    user.ok("new rota --description 'Plans a rota.'");
    user.ok("publish rota");
    user.ok("project add rota@1 --project app");
    user.replace(user.draft("rota"), "Plans a rota.", "Plans two rotas.");
    user.ok("publish rota");
    user.write(".config/opencode/opencode.json", "{}");
    user.write(
        ".codex/config.toml",
        user.read(".codex/config.toml") + "[features]\nomit_skill_descriptions = false\n",
    );
    user.ok("doctor --fix");
    for agent in ["claude", "codex", "opencode"] {
        let listing = user.json(&format!("prompt --agent {agent} --project app"))["text"].to_string();
        assert!(listing.contains("Plans a rota.") && !listing.contains("two rotas"), "{listing}");
        assert_eq!(user.json(&format!("why rota --agent {agent} --project app"))["agents"][0]["seen"], true);
    }

    user.skill("app/.claude/skills", "translate", "The project's own.", "");
    user.ok("install translate");
    let problem = &user.json("why translate --agent claude --project app")["agents"][0]["problems"][0];
    assert_eq!(problem["fixes"][0]["kind"], "turn_global_off");

    for source in ["one", "two"] {
        user.skill(source, "sowing", &format!("From {source}."), "");
    }
    user.ok("add one --install");
    let second = user.json("add two")["skills"][0]["id"].as_str().unwrap().to_owned();
    assert_mended(&user, &format!("'{second}'"), "shadowed");
}

#[test]
fn unmanaged_skills_get_answers_too() {
    let user = User::new();
    let skill = |folder: &str, header: &str| user.write(format!("{folder}/SKILL.md"), header);
    skill(".agents/skills/marked", "\u{feff}---\nname: marked\ndescription: Fine.\n---\n");
    assert_unseen(&user, "marked --agent codex", "agent_byte_order_mark");
    assert!(!user.ok("why marked --agent codex").contains("adopt"), "adopting changes no file");
    user.write(".claude/skills/lower/skill.md", "---\nname: lower\ndescription: Fine.\n---\n");
    if !user.home.join(".claude/skills/lower/SKILL.md").exists() {
        assert_unseen(&user, "lower --agent claude", "wrong_file_name");
        let lower = user.home.join(".claude/skills/lower");
        std::fs::rename(lower.join("skill.md"), lower.join("SKILL.md")).unwrap();
        assert!(why(&user, "lower --agent claude").0);
    }
    user.skill(".agents/skills", "elsewhere", "Fine.", "");
    assert_unseen(&user, "elsewhere --agent claude", "wrong_folder");

    skill(".claude/skills/manual", "---\ndescription: Fine.\ndisable-model-invocation: true\n---\n");
    user.skill(".claude/skills/group", "deep", "Fine.", "");
    user.skill(".claude/skills", "off", "Fine.", "");
    user.write(".claude/skills/flat.md", "---\nname: flat\ndescription: Fine.\n---\n");
    user.write(".claude/settings.json", r#"{"skillOverrides": {"off": "off", "loop": "off"}}"#);
    user.skill(".claude/skills", "one", "Fine.", "");
    for (target, link) in [("gone", "dangling"), ("one", "two")] {
        std::os::unix::fs::symlink(target, user.home.join(".claude/skills").join(link)).unwrap();
    }
    let reasons = [
        ("manual", "hidden_by_header"),
        ("deep", "too_deep"),
        ("off", "hidden_by_setting"),
        ("loop", "hidden_by_setting"),
        ("flat", "flat_file"),
        ("dangling", "link_dangling"),
        ("two", "repeat"),
    ];
    reasons.iter().for_each(|(name, code)| assert_unseen(&user, &format!("{name} --agent claude"), code));
    let sight = user.json("prompt --agent claude");
    assert_eq!(sight["unlisted"], serde_json::json!(["dangling", "deep", "flat", "manual", "off"]));
    assert_eq!(user.refused("why nowhere")["code"], "unknown_skill");
}

#[test]
fn gemini_lists_a_projects_skills_by_trust() {
    let user = User::new();
    user.skill("app/.agents/skills", "mine", "Fine.", "");
    let ask = || why(&user, "mine --agent gemini --project app");
    assert_eq!(ask(), (true, "untrusted_project".into()));
    let trust = |level| {
        let rules = serde_json::json!({ user.home.to_str().unwrap(): "TRUST_FOLDER", user.home.join("app").to_str().unwrap(): level });
        user.write(".gemini/trustedFolders.json", rules.to_string());
    };
    trust("DO_NOT_TRUST");
    assert_eq!(ask(), (false, "untrusted_project".into()));
    trust("TRUST_PARENT");
    assert_eq!(ask(), (true, String::new()));
}

#[test]
fn a_stage_narrows_a_project_and_a_broken_one_costs_only_itself() {
    let user = User::new();
    let manifest = |stages: &str| {
        let text = format!(
            r#"{{"resources": {{"skills": ["fact-check", "pdf-extract", "translate"]}}, "stages": {stages}}}"#
        );
        user.write("app/skillyard.json", text);
    };
    manifest(
        r#"[{"id": "read", "goal": "Read.", "skills": ["PDF Extract@1"], "colour": 1}, {"skills": 3}, {"id": "idle"}]"#,
    );
    user.ok("project sync --project app");
    user.ok("global translate on");
    user.skill("app/.claude/skills", "mine", "Fine.", "");
    let has = |arguments: &str| {
        let names = listed(&user, &format!("claude --project app {arguments}"));
        ["fact-check", "pdf-extract", "translate", "mine"].map(|name| names.contains(&name.into()))
    };
    assert_eq!(has(""), [true; 4]);
    assert_eq!(each(&user.json("project list")["projects"][0]["stages"], "id"), ["read", "idle"]);
    assert_eq!(has("--stage read"), [false, true, true, true]);
    assert_eq!(has("--stage idle"), [false, false, true, true]);
    assert_unseen(&user, "fact-check --project app --stage read", "not_in_stage");
    assert_eq!(why(&user, "translate --project app --stage read"), (true, String::new()));
    assert_eq!(
        user.refused("prompt --agent claude --project app --stage write")["hint"],
        "Its stages are read, idle."
    );
    assert_eq!(user.refused("prompt --agent claude --stage read")["code"], "no_project");

    let previews = || {
        ["claude", "codex", "gemini", "opencode"]
            .map(|agent| user.ok(&format!("prompt --agent {agent} --project app --stage read --text")))
    };
    let unnarrowed = previews();
    user.ok("stage use idle --project app");
    assert_eq!((has(""), previews()), ([false, false, true, true], unnarrowed));
    assert_unseen(&user, "fact-check --project app", "not_in_stage");
    user.ok("stage clear --project app");

    manifest("\"soon\"");
    assert_eq!(has(""), [true; 4]);
    assert_has(user.run("project check --project app").exits(1).stdout, &["\"stages\" is not a list"]);
}

#[test]
fn the_budget_is_a_bar_and_a_parameter() {
    let user = User::new();
    user.skill(".claude/skills", "wordy", &"Says a lot. ".repeat(120), &"Do it. ".repeat(500));
    user.skill(".claude/skills", "wordy-too", &"Says a lot. ".repeat(120), "");
    let roomy = user.json("prompt --agent claude");
    assert_eq!(roomy["budget"]["used"], roomy["budget"]["wanted"]);
    let cost = |field: &str| roomy["skills"][0][field].as_u64().unwrap();
    assert!((480..490).contains(&cost("tokens")) && (1980..2000).contains(&cost("tokens_on_use")), "{roomy}");
    // The second answer comes from the cache of counts, and the third does without it.
    assert_eq!(user.json("prompt --agent claude"), roomy);
    user.write("yard/tokens.db", "not a database, but long enough to be taken for one");
    assert_eq!(user.json("prompt --agent claude"), roomy);

    let small = "--agent claude --model claude-sonnet-4-5";
    assert_eq!(each(&user.json(&format!("prompt {small}"))["skills"], "fit")[..2], ["whole", "dropped"]);
    assert_has(user.ok(&format!("prompt {small}")), &["█", "of 8000 characters", "dropped", "o200k_base"]);
    assert_eq!(why(&user, &format!("wordy-too {small}")), (true, "over_budget".into()));
    user.skill(".agents/skills", "last", "Fine.", "");
    assert_unseen(&user, "last --agent codex --budget 5", "over_budget");
}

#[test]
fn another_agent_gets_an_estimate_and_no_agents_folder_is_written() {
    let user = User::new();
    user.skill(".cursor/skills", "mine", "Fine.", "");
    user.skill(".claude/skills", "borrowed", "Fine.", "");
    let before = user.files("");
    assert_eq!(listed(&user, "cursor"), ["borrowed", "mine"]);
    for (agent, estimate) in
        [("cursor", true), ("claude", false), ("codex", false), ("gemini", false), ("opencode", false)]
    {
        let sight = user.json(&format!("prompt --agent {agent}"));
        assert_eq!((&sight["estimate"], sight["checked_version"].is_null()), (&estimate.into(), estimate));
        assert_eq!(user.ok(&format!("prompt --agent {agent} --text")).trim_end(), sight["text"]);
    }
    user.ok("why mine");
    assert_eq!(user.files(""), before);
    assert_eq!(user.refused("prompt --agent nobody")["code"], "unknown_agent");
    assert_eq!(user.refused("prompt --agent claude --project nowhere")["code"], "not_a_folder");
    for wrong in ["--agent claude --base x", "--stage read", "--base x --budget 3"] {
        user.run(&format!("prompt {wrong}")).exits(2);
    }
}
