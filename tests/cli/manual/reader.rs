//! Someone who types a page's commands into one shell, in order.

use super::left_out::is_run;
use super::page::Page;
use super::web::Web;
use crate::support::*;
use std::collections::VecDeque;
use std::fs;
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

const PATIENCE: Duration = Duration::from_secs(120);
const STATUS: &str = "The exit status is ";

pub struct Reader {
    pub page: Page,
    pub web: Web,
    shell: Child,
    remaining: VecDeque<String>,
    /// How many lines have been typed. Each one's output is a file of that name.
    typed: usize,
    pub user: User,
}

impl Reader {
    pub fn of(part: &str) -> Self {
        let page = Page::read(part.split('#').next().unwrap());
        let commands = page.commands.iter().filter(|command| command.part == part && is_run(command));
        let remaining: VecDeque<String> = commands.map(|command| command.text.clone()).collect();
        assert!(!remaining.is_empty(), "{part} has no commands");

        let web = Web::new();
        let mut user = web.user();
        let programs = Path::new(SKILLYARD).parent().unwrap().display();
        user.set("PATH", format!("{}/bin:{programs}:/usr/bin:/bin", user.home.display()));
        user.set("EDITOR", "editor");
        let mut shell = user.program("bash", "--norc -o pipefail");
        let shell = shell.stdin(Stdio::piped()).process_group(0).spawn().unwrap();
        let reader = Self { page, web, shell, remaining, typed: 0, user };
        reader.program("editor", r#"echo 'One more step.' >>"$1""#);
        reader.program("ssh", &reader.web.ssh());
        reader
    }

    /// Puts a shell script on the PATH.
    pub fn program(&self, name: &str, script: &str) {
        let path = self.user.home.join("bin").join(name);
        self.user.write(&path, format!("#!/bin/sh\n{script}\n"));
        fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
    }

    /// Runs a line that the page takes for granted.
    pub fn given(&mut self, line: &str) -> String {
        self.send(line);
        self.end()
    }

    /// Gives a value to a placeholder, or to an address that no variable can move.
    pub fn fill_in(&mut self, placeholder: &str, value: &str) {
        assert!(self.remaining.iter().any(|it| it.contains(placeholder)), "no command has `{placeholder}`");
        self.remaining.iter_mut().for_each(|command| *command = command.replace(placeholder, value));
    }

    /// Runs the commands before the next one that begins so.
    pub fn until(&mut self, start: &str) {
        let count = self.remaining.iter().position(|command| command.starts_with(start));
        for _ in 0..count.unwrap_or_else(|| panic!("{} has no further `{start}`", self.page.path)) {
            self.type_next();
            self.end();
        }
    }

    /// The same, and starts that one.
    pub fn begin(&mut self, start: &str) {
        self.until(start);
        self.type_next();
    }

    /// The same, and gives its output.
    pub fn through(&mut self, start: &str) -> String {
        self.begin(start);
        self.end()
    }

    pub fn finish(&mut self) {
        while !self.remaining.is_empty() {
            self.through("");
        }
    }

    /// Waits until the latest command prints `text`, and gives the word that follows.
    pub fn sees(&self, text: &str) -> String {
        let started = Instant::now();
        loop {
            let output = self.output();
            if let Some((word, _)) =
                output.split_once(text).and_then(|(_, rest)| rest.split_once(['\n', '"']))
            {
                return word.to_owned();
            }
            let has_failed =
                output.split_once(STATUS).is_some_and(|(_, rest)| rest.starts_with(|it| it != '0'));
            assert!(!has_failed || text == STATUS, "it failed before it printed `{text}`:\n{output}");
            assert!(started.elapsed() < PATIENCE, "it never printed `{text}`:\n{output}");
            sleep(Duration::from_millis(10));
        }
    }

    /// Waits for the latest command, which must succeed.
    pub fn end(&self) -> String {
        let (status, output) = (self.sees(STATUS), self.output());
        eprint!("{}", output.replace(&format!("{STATUS}0\n"), ""));
        assert_eq!(status, "0", "a command of {} failed", self.page.path);
        output
    }

    /// Ctrl-C, which the shell outlives.
    pub fn interrupt(&self) {
        self.signal("INT").exits(0);
    }

    fn signal(&self, name: &str) -> Ran {
        Ran::of(&mut self.user.program("bash", &format!("-c 'kill -s {name} -- -{}'", self.shell.id())))
    }

    fn type_next(&mut self) {
        let command = self.remaining.pop_front().unwrap();
        eprint!("{} ", self.page.path);
        self.send(&Web::reachable(&command));
    }

    fn send(&mut self, line: &str) {
        eprintln!("$ {line}");
        self.typed += 1;
        // What a prompt would be answered with is the file `typed`.
        let script = format!(
            "trap : INT; : >>~/typed; {{ eval {}; echo {STATUS}$?; }} <~/typed >>\"$TMPDIR/{}\" 2>&1",
            shell_words::quote(line),
            self.typed
        );
        writeln!(self.shell.stdin.as_ref().unwrap(), "{script}").unwrap();
    }

    fn output(&self) -> String {
        let bytes = fs::read(self.user.home.with_file_name(self.typed.to_string())).unwrap_or_default();
        String::from_utf8_lossy(&bytes).into_owned()
    }
}

impl Drop for Reader {
    fn drop(&mut self) {
        // The whole group, since a page may leave a server running.
        self.signal("KILL");
        let _ = self.shell.wait();
    }
}
