//! Making a large Library small: the user's labels and sets, manual-only skills, conflicts and tidying.

pub mod clashes;
pub mod labels;
pub mod manual;
pub mod sets;
pub mod tidy;
