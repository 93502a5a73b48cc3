//! What each section of docs/reference/cli.md takes for granted.

use super::reader::Reader;
use crate::run::{Running, latest_run};
use crate::run_tools::{Client, WAITING, questions};
use crate::support::*;
use serde_json::json;
use std::env;
use std::os::unix::fs::symlink;

const UPSTREAM: &str = "upstream/pdf-extract/SKILL.md";

fn import_pdf_extract(user: &User) {
    user.skill("upstream", "pdf-extract", "Reads PDFs. Use for their tables.", "Read.\n\nCheck.\n\nReport.");
    user.ok("add upstream --install --replace");
}

pub fn introduction(reader: &mut Reader) {
    reader.user.skill("my-skills", "rota", "Plans a rota. Use for chores.", "Weekly.");
}

pub fn browse(reader: &mut Reader) {
    import_pdf_extract(&reader.user);
    reader.revise("pdf-extract", 2);
    reader.user.replace(UPSTREAM, "Read.", "Read closely.");
    reader.user.ok("update --check");
}

pub fn see_what_agents_see(reader: &mut Reader) {
    reader.enter_project("report");
    reader.user.write("report/system.md", "You are a careful assistant.");
    let script = format!(
        "import {{ writeFileSync }} from 'node:fs'; import {{ modelFiles }} from '{REPOSITORY}/ui/e2e/support/model.js';
         for (const [name, bytes] of Object.entries(modelFiles('car', 'auto'))) writeFileSync(name, bytes);"
    );
    reader.given("mkdir -p ~/models/minilm");
    let model = reader.user.home.join("models/minilm");
    let mut node = reader.user.program("node", "--input-type=module --eval");
    Ran::of(node.arg(script).env("PATH", env::var_os("PATH").unwrap()).current_dir(&model)).exits(0);
    for field in ["name", "english_name"] {
        let name = reader.user.json("model")[field].take();
        let address = format!("huggingface.co/{}/resolve/main", name.as_str().unwrap());
        symlink(&model, reader.web.path(&address)).unwrap();
    }
}

pub fn keep_it_small(reader: &mut Reader) {
    reader.user.ok("install translate formal-tone");
    reader.headless_agent(json!({ "contradict": false, "reason": "They agree." }));
}

pub fn get_skills(reader: &mut Reader) {
    let Reader { user, web, .. } = reader;
    user.skill("my-skills", "old-skill", "Plans a rota. Use for chores.", "Weekly.");
    user.skill(".claude/skills", "release-notes", "Writes release notes. Use before a release.", "Group.");
    user.skill(".claude/skills", "notes", "Takes notes. Use in meetings.", "Briefly.");
    user.skill("work/report/.claude/skills", "charts", "Draws charts. Use for figures.", "Plainly.");
    web.release("github.com/anthropics/skills.git", "pdf", "Read.");
    web.release("github.com/vercel-labs/agent-skills.git", "react", "Render.");
    web.release("example.com/team/skills.git", "deploy", "Build.");
    user.ok(&format!("export translate '{}'", web.path("example.com/skills.zip").display()));
    reader.revise("pdf-extract", 2);
    reader.author("house-style", 3);
    let _server = reader.mcp_servers("https://api.githubcopilot.com/mcp/");
    reader.given("export GITHUB_TOKEN=of-the-reader");
    reader.until("skillyard update");
    reader.web.release("github.com/anthropics/skills.git", "pdf", "Read closely.");
    reader.finish();
}

pub fn use_them(reader: &mut Reader) {
    reader.until("skillyard enable");
    reader.revise("pdf-extract", 2);
    reader.user.project("work/report");
    reader.given("cd work/report");
}

pub fn in_working_folders(reader: &mut Reader) {
    reader.user.ok("install pdf-extract");
    reader.user.skill(".claude/skills", "notes", "Takes notes. Use in meetings.", "Briefly.");
    reader.user.skill(".agents/skills", "notes", "Takes notes. Use in meetings.", "In full.");
    for command in ["changes", "revert", "edits keep", "edits discard"] {
        reader.until(&format!("skillyard {command}"));
        reader.given(&format!("echo {command} >>~/.claude/skills/pdf-extract/SKILL.md"));
    }
}

pub fn in_projects(reader: &mut Reader) {
    reader.revise("pdf-extract", 2);
    for (description, command) in
        [("Deploys.", "add theirs --install"), ("Deploys.\nallowed-tools: Bash", "update")]
    {
        reader.user.skill("theirs", "deploy", description, "Carefully.");
        reader.user.ok(command);
    }
    reader.given("mkdir -p work/report && cd work/report");
}

pub fn connect_accounts(reader: &mut Reader) {
    let accounts = reader.accounts();
    reader.sign_in(&accounts, "skillyard connect github --device");
    reader.sign_in(&accounts, "skillyard connect wiki");
    reader.finish();
}

