//! Checking and changing the text of a `SKILL.md`, without writing it anywhere.

use crate::api::{self, CheckedText, Code, EditedText, FieldValue, Problem, Problems};
use crate::config::paths::resolve;
use crate::deploy::servers::{self, SERVER_FILE};
use crate::features::skills;
use crate::library::{DRAFT, Library, comparing};
use crate::storage::files::{self, is_within};
use crate::storage::manifest::folder_name;
use crate::storage::repo;
use crate::storage::state::Draft;
use crate::write::Call;
use crate::{Error, Result, agents};
use skillyard_skill::{Field, SKILL_FILE, link_name};
use std::path::Path;

pub fn check(call: &Call, request: api::CheckText) -> Result<CheckedText> {
    let bytes = request.text.as_bytes();
    let name = &request.name;
    let files: Vec<_> = request.files.iter().map(String::as_str).collect();
    let problems = skills::without_needless(call.library(), name, skills::of_text(bytes, name, &files))?;
    let Ok(skill) = skillyard_skill::read(bytes, name).map(|reading| reading.skill) else {
        return Ok(CheckedText {
            fields: None,
            body: request.text,
            body_line: 1,
            prompt: String::new(),
            lengths: Vec::new(),
            problems,
        });
    };
    let prompt = skillyard_skill::compose("", &[&skill]).text;
    Ok(CheckedText {
        fields: Some(skills::fields(&skill)),
        body: skill.body,
        body_line: skill.body_line,
        prompt,
        lengths: agents::description_lengths(bytes, name),
        problems,
    })
}

pub fn set_field(_: &Call, request: api::SetField) -> Result<EditedText> {
    let Some(field) = Field::from_key(&request.field) else {
        refuse!(Code::UnknownField, "A skill's header has no field {field}.", "", field = request.field);
    };
    let value = match request.value {
        FieldValue::Text(text) => skillyard_skill::FieldValue::Text(text),
        FieldValue::List(items) => skillyard_skill::FieldValue::List(items),
    };
    Ok(EditedText { text: skillyard_skill::set_field(&request.text, field, &value)? })
}

pub fn fix(_: &Call, request: api::FixText) -> Result<EditedText> {
    match skillyard_skill::apply_fix(&request.text, &request.name, &request.code) {
        Some(text) => Ok(EditedText { text }),
        None => refuse!(
            Code::NoFix,
            "That problem is gone, or cannot be fixed automatically.",
            "Look at the text again."
        ),
    }
}

pub fn lint(call: &Call, request: api::Lint) -> Result<Problems> {
    let library = call.library();
    let path = library.config.absolute(Path::new(&request.target));
    if path.exists() {
        return Ok(Problems { problems: lint_path(call.library(), &resolve(&path))? });
    }
    if request.target.contains(std::path::is_separator) {
        refuse!(
            Code::NotFound,
            "{path} does not exist.",
            "Give a skill's folder, its file, or its name.",
            path = path.display()
        );
    }
    let entry = library.find(&request.target)?;
    let version = library.state.get::<Draft>(&entry.name)?.map(|_| DRAFT);
    Ok(Problems {
        problems: skills::of_files(library, &entry.name, &comparing::files_at(library, &entry, version)?)?,
    })
}

fn lint_path(library: &Library, path: &Path) -> Result<Vec<Problem>> {
    let is_skill_file = |file: &str| folder_name(Path::new(file)).eq_ignore_ascii_case(SKILL_FILE);
    let (root, only) = match path.parent().filter(|_| path.is_file()) {
        Some(folder) => (folder, Some(folder_name(path))),
        None => (path, None),
    };
    let start = only.as_deref().filter(|file| !is_skill_file(file)).unwrap_or_default();
    let all = files::walk(root, start, &library.config.home).files;
    let skill_files: Vec<_> = all
        .iter()
        .filter(|file| only.as_ref().map_or_else(|| is_skill_file(file), |only| only == *file))
        .collect();
    if skill_files.is_empty() {
        return Ok(vec![repo::no_skill_file().at(path)]);
    }
    let mut problems = Vec::new();
    for file in skill_files {
        let folder = file.rsplit_once('/').map_or("", |(folder, _)| folder);
        let on_disk = root.join(file);
        let inside = all.iter().filter(|other| is_within(other, folder));
        let inside: Vec<_> = inside.map(|other| other[folder.len()..].trim_start_matches('/')).collect();
        let called = if is_skill_file(file) {
            folder_name(&root.join(folder))
        } else {
            folder_name(&on_disk.with_extension(""))
        };
        let name = link_name(&called).unwrap_or_default();
        if is_skill_file(file) && inside.contains(&SERVER_FILE) {
            let server = on_disk.with_file_name(SERVER_FILE);
            problems.extend(servers::lint(&name, &files::read_settings(&server)?).map(|it| it.at(server)));
        }
        let bytes = files::read_up_to(&on_disk, skillyard_skill::MAX_SKILL_FILE_BYTES)?;
        let mut found = skills::of_text(&bytes, &name, &inside);
        let paths: Vec<_> = inside.iter().map(|path| root.join(folder).join(path)).collect();
        found.extend(repo::within_limits(paths.iter()).err().map(Error::into_problem));
        if is_skill_file(file) && !on_disk.ends_with(SKILL_FILE) {
            found.push(problem!(
                Code::FileNameCase,
                "Agents look for SKILL.md in capitals, and miss this file.",
                "Rename it."
            ));
        }
        problems.extend(found.into_iter().map(|problem| problem.at(&on_disk)));
    }
    Ok(problems)
}
