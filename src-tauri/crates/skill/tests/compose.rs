use skillyard_skill::{compose, read};

#[test]
fn orders_by_priority_then_registration() {
    let skill = |name, keys, body| read(format!("---\n{keys}\n---\n{body}").as_bytes(), name).unwrap().skill;
    let first = skill("first", "required_tools: a, b", "\r\n  One\r\nmore\r\n\r\n");
    let empty = skill("empty", "required_tools: d", "\n");
    let second = skill("second", "priority: 0", "Two");
    let urgent = skill("urgent", "priority: 5\nrequired_tools: c, b", "Now\n");

    let composed = compose("Base\n", &[&first, &empty, &second, &urgent]);
    assert_eq!(composed.text, "Base\n\nNow\n\n  One\nmore\n\nTwo");
    assert_eq!(composed.required_tools, ["c", "b", "a", "d"]);
    let sources: Vec<_> = composed.parts.iter().map(|part| part.skill.as_deref()).collect();
    assert_eq!(sources, [None, Some("urgent"), Some("first"), Some("second")]);
    assert_eq!(compose("", &[&second]).text, "Two");
}
