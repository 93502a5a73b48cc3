use skillyard_fetch::Code;
use std::fs;
use std::io::Write;

use skillyard_fetch::{Fetched, write_zip};
use tar::EntryType::{Directory, Fifo, Link, Regular, Symlink, XGlobalHeader};

use crate::machine::*;

fn unpack(machine: &Machine, name: &str, bytes: Vec<u8>) -> Fetched {
    write(machine.cwd.join(name), bytes);
    machine.fetch(name)
}

fn refuses(bytes: Vec<u8>, code: Code) {
    let machine = Machine::new();
    write(machine.cwd.join("bad.zip"), bytes);
    assert!(machine.refuses("bad.zip", code).message.contains("bad.zip"));
}

#[test]
fn an_export_reads_back_and_never_overwrites() {
    let machine = Machine::new();
    let to = machine.cwd.join("out.skill");
    let content = [("SKILL.md", SKILL.as_bytes(), false), ("脚本/run.sh", b"\0\xff\r\n", true)];
    let entries = || content.map(|(path, bytes, executable)| (path.to_owned(), bytes, executable));
    write_zip(&to, "周报", entries()).unwrap();
    assert_eq!(write_zip(&to, "other", entries()).unwrap_err().code, Code::Exists);
    assert_eq!(
        write_zip(&machine.cwd.join("b.zip"), "a", [("../../x".to_owned(), std::io::empty(), false)])
            .unwrap_err()
            .code,
        Code::UnsafePath
    );
    assert_eq!(fs::read_dir(&machine.cwd).unwrap().count(), 1);

    let fetched = machine.fetch("out.skill");
    assert_eq!(fetched.root_name, "周报");
    assert_eq!(files(&fetched), ["SKILL.md", "脚本/run.sh*"]);
    assert_eq!(fs::read(fetched.root.join("脚本/run.sh")).unwrap(), b"\0\xff\r\n");
}

#[test]
fn what_macos_adds_does_not_hide_the_wrapper() {
    let machine = Machine::new();
    let fork = "\0\x05\x16\x07\0\x02";
    let finder =
        zip(&[("pdf/", ""), ("pdf/SKILL.md", SKILL), ("__MACOSX/pdf/._SKILL.md", fork), (".DS_Store", "")]);
    let mut tar = tar_gz(&[
        (Regular, "._pdf", fork),
        (Regular, "pdf/SKILL.md", SKILL),
        (Regular, "pdf/._SKILL.md", fork),
    ]);
    tar.resize(10240, 0);
    for fetched in [unpack(&machine, "Archive.zip", finder), unpack(&machine, "a.tgz", tar)] {
        assert_eq!((files(&fetched), fetched.root_name.as_str()), (vec!["SKILL.md".to_owned()], "pdf"));
    }
}

#[test]
fn paths_stay_the_same_when_the_wrapper_is_renamed() {
    let machine = Machine::new();
    let first = unpack(
        &machine,
        "Tools.TAR.GZ",
        tar_gz(&[(Regular, "./a/SKILL.md", SKILL), (Regular, "./README", "")]),
    );
    assert_eq!(first.root_name, "Tools");
    write(machine.cwd.join("Tools.TAR.GZ"), zip(&[("tools-2/a/SKILL.md", SKILL), ("tools-2/README", "")]));
    assert_eq!(files(&machine.update(&first.location)), files(&first));
}

#[test]
fn names_from_windows_are_readable() {
    let machine = Machine::new();
    // In GBK the first is valid UTF-8 by chance, and the last ends in the byte of a backslash.
    let names = ["目录/SKILL.md", "会议纪要\\SKILL.md", "会议纪要/乗"];
    let expected = ["会议纪要/SKILL.md", "会议纪要/乗", "目录/SKILL.md"];
    let gbk = names.map(|name| (encoding_rs::GBK.encode(name).0, SKILL));
    assert_eq!(files(&unpack(&machine, "gbk.zip", zip(&gbk))), expected);
    assert_eq!(files(&unpack(&machine, "utf8.zip", zip(&names.map(|name| (name, SKILL))))), expected);
    assert_eq!(files(&unpack(&machine, "cp437.zip", zip(&[(b"caf\x82.md", SKILL)]))), ["café.md"]);
}

#[test]
fn a_script_in_a_zip_from_windows_can_be_run() {
    let machine = Machine::new();
    let bytes = zip(&[("SKILL.md", SKILL), ("run.sh", "#!/bin/sh\n")]);
    assert_eq!(files(&unpack(&machine, "windows.zip", bytes)), ["SKILL.md", "run.sh*"]);
    write_zip(&machine.cwd.join("unix.zip"), "a", [("run.sh".to_owned(), &b"#!/bin/sh\n"[..], false)])
        .unwrap();
    assert_eq!(files(&machine.fetch("unix.zip")), ["run.sh"]);
}

