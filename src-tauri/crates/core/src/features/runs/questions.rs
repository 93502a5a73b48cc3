//! What a running agent asks the user. The question waits in the state, where any front end can answer it.

use crate::Result;
use crate::api::{Code, Question};
use crate::deploy::runs::live::is_alive;
use crate::deploy::runs::records::{self, Asked, Reply};
use crate::library::Library;
use std::time::Duration;

pub const LONGEST_WAIT: Duration = Duration::from_secs(3600);

/// The answer that allows a write as it is.
pub const YES: &str = "yes";

/// Oldest first.
pub fn open_questions(library: &Library) -> Result<Vec<Question>> {
    Ok(unanswered(library)?.into_iter().map(|asked| asked.question).collect())
}

fn unanswered(library: &Library) -> Result<Vec<Asked>> {
    let mut all = library.state.all::<Asked>()?;
    let now = (library.config.clock)();
    all.retain(|it| it.reply.is_none() && it.lapses >= now && is_alive(&library.config, it.question.run));
    Ok(all)
}

/// Without an answer, declines. An option may be given by its number.
pub fn answer(library: &Library, id: i64, answer: Option<String>, dry_run: bool) -> Result<Question> {
    records::keep_books(library, || {
        let Some(mut asked) = unanswered(library)?.into_iter().find(|it| it.question.id == id) else {
            let hint = phrase!("It was answered, the agent stopped waiting, or its run ended.");
            refuse!(Code::UnknownQuestion, "Question {id} is not waiting for an answer.", hint, id = id);
        };
        let reply = match (answer, &asked.question.write) {
            (Some(answer), Some(_)) => about_a_write(answer)?,
            (answer, _) => answer.map(|answer| among(&asked.question.options, answer)).transpose()?,
        };
        if !dry_run {
            asked.reply = Some(reply.map_or(Reply::Declined, Reply::Answered));
            library.state.put_unlogged(&asked)?;
        }
        Ok(asked.question)
    })
}

fn among(options: &[String], answer: String) -> Result<String> {
    if options.is_empty() || options.contains(&answer) {
        return Ok(answer);
    }
    let numbered = answer.parse::<usize>().ok().and_then(|number| options.get(number.checked_sub(1)?));
    numbered.cloned().ok_or_else(|| {
        let message = phrase!("\"{answer}\" is not one of the choices.");
        let hint = phrase!("They are {options}.");
        problem!(Code::InvalidAnswer, message, hint, answer = answer, options = options.join(", ")).into()
    })
}

fn about_a_write(answer: String) -> Result<Option<String>> {
    match answer.trim().to_lowercase().as_str() {
        "y" | YES => return Ok(Some(YES.to_owned())),
        "n" | "no" => return Ok(None),
        _ => {}
    }
    if let Err(cause) = serde_json::from_str::<serde_json::Map<_, _>>(&answer) {
        let message = phrase!("That is neither yes, no, nor arguments as a JSON object: {cause}.");
        refuse!(Code::InvalidAnswer, message, "The agent is still waiting for your answer.", cause = cause);
    }
    Ok(Some(answer))
}
