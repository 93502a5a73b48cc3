//! Brings into a skill what it names elsewhere in its source, and rewrites the paths that would no longer lead there.

use super::notices::{self, Dead, Written};
use super::source::SourceFolder;
use crate::Result;
use crate::api::Problem;
use crate::config::paths::with_slashes;
use crate::storage::contents::mentions::{
    self, Anchor, MAX_TEXT_BYTES, Mention, folder_of, is_prose, is_searched, joined, line_of,
};
use crate::storage::contents::{BROUGHT, as_written};
use crate::storage::files::{Listing, is_within};
use crate::storage::repo::{Content, Repo, within_limits};
use skillyard_skill::SKILL_FILE;
use std::collections::{BTreeMap, BTreeSet, VecDeque};

/// A path that takes more than this names a code base, not a skill's helpers.
const MAX_BROUGHT_FILES: usize = 2_000;

/// No shell takes it for a path, so a command that is run word for word fails and harms nothing.
const OWN_FOLDER: &str = "<this skill's folder>";

#[derive(Default)]
pub struct Completed {
    pub has_changed: bool,
    /// The folders in the source of the skills that it refers to.
    pub siblings: BTreeSet<String>,
    pub problems: Vec<Problem>,
}

struct Completion<'a> {
    repo: &'a Repo,
    source: &'a SourceFolder<'a>,
    /// The skill's folder in the source, and its name.
    folder: &'a str,
    name: &'a str,
    plugin: &'a str,
    is_private: &'a dyn Fn(&str) -> bool,
    files: &'a mut Listing,
    unread: VecDeque<String>,
    /// What became of each path elsewhere in the source.
    tried: BTreeMap<String, Result<(), Dead>>,
    brought: usize,
    rewrites: Vec<Problem>,
    done: Completed,
}

/// One of the skill's files.
struct Text<'a> {
    path: &'a str,
    /// Its path in the source.
    origin: String,
    text: &'a str,
}

/// Where a path leads in the source, and the folder in the skill that it counts from.
struct Aim<'a> {
    target: String,
    from: &'a str,
}

/// `at_hand` has those of the `files` that need not be read back.
pub fn complete(
    repo: &Repo,
    source: &SourceFolder,
    [folder, name]: [&str; 2],
    is_private: &dyn Fn(&str) -> bool,
    files: &mut Listing,
    at_hand: &[Content],
) -> Result<Completed> {
    let plugin = source.plugin_around(folder);
    let unread = files.keys().cloned().collect();
    let (tried, brought, rewrites, done) = Default::default();
    let mut work = Completion {
        repo,
        source,
        folder,
        name,
        plugin,
        is_private,
        files,
        unread,
        tried,
        brought,
        rewrites,
        done,
    };
    let at_hand: BTreeMap<_, _> = at_hand.iter().map(|(path, bytes, _)| (path, bytes)).collect();
    let mut originals = BTreeMap::new();
    while let Some(path) = work.unread.pop_front() {
        let blob = work.files[&path].clone();
        if !is_searched(&path, blob.executable) {
            continue;
        }
        let read;
        let bytes = match at_hand.get(&path) {
            Some(bytes) => *bytes,
            None if repo.size(&blob.id)? > MAX_TEXT_BYTES => continue,
            None => {
                read = repo.read(&blob.id)?;
                &read
            }
        };
        let Some(text) = str::from_utf8(bytes).ok().filter(|it| it.len() as u64 <= MAX_TEXT_BYTES) else {
            continue;
        };
        let origin = path.strip_prefix("_source/").map_or_else(|| joined(folder, &path), String::from);
        if let Some(text) = work.rewritten(&Text { path: &path, origin, text })? {
            work.files.insert(path.clone(), repo.write(text.as_bytes(), blob.executable)?);
            originals.insert(path, blob.id);
        }
    }
    work.done.has_changed = !originals.is_empty() || work.brought > 0;
    work.done.problems.extend(subagents_named(source, [plugin, folder], name));
    as_written::note(repo, work.files, &originals)?;
    if !work.rewrites.is_empty() {
        work.done.problems.insert(0, notices::made_whole(name, work.brought, work.rewrites));
    }
    Ok(work.done)
}

