//! Our two servers, driven by others' clients.

use crate::support::*;
use crate::tool;
use std::path::Path;

fn script(name: &str) -> String {
    std::fs::read_to_string(Path::new(REPOSITORY).join("tests/interop").join(name)).unwrap()
}

#[test]
#[ignore = "needs the tools of `make interop`"]
fn the_official_sdk_drives_every_tool_and_verifies_every_skill() {
    // The last revision with a handshake, and the first without.
    for revision in ["2025-11-25", "2026-07-28"] {
        let mut user = User::new();
        user.set("PATH", format!("{}:/usr/bin:/bin", tool("rivals/bin").display()));
        let header = "name: report\r\ndescription: >\r\n  Writes\r\n  reports.\r\nx: {y: [1.10, 0x1f, no, ~, 2026-01-02]}";
        user.write("mine/report/SKILL.md", format!("---\r\n{header}\r\n---\r\nWrite.\r\n"));
        user.write("mine/report/a 周#?%.txt", "\u{feff}Marked.");
        user.write("mine/report/dot.png", [137, 0, 255]);
        user.skill("mine", "周报", "Has a name for which this SDK would refuse the listing.", "Write.");
        user.ok("add mine --install");
        if revision == "2026-07-28" && corpus_archive().is_some() {
            user.unpack_corpus();
            user.ok("add corpus/obra+superpowers --install");
        }
        // Node finds packages beside the script.
        user.write("client.mjs", script("sdk_client.mjs"));
        std::os::unix::fs::symlink(tool("mcp/node_modules"), user.home.join("node_modules")).unwrap();
        let mut offline = user.program("unshare", "--map-root-user --net node client.mjs");
        print!("{}", Ran::of(offline.args([SKILLYARD, revision])).exits(0).stdout);
        assert_has(user.linked("", "rota").unwrap(), &["Daily."]);
    }
}

#[test]
#[ignore = "needs the tools of `make interop`"]
fn claude_code_offers_its_model_the_allowed_tools_once_registered() {
    let user = User::new();
    user.ok("mcp register claude-code");
    user.ok("mcp allow install");
    let mut command = user.program(Path::new(REPOSITORY).join("scripts/agent-sees"), "claude --prompt");
    command.arg("--bin-dir").arg(tool("agents/bin")).arg("--home").arg(&user.home);
    let prompt = Ran::of(&mut command).exits(0).stdout;
    assert_has(&prompt, &["mcp__skillyard__search_skills", "mcp__skillyard__install_skills"]);
    assert!(!prompt.contains("mcp__skillyard__publish_skill"));
}

#[test]
#[ignore = "needs the tools of `make interop`"]
fn schemathesis_finds_no_server_error_and_no_answer_that_differs_from_the_document() {
    let user = User::new();
    user.skill("inputs/skills", "notes", "Takes notes. Use in meetings.", "Write.");
    user.ok("new rota --description 'Plans a rota. Use for chores.'");
    user.ok("publish rota");
    user.write(user.draft("rota").with_file_name("more.md"), "More.");
    user.project("inputs/app");
    user.ok("project add rota --project inputs/app");
    user.write("hooks.py", script("fuzz_hooks.py"));
    user.write("fuzz.sh", script("fuzz.sh"));

    // In here there is no network, nothing of the user's, and nothing to write to but the scratch folder.
    let mut sandbox = user.program("bwrap", "--unshare-all --die-with-parent --proc /proc --dev /dev");
    let python = tool("python");
    let interpreter = python.join("bin/python").canonicalize().unwrap();
    let programs = [&python, interpreter.ancestors().nth(2).unwrap(), Path::new(SKILLYARD)];
    for path in ["/usr", "/bin", "/lib", "/lib64"].map(Path::new).into_iter().chain(programs) {
        sandbox.arg("--ro-bind-try").args([path, path]);
    }
    let scratch = user.home.parent().unwrap();
    sandbox.arg("--bind").args([scratch, scratch]).args(["--remount-ro", "/"]);
    sandbox.args(["bash", "fuzz.sh", SKILLYARD]).arg(python.join("bin/schemathesis"));
    print!("{}", Ran::of(&mut sandbox).exits(0).stdout);

    // It got past validation, and what it left can still be read.
    let log = user.json("log --limit 10000");
    for action in ["add", "install", "write_file", "publish", "save_project"] {
        let mut operations = log["operations"].as_array().unwrap().iter();
        assert!(
            operations.any(|it| it["actor"] == "http" && it["action"] == action),
            "no {action} succeeded"
        );
    }
    user.ok("list");
}
