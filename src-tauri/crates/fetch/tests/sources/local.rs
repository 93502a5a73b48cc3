use skillyard_fetch::Code;
use std::fs;

use skillyard_fetch::Location;

use crate::machine::*;

#[test]
fn every_spelling_of_a_folder_is_that_folder_uncopied() {
    let machine = Machine::new();
    let folder = machine.home.join("my skills#1");
    write(folder.join("SKILL.md"), SKILL);
    std::os::unix::fs::symlink(&folder, machine.cwd.join("link")).unwrap();
    let home = machine.home.display();
    for source in [
        "~/my skills#1",
        " ../home/my skills#1/\n",
        "link",
        &format!("\"{home}/my skills#1\""),
        &format!("file://{home}/my%20skills%231"),
        "npx skills add '~/my skills#1'",
    ] {
        let fetched = machine.fetch(source);
        assert_eq!(fetched.location, Location::Local { path: folder.clone() }, "{source}");
        assert_eq!((&fetched.root, fetched.root_name.as_str()), (&folder, "my skills#1"));
        assert_eq!(machine.fetch(&fetched.location.address()).location, fetched.location);
    }
    assert!(folder.join("SKILL.md").exists(), "dropping the result must leave the user's folder");
}

#[test]
fn an_existing_relative_path_wins_over_a_repository() {
    let machine = Machine::new();
    machine.repo("acme/skills").commit(&[("SKILL.md", "remote")]);
    write(machine.cwd.join("acme/skills/SKILL.md"), "local");
    assert_eq!(read(&machine.fetch("acme/skills"), "SKILL.md"), "local");
    let one = machine.fetch("acme/skills@pdf");
    assert_eq!((read(&one, "SKILL.md").as_str(), one.skills.join("+").as_str()), ("local", "pdf"));
    assert_eq!(read(&machine.fetch("github:acme/skills"), "SKILL.md"), "remote");
}

#[test]
fn a_markdown_file_is_its_own_root() {
    let machine = Machine::new();
    for (path, name) in [("pdf/SKILL.md", "pdf"), ("notes/周报.MD", "周报")] {
        write(machine.cwd.join(path), SKILL);
        let fetched = machine.fetch(path);
        assert_eq!((fetched.root, fetched.root_name.as_str()), (machine.cwd.join(path), name));
    }
}

#[test]
fn a_working_folder_is_read_as_it_is_unless_a_ref_is_named() {
    let machine = Machine::new();
    let repo = machine.repo("my tools");
    repo.commit(&[("SKILL.md", "committed")]);
    repo.git(&["clone", "--quiet", "--bare", ".", "../bare.git"]);
    fs::write(repo.path.join("SKILL.md"), "edited").unwrap();
    assert_eq!(read(&machine.fetch("../served/my tools"), "SKILL.md"), "edited");
    let url = format!("file://{}", repo.path.display());
    for source in ["../served/my tools#main", "../served/bare.git", &url, &format!("{url}@demo")] {
        assert_eq!(read(&machine.fetch(source), "SKILL.md"), "committed", "{source}");
    }
}

#[test]
fn what_is_not_a_source_is_named_in_the_error() {
    let machine = Machine::new();
    write(machine.cwd.join("skills.rar"), "Rar!");
    assert!(machine.refuses("skills.rar", Code::Unsupported).message.contains("skills.rar"));
    for missing in ["./gone", "~/gone", "gone.zip", "downloads/gone.zip", "gone"] {
        let error = machine.refuses(missing, Code::NotFound);
        assert!(error.message.contains("gone") && error.message.contains("does not exist"), "{error}");
    }
    for source in ["", "  ", "npx skills add --global", "ftp://127.0.0.1/skills"] {
        machine.refuses(source, Code::InvalidSource);
    }
}
