//! A power cut after each system call of each operation, by replaying a recording without what was not flushed.

use super::cases::{CASES, Case, chosen_cases};
use super::home::*;
use super::recording::{Event, Recording};
use super::replay::{Image, Luck};
use super::soundness::*;
use super::*;
use serde_json::Value;
use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

const LUCKS: [Luck; 4] = [Luck::Nothing, Luck::Names, Luck::Records, Luck::AllButRecords];

/// Outside a soak, these cases get this many cuts each.
const SAMPLE: [&str; 5] = ["publish", "install", "set_enabled", "update/merge", "discard_draft"];
const CUTS_IN_SAMPLE: usize = 5;

struct Trial<'a> {
    home: &'a Home,
    case: &'a Case,
    request: Value,
    expected: Expected,
    recording: Recording,
    /// How far the running skills had come when it was made.
    skills: Vec<local::Progress>,
}

impl<'a> Trial<'a> {
    fn record(home: &'a Home, case: &'a Case) -> Self {
        let (request, mut recording) = ((case.prepare)(home), Recording::default());
        let mut skills = Vec::new();
        let expected = home.expect(case.leeway, || {
            // Their databases are closed, as in a home that is saved.
            skills = home.pause_skills();
            let code;
            let mut call = steps::call_in(home.program("env", ""), case, &request);
            (recording, code) = Recording::of(&mut call, &[&home.home, home.far.path()]);
            assert_eq!(code, 0, "{}", case.name);
            home.resume_skills(&skills);
        });
        Self { home, case, request, expected, recording, skills }
    }

    /// What has answered must have happened. Until then, a cut is like a kill.
    fn survives(&self, count: usize, image: Image) -> bool {
        let Self { home, case, request, expected, recording, skills } = self;
        let ended = if count == recording.events.len() { Ended::Done } else { Ended::Killed };
        let again = || drop(home.open().call(case.operation, request.clone(), &approving()).unwrap());
        let judge = || {
            home.restore(&Saved::of(image, skills));
            home.judge(expected, ended, again)
        };
        catch_unwind(AssertUnwindSafe(judge)).is_ok()
    }

    /// Those that leave different disks, the last ones first.
    fn cuts(&self) -> Vec<(usize, Luck)> {
        let (events, mut seen, mut cuts) = (&self.recording.events, HashSet::new(), Vec::new());
        for count in (0..=events.len()).rev() {
            let is_before_flush = matches!(events.get(count), Some(Event::Flush(_)) | None);
            for luck in LUCKS.into_iter().chain(is_before_flush.then_some(Luck::Some(count as u64))) {
                if seen.insert(self.fingerprint(&self.recording.cut(count, luck, |_| false))) {
                    cuts.push((count, luck));
                }
            }
        }
        cuts
    }

    /// Without temporary files, caches, and the pages of a transaction that is not whole yet.
    fn fingerprint(&self, image: &Image) -> u64 {
        let mut hasher = DefaultHasher::new();
        for (path, node) in image {
            let text = path.to_str().unwrap();
            match node {
                _ if ["yard/tmp/", "index.db", "-shm", "yard/changed", "/mine.git/o", "/crew.git/o"]
                    .iter()
                    .any(|part| text.contains(part)) => {}
                Node::File { bytes, .. } if text.ends_with("state.db-wal") => {
                    commits_in(bytes).hash(&mut hasher)
                }
                // Until its log is gone, that has all the pages which are being written to it.
                Node::File { .. } if image.contains_key(Path::new(&format!("{text}-wal"))) => {}
                Node::File { bytes, mode, .. } => (path, bytes, mode).hash(&mut hasher),
                Node::Link(target) => (path, target).hash(&mut hasher),
                Node::Folder { mode } => (path, mode).hash(&mut hasher),
            }
        }
        hasher.finish()
    }

    fn describe(&self, count: usize, luck: Luck) -> String {
        let Recording { events, paths, .. } = &self.recording;
        let next = match events.get(count) {
            Some(Event::Names(names, _)) => format!("naming {:?}", paths[&names[0].0].join(&names[0].1)),
            Some(Event::Content(id, _)) => format!("writing {:?}", paths[id]),
            Some(Event::Flush(id)) => format!("flushing {:?}", paths[id]),
            Some(Event::FlushDisk(_)) => "flushing the disk".to_owned(),
            None => "nothing more".to_owned(),
        };
        format!("{}: cut {count} with {luck:?}, before {next}", self.case.name)
    }
}

