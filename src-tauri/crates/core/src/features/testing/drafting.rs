//! Cases that an agent's model writes for a skill.

use crate::Result;
use crate::api::{self, Cases, Code, TestCase};
use crate::features::headless::Driver;
use crate::library::cases;
use crate::library::enabled::Contender;
use crate::storage::cases::{read, words_of};
use crate::write::Call;
use serde_json::json;

const QUESTION: &str = r#"Write test cases for the agent skill below, in the language of its description.
Write 10 requests for which an agent should pick it, as different users would really type them: concrete, varied, and without the skill's name.
Write 10 for which it should not: near misses that share its words and need something else.
Write 3 tasks that can be done in an empty folder with no network, each with 2 to 4 expectations that one can check from the result alone, and that an agent without the skill would likely miss.
Repeat none of the known prompts.
Reply as {"cases": [{"prompt": "...", "should_trigger": true}, {"prompt": "...", "expectations": ["..."]}]}."#;

pub fn draft(call: &Call, request: api::DraftCases) -> Result<Cases> {
    let library = call.library();
    let entry = library.find(&request.skill)?;
    let tree = cases::newest(library, &entry)?.tree;
    let known = cases::in_files(library, &entry.name, &library.repo.listing(&tree)?)?.cases;
    let known: Vec<_> = known.iter().map(|case| words_of(&case.prompt)).collect();
    let skill = Contender { name: entry.name, tree }.read(&library.repo)?;
    let material = json!({ "name": skill.name, "description": skill.description, "instructions": skill.body, "known": known });
    let driver = Driver::new(call, &request.agent, request.model)?;
    let answer = driver.ask(QUESTION, &material)?;

    let mut found = read("", answer.value.to_string().as_bytes(), &skill.name).cases;
    found.retain(|case| !known.contains(&words_of(&case.prompt)));
    if found.is_empty() {
        refuse!(
            Code::NoCases,
            "{agent} answered with no new cases.",
            "Try again, or with another model.",
            agent = driver.title
        );
    }
    // A model's reply names no file to hand out, and no script to run.
    let plain = |mut case: TestCase| {
        case.checks.retain(|check| check.kind != api::CheckKind::Script);
        TestCase { file: None, files: Vec::new(), ..case }
    };
    Ok(Cases { cases: found.into_iter().map(plain).collect(), problems: Vec::new() })
}
