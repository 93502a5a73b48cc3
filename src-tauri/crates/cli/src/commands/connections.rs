use crate::arguments::examples;
use crate::ask;
use crate::print::{Page, dim, good, plain, short, strong, warn};
use crate::session::{Done, Session};
use clap::{Args, Subcommand};
use skillyard_core::Result;
use skillyard_core::api::{self, Code, Connection, ConnectionMethod, ConnectionState, Problem, SecretPlace};

#[derive(Args)]
#[command(after_help = examples(&["connections", "connections test github", "connections revoke github --yes"]))]
pub struct Connections {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(Subcommand)]
enum Action {
    /// List those that are connected or needed, with who uses them
    List,
    /// Ask the provider whether the token is good, refreshing it if need be
    Test {
        /// The connection
        name: String,
    },
    /// Delete the secret, and end a signed-in token at the provider. It cannot be undone
    Revoke {
        /// The connection
        name: String,
        /// Forget the connection even if the keyring cannot be reached
        #[arg(long)]
        force: bool,
    },
}

impl Connections {
    pub fn run(self, session: &Session) -> Done {
        match self.action.unwrap_or(Action::List) {
            Action::List => list(session),
            Action::Test { name } => test(session, name),
            Action::Revoke { name, force } => revoke(session, name, force),
        }
    }
}

fn list(session: &Session) -> Done {
    let known = session.read(api::ListConnections::default())?;
    session.answer(&known, |page| {
        if known.connections.is_empty() {
            page.line([dim(t!("Nothing is connected, and no skill in use needs an account."))]);
        }
        known.connections.iter().for_each(|connection| describe(page, connection));
        if !known.keyring {
            page.gap();
            page.line([dim(t!(
                "There is no system keyring here, so secrets come from environment variables."
            ))]);
        } else if let Some(wanted) =
            known.connections.iter().find(|it| it.state != ConnectionState::Connected)
        {
            page.gap();
            page.next(t!("Connect it:"), &["connect", &wanted.name]);
        }
    })
}

fn state_of(connection: &Connection) -> &'static str {
    match connection.state {
        ConnectionState::Connected => t!("connected"),
        ConnectionState::Missing => t!("not connected"),
        ConnectionState::Expired => t!("no longer works"),
    }
}

fn describe(page: &mut Page, connection: &Connection) {
    let state = match connection.state {
        ConnectionState::Connected => good(format!("● {}", state_of(connection))),
        _ => warn(format!("○ {}", state_of(connection))),
    };
    let secret = match (connection.place, connection.method) {
        (None, _) => "",
        (Some(SecretPlace::Environment), _) => t!("in the environment"),
        (_, Some(ConnectionMethod::Token)) => t!("a pasted token, in the system keyring"),
        _ => t!("from a sign-in, in the system keyring"),
    };
    let projects: Vec<_> = connection.projects.iter().map(|project| short(project)).collect();
    page.gap();
    page.line([strong(&connection.name), state]);
    page.indented(|page| {
        page.facts([
            (t!("Account"), connection.account.clone().unwrap_or_default()),
            (t!("Server"), connection.setup.server.clone().unwrap_or_default()),
            (t!("Secret"), secret.to_owned()),
            (t!("Variable"), connection.variable.clone()),
            (t!("Skills"), connection.skills.join(", ")),
            (t!("Projects"), projects.join(", ")),
        ]);
    });
}

/// These connections on one line, each with its state.
pub fn states(session: &Session, names: &[String]) -> Result<String> {
    if names.is_empty() {
        return Ok(String::new());
    }
    let known = session.read(api::ListConnections { names: names.to_vec() })?.connections;
    Ok(known.iter().map(|it| format!("{} ({})", it.name, state_of(it))).collect::<Vec<_>>().join(", "))
}

fn test(session: &Session, name: String) -> Done {
    let tested = session.read(api::TestConnection { name })?;
    session.answer(&tested, |page| {
        if tested.verified {
            let name = &tested.name;
            let text = match &tested.account {
                Some(account) => t!("{name} works, as {account}", name, account),
                None => t!("{name} works", name),
            };
            page.line([good("✓"), plain(text)]);
        } else {
            page.line([
                dim("·"),
                plain(t!("{name} has its secret, but no address to test it at", name = tested.name)),
            ]);
            page.line([dim(t!("To give it one, connect it again with --test-url."))]);
        }
    })
}

fn revoke(session: &Session, name: String, force: bool) -> Done {
    let known = session.read(api::ListConnections { names: vec![name.clone()] })?.connections.pop();
    if let Some(connection) =
        known.filter(|it| it.method.is_some() && !session.flags.yes && !session.flags.dry_run)
    {
        let title = &connection.title;
        if !session.asks() {
            let message = t!("Revoking {title} cannot be undone.", title);
            return Err(
                Problem::error(Code::ConfirmationNeeded, message, t!("Add --yes to go ahead.")).into()
            );
        }
        Page::stdout().with(|page| describe(page, &connection)).print()?;
        let question = if connection.revokes_at_provider {
            t!("Revoke {title}, here and at the provider? It cannot be undone.", title)
        } else {
            t!("Revoke {title}? It cannot be undone.", title)
        };
        ask::confirm(&question, false)?;
    }
    session.change(api::RevokeConnection { name, force })
}
