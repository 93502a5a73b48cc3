//! What counts as a token.

use super::*;

/// The lines that `doctor` names, for one skill whose reference file has `content`.
fn lines_found(content: impl AsRef<[u8]>) -> Vec<String> {
    let user = User::new();
    user.skill("source", "mail", "Sends mail. Use for letters.", "Write.");
    user.write("source/mail/notes.md", content);
    user.commit("source");
    user.ok("add ./source");
    let problems = user.json("doctor")["problems"].take();
    let found = problems.as_array().unwrap().iter().filter(|it| it["code"] == "secret_in_library");
    let lines =
        found.map(|it| it["details"][0]["message"].as_str().unwrap().split_once(" on line").unwrap().1);
    let numbers = lines.flat_map(|lines| lines.split(|it: char| !it.is_ascii_digit()));
    numbers.filter(|number| !number.is_empty()).map(String::from).collect()
}

#[test]
fn the_tokens_of_many_services_are_found_by_line() {
    let [upper, hex] = [
        random(1, 200).to_uppercase().replace(['0', '1', '8', '9'], ""),
        format!("{:032x}", fastrand::Rng::with_seed(2).u128(..)),
    ];
    let lines = [
        format!("Log in with {}.", token(3)),
        format!("aws configure set aws_access_key_id AKIA{}", &upper[..16]),
        format!("export ANTHROPIC_API_KEY=sk-ant-api03-{}AA", random(4, 93)),
        format!("client = OpenAI(api_key=\"sk-proj-{}T3BlbkFJ{}\")", random(5, 74), random(6, 74)),
        format!(
            "curl -H 'Authorization: Bearer xoxb-2847193056172-5930174628301-{}' \"$URL\"",
            random(7, 24)
        ),
        format!("`sk_live_{}`", random(8, 24)),
        format!("https://maps.example.com/?key=AIza{}", random(9, 35)),
        format!("{{\"apiKey\": \"{hex}\"}}"),
        format!("postgres://reports:{}@db.acme.dev:5432/sales", random(10, 20)),
        format!("DB_PASSWORD={}", random(11, 20)),
        format!("git clone https://me:{}@git.acme.dev/skills.git", random(13, 20)),
        format!(r#"{{"log": "Got:\n{}\n"}}"#, token(14)),
        format!("https://acme.dev/?next=a%3D{}", token(15)),
        format!("glpat-{}", random(12, 20)),
    ];
    let body: Vec<_> = (20..45).map(|seed| random(seed, 64)).collect();
    let frame = |word: &str| format!("-----{word} RSA PRIVATE {}-----", "KEY");
    let text = format!("{}\n{}\n{}\n{}\n", lines.join("\n"), frame("BEGIN"), body.join("\n"), frame("END"));
    assert_eq!(lines_found(text), (1..=lines.len() + 1).map(|line| line.to_string()).collect::<Vec<_>>());
}

#[test]
fn a_token_is_found_however_the_file_is_saved_and_wherever_it_stands() {
    let text = format!("One.\r\nTwo: {}\r\n", token(1));
    let utf16: Vec<u8> = ["\u{feff}", &text].concat().encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(lines_found(utf16), ["2"]);
    assert_eq!(lines_found([b"Caf\xe9\n", text.as_bytes()].concat()), ["3"]);
    // It lies across the end of the first mebibyte, which is read by itself.
    let filler = "A line of prose\n".repeat(65_535);
    assert_eq!(lines_found(format!("{filler}{} and\n{filler}{}", token(2), token(3))), ["65536", "131072"]);
}

#[test]
fn placeholders_and_identifiers_are_no_tokens() {
    let text = format!(
        "export GITHUB_TOKEN=ghp_{}\nAKIAIOSFODNN7EXAMPLE\napi_key = \"your_api_key_goes_here_123\"\n\
         token: ${{{{ secrets.DEPLOY_TOKEN }}}}\nAuthorization: Bearer eyJ{}...\ncommit {}\n\
         \"rowKey\": \"3f2c9a1e-77b4-4d0a-9c55-0e8b6d41fa27\"\n",
        "x".repeat(36),
        random(1, 18),
        "9fceb02d0ae598e95dc970b74767f19372d61af8",
    );
    assert_eq!(lines_found(text), [""; 0]);
}

#[test]
#[ignore = "needs SKILLYARD_CORPUS"]
fn no_example_key_in_the_corpus_is_taken_for_a_secret() {
    let user = User::new();
    user.unpack_corpus();
    let added = user.json("add ./corpus");
    assert!(added["skills"].as_array().unwrap().len() > 700);
    assert!(!each(&added["warnings"], "code").contains(&"private_file"));
    assert!(!each(&user.json("doctor")["problems"], "code").contains(&"secret_in_library"));
}