impl Text<'_> {
    fn is_brought(&self) -> bool {
        is_within(self.path, BROUGHT)
    }

    fn is_in_header(&self, mention: &Mention) -> bool {
        self.path == SKILL_FILE
            && self.text.starts_with("---")
            && !pattern!(r"[\r\n]---").is_match(&self.text[..mention.range.start])
    }

    /// Claude Code takes these as they stand, with no model to tell where the skill is.
    fn is_for_claude_itself(&self, mention: &Mention) -> bool {
        let is_open = |opening: &str, closing: char| {
            mention.before.rsplit_once(opening).is_some_and(|(_, inside)| !inside.contains(closing))
        };
        if self.is_in_header(mention) {
            return is_open("Bash(", ')');
        }
        let fence = self.text[..mention.range.start].rsplit_once("```").unwrap_or_default().1;
        self.path == SKILL_FILE && (is_open("!`", '`') || fence.starts_with('!'))
    }
}

impl Completion<'_> {
    /// None if nothing in it changes.
    fn rewritten(&mut self, file: &Text) -> Result<Option<String>> {
        let found: Vec<_> = if file.is_brought() {
            mentions::all(file.text).collect()
        } else {
            mentions::outward(file.text).collect()
        };
        if self.counts_on_whole_plugin(file, &found) {
            let plugin = self.plugin;
            let result = self.bring(plugin, self.source.beside_skills(plugin))?;
            self.tried.insert(plugin.to_owned(), result);
        }
        let mut text = String::new();
        let mut copied = 0;
        let mut told = BTreeSet::new();
        for mention in found {
            let path = &file.text[mention.range.clone()];
            let written = || Written { file: file.path, line: line_of(file.text, mention.range.start), path };
            match self.follow(file, &mention)? {
                Ok(Some(new)) if new != path => {
                    self.rewrites.extend(told.insert(path).then(|| written().rewritten(&new)));
                    text.extend([&file.text[copied..mention.range.start], &new]);
                    copied = mention.range.end;
                }
                Ok(_) => {}
                // One line shows what the script assumes.
                Err(Dead::FixedFolder) if !told.insert("") => {}
                Err(why) => self.done.problems.extend(told.insert(path).then(|| written().dead(why))),
            }
        }
        Ok((copied > 0).then(|| text + &file.text[copied..]))
    }

    /// A skill that hands its plugin's folder to a script needs all that is in there. One that only speaks of
    /// plugins names no file that exists.
    fn counts_on_whole_plugin(&self, file: &Text, found: &[Mention]) -> bool {
        let plugin = self.plugin;
        let paths =
            || found.iter().filter(|it| it.anchor == Anchor::PluginRoot).map(|it| joined(plugin, it.path));
        let is_shared =
            |path: &String| self.source.has(path) && *path != plugin && !is_within(path, self.folder);
        file.path == SKILL_FILE && paths().any(|path| path == plugin) && paths().any(|path| is_shared(&path))
    }

    /// How the path is to read. None for one that is no concern of the source's.
    fn follow(&mut self, file: &Text, mention: &Mention) -> Result<Result<Option<String>, Dead>> {
        let aim = match self.aim(file, mention) {
            Ok(Some(aim)) => aim,
            other => return Ok(other.map(|_| None)),
        };
        let place = match self.place(&aim.target)? {
            Ok(place) => place,
            Err(Dead::HoldsSkill) if mention.anchor == Anchor::PluginRoot && is_command(mention) => {
                return Ok(Err(Dead::NeedsPlugin));
            }
            // Only a script's own way up is sure to be used. Text names such a folder for many reasons.
            Err(Dead::HoldsSkill)
                if file.is_brought() || is_prose(file.path) || mention.anchor != Anchor::Above =>
            {
                return Ok(Ok(None));
            }
            Err(why) => return Ok(Err(why)),
        };
        Ok(self.spelled(file, mention, &aim, &place))
    }

    fn aim<'t>(&self, file: &Text<'t>, mention: &Mention) -> Result<Option<Aim<'t>>, Dead> {
        let path = percent_encoding::percent_decode_str(mention.path).decode_utf8_lossy();
        let beside = Aim { target: joined(folder_of(&file.origin), &path), from: folder_of(file.path) };
        let from_top = |folder: &str| Aim { target: joined(folder, &path), from: "" };
        let is_loose = is_prose(file.path) && !mention.is_link;
        let mut aims = match mention.anchor {
            Anchor::Above if is_loose && !file.is_brought() => vec![beside, from_top(self.folder)],
            Anchor::Above => vec![beside],
            Anchor::PluginRoot => vec![from_top(self.plugin)],
            Anchor::Installed { name } if self.is_called(name) && is_prose(file.path) => {
                // A path that is not there yet is where the skill writes.
                return Ok(Some(from_top(self.folder)).filter(|aim| is_within(&aim.target, self.folder)));
            }
            Anchor::Installed { name } if self.is_called(name) => vec![from_top(self.folder)],
            Anchor::Installed { name } => vec![from_top(&joined(folder_of(self.folder), name))],
            Anchor::Plain if file.is_brought() => vec![beside],
            Anchor::Plain if !is_loose || self.has_own(file, &path) => Vec::new(),
            Anchor::Plain => {
                let mut aims = vec![from_top(self.plugin), from_top("")];
                aims.retain(|aim| self.is_meant_from_top(&path, &aim.target));
                aims
            }
        };
        if let Some(at) = aims.iter().position(|aim| self.source.has(&aim.target)) {
            return Ok(Some(aims.swap_remove(at)));
        }
        let is_there = |target: &str| {
            if self.source.is_local {
                self.source.root.join(target).is_file()
            } else {
                mention.is_link && target.starts_with("../")
            }
        };
        if aims.iter().any(|aim| is_there(&aim.target))
            && mention.anchor == Anchor::Above
            && !file.is_brought()
        {
            Err(Dead::OutsideSource)
        } else {
            Ok(None)
        }
    }

    fn is_called(&self, name: &str) -> bool {
        name == self.name || self.folder.rsplit('/').next() == Some(name)
    }

    fn has_own(&self, file: &Text, path: &str) -> bool {
        ["", folder_of(file.path)].iter().any(|from| self.files.contains_key(&joined(from, path)))
    }

    /// Most paths of this kind mean the user's project. So does any in a skill that is one of a project's own.
    fn is_meant_from_top(&self, path: &str, target: &str) -> bool {
        let is_projects = self.folder.split('/').any(|part| part.starts_with('.'));
        let is_usual = pattern!(r"^(\./)?(scripts|references|templates|assets)/").is_match(path);
        let is_in_a_skill = || self.source.skill_around(target).is_some_and(|skill| !skill.is_empty());
        self.source.has_file(target) && (is_usual && !is_projects || is_in_a_skill())
    }

    /// Where a path in the source is, seen from the installed skill's folder.
    fn place(&mut self, target: &str) -> Result<Result<String, Dead>> {
        let inside = |folder: &str| target[folder.len()..].trim_start_matches('/').to_owned();
        if is_within(target, self.folder) {
            return Ok(Ok(inside(self.folder)));
        }
        if is_within(self.folder, target) {
            let brought = self.tried.get(target).copied().unwrap_or(Err(Dead::HoldsSkill));
            return Ok(brought.map(|()| joined(BROUGHT, target)));
        }
        // A nested skill takes what it needs of the one around it, and not all of that.
        let is_other = |skill: &&str| !is_within(self.folder, skill) || inside(skill) == SKILL_FILE;
        if let Some(skill) = self.source.skill_around(target).filter(is_other)
            && let Some(name) = self.source.name_of_skill(skill).filter(|name| name != self.name)
        {
            self.done.siblings.insert(skill.to_owned());
            return Ok(Ok(joined(&format!("../{name}"), &inside(skill))));
        }
        if !self.tried.contains_key(target) {
            let result = self.bring(target, self.source.files_for(target, self.folder))?;
            self.tried.insert(target.to_owned(), result);
        }
        Ok(self.tried[target].map(|()| joined(BROUGHT, target)))
    }

    fn bring(&mut self, target: &str, mut wanted: Vec<String>) -> Result<Result<(), Dead>> {
        if wanted.is_empty() {
            return Ok(Err(if self.source.has_file(target) { Dead::Private } else { Dead::HoldsSkill }));
        }
        if wanted.len() + self.brought > MAX_BROUGHT_FILES {
            return Ok(Err(Dead::TooLarge));
        }
        wanted.retain(|path| !(self.is_private)(path));
        if !wanted.iter().any(|path| is_within(path, target)) {
            return Ok(Err(Dead::Private));
        }
        let new = wanted.iter().map(|path| (joined(BROUGHT, path), self.source.root.join(path)));
        let new: Vec<_> = new.filter(|(path, _)| !self.files.contains_key(path)).collect();
        let origin = |path: &String| {
            path.strip_prefix("_source/").map_or_else(|| joined(self.folder, path), String::from)
        };
        let had =
            self.files.keys().map(|path| self.source.root.join(origin(path))).filter(|file| file.exists());
        let all: Vec<_> = had.chain(new.iter().map(|(_, file)| file.clone())).collect();
        if within_limits(all.iter()).is_err() {
            return Ok(Err(Dead::TooLarge));
        }
        let written = self.repo.write_files(new)?;
        self.brought += written.len();
        self.unread.extend(written.keys().cloned());
        self.files.extend(written);
        Ok(Ok(()))
    }

    fn spelled(
        &self,
        file: &Text,
        mention: &Mention,
        aim: &Aim,
        place: &str,
    ) -> Result<Option<String>, Dead> {
        let is_relative = matches!(mention.anchor, Anchor::Above | Anchor::Plain);
        if is_relative
            && joined(aim.from, &percent_encoding::percent_decode_str(mention.path).decode_utf8_lossy())
                == place
        {
            return Ok(None);
        }
        let is_for_claude = file.is_for_claude_itself(mention);
        // A script or a hook runs in the project's folder, where no relative path leads to the skill.
        if !is_for_claude && (file.is_in_header(mention) || !is_relative && !is_prose(file.path)) {
            return match mention.anchor {
                Anchor::PluginRoot => Err(Dead::NeedsPlugin),
                Anchor::Installed { .. } if !is_prose(file.path) && self.source.has_file(&aim.target) => {
                    Err(Dead::FixedFolder)
                }
                _ => Ok(None),
            };
        }
        let is_exact = mention.is_link || self.source.has_file(&aim.target) || is_within(place, BROUGHT);
        let is_whole_skill = aim.target == self.folder || self.done.siblings.contains(&aim.target);
        let mut path = if is_for_claude && !is_relative {
            format!("${{CLAUDE_SKILL_DIR}}/{place}")
        } else if is_relative || is_exact {
            seen_from(if mention.is_link { folder_of(file.path) } else { aim.from }, place)
        } else if is_whole_skill && !is_command(mention) || is_about_installing(file.path) {
            return Ok(None);
        } else {
            format!("{OWN_FOLDER}/{place}")
        };
        path.truncate(path.trim_end_matches('/').len());
        if mention.path.ends_with('/') {
            path.push('/');
        }
        // JavaScript takes any other import for a package.
        if !is_prose(file.path) && !path.starts_with('.') {
            path.insert_str(0, "./");
        }
        Ok(Some(if mention.is_link { path.replace(' ', "%20") } else { path }))
    }
}

