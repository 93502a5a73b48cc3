//! What several pages take for granted, and what a newcomer meets first.

use super::page::Page;
use super::reader::Reader;
use crate::connections::accounts::Accounts;
use crate::sourcing::Peer;
use crate::support::*;
use crate::usage::records::{Claude, now};
use regex::Regex;
use serde_json::json;

pub fn first_screen(reader: &mut Reader) {
    reader.user.skill(".claude/skills", "notes", "Takes notes. Use in meetings.", "Briefly.");
    reader.skill_to_test();
    reader.user.ok("cases translate --draft-with claude-code");
    reader.given("mkdir app && cd app && skillyard project init");
    reader.finish();
    assert_eq!(reader.user.json("show notes")["installed"], true);
    assert!(reader.user.linked("app", "translate").is_some());
}

pub fn tutorial(reader: &mut Reader) {
    let (first, second) =
        ("Say what was done yesterday, and what is next.", "End with anything that blocks you.");
    reader.check_shown_output();
    assert_has(reader.user.linked("", "standup").unwrap(), &[first, second]);
    assert!(!reader.user.linked("tutorial", "standup").unwrap().contains(second));
    assert!(!reader.user.json("show standup")["files"].to_string().contains(".env"));

    let agent = Claude { user: &reader.user, session: "morning", project: "elsewhere", time: &now() };
    agent.uses("a", "standup", &format!("# Standup\n\n{first}\n{second}"));
    reader.until("skillyard project forget");
    assert_eq!(reader.user.json("usage standup")["skills"][0]["by_version"], json!({ "2": 1 }));
    assert_eq!(reader.user.read(".claude/skills/standup/.env"), "CHAT_TOKEN=made-up\n");

    reader.finish();
    assert_eq!(reader.user.linked("", "standup"), None);
}

impl Reader {
    /// Runs the commands as far as the last output that the page shows, in which `…` stands for any text.
    fn check_shown_output(&mut self) {
        for (command, shown) in self.page.shown.clone() {
            let output = self.through(&command);
            for line in shown.lines() {
                let pattern = format!("(?m)^{}$", regex::escape(line).replace('…', ".*"));
                assert!(
                    Regex::new(&pattern).unwrap().is_match(&output),
                    "`{command}` does not print `{line}`"
                );
            }
        }
    }

    /// Adds a line to the skill's draft.
    pub fn edit(&self, name: &str) {
        let draft = self.user.home.join(format!("yard/drafts/{name}/SKILL.md"));
        if !draft.exists() {
            self.user.draft(name);
        }
        self.user.write(&draft, self.user.read(&draft) + "One more step.\n");
    }

    /// Publishes so many versions of a skill in the Library.
    pub fn revise(&self, name: &str, versions: usize) {
        for _ in 0..versions {
            self.edit(name);
            self.user.ok(&format!("publish {name}"));
        }
    }

    /// The same, of a new one.
    pub fn author(&self, name: &str, versions: usize) {
        self.user.ok(&format!("new {name} --description 'Helps. Use when asked.'"));
        self.revise(name, versions);
    }

    /// Goes into a project whose manifest is the one that docs/guide/projects.md shows.
    pub fn enter_project(&mut self, folder: &str) {
        self.user
            .write(format!("{folder}/skillyard.json"), Page::read("docs/guide/projects.md").example("json"));
        self.user.set("GITHUB_TOKEN", "of-the-reader");
        self.given(&format!("export GITHUB_TOKEN=of-the-reader; cd ~/{folder} && skillyard project sync"));
    }

    /// Agents that print the skills that they are given. One also saves an output.
    pub fn agents(&self) {
        let hello = json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": { "name": "t", "version": "1" } });
        let report = json!({ "name": "update_task", "arguments": { "outputs": { "sources": "a.pdf" } } });
        let calls = [("initialize", hello), ("tools/call", report)].map(|(method, params)| {
            json!({ "jsonrpc": "2.0", "id": method, "method": method, "params": params }).to_string()
        });
        self.user.write("calls", calls.join("\n") + "\n");
        self.program("claude", r#"skillyard mcp <~/calls >/dev/null; ls "${1#--add-dir=}/.claude/skills""#);
        self.program("codex", "ls .agents/skills");
    }

    /// A `claude` that follows skills, and gives `reply` to a question.
    pub fn headless_agent(&self, reply: serde_json::Value) {
        self.program("claude", &format!(r#"exec {REPOSITORY}/tests/support/stand_in_agent.py "$@""#));
        self.user.write("reply", reply.to_string());
    }

    /// `translate`, with a version 2 and a draft that pass the cases which the agent drafts.
    pub fn skill_to_test(&self) {
        self.headless_agent(json!({ "cases": [{ "prompt": "Translate a letter", "should_trigger": true }] }));
        let header = "---\nname: translate\ndescription: Translate a letter into French.\n---\n";
        self.user.write(self.user.draft("translate"), format!("{header}\nSay: Bonjour, with no comment.\n"));
        self.user.ok("publish translate");
        self.revise("translate", 1);
        self.edit("translate");
    }

    /// An `npx` that starts an MCP server, and the same server in the place of `url`.
    pub fn mcp_servers(&mut self, url: &str) -> Peer {
        let tools = [("search", true), ("comment", false)].map(|(name, reads)| {
            json!({ "name": name, "inputSchema": { "type": "object" }, "annotations": { "readOnlyHint": reads } })
        });
        self.user.write("script.json", json!({ "tools": tools }).to_string());
        self.user.write("mcp_server.py", include_str!("../../support/mcp_server.py"));
        self.program("npx", "exec python3 ~/mcp_server.py ~/script.json");
        let (server, address) = Peer::http(&self.user, "script.json");
        self.fill_in(url, &address);
        server
    }

    /// A keyring, and an OAuth server in the place of GitHub and of login.example.com.
    pub fn accounts(&mut self) -> Accounts {
        let accounts = Accounts::with_issuer();
        let bus = Ran::of(&mut accounts.user.program("printenv", "DBUS_SESSION_BUS_ADDRESS")).exits(0).stdout;
        self.given(&format!("export DBUS_SESSION_BUS_ADDRESS='{}'", bus.trim()));
        self.fill_in(
            "https://login.example.com --client-id skillyard",
            &format!("{} --client-id public", accounts.issuer),
        );
        self.user.write("typed", "ghp_good-of-the-reader\n");
        // Connecting again keeps the server.
        self.given(&format!("skillyard connect github --server {}/github", accounts.issuer));
        accounts
    }

    /// Runs a `connect`, and goes through the provider's pages.
    pub fn sign_in(&mut self, accounts: &Accounts, command: &str) {
        self.begin(command);
        let url = self.sees("To sign in, open ");
        let code = command.contains("--device").then(|| self.sees("and enter the code "));
        accounts.order("browse", json!({ "url": url, "code": code }));
        self.end();
    }
}
