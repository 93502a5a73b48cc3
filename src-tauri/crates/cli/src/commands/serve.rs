use crate::arguments::examples;
use crate::print::{self, Page, accent, dim, plain, sentence};
use crate::session::{Done, Session};
use clap::Args;
use skillyard_core::api::Actor;
use skillyard_server::Listening;
use std::process::ExitCode;

#[derive(Args)]
#[command(after_help = examples(&["serve", "serve --port 0 --json"]))]
pub struct Serve {
    /// The port on 127.0.0.1; 0 takes any free one. The token is SKILLYARD_TOKEN, or else a random one
    #[arg(long, value_name = "N", default_value_t = 7593)]
    port: u16,
}

impl Serve {
    pub fn run(self, session: &Session) -> Done {
        let token = std::env::var_os("SKILLYARD_TOKEN").filter(|token| !token.is_empty());
        let token = token.as_ref().map(|token| token.to_string_lossy());
        skillyard_server::serve_http(
            session.serving(Actor::Http)?,
            self.port,
            token.as_deref(),
            |listening| {
                Ok(match session.flags.json {
                    // On one line, since a script reads it while the server runs.
                    true => print::exact(&(serde_json::to_string(listening)? + "\n")),
                    false => Page::stdout().with(|page| announce(page, listening)).print(),
                }?)
            },
        )?;
        Ok(ExitCode::SUCCESS)
    }
}

fn announce(page: &mut Page, Listening { url, token }: &Listening) {
    page.line(sentence(t!("Listening on {subject}"), plain, accent(url)));
    let (shown, sent) =
        token.as_deref().map_or((t!("from SKILLYARD_TOKEN"), "$SKILLYARD_TOKEN"), |it| (it, it));
    page.facts([
        (t!("Token"), shown.to_owned()),
        ("OpenAPI", format!("{url}/openapi.json")),
        (t!("Try"), format!("curl -H \"Authorization: Bearer {sent}\" {url}/api/skills")),
    ]);
    page.line([dim(t!("Ctrl-C stops it."))]);
}
