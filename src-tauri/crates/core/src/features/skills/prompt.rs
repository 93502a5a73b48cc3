//! One system prompt from a base and the active skills.

use super::tools;
use crate::Result;
use crate::agents::count_tokens;
use crate::api::{self, Composed, PromptPart};
use crate::deploy::folders::Scopes;
use crate::deploy::folders::wanted::{Target, versions};
use crate::library::{DRAFT, Library, comparing, drafts, manual};
use crate::storage::manifest::split_pin;
use crate::storage::state::{Install, VersionRef};
use crate::write::{Call, serving};
use skillyard_skill::{Manager, Skill};

/// The tree that the global link has, if there is one.
fn global_tree(library: &Library, scopes: &Scopes, name: &str) -> Result<Option<String>> {
    match versions(library, scopes, name)?.into_iter().find(|it| it.scope.is_none()).and_then(|it| it.target)
    {
        Some(Target::Version(version)) => Ok(Some(version.tree)),
        Some(Target::Draft) => drafts::shown_draft_tree(library, name).map(Some),
        None => Ok(None),
    }
}

fn active_skills(call: &Call, activate: Option<Vec<String>>) -> Result<Vec<Skill>> {
    let library = call.library();
    let scopes = Scopes::load(library)?;
    let mut trees = Vec::<(String, String)>::new();
    if let Some(activate) = activate {
        for (skill, label) in activate.iter().map(|typed| split_pin(typed)) {
            let entry = library.find(skill)?;
            let tree = match global_tree(library, &scopes, &entry.name)?
                .filter(|_| label.is_none() && entry.id != skill)
            {
                Some(tree) => tree,
                None => comparing::version_at(library, &entry, label)?.tree,
            };
            if trees.iter().all(|(name, _)| *name != entry.name) {
                trees.push((entry.name, tree));
            }
        }
    } else {
        let manual = manual::names(library)?;
        for Install { name, .. } in
            library.state.all::<Install>()?.into_iter().filter(|it| !manual.contains(&it.name))
        {
            trees.extend(global_tree(library, &scopes, &name)?.map(|tree| (name, tree)));
        }
    }
    for (name, tree) in trees.iter().filter(|_| serving::is_served(call.library())) {
        let label =
            call.library().labelled(name, tree)?.map_or_else(|| DRAFT.to_owned(), |version| version.label);
        serving::require_readable(
            call,
            name,
            &VersionRef { label, tree: tree.clone() },
            skillyard_skill::SKILL_FILE,
        )?;
    }
    library.repo.in_parallel(&trees, |repo, (name, tree)| {
        let unreadable = |problem| api::Problem::from(problem).about(name).at(skillyard_skill::SKILL_FILE);
        Ok(skillyard_skill::read(&repo.skill_file(tree)?, name).map_err(unreadable)?.skill)
    })
}

pub fn compose(call: &Call, request: api::Compose) -> Result<Composed> {
    let library = call.library();
    let mut manager = Manager::new();
    for skill in active_skills(call, request.activate)? {
        let name = skill.name.clone();
        manager.register(skill);
        manager.activate(&name)?;
    }
    let skillyard_skill::Composed { text, parts, required_tools, .. } = manager.compose(&request.base);
    // Part by part, so that switching one skill counts only that one anew.
    let pieces: Vec<_> = parts
        .iter()
        .enumerate()
        .map(|(at, part)| part.text.clone() + if at + 1 < parts.len() { "\n\n" } else { "" })
        .collect();
    let tokens = count_tokens(&library.config, &pieces.iter().map(String::as_str).collect::<Vec<_>>())
        .into_iter()
        .sum();
    let part = |part: skillyard_skill::Part| {
        let skill = part.skill.as_ref().and_then(|name| manager.get(name));
        let required_tools = skill.map(|skill| skill.required_tools.clone()).unwrap_or_default();
        PromptPart { skill: part.skill, text: part.text, required_tools }
    };
    let at_hand: Vec<_> = required_tools
        .iter()
        .filter(|tool| tools::is_at_hand(library, request.tools.as_deref(), tool))
        .collect();
    let missing_tools = manager.missing_tools(&at_hand);
    Ok(Composed { text, parts: parts.into_iter().map(part).collect(), required_tools, missing_tools, tokens })
}
