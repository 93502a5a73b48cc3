use std::fs;
use std::path::Path;

use serde_json::{Value, json};
use skillyard_skill::{MAX_SKILL_FILE_BYTES, Problem, Reading, Severity, apply_fix, link_name, read};
use walkdir::WalkDir;

fn with_header(yaml: &str) -> Result<Reading, Problem> {
    read(format!("---\n{yaml}\n---\nBody\n").as_bytes(), "folder")
}

fn codes(problems: &[Problem]) -> Vec<&str> {
    problems.iter().map(|problem| problem.code).collect()
}

#[test]
fn the_sample_sources_give_their_expected_fields() {
    let cases = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../tests/cases");
    let expected: Value = serde_json::from_slice(&fs::read(cases.join("expected.json")).unwrap()).unwrap();
    for (case, expected) in expected.as_object().unwrap() {
        let files = WalkDir::new(cases.join(case)).into_iter().map(|entry| entry.unwrap().into_path());
        let skills: Vec<_> = files
            .filter(|path| path.is_file() && (path.ends_with("SKILL.md") || case.starts_with("flat")))
            .filter_map(|path| read(&fs::read(path).unwrap(), "folder").ok())
            .map(|reading| reading.skill)
            .collect();
        let wanted = expected["skills"].as_array().cloned().unwrap_or_default();
        assert_eq!(skills.len(), wanted.len(), "{case}");
        for want in wanted {
            let skill = skills.iter().find(|skill| want["name"] == skill.name).expect(case);
            let got = json!({
                "description": skill.description, "category": skill.category,
                "triggers": skill.triggers, "required_tools": skill.required_tools,
            });
            for (key, value) in got.as_object().unwrap() {
                assert!(want.get(key).is_none_or(|want| want == value), "{case}: {key} is {value}");
            }
        }
    }
}

#[test]
fn reads_every_field_at_either_level() {
    let fields = "title: T\ncategory: ' Data '\nicon: 📚\nauthor: {name: Ann, email: a@b.c}\nversion: 1.10\n\
        license: MIT\ntriggers: [404, 007, true]\nrequired_tools: 翻译，天气\nconnects: github\n\
        allowed-tools: Read Bash(git add, git log:*), Grep\npriority: '-3'\naccess: Write";
    for fields in [fields.to_owned(), format!("metadata:\n  {}", fields.replace('\n', "\n  "))] {
        let Reading { skill, problems, repaired, .. } =
            with_header(&format!("name: My Skill\ndescription: D\n{fields}")).unwrap();
        assert_eq!((problems, repaired), (vec![], None));
        assert_eq!((&*skill.name, &*skill.title, skill.priority), ("my-skill", "T", -3));
        let texts = [skill.category, skill.icon, skill.author, skill.version, skill.license, skill.access];
        assert_eq!(texts.map(Option::unwrap), ["data", "📚", "Ann", "1.10", "MIT", "write"]);
        assert_eq!(skill.triggers, ["404", "007", "true"]);
        assert_eq!(skill.required_tools, ["翻译", "天气"]);
        assert_eq!(skill.connects, ["github"]);
        assert_eq!(skill.allowed_tools, ["Read", "Bash(git add, git log:*)", "Grep"]);
    }
}

#[test]
fn keeps_the_body_exactly_and_the_declared_name_as_title() {
    let skill = read(b"---\r\nname: A b\r\n--- \r\n\r\n  x\r\n---\r\n\r\n", "f").unwrap().skill;
    assert_eq!((&*skill.body, skill.body_line, &*skill.title), ("\r\n  x\r\n---\r\n\r\n", 4, "A b"));
}

