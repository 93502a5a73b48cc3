//! Shows at the terminal what a running agent asks, and takes the answer to a write there.

use crate::child;
use crate::print::{dim, strong};
use crate::session::Session;
use crate::terminal::at_terminal;
use skillyard_core::api::{self, Question};
use std::collections::BTreeSet;
use std::io;
use std::sync::mpsc::{Receiver, channel};

pub struct Attendant<'a> {
    session: &'a Session,
    told: BTreeSet<i64>,
    /// The write that the next line answers.
    prompted: Option<i64>,
    lines: Option<Receiver<String>>,
}

impl<'a> Attendant<'a> {
    pub fn new(session: &'a Session) -> Self {
        Self { session, told: BTreeSet::new(), prompted: None, lines: None }
    }

    /// It must not block, since its caller keeps the time. `is_headless` if the agent leaves the terminal to us.
    pub fn look(&mut self, run: i64, is_headless: bool) {
        let takes_answers = is_headless && at_terminal() && !self.session.flags.json && child::is_in_front();
        if takes_answers {
            self.take_line();
        }
        let mut open =
            self.session.yard.run(api::ListQuestions {}).map(|it| it.questions).unwrap_or_default();
        open.retain(|question| question.run == run);
        if self.prompted.take_if(|id| open.iter().all(|question| question.id != *id)).is_some() {
            self.session.aside(|page| page.line([dim(t!("The agent no longer waits for that answer."))]));
        }
        for question in open.iter().filter(|_| child::is_free()) {
            if question.write.is_some() && takes_answers {
                self.prompt(question);
            } else if self.told.insert(question.id) {
                self.session.aside(|page| page.question(question));
            }
        }
    }

    /// One at a time, so that it is clear which one a yes is for.
    fn prompt(&mut self, question: &Question) {
        if self.prompted.is_none() {
            self.prompted = Some(question.id);
            self.lines.iter().flat_map(Receiver::try_iter).for_each(drop);
            self.session.aside(|page| {
                page.question(question);
                page.line([strong(t!("Allow it? Type y, n, or the changed arguments as JSON on one line."))]);
            });
        }
    }

    /// What is typed while nothing is asked answers nothing.
    fn take_line(&mut self) {
        let lines = self.lines.get_or_insert_with(|| {
            let (sender, lines) = channel();
            std::thread::spawn(move || {
                io::stdin().lines().map_while(Result::ok).try_for_each(|it| sender.send(it))
            });
            lines
        });
        let Some((question, line)) = self.prompted.zip(lines.try_iter().next()) else { return };
        let answer = Some(line).filter(|line| !line.trim().is_empty());
        match self.session.yard.run(api::AnswerQuestion { question, answer }) {
            Ok(_) => self.prompted = None,
            Err(error) => self.session.aside(|page| page.problem(error.problem())),
        }
    }
}
