//! The skills that ship inside the binary.

use crate::api::{Actor, Origin, Wording};
use crate::library::Library;
use crate::storage::files::{Listing, is_left_out};
use crate::storage::state::{Mark, SkillRecord, Version, VersionRef};
use crate::write::versions::{self, renamed_tree};
use crate::write::{Call, Transaction, approvals, merging};
use crate::{Options, Result};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

/// Holds a hash of the built-ins last brought in, so that most starts need not look at them.
const SEEN: &str = "builtins";

/// Adds the versions that the Library lacks. Older ones stay, and so does a skill's removal.
pub fn bring_in(library: &Library) -> Result<()> {
    let mut hasher = DefaultHasher::new();
    library.config.builtins.hash(&mut hasher);
    let seen = Mark { key: SEEN.to_owned(), value: hasher.finish().to_string() };
    if library.state.get(SEEN)?.as_ref() == Some(&seen) {
        return Ok(());
    }
    let options = Options::default();
    let call = Call::new(library, &options, "builtins");
    let mut transaction = call.begin_as(Actor::Skillyard)?;
    approvals::approve_what_is_linked(&mut transaction)?;
    let entries: Vec<SkillRecord> = library.state.all()?;
    let mut names = Vec::new();
    for builtin in &library.config.builtins {
        let mut files = Listing::new();
        for (path, bytes) in &builtin.files {
            if Path::new(path).iter().any(is_left_out) {
                continue;
            }
            // Embedding loses the execute bit.
            files.insert(path.clone(), library.repo.write(bytes, bytes.starts_with(b"#!"))?);
        }
        let label = library.repo.mend(&mut files, &builtin.name)?.skill.version.unwrap_or_default();
        let head = VersionRef { label, tree: library.repo.write_tree(&files)? };
        let new = SkillRecord::new(format!("builtin:{}", builtin.name), &builtin.name, Origin::Builtin);
        if library.versions(&new)?.is_empty() {
            take(&mut transaction, new, &head)?;
            if versions::has_linked_core(transaction.library())? {
                versions::install_if_core(&mut transaction, &builtin.name)?;
            }
            names.push(builtin.name.clone());
        }
        for entry in
            entries.iter().filter(|it| it.origin == Origin::Builtin && it.name_upstream() == builtin.name)
        {
            if library.versions(entry)?.iter().all(|version| version.label != head.label) {
                take(&mut transaction, entry.clone(), &head)?;
                names.push(entry.name.clone());
            }
        }
    }
    library.state.put_unlogged(&seen)?;
    transaction.commit(Wording::counted(
        &names,
        phrase!("Added or updated the built-in {name}"),
        phrase!("Added or updated {count} built-in skills"),
    ))?;
    Ok(())
}

fn take(transaction: &mut Transaction, mut entry: SkillRecord, head: &VersionRef) -> Result<()> {
    let library = transaction.library();
    let mut head = head.clone();
    if entry.upstream_name.is_some() {
        head.tree = renamed_tree(&library.repo, &head.tree, &entry.name)?;
    }
    versions::add_version(
        transaction,
        &entry,
        &head,
        Version { author: "Skillyard".to_owned(), ..Version::default() },
    )?;
    entry.head = library.versions(&entry)?.first().map(Version::head);
    transaction.put(&entry)?;
    merging::into_own(transaction, &entry).map(drop)
}
