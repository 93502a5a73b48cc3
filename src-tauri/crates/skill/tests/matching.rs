use skillyard_skill::{Profile, Skill, overlaps, rank, read};

fn skill(name: &str, header: &str, body: &str) -> Skill {
    read(format!("---\nname: {name}\ndescription: {header}\n---\n{body}\n").as_bytes(), name).unwrap().skill
}

fn library() -> Vec<Skill> {
    vec![
        skill("pdf-extract", "Pulls text and tables out of PDF files.", "Run OCR on scanned pages."),
        skill("invoices", "Writes invoices and sends reminders.\ntriggers: [Bill, 发票]", "Attach a PDF."),
        skill("payments", "Settles what we owe.\ntriggers: bill\npriority: 2", "Check the amount."),
        skill("weekly", "把本周的工作整理成周报，发给主管。", "先列出已完成的事项。"),
        skill("meeting", "根据录音转写稿整理会议纪要和待办事项。", "记录决定。"),
    ]
}

fn ranked(request: &str, likeness: &[f32]) -> Vec<skillyard_skill::Match> {
    let profiles: Vec<_> = library().iter().map(Profile::of).collect();
    rank(request, &profiles.iter().collect::<Vec<_>>(), likeness)
}

#[test]
fn triggers_come_first_then_description_then_body() {
    for (request, expected) in [
        ("Pull the tables out of this PDF BILL", &["payments", "invoices", "pdf-extract"][..]),
        ("帮我开一张发票", &["invoices"]),
        ("Extracting a table", &["pdf-extract"]),
        ("Summarise this PDF for my boss", &["pdf-extract"]),
        ("OCR these scans", &["pdf-extract"]),
        ("请帮我写一份周报", &["weekly"]),
        ("把今天下午的会议纪要整理一下", &["meeting"]),
        ("周报", &["weekly"]),
    ] {
        assert_eq!(
            ranked(request, &[]).iter().map(|it| &*it.name).collect::<Vec<_>>(),
            expected,
            "{request}"
        );
    }
}

#[test]
fn an_unrelated_request_matches_nothing() {
    for request in
        ["", "?!", "Can you help me, please?", "Book a table at an Italian restaurant", "今天天气怎么样"]
    {
        assert_eq!(ranked(request, &[]), [], "{request}");
    }
    assert_eq!(rank("anything", &[], &[]), []);
}

#[test]
fn a_match_gives_its_reason_in_the_requests_own_words() {
    let found = ranked("Scanned Tables", &[]).remove(0);
    assert_eq!(
        (found.in_description, found.in_body, found.trigger),
        (vec!["Tables".into()], vec!["Scanned".into()], None)
    );
    assert!(found.score > 0.0 && found.score < 1.0);
    assert_eq!(ranked("my bill", &[])[1].trigger.as_deref(), Some("Bill"));
}

#[test]
fn meaning_alone_can_match() {
    let found = ranked("Statusbericht", &[0.1, 0.0, 0.2, 0.6, 0.2]);
    assert_eq!(found.iter().map(|it| (&*it.name, it.by_meaning)).collect::<Vec<_>>(), [("weekly", true)]);
}

#[test]
fn overlaps_are_listed_in_the_order_of_priority() {
    let mut skills = library();
    skills.push(skill("pdf-reader", "Pull the tables and the text out of a PDF file", ""));
    skills.push(skill("word-reader", "Pulls text and images out of Word files.", ""));
    let found = overlaps(&skills.iter().collect::<Vec<_>>());
    let found: Vec<_> =
        found.iter().map(|it| (it.trigger.as_deref(), it.skills.join(" "), it.is_settled)).collect();
    assert_eq!(
        found,
        [(Some("bill"), "payments invoices".into(), true), (None, "pdf-extract pdf-reader".into(), false)]
    );
}

#[test]
fn a_sentence_that_sends_the_reader_elsewhere_attracts_no_request() {
    for referral in ["For refunds and chargebacks, see disputes.", "Do not use for refunds and chargebacks."]
    {
        let profile = Profile::of(&skill("billing", &format!("Writes invoices. {referral}"), ""));
        assert_eq!(rank("refunds and chargebacks", &[&profile], &[]), [], "{referral}");
        assert_eq!(rank("write invoices", &[&profile], &[]).len(), 1);
    }
    assert_eq!(
        skillyard_skill::phrases(
            "Brews. Use for 'tea isn't hot,' 'green tea' or “泡茶”. For beans, see coffee."
        )[2..],
        ["tea isn't hot", "green tea", "泡茶"]
    );
}

#[test]
fn skills_that_are_too_close_to_tell_apart_are_a_toss_up() {
    let skills =
        [("one", "Brews green tea."), ("two", "Brews green tea."), ("three", "Brews tea and coffee.")];
    let profiles = skills.map(|(name, description)| Profile::of(&skill(name, description, "")));
    let toss_ups = |request| {
        let found = rank(request, &profiles.each_ref(), &[]);
        found.into_iter().filter(|it| it.is_toss_up).map(|it| it.name).collect::<Vec<_>>()
    };
    assert_eq!(toss_ups("brew green tea"), ["one", "two"]);
    assert!(toss_ups("brew coffee").is_empty());
}
