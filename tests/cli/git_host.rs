//! A repository behind the real `git http-backend`, on a line that a test can cut.

use crate::servers::{self, Http, Listener, Response};
use crate::support::*;
use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::sync::{Arc, Barrier, Mutex};
use std::{fs, thread};

#[derive(Clone, Copy, PartialEq)]
pub enum Line {
    Sound,
    Down,
    /// Cut once this many bytes of one connection have gone to the server.
    CutUp(u64),
    CutDown(u64),
    ReadOnly,
}

pub struct Host {
    pub url: String,
    line: Arc<Mutex<Line>>,
    /// Holds the next two pushes until both have arrived.
    pub race: Arc<Mutex<Vec<Arc<Barrier>>>>,
    pub repository: PathBuf,
    _parts: (Http, Listener, tempfile::TempDir),
}

impl Host {
    pub fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().to_owned();
        servers::run(
            servers::isolated("git", &root).args(["init", "--quiet", "--bare", "-b", "main", "acme.git"]),
        );
        let (line, race) = (Arc::new(Mutex::new(Line::Sound)), Arc::<Mutex<Vec<Arc<Barrier>>>>::default());
        let (state, barriers) = (line.clone(), race.clone());
        let server = Http::start(move |request| {
            if *state.lock().unwrap() == Line::ReadOnly && request.query.contains("receive-pack") {
                return Response::status(403);
            }
            let barrier = request.path.ends_with("receive-pack").then(|| barriers.lock().unwrap().pop());
            barrier.flatten().map(|barrier| barrier.wait());
            servers::serve_git(&root, request)
        });
        let (state, address) = (line.clone(), server.url.trim_start_matches("http://").to_owned());
        let relay = Listener::start(move |client| {
            let (up, down) = match *state.lock().unwrap() {
                Line::Down => return,
                Line::CutUp(bytes) => (bytes, u64::MAX),
                Line::CutDown(bytes) => (u64::MAX, bytes),
                Line::Sound | Line::ReadOnly => (u64::MAX, u64::MAX),
            };
            let server = TcpStream::connect(&address).unwrap();
            let pass = |from: &TcpStream, mut to: &TcpStream, bytes| {
                let _ = io::copy(&mut from.take(bytes), &mut to).and_then(|_| to.flush());
                let _ = [from, to].map(|stream| stream.shutdown(Shutdown::Both));
            };
            thread::scope(|scope| {
                scope.spawn(|| pass(&client, &server, up));
                pass(&server, &client, down);
            });
        });
        let url = format!("http://127.0.0.1:{}/acme.git", relay.port);
        Self { url, line, race, repository: folder.path().join("acme.git"), _parts: (server, relay, folder) }
    }

    pub fn member(&self, name: &str) -> User {
        let user = User::new();
        user.write(".gitconfig", format!("[user]\nname = {name}\nemail = {name}@example.com\n"));
        user.ok(&format!("remote add acme {} --team", self.url));
        user
    }

    /// As the large hosts do it: only a merge changes `main`, and a new branch gets the address of its request.
    pub fn protect(&self) {
        let hooks = [
            (
                "pre-receive",
                "grep -q heads/main || exit 0; [ -n \"$MERGING\" ] && exit 0\necho 'Changes must be made through a pull request.'; exit 1",
            ),
            (
                "post-receive",
                "read old new ref; echo \"  https://git.example.com/acme/pull/new/${ref#refs/heads/}\"",
            ),
        ];
        for (name, script) in hooks {
            let path = self.repository.join("hooks").join(name);
            fs::create_dir_all(self.repository.join("hooks")).unwrap();
            fs::write(&path, format!("#!/bin/sh\n{script}\n")).unwrap();
            fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
        }
    }

    /// Runs a shell script in a fresh clone, as a maintainer whose pushes to `main` go through.
    pub fn maintain(&self, script: &str) {
        let mut maintainer = User::new();
        maintainer.set("MERGING", "1");
        maintainer.write(".gitconfig", "[user]\nname = maintainer\nemail = maintainer@example.com\n");
        let script = format!("git clone -q '{}' work; cd work; {script}", self.repository.display());
        Ran::of(maintainer.program("sh", "-ec").arg(script)).exits(0);
    }

    pub fn set(&self, line: Line) {
        *self.line.lock().unwrap() = line;
    }

    pub fn git(&self, arguments: &str) -> String {
        servers::run(servers::isolated("git", &self.repository).args(arguments.split(' ')))
    }
}

pub fn publish(user: &User, name: &str, body: &str) {
    user.run(&format!("new {name}"));
    user.write(
        user.draft(name),
        format!("---\nname: {name}\ndescription: Helps. Use when asked.\n---\n{body}\n"),
    );
    user.ok(&format!("publish {name} --notes 'About {name}'"));
}
