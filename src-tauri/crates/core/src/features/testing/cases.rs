//! Listing, adding and removing a skill's cases.

use crate::Result;
use crate::api::{self, Cases, CasesAdded, Code, Outcome, Problem, TestCase};
use crate::library::{Library, cases, privacy};
use crate::storage::cases::{TASKS, TRIGGERS, is_trigger_file, read, with_cases, without_cases, words_of};
use crate::storage::files::Listing;
use crate::storage::state::{SavedRequest, SavedRequests};
use crate::write::{Call, Transaction, versions};

pub fn get(call: &Call, request: api::GetCases) -> Result<Cases> {
    let library = call.library();
    let entry = library.find(&request.skill)?;
    cases::of(library, &entry.name, &library.repo.listing(&cases::newest(library, &entry)?.tree)?)
}

/// A test that passed over a broken case would pass too easily.
pub(super) fn require_sound(found: Cases) -> Result<Vec<TestCase>> {
    let Some(first) = found.problems.first().cloned() else { return Ok(found.cases) };
    Err(Problem { details: found.problems[1..].into(), ..first }.into())
}

fn require_fit(prompt: &str) -> Result<()> {
    if prompt.trim().is_empty() {
        refuse!(Code::EmptyRequest, "The request is empty.", "Write what a user would ask their agent.");
    }
    privacy::refuse_tokens_in(prompt)
}

fn keep_private(transaction: &mut Transaction, name: &str, requests: Vec<SavedRequest>) -> Result<()> {
    if requests == cases::private(transaction.library(), name)? {
        return Ok(());
    }
    transaction.put(&SavedRequests { name: name.to_owned(), requests })
}

/// A new one is private, since it may be from a conversation. One that the skill has is changed there.
pub fn save_request(call: &Call, request: api::SaveRequest) -> Result<Outcome> {
    let library = call.library();
    let api::SaveRequest { skill, text, should_match } = request;
    let text = words_of(&text);
    require_fit(&text)?;
    let mut transaction = call.begin()?;
    let name = library.find(&skill)?.name;
    let known = get(call, api::GetCases { skill: skill.clone() })?.cases;
    match known
        .into_iter()
        .find(|it| it.file.is_some() && it.should_trigger.is_some() && words_of(&it.prompt) == text)
    {
        Some(case) if case.should_trigger == Some(should_match) => {}
        Some(case) => {
            write(
                &mut transaction,
                &skill,
                &[TestCase { should_trigger: Some(should_match), ..case }],
                Listing::new(),
                None,
            )?;
        }
        None => {
            let mut requests = cases::private(library, &name)?;
            match requests.iter_mut().find(|saved| saved.text == text) {
                Some(saved) => saved.should_match = should_match,
                None => requests.push(SavedRequest { text, should_match }),
            }
            keep_private(&mut transaction, &name, requests)?;
        }
    }
    transaction.commit(if should_match {
        wording!("Saved a request that {name} should match", name = name)
    } else {
        wording!("Saved a request that {name} should not match", name = name)
    })
}

pub fn add(call: &Call, request: api::AddCases) -> Result<CasesAdded> {
    add_with_files(call.begin()?, &request.skill, request.cases, Listing::new(), request.replace.as_ref())
}

pub(super) fn add_with_files(
    mut transaction: Transaction,
    skill: &str,
    cases: Vec<TestCase>,
    files: Listing,
    replace: Option<&TestCase>,
) -> Result<CasesAdded> {
    cases.iter().try_for_each(|case| require_fit(&case.prompt))?;
    if cases.is_empty() {
        refuse!(Code::NoCases, "There are no cases to add.", "");
    }
    let name = write(&mut transaction, skill, &cases, files, replace)?;
    let wording = match cases.len() {
        1 => wording!("Added a case to the draft of {name}", name = name),
        count => wording!("Added {count} cases to the draft of {name}", count = count, name = name),
    };
    Ok(CasesAdded { cases, outcome: transaction.commit(wording)? })
}

fn is_only_a_trigger(case: &TestCase) -> bool {
    case.should_trigger.is_some() && case.checks.is_empty() && case.files.is_empty()
}

