use crate::arguments::examples;
use crate::ask;
use crate::print::{self, Page, accent, dim, sentence};
use crate::session::{Done, Session};
use clap::Args;
use skillyard_core::Result;
use skillyard_core::api::ConnectionMethod::{self, Browser, Device, Environment, Token};
use skillyard_core::api::{
    self, Code, Connection, ConnectionSetup, FixKind, Outcome, Problem, Provider, Secret,
};
use std::io::{self, IsTerminal, Read};

/// Far more than any token, so that the core can say that it is too long.
const MAX_INPUT_BYTES: u64 = 1 << 20;

#[derive(Args, Default)]
#[command(after_help = examples(&[
    "connect github",
    "connect linear --variable LINEAR_API_KEY",
    "connect github --device --client-id Ov23liExample",
    "connect wiki --server https://login.example.com --client-id skillyard",
]))]
pub struct Connect {
    /// The name that skills give in `connects`. Its token is asked for, or read from standard input
    name: String,
    /// Sign in with a browser on this computer
    #[arg(long, group = "method")]
    browser: bool,
    /// Sign in by typing a code, on any device
    #[arg(long, group = "method")]
    device: bool,
    /// Store no secret: read it from its variable each time
    #[arg(long, group = "method", conflicts_with_all = ["client_id", "with_secret"])]
    from_env: bool,
    /// The environment variable that carries it [default: NAME_TOKEN]
    #[arg(long, value_name = "NAME")]
    variable: Option<String>,
    /// Use the preset github, google or slack [default: the one called NAME]
    #[arg(long, value_name = "ID")]
    provider: Option<String>,
    /// A self-hosted provider, or an OAuth issuer that publishes its endpoints
    #[arg(long, value_name = "URL")]
    server: Option<String>,
    /// An address where a GET tests the bearer token
    #[arg(long, value_name = "URL")]
    test_url: Option<String>,
    /// The id of your OAuth client. It implies --browser, unless --device is given
    #[arg(long, value_name = "ID", help_heading = "Signing in")]
    client_id: Option<String>,
    /// Ask for the client's secret, or read it from standard input
    #[arg(long, help_heading = "Signing in")]
    with_secret: bool,
    /// An OAuth scope, instead of the usual ones; can be repeated
    #[arg(long = "scope", value_name = "SCOPE", help_heading = "Signing in")]
    scopes: Vec<String>,
    /// The port that the browser returns to [default: any free one; 47831 for Slack]
    #[arg(long, value_name = "N", help_heading = "Signing in")]
    port: Option<u16>,
    /// How long to wait for the sign-in [default: 900]
    #[arg(long, value_name = "SECONDS", help_heading = "Signing in")]
    timeout: Option<u32>,
    /// The authorization endpoint
    #[arg(long, value_name = "URL", help_heading = "Signing in")]
    authorize_url: Option<String>,
    /// The token endpoint
    #[arg(long, value_name = "URL", help_heading = "Signing in")]
    token_url: Option<String>,
    /// The device authorization endpoint
    #[arg(long, value_name = "URL", help_heading = "Signing in")]
    device_url: Option<String>,
    /// The revocation endpoint
    #[arg(long, value_name = "URL", help_heading = "Signing in")]
    revoke_url: Option<String>,
}

impl Connect {
    pub fn run(self, session: &Session) -> Done {
        let name = self.name.clone();
        let outcome = self.connect(session)?;
        session.changed(&outcome, &outcome, |page| {
            page.indented(|page| page.next(t!("Test it:"), &["connections", "test", &name]));
        })
    }

    fn connect(self, session: &Session) -> Result<Outcome> {
        let mut known = session.read(api::ListConnections { names: vec![self.name.clone()] })?;
        let earlier = known.connections.pop();
        let title = earlier.as_ref().map_or(self.name.clone(), |earlier| earlier.title.clone());
        let earlier_method = earlier.as_ref().and_then(|earlier| earlier.method);
        let mut setup = self.setup(earlier);
        let id = setup.provider.clone().unwrap_or_else(|| self.name.clone());
        let provider = known.providers.iter().find(|provider| provider.id.eq_ignore_ascii_case(&id));
        let method = match self.method() {
            Some(method) => method,
            None if session.asks() && known.keyring => {
                choose_method(&title, &setup, provider, earlier_method)?
            }
            None => Token,
        };
        // Nobody should fetch a secret that there is no keyring for.
        let wants_secrets = known.keyring && !session.flags.dry_run;
        let name = self.name;
        if let Token | Environment = method {
            let mut token = None;
            if method == Token && wants_secrets {
                point_to(
                    session,
                    t!("Make a token at {subject}"),
                    provider.and_then(|it| it.token_page.as_deref()),
                )?;
                token = Some(read_secret(session, &t!("Token for {title}", title))?);
            }
            return session.write(api::Connect {
                name,
                token,
                from_environment: method == Environment,
                setup,
            });
        }

        if setup.client_id.is_none() && session.asks() && known.keyring {
            point_to(
                session,
                t!("Register an OAuth client at {subject}"),
                provider.map(|it| &*it.client_page),
            )?;
            let redirect = provider.filter(|_| method == Browser).map(|it| &*it.redirect);
            point_to(session, t!("Its redirect address is {subject}"), redirect)?;
            setup.client_id = Some(ask::text(t!("Client id"))?);
        }
        let secret = || read_secret(session, t!("Client secret")).map(Some);
        let client_secret = if self.with_secret && wants_secrets { secret()? } else { None };
        let request = api::SignIn {
            name,
            device: method == Device,
            client_secret,
            setup,
            timeout_seconds: self.timeout,
        };
        match session.write(request.clone()).map_err(|error| error.into_problem()) {
            Err(problem) if problem.code != Code::ClientSecretNeeded => Err(problem.into()),
            Err(_) if session.asks() => session.write(api::SignIn { client_secret: secret()?, ..request }),
            Err(problem) => Err(Problem {
                hint: t!("Add --with-secret, and pass it on standard input.").into(),
                ..problem
            }
            .into()),
            Ok(outcome) => Ok(outcome),
        }
    }

