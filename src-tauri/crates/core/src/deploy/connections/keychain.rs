//! The Keychain of macOS, through Apple's `security` program.
//!
//! An item trusts only the program that wrote it. Written by the window, it would make the command line ask for the
//! user's password, and both again after each upgrade. `security` stays the same program.

use keyring::Error;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};

/// `security` would cut a longer line, and take the rest for another command.
const LONGEST_LINE: usize = 4095;
const NOT_FOUND: i32 = 44;
const LOCKED: i32 = 36;

pub struct Keychain {
    pub program: PathBuf,
    pub service: &'static str,
    pub account: String,
}

impl Keychain {
    pub fn read(&self) -> keyring::Result<Vec<u8>> {
        let words = ["find-generic-password", "-s", self.service, "-a", &self.account, "-w"];
        Ok(checked(Command::new(&self.program).args(words).output())?.trim_ascii_end().to_vec())
    }

    /// The secret goes through a pipe, since any process can read another's arguments.
    pub fn write(&self, secret: &[u8]) -> keyring::Result<()> {
        let hex: String = secret.iter().map(|byte| format!("{byte:02x}")).collect();
        let account = shell_words::quote(&self.account);
        let line = format!("add-generic-password -U -s {} -a {account} -X {hex}\n", self.service);
        if line.len() > LONGEST_LINE {
            return Err(Error::TooLong("secret".to_owned(), LONGEST_LINE as u32 / 2));
        }
        let mut command = Command::new(&self.program);
        command.arg("-i").stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped());
        let output = command.spawn().and_then(|mut child| {
            child.stdin.take().map_or(Ok(()), |mut pipe| pipe.write_all(line.as_bytes()))?;
            child.wait_with_output()
        });
        checked(output).map(drop)
    }

    pub fn delete(&self) -> keyring::Result<()> {
        let words = ["delete-generic-password", "-s", self.service, "-a", &self.account];
        checked(Command::new(&self.program).args(words).output()).map(drop)
    }
}

fn checked(output: std::io::Result<Output>) -> keyring::Result<Vec<u8>> {
    let output = output.map_err(|cause| Error::PlatformFailure(cause.into()))?;
    let cause = String::from_utf8_lossy(&output.stderr).trim().to_owned().into();
    match output.status.code() {
        Some(0) => Ok(output.stdout),
        Some(NOT_FOUND) => Err(Error::NoEntry),
        Some(LOCKED) => Err(Error::NoStorageAccess(cause)),
        _ => Err(Error::PlatformFailure(cause)),
    }
}

#[cfg(unix)]
#[test]
fn a_secret_comes_back_and_is_in_no_argument() {
    const STAND_IN: &str = r#"#!/bin/sh
cd "$(dirname "$0")" && echo "$@" >> arguments
case $1 in
-i) python3 -c 'import shlex; print(bytes.fromhex(shlex.split(input())[7]).decode())' > item ;;
find-*) cat item || exit 44 ;;
delete-*) rm item || exit 44 ;;
esac"#;
    let folder = tempfile::tempdir().unwrap();
    let program = folder.path().join("security");
    // Written by another process, since a file that any thread has open for writing cannot be run.
    let install = Command::new("sh")
        .args(["-c", r#"printf %s "$1" > "$0" && chmod +x "$0""#])
        .arg(&program)
        .arg(STAND_IN)
        .status();
    assert!(install.unwrap().success());
    let keychain = Keychain { program, service: "skillyard", account: "mail (trial)@1".into() };
    assert!(matches!(keychain.read(), Err(Error::NoEntry)));
    keychain.write(br#"{"token":"it's mine"}"#).unwrap();
    assert!(matches!(keychain.write(&[b'a'; 2100]), Err(Error::TooLong(..))));
    assert_eq!(keychain.read().unwrap(), br#"{"token":"it's mine"}"#);
    keychain.delete().unwrap();
    assert!(matches!(keychain.delete(), Err(Error::NoEntry)));
    assert!(!std::fs::read_to_string(folder.path().join("arguments")).unwrap().contains("-X"));
}
