//! What skills may do.

use super::Page;
use super::text::*;
use skillyard_core::api::{Access, ApprovalRequest};

pub fn access(access: Access) -> &'static str {
    match access {
        Access::Read => t!("reads"),
        Access::MayWrite => t!("may write"),
        Access::Write => t!("writes"),
    }
}

impl Page {
    pub fn approval_requests(&mut self, requests: &[ApprovalRequest]) {
        for request in requests {
            let why = match request.more {
                Some(_) => t!("{subject} asks for more than you approved"),
                None if request.findings.is_empty() => t!("{subject} is new to the project"),
                None => t!("{subject} is flagged"),
            };
            self.line(sentence(why, warn, strong(format!("{} {}", request.name, request.version))));
            self.indented(|page| {
                page.facts(facts(request));
                page.hints(&[("", request.findings.clone())]);
            });
            self.gap();
        }
        self.line([dim(t!("The agent, not Skillyard, enforces permissions as it runs."))]);
    }

    /// Going ahead approves these versions, so any rights that they wait for are shown too.
    pub fn flagged(&mut self, requests: &[ApprovalRequest]) {
        if requests.iter().any(|request| request.more.is_some() || !request.projects.is_empty()) {
            return self.approval_requests(requests);
        }
        self.hints(&Vec::from_iter(requests.iter().map(|it| (it.name.as_str(), it.findings.clone()))));
    }
}

fn facts(
    ApprovalRequest { rights, more, scripts, global, projects, .. }: &ApprovalRequest,
) -> [(&'static str, String); 6] {
    let marked = |text: &str, is_new: bool| if is_new { t!("{text} (new)", text) } else { text.to_owned() };
    let list = |all: &[String], new: Option<&Vec<String>>| {
        all.iter()
            .map(|item| marked(item, new.is_some_and(|new| new.contains(item))))
            .collect::<Vec<_>>()
            .join(", ")
    };
    let more = more.as_ref();
    let scopes =
        global.then(|| t!("all projects").to_owned()).into_iter().chain(projects.iter().map(|it| short(it)));
    [
        (t!("Access"), marked(access(rights.access), more.is_some_and(|more| more.access.is_some()))),
        (t!("Allowed tools"), list(&rights.tools, more.map(|more| &more.tools))),
        (t!("Required tools"), list(&rights.required_tools, more.map(|more| &more.required_tools))),
        (t!("Connections"), list(&rights.connects, more.map(|more| &more.connects))),
        (t!("Scripts"), list(scripts, more.map(|more| &more.scripts))),
        (t!("For"), scopes.collect::<Vec<_>>().join(", ")),
    ]
}
