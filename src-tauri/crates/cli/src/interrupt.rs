//! What Ctrl-C does: it cancels an operation, belongs to an open editor, and otherwise ends the program.

use console::Term;
use std::io::{self, IsTerminal};
use std::process;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, Once, PoisonError};

/// What a shell reports for a program that Ctrl-C ended.
const INTERRUPTED: i32 = 130;

enum Response {
    Exit,
    Cancel(Arc<AtomicBool>),
    Ignore,
}

pub static WAS_IGNORED: AtomicBool = AtomicBool::new(false);
static RESPONSE: Mutex<Response> = Mutex::new(Response::Exit);

/// Gives `work` a flag that the first Ctrl-C sets. A second one does not wait for `work` to notice.
pub fn cancellable<T>(work: impl FnOnce(Arc<AtomicBool>) -> T) -> T {
    let cancelled = Arc::<AtomicBool>::default();
    during(Response::Cancel(cancelled.clone()), || work(cancelled))
}

pub fn ignored<T>(work: impl FnOnce() -> T) -> T {
    during(Response::Ignore, work)
}

fn during<T>(meanwhile: Response, work: impl FnOnce() -> T) -> T {
    static HANDLER: Once = Once::new();
    *response() = meanwhile;
    // Without a handler Ctrl-C ends the process, which the library survives.
    HANDLER.call_once(|| drop(ctrlc::set_handler(respond)));
    let result = work();
    *response() = Response::Exit;
    result
}

fn response() -> MutexGuard<'static, Response> {
    RESPONSE.lock().unwrap_or_else(PoisonError::into_inner)
}

fn respond() {
    match &*response() {
        Response::Ignore => WAS_IGNORED.store(true, Ordering::Relaxed),
        Response::Cancel(cancelled) if !cancelled.swap(true, Ordering::Relaxed) => {}
        _ => {
            // A question hides the cursor while it is open.
            if io::stderr().is_terminal() {
                let _ = Term::stderr().show_cursor();
            }
            process::exit(INTERRUPTED)
        }
    }
}

/// For work that has to clear up after itself when CI cancels it, or its terminal closes.
pub fn also_on_termination() {
    #[cfg(unix)]
    {
        extern "C" fn interrupt(_: libc::c_int) {
            // SAFETY: `raise` may be called in a handler.
            unsafe { libc::raise(libc::SIGINT) };
        }
        for signal in [libc::SIGTERM, libc::SIGHUP] {
            // SAFETY: the handler only raises another signal. One that is ignored, as under `nohup`, stays so.
            unsafe {
                if libc::signal(signal, interrupt as *const () as usize) == libc::SIG_IGN {
                    libc::signal(signal, libc::SIG_IGN);
                }
            }
        }
    }
}
