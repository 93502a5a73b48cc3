use crate::arguments::examples;
use crate::print::{dim, plain, strong};
use crate::session::{Done, Session};
use clap::Args;
use skillyard_core::api;

#[derive(Args)]
#[command(after_help = examples(&["answer", "answer 1 'Only this quarter'", "answer 2 --decline"]))]
pub struct Answer {
    /// The question's number. Without it, lists those that wait
    #[arg(value_name = "ID", requires = "reply")]
    question: Option<i64>,
    /// The answer, or the number of one of its choices. For a write: yes, no, or other arguments as JSON
    #[arg(group = "reply", allow_negative_numbers = true)]
    answer: Option<String>,
    /// Tell the agent that you will not answer, or refuse its write
    #[arg(long, group = "reply", requires = "question")]
    decline: bool,
}

impl Answer {
    pub fn run(self, session: &Session) -> Done {
        let Some(question) = self.question else {
            let open = session.read(api::ListQuestions {})?;
            return session.answer(&open, |page| {
                for question in &open.questions {
                    page.gap();
                    page.question(question);
                }
                if open.questions.is_empty() {
                    page.line([dim(t!("No agent is waiting for an answer."))]);
                }
            });
        };
        let is_no = self.answer.as_ref().is_some_and(|it| ["n", "no"].contains(&&*it.trim().to_lowercase()));
        let question = session.write(api::AnswerQuestion { question, answer: self.answer })?;
        let done = match (session.flags.dry_run, self.decline || is_no && question.write.is_some()) {
            (true, true) => t!("Would decline:"),
            (true, false) => t!("Would answer:"),
            (false, true) => t!("Declined:"),
            (false, false) => t!("Answered:"),
        };
        session.answer(&question, |page| page.line([strong(done), plain(&question.text)]))
    }
}
