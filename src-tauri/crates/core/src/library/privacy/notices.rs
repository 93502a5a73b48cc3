//! What the user is told of private files. No message quotes a secret.

use super::entering::Private;
use super::rules::GENERIC;
use crate::api::{self, Code, FixKind, Problem};
use crate::library::catalog::DRAFT;
use crate::storage::index::{Secret, Sign};
use crate::storage::lockfile::Locked;
use crate::storage::state::Place;
use skillyard_skill::{Phrase, SKILL_FILE};
use std::path::Path;

/// The service that a rule's id names: `github-pat` and `kingfisher.github.2` are both GitHub's.
fn service(rule: &str) -> &str {
    let rule = rule.strip_prefix("kingfisher.").unwrap_or(rule);
    rule.split('.').next().unwrap_or(rule)
}

fn token(path: &str, rule: &str, lines: &[usize]) -> Problem {
    let message = match (rule == GENERIC, lines.len()) {
        (true, 1) => phrase!("{path} has what looks like a key or a password on line {lines}."),
        (false, 1) => phrase!("{path} has what looks like a token ({kind}) on line {lines}."),
        _ => phrase!("{path} has what look like tokens on lines {lines}."),
    };
    let listed = lines.iter().map(usize::to_string).collect::<Vec<_>>().join(", ");
    let problem = problem!(Code::Secret, message, "", path = path, kind = service(rule), lines = listed);
    Problem { line: lines.first().copied(), ..problem }.at(path)
}

fn named(path: &str) -> Problem {
    problem!(Code::Secret, "{path} is a file for credentials.", "", path = path).at(path)
}

fn ignored(path: &str) -> Problem {
    problem!(Code::Secret, "{path} is excluded by a .gitignore.", "", path = path).at(path)
}

/// Why a file on disk is private.
pub fn reason(path: &str, private: &Private) -> Problem {
    let message = match private {
        Private::Credentials => return named(path),
        Private::Token(found) => return token(path, &found.rule, &[found.line]),
        Private::Ignored => return ignored(path),
        Private::State => phrase!("{path} is what running the skill leaves behind."),
        Private::Purged => phrase!("{path} was purged from the Library."),
    };
    problem!(Code::Secret, message, "", path = path).at(path)
}

/// One problem that names the first private file, with a detail for each. A virtual environment has thousands.
pub fn left_out<'a>(
    name: &str,
    files: impl IntoIterator<Item = (&'a String, &'a Private)>,
    hint: Phrase,
) -> Option<Problem> {
    let mut files: Vec<_> = files.into_iter().collect();
    files.retain(|(_, private)| **private != Private::Purged);
    files.sort_by_key(|(_, private)| (!matches!(private, Private::Token(_)), !private.is_secret()));
    let message = match files.len() {
        0 => return None,
        1 => phrase!("{path} of {name} is private, and stays out of the version."),
        _ => phrase!("{path} and {count} more of {name} are private, and stay out of the version."),
    };
    let details = files.iter().take(20).map(|(path, private)| reason(path, private).note()).collect();
    let problem =
        problem!(Code::PrivateFile, message, hint, name = name, path = files[0].0, count = files.len() - 1);
    // One with a token may be a script that the skill needs. The others are plainly local.
    let problem = if matches!(files[0].1, Private::Token(_)) { problem.warning() } else { problem.note() };
    Some(problem.about(name).with_details(details))
}

/// One problem for each file.
pub fn by_file(secrets: &[Secret]) -> Vec<Problem> {
    let describe = |same_file: &[Secret]| {
        let Secret { path, sign, .. } = &same_file[0];
        let line_of = |secret: &Secret| match secret.sign {
            Sign::Token { line, .. } => Some(line),
            _ => None,
        };
        let mut lines: Vec<_> = same_file.iter().filter_map(line_of).collect();
        lines.dedup();
        match sign {
            Sign::Token { rule, .. } => token(path, rule, &lines),
            Sign::Name => named(path),
            Sign::Ignored => ignored(path),
        }
    };
    secrets.chunk_by(|one, other| one.path == other.path).map(describe).collect()
}

/// Offers the two ways out for the file that a problem is about.
pub fn with_ways_out(problem: Problem, name: &str, path: &str) -> Problem {
    let skill = name.to_owned();
    let path = path.to_owned();
    problem
        .with_fix(FixKind::Purge, api::Purge { skill: skill.clone(), path: path.clone() })
        .with_fix(FixKind::AllowFile, api::AllowFile { skill, path, off: false })
}

