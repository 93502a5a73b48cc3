use super::{ConfigFile, Found};
use crate::Result;
use crate::agents::format_of;
use serde_json::{Value, json};

const JSON: [&str; 18] = [
    r#"{"history": "cut \ud83d"}"#,
    "",
    "\n",
    "// Nothing yet",
    "{}",
    "{ }\n",
    "{\n}\n",
    "{ /* none */ }",
    "{\n  // none\n}\n",
    r#"{"a":1}"#,
    r#"{ "mcpServers": { "mine": { "command": "x" } } }"#,
    "{\n  \"mcpServers\": {},\n  \"z\": 1.50\n}",
    "{\n  \"mcpServers\": {\n  }\n}",
    "{\n\t\"a\": \"é\" // why\n}\n",
    "{\n    \"a\": 1, // why\n    // more\n}\n",
    "{\n  \"mcpServers\": {\n    \"mine\": {\"url\": \"http://x\"}, /* c */\n\n  },\n}\n",
    "{\"a\": 1,\n \"b\": 2}",
    "{\"mcpServers\": {\"lost\": {}}, \"mcpServers\": {}}",
];

const TOML: [&str; 7] = [
    "",
    "\n",
    "# Nothing yet",
    "model = 'x'",
    "model = 'x' # why\n\n\n",
    "mcp_servers.mine.command = 'x'\n",
    "[mcp_servers]\n\n[mcp_servers.mine]\ncommand = \"x\"\n\n[tui]\ntext = '''\n[mcp_servers.one]\n'''\n# end\n",
];

fn file(agent: &str, text: &str) -> Result<ConfigFile> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("config");
    std::fs::write(&path, text).unwrap();
    ConfigFile::read(&path, format_of(agent).unwrap())
}

fn entry() -> Value {
    json!({ "command": "C:\\my \"dir\"//#/sky", "args": ["a", "b"], "env": { "HOME": "/é" } })
}

#[test]
fn entries_come_and_go_in_any_order_and_leave_the_same_bytes() {
    let texts = JSON.map(|text| ("cursor", text)).into_iter().chain(TOML.map(|text| ("codex", text)));
    for (agent, text) in texts {
        for original in [text.to_owned(), text.replace('\n', "\r\n"), text.replacen('\n', "\r\n", 1)] {
            for order in [["one", "two"], ["two", "one"]] {
                let mut file = file(agent, &original).unwrap();
                let found = file.found();
                for name in ["one", "two"] {
                    file.add(name, &entry()).unwrap_or_else(|error| panic!("{original:?}: {error}"));
                    let written = file.entry(name).unwrap();
                    assert!(written.value == entry() && !written.is_annotated, "{}", file.text);
                }
                let both = file.text.clone();
                let is_crlf = |text: &str| text.contains('\r') && !text.replace("\r\n", "").contains('\n');
                assert!(!is_crlf(&original) || is_crlf(&both), "{both:?}");
                let inverses = order.map(|name| (name, file.remove(name, &found).unwrap()));
                assert_eq!(file.text, original, "from {both}");
                for (name, splices) in inverses.into_iter().rev() {
                    file.apply(splices, name, Some(&entry())).unwrap();
                }
                assert_eq!(file.text, both);
            }
        }
    }
}

#[test]
fn what_was_added_around_an_entry_stays() {
    let mut json =
        file("cursor", "{\n  \"mcpServers\": {\n    // ours\n    \"one\": {},\n    \"mine\": {}\n  }\n}")
            .unwrap();
    json.remove("one", &Found::default()).unwrap();
    assert_eq!(json.text, "{\n  \"mcpServers\": {\n    // ours\n    \"mine\": {}\n  }\n}");

    let text = "a = 1\n\n[mcp_servers.one]\nargs = [\n  'x',\n]\n\n[mcp_servers.one.env]\nA = 'b'\n\n# Mine\n[tui]\n";
    let mut toml = file("codex", text).unwrap();
    toml.remove("one", &Found::default()).unwrap();
    assert_eq!(toml.text, "a = 1\n\n# Mine\n[tui]\n");
}

#[test]
fn a_comment_inside_an_entry_is_seen() {
    assert!(
        file("cursor", r#"{"mcpServers": {"one": {/* keep */}}}"#)
            .unwrap()
            .entry("one")
            .unwrap()
            .is_annotated
    );
    assert!(file("codex", "[mcp_servers.one]\na = 1 # keep").unwrap().entry("one").unwrap().is_annotated);
}

#[test]
fn a_file_that_is_not_understood_is_refused_without_being_quoted() {
    let faulty = [
        ("cursor", r#"{"token": "hunter2" "b": 1}"#),
        ("cursor", "[]"),
        ("cursor", r#"{"mcpServers": []}"#),
        ("codex", "\ntoken = hunter2"),
        ("codex", "mcp_servers = { mine = { command = 'x' } }"),
    ];
    for (agent, text) in faulty {
        let error = file(agent, text).and_then(|mut file| file.add("one", &entry())).unwrap_err();
        assert_eq!(error.problem().code, "config_unusable");
        assert!(!error.to_string().contains("hunter2"), "{error}");
    }
}
