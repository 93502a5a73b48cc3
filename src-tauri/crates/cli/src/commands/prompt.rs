use crate::arguments::examples;
use crate::print::{self, Page};
use crate::session::{Done, Session};
use clap::Args;
use skillyard_core::Result;
use skillyard_core::api::{self, Problem};
use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

#[derive(Args)]
#[command(after_help = examples(&["prompt --base system.md", "prompt --base system.md --activate translate --json"]))]
pub struct Prompt {
    /// The base prompt, in UTF-8; - reads standard input
    #[arg(long, value_name = "FILE")]
    base: Option<PathBuf>,
    /// Use this skill; can be repeated [default: every active global skill]
    #[arg(long, value_name = "NAME", num_args = 1..)]
    activate: Option<Vec<String>>,
}

impl Prompt {
    pub fn run(self, session: &Session) -> Done {
        let base = self.base.as_deref().map(read).transpose()?.unwrap_or_default();
        let composed = session.read(api::Compose { base, activate: self.activate })?;
        if session.flags.json {
            return session.answer(&composed, |_| {});
        }
        let ending = if composed.text.is_empty() || composed.text.ends_with('\n') { "" } else { "\n" };
        print::exact(&format!("{}{ending}", composed.text))?;
        let facts =
            [("Required tools", composed.required_tools.join(", ")), ("Tokens", composed.tokens.to_string())];
        Page::stderr().with(|page| page.facts(facts)).print()?;
        Ok(ExitCode::SUCCESS)
    }
}

fn read(file: &Path) -> Result<String> {
    let text = if file == "-" { io::read_to_string(io::stdin()) } else { std::fs::read_to_string(file) };
    let text = text.map_err(|cause| {
        let message = format!("The base prompt {} cannot be read: {cause}", file.display());
        Problem::error("unreadable", message, "Give --base a text file that is saved as UTF-8.")
    })?;
    Ok(text.trim_start_matches('\u{feff}').into())
}
