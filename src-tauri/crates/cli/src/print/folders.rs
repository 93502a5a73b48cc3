//! Working folders: what was changed in them, what has appeared beside them, and what is set aside.

use super::text::*;
use super::{Page, command_line};
use indicatif::HumanBytes;
use skillyard_core::api::{ChangedFolder, Folders, NewFolder, SetAside, WorkingFolder};

/// A row names this many files, and counts the rest.
const FILES_NAMED: usize = 3;

impl Page {
    /// Each with its next step.
    pub fn changed_folders(&mut self, changed: &[ChangedFolder]) {
        for folder in changed {
            self.changed_heading(folder);
            self.indented(|page| match &folder.conflicts_with {
                Some(_) if folder.in_draft => {
                    page.next(t!("Resolve that, then publish:"), &["resolve", &folder.name])
                }
                None if folder.in_draft => {
                    page.next(t!("They are in your draft:"), &["publish", &folder.name])
                }
                Some(_) => page.next(t!("Merge them in your draft:"), &["edits", "keep", &folder.name]),
                None => page.next(t!("Review, then publish or revert:"), &["changes", &folder.name]),
            });
        }
    }

    pub fn changed_heading(&mut self, folder: &ChangedFolder) {
        let files = first_few(&folder.files, FILES_NAMED);
        let text = match &folder.conflicts_with {
            None => t!("{subject} has changes in {files}", files),
            Some(version) if is_tree_id(version) => {
                t!("{subject} has changes in {files} that conflict with its update", files)
            }
            Some(version) => {
                t!("{subject} has changes in {files} that conflict with version {version}", files, version)
            }
        };
        let style = if folder.conflicts_with.is_some() { warn } else { plain };
        let place = dim(format!("({})", short(&folder.folder)));
        self.line(sentence(text, style, strong(&folder.name)).into_iter().chain([place]));
    }

    /// Each with its next step.
    pub fn new_folders(&mut self, new: &[NewFolder]) {
        for folder in new {
            self.new_heading(folder);
            let path = folder.folder.to_string_lossy();
            let (purpose, words) = way_to_manage(folder, &path);
            self.indented(|page| page.next(purpose, &words));
        }
    }

    pub fn new_heading(&mut self, folder: &NewFolder) {
        let place = dim(format!("({})", short(&folder.folder)));
        let said = sentence(t!("{subject} is new, and not managed"), plain, strong(&folder.name));
        self.line(said.into_iter().chain([place]));
    }

    /// Commands to choose from, each given as to [`Page::next`].
    pub fn choices(&mut self, choices: &[(&str, Vec<&str>)]) {
        self.columns(choices.iter().map(|(purpose, words)| [dim(purpose), accent(command_line(words))]));
    }

    pub fn folders(&mut self, folders: &Folders) {
        if !folders.folders.is_empty() {
            self.gap();
            self.line([dim(t!("Folders"))]);
        }
        self.indented(|page| {
            folders.folders.iter().for_each(|folder| page.working_folder(folder));
            page.facts([(t!("Marked local"), folders.marked_local.join(", "))]);
        });
        self.set_aside(&folders.set_aside);
    }

    fn working_folder(&mut self, folder: &WorkingFolder) {
        self.line([
            strong(short(&folder.path)),
            accent(&folder.version),
            dim(t!("committed with the project")).when(folder.vendored),
        ]);
        let links: Vec<String> = folder.links.iter().map(|link| short(link)).collect();
        let local = folder.local.iter().map(|file| {
            format!("{}{} ({})", file.path, if file.is_folder { "/" } else { "" }, HumanBytes(file.bytes))
        });
        self.indented(|page| {
            page.facts([
                (t!("Leads to"), folder.target.as_deref().map(short).unwrap_or_default()),
                (t!("Read by"), folder.agents.join(", ")),
                (t!("Links to it"), links.join(", ")),
                (t!("Changed"), folder.changed.join(", ")),
                (t!("Local files"), local.collect::<Vec<_>>().join(", ")),
            ]);
            page.problems(folder.problem.as_slice());
        });
    }

    pub fn set_aside(&mut self, folders: &[SetAside]) {
        if folders.is_empty() {
            return;
        }
        self.gap();
        self.line([dim(t!("Set aside, until agents get the skill there again"))]);
        self.indented(|page| {
            page.columns(folders.iter().map(|folder| {
                [
                    strong(&folder.name),
                    plain(HumanBytes(folder.bytes).to_string()),
                    plain(short(&folder.path)),
                    dim(t!("from {folder}", folder = short(&folder.original))),
                ]
            }));
        });
    }
}

pub fn way_to_manage<'a>(new: &NewFolder, path: &'a str) -> (&'static str, Vec<&'a str>) {
    if new.beside_drafts {
        (t!("Make it a draft:"), vec!["edit", "--folder", path])
    } else {
        (t!("Manage it:"), vec!["adopt", path])
    }
}
