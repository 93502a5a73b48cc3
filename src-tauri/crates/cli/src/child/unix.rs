//! The child stays in our process group, so the terminal, the shell and a pipeline treat it as they treat us.

use super::terminal::Terminal;
use super::{TICK, family, signals};
use libc::pid_t;
use skillyard_core::run::Ending;
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{io, thread};

/// Between TERM and KILL.
const GRACE: Duration = Duration::from_secs(5);
const GONE_YET: Duration = Duration::from_millis(20);

pub fn supervise(
    command: &mut Command,
    timeout: Option<Duration>,
    mut tick: impl FnMut(),
) -> io::Result<Ending> {
    let terminal = Terminal::as_it_is();
    family::keep_together(command, timeout.is_some());
    // A shell can leave us children, such as the reader in `> >(tee log)`.
    let spared = timeout.map(|_| family::members(&[], &[])).unwrap_or_default();
    signals::catch();
    let child = command.spawn()?.id() as pid_t;
    signals::pass_to(child);
    let deadline = timeout.and_then(|timeout| Instant::now().checked_add(timeout));
    let is_ending_all = Arc::<AtomicBool>::default();
    let ends = reap(child, is_ending_all.clone());
    let ending = loop {
        let left =
            deadline.map_or(Duration::MAX, |deadline| deadline.saturating_duration_since(Instant::now()));
        match ends.recv_timeout(left.min(TICK)) {
            Ok(ending) => break ending,
            Err(RecvTimeoutError::Disconnected) => {
                return Err(io::Error::other("its end could not be awaited"));
            }
            Err(RecvTimeoutError::Timeout) if left > TICK => tick(),
            Err(RecvTimeoutError::Timeout) => {
                is_ending_all.store(true, Ordering::SeqCst);
                end_all(&spared);
                break Ending::TimedOut;
            }
        }
    };
    // A program that ends by itself leaves the terminal as it means to.
    if !matches!(ending, Ending::Exited(_)) {
        terminal.inspect(Terminal::restore);
    }
    Ok(ending)
}

/// Waits for the child, stopping when it stops, and for the orphans that fall to us.
fn reap(child: pid_t, is_ending_all: Arc<AtomicBool>) -> Receiver<Ending> {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        loop {
            let mut status = 0;
            // SAFETY: `status` outlives the call.
            let changed = unsafe { libc::waitpid(-1, &mut status, libc::WUNTRACED) };
            if changed < 0 && io::Error::last_os_error().kind() != io::ErrorKind::Interrupted {
                return;
            }
            if changed != child {
                continue;
            }
            if libc::WIFSTOPPED(status) {
                signals::stop_with(libc::WSTOPSIG(status));
                signals::send(child, libc::SIGCONT);
                continue;
            }
            signals::child_is_gone();
            let _ = sender.send(if libc::WIFSIGNALED(status) {
                Ending::Signalled(libc::WTERMSIG(status))
            } else {
                Ending::Exited(libc::WEXITSTATUS(status))
            });
            // Otherwise it would take the end of the next stage's agent, or of a git of ours.
            if !is_ending_all.load(Ordering::SeqCst) {
                return;
            }
        }
    });
    receiver
}

fn end_all(spared: &[pid_t]) {
    let mut members = family::members(&[], spared);
    for signal in [libc::SIGTERM, libc::SIGCONT] {
        members.iter().for_each(|member| signals::send(*member, signal));
    }
    let asked = Instant::now();
    // The last bound is for a process that we may not signal.
    while !members.is_empty() && asked.elapsed() < GRACE * 2 {
        if asked.elapsed() >= GRACE {
            members.iter().for_each(|member| signals::send(*member, libc::SIGKILL));
        }
        thread::sleep(GONE_YET);
        members = family::members(&members, spared);
    }
}
