//! The rules on their own. The expected values are what the real agents do in `make interop`.

use crate::agents::listing::{Fault, Listing};
use crate::agents::{AgentEnvironment, PROFILES, Profile, lint};
use crate::api::{self, Fit};
use crate::storage::files;

/// Code, line and agents of each problem.
fn linted(bytes: &[u8], files: &[&str]) -> Vec<String> {
    let show =
        |it: api::Problem| format!("{} {} {}", it.code, it.line.unwrap_or(0), it.wording.values["agent"]);
    lint(bytes, "a", files).into_iter().map(show).collect()
}

/// What an agent lists in a home with these skills and these other files.
fn listing(agent: &str, budget: Option<usize>, skills: &[(&str, &str)], files: &[(&str, &str)]) -> Listing {
    let home = tempfile::tempdir().unwrap();
    let folder = if agent == "claude-code" { ".claude" } else { ".agents" };
    let skills = skills.iter().map(|(name, description)| {
        (
            format!("{folder}/skills/{name}/SKILL.md"),
            format!("---\nname: {name}\ndescription: {description}\n---\n"),
        )
    });
    for (path, text) in skills.chain(files.iter().map(|(path, text)| (path.to_string(), text.to_string()))) {
        let path = home.path().join(path);
        files::create_parent(&path).unwrap();
        std::fs::write(path, text).unwrap();
    }
    (Profile::of(agent).listing.unwrap().list)(&AgentEnvironment {
        home: home.path().into(),
        budget,
        ..AgentEnvironment::default()
    })
}

fn texts(listing: &Listing) -> Vec<&str> {
    listing.entries.iter().filter(|it| it.measured.is_none()).map(|it| it.text.as_str()).collect()
}

fn with_rules() -> impl Iterator<Item = &'static Profile> {
    PROFILES.into_iter().filter(|profile| profile.listing.is_some())
}

#[test]
fn lint_says_which_agents_trip_on_which_line() {
    let long = format!("description: {}", "x".repeat(1600));
    let cases: [(&str, &[&str]); 10] = [
        ("description: Use when: asked", &[]),
        ("description: >\n  Two\n  lines\nmetadata:\n  a: b", &[]),
        (
            "license: MIT",
            &["described_by_body 1 Claude Code", "agent_no_description 1 Codex, Gemini CLI, OpenCode"],
        ),
        (
            "description: ''",
            &[
                "described_by_body 3 Claude Code",
                "agent_no_description 3 Codex",
                "empty_description 3 Gemini CLI, OpenCode",
            ],
        ),
        (
            "description: d\nx:\n    a: b\n  c: d",
            &["header_ignored 6 Claude Code", "agent_broken_header 6 Codex, OpenCode"],
        ),
        ("description: a\ndescription: b", &["agent_repeated_key 3 Codex, OpenCode"]),
        ("description: a --- b", &["header_ends_early 3 Claude Code"]),
        ("description: d\ndisable-model-invocation: true", &["hidden_by_header 4 Claude Code"]),
        ("description: d\nmetadata: text", &["agent_not_map 4 Codex"]),
        (&long, &["description_cut 3 Claude Code", "description_cut 3 Codex"]),
    ];
    for (header, expected) in cases {
        for ending in ["\n", "\r\n"] {
            let text = format!("---\nname: a\n{header}\n---\nBody\n").replace('\n', ending);
            assert_eq!(linted(text.as_bytes(), &["SKILL.md"]), expected, "{text:?}");
        }
    }
}

#[test]
fn lint_knows_encodings_and_nested_skills() {
    let text = "---\nname: a\ndescription: d\n---\n";
    assert_eq!(linted(format!("\u{feff}{text}").as_bytes(), &[]), ["agent_byte_order_mark 1 Codex"]);
    let wide: Vec<_> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(linted(&wide, &[]), ["agent_not_utf8 0 Claude Code, Codex, OpenCode"]);
    assert_eq!(
        linted(text.as_bytes(), &["SKILL.md", "b/SKILL.md", ".c/SKILL.md", "MY-SKILL.md"]),
        ["extra_skill 0 Codex, OpenCode", "extra_skill 0 OpenCode"]
    );
}

