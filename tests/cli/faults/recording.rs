//! Records what a program, with its threads and children, does to some folders: one system call at a time.
//!
//! The program is held after each call that may write, and the folders are looked at. So no call's meaning is
//! taken on trust, but for that of a flush.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ffi::OsString;
use std::fs::{self, File};
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::rc::Rc;
use std::time::SystemTime;

/// A disk and an inode.
pub type Id = (u64, u64);

#[derive(Clone, PartialEq)]
pub enum Content {
    Folder { mode: u32 },
    Link(PathBuf),
    File { mode: u32, modified: SystemTime, bytes: Rc<Vec<u8>> },
}

/// What a name in a folder leads to from now on.
pub type Name = (Id, OsString, Option<Id>);

pub enum Event {
    /// All that one call did to names, with the folders that lie above those.
    Names(Vec<Name>, BTreeSet<Id>),
    Content(Id, Content),
    Flush(Id),
    FlushDisk(u64),
}

#[derive(Clone, Default)]
pub struct Disk {
    pub names: BTreeMap<(Id, OsString), Id>,
    pub contents: HashMap<Id, Content>,
}

#[derive(Default)]
pub struct Recording {
    pub tops: Vec<(PathBuf, Id)>,
    /// With the files that come later, empty.
    pub start: Disk,
    pub events: Vec<Event>,
    /// Where each was last.
    pub paths: HashMap<Id, PathBuf>,
    now: Disk,
    /// So that no inode's number is given out twice.
    held_open: Vec<File>,
}

#[cfg(target_arch = "x86_64")]
const OLDER_CALLS: &[i64] = {
    use libc::*;
    &[SYS_rename, SYS_renameat, SYS_link, SYS_symlink, SYS_unlink, SYS_mkdir, SYS_rmdir, SYS_chmod, SYS_creat]
};
#[cfg(not(target_arch = "x86_64"))]
const OLDER_CALLS: &[i64] = &[libc::SYS_renameat];

fn id_of(metadata: &fs::Metadata) -> Id {
    (metadata.dev(), metadata.ino())
}

impl Recording {
    /// Returns the exit code too.
    pub fn of(command: &mut Command, tops: &[&Path]) -> (Self, i32) {
        let tops = tops.iter().map(|top| (top.to_path_buf(), id_of(&top.metadata().unwrap()))).collect();
        let mut recording = Self { tops, ..Self::default() };
        for (top, _) in recording.tops.clone() {
            recording.meet(&top, &top.metadata().unwrap());
        }
        recording.look_at_names();
        (recording.start, recording.events) = (recording.now.clone(), Vec::new());
        let code = follow(command, |process, call, arguments| recording.after(process, call, arguments));
        let known = recording.events.len();
        recording.look_at_names();
        for (id, path) in recording.paths.clone() {
            if path.symlink_metadata().is_ok_and(|it| id_of(&it) == id)
                && !path.to_str().unwrap().ends_with("-shm")
            {
                recording.look_at_content(id, &path);
            }
        }
        assert_eq!(recording.events.len(), known, "something was written by a call that is not followed");
        (recording, code)
    }

    fn after(&mut self, process: i32, call: i64, arguments: [u64; 6]) {
        use libc::*;
        let open_file = |number: u64| {
            let path = PathBuf::from(format!("/proc/{process}/fd/{number}"));
            Some((id_of(&path.metadata().ok()?), path)).filter(|(id, _)| self.paths.contains_key(id))
        };
        let flushes = [SYS_fsync, SYS_fdatasync];
        let writes = [SYS_write, SYS_writev, SYS_pwrite64, SYS_ftruncate, SYS_sendfile, SYS_fchmod];
        let names = [SYS_renameat2, SYS_linkat, SYS_symlinkat, SYS_unlinkat, SYS_mkdirat, SYS_fchmodat];
        let creates = |flags: u64| flags as i32 & (O_CREAT | O_TRUNC) != 0;
        if flushes.contains(&call) {
            let flush = open_file(arguments[0]).map(|(id, _)| Event::Flush(id));
            self.events.extend(flush);
        } else if call == SYS_syncfs {
            let flush = open_file(arguments[0]).map(|(id, _)| Event::FlushDisk(id.0));
            self.events.extend(flush);
        } else if writes.contains(&call) || call == SYS_copy_file_range {
            if let Some((id, path)) = open_file(arguments[if call == SYS_copy_file_range { 2 } else { 0 }]) {
                self.look_at_content(id, &path);
            }
        } else if names.contains(&call)
            || OLDER_CALLS.contains(&call)
            || call == SYS_openat && creates(arguments[2])
        {
            self.look_at_names();
        }
    }

    fn look_at_content(&mut self, id: Id, path: &Path) {
        let Ok(metadata) =
            path.metadata().map_err(drop).and_then(|it| if id_of(&it) == id { Ok(it) } else { Err(()) })
        else {
            return;
        };
        let mode = metadata.mode();
        let content = match fs::read(path) {
            Ok(bytes) => match self.now.contents.get(&id) {
                Some(Content::File { mode: old, bytes: same, .. }) if *old == mode && **same == bytes => {
                    return;
                }
                _ => Content::File { mode, modified: metadata.modified().unwrap(), bytes: bytes.into() },
            },
            Err(_) if metadata.is_dir() => Content::Folder { mode },
            Err(_) => return,
        };
        if self.now.contents.insert(id, content.clone()).as_ref() != Some(&content) {
            self.events.push(Event::Content(id, content));
        }
    }

