//! Changes to skills that several operations share.

use super::Need;
use super::transaction::Transaction;
use crate::Result;
use crate::agents::Roster;
use crate::api::{Code, Origin};
use crate::library::drafts::snapshots;
use crate::library::privacy::Allowed;
use crate::library::privacy::leaving::IGNORED;
use crate::library::{Library, drafts, lost, numbering};
use crate::storage::contents::builds;
use crate::storage::files::{self, Listing};
use crate::storage::repo::Repo;
use crate::storage::state::{
    Base, Draft, Install, LastNumber, Mark, Settings, SkillRecord, Version, VersionRef,
};
use skillyard_skill::{Field, FieldValue, SKILL_FILE, set_field};

const CORE_LINKED: &str = "core_linked";

/// The same skill under another name. Most agents go by the name in the header.
pub fn renamed_tree(repo: &Repo, tree: &str, name: &str) -> Result<String> {
    let mut files = repo.listing(tree)?;
    set_name(repo, &mut files, name)?;
    repo.write_tree(&files)
}

pub fn set_name(repo: &Repo, files: &mut Listing, name: &str) -> Result<()> {
    for (_, blob) in files.iter_mut().filter(|(path, _)| *path == SKILL_FILE || builds::is_skill_file(path)) {
        let text = String::from_utf8_lossy(&repo.read(&blob.id)?).into_owned();
        *blob = repo.write(
            set_field(&text, Field::Name, &FieldValue::Text(name.to_owned()))?.as_bytes(),
            blob.executable,
        )?;
    }
    Ok(())
}

/// Records a version of `entry` unless it has that label already. `version` needs only what is particular to it.
pub fn add_version(
    transaction: &mut Transaction,
    entry: &SkillRecord,
    head: &VersionRef,
    version: Version,
) -> Result<()> {
    let library = transaction.library();
    if library.state.get::<Version>(&Version::key_of(&entry.id, &head.label))?.is_some() {
        return Ok(());
    }
    let order = match head.label.parse() {
        Ok(number) if entry.origin == Origin::Custom => number,
        _ => library.versions(entry)?.iter().map(|version| version.order).max().unwrap_or(0) + 1,
    };
    let VersionRef { label, tree } = head.clone();
    let time = (library.config.clock)();
    let name = entry.name.clone();
    transaction.put(&Version { entry: entry.id.clone(), name, label, tree, order, time, ..version })
}

/// Makes `tree` the next version of the user's own skill. A first one needs no install.
pub fn add_own_version(
    transaction: &mut Transaction,
    name: &str,
    tree: &str,
    notes: &str,
    base: Option<Base>,
) -> Result<SkillRecord> {
    let library = transaction.library();
    let parent = library.own_version(name)?.map(|version| version.tree);
    let is_first = parent.is_none();
    let number = numbering::number_for(library, name, tree)?;
    library.state.put_unlogged(&LastNumber { name: name.to_owned(), number })?;
    let head = VersionRef { label: number.to_string(), tree: tree.to_owned() };
    let entry = SkillRecord { head: Some(head.clone()), ..SkillRecord::custom(name) };
    let notes = notes.trim().to_owned();
    let author = library.config.author.clone();
    add_version(transaction, &entry, &head, Version { notes, author, base, parent, ..Version::default() })?;
    transaction.put(&entry)?;
    if is_first && library.state.get::<Install>(name)?.is_none() {
        first_install(transaction)?;
        transaction.put(&Install::new(&entry, true))?;
        transaction.affect(name, Need::Link);
    }
    Ok(entry)
}