pub fn run_agents(reader: &mut Reader) {
    reader.agents();
    reader.enter_project("app");
    reader.user.write("app/brief.pdf", "%PDF");
    reader.user.ok("remote add acme s3://acme-skills --team");
    reader.given("skillyard stage set write --skills pdf-extract");
    reader.until("skillyard answer");

    let running = Running::start(&reader.user, WAITING);
    let askers = [1, 2].map(|count| {
        let mut client = Client::plain(&reader.user);
        client.begin("ask_question", json!({ "question": "Which period?" }));
        questions(&reader.user, count);
        client
    });
    reader.until("skillyard handoff");
    drop(askers);
    running.finish("");
}

pub fn write(reader: &mut Reader) {
    reader.user.skill("app/skills", "rota", "Plans a rota. Use for chores.", "Weekly.");
    import_pdf_extract(&reader.user);
    reader.revise("translate", 3);
    reader.given("cd app && skillyard project init");

    reader.until("skillyard merge");
    reader.user.replace(UPSTREAM, "Report.", "Report briefly.");
    reader.user.ok("update");
    reader.user.ok("discard pdf-extract");
    // Each `resolve` that settles a conflict needs one of its own.
    reader.until("skillyard resolve pdf-extract SKILL.md");
    reader.user.replace(reader.user.draft("pdf-extract"), "Read.", "Skim.");
    reader.user.replace(UPSTREAM, "Read.", "Read closely.");
    reader.user.ok("update");
    reader.user.write("app/merged.md", reader.user.read(UPSTREAM));
}

pub fn test(reader: &mut Reader) {
    reader.skill_to_test();
    reader.until("skillyard requests");
    reader.revise("translate", 1);
    reader.edit("translate");
    let missed = ["Anglicise one", "Anglicise two"].map(|it| json!({ "prompt": it, "should_trigger": true }));
    reader.user.write("evals.json", json!({ "evals": missed }).to_string());

    reader.until("skillyard improve");
    reader.given("! skillyard test translate --agent claude-code --triggers --runs 1");
    reader.headless_agent(json!({ "description": "Translate or anglicise a letter into French." }));
    reader.through("skillyard improve");
    let test = reader.user.json("test translate --results")["tests"][0]["id"].take();
    reader.fill_in("--apply 2", &format!("--apply {test}"));

    let failed = json!({ "prompt": "Translate", "checks": [{ "type": "contains", "value": "Hallo" }] });
    let mut other = failed.clone();
    other["prompt"] = "Translate again".into();
    reader.user.write("evals.json", json!({ "evals": [failed, other] }).to_string());
    reader.given("skillyard test translate --import evals.json");
    reader.given("! skillyard test translate --agent claude-code --tasks --runs 1");
    reader.headless_agent(json!({ "instructions": "Say: Bonjour, Hallo, with no comment." }));
}

pub fn sync_and_share(reader: &mut Reader) {
    reader.web.empty_repository("github.com/you/skills.git");
    reader.web.empty_repository("git.example.com/acme/skills.git");
    reader.author("rota", 3);
    reader.author("deploy", 1);
    reader.until("skillyard team");
    reader.user.ok("share deploy");
    changed_import(reader);
}

pub fn open_to_agents(reader: &mut Reader) {
    reader.until("skillyard serve");
    // The usual port may be in use on this machine.
    reader.given(r#"skillyard() { [ "$*" = serve ] && set serve --port 0; command skillyard "$@"; }"#);
    for command in ["skillyard serve", "skillyard serve --port"] {
        reader.begin(command);
        reader.sees("http://");
        reader.interrupt();
        reader.end();
    }
}

pub fn look_back(reader: &mut Reader) {
    reader.revise("pdf-extract", 3);
    reader.user.ok("install csv-analysis");
    reader.user.write(".claude/skills/csv-analysis/cache.json", "{}");
    reader.user.ok("disable csv-analysis");
    reader.user.project("app");
    reader.user.ok("run --project app -- true");
    reader.fill_in("--run 12", &format!("--run {}", latest_run(&reader.user)["id"]));
    let operation = reader.user.json("install translate")["operation"].take();
    reader.fill_in("undo 12", &format!("undo {operation}"));
}

pub fn secrets_of_mail(reader: &mut Reader) {
    reader.author("mail", 1);
    reader.user.write("yard/drafts/mail/.env", "PASSWORD=made-up\n");
    reader.user.write("yard/drafts/mail/tests/server.pem", "A sample.");
    reader.user.ok("publish mail --include .env --include tests/server.pem");
}

pub fn changed_import(reader: &mut Reader) {
    reader.web.release("github.com/anthropics/skills.git", "pdf", "Read.");
    reader.web.empty_repository("github.com/you/their-skills.git");
    reader.user.ok("add anthropics/skills --install");
    reader.user.replace(reader.user.draft("pdf"), "Read.", "Read closely.");
    reader.given("git config --global user.name Reader && git config --global user.email reader@example.com");
}
