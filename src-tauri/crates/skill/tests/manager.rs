use std::fs;
use std::path::Path;

use skillyard_skill::{Manager, load_directory, load_file};

fn write(root: &Path, path: &str, name: &str, keys: &str, body: &str) {
    let file = root.join(path);
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    fs::write(file, format!("---\nname: {name}\ndescription: About {name}.\n{keys}\n---\n{body}\n")).unwrap();
}

fn names(folder: &Path) -> Vec<String> {
    load_directory(folder).skills.into_iter().map(|skill| skill.name).collect()
}

#[test]
fn a_folder_gives_its_skills_and_names_the_broken_ones() {
    let root = tempfile::tempdir().unwrap();
    let root = root.path();
    write(root, "flat.md", "flat", "", "");
    fs::write(root.join("README.md"), "# Skills\n").unwrap();
    assert_eq!(names(root), ["flat"]);

    write(root, "b/SKILL.md", "b", "", "");
    write(root, "b/A/SKILL.md", "nested", "", "");
    write(root, ".curated/a/skill.md", "a", "", "");
    fs::create_dir(root.join("broken")).unwrap();
    fs::write(root.join("broken/SKILL.md"), "---\nname: broken\n").unwrap();
    assert_eq!(names(root), ["a", "b"]);
    assert_eq!(names(&root.join("b")), ["b"]);
    let error = load_directory(root).errors.remove(0);
    assert_eq!((error.path, error.problem.line), (root.join("broken/SKILL.md"), Some(1)));
    assert_eq!(load_directory(root.join("nowhere")).errors.len(), 1);

    fs::write(root.join("broken/SKILL.md"), "\u{feff}---\r\ndescription: Mended.\r\n---\r\n").unwrap();
    assert_eq!(load_file(root.join("broken/SKILL.md")).unwrap().name, "broken");
}

#[test]
fn active_skills_go_by_priority_then_registration() {
    let root = tempfile::tempdir().unwrap();
    write(root.path(), "a/SKILL.md", "a", "required_tools: [mail, maps]", "First.");
    write(root.path(), "b/SKILL.md", "b", "", "Second.");
    write(root.path(), "c/SKILL.md", "c", "priority: 1\nrequired_tools: maps", "Urgent.");
    let mut manager = Manager::new();
    load_directory(root.path()).skills.into_iter().for_each(|skill| manager.register(skill));
    assert_eq!(manager.compose("Base.").text, "Base.");
    ["b", "c", "a"].into_iter().for_each(|name| manager.activate(name).unwrap());
    assert_eq!(manager.compose("Base.").text, "Base.\n\nUrgent.\n\nFirst.\n\nSecond.");
    assert_eq!(
        (manager.required_tools(), manager.missing_tools(&["Maps"])),
        (vec!["maps".into(), "mail".into()], vec!["mail".into()])
    );
    assert_eq!([manager.deactivate("a"), manager.deactivate("a")], [true, false]);
    assert_eq!(manager.active_prompts(), ["Urgent.", "Second."]);
    assert_eq!(manager.activate("d").unwrap_err().code, "unknown_skill");
}

#[test]
fn a_reload_follows_the_folder_and_outlasts_a_half_saved_file() {
    let root = tempfile::tempdir().unwrap();
    write(root.path(), "a/SKILL.md", "a", "", "Gone soon.");
    write(root.path(), "b/SKILL.md", "b", "", "Old.");
    let mut manager = Manager::new();
    assert_eq!(manager.register_directory(root.path()).changed, ["a", "b"]);
    ["a", "b"].into_iter().for_each(|name| manager.activate(name).unwrap());
    assert_eq!((manager.match_text("zebra").len(), manager.reload().changed.len()), (0, 0));

    fs::remove_dir_all(root.path().join("a")).unwrap();
    write(root.path(), "b/SKILL.md", "b", "triggers: zebra", "New.");
    write(root.path(), "c/SKILL.md", "c", "", "Added.");
    assert_eq!(manager.reload().changed, ["a", "b", "c"]);
    assert_eq!((manager.active_prompts(), &*manager.match_text("zebra")[0].name), (vec!["New.".into()], "b"));

    fs::write(root.path().join("b/SKILL.md"), "").unwrap();
    assert_eq!((manager.reload().errors.len(), manager.active_prompts()), (1, vec!["New.".into()]));
}