pub fn held_back(name: &str, version: &str, secrets: &[Secret]) -> Problem {
    let paths: Vec<_> =
        secrets.chunk_by(|one, other| one.path == other.path).map(|it| &*it[0].path).collect();
    let message = if version == DRAFT {
        phrase!("The draft of {name} is held back, because {paths} may hold a secret.")
    } else {
        phrase!("Version {version} of {name} is held back, because {paths} may hold a secret.")
    };
    let hint =
        phrase!("If it is a secret, purge it. If it is not, or others are meant to have it, allow the file.");
    let details = by_file(secrets).into_iter().zip(&paths);
    let details = details.map(|(problem, path)| with_ways_out(problem, name, path)).collect();
    let problem = problem!(
        Code::SecretHeldBack,
        message,
        hint,
        name = name,
        version = version,
        paths = paths.join(", ")
    );
    problem.about(name).with_details(details)
}

/// For `doctor` and the skill's page. `versions` is empty if only snapshots have it.
pub fn in_library(name: &str, same_file: &[Secret], versions: &[String]) -> Problem {
    let path = &same_file[0].path;
    let message = match versions.len() {
        0 => phrase!("An earlier state of the draft of {name} may hold a secret, in {path}."),
        1 => phrase!(
            "Version {versions} of {name} may hold a secret, in {path}, and is held back from now on."
        ),
        _ => phrase!(
            "Versions {versions} of {name} may hold a secret, in {path}, and are held back from now on."
        ),
    };
    let hint = if path == SKILL_FILE {
        phrase!(
            "Purging takes the token out of every version and snapshot. If it is not a secret, allow the file."
        )
    } else {
        phrase!("Purging takes the file out of every version and snapshot. If it is not a secret, allow it.")
    };
    let problem = problem!(
        Code::SecretInLibrary,
        message,
        hint,
        name = name,
        path = path,
        versions = versions.join(", ")
    );
    let details = by_file(same_file).into_iter().map(Problem::note).collect();
    with_ways_out(problem.warning().about(name).with_details(details), name, path)
}

/// For a publish, which keeps what the skill's own files hold.
pub fn will_be_held(name: &str, secrets: &[Secret]) -> Option<Problem> {
    let message = phrase!("This version of {name} may hold a secret, so it will stay on this computer.");
    let hint = phrase!(
        "Keep tokens in a connection or a local file. If it is not a secret, allow the file once it is published."
    );
    let details: Vec<_> = by_file(secrets).into_iter().map(Problem::note).collect();
    let first = details.first()?.clone();
    let problem = problem!(Code::SecretInVersion, message, hint, name = name).warning().about(name);
    Some(Problem { path: first.path, line: first.line, ..problem }.with_details(details))
}

pub fn nothing_to_purge(name: &str, path: &str) -> Problem {
    let (message, hint) = if path == SKILL_FILE {
        (
            phrase!("No version or snapshot of {name} has a token that Skillyard knows in {path}."),
            phrase!("Every version needs that file, so a purge removes only the tokens in it."),
        )
    } else {
        (phrase!("No version or snapshot of {name} has {path}."), phrase!("Give its path inside the skill."))
    };
    problem!(Code::NothingToPurge, message, hint, name = name, path = path).about(name)
}

/// What is in a vendored folder is one commit from everyone who can read the project.
pub fn vendored_stays(project: &Path, locked: &Locked, objection: Problem) -> Problem {
    let message = phrase!("{project} commits a copy of the skill, and stays at version {version}. {cause}");
    let hint = phrase!("Purge or allow the file, and then update the project.");
    let project = project.display();
    let version = &locked.version;
    let problem = problem!(
        Code::SecretHeldBack,
        message,
        hint,
        project = project,
        version = version,
        cause = objection.cause()
    );
    Problem { skill: objection.skill, ..problem }.with_details(objection.details)
}

/// Git would take a folder's files as they are, changes included.
pub fn in_changes(place: &Place, secrets: &[Secret]) -> Problem {
    let message =
        phrase!("The changes in {folder} may hold a secret, so no copy of {name} is put in the project.");
    let hint = phrase!(
        "Take it out, or revert the changes. If it is not a secret, publish them and allow the file."
    );
    let problem =
        problem!(Code::SecretHeldBack, message, hint, folder = place.path.display(), name = place.name);
    problem.about(&place.name).with_details(by_file(secrets))
}

/// For an agent or a script that asks for one of a draft's private files.
pub fn not_served(name: &str, path: &str) -> Problem {
    let message = phrase!("{path} of {name} is a private file.");
    problem!(Code::SecretHeldBack, message, "Only the user can read or change it.", name = name, path = path)
        .about(name)
}
