use crate::arguments::{InProject, examples};
use crate::ask;
use crate::print::{Page, accent, access, dim, good, plain, short, strong};
use crate::session::{Done, Session};
use clap::Args;
use skillyard_core::api;
use std::path::PathBuf;

#[derive(Args)]
#[command(after_help = examples(&["approve", "approve deploy", "approve --given", "approve --unattended"]))]
pub struct Approve {
    /// The skills whose waiting versions to approve; without any, list what waits
    #[arg(value_name = "NAME", group = "what")]
    skills: Vec<String>,
    /// Only for this project [default: wherever it waits]
    #[arg(long, value_name = "DIR", requires = "what")]
    project: Option<PathBuf>,
    /// List the approvals that you gave
    #[arg(long, conflicts_with = "skills")]
    given: bool,
    /// Let the project's skills that write, at their present versions, work in `run --unattended`
    #[arg(long, group = "what", conflicts_with = "given")]
    unattended: bool,
    /// Take that back
    #[arg(long, requires = "unattended")]
    off: bool,
}

impl Approve {
    pub fn run(self, session: &Session) -> Done {
        if self.unattended {
            return unattended(session, InProject { project: self.project }.folder()?, self.off);
        }
        if self.skills.is_empty() {
            return list(session, self.given);
        }
        let mut waiting = Vec::new();
        for skill in self.skills.iter().filter(|_| session.asks()) {
            waiting.extend(session.read(api::ListApprovals { skill: Some(skill.clone()) })?.waiting);
        }
        let consent = if waiting.is_empty() { api::Consent::All } else { ask::for_approval(&waiting)? };
        let outcome =
            session.write_with(api::Approve { skills: self.skills, project: self.project }, consent)?;
        session.changed(&outcome, &outcome, |_| {})
    }
}

fn unattended(session: &Session, project: PathBuf, off: bool) -> Done {
    if off {
        return session.change(api::ApproveUnattended { project, off, seen: None });
    }
    let asked = session.read(api::GetUnattended { project: project.clone() })?;
    if session.asks() && !asked.approved {
        Page::stderr().with(|page| page.unattended(&asked)).print()?;
        ask::confirm(t!("Let these write with nobody watching?"), false)?;
    }
    let seen = Some(asked.skills.iter().map(|skill| skill.tree.clone()).collect());
    let outcome = session.write(api::ApproveUnattended { project, off, seen })?;
    session.changed(&outcome, &outcome, |page| page.indented(|page| page.unattended(&asked)))
}

fn list(session: &Session, given: bool) -> Done {
    let approvals = session.read(api::ListApprovals::default())?;
    session.answer(&approvals, |page| match approvals.waiting.first() {
        _ if given && approvals.given.is_empty() => page.line([dim(t!("No skill has needed approval."))]),
        _ if given => page.table(approvals.given.iter().map(
            |api::Approval { name, project, version, rights, .. }| {
                let asked = [&rights.tools[..], &rights.required_tools, &rights.connects].concat().join(", ");
                let place = project.as_deref().map_or(t!("anywhere").into(), short);
                [strong(name), accent(version), plain(place), plain(access(rights.access)), dim(asked)]
            },
        )),
        Some(first) => {
            page.approval_requests(&approvals.waiting);
            page.next(t!("Approve one:"), &["approve", &first.name]);
        }
        None => page.line([good("✓"), plain(t!("Nothing waits for approval"))]),
    })
}
