//! No command holds a large skill in memory.

use super::home::Home;
use super::*;
use crate::mcp_client::Client;
use serde_json::json;
use std::fs;

#[derive(Clone, Copy, Debug)]
struct Shape {
    files: usize,
    bytes_each: usize,
    is_text: bool,
    /// In MB.
    cap: usize,
}

const MIB: usize = 1 << 20;

impl Shape {
    /// Each `edition` differs from the others in every file, and only a little.
    fn write(&self, home: &Home, folder: &str, edition: u8) {
        let mut random = fastrand::Rng::with_seed(15);
        fs::create_dir_all(home.at(folder).join("data")).unwrap();
        // A compressor does not look this far back.
        let mut block = vec![0; self.bytes_each.min(MIB)];
        for number in 0..self.files {
            random.fill(&mut block[..if is_soak() { self.bytes_each.min(MIB) } else { 4096 }]);
            if self.is_text {
                block.iter_mut().for_each(|byte| *byte = b"etaoin shrdlu.\n "[usize::from(*byte % 16)]);
            }
            let mut file = fs::File::create(home.at(format!("{folder}/data/{number}"))).unwrap();
            file.write_all(&[b'0' + edition]).unwrap();
            (0..self.bytes_each / block.len()).for_each(|_| file.write_all(&block).unwrap());
        }
    }

    #[track_caller]
    fn assert_within(&self, what: &str, peak: usize) {
        if is_soak() {
            tell(format!("{} of {} bytes, {what}: {peak} MB", self.files, self.bytes_each));
        }
        assert!(peak <= self.cap, "`{what}` took {peak} MB with {self:?}");
    }

    #[track_caller]
    fn run(&self, home: &Home, commands: &[&str]) {
        for command in commands {
            let (ran, peak) = home.measured(&format!("{command} --yes"));
            // A site takes no skill of this size, and must say so.
            let is_refused = ran.stderr.contains("larger than 50 MiB");
            ran.exits(i32::from(is_refused));
            self.assert_within(command, peak);
        }
    }

    #[track_caller]
    fn assert_server_within(&self, what: &str, process: u32) {
        let status = fs::read_to_string(format!("/proc/{process}/status")).unwrap();
        let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
        self.assert_within(what, megabytes(line.trim_end_matches("kB")));
    }

    fn as_ones_own(&self) {
        let home = Home::empty();
        home.ok("new big --description 'Holds data. Use for data.'");
        home.ok("try big --global");
        self.write(&home, "yard/drafts/big", 1);
        self.run(&home, &["status", "list", "doctor", "lint big", "publish big --dry-run", "publish big"]);
        self.write(&home, "yard/drafts/big", 2);
        self.run(&home, &["diff big", "discard big", "undo", "publish big", "discard big", "rollback big 1"]);
        self.run(&home, &["show big", "export big out", "export big big.zip", "site big --to site", "clean"]);

        let mut client = Client::of(&home);
        client.ok("skills/list", json!({}));
        client.ok(
            "tools/call",
            json!({ "name": "read_skill", "arguments": { "name": "big", "path": "data/0" } }),
        );
        self.assert_server_within("mcp", client.id());
        let server = crate::http::Server::of(&home);
        server.ok("GET /api/skills/big/file?path=data/0", "");
        server.ok("GET /api/skills/big/diff", "");
        self.assert_server_within("serve", server.id());

        home.project("app");
        self.run(&home, &["project add big --project app", "project vendor --project app"]);
        home.git("", "init --quiet --bare mine.git");
        home.git("", "init --quiet --bare crew.git");
        home.ok("remote add mine ./mine.git");
        self.run(&home, &["sync", "remote add crew ./crew.git --team", "share big"]);
        let other = Home::empty();
        other.ok(&format!("remote add mine {}", home.at("mine.git").display()));
        self.run(&other, &["sync mine"]);
        assert!(other.at(".claude/skills/big/data/0").exists());
        let zip = format!("add {} --install --replace", home.at("big.zip").display());
        self.run(&Home::empty(), &[&zip]);
    }

    fn as_anothers(&self) {
        let home = Home::empty();
        home.skill(".claude/skills", "big", "Holds data. Use for data.", "Big.");
        self.write(&home, ".claude/skills/big", 1);
        self.run(&home, &["status", "adopt --all"]);
        self.write(&home, ".claude/skills/big", 2);
        self.run(&home, &["changes big", "revert big", "undo", "disable big"]);

        let home = Home::empty();
        home.skill("source", "big", "Holds data. Use for data.", "Big.");
        self.write(&home, "source/big", 1);
        self.run(&home, &["add ./source", "install big", "edit big --path"]);
        self.write(&home, "yard/drafts/big", 2);
        self.write(&home, "source/big", 3);
        self.run(&home, &["update --check"]);
        home.run("update --yes");
        self.run(&home, &["undo", "discard big", "update"]);
        home.git("source", "init --quiet");
        home.git("source", "-c core.bigFileThreshold=4m add --all");
        home.commit("source");
        self.run(&Home::empty(), &[&format!("add file://{} --install", home.at("source").display())]);
    }
}

/// Outside a soak the file is smaller and compresses well, and the cap is less than the program and it together.
fn shapes() -> Vec<Shape> {
    let one = Shape { files: 1, bytes_each: 499 * MIB, is_text: false, cap: 300 };
    if !is_soak() {
        return vec![Shape { bytes_each: 64 * MIB, cap: 100, ..one }];
    }
    let many = Shape { files: 19_990, bytes_each: 26_000, is_text: true, ..one };
    vec![one, Shape { is_text: true, ..one }, Shape { files: 166, bytes_each: 3 * MIB, ..many }, many]
}

#[test]
fn a_large_skill_of_ones_own_takes_little_memory() {
    shapes().iter().for_each(Shape::as_ones_own);
}

#[test]
fn a_large_skill_from_elsewhere_takes_little_memory() {
    shapes().iter().for_each(Shape::as_anothers);
}