    fn method(&self) -> Option<ConnectionMethod> {
        let signs_in = self.browser || self.client_id.is_some() || self.with_secret;
        let flags = [(self.from_env, Environment), (self.device, Device), (signs_in, Browser)];
        flags.into_iter().find_map(|(is_given, method)| is_given.then_some(method))
    }

    /// What is not given stays as it was, unless the connection goes somewhere else now.
    fn setup(&self, earlier: Option<Connection>) -> ConnectionSetup {
        let earlier = earlier.map(|earlier| earlier.setup).unwrap_or_default();
        let variable = self.variable.clone().or(earlier.variable.clone());
        let is_moved = self.provider.is_some() || self.server.is_some();
        let earlier = if is_moved { ConnectionSetup::default() } else { earlier };
        ConnectionSetup {
            variable,
            provider: self.provider.clone().or(earlier.provider),
            server: self.server.clone().or(earlier.server),
            client_id: self.client_id.clone().or(earlier.client_id),
            scopes: if self.scopes.is_empty() { earlier.scopes } else { self.scopes.clone() },
            port: self.port.or(earlier.port),
            authorize_url: self.authorize_url.clone().or(earlier.authorize_url),
            token_url: self.token_url.clone().or(earlier.token_url),
            device_url: self.device_url.clone().or(earlier.device_url),
            revoke_url: self.revoke_url.clone().or(earlier.revoke_url),
            test_url: self.test_url.clone().or(earlier.test_url),
        }
    }
}

fn choose_method(
    title: &str,
    setup: &ConnectionSetup,
    provider: Option<&Provider>,
    earlier: Option<ConnectionMethod>,
) -> Result<ConnectionMethod> {
    let mut methods = match provider {
        Some(provider) => provider.methods.clone(),
        None if setup.server.is_some() || setup.token_url.is_some() => vec![Token, Browser, Device],
        None => return Ok(Token),
    };
    methods.sort_by_key(|method| Some(*method) != earlier);
    let labels = methods.iter().map(|method| match method {
        Browser => t!("Sign in with the browser"),
        Device => t!("Sign in with a code, on any device"),
        Token | Environment => t!("Paste a token"),
    });
    Ok(methods[ask::one_of(&t!("Connect {title}", title), &labels.collect::<Vec<_>>())?])
}

fn point_to(session: &Session, purpose: &str, address: Option<&str>) -> io::Result<()> {
    let address = address.filter(|_| session.asks());
    Page::stderr()
        .with(|page| address.iter().for_each(|it| page.line(sentence(purpose, dim, accent(it)))))
        .print()
}

/// Never from an argument, which other users and the shell's history can see.
fn read_secret(session: &Session, question: &str) -> Result<Secret> {
    if !io::stdin().is_terminal() {
        let mut bytes = Vec::new();
        io::stdin().take(MAX_INPUT_BYTES).read_to_end(&mut bytes)?;
        return Ok(Secret::from_bytes(&bytes));
    }
    if session.flags.json || !io::stderr().is_terminal() {
        let problem =
            Problem::error(Code::TokenNeeded, t!("No secret was given."), t!("Pass it on standard input."));
        return Err(problem.into());
    }
    ask::secret(question)
}

/// Asks a person, once for each, about the connections that a write found missing. That write is done,
/// whatever comes of it.
pub fn offer_missing(session: &Session, warnings: &[Problem]) {
    let fixes = warnings.iter().flat_map(|problem| &problem.fixes).filter(|fix| fix.kind == FixKind::Connect);
    let mut names: Vec<_> = fixes.filter_map(|fix| fix.request["name"].as_str().map(String::from)).collect();
    names.sort();
    names.dedup();
    if names.is_empty() || !session.asks() {
        return;
    }
    let known = session.read(api::ListConnections { names }).ok().filter(|known| known.keyring);
    for Connection { name, title, .. } in known.into_iter().flat_map(|known| known.connections) {
        let asked = ask::confirm(&t!("Connect {title} now?", title), true);
        match asked.and_then(|()| Connect { name, ..Connect::default() }.run(session)) {
            Err(error) if error.problem().code != Code::Cancelled => print::failure(error.problem(), false),
            _ => {}
        }
    }
}
