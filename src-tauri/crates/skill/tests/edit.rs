use fastrand::Rng;
use skillyard_skill::{Field, FieldValue, Skill, apply_fix, check, merge_headers, read, set_field};

fn set(yaml: &str, key: &str, value: &str) -> String {
    let field = Field::from_key(key).unwrap();
    let edited = set_field(&format!("---\n{yaml}---\nBody"), field, &FieldValue::Text(value.into())).unwrap();
    edited.strip_prefix("---\n").unwrap().strip_suffix("---\nBody").unwrap().to_owned()
}

#[test]
fn changes_only_the_key_where_it_is() {
    for (before, key, value, after) in [
        ("# a\ntitle: x  # b\nz: 1\n", "title", "y", "# a\ntitle: y  # b\nz: 1\n"),
        ("description: >\n  a\n  # b\n\nz: 1\n", "description", "c #d", "description: \"c #d\"\n\nz: 1\n"),
        ("description: 'same'\n", "description", "same", "description: 'same'\n"),
        ("name: n\nz: 1\n", "description", "d", "name: n\ndescription: d\nz: 1\n"),
        ("name: n\n", "version", "1.10", "name: n\nmetadata:\n  version: \"1.10\"\n"),
        ("name: n\n", "allowed_tools", "Read, Grep", "name: n\nallowed-tools: Read Grep\n"),
        ("metadata:\n    a: b\nz: 1\n", "triggers", "x,y", "metadata:\n    a: b\n    triggers: x, y\nz: 1\n"),
        ("metadata:\n  skill-author: a\n", "author", "no", "metadata:\n  skill-author: \"no\"\n"),
        ("metadata: {icon: a, b: [c, d]} # e\n", "icon", "f", "metadata: {icon: \"f\", b: [c, d]} # e\n"),
        ("metadata: {\"a\":1}\n", "icon", "f", "metadata: {\"a\":1, \"icon\": \"f\"}\n"),
        ("metadata: {a: 1, icon: b}\n", "icon", "", "metadata: {a: 1}\n"),
        ("metadata: odd\n", "icon", "f", "metadata: odd\nicon: f\n"),
        ("triggers:\n# c\n- a # d\n- b\n", "triggers", "a, e", "triggers:\n# c\n- a # d\n- e\n"),
        ("triggers: [a]\n", "triggers", "b, c", "triggers: [\"b\", \"c\"]\n"),
        ("priority: 1\n", "priority", "-2", "priority: -2\n"),
        ("icon: a\nz: 1\nmetadata:\n  icon: b\n", "icon", " ", "z: 1\n"),
    ] {
        assert_eq!(set(before, key, value), after);
    }
}

#[test]
fn creates_a_header_in_the_files_line_endings() {
    let edited = set_field("# Hi\r\n", Field::Name, &FieldValue::Text("n".into()));
    assert_eq!(edited.unwrap(), "---\r\nname: n\r\n---\r\n# Hi\r\n");
}

#[test]
fn refuses_a_bad_value_or_header() {
    let high = FieldValue::Text("high".into());
    assert_eq!(set_field("x", Field::Priority, &high).unwrap_err().code, "invalid_value");
    assert_eq!(set_field("---\na: b\n", Field::Title, &high).unwrap_err().code, "unclosed_header");
}

const HEADERS: [&str; 7] = [
    "name: n\ndescription: d",
    "# top\nname: n # why\ndescription: |\n  a\n\n  b\n\ntriggers:\n- a\n# mid\n- b\nvendor:\n  title: x",
    "metadata:\n    title: t\n    connects:\n      - a\n    deep: {a: [1]}\nname: n\ndescription: >-\n  d",
    "name: n\ndescription: 'd\n  e'\nmetadata: {icon: i, \"x\": {\"y\": \"}\"}, triggers: [a, b]}\nversion: 1.10",
    "name: n\ndescription: d\nmetadata:\n  {\n    \"title\": \"t\", # c\n    \"icon\": \"i\",\n  }\nlicense:",
    "{\"name\": \"n\", \"description\": \"d\"}",
    "  name: n\n  description: d\n  priority: 2\n  metadata:",
];
const PIECES: [&str; 36] = [
    "a", "word", " ", ": ", " #", "\n", "\r\n", "\t", "\"", "'", "\\", ",", "，", "[", "]", "{", "}", "(",
    ")", "- ", "---", "*x", "&x ", "!", "|", ">", "null", "1.10", "天气", "📚", "\u{85}", "\u{2028}",
    "\u{1b}", "\u{a0}", "：", "?",
];

