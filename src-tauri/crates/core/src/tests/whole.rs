//! Paths that work in a source must work from the installed skill.

use super::*;
use crate::api;

const PLAN: &str = ".claude/skills/plan";

fn source(body: &str) -> World {
    let world = World::new();
    world.skill("source/skills", "plan", body);
    world.write(
        "source/guides/checklist.md",
        "See [more](deep/more.md) and [plan](../skills/plan/SKILL.md).\n",
    );
    world.write("source/guides/deep/more.md", "More.\n");
    world.write("source/guides/unused.md", "Unused.\n");
    world.write("source/scripts/tidy.py", "import helper\n");
    world.write("source/scripts/helper.py", "");
    world.write("source/skills/plan/scripts/own.py", "");
    world
}

const LINK: &str = "Use [it](../../guides/checklist.md#top).";
const REWRITTEN: &str = "Use [it](_source/guides/checklist.md#top).";

fn update(world: &World) -> api::Updated {
    world.run(api::Update::default())
}

#[test]
fn each_kind_of_path_is_rewritten_or_left() {
    let cases = [
        (LINK, REWRITTEN),
        ("Run `python ${CLAUDE_PLUGIN_ROOT}/scripts/tidy.py`.", "Run `python _source/scripts/tidy.py`."),
        (
            "Now: !`$CLAUDE_PLUGIN_ROOT/scripts/tidy.py`",
            "Now: !`${CLAUDE_SKILL_DIR}/_source/scripts/tidy.py`",
        ),
        (
            "Run ${CLAUDE_SKILL_DIR}/../../scripts/tidy.py.",
            "Run ${CLAUDE_SKILL_DIR}/_source/scripts/tidy.py.",
        ),
        ("Run scripts/tidy.py.", "Run _source/scripts/tidy.py."),
        ("Run ~/.claude/skills/plan/scripts/own.py.", "Run scripts/own.py."),
        ("Run `.codex/skills/plan/scripts/own.py`", "Run `scripts/own.py`"),
        ("Run skills/plan/scripts/own.py or ../plan/scripts/own.py", "Run scripts/own.py or scripts/own.py"),
        ("rm -r $HOME/.claude/skills/plan/out/", "rm -r <this skill's folder>/out/"),
        ("cd ~/.claude/skills/plan && ls", "cd <this skill's folder> && ls"),
        ("git clone URL ~/.claude/skills/plan", ""),
        ("Run scripts/own.py, then `git worktree add ../other` and ls ../", ""),
        ("As in ${CLAUDE_PLUGIN_ROOT}/scripts/example.sh or ~/.claude/skills/other/x.md", ""),
    ];
    let world = source(&cases.map(|(text, _)| text).join("\n"));
    let warnings = world.install("source").outcome.warnings;
    let expected = cases.map(|(text, new)| if new.is_empty() { text } else { new });
    assert_eq!(Vec::from_iter(world.seen("", "plan").unwrap().lines()), expected);
    assert_eq!(codes(&warnings), ["paths_rewritten"]);
    assert_eq!(
        warnings[0].details[0].message,
        "SKILL.md, line 5: ../../guides/checklist.md is now _source/guides/checklist.md."
    );
    let brought = world.files(&format!("{PLAN}/_source")).into_keys();
    assert_eq!(
        Vec::from_iter(brought.map(|path| crate::config::paths::with_slashes(&path))),
        [
            ".as-written.json",
            "guides/checklist.md",
            "guides/deep/more.md",
            "scripts/helper.py",
            "scripts/tidy.py"
        ]
    );
    assert!(world.read(format!("{PLAN}/_source/guides/checklist.md")).ends_with("[plan](../../SKILL.md).\n"));
}

#[test]
fn the_tree_is_the_same_in_every_release() {
    assert_eq!(source(LINK).add("source").skills[0].version, "441bcbde");
}

#[test]
fn a_script_keeps_its_imports() {
    let world = source("Run it.");
    world.write("source/lib/dates.mjs", "");
    world.write("source/skills/plan/run.mjs", "import '../../lib/dates.mjs';\n");
    world.write("source/skills/plan/scripts/run.sh", ". \"$(dirname \"$0\")/../../../lib/dates.mjs\"\n");
    world.install("source");
    assert_eq!(world.read(format!("{PLAN}/run.mjs")), "import './_source/lib/dates.mjs';\n");
    assert_eq!(
        world.read(format!("{PLAN}/scripts/run.sh")),
        ". \"$(dirname \"$0\")/../_source/lib/dates.mjs\"\n"
    );
}

