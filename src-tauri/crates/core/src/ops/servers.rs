//! Adding, approving and checking MCP servers.

use crate::api::{
    self, Access, Actor, ApprovalRequest, Consent, Outcome, Problem, Server, ServerReview, ServerSaved,
    Servers, Wording,
};
use crate::catalog::DRAFT;
use crate::files::Listing;
use crate::folders::{Scopes, Target};
use crate::rights::{NEEDS_APPROVAL, needs_approval};
use crate::servers::{self, Definition, SERVER_FILE, ServerApproval, server_name};
use crate::state::{Category, Draft, Entry, Head, Install};
use crate::write::Transaction;
use crate::{Call, Result, Yard};
use skillyard_skill::{Field, FieldValue, SKILL_FILE, set_field};
use std::collections::BTreeSet;

const USUAL_CATEGORY: &str = "integrations";

/// By default the latest version.
fn find(yard: &Yard, skill: &str, version: Option<&str>) -> Result<(Entry, Target, Definition)> {
    let entry = yard.find(skill)?;
    let target = match version {
        Some(DRAFT) => Target::Draft,
        Some(label) => Target::Version(yard.require_version(&entry, label)?.head()),
        None => entry.head.clone().map_or(Target::Draft, Target::Version),
    };
    let Some(definition) = Definition::of(yard, &entry.name, &target)? else {
        let hint = "`skillyard server list` shows those that are.";
        refuse!("not_a_server", "{name} is not an MCP server.", hint, name = entry.name);
    };
    Ok((entry, target, definition))
}

pub fn list(call: &Call, _: api::ListServers) -> Result<Servers> {
    let scopes = Scopes::load(call)?;
    let mut names: BTreeSet<_> = call.state.all::<Install>()?.into_iter().map(|it| it.name).collect();
    names.extend(call.state.all::<ServerApproval>()?.into_iter().map(|it| it.name));
    let (mut servers, mut problems) = (Vec::new(), Vec::new());
    for name in &names {
        match find(call, name, None) {
            Ok((entry, target, it)) => {
                servers.push(servers::server(call, &scopes, &entry.name, target.label(), it, None)?);
            }
            Err(error) if error.problem().code == "invalid_server" => {
                let is_enabled = call.state.get::<Install>(name)?.is_some_and(|install| install.enabled);
                problems.extend(is_enabled.then(|| error.into_problem()));
            }
            Err(_) => {}
        }
    }
    Ok(Servers { servers, problems })
}

pub fn get(call: &Call, request: api::GetServer) -> Result<Server> {
    let (entry, target, definition) = find(call, &request.name, request.version.as_deref())?;
    servers::server(call, &Scopes::load(call)?, &entry.name, target.label(), definition, None)
}

pub fn ping(call: &Call, request: api::PingServer) -> Result<Server> {
    let (Entry { name, .. }, target, definition) = find(call, &request.name, request.version.as_deref())?;
    let mut check = None;
    if definition.is_approved(call, &name)? {
        let listed = servers::list_tools(call, &definition.launch).map(|(_, tools)| tools);
        let listed = listed.as_deref().map_err(Clone::clone);
        check = Some(servers::record_check(call, &name, &definition, listed, call.options.dry_run)?);
    }
    servers::server(call, &Scopes::load(call)?, &name, target.label(), definition, check)
}

pub fn review(call: &Call, request: api::ReviewServer) -> Result<ServerReview> {
    let earlier = request.name.map(|name| find(call, &name, None)).transpose()?;
    let (given, line) = (request.launch.unwrap_or_default(), request.command_line.as_deref());
    let is_whole = line.is_some() || given.url.is_some() || !given.command.is_empty();
    let launch = match earlier.as_ref().filter(|_| !is_whole) {
        Some((entry, _, it)) if it.is_approved(call, &entry.name)? => {
            servers::amended_launch(it.launch.clone(), given, request.not_secret)?
        }
        Some((entry, target, _)) => return Err(servers::not_approved(&entry.name, target.label()).into()),
        None => servers::checked_launch(&call.config, given, line, request.not_secret)?,
    };
    let (declared, listed) = servers::list_tools(call, &launch)?;
    if listed.is_empty() {
        let hint = "Skillyard passes on tools only, and no prompts or resources.";
        refuse!("no_tools", "{server} has no tools.", hint, server = launch.label());
    }
    if let Some((entry, _, definition)) = earlier.as_ref().filter(|(.., it)| it.launch == launch) {
        servers::record_check(call, &entry.name, definition, Ok(&listed), call.options.dry_run)?;
    }
    let tools = servers::review_tools(&listed, earlier.as_ref().map(|(.., definition)| definition));
    let id = call.repo.write(Definition::new(launch.clone(), listed).text().as_bytes(), false)?.id;
    call.repo.shelve(&id)?;
    Ok(ServerReview {
        tools,
        name: earlier.map_or_else(|| servers::suggested_name(&declared), |(entry, ..)| entry.name),
        id,
        launch,
    })
}