/// SQLite's log has a header of 32 bytes, and then pages with one of 24, whose second field marks a commit.
fn commits_in(log: &[u8]) -> usize {
    log.get(32..).unwrap_or_default().chunks_exact(24 + 4096).filter(|frame| frame[4..8] != [0; 4]).count()
}

/// Returns the cuts that went wrong. Outside a soak it tries the last one, and a few others.
pub fn sweep(home: &Home, case: &Case) -> Vec<String> {
    let trial = Trial::record(home, case);
    let mut cuts = trial.cuts();
    if !is_soak() {
        let others = fastrand::Rng::with_seed(15).choose_multiple(cuts.split_off(1), CUTS_IN_SAMPLE - 1);
        cuts.extend(others);
    }
    let mut failures = Vec::new();
    for &(count, luck) in &cuts {
        if !trial.survives(count, trial.recording.cut(count, luck, |_| false)) {
            failures.push(trial.describe(count, luck));
            eprintln!("That was {}", trial.describe(count, luck));
        }
    }
    if is_soak() {
        tell(format!("{}: {} power cuts, {} failed", case.name, cuts.len(), failures.len()));
    }
    failures
}

pub fn may_trace() -> bool {
    is_allowed("power cuts", "strace -o /dev/null true")
}

#[test]
fn every_operation_survives_a_power_cut_at_each_step() {
    if !may_trace() {
        return;
    }
    let home = Home::furnished();
    let (furnished, mut failures) = (home.save(), Vec::new());
    let usual = || CASES.iter().filter(|case| is_soak() || SAMPLE.contains(&case.name)).collect();
    for case in chosen_cases().unwrap_or_else(usual) {
        home.restore(&furnished);
        let swept = catch_unwind(AssertUnwindSafe(|| sweep(&home, case)));
        failures.extend(swept.unwrap_or_else(|_| vec![format!("{}, undisturbed", case.name)]));
    }
    assert!(failures.is_empty(), "{failures:#?}");
}

#[test]
fn a_publish_needs_each_kind_of_flush_and_has_few() {
    if !may_trace() {
        return;
    }
    let home = Home::furnished();
    (0..50).for_each(|number| home.write(format!("yard/drafts/notes/{number}.md"), format!("{number}")));
    home.call("publish", serde_json::json!({ "name": "notes" }));
    (0..50).for_each(|number| home.delete(format!("yard/drafts/notes/{number}.md")));
    home.draft_notes("Four.");
    let trial = Trial::record(&home, CASES.iter().find(|case| case.name == "publish").unwrap());
    let Recording { events, paths, .. } = &trial.recording;
    assert!(!events.iter().any(|event| matches!(event, Event::FlushDisk(_))));
    let flushed =
        events.iter().filter_map(|event| if let Event::Flush(id) = event { Some(id) } else { None });
    let of_git = flushed.filter(|id| paths[id].starts_with(home.at("yard/library.git")));
    assert_eq!(of_git.count(), 7, "a pack, its index and two refs, and their three folders");

    assert!(trial.survives(events.len(), trial.recording.cut(events.len(), Luck::Nothing, |_| false)));
    // Names that change in one folder keep their order in this model, so the last such flush covers the earlier ones.
    let mut kinds = vec!["/pack-", "refs/heads/main", "state.db", "notes/SKILL.md"];
    kinds.retain(|kind| {
        let is_left_out = |path: &Path| {
            path.to_str().unwrap().contains(kind) && (kind.starts_with(['/', 's']) || path.ends_with(kind))
        };
        // While the last record is lost too, the next write does the step again.
        [Luck::Nothing, Luck::Records]
            .into_iter()
            .all(|luck| trial.survives(events.len(), trial.recording.cut(events.len(), luck, is_left_out)))
    });
    assert_eq!(kinds, [""; 0], "nothing is lost without these flushes");
}
