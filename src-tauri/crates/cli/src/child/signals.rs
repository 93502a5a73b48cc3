//! Passes signals on to the child, and ends or stops this process as the child did.

use libc::{SIGALRM, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP, SIGUSR1, SIGUSR2, SIGWINCH, c_int, pid_t};
use std::sync::atomic::AtomicI32;
use std::sync::atomic::Ordering::SeqCst;
use std::{mem, ptr};

const PASSED: [c_int; 9] = [SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP, SIGUSR1, SIGUSR2, SIGALRM, SIGWINCH];
const NOT_YET: pid_t = 0;
const GONE: pid_t = -1;

static CHILD: AtomicI32 = AtomicI32::new(NOT_YET);
/// One that came before there was a child to pass it to.
static EARLY: AtomicI32 = AtomicI32::new(0);

/// The last one that asked for an end.
static INTERRUPTION: AtomicI32 = AtomicI32::new(0);

pub fn interruption() -> Option<c_int> {
    Some(INTERRUPTION.load(SeqCst)).filter(|signal| *signal != 0)
}

pub fn send(process: pid_t, signal: c_int) {
    // SAFETY: takes no pointer.
    unsafe { libc::kill(process, signal) };
}

extern "C" fn pass_on(signal: c_int, info: *mut libc::siginfo_t, _: *mut libc::c_void) {
    // SAFETY: the system gives a handler that was installed with SA_SIGINFO a valid `info`.
    let sender = unsafe { (*info).si_pid() };
    // The terminal, which has no process id, signals the child too. But only a session's leader hears it hang up.
    let has_it_too = |child| sender == child || sender == 0 && signal != SIGHUP && signal != SIGALRM;
    if [SIGHUP, SIGINT, SIGQUIT, SIGTERM].contains(&signal) {
        INTERRUPTION.store(signal, SeqCst);
    }
    match CHILD.load(SeqCst) {
        NOT_YET => {
            EARLY.store(signal, SeqCst);
            send_early();
        }
        child if child == GONE || has_it_too(child) => {}
        child => send(child, signal),
    }
}

fn send_early() {
    if let child @ 1.. = CHILD.load(SeqCst)
        && let signal @ 1.. = EARLY.swap(0, SeqCst)
    {
        send(child, signal);
    }
}

/// Sets what a signal does, and gives what it did.
fn swap(signal: c_int, action: Option<&libc::sigaction>) -> libc::sigaction {
    // SAFETY: zeros are a valid `sigaction`, and both pointers outlive the call.
    unsafe {
        let mut before = mem::zeroed();
        libc::sigaction(signal, action.map_or(ptr::null(), ptr::from_ref), &mut before);
        before
    }
}

/// Does `work` while the signal has `handler`, which is `SIG_DFL` or `SIG_IGN`.
pub fn with(signal: c_int, handler: libc::sighandler_t, work: impl FnOnce()) {
    let before = swap(signal, None);
    swap(signal, Some(&libc::sigaction { sa_sigaction: handler, sa_flags: 0, ..before }));
    work();
    swap(signal, Some(&before));
}

/// A signal that is ignored, as under `nohup`, stays so, and the child inherits that.
pub fn catch() {
    CHILD.store(NOT_YET, SeqCst);
    for signal in PASSED {
        let before = swap(signal, None);
        if before.sa_sigaction != libc::SIG_IGN {
            let sa_sigaction = pass_on as *const () as usize;
            let sa_flags = libc::SA_SIGINFO | libc::SA_RESTART;
            swap(signal, Some(&libc::sigaction { sa_sigaction, sa_flags, ..before }));
        }
    }
}

pub fn pass_to(child: pid_t) {
    CHILD.store(child, SeqCst);
    send_early();
}

/// Its id may now be another process's.
pub fn child_is_gone() {
    CHILD.store(GONE, SeqCst);
}

/// Returns when this process is continued.
pub fn stop_with(signal: c_int) {
    // SAFETY: takes no pointer.
    with(signal, libc::SIG_DFL, || _ = unsafe { libc::raise(signal) });
}

/// A shell tells death by a signal from any exit status: only that ends its loop on Ctrl-C.
pub fn die_of(signal: c_int) {
    // SAFETY: the limit outlives the call. The child's core dump is the one that matters.
    unsafe { libc::setrlimit(libc::RLIMIT_CORE, &libc::rlimit { rlim_cur: 0, rlim_max: 0 }) };
    stop_with(signal);
}
