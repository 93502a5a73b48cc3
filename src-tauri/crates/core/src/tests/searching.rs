use super::*;
use crate::api;

#[test]
fn search_finds_words_their_beginnings_and_chinese_of_any_length() {
    let world = World::new();
    for (name, description, body) in [
        ("pdf", "Reads documents.", "Extract tables."),
        ("pdf-forms", "Fills in forms.", "Use C++ or Go."),
        ("invoices", "Sends each PDF to the café.", "Monthly."),
        ("weekly", "把本周工作整理成周报", "先列出已完成的事项。"),
        ("archive", "Keeps things.", "A pdf goes to the \"attic\"."),
    ] {
        world.write(
            format!("source/{name}/SKILL.md"),
            format!("---\nname: {name}\ndescription: {description}\n---\n{body}\n"),
        );
    }
    world.add("source");
    for (text, expected) in [
        ("PDF", &["pdf", "pdf-forms", "invoices", "archive"][..]),
        ("pdf for", &["pdf-forms"]),
        ("go", &["pdf-forms", "archive"]),
        ("w", &["weekly"]),
        ("voice", &["invoices"]),
        ("cafe", &["invoices"]),
        ("报", &["weekly"]),
        ("周报", &["weekly"]),
        ("完成的事", &["weekly"]),
        ("报周", &[]),
        ("\"attic", &["archive"]),
        ("c++", &["pdf-forms", "invoices"]),
        ("tables OR monthly", &[]),
        ("* ) ' % \0", &[]),
    ] {
        let found = world.run(api::Search { text: text.into(), limit: None }).skills;
        assert_eq!(found.iter().map(|skill| &*skill.name).collect::<Vec<_>>(), expected, "{text}");
    }
}

#[test]
fn a_word_in_the_name_outranks_many_in_the_text() {
    let world = World::new();
    world.skill("source", "async-patterns", &"Debugging errors. ".repeat(40));
    world.skill("source", "careful-debugging", &format!("{}Read the errors.", "Go slowly. ".repeat(200)));
    world.add("source");
    let found = world.run(api::Search { text: "debugging errors".into(), limit: Some(1) }).skills;
    assert_eq!(found[0].name, "careful-debugging");
}

#[test]
fn search_follows_the_latest_version() {
    let world = World::new();
    world.run(api::NewSkill { name: "rota".into(), ..Default::default() });
    world.publish_body("rota", "Aardvark.");
    let count = |text: &str| world.run(api::Search { text: text.into(), limit: None }).skills.len();
    assert_eq!(count("aardvark"), 1);
    world.publish_body("rota", "Zebra.");
    assert_eq!([count("aardvark"), count("zebra")], [0, 1]);
}
