//! Which skills a request is for, and which compete for the same ones.

use super::meaning::Meaning;
use super::{Field, MatchingMemory, SHORTLIST, Shown};
use crate::Result;
use crate::api::{self, Code, Matches, Problem, Problems, Wording};
use crate::features::skills;
use crate::library::enabled::{self, Contender};
use crate::library::{Library, comparing, revision};
use crate::storage::state::SkillRecord;
use crate::write::Call;
use skillyard_skill::{Match, Overlap};
use std::collections::BTreeMap;
use std::sync::Arc;

fn reason(found: &Match) -> Wording {
    let head = found.in_description.join(", ");
    let body = found.in_body.join(", ");
    match (&found.trigger, head.is_empty(), body.is_empty(), found.by_meaning) {
        (Some(trigger), ..) => wording!("Trigger: {trigger}", trigger = trigger),
        (_, false, _, true) => {
            wording!("Close in meaning. In its name or description: {words}", words = head)
        }
        (.., true) => wording!("Close in meaning"),
        (_, false, true, _) => wording!("In its name or description: {words}", words = head),
        (_, false, false, _) => wording!(
            "In its name or description: {words}. In its instructions: {more}",
            words = head,
            more = body
        ),
        (_, true, ..) => wording!("In its instructions: {words}", words = body),
    }
}

/// The latest version under each name that is not among `enabled`.
fn others(library: &Library, enabled: &[Contender]) -> Result<Vec<Contender>> {
    let mut by_name = BTreeMap::<_, Vec<_>>::new();
    library
        .state
        .all::<SkillRecord>()?
        .into_iter()
        .for_each(|it| by_name.entry(it.name.clone()).or_default().push(it));
    enabled.iter().for_each(|contender| drop(by_name.remove(&contender.name)));
    let latest = |(name, mut entries): (String, Vec<SkillRecord>)| {
        let holder = if entries.len() == 1 { entries.remove(0) } else { library.find(&name)? };
        Ok(Contender { tree: comparing::version_at(library, &holder, None)?.tree, name })
    };
    by_name.into_iter().map(latest).collect()
}

pub(super) fn field_of(library: &Library, is_whole_library: bool) -> Result<Arc<Field>> {
    let memory = library.config.memory.of::<MatchingMemory>();
    memory.fields[usize::from(is_whole_library)].get(revision::revision(library)?, || {
        let mut contenders = enabled::offered_versions(library)?;
        let enabled = contenders.len();
        if is_whole_library {
            contenders.extend(others(library, &contenders)?);
        }
        Field::new(library, contenders, enabled, Shown::Whole)
    })
}

/// With no score yet.
pub(super) fn listed(library: &Library, field: &Field, index: usize, wording: Wording) -> Result<api::Match> {
    let Contender { name, tree } = &field.contenders[index];
    Ok(api::Match {
        description: library.index.summary(&library.repo, tree, name)?.description,
        enabled: index < field.enabled,
        score: 0.0,
        toss_up: false,
        reason: wording.english(),
        name: name.clone(),
        wording,
    })
}

pub fn rank(call: &Call, request: api::MatchText) -> Result<Matches> {
    let library = call.library();
    let field = field_of(library, request.library)?;
    let meaning = if request.words_only { None } else { Meaning::of(call)? };
    let show = |found: Match| {
        Ok(api::Match {
            score: (f64::from(found.score) * 1000.0).round() / 1000.0,
            toss_up: found.is_toss_up,
            ..listed(library, &field, found.index, reason(&found))?
        })
    };
    let found = field
        .rank(library, &request.text, meaning.as_ref(), None)?
        .into_iter()
        .take(request.limit.unwrap_or(SHORTLIST));
    Ok(Matches { matches: found.map(show).collect::<Result<_>>()?, semantic: meaning.is_some(), asked: None })
}

fn competing(overlap: Overlap) -> Problem {
    let names = overlap.skills.join(", ");
    let first = &overlap.skills[0];
    let problem = match (overlap.trigger, overlap.is_settled) {
        (Some(trigger), is_settled) => {
            let message = phrase!("The trigger \"{trigger}\" is shared by {names}.");
            let hint = if is_settled {
                phrase!("{first} comes first, by its priority.")
            } else {
                phrase!("Give one a higher priority, or take the trigger out of the others.")
            };
            let problem =
                problem!(Code::SharedTrigger, message, hint, names = names, trigger = trigger, first = first);
            if is_settled { problem.note() } else { problem.warning() }
        }
        // A model never sees priorities, so they settle nothing here.
        (None, _) => {
            let message = phrase!("An agent may mix up skills with nearly the same description: {names}.");
            problem!(
                Code::SimilarDescription,
                message,
                "Say in each what sets it apart, or disable all but one.",
                names = names
            )
            .warning()
        }
    };
    problem.about(first)
}

pub fn overlaps(call: &Call, request: api::FindOverlaps) -> Result<Problems> {
    let library = call.library();
    let skills =
        library.repo.in_parallel(&enabled::offered_versions(library)?, |repo, version| version.read(repo))?;
    let overlaps = skillyard_skill::overlaps(&skills.iter().collect::<Vec<_>>());
    let mut problems: Vec<_> = overlaps.into_iter().map(competing).collect();
    let mut needed_by = BTreeMap::<_, Vec<_>>::new();
    for skill in &skills {
        skill
            .required_tools
            .iter()
            .for_each(|tool| needed_by.entry(tool).or_default().push(skill.name.as_str()));
    }
    for (tool, names) in
        needed_by.into_iter().filter(|(tool, _)| !skills::is_at_hand(library, request.tools.as_deref(), tool))
    {
        let hint = match request.tools {
            Some(_) => {
                phrase!(
                    "It is not among the tools that you named. Give the agent that tool, or disable the skill."
                )
            }
            None => phrase!(
                "It is neither a usual tool of agents nor a program on PATH. See that your agent has it."
            ),
        };
        let problem = problem!(
            Code::MissingTool,
            "The tool {tool} is required by {names}.",
            hint,
            tool = tool,
            names = names.join(", ")
        );
        problems.push(problem.warning().about(names[0]));
    }
    problems.sort_by_key(|problem| problem.severity);
    Ok(Problems { problems })
}
