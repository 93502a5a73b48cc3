//! One system prompt from a base and the active skills.

use crate::api::{self, Composed, PromptPart};
use crate::catalog::DRAFT;
use crate::folders::{Scopes, Target, versions};
use crate::manifest::split_pin;
use crate::sight::count_tokens;
use crate::state::{Head, Install};
use crate::{Call, Result, Yard, tools};
use skillyard_skill::{Manager, Skill};

/// The tree that the global link has, if there is one.
fn global_tree(yard: &Yard, scopes: &Scopes, name: &str) -> Result<Option<String>> {
    match versions(yard, scopes, name)?.into_iter().find(|it| it.scope.is_none()).and_then(|it| it.target) {
        Some(Target::Version(version)) => Ok(Some(version.tree)),
        Some(Target::Draft) => yard.shown_draft_tree(name).map(Some),
        None => Ok(None),
    }
}

fn active_skills(call: &Call, activate: Option<Vec<String>>) -> Result<Vec<Skill>> {
    let yard = call.yard;
    let scopes = Scopes::load(yard)?;
    let mut trees = Vec::<(String, String)>::new();
    if let Some(activate) = activate {
        for (skill, label) in activate.iter().map(|typed| split_pin(typed)) {
            let entry = yard.find(skill)?;
            let tree = match global_tree(yard, &scopes, &entry.name)?
                .filter(|_| label.is_none() && entry.id != skill)
            {
                Some(tree) => tree,
                None => yard.version_at(&entry, label)?.tree,
            };
            if trees.iter().all(|(name, _)| *name != entry.name) {
                trees.push((entry.name, tree));
            }
        }
    } else {
        for Install { name, .. } in yard.state.all()? {
            trees.extend(global_tree(yard, &scopes, &name)?.map(|tree| (name, tree)));
        }
    }
    for (name, tree) in trees.iter().filter(|_| call.is_served()) {
        let label = call.labelled(name, tree)?.map_or_else(|| DRAFT.to_owned(), |version| version.label);
        call.require_readable(name, &Head { label, tree: tree.clone() }, skillyard_skill::SKILL_FILE)?;
    }
    yard.repo.in_parallel(&trees, |repo, (name, tree)| {
        let unreadable = |problem| api::Problem::from(problem).about(name).at(skillyard_skill::SKILL_FILE);
        Ok(skillyard_skill::read(&repo.skill_file(tree)?, name).map_err(unreadable)?.skill)
    })
}

pub fn compose(call: &Call, request: api::Compose) -> Result<Composed> {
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
    let tokens =
        count_tokens(&call.config, &pieces.iter().map(String::as_str).collect::<Vec<_>>()).into_iter().sum();
    let part = |part: skillyard_skill::Part| {
        let skill = part.skill.as_ref().and_then(|name| manager.get(name));
        let required_tools = skill.map(|skill| skill.required_tools.clone()).unwrap_or_default();
        PromptPart { skill: part.skill, text: part.text, required_tools }
    };
    let at_hand: Vec<_> = required_tools
        .iter()
        .filter(|tool| tools::is_at_hand(call, request.tools.as_deref(), tool))
        .collect();
    let missing_tools = manager.missing_tools(&at_hand);
    Ok(Composed { text, parts: parts.into_iter().map(part).collect(), required_tools, missing_tools, tokens })
}
