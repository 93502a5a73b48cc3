//! A server's command, and all that it starts: launchers such as `npx` keep the real server as their child.

use skillyard_skill::Quotable;
use std::collections::BTreeMap;
use std::path::Path;
use std::process::Stdio;
use std::sync::{Arc, Mutex, PoisonError};

use rmcp::transport::child_process::process_wrap::tokio::{self as wrap, ChildWrapper, CommandWrap};
use tokio::io::AsyncReadExt;
use tokio::process::{ChildStderr, ChildStdin, ChildStdout, Command};
use tokio::task::JoinHandle;
use tokio::time::timeout;

use super::{FAREWELL, Failure};
use crate::secrets::redact;

const OUTPUT_KEPT: usize = 64 << 10;

pub struct Process {
    /// None once it has been stopped: by then its id may be another's.
    child: Option<Box<dyn ChildWrapper>>,
    output: Arc<Mutex<Vec<u8>>>,
    reader: JoinHandle<()>,
}

impl Process {
    pub fn start(
        program: &Path,
        arguments: &[String],
        variables: &BTreeMap<String, String>,
        folder: &Path,
    ) -> Result<(Self, (ChildStdout, ChildStdin)), Failure> {
        let mut command = Command::new(program);
        command.args(arguments).env_clear().envs(variables).current_dir(folder);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        // SAFETY: prctl is async-signal-safe. It ends the server even if we are killed outright.
        #[cfg(target_os = "linux")]
        unsafe {
            command.pre_exec(|| {
                libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGTERM);
                Ok(())
            });
        }
        let mut command = CommandWrap::from(command);
        #[cfg(unix)]
        command.wrap(wrap::ProcessGroup::leader());
        #[cfg(windows)]
        command.wrap(wrap::CreationFlags(crate::CREATE_NO_WINDOW)).wrap(wrap::JobObject);
        let mut child = command.spawn().map_err(|cause| Failure::NotStarted(cause.to_string()))?;
        let (Some(stdin), Some(stdout), Some(stderr)) =
            (child.stdin().take(), child.stdout().take(), child.stderr().take())
        else {
            unreachable!("all three are piped")
        };
        let output = Arc::default();
        let reader = tokio::spawn(keep_the_end(stderr, Arc::clone(&output)));
        Ok((Self { child: Some(child), output, reader }, (stdout, stdin)))
    }

    /// Stops the command, and adds what is known of it to a failure.
    pub async fn explain(&mut self, failure: Failure) -> Failure {
        let status = self.stop().await;
        let output = self.output.lock().unwrap_or_else(PoisonError::into_inner);
        let output = redact(&String::from_utf8_lossy(&output));
        match failure {
            Failure::Unreachable(cause) => {
                Failure::Crashed { status: status.map_or(cause, |status| status.quote()), output }
            }
            Failure::TimedOut { seconds, .. } => Failure::TimedOut { seconds, output },
            other => other,
        }
    }

    /// In the specification's order: wait, terminate, kill. Returns the status if it exited by itself.
    pub async fn stop(&mut self) -> Option<String> {
        let child = self.child.as_mut()?;
        let exited = timeout(FAREWELL, child.inner_mut().wait()).await.ok().and_then(Result::ok);
        // Signals fail only if nothing is left to get them.
        #[cfg(unix)]
        if child.signal(libc::SIGTERM).is_ok() {
            let _ = timeout(FAREWELL, child.inner_mut().wait()).await;
        }
        let _ = child.start_kill();
        let _ = child.inner_mut().wait().await;
        self.child = None;
        let _ = timeout(FAREWELL, &mut self.reader).await;
        exited.map(|status| status.to_string())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if let Some(child) = &mut self.child {
            let _ = child.start_kill();
        }
    }
}

/// Reads without pause, since a server whose pipe is full stops working.
async fn keep_the_end(mut stderr: ChildStderr, output: Arc<Mutex<Vec<u8>>>) {
    let mut buffer = [0; 4096];
    while let Ok(count @ 1..) = stderr.read(&mut buffer).await {
        let mut output = output.lock().unwrap_or_else(PoisonError::into_inner);
        output.extend(&buffer[..count]);
        let excess = output.len().saturating_sub(OUTPUT_KEPT);
        output.drain(..excess);
    }
}
