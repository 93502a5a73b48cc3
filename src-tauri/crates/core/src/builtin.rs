//! The skills that ship inside the binary.

use crate::api::{Actor, Origin, Wording};
use crate::files::{Listing, is_left_out};
use crate::state::{Entry, Head, Mark, Version};
use crate::write::{Transaction, renamed_tree};
use crate::{Call, Options, Result, Yard, merge};
use include_dir::{Dir, include_dir};
use std::hash::{DefaultHasher, Hash, Hasher};

static SKILLS: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../../skills");

/// Holds a hash of the built-ins last brought in, so that most starts need not look at them.
const SEEN: &str = "builtins";

#[derive(Clone, Hash)]
pub struct Builtin {
    pub name: String,
    pub files: Vec<(String, &'static [u8])>,
}

pub fn embedded() -> Vec<Builtin> {
    let builtin = |top: &'static Dir| {
        let (mut files, mut folders) = (Vec::new(), vec![top]);
        while let Some(folder) = folders.pop() {
            folders.extend(folder.dirs());
            for file in folder.files().filter(|file| !file.path().iter().any(is_left_out)) {
                let parts: Vec<_> = file.path().iter().skip(1).map(|part| part.to_string_lossy()).collect();
                files.push((parts.join("/"), file.contents()));
            }
        }
        Builtin { name: top.path().to_string_lossy().into_owned(), files }
    };
    SKILLS.dirs().map(builtin).collect()
}

/// Adds the versions that the Library lacks. Older ones stay, and so does a skill's removal.
pub fn bring_in(yard: &Yard) -> Result<()> {
    let mut hasher = DefaultHasher::new();
    yard.config.builtins.hash(&mut hasher);
    let seen = Mark { key: SEEN.to_owned(), value: hasher.finish().to_string() };
    if yard.state.get(SEEN)?.as_ref() == Some(&seen) {
        return Ok(());
    }
    let call = Call { yard, options: &Options::default(), action: "builtins" };
    let mut transaction = call.begin_as(Actor::Skillyard)?;
    transaction.approve_what_is_linked()?;
    let entries: Vec<Entry> = yard.state.all()?;
    let mut names = Vec::new();
    for builtin in &yard.config.builtins {
        let mut files = Listing::new();
        for (path, bytes) in &builtin.files {
            // Embedding loses the execute bit.
            files.insert(path.clone(), yard.repo.write(bytes, bytes.starts_with(b"#!"))?);
        }
        let label = yard.repo.mend(&mut files, &builtin.name)?.skill.version.unwrap_or_default();
        let head = Head { label, tree: yard.repo.write_tree(&files)? };
        let new = Entry::new(format!("builtin:{}", builtin.name), &builtin.name, Origin::Builtin);
        if yard.versions(&new)?.is_empty() {
            take(&mut transaction, new, &head)?;
            if transaction.has_linked_core()? {
                transaction.install_if_core(&builtin.name)?;
            }
            names.push(builtin.name.clone());
        }
        for entry in
            entries.iter().filter(|it| it.origin == Origin::Builtin && it.name_upstream() == builtin.name)
        {
            if yard.versions(entry)?.iter().all(|version| version.label != head.label) {
                take(&mut transaction, entry.clone(), &head)?;
                names.push(entry.name.clone());
            }
        }
    }
    yard.state.put_unlogged(&seen)?;
    transaction.commit(Wording::counted(
        &names,
        "Brought in the built-in {name}",
        "Brought in {count} built-in skills",
    ))?;
    Ok(())
}

fn take(transaction: &mut Transaction, mut entry: Entry, head: &Head) -> Result<()> {
    let mut head = head.clone();
    if entry.upstream_name.is_some() {
        head.tree = renamed_tree(&transaction.repo, &head.tree, &entry.name)?;
    }
    transaction.add_version(
        &entry,
        &head,
        Version { author: "Skillyard".to_owned(), ..Version::default() },
    )?;
    entry.head = transaction.versions(&entry)?.first().map(Version::head);
    transaction.put(&entry)?;
    merge::into_own(transaction, &entry).map(drop)
}