/// Claude Code loads a plugin's subagents only with the plugin.
fn subagents_named(source: &SourceFolder, [plugin, folder]: [&str; 2], name: &str) -> Option<Problem> {
    let subagents = source.subagents_of(plugin);
    let file = source.root.join(folder).join(SKILL_FILE);
    let text = (!subagents.is_empty()).then(|| fs_err::read_to_string(file).ok())??;
    let mut called =
        subagents.iter().filter(|it| *it != name).filter_map(|it| Some((text.find(&format!(":{it}"))?, it)));
    let (offset, path) = called.next()?;
    Some(Written { file: SKILL_FILE, line: line_of(&text, offset), path }.dead(Dead::Subagent))
}

/// Whether a folder is entered or kept in a variable, and not just spoken of.
fn is_command(mention: &Mention) -> bool {
    let before = mention.before.trim_end_matches(['"', '\'']);
    before.ends_with("cd ") || before.ends_with('=')
}

fn is_about_installing(file: &str) -> bool {
    pattern!(r"(?i-u)(^|/)(readme|install|changelog)").is_match(file)
}

/// The way from a folder in the skill to `place`.
fn seen_from(folder: &str, place: &str) -> String {
    let [folder, place] = [folder, place].map(|path| joined("skills/own", path));
    let way = pathdiff::diff_paths(place, folder).map(|way| with_slashes(&way));
    way.filter(|way| !way.is_empty()).unwrap_or_else(|| ".".to_owned())
}