fn rewrite(
    library: &Library,
    files: &mut Listing,
    path: &str,
    edit: impl FnOnce(&[u8]) -> Result<String>,
) -> Result<()> {
    let old = files.get(path).map(|blob| library.repo.read(&blob.id)).transpose()?.unwrap_or_default();
    files.insert(path.to_owned(), library.repo.write(edit(&old)?.as_bytes(), false)?);
    Ok(())
}

/// A case takes the place of one with the same prompt and files. Gives the draft's name.
fn write(
    transaction: &mut Transaction,
    skill: &str,
    new: &[TestCase],
    more: Listing,
    replace: Option<&TestCase>,
) -> Result<String> {
    let library = transaction.library();
    let name = versions::open_draft(transaction, &library.find(skill)?)?.name;
    let before = transaction.draft_files(&name)?;
    let mut files = before.clone();
    files.extend(more);
    let known = require_sound(cases::in_files(library, &name, &files)?)?;
    let triggers =
        files.keys().find(|path| is_trigger_file(path)).map_or(TRIGGERS, String::as_str).to_owned();
    let file_of = |case: &TestCase| if is_only_a_trigger(case) { triggers.as_str() } else { TASKS };
    let bare = |case: &TestCase| TestCase { file: None, name: None, ..case.clone() };
    let mut added: Vec<_> = new.iter().filter(|case| known.iter().all(|it| bare(it) != bare(case))).collect();
    for old in &known {
        let has_prompt = |case: &TestCase| words_of(&case.prompt) == words_of(&old.prompt);
        let replaces = |case: &&TestCase| {
            has_prompt(case) && case.files == old.files && is_only_a_trigger(case) == is_only_a_trigger(old)
        };
        if let Some(path) = old
            .file
            .as_ref()
            .filter(|_| added.iter().any(replaces) || replace == Some(old) && !added.is_empty())
        {
            rewrite(library, &mut files, path, |text| {
                without_cases(path, text, &name, |case| bare(case) == bare(old))
            })?;
        }
    }
    added.dedup();
    for path in [TASKS, &triggers] {
        let own: Vec<_> = added.iter().copied().filter(|case| file_of(case) == path).collect();
        if !own.is_empty() {
            rewrite(library, &mut files, path, |text| with_cases(path, text, &name, &own))?;
            require_sound(read(path, &library.repo.read(&files[path].id)?, &name))?;
        }
    }
    transaction.change_draft(&name, &before, &files);
    let mut private = cases::private(library, &name)?;
    private.retain(|saved| {
        new.iter().all(|case| case.should_trigger.is_none() || words_of(&case.prompt) != saved.text)
    });
    keep_private(transaction, &name, private)?;
    Ok(name)
}

pub fn remove(call: &Call, request: api::ForgetRequest) -> Result<Outcome> {
    let library = call.library();
    let text = words_of(&request.text);
    let mut transaction = call.begin()?;
    let entry = library.find(&request.skill)?;
    let is_meant = |case: &TestCase| words_of(&case.prompt) == text;
    let found: Vec<_> =
        get(call, api::GetCases { skill: request.skill })?.cases.into_iter().filter(is_meant).collect();
    if found.is_empty() {
        refuse!(
            Code::UnknownRequest,
            "\"{text}\" is not among the saved requests.",
            "Give its whole text.",
            text = text
        );
    }
    let name = &entry.name;
    let mut private = cases::private(library, name)?;
    private.retain(|saved| saved.text != text);
    keep_private(&mut transaction, name, private)?;
    if found.iter().any(|case| case.file.is_some()) {
        versions::open_draft(&mut transaction, &entry)?;
        let before = transaction.draft_files(name)?;
        let mut files = before.clone();
        for path in found.iter().flat_map(|case| &case.file) {
            rewrite(library, &mut files, path, |old| without_cases(path, old, name, is_meant))?;
        }
        transaction.change_draft(name, &before, &files);
    }
    transaction.commit(wording!("Forgot a request of {name}", name = name))
}
