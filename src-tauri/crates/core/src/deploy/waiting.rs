//! The versions that wait for approval, and how they are told of.

use crate::Result;
use crate::api::{self, Access, ApprovalRequest, Code, Finding, FixKind, MoreRights, Problem, Rights};
use crate::deploy::folders::Scopes;
use crate::deploy::folders::wanted::versions;
use crate::library::Library;
use crate::library::locks::latest;
use crate::library::rights::{self, accepted};
use crate::storage::state::{Deferred, Scope, VersionRef};

/// Those that a scope is without, and with `moves` also those that a project would move to.
pub fn waiting(library: &Library, scopes: &Scopes, name: &str, moves: bool) -> Result<Vec<ApprovalRequest>> {
    let mut requests = Vec::<ApprovalRequest>::new();
    for assignment in versions(library, scopes, name)? {
        let next = match (assignment.held, &assignment.scope) {
            (None, Some(project)) if moves && assignment.target.is_some() => {
                let locked = scopes.manifest(project).and_then(|manifest| manifest.locked(name));
                latest::deferred(library, project, name, locked)?.map(|Deferred { to, .. }| to)
            }
            (held, _) => held,
        };
        let Some(version) = next else { continue };
        if rights::is_approved(library, name, &version.tree, &assignment.scope)? {
            continue;
        }
        match requests.iter_mut().find(|request| request.tree == version.tree) {
            Some(request) => request.projects.extend(assignment.scope),
            None => requests.push(request(library, name, &version, assignment.scope)?),
        }
    }
    Ok(requests)
}

pub fn request(library: &Library, name: &str, version: &VersionRef, scope: Scope) -> Result<ApprovalRequest> {
    Ok(ApprovalRequest {
        name: name.to_owned(),
        version: version.label.clone(),
        tree: version.tree.clone(),
        rights: rights::rights(library, name, &version.tree)?,
        scripts: rights::asked(library, name, &version.tree)?.scripts,
        more: rights::asks_for_more(library, name, &version.tree)?,
        findings: accepted::findings_beyond(
            library,
            name,
            &version.tree,
            &accepted::accepted(library, name)?.findings,
        )?,
        global: scope.is_none(),
        projects: Vec::from_iter(scope),
    })
}

/// One line for each kind of right.
fn listed(rights: &MoreRights) -> Vec<Problem> {
    let access = rights.access.and_then(|access| match access {
        Access::Write => Some(problem!(Code::Access, "It says that it changes files or accounts.", "")),
        Access::MayWrite => {
            Some(problem!(Code::Access, "Its scripts or tools may change files or accounts.", ""))
        }
        Access::Read => None,
    });
    let lists = [
        (Code::Tools, phrase!("It may use, without the agent asking: {list}."), &rights.tools[..]),
        (Code::RequiredTools, phrase!("It needs the tools {list}."), &rights.required_tools),
        (Code::Connects, phrase!("It uses the connections {list}."), &rights.connects),
        (Code::Scripts, phrase!("It has the scripts {list}."), &rights.scripts),
    ];
    let lists = lists.into_iter().filter(|(.., list)| !list.is_empty());
    let lists = lists.map(|(code, message, list)| problem!(code, message, "", list = list.join(", ")));
    access.into_iter().chain(lists).map(Problem::note).collect()
}

/// A finding in words, with the flagged text as its hint.
pub fn told(finding: &Finding) -> Problem {
    let (code, message) = match finding.rule.as_str() {
        "hidden_characters" => (
            Code::HiddenCharacters,
            phrase!("Line {line} of {path} has invisible or direction-changing characters."),
        ),
        "piped_download" => {
            (Code::PipedDownload, phrase!("Line {line} of {path} pipes a download to a shell."))
        }
        "credential_read" => {
            (Code::CredentialRead, phrase!("Line {line} of {path} reads a credential file."))
        }
        _ => (Code::EncodedBlob, phrase!("Line {line} of {path} has long encoded text.")),
    };
    let Finding { path, line, excerpt, .. } = finding;
    problem!(code, message, "{hint}", line = line, path = path, hint = excerpt.trim()).note()
}

pub fn version_in(request: &ApprovalRequest) -> VersionRef {
    VersionRef { label: request.version.clone(), tree: request.tree.clone() }
}

/// All that it asks for is approved, but not for this project.
pub fn is_first_use(request: &ApprovalRequest) -> bool {
    request.more.is_none() && request.findings.is_empty()
}

/// What is new about it, in words.
pub fn details_of(request: &ApprovalRequest) -> Vec<Problem> {
    let scripts = request.scripts.clone();
    let rights = match request.more.clone() {
        Some(more) if more.access.is_some() => MoreRights { scripts, ..more },
        Some(more) => more,
        None if request.findings.is_empty() => {
            let Rights { access, tools, required_tools, connects } = request.rights.clone();
            MoreRights { access: Some(access), tools, required_tools, connects, scripts }
        }
        None => MoreRights::default(),
    };
    listed(&rights).into_iter().chain(request.findings.iter().map(told)).collect()
}

pub fn needs_approval(request: ApprovalRequest) -> Problem {
    let message = match request.more {
        Some(_) => phrase!("Version {version} of {name} asks for more than you approved, so it waits."),
        None if is_first_use(&request) => {
            phrase!("{name} changes files or accounts, so a project gets it only with your approval.")
        }
        None => phrase!("Version {version} of {name} has flagged lines that you have not seen, so it waits."),
    };
    let hint = phrase!("The agent, not Skillyard, enforces permissions as it runs.");
    let name = request.name.clone();
    let project = request.projects.first().filter(|_| is_first_use(&request) && request.projects.len() == 1);
    let approve = api::Approve { skills: vec![name.clone()], project: project.cloned() };
    let mut problem = problem!(Code::NeedsApproval, message, hint, name = name, version = request.version)
        .about(&name)
        .with_details(details_of(&request))
        .with_fix(FixKind::Approve, approve);
    problem.fixes.iter_mut().for_each(|fix| fix.approves = vec![request.clone()]);
    problem
}
