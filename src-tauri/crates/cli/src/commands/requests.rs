use crate::arguments::examples;
use crate::session::{Done, Session};
use clap::{ArgGroup, Args};
use skillyard_core::api;
use std::process::ExitCode;

#[derive(Args)]
#[command(after_help = examples(&[
    "requests translate --should 'Translate this letter into French'",
    "requests translate --should-not 'Port this script to Rust'",
    "requests translate",
    "requests translate 1 3",
]))]
#[command(group(ArgGroup::new("change").conflicts_with("from")))]
pub struct Requests {
    /// The skill
    name: String,
    /// The version to compare from [default: as for diff]
    #[arg(value_name = "V1")]
    from: Option<String>,
    /// The version to compare to, or draft
    #[arg(value_name = "V2")]
    to: Option<String>,
    /// Save a request that it should match
    #[arg(long, value_name = "TEXT", group = "change")]
    should: Option<String>,
    /// Save a request that it should not match
    #[arg(long, value_name = "TEXT", group = "change")]
    should_not: Option<String>,
    /// Forget a saved request
    #[arg(long, value_name = "TEXT", group = "change")]
    forget: Option<String>,
}

impl Requests {
    pub fn run(self, session: &Session) -> Done {
        let Self { name: skill, from, to, should, should_not, forget } = self;
        let should_match = should.is_some();
        if let Some(text) = should.or(should_not) {
            return session.change(api::SaveRequest { skill, text, should_match });
        }
        if let Some(text) = forget {
            return session.change(api::ForgetRequest { skill, text });
        }
        let results = session.read(api::GetRequestResults { skill: skill.clone(), from, to })?;
        session.answer(&results, |page| {
            page.request_results(&results);
            if results.requests.is_empty() {
                page.next(
                    t!("It has no saved requests. Save one:"),
                    &["requests", &skill, "--should", "TEXT"],
                );
            }
        })?;
        Ok(if results.requests.iter().all(|request| request.to.passed) {
            ExitCode::SUCCESS
        } else {
            ExitCode::FAILURE
        })
    }
}
