//! What a new skill starts with.

use crate::Result;
use crate::api::Template;
use crate::storage::files::Listing;
use crate::storage::repo::Repo;
use skillyard_skill::{Field, FieldValue, SKILL_FILE, set_field};

const REFERENCE: &str = "## Rules

- State each rule once, with its reason.

## Details

Read [the details](references/details.md) only when the rules do not settle the question.
";

const DETAILS: &str = "# Details

Put here what only some requests need. An agent reads this file when SKILL.md sends it here.
";

const WITH_SCRIPT: &str = "## Steps

1. Run `scripts/run.py` from this skill's folder, with the file that the user names.
2. If it fails, show the user what it printed.
3. Otherwise, explain the result.
";

const SCRIPT: &str = r#"#!/usr/bin/env python3
"""Prints how many lines a file has. Replace this with the steps that must be exact."""

import sys

if len(sys.argv) != 2:
    sys.exit("usage: run.py FILE")
with open(sys.argv[1], "rb") as file:
    print(sum(1 for _ in file))
"#;

const REVIEW: &str = "## Check

- [ ] The first thing to look for.
- [ ] The second.

## Report

List the findings, the worst first. Give each its place, and a way to mend it.

<example>
src/login.py:42
The password is written to the log.
Log the user's id instead.
</example>
";

/// `title` is the name as the user typed it.
pub fn files(repo: &Repo, template: Template, name: &str, title: &str, description: &str) -> Result<Listing> {
    let mut text = skillyard_skill::template(name, description);
    let (body, other) = match template {
        Template::Steps => (None, None),
        Template::Reference => (Some(REFERENCE), Some(("references/details.md", DETAILS))),
        Template::Script => (Some(WITH_SCRIPT), Some(("scripts/run.py", SCRIPT))),
        Template::Review => (Some(REVIEW), None),
        Template::Blank => (Some(""), None),
    };
    if let Some((body, start)) = body.zip(text.rfind("## Steps")) {
        text.replace_range(start.., body);
    }
    if title != name {
        text = set_field(&text, Field::Title, &FieldValue::Text(title.to_owned()))?;
    }
    let files = [(SKILL_FILE, &*text)].into_iter().chain(other);
    files
        .map(|(path, text)| Ok((path.to_owned(), repo.write(text.as_bytes(), text.starts_with("#!"))?)))
        .collect()
}
