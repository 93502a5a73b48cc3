//! Adding, approving and checking MCP servers.

use super::{contact, launch, skill, views};
use crate::Result;
use crate::api::{
    self, Access, Actor, ApprovalRequest, Code, Consent, Outcome, Problem, Server, ServerReview, ServerSaved,
    Servers, Wording,
};
use crate::deploy::folders::Scopes;
use crate::deploy::folders::wanted::Target;
use crate::deploy::servers::{Definition, SERVER_FILE, ServerApproval, launches, notices, server_name};
use crate::deploy::waiting::{self, needs_approval};
use crate::library::{DRAFT, Library, numbering, rights};
use crate::storage::files::Listing;
use crate::storage::state::{Category, Draft, Install, SkillRecord, VersionRef};
use crate::write::{Call, Transaction, approvals, versions};
use skillyard_skill::{Field, FieldValue, SKILL_FILE, set_field};
use std::collections::BTreeSet;

const USUAL_CATEGORY: &str = "integrations";

/// By default the latest version.
fn find(library: &Library, skill: &str, version: Option<&str>) -> Result<(SkillRecord, Target, Definition)> {
    let entry = library.find(skill)?;
    let target = match version {
        Some(DRAFT) => Target::Draft,
        Some(label) => Target::Version(library.require_version(&entry, label)?.head()),
        None => entry.head.clone().map_or(Target::Draft, Target::Version),
    };
    let Some(definition) = Definition::of(library, &entry.name, &target)? else {
        let hint = phrase!("`skillyard server list` shows those that are.");
        refuse!(Code::NotAServer, "{name} is not an MCP server.", hint, name = entry.name);
    };
    Ok((entry, target, definition))
}

pub fn list(call: &Call, _: api::ListServers) -> Result<Servers> {
    let library = call.library();
    let scopes = Scopes::load(library)?;
    let mut names: BTreeSet<_> = library.state.all::<Install>()?.into_iter().map(|it| it.name).collect();
    names.extend(library.state.all::<ServerApproval>()?.into_iter().map(|it| it.name));
    let mut servers = Vec::new();
    let mut problems = Vec::new();
    for name in &names {
        match find(library, name, None) {
            Ok((entry, target, it)) => {
                servers.push(views::server(library, &scopes, &entry.name, target.label(), it, None)?);
            }
            Err(error) if error.problem().code == Code::InvalidServer => {
                let is_enabled = library.state.get::<Install>(name)?.is_some_and(|install| install.enabled);
                problems.extend(is_enabled.then(|| error.into_problem()));
            }
            Err(_) => {}
        }
    }
    Ok(Servers { servers, problems })
}

pub fn get(call: &Call, request: api::GetServer) -> Result<Server> {
    let library = call.library();
    let (entry, target, definition) = find(library, &request.name, request.version.as_deref())?;
    views::server(library, &Scopes::load(library)?, &entry.name, target.label(), definition, None)
}

pub fn ping(call: &Call, request: api::PingServer) -> Result<Server> {
    let library = call.library();
    let (SkillRecord { name, .. }, target, definition) =
        find(library, &request.name, request.version.as_deref())?;
    let mut check = None;
    if definition.is_approved(library, &name)? {
        let listed = contact::list_tools(call, &definition.launch).map(|(_, tools)| tools);
        let listed = listed.as_deref().map_err(Clone::clone);
        check = Some(contact::record_check(library, &name, &definition, listed, call.options.dry_run)?);
    }
    views::server(library, &Scopes::load(library)?, &name, target.label(), definition, check)
}

pub fn review(call: &Call, request: api::ReviewServer) -> Result<ServerReview> {
    let library = call.library();
    let earlier = request.name.map(|name| find(library, &name, None)).transpose()?;
    let given = request.launch.unwrap_or_default();
    let line = request.command_line.as_deref();
    let is_whole = line.is_some() || given.url.is_some() || !given.command.is_empty();
    let launch = match earlier.as_ref().filter(|_| !is_whole) {
        Some((entry, _, it)) if it.is_approved(library, &entry.name)? => {
            launch::amended_launch(it.launch.clone(), given, request.not_secret)?
        }
        Some((entry, target, _)) => return Err(notices::not_approved(&entry.name, target.label()).into()),
        None => launch::checked_launch(&library.config, given, line, request.not_secret)?,
    };
    let (declared, listed) = contact::list_tools(call, &launch)?;
    if listed.is_empty() {
        let hint = phrase!("Skillyard passes on tools only, and no prompts or resources.");
        refuse!(Code::NoTools, "{server} has no tools.", hint, server = launches::label_of(&launch));
    }
    if let Some((entry, _, definition)) = earlier.as_ref().filter(|(.., it)| it.launch == launch) {
        contact::record_check(library, &entry.name, definition, Ok(&listed), call.options.dry_run)?;
    }
    let tools = views::review_tools(&listed, earlier.as_ref().map(|(.., definition)| definition));
    let id = library.repo.write(Definition::new(launch.clone(), listed).text().as_bytes(), false)?.id;
    library.repo.shelve(&id)?;
    Ok(ServerReview {
        tools,
        name: earlier.map_or_else(|| skill::suggested_name(&declared), |(entry, ..)| entry.name),
        id,
        launch,
    })
}