#[test]
fn nothing_comes_from_outside_the_source_or_is_private_and_that_is_said_by_line() {
    let world =
        source("[a](../../../diary.md)\n[b](../../.env)\n[c](../../out/diary.md)\n[d](../../.git/config)");
    world.write("diary.md", "Dear diary.");
    world.write("source/.env", "KEY=Dear");
    world.write("source/.git/config", "# Dear");
    world.link("source/out", &world.home);
    world.write(
        "source/skills/plan/run.sh",
        "cat ${CLAUDE_PLUGIN_ROOT}/scripts/tidy.py ~/.claude/skills/plan/SKILL.md",
    );
    let warnings = world.install("source").outcome.warnings;
    let places =
        warnings.iter().filter(|it| it.code == "dead_path").map(|it| it.message.split(':').next().unwrap());
    let lines = [5, 6, 7, 8].map(|line| format!("SKILL.md, line {line}"));
    assert_eq!(
        Vec::from_iter(places),
        [&lines[..], &["run.sh, line 1".into(), "run.sh, line 1".into()]].concat()
    );
    assert!(world.files(PLAN).values().all(|text| !text.contains("Dear")));
}

#[test]
fn an_update_follows_a_file_elsewhere_and_merges_with_a_change() {
    let world = source(&format!("First.\n\n{LINK}\n\nLast."));
    world.install("source");
    assert!(update(&world).updated.is_empty());
    world.replace(&format!("{PLAN}/SKILL.md"), "First.", "Mine.");
    world.replace("source/skills/plan/SKILL.md", "Last.", "Theirs.");
    world.write("source/guides/deep/more.md", "Newer.\n");
    update(&world);
    assert_eq!(world.seen("", "plan").unwrap(), format!("Mine.\n\n{REWRITTEN}\n\nTheirs."));
    assert_eq!(world.read(format!("{PLAN}/_source/guides/deep/more.md")), "Newer.\n");
}

#[test]
fn an_adopted_copy_joins_its_source_whichever_comes_first() {
    for is_source_first in [false, true] {
        let world = source(LINK);
        crate::storage::files::copy_path(&world.at("source/skills/plan"), &world.at("copy")).unwrap();
        crate::storage::files::move_path(&world.at("copy"), &world.at(PLAN)).unwrap();
        if is_source_first {
            world.add("source");
        }
        world.run(api::Adopt { all: true, ..Default::default() });
        world.add("source");
        assert_eq!(world.list().iter().filter(|skill| skill.name == "plan").count(), 1);
        assert_eq!((world.seen("", "plan").unwrap(), world.changed_files()), (REWRITTEN.into(), vec![]));
    }
}

#[test]
fn a_lock_restores_whether_it_names_the_whole_skill_or_its_folder_as_written() {
    let (upstream, author) = (source(LINK), World::new());
    upstream.commit("source");
    let added = author.run(api::Add { source: upstream.url("source"), ..Default::default() });
    author.declare("app", "plan");
    let (whole, written) =
        (author.show("plan").tree, upstream.git("source", &["rev-parse", "HEAD:skills/plan"]));
    let lock = author.read("app/skillyard.lock");
    let old_lock = lock.replace(&whole, written.trim()).replace(&added.skills[0].version, &written[..8]);
    for (lock, body) in [(lock, REWRITTEN), (old_lock, LINK)] {
        let teammate = World::new();
        teammate.write("app/skillyard.json", author.read("app/skillyard.json"));
        teammate.write("app/skillyard.lock", &lock);
        teammate.run(frozen());
        assert_eq!(teammate.seen("app", "plan").unwrap(), body);
    }
}

#[test]
fn nested_skills_are_counted_and_offered() {
    let world = World::new();
    world.skill(".", "suite", "Pick one below.");
    world.skill("suite", "audit", "Audit.");
    world.skill("suite/more", "release", "Release.");
    let note = world.install("suite").outcome.warnings.remove(0);
    assert_eq!(note.message, "2 nested skills were not added by themselves: audit, release.");
    world.yard.call(&note.fixes[0].operation, note.fixes[0].request.clone(), &Default::default()).unwrap();
    assert_eq!(["audit", "release"].map(|name| world.seen("", name).unwrap()), ["Audit.", "Release."]);
}

#[test]
fn a_skill_that_hands_on_its_plugins_folder_gets_all_of_it() {
    let world =
        source("Run ${CLAUDE_PLUGIN_ROOT}/scripts/tidy.py --root ${CLAUDE_PLUGIN_ROOT}\nStart tools:worker.");
    world.write("source/agents/worker.md", "");
    world.skill("source/skills", "other", "");
    let warnings = world.install("source").outcome.warnings;
    assert_eq!(
        world.seen("", "plan").unwrap(),
        "Run _source/scripts/tidy.py --root _source\nStart tools:worker."
    );
    assert!(
        world.at(PLAN).join("_source/guides/unused.md").exists()
            && !world.at(PLAN).join("_source/skills").exists()
    );
    assert!(warnings[1].message.starts_with("SKILL.md, line 6: worker is a subagent"));
}
