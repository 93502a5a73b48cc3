//! A home of the first release, whose skills are links into a store, becomes one of working folders.

use super::cases::Case;
use super::home::Home;
use super::soundness::Leeway;
use super::steps::{Sample, sweep};
use super::stored::{Place, TOP, assert_written_files_are_in_place, unpacked};
use super::*;
use serde_json::json;
use std::collections::HashSet;

const ARCHIVE: &str = "state-2-written.tar.xz";

/// Any write upgrades, also one that changes nothing.
const FIRST_WRITE: Case = Case {
    name: "upgrade",
    operation: "set_permissions",
    prepare: |_| json!({ "permissions": ["publish"], "on": false }),
    leeway: Leeway::Gap,
    is_quiet: true,
};

/// `clean` lists what had no place any more, and only that beside what waits to return.
#[track_caller]
fn assert_upgraded(home: &Home) {
    assert_written_files_are_in_place(home);
    let listed = home.json("clean --dry-run")["set_aside"].take();
    assert_eq!(each(&listed, "name"), ["digest", "mailer", "recipes", "sketch", "till", "translate"]);
    let folders = each(&listed, "path");
    assert_has(home.read(format!("{}/seen.txt", folders[0])), &["Seen by the first."]);
    assert_has(home.read(format!("{}/.env", folders[1])), &["for the first mailer"]);
    assert_has(home.read(format!("{}/SKILL.md", folders[2])), &["Edited in place."]);
}

#[test]
fn the_first_write_upgrades_and_reports_the_files_that_have_no_place() {
    for place in [Place::Own, Place::Moved] {
        let home = unpacked(ARCHIVE, place);
        assert!(each(&home.run("doctor --json").document()["problems"], "code").contains(&"upgrade_due"));
        let warnings = home.json("category rota household")["warnings"].take();
        assert_eq!(each(&warnings, "code"), ["set_aside"; 3]);
        let mut skills = each(&warnings, "skill");
        skills.sort();
        assert_eq!(skills, ["digest", "mailer", "recipes"]);
        assert_upgraded(&home);
    }
}

#[test]
fn a_copy_of_a_home_upgrades_and_leaves_the_original_alone() {
    let home = unpacked(ARCHIVE, Place::Copied);
    let original = home.files(TOP);
    home.settled();
    assert_upgraded(&home);
    assert!(home.files(TOP) == original, "the original was changed");
}

/// Outside a soak, at two of them.
fn assert_survives_a_fault_at_each_write(home: &Home) {
    if !is_allowed("faults in an upgrade", "strace -o /dev/null true") {
        return;
    }
    let mut sample = Sample { random: fastrand::Rng::with_seed(5), faults: 2, common: HashSet::new() };
    let (injected, failures) = sweep(home, &FIRST_WRITE, &mut sample);
    if is_soak() {
        tell(format!("upgrade: {injected} faults, {} failed", failures.len()));
    }
    assert!(failures.is_empty(), "{failures:#?}");
    assert!(injected > 0, "no fault was injected");
    // Each fault has ended in the same state as the last one.
    assert_upgraded(home);
}

#[test]
fn an_upgrade_survives_faults_while_a_skill_runs() {
    let home = unpacked(ARCHIVE, Place::Own);
    home.start_skill("", "minutes");
    assert_survives_a_fault_at_each_write(&home);
}

#[test]
fn an_upgrade_survives_faults_after_the_home_was_moved() {
    assert_survives_a_fault_at_each_write(&unpacked(ARCHIVE, Place::Moved));
}

#[test]
fn an_upgrade_survives_a_power_cut_at_each_step() {
    if power::may_trace() {
        assert_eq!(power::sweep(&unpacked(ARCHIVE, Place::Own), &FIRST_WRITE), [""; 0]);
    }
}