#[test]
fn valid_yaml_gives_no_warning() {
    for (yaml, description) in [
        ("description: Lint *.ts, a & b, *bold* and C#", "Lint *.ts, a & b, *bold* and C#"),
        ("description: one\n  two\n\n  three", "one two\nthree"),
        ("description:\n  one\n  two", "one two"),
        ("description: |\n  a: *b &b\n  # c\n  ---\n  *b", "a: *b &b\n# c\n---\n*b"),
        ("description: 'a # b' # comment", "a # b"),
        ("description: a\n  # comment\n# another", "a"),
        ("\"description\": !!str 12", "12"),
        ("description: &unused a", "a"),
    ] {
        let reading = with_header(&format!("name: n\n{yaml}")).unwrap();
        assert_eq!((&*reading.skill.description, reading.problems), (description, vec![]), "{yaml}");
    }
    for yaml in ["{\"name\":\"n\",\n\"description\": \"d\"}", "  name: n\n  description: d"] {
        let reading = with_header(yaml).unwrap();
        assert_eq!((&*reading.skill.name, &*reading.skill.description, reading.problems), ("n", "d", vec![]));
    }
}

#[test]
fn recovers_what_the_author_meant_and_the_keys_after_it() {
    for (yaml, description) in [
        ("description: Use when: a #b", "Use when: a #b"),
        ("description: `code` first", "`code` first"),
        ("description: @me", "@me"),
        ("description: *bold* start", "*bold* start"),
        ("description: !important notes", "!important notes"),
        ("description: [a] [b]", "[a] [b]"),
        ("description: [Beta]", "[Beta]"),
        ("description: one\n  Use when: two", "one Use when: two"),
        ("description:\n  Use when: two", "Use when: two"),
        ("description: one\ntwo", "one two"),
        ("description: >\n\tone\n\ttwo", "one two"),
        ("description: \"Say \"hi\" to C:\\dir\"", "Say \"hi\" to C:\\dir"),
        ("description: \"Yes\" or \"no\"", "\"Yes\" or \"no\""),
        ("description: 'It's fine'", "It's fine"),
        ("description:tight", "tight"),
        ("description：全角", "全角"),
    ] {
        let Reading { skill, problems, .. } = with_header(&format!("name: n\n{yaml}\nlicense: MIT")).unwrap();
        assert_eq!((&*skill.description, skill.license.as_deref()), (description, Some("MIT")), "{yaml}");
        assert_eq!((codes(&problems), problems[0].line), (vec!["yaml_recovered"], Some(3)), "{yaml}");
    }
}

#[test]
fn an_odd_optional_key_only_warns() {
    for (yaml, triggers) in [
        ("globs: *.ts", &[][..]),
        ("inputs:\n  - a: b: c\n   d", &[]),
        ("metadata: {broken", &[]),
        ("priority: high", &[]),
        ("triggers: a\ntriggers: b", &["b"]),
        ("triggers:\n\t- a\n\t- b", &["a", "b"]),
        ("triggers:\n  - @a\n  - 'b'", &["@a", "b"]),
        ("triggers: [@a, \"b\"", &["@a", "b"]),
        ("metadata:\n\ttriggers: a", &["a"]),
        ("metadata:\n  note: a: b\n  triggers: a", &["a"]),
    ] {
        let Reading { skill, problems, .. } =
            with_header(&format!("{yaml}\nname: n\ndescription: d")).unwrap();
        assert_eq!((&*skill.name, &*skill.description), ("n", "d"));
        assert_eq!(skill.triggers, triggers, "{yaml}");
        assert_eq!(problems.iter().map(|p| p.severity).collect::<Vec<_>>(), [Severity::Warning], "{yaml}");
    }
}

