//! The processes that descend from this one, whatever group or session they have moved to.

use libc::pid_t;
use std::process::{self, Command};

/// The child is told to end if we are killed. With `adopt`, orphans fall to us, so that they can be found.
#[cfg(target_os = "linux")]
pub fn keep_together(command: &mut Command, adopt: bool) {
    use std::os::unix::process::CommandExt;
    // SAFETY: `prctl` takes no pointer here, and may be called between fork and exec.
    unsafe {
        libc::prctl(libc::PR_SET_CHILD_SUBREAPER, libc::c_ulong::from(adopt));
        command.pre_exec(|| {
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGTERM as libc::c_ulong);
            Ok(())
        });
    }
}

#[cfg(not(target_os = "linux"))]
pub fn keep_together(_: &mut Command, _: bool) {}

/// Each living process, with its parent.
#[cfg(target_os = "linux")]
fn all() -> Vec<(pid_t, pid_t)> {
    let read = |entry: std::fs::DirEntry| {
        let id = entry.file_name().to_str()?.parse().ok()?;
        let stat = std::fs::read(entry.path().join("stat")).ok()?;
        // The name before these fields may hold anything.
        let stat = String::from_utf8_lossy(&stat);
        let mut fields = stat.rsplit_once(") ")?.1.split(' ');
        fields.next().filter(|state| *state != "Z")?;
        Some((id, fields.next()?.parse().ok()?))
    };
    std::fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(read).collect()
}

#[cfg(not(target_os = "linux"))]
fn all() -> Vec<(pid_t, pid_t)> {
    use std::io::Read;
    let mut command = Command::new("/bin/ps");
    command.args(["-A", "-o", "pid=", "-o", "ppid=", "-o", "stat="]).stdout(process::Stdio::piped());
    // Not waited for here, since another thread waits for all our children.
    let Ok(mut ps) = command.spawn() else { return Vec::new() };
    let mut table = String::new();
    let _ = ps.stdout.take().map(|mut output| output.read_to_string(&mut table));
    let read = |line: &str| match line.split_whitespace().collect::<Vec<_>>()[..] {
        [id, parent, state] if !state.starts_with('Z') => Some((id.parse().ok()?, parent.parse().ok()?)),
        _ => None,
    };
    table.lines().filter_map(read).filter(|(id, _)| *id != ps.id() as pid_t).collect()
}

/// Those of `known` that still live count too, since they may have lost their parent. `spared` never do.
pub fn members(known: &[pid_t], spared: &[pid_t]) -> Vec<pid_t> {
    let mut all = all();
    all.retain(|(id, _)| !spared.contains(id));
    let mut members = vec![process::id() as pid_t];
    members.extend(known.iter().filter(|known| all.iter().any(|(id, _)| id == *known)));
    let mut next = 0;
    while let Some(&member) = members.get(next) {
        let is_new = |(id, parent): &&(pid_t, pid_t)| *parent == member && !members.contains(id);
        let children: Vec<_> = all.iter().filter(is_new).map(|(id, _)| *id).collect();
        members.extend(children);
        next += 1;
    }
    members.split_off(1)
}
