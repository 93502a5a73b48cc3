//! What the everyday commands print, word for word. `INSTA_UPDATE=always` takes a changed output as the new one.

use crate::support::*;

/// A terminal's scroll-back.
struct Transcript {
    user: User,
    text: String,
}

impl Transcript {
    fn new() -> Self {
        let user = User::new();
        user.skill(
            "source",
            "rota",
            "Turns chores into a weekly rota. Use when planning chores.",
            "List the chores.",
        );
        user.skill(
            "source",
            "receipts",
            "Sorts receipts by month. Use when doing the books.",
            "Total each month.",
        );
        Self { user, text: String::new() }
    }

    fn with_rota() -> Self {
        let transcript = Self::new();
        transcript.user.ok("add ./source --skill rota --install");
        transcript
    }

    fn run(&mut self, commands: &[&str]) {
        for command in commands {
            let Ran { code, stdout, stderr } = self.user.run(command);
            self.text.push_str(&format!("$ skillyard {command}\n{stdout}{stderr}"));
            if code != Some(0) {
                self.text.push_str(&format!("[exit status {}]\n", code.unwrap()));
            }
            self.text.push('\n');
        }
    }

    fn edit_rota(&self, old: &str, new: &str) {
        self.user.replace(self.user.draft("rota"), old, new);
    }

    /// Without what differs from run to run.
    fn shown(&self) -> String {
        let text = self.text.replace(self.user.home.to_str().unwrap(), "$HOME");
        let moment = regex::Regex::new(r"\d{4}-\d\d-\d\d( \d\d:\d\d)?").unwrap();
        moment.replace_all(&text, "[time]").into_owned()
    }
}

#[test]
fn adding_and_browsing() {
    let mut terminal = Transcript::new();
    terminal.run(&[
        "add ./source --list",
        "add ./source",
        "install rota",
        "list --installed",
        "search chores",
    ]);
    terminal.run(&["show rota", "review rota", "match 'plan the chores'", "status", "doctor"]);
    insta::assert_snapshot!(terminal.shown());
}

#[test]
fn switching_and_undoing() {
    let mut terminal = Transcript::with_rota();
    terminal.run(&["disable rota --dry-run", "disable rota", "why rota", "undo", "uninstall rota", "log"]);
    insta::assert_snapshot!(terminal.shown());
}

#[test]
fn publishing_and_pinning() {
    let mut terminal = Transcript::with_rota();
    terminal.edit_rota("List the chores.", "List and share the chores.");
    terminal.run(&["diff rota", "publish rota --notes Share"]);
    terminal.user.project("app");
    terminal.run(&["project add rota@1 --project app"]);
    terminal.edit_rota("share", "swap");
    terminal.run(&["publish rota --dry-run", "publish rota --notes Swap", "history rota", "project list"]);
    terminal.run(&["unpin rota --project app", "rollback rota 1"]);
    insta::assert_snapshot!(terminal.shown());
}

#[test]
fn changing_in_place_and_updating() {
    let mut terminal = Transcript::with_rota();
    terminal.user.replace(".claude/skills/rota/SKILL.md", "the chores.", "my chores.");
    terminal.run(&["changes", "revert rota"]);
    terminal.user.write("source/rota/days.md", "Monday.\n");
    terminal.run(&["update --check", "update", "update"]);
    insta::assert_snapshot!(terminal.shown());
}

#[test]
fn mistakes() {
    let mut terminal = Transcript::with_rota();
    terminal.user.write(".claude/skills/receipts/SKILL.md", "Mine.");
    terminal.run(&[
        "show rotta",
        "add ./nowhere",
        "add ./source --skill receipts --install",
        "publish rota",
        "pin rota@9 --global",
    ]);
    terminal.edit_rota("name: rota", "name: rota\nname: chores");
    terminal.run(&["lint rota", "publish rota"]);
    insta::assert_snapshot!(terminal.shown());
}
