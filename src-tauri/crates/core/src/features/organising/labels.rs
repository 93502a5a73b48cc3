//! Tags, favourites and notes.

use crate::Result;
use crate::api::{self, Code, Outcome, Wording};
use crate::library::labels::{self, Labels};
use crate::library::{names_of, privacy};
use crate::write::{Call, Transaction};

const LONGEST_LABEL: usize = 64;
const LONGEST_NOTE: usize = 10_000;

/// A tag, or the name of a set.
pub fn valid_label(typed: &str) -> Result<String> {
    privacy::refuse_tokens_in(typed)?;
    let label = typed.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase();
    if label.is_empty() || label.chars().count() > LONGEST_LABEL || label.contains(char::is_control) {
        let hint = phrase!("Give a word or a few, of at most {limit} characters.");
        refuse!(
            Code::InvalidName,
            "\"{name}\" cannot be a tag or a set.",
            hint,
            name = typed,
            limit = LONGEST_LABEL
        );
    }
    Ok(label)
}

pub fn edit(transaction: &mut Transaction, names: &[String], change: impl Fn(&mut Labels)) -> Result<()> {
    for name in names {
        let before = labels::of(transaction.library(), name)?;
        let mut after = before.clone();
        change(&mut after);
        if after != before {
            transaction.put(&after)?;
        }
    }
    Ok(())
}

pub fn set_tags(call: &Call, request: api::SetTags) -> Result<Outcome> {
    let mut transaction = call.begin()?;
    let names = names_of(&call.library().find_all(&request.skills)?);
    let tags = request.tags.iter().map(|tag| valid_label(tag)).collect::<Result<Vec<_>>>()?;
    let wording = if request.on {
        edit(&mut transaction, &names, |labels| labels.tags.extend(tags.clone()))?;
        Wording::counted(
            &names,
            phrase!("Tagged {name} with {tags}"),
            phrase!("Tagged {count} skills with {tags}"),
        )
    } else {
        edit(&mut transaction, &names, |labels| labels.tags.retain(|tag| !tags.contains(tag)))?;
        Wording::counted(&names, phrase!("Took {tags} off {name}"), phrase!("Took {tags} off {count} skills"))
    };
    transaction.commit(wording.with("tags", &tags.join(", ")))
}

pub fn set_favourite(call: &Call, request: api::SetFavourite) -> Result<Outcome> {
    let mut transaction = call.begin()?;
    let names = names_of(&call.library().find_all(&request.skills)?);
    edit(&mut transaction, &names, |labels| labels.is_favourite = request.on)?;
    transaction.commit(if request.on {
        Wording::counted(
            &names,
            phrase!("Made {name} a favourite"),
            phrase!("Made {count} skills favourites"),
        )
    } else {
        Wording::counted(
            &names,
            phrase!("{name} is no longer a favourite"),
            phrase!("{count} skills are no longer favourites"),
        )
    })
}

pub fn set_note(call: &Call, request: api::SetNote) -> Result<Outcome> {
    let mut transaction = call.begin()?;
    let name = call.library().find(&request.skill)?.name;
    let note = request.text.trim();
    privacy::refuse_tokens_in(note)?;
    if note.chars().count() > LONGEST_NOTE {
        refuse!(
            Code::TooLarge,
            "A note has at most {limit} characters.",
            "Shorten it.",
            limit = LONGEST_NOTE
        );
    }
    edit(&mut transaction, std::slice::from_ref(&name), |labels| labels.note = note.to_owned())?;
    transaction.commit(wording!("Changed your note on {name}", name = name))
}