fn noise(rng: &mut Rng) -> String {
    (0..rng.usize(..5)).map(|_| PIECES[rng.usize(..PIECES.len())]).collect()
}

/// The skill's fields, each as a list.
fn fields(skill: Skill) -> Vec<(Field, Vec<String>)> {
    let one = |value: Option<String>| Vec::from_iter(value.filter(|value| !value.is_empty()));
    vec![
        (Field::Name, one(skill.declared_name)),
        (Field::Description, one(Some(skill.description))),
        (Field::Category, one(skill.category)),
        (Field::Icon, one(skill.icon)),
        (Field::Author, one(skill.author)),
        (Field::Version, one(skill.version)),
        (Field::License, one(skill.license)),
        (Field::Triggers, skill.triggers),
        (Field::RequiredTools, skill.required_tools),
        (Field::AllowedTools, skill.allowed_tools),
        (Field::Connects, skill.connects),
    ]
}

#[test]
fn what_is_set_reads_back_and_nothing_else_moves() {
    let mut rng = Rng::with_seed(7);
    let fields_of = |text: &str| fields(read(text.as_bytes(), "f").unwrap().skill);
    for round in 0..140 {
        let ending = ["\n", "\r\n"][round % 2];
        let body = "\n---\nname: body\n".replace('\n', ending);
        let original =
            format!("---\n{}\n---\n", HEADERS[round % HEADERS.len()]).replace('\n', ending) + &body;
        let (mut text, mut expected) = (original.clone(), fields_of(&original));
        for _ in 0..8 {
            let index = rng.usize(..expected.len());
            let count = if index >= 7 { rng.usize(..4) } else { 1 };
            let items: Vec<String> = (0..count).map(|_| noise(&mut rng)).collect();
            expected[index].1 =
                items.iter().map(|item| item.trim().to_owned()).filter(|i| !i.is_empty()).collect();
            let value = if index >= 7 { FieldValue::List(items) } else { FieldValue::Text(items.concat()) };
            text = set_field(&text, expected[index].0, &value)
                .unwrap_or_else(|e| panic!("{e} {value:?}\n{text}"));

            assert_eq!(fields_of(&text), expected, "{text}");
            assert_eq!(text.matches('\n').count(), text.matches(ending).count());
            let yaml = text.strip_suffix(&format!("---{ending}{body}")).unwrap();
            assert!(yaml_rust2::YamlLoader::load_from_str(yaml).is_ok(), "{text}");
            for kept in ["# top", "vendor:", "  title: x", "deep: {a: [1]}", "{\"y\": \"}\"}"] {
                assert_eq!(text.contains(kept), original.contains(kept), "{text}");
            }
        }
    }
}

#[test]
fn no_half_typed_header_causes_a_panic() {
    let mut rng = Rng::with_seed(11);
    for round in 0..500 {
        let original = format!("---\n{}\n---\nBody\n", HEADERS[round % HEADERS.len()]);
        let mut text = original.clone();
        for _ in 0..rng.usize(1..4) {
            let at = text.floor_char_boundary(rng.usize(..=text.len()));
            text.replace_range(at..text.floor_char_boundary(at + rng.usize(..4)), &noise(&mut rng));
        }
        for problem in check(text.as_bytes(), "n", &[]).iter().filter(|problem| problem.fixable) {
            let fixed = apply_fix(&text, "n", problem.code);
            assert!(fixed.is_none_or(|fixed| read(fixed.as_bytes(), "n").is_ok()), "{problem}\n{text}");
        }
        if let Ok(edited) = set_field(&text, Field::Icon, &FieldValue::Text("z".into())) {
            assert_eq!(read(edited.as_bytes(), "n").unwrap().skill.icon.as_deref(), Some("z"));
        }
        let other = format!("---\n{}\n---\nBody\n", HEADERS[rng.usize(..HEADERS.len())]);
        assert!(merge_headers(&original, &other, &text)[1].ends_with("---\nBody\n"));
        assert!(merge_headers(&original, &text, &other)[2].ends_with("Body\n"));
    }
}
