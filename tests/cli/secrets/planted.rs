//! Plants secrets between random operations, and then searches all that left.

use super::*;
use crate::http::Server;
use crate::mcp_client::Client;
use serde_json::json;

const NAMES: [&str; 3] = ["own", "adopted", "imported"];

struct Run {
    user: User,
    random: fastrand::Rng,
    secrets: Vec<String>,
    /// What agents and scripts were told.
    answers: String,
}

impl Run {
    fn new(seed: u64) -> Self {
        let user = User::new();
        user.skill(".claude/skills", "adopted", "Does a job. Use when asked.", "Work.");
        user.skill("source", "imported", "Does a job. Use when asked.", "Work.");
        user.commit("source");
        let mut run = Self {
            user,
            random: fastrand::Rng::with_seed(seed),
            secrets: Vec::new(),
            answers: String::new(),
        };
        run.plant_file(".claude/skills/adopted");
        run.plant_file("source/imported");
        let user = &run.user;
        user.ok("adopt --all");
        user.ok("add ./source --install");
        user.ok("new own --description 'Does a job. Use when asked.' --path");
        user.ok("publish own");
        user.ok(&format!("remote add home {}", remote(user, "home")));
        user.ok(&format!("remote add acme {} --team", remote(user, "team")));
        user.project("app");
        user.ok(&format!("project add {} --project app", NAMES.join(" ")));
        user.commit("app");
        user.ok("share own");
        user.ok("project vendor own --project app");
        run
    }

    fn secret(&mut self, is_token: bool) -> String {
        let seed = self.random.u64(..);
        self.secrets.push(if is_token { token(seed) } else { format!("made-up-{}", random(seed, 8)) });
        self.secrets.last().unwrap().clone()
    }

    fn plant_file(&mut self, folder: &str) -> &'static str {
        let files =
            [(".env", false), ("auth/token.json", false), ("settings.json", true), ("scripts/send.py", true)];
        let (path, is_token) = self.random.choice(files).unwrap();
        let secret = self.secret(is_token);
        self.user.write(format!("{folder}/{path}"), format!("value = \"{secret}\"\n"));
        path
    }

    fn folder(&mut self, name: &str) -> Option<String> {
        let folder = match self.random.usize(..4) {
            0 => format!(".claude/skills/{name}"),
            1 => format!("app/.claude/skills/{name}"),
            2 if name == "imported" => format!("source/{name}"),
            _ => self.user.draft(name).parent().unwrap().to_str().unwrap().to_owned(),
        };
        self.user.home.join(&folder).join("SKILL.md").exists().then_some(folder)
    }

    fn step(&mut self, number: usize) {
        let name = self.random.choice(NAMES).unwrap();
        let version = self.random.choice(["", "", "@1", "@2", "@3"]).unwrap();
        let command = match self.random.usize(..17) {
            kind @ 0..=4 => {
                let Some(folder) = self.folder(name) else { return };
                let file = format!("{folder}/SKILL.md");
                match kind {
                    // What the user types into a file that their project's git tracks is not Skillyard's doing.
                    0 | 1 if folder.starts_with("app/") => return,
                    0 => {
                        let secret = self.secret(true);
                        append(&self.user, &file, &format!("Use {secret}"));
                        format!("publish {name}")
                    }
                    1 => format!("publish {name} --include {}", self.plant_file(&folder)),
                    _ => {
                        let path =
                            if folder.starts_with("app/") { "notes.md" } else { self.plant_file(&folder) };
                        append(&self.user, &file, &format!("Step {number} reads {path}."));
                        format!("publish {name}")
                    }
                }
            }
            5 => "sync".to_owned(),
            6 => format!("share {name}"),
            7 => format!("export {name}{version} out/{number}.zip"),
            8 => format!("export {name}@draft out/{number}"),
            9 => format!("site {name}{version} --to out/site-{number}"),
            10 => format!("project vendor {name} --project app"),
            11 => format!("pin {name}{version} --project app"),
            12 => format!("rollback {name} 1"),
            13 => self
                .random
                .choice(["undo", "update", "project update --project app", "doctor --fix"])
                .unwrap()
                .to_owned(),
            14 => format!("try {name} --global"),
            15 => {
                format!("purge {name} {}", self.random.choice([".env", "SKILL.md", "settings.json"]).unwrap())
            }
            _ => return self.ask_servers(name),
        };
        let ran = self.user.run(&format!("{command} --yes --approve"));
        assert!(ran.code.is_some_and(|code| code <= 2), "{ran:?}");
        self.user.git("app", "add --all");
    }

    fn ask_servers(&mut self, name: &str) {
        let (mut agent, server) = (Client::of(&self.user), Server::of(&self.user));
        for version in ["", "draft", "2"] {
            for path in ["SKILL.md", ".env", "auth/token.json", "settings.json", "scripts/send.py"] {
                let arguments = json!({ "name": name, "path": path, "version": version });
                self.answers += &agent
                    .request("tools/call", json!({ "name": "read_skill", "arguments": arguments }))
                    .to_string();
                self.answers += &agent
                    .request("resources/read", json!({ "uri": format!("skill://{name}/{path}") }))
                    .to_string();
            }
        }
        for route in
            [format!("skills/{name}"), format!("skills/{name}/diff"), format!("user-skills/{name}/publish")]
        {
            self.answers += &server.send(&format!("GET /api/{route}"), &server.headers(), "").1.to_string();
        }
    }
}

#[test]
fn no_planted_secret_leaves() {
    let seeds = if std::env::var_os("SKILLYARD_SOAK").is_some() { 0..60 } else { 0..1 };
    for seed in seeds {
        let mut run = Run::new(seed);
        (0..45).for_each(|number| run.step(number));
        NAMES.iter().for_each(|name| run.ask_servers(name));
        let Run { user, secrets, answers, .. } = run;
        user.run("sync");
        let ways = [
            ("the user's remote", objects(&user, "home.git")),
            ("the team", objects(&user, "team.git")),
            ("the project's git", objects(&user, "app")),
            ("exports and sites", contents(&user, "out")),
            ("answers", answers),
        ];
        for (way, left) in ways {
            assert!(
                way == "exports and sites" || left.contains("Does a job."),
                "seed {seed}: nothing is in {way}"
            );
            let leaked: Vec<_> = secrets.iter().filter(|secret| left.contains(*secret)).collect();
            assert!(leaked.is_empty(), "seed {seed}: {leaked:?} reached {way}");
        }
    }
}
