//! Leaves the terminal usable after a program that had no chance to.

use super::signals;
use std::fs::File;
use std::io::{self, IsTerminal, Write};
use std::mem;
use std::os::fd::AsRawFd;

/// Plain colours, the main screen, the cursor, and no reports of mouse, focus, paste or key events.
const PLAIN: &str = "\x1b[0m\x1b[?1047l\x1b[?25h\x1b[?1000l\x1b[?1002l\x1b[?1003l\x1b[?1006l\x1b[?1004l\
    \x1b[?2004l\x1b[<u\x1b[>4m\r\n";

pub struct Terminal {
    device: File,
    modes: libc::termios,
}

impl Terminal {
    /// None if there is none, or if it is another job's now.
    pub fn as_it_is() -> Option<Self> {
        let device = File::options().read(true).write(true).open("/dev/tty").ok()?;
        // SAFETY: zeros are a valid `termios`, and it and the descriptor outlive the calls.
        unsafe {
            let mut modes = mem::zeroed();
            let is_ours = libc::tcgetpgrp(device.as_raw_fd()) == libc::getpgrp();
            (is_ours && libc::tcgetattr(device.as_raw_fd(), &mut modes) == 0)
                .then_some(Self { device, modes })
        }
    }

    fn flags(&self) -> [libc::tcflag_t; 3] {
        [self.modes.c_iflag, self.modes.c_oflag, self.modes.c_lflag]
    }

    pub fn restore(&self) {
        let descriptor = self.device.as_raw_fd();
        // SAFETY: the descriptor and the modes outlive the calls.
        signals::with(libc::SIGTTOU, libc::SIG_IGN, || unsafe {
            // The child may have given it to a group that is gone now.
            if libc::kill(-libc::tcgetpgrp(descriptor), 0) != 0 {
                libc::tcsetpgrp(descriptor, libc::getpgrp());
            }
            if Self::as_it_is().is_some_and(|now| now.flags() != self.flags()) {
                libc::tcsetattr(descriptor, libc::TCSAFLUSH, &self.modes);
                let _ = (&self.device).write_all(PLAIN.as_bytes());
            }
        });
    }
}

/// Whether a line on standard error would spoil no screen that the child is drawing.
pub fn is_free() -> bool {
    !io::stderr().is_terminal() || Terminal::as_it_is().is_none_or(|it| it.modes.c_lflag & libc::ICANON != 0)
}

/// A job in the background is stopped if it reads the terminal.
pub fn is_in_front() -> bool {
    Terminal::as_it_is().is_some()
}