#[test]
fn a_key_is_read_however_unevenly_it_is_indented() {
    let mut headers: Vec<String> = [
        "author: Team\n\ttriggers: a, b\nlicense: MIT",
        "author: 'Team'\n  triggers: [a, b]\n  license: MIT",
        "  author: Team\n  triggers: a, b\nlicense: MIT",
        "author: Team\ntriggers:\n  - a\n  - b\n  license: MIT",
        "author: Team\ntriggers:\n\t- a\n    - b\nlicense: MIT",
        "author: Team\ntriggers:\n  - a\n\t\t- b\nlicense: MIT",
        "author: >\n    Team\n  triggers: a, b\nlicense: MIT",
        "author:\n\tname: Team\n    email: t@example.com\ntriggers: a, b\nlicense: MIT",
        "license: MIT\n metadata:\n   author: Team\n   triggers: a, b",
        "metadata:\n  author:\n\tname: Team\n  triggers: a, b\n\tlicense: MIT",
        "metadata:\n\tnote:\n  author: Team\n\ttriggers:\n    - a\n    - b\n  license: MIT",
        "metadata:\n\tauthor: Team\n  Reviewed: yes\n\ttriggers: a, b\n\tlicense: MIT",
    ]
    .map(String::from)
    .into();
    let indents = ["\t", " ", "  ", "    ", "\t\t", " \t", "\t "];
    for first in indents {
        for second in indents.iter().filter(|second| **second != first) {
            let lines = |third| {
                format!("metadata:\n{first}author: Team\n{second}triggers: a, b\n{third}license: MIT")
            };
            headers.extend(indents.map(lines));
        }
    }
    for yaml in headers {
        let text = format!("---\nname: n\ndescription: d\n{yaml}\n---\nBody\n");
        let mended = apply_fix(&text, "n", "yaml_recovered").unwrap_or_else(|| panic!("{yaml:?}"));
        for (text, is_mended) in [(text, false), (mended, true)] {
            let Reading { skill, problems, .. } = read(text.as_bytes(), "n").unwrap();
            let texts = (&*skill.description, skill.author.as_deref(), skill.license.as_deref());
            assert_eq!(
                (texts, skill.triggers.join("+")),
                (("d", Some("Team"), Some("MIT")), "a+b".into()),
                "{text:?}"
            );
            assert!(codes(&problems).iter().all(|code| *code == "yaml_recovered"), "{text:?}");
            assert_eq!(problems.is_empty(), is_mended, "{text:?}");
        }
    }
}

#[test]
fn text_that_only_looks_like_a_key_stays_text() {
    for (yaml, description) in [
        ("description: |\n  license: any\n  triggers: none", "license: any\ntriggers: none"),
        ("description: See\n  version:2", "See version:2"),
        ("description: Answers.\n  user: Hello\n  Triggers: hi", "Answers. user: Hello Triggers: hi"),
        ("description: \"One\n  license: two\"", "One license: two"),
        ("description: d\ninputs:\n  - name: a\n\tdescription: b", "d"),
        ("description: d\nmore: &anchor\n  license: b", "d"),
    ] {
        let skill = with_header(&format!("name: n\n{yaml}")).unwrap().skill;
        assert_eq!(
            (&*skill.description, skill.license, skill.triggers),
            (description, None, vec![]),
            "{yaml}"
        );
    }
}

#[test]
fn warns_of_a_description_cut_by_a_hash() {
    let reading = with_header("name: n\ndescription: Post to #general daily").unwrap();
    assert_eq!((&*reading.skill.description, codes(&reading.problems)), ("Post to", vec!["description_cut"]));
}

