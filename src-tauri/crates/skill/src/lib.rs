//! Load, match, compose, edit and check agent skills. There is no git, database or network here.
//!
//! An agent keeps its skills in a [`Manager`]:
//!
//! ```
//! use skillyard_skill::{Manager, read};
//!
//! let text = "---\nname: translate\ndescription: Translates text.\n---\nKeep the tone.";
//! let mut manager = Manager::new();
//! manager.register(read(text.as_bytes(), "translate")?.skill);
//! for found in manager.match_text("Please translate this letter") {
//!     manager.activate(&found.name)?;
//! }
//! assert_eq!(manager.compose("You help.").text, "You help.\n\nKeep the tone.");
//! # Ok::<(), skillyard_skill::Problem>(())
//! ```
//!
//! An editor changes one key at a time:
//!
//! ```
//! use skillyard_skill::{Field, FieldValue, read, set_field, template};
//!
//! let text = template("trip-planner", "Plan a trip. Use when: the user names a city.");
//! let text = set_field(&text, Field::Category, &FieldValue::Text("travel".into()))?;
//! let skill = read(text.as_bytes(), "folder-name")?.skill;
//! assert_eq!(skill.name, "trip-planner");
//! assert_eq!(skill.category.as_deref(), Some("travel"));
//! # Ok::<(), skillyard_skill::Problem>(())
//! ```

#[macro_use]
mod wording;
mod text;

mod category;
mod check;
mod code;
mod compose;
mod document;
mod edit;
mod field;
mod fix;
mod header;
mod lint;
mod list;
mod load;
mod manager;
mod markdown;
mod matching;
mod merge;
mod name;
mod overlap;
mod problem;
mod read;
mod review;
mod rivalry;
mod template;
mod unnamed;

pub use category::{CATEGORIES, infer_category};
pub use check::check;
pub use code::Code;
pub use compose::{Composed, Part, compose};
pub use edit::set_field;
pub use field::{Field, FieldValue};
pub use fix::apply_fix;
pub use lint::lint;
pub use load::{LoadError, Loaded, load_directory, load_file};
pub use manager::{Manager, Reloaded};
#[doc(hidden)]
pub use matching::phrases::{phrases, sentences};
pub use matching::{Match, Profile, rank};
#[doc(hidden)]
pub use matching::{Outline, Table, nearest_by_words, rank_by_phrases, terms::is_unspaced};
pub use merge::merge_headers;
pub use name::link_name;
pub use overlap::{Overlap, look_alikes, overlaps};
pub use problem::{Problem, Severity};
pub use read::{Arguments, Reading, Skill, arguments, metadata, read};
pub use review::{Finding, Review, Reviewer, has_script_extension, review};
pub use rivalry::{Rivals, rivals};
pub use template::template;
pub use text::{Decoded, decode};
#[doc(hidden)]
pub use unnamed::{is_unnamed, with_name_back, without_name};
pub use wording::{Phrase, Quotable, Quote, Wording, fill};

#[cfg(feature = "in-step")]
#[doc(hidden)]
pub use inventory;

/// The file that makes a folder a skill.
pub const SKILL_FILE: &str = "SKILL.md";

/// A larger `SKILL.md` is refused.
pub const MAX_SKILL_FILE_BYTES: u64 = 2 * 1024 * 1024;
