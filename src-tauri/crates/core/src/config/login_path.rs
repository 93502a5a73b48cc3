//! The `PATH` of the user's shell, which an app that the Finder starts does not inherit.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::sync::mpsc::channel;
use std::time::Duration;

const BARE: &str = "/usr/bin:/bin:/usr/sbin:/sbin";

const HOMEBREW: &str = "/opt/homebrew/bin:/usr/local/bin";

/// The window waits for the answer.
const PATIENCE: Duration = Duration::from_secs(3);

/// Leaves alone a `PATH` that somebody has set.
pub fn complete(env: &mut BTreeMap<String, String>) {
    if env.get("PATH").is_none_or(|path| path == BARE) {
        let path = ask_shell(env).unwrap_or_else(|| format!("{HOMEBREW}:{BARE}"));
        env.insert("PATH".to_owned(), path);
    }
}

fn ask_shell(env: &BTreeMap<String, String>) -> Option<String> {
    let mut command = Command::new(env.get("SHELL")?);
    // Interactive, since version managers are set up in .zshrc. `env` prints alike in every shell.
    command.args(["-l", "-i", "-c", "echo; /usr/bin/env"]).env_clear().envs(env);
    let mut shell = command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().ok()?;
    let (lines, (sender, receiver)) = (BufReader::new(shell.stdout.take()?).split(b'\n'), channel());
    // Not to the end, since what a profile starts may keep the pipe open.
    std::thread::spawn(move || {
        let path = lines.map_while(Result::ok).find_map(|line| Some(line.strip_prefix(b"PATH=")?.to_vec()));
        sender.send(path)
    });
    let path = receiver.recv_timeout(PATIENCE);
    let _ = (shell.kill(), shell.wait());
    String::from_utf8(path.ok()??).ok()
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    fn completed(path: &str, shell: &str, profile: &str) -> String {
        let home = tempfile::tempdir().unwrap();
        std::fs::write(home.path().join(".profile"), profile).unwrap();
        let variables = [("HOME", home.path().to_str().unwrap()), ("PATH", path), ("SHELL", shell)];
        let mut env = variables.map(|(name, value)| (name.to_owned(), value.to_owned())).into();
        complete(&mut env);
        env["PATH"].clone()
    }

    #[test]
    fn only_a_bare_path_gives_way_to_the_shell_s() {
        let profile = "printf Welcome; export PATH=/tools:/bin";
        assert_eq!(completed(BARE, "/bin/sh", profile), "/tools:/bin");
        assert_eq!(completed("/chosen", "/bin/sh", profile), "/chosen");
    }

    #[test]
    fn without_an_answer_homebrew_is_added() {
        for (shell, profile) in [("/no/such/shell", ""), ("/bin/sh", "exit"), ("/bin/sh", "exec sleep 60")] {
            assert_eq!(completed(BARE, shell, profile), format!("{HOMEBREW}:{BARE}"));
        }
    }
}
