//! The `SKILL.md` of a new skill.

use crate::header::yaml::scalar;

pub(crate) const PLACEHOLDER: &str = "Say what this skill does and when an agent should use it.";

/// A `SKILL.md` that can be published as it is. `name` is a [link name](crate::link_name). An empty
/// description becomes a placeholder, which [`check`](crate::check) warns of.
pub fn template(name: &str, description: &str) -> String {
    let description = Some(description.trim()).filter(|text| !text.is_empty()).unwrap_or(PLACEHOLDER);
    let words = name.replace('-', " ");
    let mut letters = words.chars();
    let heading: String = letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect();
    format!(
        "---
name: {}
description: {}
---

# {heading}

## Steps

1. Work out what the user needs, and ask for anything that is missing.
2. Do the work.
3. Check the result, then say what was done.
",
        scalar(name),
        scalar(description),
    )
}
