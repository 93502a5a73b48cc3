use super::*;

#[test]
fn a_saved_request_stays_out_of_the_skill_until_it_is_added() {
    let user = with_tea("Steep leaves.", "");
    user.ok("requests tea --should 'Steep for the board meeting'");
    user.ok("cases tea --should-not 'Wash the car'");
    user.ok("cases tea --task 'Steep green' --expect 'Is not bitter' --contains 80");
    user.ok("publish tea");
    assert_eq!(tally(&tested(&user, "--triggers --runs 1 --junit out.xml", 0)), ["1 2 0 0"]);
    user.ok("export tea out");
    assert!(
        !format!("{}{}", user.read("out/tea/evals/trigger_eval.json"), user.read("out.xml"))
            .contains("board")
    );
    let tasks: Value = serde_json::from_str(&user.read("out/tea/evals/evals.json")).unwrap();
    let checks = json!([{ "type": "contains", "value": "80" }]);
    let task = json!({ "id": 1, "prompt": "Steep green", "files": [], "expectations": ["Is not bitter"], "checks": checks });
    assert_eq!(tasks, json!({ "skill_name": "tea", "evals": [task] }));

    user.ok("cases tea --add-private");
    assert_eq!(user.json("test tea --results")["tests"][0]["other_cases"], false);
    user.ok("requests tea --should 'Wash the car'");
    let triggers: Value =
        serde_json::from_str(&user.read("yard/drafts/tea/evals/trigger_eval.json")).unwrap();
    let expected = ["Steep for the board meeting", "Wash the car"]
        .map(|query| json!({ "query": query, "should_trigger": true }));
    assert_eq!(triggers, json!(expected));
    user.ok("cases tea --remove 'Steep  green'");
    assert_eq!(each(&user.run("requests tea --json").document()["requests"], "text").len(), 2);
    assert_eq!(user.json("cases tea")["cases"].as_array().unwrap().len(), 2);
}

#[test]
fn a_file_is_read_however_it_was_saved_and_keeps_its_layout() {
    let user = with_tea("Steep leaves.", "");
    let text = "// Ours\r\n[\r\n\t{ \"query\": \"泡茶\", \"should_trigger\": true },\r\n]\r\n";
    let utf16: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [utf16, format!("\u{feff}{text}").into(), text.into()] {
        user.write("yard/drafts/tea/evals/eval_queries.json", bytes);
        assert_eq!(each(&user.json("cases tea")["cases"], "prompt"), ["泡茶"]);
    }
    user.ok("cases tea --should Steep");
    user.ok("cases tea --remove Steep");
    assert_eq!(user.read("yard/drafts/tea/evals/eval_queries.json"), text);
}

#[test]
fn a_file_that_cannot_be_read_gets_its_line_and_cause_and_changes_nothing() {
    let user = with_tea("Steep leaves.", "");
    for (text, line, cause) in [
        ("[\n{\"prompt\": \"a\"},\n{\"prompt\": }\n]", 3, "Unexpected"),
        ("[\n{\"prompt\": \"a\"},\n\n{\"id\": 2}]", 4, "no prompt"),
        ("[\n{\"query\": \"a\", \"should_trigger\": 3}]", 2, "neither true nor false"),
        ("[{\"prompt\": \"a\", \"files\": [\"../../.ssh/id\"]}]", 1, "leads out"),
        ("[{\"prompt\": \"a\", \"checks\": [{\"type\": \"regex\", \"value\": \"(\"}]}]", 1, "not valid"),
        ("{\"name\": 1}", 1, "not a list"),
    ] {
        user.write("bad.json", text);
        let error = user.refused("test tea --import bad.json");
        assert_eq!((&error["code"], &error["line"]), (&json!("invalid_cases"), &json!(line)), "{text}");
        assert_has(error["message"].as_str().unwrap(), &["bad.json", cause]);
        assert!(!user.home.join("yard/drafts/tea/evals").exists());
    }
    user.write("yard/drafts/tea/evals/evals.json", "[\n{\"prompt\": \"a\"},\n7]");
    assert_eq!(tested(&user, "", 1)["error"]["line"], 3);
    assert_eq!(user.refused("cases tea --task b --contains c")["line"], 3);
}

#[test]
fn an_import_brings_the_files_that_its_cases_name_but_no_secret() {
    let user = with_tea("Steep leaves.", "");
    let files = ["assets/menu.md", "evals/files"];
    user.write(
        "other/evals/evals.json",
        json!([{ "question": "Steep", "ground_truth": "Hot", "expected_skill": "chai", "files": files }])
            .to_string(),
    );
    for file in ["assets/menu.md", "evals/files/order.txt", "evals/files/.env"] {
        user.write(format!("other/{file}"), "KEY=1");
    }
    for _ in 0..2 {
        assert_eq!(user.json("test tea --import other/evals/evals.json")["cases"][0]["should_trigger"], true);
    }
    assert_eq!(user.json("cases tea")["cases"].as_array().unwrap().len(), 1);
    tested(&user, "--tasks --runs 1", 1);
    assert_eq!(
        starts(&user)[0]["files"],
        json!([".claude/skills/tea/SKILL.md", "assets/menu.md", "evals/files/order.txt"])
    );
}

#[test]
#[ignore = "needs SKILLYARD_CORPUS"]
fn every_eval_file_of_the_corpus_is_read_whole() {
    let user = with_tea("Steep leaves.", "");
    Ran::of(user.program("tar", "-xf").arg(corpus_archive().unwrap().with_file_name("evals.tar.xz")))
        .exits(0);
    let mut files = user.files("evals");
    files.retain(|path, _| path.extension().is_some_and(|it| it == "json"));
    assert_eq!(files.len(), 90);
    for (path, bytes) in files {
        let original: Value = serde_json::from_slice(&bytes).unwrap();
        let count = [&original, &original["evals"], &original["cases"]]
            .into_iter()
            .find_map(Value::as_array)
            .unwrap()
            .len();
        let read = user.json(&format!("test tea --dry-run --import evals/{}", path.display()));
        assert_eq!(each(&read["cases"], "prompt").len(), count, "{}", path.display());
    }
}
