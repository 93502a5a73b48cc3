//! Questions for the person at the terminal. Ask them only if `Session::asks`.

use crate::print::{Page, one_line};
use console::{Term, truncate_str};
use dialoguer::theme::ColorfulTheme;
use dialoguer::{Confirm, Input, MultiSelect, Password, Select};
use skillyard_core::api::{ApprovalRequest, Code, Consent, Problem, Secret};
use skillyard_core::{Error, Result};
use std::io;

/// Fails unless the answer is yes.
pub fn confirm(question: &str, default: bool) -> Result<()> {
    let theme = ColorfulTheme::default();
    let prompt = Confirm::with_theme(&theme).with_prompt(one_line(question)).default(default);
    answered(prompt.interact_opt().map(|answer| answer.filter(|yes| *yes))).map(drop)
}

/// Shows what the versions may do, and fails unless the person approves them.
pub fn for_approval(requests: &[ApprovalRequest]) -> Result<Consent> {
    Page::stderr().with(|page| page.approval_requests(requests)).print()?;
    confirm(t!("Approve?"), false)?;
    Ok(Consent::Trees(requests.iter().map(|request| request.tree.clone()).collect()))
}

/// Shows the findings. Gives whether to take the flagged versions too, and fails if the person cancels.
pub fn about_flagged(requests: &[ApprovalRequest], can_leave_out: bool) -> Result<bool> {
    Page::stderr().with(|page| page.flagged(requests)).print()?;
    despite_findings(t!("Install anyway?"), can_leave_out)
}

/// The same, once the findings are on the screen. Enter alone never takes a flagged version.
pub fn despite_findings(question: &str, can_leave_out: bool) -> Result<bool> {
    if !can_leave_out {
        return confirm(question, false).map(|()| true);
    }
    match one_of(
        question,
        &[t!("No, change nothing"), t!("Go on without the flagged ones"), t!("Yes, the flagged ones too")],
    )? {
        0 => answered(Ok(None)),
        choice => Ok(choice == 2),
    }
}

pub fn one_of(question: &str, choices: &[&str]) -> Result<usize> {
    let theme = ColorfulTheme::default();
    answered(
        Select::with_theme(&theme).with_prompt(one_line(question)).items(choices).default(0).interact_opt(),
    )
}

/// The positions of the chosen ones, of which there is at least one. Each choice starts ticked or not.
pub fn some_of(question: &str, choices: impl Iterator<Item = (String, bool)>) -> Result<Vec<usize>> {
    let chosen = any_of(question, choices)?;
    answered(Ok(Some(chosen).filter(|chosen| !chosen.is_empty())))
}

/// As [`some_of`], but choosing none is an answer too.
pub fn any_of(question: &str, choices: impl Iterator<Item = (String, bool)>) -> Result<Vec<usize>> {
    let theme = ColorfulTheme::default();
    // A choice that wraps would leave lines behind each time the list is drawn again.
    let room = usize::from(Term::stderr().size().1).saturating_sub(4);
    let choices =
        choices.map(|(label, ticked)| (truncate_str(&one_line(&label), room, "…").into_owned(), ticked));
    let prompt = MultiSelect::with_theme(&theme)
        .with_prompt(t!("{question} (space: one, a: all or none, enter: go)", question = one_line(question)))
        .items_checked(choices)
        .report(false);
    answered(prompt.interact_opt())
}

pub fn text(question: &str) -> Result<String> {
    answered(Input::with_theme(&ColorfulTheme::default()).with_prompt(question).interact_text().map(Some))
}

/// What is typed shows as stars. It may be empty.
pub fn secret(question: &str) -> Result<Secret> {
    let theme = ColorfulTheme::default();
    let prompt = Password::with_theme(&theme).with_prompt(one_line(question)).allow_empty_password(true);
    answered(prompt.with_mask('*').interact().map(|text| Some(text.into())))
}

fn answered<T>(answer: dialoguer::Result<Option<T>>) -> Result<T> {
    Term::stderr().show_cursor()?;
    match answer.map_err(io::Error::from) {
        Ok(Some(answer)) => Ok(answer),
        Err(error) if error.kind() != io::ErrorKind::Interrupted => Err(error.into()),
        _ => Err(Error::from(Problem::error(Code::Cancelled, t!("Cancelled."), ""))),
    }
}
