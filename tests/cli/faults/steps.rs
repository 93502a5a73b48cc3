//! An error, and a kill, at each of an operation's writes in turn. strace fails the system call itself.

use super::cases::{CASES, Case, chosen_cases};
use super::home::*;
use super::soundness::*;
use super::*;
use serde_json::Value;
use std::collections::{HashMap, HashSet};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::{env, fs, process};

const WRITES: &str = "openat write writev pwrite64 copy_file_range sendfile ftruncate fsync fdatasync syncfs mkdir mkdirat \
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
    // strace counts each thread's calls apart. So all the work is done in this one, and its counts start above
    // those of the test runner's.
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().unwrap();
    (0..60).for_each(|_| fs::write("/dev/null", "x").unwrap());
    let (operation, request) = call.split_once(' ').unwrap();
    let answer = skillyard_core::Yard::open(config(env::vars()))
        .and_then(|yard| yard.call(operation, serde_json::from_str(request).unwrap(), &approving()));
    process::exit(match answer {
        Err(_) => 1,
        // A sync has its failures further down.
        Ok(answer) if answer.to_string().contains(r#""severity":"error""#) => 3,
        Ok(_) => 0,
    })
}

/// Has `wrapper` start a process that does the case's operation.
pub fn call_in(mut wrapper: Command, case: &Case, request: &Value) -> Command {
    with_test(&mut wrapper, "steps::every_operation_survives_a_fault_at_each_write");
    wrapper.env(CALL, format!("{} {request}", case.operation));
    wrapper
}

/// Programs that the operation starts, such as git, are left alone.
fn traced(home: &Home, case: &Case, request: &Value, expression: &str) -> (Ended, String) {
    let trace = home.home.with_file_name("trace");
    let mut strace = home.program("strace", &format!("-f -b execve -qq -y -s 0 {expression} -o"));
    strace.arg(&trace);
    let ran = Ran::of(&mut call_in(strace, case, request));
    let ended = match ran.code {
        None | Some(137) => Ended::Killed,
        Some(0) => Ended::Done,
        Some(1) => Ended::Refused,
        Some(3) => Ended::Partly,
        Some(_) => panic!("{ran:?}"),
    };
    (ended, fs::read_to_string(trace).unwrap())
}

/// Writes that are the same in every operation: opening and closing the library, and the making of git's objects.
const COMMON: [&str; 7] =
    [".db-shm", ".db>", ".db-wal\"", "index.db", "yard/changed", "yard/lock", "/objects/"];

/// The writes in a trace. Of those whose result nobody sees, one of each kind stands for the rest, and `common`
/// has the kinds that earlier cases stood for.
fn steps(home: &Home, trace: &str, common: &mut HashSet<(String, &'static str)>) -> Vec<Step> {
    let (mut counts, mut steps) = (HashMap::<_, usize>::new(), Vec::new());
    for line in trace.lines() {
        let (thread, line) = line.split_once(' ').unwrap();
        let Some((call, _)) = line.trim().split_once('(').filter(|(call, _)| !call.contains(' ')) else {
            continue;
        };
        let nth = counts.entry((thread, call)).and_modify(|count| *count += 1).or_insert(1);
        // Each relative path is shown with the working folder.
        let line = &line.replace(&format!("AT_FDCWD<{}>", home.home.display()), "AT_FDCWD");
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
        let kind = |places: &[&'static str]| {
            Some((step.call.clone(), *places.iter().find(|place| step.line.contains(**place))?))
        };
        match (kind(&["yard/tmp/", "index.db-wal>"]), kind(&COMMON)) {
            _ if is_inner_page => false,
            _ if step.call.starts_with("rename") || step.call.starts_with("link") => true,
            (Some(kind), _) => seen.insert(kind),
            (None, Some(kind)) => common.insert(kind),
            (None, None) => true,
        }
    });
    steps
}

/// Which of the possible faults are tried.
pub struct Sample {
    pub random: fastrand::Rng,
    /// For each case, outside a soak.
    pub faults: usize,
    /// As for [`steps`].
    pub common: HashSet<(String, &'static str)>,
}

/// Returns how many faults were injected, and what went wrong.
pub fn sweep(home: &Home, case: &Case, sample: &mut Sample) -> (usize, Vec<String>) {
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
    let steps = steps(home, &trace, &mut sample.common);
    let mut faults: Vec<_> = steps.iter().flat_map(|step| [(step, ""), (step, ":signal=KILL")]).collect();
    if !is_soak() {
        faults = sample.random.choose_multiple(faults, sample.faults);
    }
    let (mut injected, mut failures) = (0, Vec::new());
    for (Step { call, nth, line }, signal) in faults {
        home.restore(&expected.saved);
        let mut hit = None;
        let trial = catch_unwind(AssertUnwindSafe(|| {
            let fault = format!("-e trace={call} -e inject={call}:error=ENOSPC{signal}:when={nth}");
            let (ended, trace) = traced(home, case, &request, &fault);
            hit = trace.lines().find(|line| line.contains("(INJECTED)")).map(String::from);
            // The ids of git's objects vary with the clock, and with them the number of folders to make.
            injected += usize::from(ended == Ended::Killed || hit.is_some());
            home.judge(&expected, ended, || {
                drop(home.open().call(case.operation, request.clone(), &approving()).unwrap())
            });
        }));
        if trial.is_err() {
            let failure = format!("{}{signal} at {}", case.name, hit.as_ref().unwrap_or(line));
            eprintln!("That was {failure}");
            failures.push(failure);
        }
    }
    (injected, failures)
}

/// Outside a soak, every twelfth case gets two faults.
#[test]
fn every_operation_survives_a_fault_at_each_write() {
    if let Ok(call) = env::var(CALL) {
        serve_call(&call);
    }
    if !is_allowed("faults at each write", "strace -o /dev/null true") {
        return;
    }
    let home = Home::furnished();
    let furnished = home.save();
    let mut sample = Sample { random: fastrand::Rng::with_seed(8), faults: 2, common: HashSet::new() };
    let usual = || CASES.iter().step_by(if is_soak() { 1 } else { 12 }).collect();
    let (mut total, mut failures) = (0, Vec::new());
    for case in chosen_cases().unwrap_or_else(usual) {
        home.restore(&furnished);
        let swept = catch_unwind(AssertUnwindSafe(|| sweep(&home, case, &mut sample)));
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