/// What a review saw, with only the chosen tools.
fn chosen(library: &Library, name: &str, review: &str, tools: &[String]) -> Result<Definition> {
    library.repo.take_up(Some(review))?;
    let Some(mut definition) =
        library.repo.read(review).ok().and_then(|it| Definition::parse(name, &it).ok()?)
    else {
        refuse!(Code::UnknownReview, "That list of tools has expired.", "List the tools again.");
    };
    let all: Vec<_> = definition.tools.iter().map(|tool| tool.name().to_owned()).collect();
    if let Some(tool) = tools.iter().find(|tool| !all.contains(tool)) {
        let message = phrase!("The server has no tool called \"{tool}\".");
        refuse!(Code::UnknownTool, message, "It has {tools}.", tool = tool, tools = all.join(", "));
    }
    if tools.is_empty() {
        refuse!(Code::NothingChosen, "No tool was chosen.", "Choose from {tools}.", tools = all.join(", "));
    }
    definition.tools.retain(|tool| tools.iter().any(|it| it == tool.name()));
    definition.declined = all.into_iter().filter(|it| !tools.contains(it)).collect();
    Ok(definition)
}

fn with_files(library: &Library, mut files: Listing, text: &str, definition: &Definition) -> Result<Listing> {
    files.insert(SKILL_FILE.to_owned(), library.repo.write(text.as_bytes(), false)?);
    files.insert(SERVER_FILE.to_owned(), library.repo.write(definition.text().as_bytes(), false)?);
    Ok(files)
}

fn approve_server(transaction: &mut Transaction, name: &str, definition: &Definition) -> Result<()> {
    launches::validate(&definition.launch)?;
    transaction.put(&ServerApproval { name: server_name(name)?, digest: definition.digest() })
}

/// In the window, tools are chosen only in a dialog that shows their rights and asks for approval.
fn require_consent(transaction: &Transaction, asked: ApprovalRequest) -> Result<()> {
    let is_given = match &transaction.consent {
        Consent::All => true,
        Consent::Trees(trees) => trees.contains(&asked.tree),
        Consent::None | Consent::FirstUse => false,
    };
    if is_given || transaction.library().config.actor == Actor::Window {
        return Ok(());
    }
    let (name, message) =
        (asked.name.clone(), phrase!("These tools give {name} more rights than you approved."));
    let Problem { fixes, details, .. } = needs_approval(asked);
    let refusal = problem!(Code::NeedsApproval, message, "Nothing was changed.", name = name).about(&name);
    Err(Problem { fixes, details, ..refusal }.into())
}

/// The review has just shown that the server is ready.
fn commit_server(
    mut transaction: Transaction,
    entry: SkillRecord,
    definition: &Definition,
    wording: Wording,
) -> Result<ServerSaved> {
    let name = entry.name;
    let target = entry.head.map_or(Target::Draft, Target::Version);
    approve_server(&mut transaction, &name, definition)?;
    contact::record_check(
        transaction.library(),
        &name,
        definition,
        Ok(&definition.tools),
        transaction.is_dry_run(),
    )?;
    let version = target.label().to_owned();
    let outcome = transaction.commit(wording.with("name", &name).with("version", &version))?;
    Ok(ServerSaved { name, version, outcome })
}