#[test]
fn refuses_doubt_and_limits_at_their_line() {
    let nest = |depth| format!("a:\n  {}x", "- ".repeat(depth));
    for (yaml, code, line) in [
        ("name: a\nname: b".to_owned(), "ambiguous_header", 3),
        ("name: a\n  description: b".to_owned(), "ambiguous_header", 2),
        ("name: [a, b]".to_owned(), "ambiguous_header", 2),
        ("name: a\n\n# Steps\n\nProse of an unclosed header.".to_owned(), "invalid_header", 6),
        ("<<<<<<< mine\nname: a\n=======\nname: b\n>>>>>>> theirs".to_owned(), "conflict_markers", 2),
        ("a: &a [x, x]\nb: [*a, *a]".to_owned(), "yaml_alias", 3),
        ("a:\n  b: &b [x]\n  c: [*b, *b]".to_owned(), "yaml_alias", 2),
        (nest(32), "header_too_deep", 2),
        (nest(30_000), "header_too_deep", 2),
        (format!("a: {}", "[".repeat(60_000)), "header_too_deep", 2),
        (format!("a: {}", "x".repeat(66_000)), "header_too_large", 1),
    ] {
        let problem = with_header(&yaml).unwrap_err();
        assert_eq!((problem.code, problem.line), (code, Some(line)), "{yaml:.60}");
    }
    assert!(with_header(&nest(31)).is_ok());
    for (bytes, code, line) in [
        (&b" \n"[..], "empty_file", Some(1)),
        (b"\n---\nname: a\n", "unclosed_header", Some(2)),
        (b"---\nname: a\ndescription: \xd6\xd0\xce\xc4\n---\n", "not_text", Some(3)),
        (b"-\0-\0-\0", "not_text", Some(1)),
        (&vec![b'x'; MAX_SKILL_FILE_BYTES as usize + 1], "file_too_large", None),
    ] {
        let problem = read(bytes, "f").unwrap_err();
        assert_eq!((problem.code, problem.line), (code, line));
    }
}

#[test]
fn repairs_only_what_hides_a_skill() {
    let clean = "---\r\nname: my-folder\r\ndescription: 天气: odd  \r\n---\r\n\r\nBody";
    let utf16 =
        |to_bytes: fn(u16) -> [u8; 2]| format!("\u{feff}{clean}").encode_utf16().flat_map(to_bytes).collect();
    for (bytes, repairs) in [
        (format!("\u{feff}{clean}").into_bytes(), &["bom"][..]),
        (utf16(u16::to_le_bytes), &["utf16"]),
        (utf16(u16::to_be_bytes), &["utf16"]),
        (format!("\u{feff}\r\n \n{clean}").into_bytes(), &["bom", "blank_before_header"]),
        (clean.replace("name: my-folder\r\n", "").into_bytes(), &["no_name"]),
        (clean.replace(" my-folder", "").into_bytes(), &["no_name"]),
    ] {
        let reading = read(&bytes, "My Folder").unwrap();
        assert_eq!((reading.repaired.as_deref(), &codes(&reading.repairs)[..]), (Some(clean), repairs));
    }
    assert_eq!(read(clean.as_bytes(), "other").unwrap().repaired, None);
}

#[test]
fn a_missing_header_or_description_is_an_error_that_still_reads() {
    for (text, code) in
        [("\n# Notes\n", "no_header"), ("---\nname: n\ndescription: ''\n---", "no_description")]
    {
        let Reading { problems, repaired, skill, .. } = read(text.as_bytes(), "n").unwrap();
        assert_eq!((codes(&problems), problems[0].severity, repaired), (vec![code], Severity::Error, None));
        assert_eq!(skill.has_header, code != "no_header");
    }
}

#[test]
fn link_names_are_safe_and_keep_every_script() {
    for (declared, name) in [
        ("  My_Skill v1.2 ", Some("my-skill-v1-2")),
        ("../a/b@c:d", Some("a-b-c-d")),
        ("会议纪要", Some("会议纪要")),
        ("हिन्दी", Some("हिन्दी")),
        ("Cafe\u{301}", Some("café")),
        ("CON", Some("con-skill")),
        ("lpt1.", Some("lpt1-skill")),
        ("❤️ ...", None),
    ] {
        assert_eq!(link_name(declared).as_deref(), name);
    }
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..3000 {
        let ranges = ['\0'..'\u{80}', '\u{80}'..'\u{400}', '\u{300}'..'\u{370}', '\u{400}'..'\u{2ffff}'];
        let declared: String =
            (0..rng.usize(..120)).map(|at| rng.char(ranges[at * 7 % 11 % 4].clone())).collect();
        let Some(name) = link_name(&declared) else { continue };
        assert_eq!(link_name(&name).as_ref(), Some(&name), "{declared:?}");
        assert!(name.chars().count() <= 64 && name.len() <= 200 && !name.contains("--"));
    }
}