    fn look_at_names(&mut self) {
        let (mut names, mut parents, mut changed) = (BTreeMap::new(), HashMap::new(), Vec::new());
        let mut unread = self.tops.clone();
        while let Some((folder, parent)) = unread.pop() {
            for entry in folder.read_dir().into_iter().flatten().flatten() {
                let Ok(metadata) = entry.metadata() else { continue };
                let (id, path) = (id_of(&metadata), entry.path());
                let is_as_known = match self.now.contents.get(&id) {
                    Some(Content::File { mode, bytes, .. }) => {
                        (*mode, bytes.len() as u64) == (metadata.mode(), metadata.len())
                    }
                    Some(Content::Folder { mode }) => *mode == metadata.mode(),
                    Some(Content::Link(_)) => true,
                    None => self.meet(&path, &metadata),
                };
                changed.extend((!is_as_known).then(|| (id, path.clone())));
                names.insert((parent, entry.file_name()), id);
                parents.insert(id, parent);
                unread.extend(metadata.is_dir().then(|| (path.clone(), id)));
                self.paths.insert(id, path);
            }
            self.paths.insert(parent, folder);
        }
        // What is in a folder that has gone keeps its names.
        let is_there =
            |folder: &Id| parents.contains_key(folder) || self.tops.iter().any(|top| top.1 == *folder);
        let old = &self.now.names;
        let come =
            names.iter().filter(|(name, id)| old.get(name) != Some(id)).map(|(name, id)| (name, Some(*id)));
        let gone = old.keys().filter(|name| !names.contains_key(name) && is_there(&name.0));
        let all: Vec<Name> = come
            .chain(gone.map(|name| (name, None)))
            .map(|((folder, name), id)| (*folder, name.clone(), id))
            .collect();
        if !all.is_empty() {
            let above =
                |name: &Name| std::iter::successors(Some(name.0), |folder| parents.get(folder).copied());
            let above = all.iter().flat_map(above).collect();
            self.events.push(Event::Names(all, above));
        }
        self.now.names = names;
        changed.into_iter().for_each(|(id, path)| self.look_at_content(id, &path));
    }

    /// Returns whether all of it is known then.
    fn meet(&mut self, path: &Path, metadata: &fs::Metadata) -> bool {
        let mode = metadata.mode();
        let content = match path.read_link() {
            Ok(target) => Content::Link(target),
            Err(_) if metadata.is_dir() => Content::Folder { mode },
            Err(_) => Content::File { mode, modified: metadata.modified().unwrap(), bytes: Rc::default() },
        };
        self.held_open
            .extend(File::options().read(true).custom_flags(libc::O_PATH | libc::O_NOFOLLOW).open(path));
        self.start.contents.insert(id_of(metadata), content.clone());
        self.now.contents.insert(id_of(metadata), content);
        !metadata.is_file() || metadata.len() == 0
    }
}

/// Runs a program, and holds each thread after each system call that succeeds. Returns the exit code.
fn follow(command: &mut Command, mut after: impl FnMut(i32, i64, [u64; 6])) -> i32 {
    use libc::*;
    command.stdin(Stdio::null()).stdout(Stdio::null());
    // SAFETY: these calls are given only ids of our own children, and pointers to values that outlive them.
    unsafe {
        command.pre_exec(|| match ptrace(PTRACE_TRACEME, 0, 0_usize, 0_usize) {
            0 => Ok(()),
            _ => Err(std::io::Error::last_os_error()),
        });
        #[allow(clippy::zombie_processes, reason = "the loop waits for it")]
        let first = command.spawn().unwrap().id() as i32;
        let (mut status, mut code, mut calls) = (0, -1, HashMap::new());
        waitpid(first, &mut status, 0);
        let children = PTRACE_O_TRACECLONE | PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK | PTRACE_O_TRACEEXEC;
        ptrace(
            PTRACE_SETOPTIONS,
            first,
            0_usize,
            (children | PTRACE_O_TRACESYSGOOD | PTRACE_O_EXITKILL) as usize,
        );
        ptrace(PTRACE_SYSCALL, first, 0_usize, 0_usize);
        // Other tests have children of their own, on other threads.
        while let process @ 0.. = waitpid(-1, &mut status, __WALL | __WNOTHREAD) {
            if !WIFSTOPPED(status) {
                if process == first && WIFEXITED(status) {
                    code = WEXITSTATUS(status);
                }
                continue;
            }
            let signal = WSTOPSIG(status);
            if signal == SIGTRAP | 0x80 {
                let mut call: ptrace_syscall_info = std::mem::zeroed();
                ptrace(PTRACE_GET_SYSCALL_INFO, process, size_of_val(&call), &raw mut call);
                if call.op == PTRACE_SYSCALL_INFO_ENTRY {
                    calls.insert(process, (call.u.entry.nr as i64, call.u.entry.args));
                } else if let Some((number, arguments)) = calls.remove(&process)
                    && call.u.exit.is_error == 0
                {
                    after(process, number, arguments);
                }
            }
            let is_ours = [SIGTRAP | 0x80, SIGTRAP, SIGSTOP].contains(&signal);
            ptrace(PTRACE_SYSCALL, process, 0_usize, if is_ours { 0 } else { signal as usize });
        }
        code
    }
}
