use std::path::PathBuf;

views! {
    pub struct Connections {
        pub connections: Vec<Connection>,
        pub providers: Vec<Provider>,
        /// Without one, secrets can only come from environment variables.
        pub keyring: bool,
    }

    /// An account that is connected, or that something asks for.
    pub struct Connection {
        pub name: String,
        pub title: String,
        pub state: ConnectionState,
        /// Where its secret is now. None if it has none.
        pub place: Option<SecretPlace>,
        /// How it was connected. None if it never was, though its variable may be set.
        pub method: Option<ConnectionMethod>,
        /// The environment variable that hands it to an agent, and that can supply it.
        pub variable: String,
        /// Whose it is, as the provider last said.
        pub account: Option<String>,
        /// To connect it the same way again.
        pub setup: ConnectionSetup,
        /// Revoking it also ends the token at the provider.
        pub revokes_at_provider: bool,
        /// The enabled skills that name it.
        pub skills: Vec<String>,
        pub projects: Vec<PathBuf>,
    }

    #[derive(Copy, Eq)]
    pub enum ConnectionState { Connected, Missing, Expired }

    #[derive(Copy, Eq)]
    pub enum SecretPlace { Keyring, Environment }

    #[derive(Copy, Eq)]
    pub enum ConnectionMethod { Token, Browser, Device, Environment }

    /// All of a connection that is not secret. An address that is given replaces the provider's.
    #[derive(Default)]
    #[serde(default, deny_unknown_fields)]
    pub struct ConnectionSetup {
        /// A [`Provider::id`]. By default the connection's name, if that is one.
        pub provider: Option<String>,
        /// A provider's own installation, such as GitHub Enterprise. Without a provider, an OAuth issuer
        /// that publishes its endpoints.
        pub server: Option<String>,
        pub variable: Option<String>,
        pub client_id: Option<String>,
        pub scopes: Vec<String>,
        /// The loopback port that the browser returns to.
        pub port: Option<u16>,
        pub authorize_url: Option<String>,
        pub token_url: Option<String>,
        pub device_url: Option<String>,
        pub revoke_url: Option<String>,
        /// Answers a GET with success if it gets a good bearer token.
        pub test_url: Option<String>,
    }

    /// A service whose endpoints and habits Skillyard knows.
    pub struct Provider {
        pub id: String,
        pub title: String,
        /// Where a person makes a token to paste.
        pub token_page: Option<String>,
        /// Where a person registers an OAuth client.
        pub client_page: String,
        /// What to register there.
        pub redirect: String,
        pub scopes: Vec<String>,
        pub methods: Vec<ConnectionMethod>,
        /// Those of them for which it demands a client secret.
        pub needs_client_secret: Vec<ConnectionMethod>,
    }

    /// What the user must do for a sign-in to go on.
    pub struct SignInStep {
        pub url: String,
        /// To be typed at that address.
        pub user_code: Option<String>,
    }

    pub struct TestedConnection {
        pub name: String,
        /// The provider accepted the token. False if there is no address to ask at.
        pub verified: bool,
        pub account: Option<String>,
    }
}