#[test]
fn no_header_makes_a_reader_panic() {
    let pieces = [
        "---",
        "\n",
        "\r\n",
        "name",
        "description",
        ":",
        " ",
        "\t",
        "\"",
        "'",
        "[",
        "]",
        "{",
        "}",
        "&a ",
        "*a",
        "|",
        ">",
        "#",
        "- ",
        "周",
        "😀",
        "\u{feff}",
        "paths",
        "!",
        "? ",
        "\0",
    ];
    let mut random = fastrand::Rng::with_seed(4);
    for _ in 0..2000 {
        let header: String = (0..random.usize(..24)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        let text = format!("---\n{header}\n---\n");
        for problem in lint(text.as_bytes(), "a", &[]) {
            assert!(problem.line.is_none_or(|line| (1..=text.lines().count()).contains(&line)), "{text:?}");
        }
    }
    let deep = format!("---\nname: a\ndescription: d\nx:\n{}y\n---\n", "- ".repeat(20_000));
    let aliases: String = (1..40).map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}, *a{0}]\n", n - 1)).collect();
    for text in [deep, format!("---\nname: a\ndescription: d\na0: &a0 x\n{aliases}---\n")] {
        assert!(
            with_rules().all(|profile| (profile.listing.unwrap().search.read)(text.as_bytes(), "a").is_ok())
        );
    }
}

#[test]
fn claude_code_keeps_descriptions_whole_in_order_of_use() {
    let skills = [("a", "1234567890"), ("b", "周报周报周"), ("c", "12")];
    let overrides =
        (".claude/settings.json", r#"{"skillOverrides": {"init": "off", "security-review": "off"}}"#);
    let wanted = listing("claude-code", None, &skills, &[overrides]).budget.unwrap().wanted;
    let within = |less, history| {
        listing("claude-code", Some(wanted - less), &skills, &[overrides, (".claude.json", history)])
    };
    assert_eq!(texts(&within(0, "{}")), ["- a: 1234567890", "- b: 周报周报周", "- c: 12"]);
    assert_eq!(texts(&within(4, "{}")), ["- a: 1234567890", "- b: 周报周报周", "- c"]);
    assert_eq!(texts(&within(5, "{}")), ["- a: 1234567890", "- b", "- c: 12"]);
    let history = r#"{"skillUsage": {"b": {"usageCount": 1, "lastUsedAt": 0}}}"#;
    assert_eq!(texts(&within(5, history)), ["- a", "- b: 周报周报周", "- c: 12"]);
}

#[test]
fn codex_cuts_descriptions_evenly_and_then_leaves_skills_out() {
    let settings = "features.omit_skill_descriptions = false\nskills.bundled.enabled = false";
    let skills = [("s0", "abcdefghijklmnopqrstuvwxyz"), ("s1", "abcdefghijklmnopqrstuvwxyz")];
    let within = |budget| listing("codex", Some(budget), &skills, &[(".codex/config.toml", settings)]);
    let cut = within(20);
    assert_eq!(
        texts(&cut),
        ["- s0: abcdefghij (file: r0/s0/SKILL.md)", "- s1: abcdefghij (file: r0/s1/SKILL.md)"]
    );
    assert_eq!((cut.entries[0].fit, cut.budget.unwrap().used), (Some(Fit::Cut), 20));
    assert_eq!(texts(&within(15)), ["- s0: (file: r0/s0/SKILL.md)"]);
    assert_eq!(within(15).unlisted[0].faults, [Fault::LeftOut]);
}

#[test]
fn broken_settings_are_reported_and_cost_no_skill() {
    let files = [
        ".claude/settings.json",
        ".codex/config.toml",
        ".gemini/settings.json",
        ".config/opencode/opencode.json",
    ];
    for (profile, file) in with_rules().zip(files) {
        let listing = listing(profile.id, None, &[("a", "d")], &[(file, "{ broken")]);
        assert_eq!(texts(&listing).len(), 1);
        assert!(
            listing.problems.iter().any(|it| it.code == "unreadable_settings" && it.message.contains(file))
        );
    }
}

#[test]
fn a_skills_cost_is_that_of_the_version_asked_for() {
    let world = crate::tests::World::with_rota();
    world.publish_body("rota", "Plan.");
    let old = world.show("rota").skill.version;
    world.publish_body("rota", &format!("Plan{}.", " it".repeat(100)));
    let cost = |version| world.run(api::GetCost { skill: "rota".into(), version });
    let (old, new) = (cost(Some(old)), cost(None));
    assert_eq!((new.listed, new.on_use), (old.listed, old.on_use + 100));
    assert!(0 < old.listed && old.listed < old.on_use);
}