pub fn add(call: &Call, request: api::AddServer) -> Result<ServerSaved> {
    let library = call.library();
    let name = server_name(&request.name)?;
    let definition = chosen(library, &name, &request.review, &request.tools)?;
    let mut text = skill::described(&name, &definition, None)?;
    let category = request.category.map(|it| it.trim().to_lowercase()).filter(|it| !it.is_empty());
    text =
        set_field(&text, Field::Category, &FieldValue::Text(category.unwrap_or(USUAL_CATEGORY.to_owned())))?;
    if !request.description.trim().is_empty() {
        text =
            set_field(&text, Field::Description, &FieldValue::Text(request.description.trim().to_owned()))?;
    }
    let tree = library.repo.write_tree(&with_files(library, Listing::new(), &text, &definition)?)?;

    let mut transaction = call.begin()?;
    if library.active_skill(&name)?.is_some() {
        refuse!(
            Code::NameInUse,
            "The Library has a skill called {name}.",
            "Choose another name.",
            name = name
        );
    }
    transaction.delete::<Category>(&name)?;
    let entry =
        versions::add_own_version(&mut transaction, &name, &tree, "Approved the server's tools.", None)?;
    transaction.put(&Install::new(&entry, !request.no_global))?;
    commit_server(transaction, entry, &definition, wording!("Added the MCP server {name}"))
}

pub fn update(call: &Call, request: api::UpdateServer) -> Result<ServerSaved> {
    let library = call.library();
    let mut transaction = call.begin()?;
    let (entry, _, earlier) = find(library, &request.name, None)?;
    let name = &entry.name;
    let Some(latest) = entry.tree() else {
        refuse!(Code::NotPublished, "{name} is only a draft.", "Publish it first.", name = name);
    };
    let definition = chosen(library, name, &request.review, &request.tools)?;
    let declined = |it: &Definition| it.declined.iter().cloned().collect::<BTreeSet<_>>();
    let is_same = definition.launch == earlier.launch
        && declined(&definition).is_subset(&declined(&earlier))
        && definition.tools.len() == earlier.tools.len()
        && definition.tools.iter().all(|tool| earlier.tools.contains(tool));
    if is_same {
        return commit_server(transaction, entry, &earlier, wording!("The tools of {name} are as approved"));
    }
    let rewritten = |files: Listing| {
        let text =
            files.get(SKILL_FILE).map(|blob| library.repo.read(&blob.id)).transpose()?.unwrap_or_default();
        let text = skill::described(name, &definition, Some((&String::from_utf8_lossy(&text), &earlier)))?;
        with_files(library, files, &text, &definition)
    };
    let tree = library.repo.write_tree(&rewritten(library.repo.listing(latest)?)?)?;
    // Otherwise its next publish would bring the old tools back.
    if library.state.get::<Draft>(name)?.is_some() {
        let before = transaction.draft_files(name)?;
        transaction.change_draft(name, &before, &rewritten(before.clone())?);
    }
    let head = VersionRef { label: numbering::next_number(library, name)?.to_string(), tree: tree.clone() };
    let mut asked = waiting::request(library, name, &head, None)?;
    let stronger = skill::stronger_tools(name, &earlier, &definition);
    // The review showed what this version adds, and not whatever else an unapproved header may ask for.
    let was_approved = rights::asks_for_more(library, name, latest)?.is_none();
    if !stronger.is_empty() || was_approved && asked.more.is_some() {
        if !stronger.is_empty() {
            // A header does not say which of its tools write.
            let more = asked.more.get_or_insert_default();
            more.access = Some(Access::Write);
            more.required_tools.retain(|tool| !stronger.contains(tool));
            more.required_tools.extend(stronger);
        }
        require_consent(&transaction, asked)?;
        if was_approved {
            transaction.consent = Consent::Trees(vec![tree.clone()]);
            approvals::approve(&mut transaction, name, &head, &None)?;
        }
    }
    let base = library.leading_version(name)?.map_or_else(|| entry.as_base(), |own| own.base);
    let entry =
        versions::add_own_version(&mut transaction, name, &tree, &skill::notes(&earlier, &definition), base)?;
    commit_server(
        transaction,
        entry,
        &definition,
        wording!("Approved the tools of {name} as version {version}"),
    )
}

pub fn approve(call: &Call, request: api::ApproveServer) -> Result<Outcome> {
    let mut transaction = call.begin()?;
    let (SkillRecord { name, .. }, target, definition) =
        find(transaction.library(), &request.name, request.version.as_deref())?;
    if request.digest.is_some_and(|seen| seen != definition.digest()) {
        refuse!(
            Code::ServerChanged,
            "{name} changed after you looked at it.",
            "Look at it again.",
            name = name
        );
    }
    approve_server(&mut transaction, &name, &definition)?;
    transaction.commit(wording!(
        "Approved the MCP server in version {version} of {name}",
        name = name,
        version = target.label()
    ))
}