/// What a review saw, with only the chosen tools.
fn chosen(yard: &Yard, name: &str, review: &str, tools: &[String]) -> Result<Definition> {
    yard.repo.take_up(Some(review))?;
    let Some(mut definition) =
        yard.repo.read(review).ok().and_then(|it| Definition::parse(name, &it).ok()?)
    else {
        refuse!("unknown_review", "That list of tools is no longer at hand.", "List the tools again.");
    };
    let all: Vec<_> = definition.tools.iter().map(|tool| tool.name().to_owned()).collect();
    if let Some(tool) = tools.iter().find(|tool| !all.contains(tool)) {
        let message = "The server has no tool called \"{tool}\".";
        refuse!("unknown_tool", message, "It has {tools}.", tool = tool, tools = all.join(", "));
    }
    if tools.is_empty() {
        refuse!("nothing_chosen", "No tool was chosen.", "Choose from {tools}.", tools = all.join(", "));
    }
    definition.tools.retain(|tool| tools.iter().any(|it| it == tool.name()));
    definition.declined = all.into_iter().filter(|it| !tools.contains(it)).collect();
    Ok(definition)
}

fn with_files(yard: &Yard, mut files: Listing, text: &str, definition: &Definition) -> Result<Listing> {
    files.insert(SKILL_FILE.to_owned(), yard.repo.write(text.as_bytes(), false)?);
    files.insert(SERVER_FILE.to_owned(), yard.repo.write(definition.text().as_bytes(), false)?);
    Ok(files)
}

impl Transaction<'_> {
    fn approve_server(&mut self, name: &str, definition: &Definition) -> Result<()> {
        definition.launch.validate()?;
        self.put(&ServerApproval { name: server_name(name)?, digest: definition.digest() })
    }

    /// In the window, tools are chosen only in a dialog that shows their rights and asks for approval.
    fn require_consent(&self, asked: ApprovalRequest) -> Result<()> {
        let is_given = match &self.consent {
            Consent::All => true,
            Consent::Trees(trees) => trees.contains(&asked.tree),
            Consent::None | Consent::FirstUse => false,
        };
        if is_given || self.config.actor == Actor::Window {
            return Ok(());
        }
        let (name, message) = (asked.name.clone(), "These tools give {name} more rights than you approved.");
        let Problem { fixes, details, .. } = needs_approval(asked);
        let refusal = problem!(NEEDS_APPROVAL, message, "Nothing was changed.", name = name).about(&name);
        Err(Problem { fixes, details, ..refusal }.into())
    }

    /// The review has just shown that the server is ready.
    fn commit_server(
        mut self,
        entry: Entry,
        definition: &Definition,
        wording: Wording,
    ) -> Result<ServerSaved> {
        let (name, target) = (entry.name, entry.head.map_or(Target::Draft, Target::Version));
        self.approve_server(&name, definition)?;
        servers::record_check(&self, &name, definition, Ok(&definition.tools), self.is_dry_run())?;
        let version = target.label().to_owned();
        let outcome = self.commit(wording.with("name", &name).with("version", &version))?;
        Ok(ServerSaved { name, version, outcome })
    }
}

