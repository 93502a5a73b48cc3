//! The skills side of a small agent. It reads requests, one on each line, and prints each one's system prompt.
//!
//! ```sh
//! echo "Translate this into French" | cargo run -p skillyard-skill --example agent -- skills
//! ```
//!
//! Edit a skill while it runs, and the next request gets the new text.

use std::error::Error;
use std::{env, io};

use skillyard_skill::Manager;

const BASE_PROMPT: &str = "You are a careful assistant.";
const OUR_TOOLS: [&str; 2] = ["read_file", "shell"];

fn main() -> Result<(), Box<dyn Error>> {
    let folder = env::args_os().nth(1).ok_or("give a folder of skills")?;
    let mut manager = Manager::new();
    manager.register_directory(folder).errors.iter().for_each(|error| eprintln!("skipped {error}"));

    for request in io::stdin().lines() {
        manager.reload().changed.iter().for_each(|name| eprintln!("reloaded {name}"));
        let best = manager.match_text(&request?).into_iter().next();
        if let Some(best) = &best {
            eprintln!("using {} ({:.2})", best.name, best.score);
            manager.activate(&best.name)?;
        }
        manager.missing_tools(&OUR_TOOLS).iter().for_each(|tool| eprintln!("it needs {tool}, which we lack"));
        println!("{}", manager.compose(BASE_PROMPT).text);
        if let Some(best) = best {
            manager.deactivate(&best.name);
        }
    }
    Ok(())
}
