//! The window's TypeScript types must be the ones that the core declares.

use std::{env, fs, path::Path};

#[test]
fn the_bindings_are_up_to_date() {
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("ui/src/api/bindings.ts");
    let current = skillyard_core::api::typescript();
    if env::var_os("UPDATE_BINDINGS").is_some() {
        fs::write(&file, &current).unwrap();
    }
    assert!(
        fs::read_to_string(file).unwrap() == current,
        "ui/src/api/bindings.ts is stale: run `make bindings`"
    );
}
