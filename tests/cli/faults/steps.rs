//! An error, and a kill, at each of an operation's writes in turn. strace fails the system call itself.

use super::cases::{CASES, Case};
use super::home::*;
use super::soundness::*;
use super::*;
use serde_json::Value;
use std::collections::{HashMap, HashSet};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::{env, fs, process};

const WRITES: &str = "openat write writev pwrite64 copy_file_range sendfile ftruncate fsync fdatasync mkdir mkdirat \
    rename renameat renameat2 link linkat symlink symlinkat unlink unlinkat rmdir chmod fchmod fchmodat utimensat";

/// The test binary runs itself with this set, since not every operation is one command of the command line.
const CALL: &str = "SKILLYARD_TEST_CALL";

/// A process's `nth` use of a system call.
struct Step {
    call: String,
    nth: usize,
    line: String,
}

fn serve_call(call: &str) -> ! {
    let (operation, request) = call.split_once(' ').unwrap();
    let answer = skillyard_core::Yard::open(config(env::vars()))
        .and_then(|yard| yard.call(operation, serde_json::from_str(request).unwrap(), &approving()));
    process::exit(match answer {
        Err(_) => 1,
        Ok(answer) if answer["failures"].get(0).is_some() => 3,
        Ok(_) => 0,
    })
}

/// Programs that the operation starts, such as git, are left alone.
fn traced(home: &Home, case: &Case, request: &Value, expression: &str) -> (Ended, String) {
    let trace = home.home.with_file_name("trace");
    let mut strace = home.program("strace", &format!("-f -b execve -qq -y -s 0 {expression} -o"));
    with_test(strace.arg(&trace), "steps::every_operation_survives_a_fault_at_each_write");
    let ran = Ran::of(strace.env(CALL, format!("{} {request}", case.operation)));
    let ended = match ran.code {
        None | Some(137) => Ended::Killed,
        Some(0) => Ended::Done,
        Some(1) => Ended::Refused,
        Some(3) => Ended::Partly,
        Some(_) => panic!("{ran:?}"),
    };
    (ended, fs::read_to_string(trace).unwrap())
}

/// The writes in a trace. Of those that nobody can see the result of, one of each kind stands for the rest.
fn steps(home: &Home, trace: &str) -> Vec<Step> {
    let (mut counts, mut steps) = (HashMap::<_, usize>::new(), Vec::new());
    for line in trace.lines() {
        let (thread, line) = line.split_once(' ').unwrap();
        let Some((call, _)) = line.trim().split_once('(').filter(|(call, _)| !call.contains(' ')) else {
            continue;
        };
        let nth = counts.entry((thread, call)).and_modify(|count| *count += 1).or_insert(1);
        let is_ours = [&home.home, home.far.path()].iter().any(|top| line.contains(top.to_str().unwrap()));
        let is_reading = call == "openat" && !line.contains("O_CREAT") && !line.contains("O_WRONLY");
        if is_ours && !is_reading && !line.contains("= -1 E") {
            let line = line.trim().replace(home.home.to_str().unwrap(), "~");
            steps.push(Step { call: call.to_owned(), nth: *nth, line });
        }
    }
    let file = |step: &Step| (step.call.clone(), step.line.split(',').next().unwrap().to_owned());
    let files: Vec<_> = steps.iter().map(file).collect();
    let (mut seen, mut at) = (HashSet::new(), 0);
    steps.retain(|step| {
        at += 1;
        // Only the last page of a transaction makes it count.
        let is_inner_page =
            step.call == "pwrite64" && step.line.contains(".db") && files.get(at) == files.get(at - 1);
        let unseen = ["yard/tmp/", "/objects/", ".db-shm", "index.db", "yard/changed"];
        let kind = unseen.into_iter().find(|place| step.line.contains(place));
        let makes_seen = ["rename", "link"].iter().any(|call| step.call.starts_with(call));
        !is_inner_page && kind.is_none_or(|kind| makes_seen || seen.insert((step.call.clone(), kind)))
    });
    steps
}

/// Returns how many faults were injected, and what went wrong.
fn sweep(home: &Home, case: &Case, random: &mut fastrand::Rng) -> (usize, Vec<String>) {
    let request = (case.prepare)(home);
    let mut trace = String::new();
    let expected = home.expect(case.leeway, || {
        let calls: Vec<_> = WRITES.split_whitespace().map(|call| format!("?{call}")).collect();
        let ended;
        (ended, trace) = traced(home, case, &request, &format!("-e trace={}", calls.join(",")));
        assert_eq!(ended, Ended::Done, "{}", case.name);
    });
    assert!(
        case.is_quiet || expected.old != expected.new,
        "{} changes nothing, so it proves nothing",
        case.name
    );
    let steps = steps(home, &trace);
    let mut faults: Vec<_> = steps.iter().flat_map(|step| [(step, ""), (step, ":signal=KILL")]).collect();
    if !is_soak() {
        faults = random.choose_multiple(faults, 1);
    }
    let (mut injected, mut failures) = (0, Vec::new());
    for (Step { call, nth, line }, signal) in faults {
        home.restore(&expected.saved);
        let trial = catch_unwind(AssertUnwindSafe(|| {
            let fault = format!("-e trace={call} -e inject={call}:error=ENOSPC{signal}:when={nth}");
            let (ended, trace) = traced(home, case, &request, &fault);
            // The ids of git's objects vary with the clock, and with them the number of folders to make.
            injected += usize::from(ended == Ended::Killed || trace.contains("(INJECTED)"));
            home.judge(&expected, ended, || {
                drop(home.open().call(case.operation, request.clone(), &approving()).unwrap())
            });
        }));
        failures.extend(trial.err().map(|_| format!("{}{signal} at {line}", case.name)));
        if let Some(failure) = failures.last().filter(|it| it.ends_with(line)) {
            eprintln!("FAILED: {failure}");
        }
    }
    (injected, failures)
}

/// Outside a soak, each case gets one fault. SKILLYARD_CASES names the cases to run, with commas.
#[test]
fn every_operation_survives_a_fault_at_each_write() {
    if let Ok(call) = env::var(CALL) {
        serve_call(&call);
    }
    if !is_allowed("faults at each write", "strace -o /dev/null true") {
        return;
    }
    let home = Home::furnished();
    let (furnished, mut random) = (home.save(), fastrand::Rng::with_seed(8));
    let chosen = env::var("SKILLYARD_CASES").ok();
    let cases = CASES
        .iter()
        .filter(|case| chosen.as_ref().is_none_or(|it| it.split(',').any(|name| name == case.name)));
    let (mut total, mut failures) = (0, Vec::new());
    for case in cases {
        home.restore(&furnished);
        let swept = catch_unwind(AssertUnwindSafe(|| sweep(&home, case, &mut random)));
        let (injected, failed) = swept.unwrap_or_else(|_| (0, vec![format!("{}, undisturbed", case.name)]));
        if is_soak() {
            tell(format!("{}: {injected} faults, {} failed", case.name, failed.len()));
        }
        total += injected;
        failures.extend(failed);
    }
    assert!(failures.is_empty(), "{failures:#?}");
    assert!(total > 0, "no fault was injected");
}