#[test]
fn a_tar_keeps_modes_and_links_and_notes_the_rest() {
    let machine = Machine::new();
    let bytes = tar_gz(&[
        (XGlobalHeader, "pax_global_header", "13 comment=x\n"),
        (Directory, "kit/", ""),
        (Regular, "kit/SKILL.md", "old"),
        (Regular, "kit/run.sh", "true"),
        (Regular, "kit/._mine", "not a resource fork"),
        (Link, "kit/again.sh", "kit/run.sh"),
        (Symlink, "kit/bin/run", "../run.sh"),
        (Symlink, "kit/dangling", "/nowhere"),
        (Fifo, "kit/pipe", ""),
        (Regular, "kit/SKILL.md", SKILL),
    ]);
    let fetched = unpack(&machine, "kit.tar.gz", bytes);
    assert_eq!(files(&fetched), ["._mine", "SKILL.md", "again.sh*", "bin/run@", "dangling@", "run.sh*"]);
    assert_eq!(
        [read(&fetched, "SKILL.md"), read(&fetched, "bin/run"), read(&fetched, "again.sh")],
        [SKILL, "true", "true"]
    );
    assert_eq!(noted(&fetched), ["pipe"]);
}

#[test]
fn entries_that_lead_outside_are_refused() {
    let outside = tempfile::tempdir().unwrap();
    let away = outside.path().to_str().unwrap();
    write(outside.path().join("private"), "");
    for name in ["../x", "a/../../x", "..\\x", "C:\\x", &format!("{away}/x")] {
        refuses(zip(&[("SKILL.md", SKILL), (name, "")]), Code::UnsafePath);
    }
    refuses(tar_gz(&[(Regular, "../x", "")]), Code::UnsafePath);
    refuses(tar_gz(&[(Symlink, "door", away), (Regular, "door/x", "")]), Code::UnsafePath);
    refuses(tar_gz(&[(Symlink, "door", away), (Symlink, "door/in/x", "y")]), Code::UnsafePath);
    refuses(tar_gz(&[(Link, "copy", &format!("{away}/private"))]), Code::UnsafePath);
    let mut linked = ::zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    let options = ::zip::write::SimpleFileOptions::default();
    linked.add_symlink("door", away, options).unwrap();
    linked.start_file("door/x", options).unwrap();
    refuses(linked.finish().unwrap().into_inner(), Code::UnsafePath);
    assert_eq!(fs::read_dir(&outside).unwrap().count(), 1);

    let bytes = tar_gz(&[(Symlink, "door", away), (Link, "copy", "door/private")]);
    assert_eq!(files(&unpack(&Machine::new(), "a.tgz", bytes)), ["door@"]);
}

/// Changes a 32-bit field in both headers of a zip file's only entry.
fn patched(mut bytes: Vec<u8>, offset: usize, value: u32) -> Vec<u8> {
    let directory = bytes.windows(4).position(|window| window == b"PK\x01\x02").unwrap();
    for at in [offset, directory + offset + 2] {
        bytes[at..at + 4].copy_from_slice(&value.to_le_bytes());
    }
    bytes
}

#[test]
fn archives_past_the_limit_are_refused_before_they_are_unpacked() {
    let mut deflated = ::zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    deflated.start_file("large", ::zip::write::SimpleFileOptions::default()).unwrap();
    deflated.write_all(&[0; 9999]).unwrap();
    let deflated = deflated.finish().unwrap().into_inner();
    refuses(patched(deflated.clone(), 22, (2 << 30) + 1), Code::TooLarge);
    refuses(patched(deflated, 22, 10), Code::Damaged);

    let mut header = tar::Header::new_gnu();
    header.set_path("large").unwrap();
    header.set_size((2 << 30) + 1);
    header.set_cksum();
    refuses(header.as_bytes().to_vec(), Code::TooLarge);

    let large = "a".repeat(5 << 20);
    refuses(tar_gz(&[(tar::EntryType::GNULongName, "name", &large), (Regular, "a", "")]), Code::Damaged);
    let machine = Machine::new();
    let fetched = unpack(&machine, "a.tgz", tar_gz(&[(Regular, "a", &large), (Regular, "b", &large)]));
    assert_eq!(files(&fetched), ["a", "b"]);
}

#[test]
fn damaged_and_encrypted_archives_are_refused() {
    let (good_zip, good_tar) = (zip(&[("SKILL.md", SKILL)]), tar_gz(&[(Regular, "SKILL.md", SKILL)]));
    refuses(Vec::new(), Code::Damaged);
    refuses(good_zip[..60].to_vec(), Code::Damaged);
    refuses(patched(good_zip.clone(), 14, 1), Code::Damaged);
    refuses(patched(good_zip, 6, 1), Code::Unsupported);
    refuses(good_tar[..good_tar.len() / 2].to_vec(), Code::Damaged);
    let mut wrong_checksum = good_tar.clone();
    wrong_checksum[good_tar.len() - 8] ^= 1;
    refuses(wrong_checksum, Code::Damaged);
}
