//! What skills may do.

use super::Page;
use super::text::*;
use skillyard_core::api::{Access, ApprovalRequest};

pub fn access(access: Access) -> &'static str {
    match access {
        Access::Read => "reads",
        Access::MayWrite => "may write",
        Access::Write => "writes",
    }
}

impl Page {
    pub fn approval_requests(&mut self, requests: &[ApprovalRequest]) {
        for request in requests {
            let why = match request.more {
                Some(_) => "asks for more than you approved",
                None if request.findings.is_empty() => "is new to the project",
                None => "is flagged",
            };
            self.line([strong(&request.name), accent(&request.version), warn(why)]);
            self.indented(|page| {
                page.facts(facts(request));
                page.hints(&[("", request.findings.clone())]);
            });
            self.gap();
        }
        self.line([dim("The agent, not Skillyard, enforces permissions as it runs.")]);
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
    let marked = |text: &str, is_new: bool| if is_new { format!("{text} (new)") } else { text.to_owned() };
    let list = |all: &[String], new: Option<&Vec<String>>| {
        all.iter()
            .map(|item| marked(item, new.is_some_and(|new| new.contains(item))))
            .collect::<Vec<_>>()
            .join(", ")
    };
    let more = more.as_ref();
    let scopes = global.then(|| "global".to_owned()).into_iter().chain(projects.iter().map(|it| short(it)));
    [
        ("Access", marked(access(rights.access), more.is_some_and(|more| more.access.is_some()))),
        ("Allowed tools", list(&rights.tools, more.map(|more| &more.tools))),
        ("Required tools", list(&rights.required_tools, more.map(|more| &more.required_tools))),
        ("Connections", list(&rights.connects, more.map(|more| &more.connects))),
        ("Scripts", list(scripts, more.map(|more| &more.scripts))),
        ("For", scopes.collect::<Vec<_>>().join(", ")),
    ]
}