/// Gives a name a draft, from `entry`'s latest version, unless it has one.
pub fn open_draft(transaction: &mut Transaction, entry: &SkillRecord) -> Result<Draft> {
    let library = transaction.library();
    let name = &entry.name;
    let mut existing = library.state.get::<Draft>(name)?;
    if let Some(draft) = &mut existing
        && let Some(gone) = draft.folder.take_if(|_| !drafts::is_there(library, &draft.name))
    {
        let message = phrase!("{path} is gone, so the draft of {name} goes on from its last snapshot.");
        let hint = phrase!("Once the folder is back, choose it again.");
        transaction.warn(
            problem!(Code::DraftMissing, message, hint, path = gone.display(), name = name).about(name),
        );
        transaction.put(draft)?;
    }
    let own = library.leading_version(name)?;
    let is_users = existing.as_ref().is_some_and(|draft| draft.folder.is_some());
    // Files that are there are the user's, whatever the state says.
    if !is_users && transaction.draft_files(name)?.is_empty() {
        let kept = if existing.is_some() { snapshots::last_kept(library, name)? } else { None };
        let tree = own.as_ref().map(|own| own.tree.as_str()).or(entry.tree());
        let files = kept
            .map(Ok)
            .or_else(|| tree.map(|tree| library.repo.listing(&lost::surviving(library, name, tree)?)));
        let files = files.transpose()?.unwrap_or_default();
        files::require_fit(&files)?;
        transaction.change_draft(name, &Listing::new(), &files);
    }
    let draft =
        existing.unwrap_or_else(|| Draft::new(name, own.map_or_else(|| entry.as_base(), |own| own.base)));
    transaction.put(&draft)?;
    Ok(draft)
}

/// A folder of the user's own stays as it is.
pub fn discard_draft(transaction: &mut Transaction, name: &str) -> Result<()> {
    let library = transaction.library();
    if drafts::own_folder(library, name).is_some() {
        return transaction.delete::<Draft>(name);
    }
    match transaction.draft_files(name) {
        Ok(files) => transaction.change_draft(name, &files, &Listing::new()),
        // It is too large or cannot be read, so git cannot keep it for an undo.
        Err(_) if library.config.draft(name).is_dir() => {
            transaction.move_aside(name, &library.config.draft(name))?
        }
        Err(error) => return Err(error),
    }
    transaction.delete::<Draft>(name)
}

/// Before the first link: fixes the default agents, since our own links would make more look detected,
/// and installs the built-in core skills.
pub fn first_install(transaction: &mut Transaction) -> Result<()> {
    let is_new = !has_linked_core(transaction.library())?;
    welcome_back(transaction)?;
    for builtin in transaction.call.library().config.builtins.iter().filter(|_| is_new) {
        install_if_core(transaction, &builtin.name)?;
    }
    Ok(())
}

/// Like [`first_install`], for a user who has chosen on another machine which core skills they want.
pub fn welcome_back(transaction: &mut Transaction) -> Result<()> {
    fix_default_agents(transaction)?;
    transaction.put(&Mark { key: CORE_LINKED.to_owned(), value: String::new() })
}

pub fn fix_default_agents(transaction: &mut Transaction) -> Result<()> {
    let library = transaction.library();
    if library.state.get::<Settings>("")?.is_none() {
        // Later installs rest on this, so undoing the first one leaves it.
        library.state.put_unlogged(&Roster::suggested(&library.config).settings)?;
        transaction.forget_scopes();
    }
    Ok(())
}

pub fn has_linked_core(library: &Library) -> Result<bool> {
    Ok(library.state.get::<Mark>(CORE_LINKED)?.is_some())
}

pub fn install_if_core(transaction: &mut Transaction, name: &str) -> Result<()> {
    let library = transaction.library();
    if let Some(entry) = library.active_skill(name)?.filter(|entry| entry.origin == Origin::Builtin)
        && library.state.get::<Install>(name)?.is_none()
        && library.is_core(&entry)?
    {
        transaction.put(&Install::new(&entry, true))?;
    }
    Ok(())
}

/// For a file that the user has named in a publish. That it is ignored is then no reason to hold it back.
pub fn allow_though_ignored(transaction: &mut Transaction, name: &str, path: &str) -> Result<()> {
    let known = transaction.library().state.get::<Allowed>(&Allowed::key_of(name, path))?;
    let mut fingerprints = known.map(|allowed| allowed.fingerprints).unwrap_or_default();
    fingerprints.insert(IGNORED.to_owned());
    transaction.put(&Allowed { name: name.to_owned(), path: path.to_owned(), fingerprints })
}
