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
                    page.next("Resolve that, then publish:", &["resolve", &folder.name])
                }
                None if folder.in_draft => page.next("They are in your draft:", &["publish", &folder.name]),
                Some(_) => page.next("Merge them in your draft:", &["edits", "keep", &folder.name]),
                None => page.next("Review, then publish or revert:", &["changes", &folder.name]),
            });
        }
    }

    pub fn changed_heading(&mut self, folder: &ChangedFolder) {
        let files = format!("has changes in {}", first_few(&folder.files, FILES_NAMED));
        let conflict =
            folder.conflicts_with.as_ref().map(|version| format!("that conflict with version {version}"));
        let conflict = warn(conflict.unwrap_or_default());
        self.line([
            strong(&folder.name),
            plain(files),
            conflict,
            dim(format!("({})", short(&folder.folder))),
        ]);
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
        self.line([strong(&folder.name), plain("is new, and not managed"), place]);
    }

    /// Commands to choose from, each given as to [`Page::next`].
    pub fn choices(&mut self, choices: &[(&str, Vec<&str>)]) {
        self.columns(choices.iter().map(|(purpose, words)| [dim(purpose), accent(command_line(words))]));
    }

    pub fn folders(&mut self, folders: &Folders) {
        if !folders.folders.is_empty() {
            self.gap();
            self.line([dim("Folders")]);
        }
        self.indented(|page| {
            folders.folders.iter().for_each(|folder| page.working_folder(folder));
            page.facts([("Marked local", folders.marked_local.join(", "))]);
        });
        self.set_aside(&folders.set_aside);
    }

    fn working_folder(&mut self, folder: &WorkingFolder) {
        self.line([
            strong(short(&folder.path)),
            accent(&folder.version),
            dim("vendored").when(folder.vendored),
        ]);
        let links: Vec<String> = folder.links.iter().map(|link| short(link)).collect();
        let local = folder.local.iter().map(|file| {
            format!("{}{} ({})", file.path, if file.is_folder { "/" } else { "" }, HumanBytes(file.bytes))
        });
        self.indented(|page| {
            page.facts([
                ("Leads to", folder.target.as_deref().map(short).unwrap_or_default()),
                ("Read by", folder.agents.join(", ")),
                ("Links to it", links.join(", ")),
                ("Changed", folder.changed.join(", ")),
                ("Local files", local.collect::<Vec<_>>().join(", ")),
            ]);
            page.problems(folder.problem.as_slice());
        });
    }

    pub fn set_aside(&mut self, folders: &[SetAside]) {
        if folders.is_empty() {
            return;
        }
        self.gap();
        self.line([dim("Set aside, until agents get the skill there again")]);
        self.indented(|page| {
            page.columns(folders.iter().map(|folder| {
                [
                    strong(&folder.name),
                    plain(HumanBytes(folder.bytes).to_string()),
                    plain(short(&folder.path)),
                    dim(format!("from {}", short(&folder.original))),
                ]
            }));
        });
    }
}

pub fn way_to_manage<'a>(new: &NewFolder, path: &'a str) -> (&'static str, Vec<&'a str>) {
    if new.beside_drafts {
        ("Make it a draft:", vec!["edit", "--folder", path])
    } else {
        ("Manage it:", vec!["adopt", path])
    }
}
