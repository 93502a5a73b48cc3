//! A program that runs with no terminal, and all that it starts.

use std::io;
use std::process::{Command, ExitStatus};

use process_wrap::std::{self as wrap, ChildWrapper, CommandWrap};

/// In a session of its own, it has no terminal to prompt on, and its children can be killed together.
pub(crate) fn detached(command: Command) -> CommandWrap {
    let mut command = CommandWrap::from(command);
    #[cfg(unix)]
    command.wrap(wrap::ProcessSession);
    #[cfg(windows)]
    command.wrap(wrap::CreationFlags(crate::CREATE_NO_WINDOW)).wrap(wrap::JobObject);
    command
}

/// It ends when this is dropped. On Linux it also ends with the thread that started it.
pub struct Program(Box<dyn ChildWrapper>);

impl Program {
    #[cfg_attr(not(target_os = "linux"), allow(unused_mut))]
    pub fn start(mut command: Command) -> io::Result<Self> {
        // SAFETY: prctl is async-signal-safe.
        #[cfg(target_os = "linux")]
        unsafe {
            std::os::unix::process::CommandExt::pre_exec(&mut command, || {
                libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGTERM);
                Ok(())
            });
        }
        detached(command).spawn().map(Self)
    }

    /// None while it runs.
    pub fn status(&mut self) -> io::Result<Option<ExitStatus>> {
        self.0.try_wait()
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        // Only the program itself can end what it has moved to other sessions, so it gets half a second for that.
        #[cfg(unix)]
        if self.0.signal(libc::SIGTERM).is_ok() {
            for _ in 0..100 {
                if !matches!(self.0.try_wait(), Ok(None)) {
                    break;
                }
                std::thread::sleep(std::time::Duration::from_millis(5));
            }
        }
        // These fail only if nothing is left.
        let _ = self.0.start_kill();
        let _ = self.0.wait();
    }
}
