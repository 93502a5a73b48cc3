use skillyard_skill::infer_category;

#[test]
fn infers_from_english_and_chinese() {
    for (name, description, category) in [
        ("source-finder", "Search the web and give citations.", "research"),
        ("rota", "Turn a list of chores into a weekly rota.", "productivity"),
        ("tidy", "Clean up CSV files.", "data"),
        ("poster-bot", "Send updates to Slack and Jira.", "integrations"),
        ("api-design", "Design patterns for services.", "development"),
        ("ship", "Deploy to Kubernetes.", "operations"),
        ("audit", "Find vulnerabilities in code.", "security"),
        ("brand-kit", "Choose typography and a logo.", "design"),
        ("folding", "Predict protein structures in Python.", "science"),
        ("周报助手", "整理本周完成的工作", "productivity"),
        ("helper", "把一段文字译成指定的语言", "writing"),
        ("笔记生成", "写小红书种草文案", "marketing"),
        ("core", "Use when asked for a QR code.", "other"),
        ("", "", "other"),
    ] {
        assert_eq!(infer_category(name, description), category, "{name}");
    }
}
