//! Which tests are a skill's.

use crate::Result;
use crate::library::{Library, former_names};
use crate::storage::test_results::StoredTest;

/// Newest first. They stay under the name that the skill had then.
pub fn of(library: &Library, name: &str) -> Result<Vec<StoredTest>> {
    let mut tests = StoredTest::all_of(&library.config, name);
    for former in former_names::of(library, name)? {
        if former_names::is_vacant(library, &former)? {
            tests.extend(StoredTest::all_of(&library.config, &former));
        }
    }
    tests.retain(StoredTest::has_begun);
    tests.sort_by_key(|test| std::cmp::Reverse(test.id));
    Ok(tests)
}
