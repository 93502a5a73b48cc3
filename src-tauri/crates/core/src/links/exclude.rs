//! Keeps a project's links out of its git, through a block of our own in `.git/info/exclude`.

use crate::files::{resolve, rewrite_file};
use crate::state::Link;
use crate::{Result, Yard};
use git2::{ErrorClass, ErrorCode};
use std::path::{Path, PathBuf};

impl Yard {
    pub(crate) fn exclude_links(&self, project: &Path) -> Result<()> {
        write(project, self.state.links_in(project)?.iter().map(|link| link.path.as_path()))
    }

    /// A link that git would commit, as after a late `git init`, and whether it has done so.
    pub(crate) fn link_in_git(&self, project: &Path) -> Result<Option<(PathBuf, bool)>> {
        let Ok(repository) = git2::Repository::discover(project) else { return Ok(None) };
        let (Some(top), Ok(index)) = (repository.workdir().map(resolve), repository.index()) else {
            return Ok(None);
        };
        Ok(self.state.links_in(project)?.into_iter().find_map(|Link { path: link, .. }| {
            let relative = link.strip_prefix(&top).ok()?;
            let is_committed = index.get_path(relative, 0).is_some();
            (is_committed || repository.is_path_ignored(relative) == Ok(false))
                .then_some((link, is_committed))
        }))
    }
}

fn write<'a>(project: &Path, links: impl Iterator<Item = &'a Path>) -> Result<()> {
    let repository = match git2::Repository::discover(project) {
        Ok(repository) => repository,
        // A read that failed may work next time, unlike a kind of repository that libgit2 does not open.
        Err(error) if error.class() == ErrorClass::Os && error.code() != ErrorCode::NotFound => {
            return Err(std::io::Error::other(error.message()).into());
        }
        Err(_) => return Ok(()),
    };
    let Some(top) = repository.workdir().map(resolve) else { return Ok(()) };
    let mut patterns: Vec<_> = links.filter_map(|link| pattern(link.strip_prefix(&top).ok()?)).collect();
    patterns.sort();

    // Worktrees and a monorepo's projects share the file, so each has a block.
    let begin = format!("# Skillyard's links in {project:?}");
    let end = "# End of Skillyard's links";
    let path = repository.commondir().join("info/exclude");
    let old = if path.exists() { fs_err::read(&path)? } else { Vec::new() };
    let mut lines: Vec<&[u8]> = old.split_inclusive(|&byte| byte == b'\n').collect();
    let find =
        |lines: &[&[u8]], text: &str| lines.iter().position(|line| line.trim_ascii_end() == text.as_bytes());
    if let Some(first) = find(&lines, &begin) {
        let last = first + find(&lines[first..], end).unwrap_or(0);
        lines.drain(first..=last);
    }
    let mut new = lines.concat();
    if !patterns.is_empty() {
        let gap = if new.last().is_some_and(|&byte| byte != b'\n') { "\n" } else { "" };
        new.extend(format!("{gap}{begin}\n{}\n{end}\n", patterns.join("\n")).bytes());
    }
    if new == old { Ok(()) } else { rewrite_file(&path, &new) }
}

/// Matches exactly this path. `None` if a pattern cannot say it.
fn pattern(relative: &Path) -> Option<String> {
    let mut pattern = String::new();
    for part in relative {
        pattern.push('/');
        for c in part.to_str().filter(|part| !part.contains('\n'))?.chars() {
            pattern.extend(matches!(c, '*' | '?' | '[' | '\\').then_some('\\').into_iter().chain([c]));
        }
    }
    Some(pattern)
}