pub fn add(call: &Call, request: api::AddServer) -> Result<ServerSaved> {
    let name = server_name(&request.name)?;
    let definition = chosen(call, &name, &request.review, &request.tools)?;
    let mut text = servers::described(&name, &definition, None)?;
    let category = request.category.map(|it| it.trim().to_lowercase()).filter(|it| !it.is_empty());
    text =
        set_field(&text, Field::Category, &FieldValue::Text(category.unwrap_or(USUAL_CATEGORY.to_owned())))?;
    if !request.description.trim().is_empty() {
        text =
            set_field(&text, Field::Description, &FieldValue::Text(request.description.trim().to_owned()))?;
    }
    let tree = call.repo.write_tree(&with_files(call, Listing::new(), &text, &definition)?)?;

    let mut transaction = call.begin()?;
    if transaction.holder(&name)?.is_some() {
        refuse!("name_in_use", "The Library has a skill called {name}.", "Choose another name.", name = name);
    }
    transaction.delete::<Category>(&name)?;
    let entry = transaction.add_own_version(&name, &tree, "Approved the server's tools.", None)?;
    transaction.put(&Install::new(&entry, !request.no_global))?;
    transaction.commit_server(entry, &definition, wording!("Added the MCP server {name}"))
}

pub fn update(call: &Call, request: api::UpdateServer) -> Result<ServerSaved> {
    let mut transaction = call.begin()?;
    let (entry, _, earlier) = find(&transaction, &request.name, None)?;
    let name = &entry.name;
    let Some(latest) = entry.tree() else {
        refuse!("not_published", "{name} is only a draft.", "Publish it first.", name = name);
    };
    let definition = chosen(call, name, &request.review, &request.tools)?;
    let declined = |it: &Definition| it.declined.iter().cloned().collect::<BTreeSet<_>>();
    let is_same = definition.launch == earlier.launch
        && declined(&definition).is_subset(&declined(&earlier))
        && definition.tools.len() == earlier.tools.len()
        && definition.tools.iter().all(|tool| earlier.tools.contains(tool));
    if is_same {
        return transaction.commit_server(entry, &earlier, wording!("The tools of {name} are as approved"));
    }
    let rewritten = |files: Listing| {
        let text =
            files.get(SKILL_FILE).map(|blob| call.repo.read(&blob.id)).transpose()?.unwrap_or_default();
        let text = servers::described(name, &definition, Some((&String::from_utf8_lossy(&text), &earlier)))?;
        with_files(call, files, &text, &definition)
    };
    let tree = call.repo.write_tree(&rewritten(call.repo.listing(latest)?)?)?;
    // Otherwise its next publish would bring the old tools back.
    if transaction.state.get::<Draft>(name)?.is_some() {
        let before = transaction.draft_files(name)?;
        transaction.change_draft(name, &before, &rewritten(before.clone())?);
    }
    let head = Head { label: transaction.next_number(name)?.to_string(), tree: tree.clone() };
    let mut asked = call.request(name, &head, None)?;
    let stronger = servers::stronger_tools(name, &earlier, &definition);
    // The review showed what this version adds, and not whatever else an unapproved header may ask for.
    let was_approved = call.asks_for_more(name, latest)?.is_none();
    if !stronger.is_empty() || was_approved && asked.more.is_some() {
        if !stronger.is_empty() {
            // A header does not say which of its tools write.
            let more = asked.more.get_or_insert_default();
            more.access = Some(Access::Write);
            more.required_tools.retain(|tool| !stronger.contains(tool));
            more.required_tools.extend(stronger);
        }
        transaction.require_consent(asked)?;
        if was_approved {
            transaction.consent = Consent::Trees(vec![tree.clone()]);
            transaction.approve(name, &head, &None)?;
        }
    }
    let base = transaction.own_version(name)?.map_or_else(|| entry.as_base(), |own| own.base);
    let entry = transaction.add_own_version(name, &tree, &servers::notes(&earlier, &definition), base)?;
    transaction.commit_server(
        entry,
        &definition,
        wording!("Approved the tools of {name} as version {version}"),
    )
}

pub fn approve(call: &Call, request: api::ApproveServer) -> Result<Outcome> {
    let mut transaction = call.begin()?;
    let (Entry { name, .. }, target, definition) =
        find(&transaction, &request.name, request.version.as_deref())?;
    if request.digest.is_some_and(|seen| seen != definition.digest()) {
        refuse!("server_changed", "{name} changed after you looked at it.", "Look at it again.", name = name);
    }
    transaction.approve_server(&name, &definition)?;
    transaction.commit(wording!(
        "Approved the MCP server in version {version} of {name}",
        name = name,
        version = target.label()
    ))
}
