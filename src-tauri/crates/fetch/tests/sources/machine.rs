//! A user's machine in a temporary folder, and small builders.

use skillyard_fetch::Code;
use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex};

use skillyard_fetch::{Context, Error, Fetched, Location, fetch, fetch_location};
use tempfile::TempDir;

use crate::servers::{Http, Repo};

pub const SKILL: &str = "---\nname: demo\ndescription: A demo.\n---\nHello\n";

pub struct Machine {
    pub home: PathBuf,
    pub cwd: PathBuf,
    pub scratch: PathBuf,
    /// What the servers serve.
    pub served: PathBuf,
    pub env: BTreeMap<String, String>,
    pub cancelled: Arc<AtomicBool>,
    pub progress: Mutex<Vec<(u64, Option<u64>)>>,
    _folder: TempDir,
}

impl Machine {
    pub fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let [home, cwd, scratch, served] = ["home", "cwd", "scratch", "served"].map(|name| {
            fs::create_dir(folder.path().join(name)).unwrap();
            folder.path().join(name).canonicalize().unwrap()
        });
        let (env, cancelled, progress) = Default::default();
        let mut machine = Self { home, cwd, scratch, served, env, cancelled, progress, _folder: folder };
        machine.set("PATH", std::env::var("PATH").unwrap());
        machine.set("GIT_CONFIG_NOSYSTEM", "1");
        // No test may reach a real host, even through a fault.
        machine.set("AWS_EC2_METADATA_DISABLED", "true");
        for name in ["SKILLYARD_GITHUB_URL", "SKILLYARD_GITLAB_URL", "SKILLYARD_DIRECTORY_URL"] {
            machine.set(name, format!("file://{}", machine.served.display()));
        }
        machine
    }

    pub fn set(&mut self, name: &str, value: impl Into<String>) {
        self.env.insert(name.to_owned(), value.into());
    }

    /// Serves the repositories over HTTP, in GitHub's place.
    pub fn github(&mut self) -> Http {
        let server = Http::git(&self.served);
        self.set("SKILLYARD_GITHUB_URL", &server.url);
        server
    }

    pub fn repo(&self, path: &str) -> Repo {
        Repo::init(self.served.join(path))
    }

    pub fn with_context<T>(&self, work: impl FnOnce(&Context) -> T) -> T {
        let progress = |done, total| self.progress.lock().unwrap().push((done, total));
        let Self { home, cwd, env, scratch, cancelled, .. } = self;
        work(&Context { home, cwd, env, scratch, progress: &progress, cancelled })
    }

    #[track_caller]
    pub fn fetch(&self, source: &str) -> Fetched {
        match self.with_context(|context| fetch(source, context)) {
            Ok(fetched) => fetched,
            Err(error) => panic!("{source}: {error:?}"),
        }
    }

    #[track_caller]
    pub fn update(&self, location: &Location) -> Fetched {
        self.with_context(|context| fetch_location(location, context)).unwrap()
    }

    /// Expects a failure with this code that gives a next step and leaves nothing behind.
    #[track_caller]
    pub fn refuses(&self, source: &str, code: Code) -> Error {
        let before = fs::read_dir(&self.scratch).unwrap().count();
        let error = self.with_context(|context| fetch(source, context)).expect_err(source);
        assert_eq!(error.code, code, "{source}: {error:?}");
        assert!(!error.hint.is_empty());
        assert_eq!(fs::read_dir(&self.scratch).unwrap().count(), before);
        error
    }
}

pub fn write(path: impl AsRef<Path>, content: impl AsRef<[u8]>) {
    fs::create_dir_all(path.as_ref().parent().unwrap()).unwrap();
    fs::write(path, content).unwrap();
}

pub fn write_script(path: impl AsRef<Path>, body: &str) {
    write(&path, format!("#!/bin/sh\n{body}\n"));
    fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
}

pub fn read(fetched: &Fetched, path: &str) -> String {
    fs::read_to_string(fetched.root.join(path)).unwrap()
}

/// Sorted paths. As in `ls -F`, an executable ends in `*` and a link in `@`.
pub fn files(fetched: &Fetched) -> Vec<String> {
    let entries = walkdir::WalkDir::new(&fetched.root).into_iter().map(Result::unwrap);
    let describe = |entry: walkdir::DirEntry| {
        let is_executable = entry.metadata().unwrap().permissions().mode() & 0o100 != 0;
        let mark = if entry.path_is_symlink() { "@" } else { ["", "*"][usize::from(is_executable)] };
        format!("{}{mark}", entry.path().strip_prefix(&fetched.root).unwrap().display())
    };
    let mut paths: Vec<String> = entries.filter(|entry| !entry.file_type().is_dir()).map(describe).collect();
    paths.sort();
    paths
}

pub fn noted(fetched: &Fetched) -> Vec<&str> {
    let mut paths: Vec<&str> = fetched.notes.iter().map(|(path, _)| path.as_str()).collect();
    paths.sort_unstable();
    paths
}

/// A zip file as Windows writes it: names as raw bytes with no UTF-8 flag, and no Unix modes.
pub fn zip(entries: &[(impl AsRef<[u8]>, impl AsRef<[u8]>)]) -> Vec<u8> {
    let (mut body, mut directory) = (Vec::new(), Vec::new());
    for (name, content) in entries {
        let (name, content) = (name.as_ref(), content.as_ref());
        let mut crc = flate2::Crc::new();
        crc.update(content);
        let sizes =
            [crc.sum(), content.len() as u32, content.len() as u32, name.len() as u32].map(u32::to_le_bytes);
        let fields = [&[20, 0, 0, 0, 0, 0, 0, 0, 33, 0], sizes.as_flattened()].concat();
        let offset = (body.len() as u32).to_le_bytes();
        directory.extend([b"PK\x01\x02\x14\0", &fields[..], &[0; 10], &offset, name].concat());
        body.extend([b"PK\x03\x04", &fields[..], name, content].concat());
    }
    let count = (entries.len() as u16).to_le_bytes();
    let place = [directory.len() as u32, body.len() as u32].map(u32::to_le_bytes);
    [&body[..], &directory, b"PK\x05\x06\0\0\0\0", &count, &count, place.as_flattened(), &[0, 0]].concat()
}

/// A tar.gz file of (kind, name, content or link target). Names are written unchecked.
pub fn tar_gz(entries: &[(tar::EntryType, &str, &str)]) -> Vec<u8> {
    let mut builder =
        tar::Builder::new(flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast()));
    for &(kind, name, text) in entries {
        let is_link = kind.is_symlink() || kind.is_hard_link();
        let (content, target) = if is_link { ("", text) } else { (text, "") };
        let mut header = tar::Header::new_gnu();
        header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
        header.set_link_name_literal(target).unwrap();
        header.set_entry_type(kind);
        header.set_mode(if name.ends_with(".sh") { 0o4755 } else { 0o644 });
        header.set_size(content.len() as u64);
        header.set_cksum();
        builder.append(&header, content.as_bytes()).unwrap();
    }
    builder.into_inner().unwrap().finish().unwrap()
}
