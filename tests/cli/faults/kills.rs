//! The real command line, killed at random moments while an agent reads.

use super::home::Home;
use super::soundness::*;
use super::*;
use serde_json::json;
use std::process::Stdio;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

/// With each one's share of twenty kills.
const COMMANDS: [(&str, usize); 8] = [
    ("publish notes", 10),
    ("rollback notes 1", 2),
    ("add more --install", 2),
    ("pin notes@1 --project app", 2),
    ("discard notes", 1),
    ("remove rota", 1),
    ("disable rota", 1),
    ("undo", 1),
];

fn killed_after(home: &Home, command: &str, delay: Duration) -> Ended {
    let mut command = home.program(SKILLYARD, &format!("{command} --yes --json"));
    let mut child = command.stdin(Stdio::null()).stdout(Stdio::null()).spawn().unwrap();
    thread::sleep(delay);
    child.kill().unwrap();
    match child.wait().unwrap().code() {
        None => Ended::Killed,
        Some(0) => Ended::Done,
        Some(code) => panic!("{command:?} exits with {code}"),
    }
}

/// Does `work` while an agent reads `notes` again and again. Returns how often it did.
fn while_an_agent_reads<T>(home: &Home, work: impl FnOnce() -> T) -> (T, usize) {
    let is_over = AtomicBool::new(false);
    thread::scope(|scope| {
        let agent = scope.spawn(|| {
            let mut reads = 0;
            while !is_over.load(Ordering::Relaxed) {
                for link in [".claude/skills/notes", ".agents/skills/notes"] {
                    let skill = home.read(format!("{link}/SKILL.md"));
                    let more = home.read(format!("{link}/references/more.md"));
                    assert!(["One.", "Two.", "Three."].contains(&&*more), "{more:?}");
                    // Each file is whole, and SKILL.md is the last to leave version 2.
                    let has_body = |body: &str| skill.ends_with(&format!("---\n{body}\n"));
                    assert!(has_body("Two.") || has_body(&more), "{skill:?}, {more:?}");
                    reads += 1;
                }
                thread::sleep(Duration::from_micros(500));
            }
            reads
        });
        let done = std::panic::catch_unwind(std::panic::AssertUnwindSafe(work));
        is_over.store(true, Ordering::Relaxed);
        (done.unwrap(), agent.join().unwrap())
    })
}

#[test]
fn a_kill_at_any_moment_leaves_the_old_state_or_the_new() {
    let home = Home::furnished();
    ["a", "b", "c", "d"].iter().for_each(|name| home.skill("more", name, "Does one thing.", name));
    let (furnished, mut random) = (home.save(), fastrand::Rng::with_seed(3));
    for &(command, share) in &COMMANDS[..if is_soak() { COMMANDS.len() } else { 2 }] {
        home.restore(&furnished);
        let again = || drop(home.ok(&format!("{command} --yes")));
        // The time only aims the kills. It is corrected as they miss.
        let mut span = Duration::ZERO;
        let expected = home.expect(Leeway::None, || {
            let started = Instant::now();
            again();
            span = started.elapsed();
        });
        let wanted = if is_soak() { share * 50 } else { share };
        let (mut kills, mut late, mut reads) = (0, 0, 0);
        while kills < wanted {
            home.restore(&expected.saved);
            // The first part of a run only starts the program, so later moments are likelier.
            let delays = [random.f64().sqrt(), random.f64()].map(|part| span.mul_f64(part));
            let (ended, read) = while_an_agent_reads(&home, || {
                let ended = killed_after(&home, command, delays[0]);
                // Now and then, the writer that should finish the work is killed too.
                if kills % 4 == 3 {
                    killed_after(&home, "mcp deny edit", delays[1]);
                }
                ended
            });
            span = span.mul_f64(if ended == Ended::Killed { 1.03 } else { 0.85 });
            if ended == Ended::Killed {
                late += usize::from(home.judge(&expected, ended, again));
                (kills, reads) = (kills + 1, reads + read);
            }
        }
        if is_soak() {
            tell(format!("{command}: {kills} kills, {late} after its commit, {reads} reads by an agent"));
        }
    }
}

#[test]
fn stale_locks_of_git_block_nothing() {
    let home = Home::furnished();
    home.git("yard/library.git", "pack-refs --all");
    let ours = ["refs/heads/main", "refs/snapshots/drafts", "HEAD", "packed-refs", "config", "index"];
    ours.iter().for_each(|file| home.write(format!("yard/library.git/{file}.lock"), ""));
    home.write("app/.git/index.lock", "");
    home.ok("publish notes");
    home.call("write_file", json!({ "name": "notes", "path": "new.md", "text": "Kept." }));
    assert_has(home.linked("app", "notes").unwrap(), &["Three."]);
    home.git("yard/library.git", "cat-file -e refs/snapshots/drafts:drafts/notes/new.md");
    assert!(home.assert_sound().keys().any(|fact| fact.ends_with("custom+notes/3")));
    assert!(home.at("app/.git/index.lock").exists(), "the user's repository is not ours to unlock");
}
