//! Folders that Windows reaches over a share, such as those inside WSL.

use super::Listing;
use std::io;
use std::path::Path;
use std::process::{Command, Stdio};

/// Windows limits the length of a command line.
const FILES_A_COMMAND: usize = 50;

/// A junction can neither lie on one nor lead there. A drive letter for a share resolves to such a path too.
pub fn is_on_a_share(path: &Path) -> bool {
    path.as_os_str().as_encoded_bytes().starts_with(br"\\")
}

/// The distribution that a folder is in, and the folder's path there.
pub fn inside(folder: &Path) -> Option<(&str, String)> {
    let (host, rest) = folder.to_str()?.strip_prefix(r"\\")?.split_once('\\')?;
    let (distribution, path) = rest.split_once('\\')?;
    let is_wsl = ["wsl$", "wsl.localhost"].iter().any(|it| host.eq_ignore_ascii_case(it));
    is_wsl.then(|| (distribution, format!("/{}", path.replace('\\', "/"))))
}

/// Windows cannot set an execute bit, so the distribution is asked to.
pub fn mark_executable((distribution, folder): (&str, String), files: &Listing) -> io::Result<()> {
    let scripts: Vec<_> = files
        .iter()
        .filter(|(_, blob)| blob.executable)
        .map(|(path, _)| format!("{folder}/{path}"))
        .collect();
    for scripts in scripts.chunks(FILES_A_COMMAND) {
        let mut command = Command::new("wsl.exe");
        command.args(["--distribution", distribution, "--exec", "chmod", "+x", "--"]).args(scripts);
        let output = command.stdin(Stdio::null()).output()?;
        if !output.status.success() {
            return Err(io::Error::other(String::from_utf8_lossy(&output.stderr).trim().to_owned()));
        }
    }
    Ok(())
}

#[test]
fn only_a_path_of_wsl_has_a_distribution() {
    let of = |path| inside(Path::new(path));
    assert_eq!(
        of(r"\\wsl.localhost\Ubuntu\home\me\.claude/skills"),
        Some(("Ubuntu", "/home/me/.claude/skills".into()))
    );
    assert_eq!(of(r"\\WSL$\Debian\root"), Some(("Debian", "/root".into())));
    assert_eq!([r"\\server\share\me", r"C:\Users\me", "/home/me"].map(of), [None, None, None]);
}
