use super::*;

fn with_two() -> User {
    let user = with_agent();
    user.skill("mine", "black", "Brews a pot of leaves.", "Always use **boiling** water.");
    user.skill("mine", "green", "Brews a pot of leaves.", "Never use boiling water.");
    user.ok("add mine --install");
    user
}

#[test]
fn a_model_settles_a_toss_up_and_a_reply_that_names_no_candidate_changes_nothing() {
    let user = with_two();
    let plain = user.json("match brew leaves");
    assert!(plain["matches"][0]["toss_up"] == true && plain["matches"][1]["toss_up"] == true);
    let second = plain["matches"][1]["name"].as_str().unwrap();
    user.write("reply", json!({ "name": second, "reason": "It is gentler." }).to_string());
    let asked = user.json("match brew leaves --ask claude-code");
    let first = &asked["matches"][0];
    assert_eq!((&first["name"], &first["toss_up"]), (&json!(second), &json!(false)));
    assert_eq!(first["reason"], "Claude Code chose it: It is gentler.");
    assert!(starts(&user)[0]["arguments"].as_array().unwrap().contains(&json!("--tools=")));
    for reply in [r#"{"name": "oolong"}"#, r#"{"name": null}"#, "Either black or green.", ""] {
        user.write("reply", reply);
        let asked = user.json("match brew leaves --ask claude-code");
        assert_eq!(
            (&asked["matches"], &asked["asked"]["choice"]),
            (&plain["matches"], &Value::Null),
            "{reply}"
        );
    }
}

#[test]
fn a_contradiction_counts_only_if_both_quotes_are_there() {
    let user = with_two();
    for (quote, contradict) in [("Always use boiling water", json!(true)), ("Add milk", Value::Null)] {
        let points = json!([{ "first": quote, "second": "Never use boiling water.", "why": "Heat." }]);
        user.write(
            "reply",
            json!({ "contradict": true, "reason": "They differ.", "points": points }).to_string(),
        );
        assert_eq!(user.json("conflicts black green --ask claude-code")["contradict"], contradict);
    }
}
