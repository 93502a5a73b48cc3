//! A user with a keyring and an OAuth server of their own, which `ui/e2e/support/accounts` runs.

use crate::support::*;
use serde_json::{Value, json};
use std::cell::RefCell;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStderr, ChildStdout, Command, Stdio};
use std::{env, fs, thread};

pub struct Accounts {
    pub user: User,
    /// The OAuth server's address, once started.
    pub issuer: String,
    helper: RefCell<(Child, BufReader<ChildStdout>)>,
    printed: RefCell<String>,
    typed: RefCell<Vec<String>>,
}

/// A command that waits for the user to sign in.
pub struct Waiting {
    pub url: String,
    pub code: Option<String>,
    pub child: Child,
    stderr: BufReader<ChildStderr>,
}

impl Accounts {
    pub fn new() -> Self {
        let user = User::new();
        let mut helper = user
            .program("node", "")
            .env("PATH", env::var_os("PATH").unwrap())
            .arg(format!("{REPOSITORY}/ui/e2e/support/accounts/serve.js"))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .expect("node is missing: `make test` installs it");
        let answers = BufReader::new(helper.stdout.take().unwrap());
        let (issuer, printed, typed) = Default::default();
        let mut accounts = Self { user, issuer, helper: RefCell::new((helper, answers)), printed, typed };
        let bus = accounts.ask("keyring");
        accounts.user.set("DBUS_SESSION_BUS_ADDRESS", bus.as_str().unwrap());
        accounts
    }

    pub fn with_issuer() -> Self {
        let mut accounts = Self::new();
        accounts.issuer = accounts.ask("issuer").as_str().unwrap().to_owned();
        accounts
    }

    pub fn order(&self, order: &str, value: Value) -> Value {
        let (helper, answers) = &mut *self.helper.borrow_mut();
        writeln!(helper.stdin.as_ref().unwrap(), "{}", json!([order, value])).unwrap();
        let mut line = String::new();
        answers.read_line(&mut line).unwrap();
        serde_json::from_str(&line).unwrap_or_else(|_| panic!("the helper failed at {order}"))
    }

    pub fn ask(&self, order: &str) -> Value {
        self.order(order, Value::Null)
    }

    /// How many of the tokens that the server has issued it still accepts.
    pub fn live_tokens(&self) -> usize {
        let issued = self.ask("secrets");
        issued
            .as_array()
            .unwrap()
            .iter()
            .filter(|token| self.order("accepts", (*token).clone()) == true)
            .count()
    }

    /// It must turn up nowhere.
    pub fn watch_for(&self, secret: &str) {
        self.typed.borrow_mut().push(secret.to_owned());
    }

    pub fn saw(&self, output: &str) {
        self.printed.borrow_mut().push_str(output);
    }

    /// `ISSUER` in the arguments stands for the server's address.
    pub fn command(&self, arguments: &str) -> Command {
        eprintln!("$ skillyard {arguments}");
        let mut command = self.user.program(SKILLYARD, &arguments.replace("ISSUER", &self.issuer));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn start(&self, arguments: &str, input: impl AsRef<[u8]>) -> Child {
        let mut child = self.command(arguments).spawn().unwrap();
        // A command that is refused may not read it.
        let _ = child.stdin.take().unwrap().write_all(input.as_ref());
        child
    }

    pub fn finish(&self, child: Child) -> Ran {
        let output = child.wait_with_output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        self.saw(&format!("{stdout}{stderr}"));
        Ran { code: output.status.code(), stdout, stderr }
    }

    pub fn run(&self, arguments: &str) -> Ran {
        self.finish(self.start(arguments, ""))
    }

    /// With a secret on standard input.
    pub fn paste(&self, arguments: &str, secret: &str) -> Ran {
        self.watch_for(secret);
        self.finish(self.start(arguments, format!("{secret}\n")))
    }

    #[track_caller]
    pub fn json(&self, arguments: &str) -> Value {
        self.run(&format!("{arguments} --json")).exits(0).document()
    }

    #[track_caller]
    pub fn refused(&self, arguments: &str) -> Value {
        self.run(&format!("{arguments} --json")).exits(1).document()["error"].clone()
    }

    /// Null if it is not listed.
    pub fn listed(&self, name: &str) -> Value {
        let all = self.json("connections")["connections"].clone();
        all.as_array().unwrap().iter().find(|it| it["name"] == name).cloned().unwrap_or_default()
    }

    /// Runs `connect` until it shows where to sign in.
    pub fn begin(&self, arguments: &str, client_secret: Option<&str>) -> Waiting {
        client_secret.iter().for_each(|secret| self.watch_for(secret));
        let mut child = self.start(&format!("connect {arguments} --json"), client_secret.unwrap_or_default());
        let mut stderr = BufReader::new(child.stderr.take().unwrap());
        let mut shown = |start: &str| {
            let mut line = String::new();
            stderr.read_line(&mut line).unwrap();
            self.saw(&line);
            line.trim_end().strip_prefix(start).map(String::from)
        };
        let Some(url) = shown("To sign in, open ") else { panic!("{:?}", self.finish(child)) };
        let code = arguments.contains("--device").then(|| shown("and enter the code ").unwrap());
        Waiting { url, code, child, stderr }
    }

    pub fn end(&self, Waiting { child, mut stderr, .. }: Waiting) -> Ran {
        let mut rest = String::new();
        stderr.read_to_string(&mut rest).unwrap();
        self.saw(&rest);
        self.finish(child)
    }

    /// Goes through the provider's pages, and gives the command's result.
    pub fn answer(&self, waiting: Waiting, allows: bool) -> Ran {
        self.order("browse", json!({ "url": waiting.url, "code": waiting.code, "allows": allows }));
        self.end(waiting)
    }

    #[track_caller]
    pub fn sign_in(&self, arguments: &str, client_secret: Option<&str>) {
        self.answer(self.begin(arguments, client_secret), true).exits(0);
    }

    /// Where a secret shows: in any output so far, in any file's bytes, or in any git object.
    pub fn leaks(&self) -> Vec<String> {
        let mut places = vec![("the output".to_owned(), self.printed.borrow().clone().into_bytes())];
        for entry in walkdir::WalkDir::new(self.user.home.parent().unwrap()).into_iter().map(Result::unwrap) {
            if entry.file_type().is_file() {
                places.push((entry.path().display().to_string(), fs::read(entry.path()).unwrap()));
            }
        }
        let objects =
            self.user.program("git", "-C yard/library.git cat-file --batch --batch-all-objects").output();
        places.push(("git".to_owned(), objects.unwrap().stdout));

        let mut secrets: Vec<String> = serde_json::from_value(self.ask("secrets")).unwrap();
        secrets.extend(self.typed.borrow().iter().cloned());
        let has_secret = |bytes: &[u8]| {
            let text = String::from_utf8_lossy(bytes);
            // Half of one is a leak too.
            secrets
                .iter()
                .map(|it| it.split_at(it.len() / 2))
                .any(|(a, b)| text.contains(a) || text.contains(b))
        };
        places.into_iter().filter(|(_, bytes)| has_secret(bytes)).map(|(place, _)| place).collect()
    }
}

impl Drop for Accounts {
    fn drop(&mut self) {
        let leaks = if thread::panicking() { Vec::new() } else { self.leaks() };
        // Waiting closes its input, which ends it.
        self.helper.get_mut().0.wait().unwrap();
        assert!(leaks.is_empty(), "a secret is in {leaks:?}\n{}", self.printed.borrow());
    }
}
