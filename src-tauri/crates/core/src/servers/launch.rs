//! From a launch as the user gave it to one that can be stored, and from that to a real endpoint.

use super::secrets::{looks_random, looks_secret};
use crate::api::ServerLaunch;
use crate::catalog::valid_name;
use crate::{Config, Result, Yard, connections};
use regex::{Captures, Regex};
use reqwest::Url;
use reqwest::header::{HeaderName, HeaderValue};
use skillyard_fetch::mcp::{Endpoint, is_loopback};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::LazyLock;

pub static CONNECTION: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\{connection:([^{}]+)\}").expect("the pattern is valid"));
/// Characters that a person who reviews a text does not see.
pub static UNSEEN: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"[\p{Cc}\p{Default_Ignorable_Code_Point}]").expect("the pattern is valid"));
const PROJECT: &str = "{project}";

/// All that a command inherits. The rest of the environment may hold other services' secrets.
const INHERITED: &str = "HOME LANG LC_ALL LOGNAME PATH SHELL TERM TMPDIR TZ USER DISPLAY WAYLAND_DISPLAY \
    HTTP_PROXY HTTPS_PROXY ALL_PROXY NO_PROXY SSL_CERT_FILE NODE_EXTRA_CA_CERTS \
    APPDATA COMSPEC HOMEDRIVE HOMEPATH LOCALAPPDATA PATHEXT PROGRAMFILES SYSTEMDRIVE SYSTEMROOT TEMP USERNAME USERPROFILE \
    PROCESSOR_ARCHITECTURE PROGRAMDATA TMP WINDIR";

impl ServerLaunch {
    pub(crate) fn connections(&self) -> BTreeSet<String> {
        let texts = self.variables.values().chain(self.headers.values()).chain(&self.url);
        let named = texts.flat_map(|text| CONNECTION.captures_iter(text)).map(|found| found[1].to_owned());
        named.chain(self.connection.clone()).collect()
    }

    /// The program or the host, for messages.
    pub(crate) fn label(&self) -> String {
        let origin = |url: &String| Some(Url::parse(url).ok()?.origin().ascii_serialization());
        self.url.as_ref().and_then(origin).or(self.command.first().cloned()).unwrap_or_default()
    }

    /// Also run before each start, since the file can be edited by hand.
    pub(crate) fn validate(&self) -> Result<()> {
        let invalid = |message, hint| Err(problem!("invalid_launch", message, hint).into());
        let pairs = self.variables.iter().chain(&self.headers).flat_map(|(name, value)| [name, value]);
        if self.command.iter().chain(&self.url).chain(pairs).any(|text| UNSEEN.is_match(text)) {
            return invalid(
                "The server's settings have a line break or an invisible character.",
                "Take it out.",
            );
        }
        match (self.command.first(), &self.url) {
            (Some(program), None) if !program.trim().is_empty() => {
                if !self.headers.is_empty() {
                    return invalid(
                        "Only a server at a URL takes headers.",
                        "Give a command variables instead.",
                    );
                }
                if self.command.iter().any(|word| CONNECTION.is_match(word)) {
                    return invalid(
                        "A connection cannot be an argument, where other programs could read its token.",
                        "Pass it in a variable.",
                    );
                }
                if self.variables.keys().any(|name| name.is_empty() || name.contains(['=', ' '])) {
                    return invalid("A variable has no valid name.", "Use letters, digits and _.");
                }
            }
            (None, Some(url)) => {
                let Some(url) = Url::parse(url).ok().filter(|url| ["http", "https"].contains(&url.scheme()))
                else {
                    return invalid("That is not an HTTP address.", "Write it as https://host/mcp.");
                };
                if !self.variables.is_empty() || self.folder.is_some() {
                    return invalid(
                        "Only a command takes variables or a folder.",
                        "Give a URL headers instead.",
                    );
                }
                if url.scheme() == "http" && !is_loopback(&url) && !self.connections().is_empty() {
                    return invalid("A token would cross the network unencrypted.", "Use an https address.");
                }
                let is_valid = |(name, value): (&String, &String)| {
                    HeaderName::try_from(name).is_ok() && HeaderValue::from_str(value).is_ok()
                };
                if !self.headers.iter().all(is_valid) {
                    return invalid(
                        "A header is not valid.",
                        "Its name has no spaces, and its value is one line.",
                    );
                }
            }
            _ => return invalid("A server needs either a command or a URL.", "Give one of the two."),
        }
        Ok(())
    }

    /// Where a secret seems to be, in words that do not repeat it.
    fn secret_place(&self) -> Option<String> {
        let mut named = self.variables.iter().chain(&self.headers);
        let named = named.find(|(name, value)| looks_secret(name, value)).map(|(name, _)| name.clone());
        let argument = self.command.windows(2).position(|words| {
            looks_secret(
                if words[0].starts_with('-') && !words[0].contains('=') { &words[0] } else { "" },
                &words[1],
            )
        });
        let url = self.url.as_ref().filter(|url| {
            let url = CONNECTION.replace_all(url, "$$");
            let has_login = Url::parse(&url)
                .is_ok_and(|it| !["", "$"].contains(&it.username()) && it.password().is_none());
            has_login || looks_secret("", &url) || url.split(['/', '?', '&']).skip(3).any(looks_random)
        });
        named
            .or(argument.map(|index| format!("Argument {}", index + 1)))
            .or(url.map(|_| "The URL".to_owned()))
    }
}

/// With `not_secret`, the user vouches for values that look like secrets.
fn refuse_secret(launch: &ServerLaunch, not_secret: bool) -> Result<()> {
    if let Some(place) = launch.secret_place().filter(|_| !not_secret) {
        refuse!(
            "secret_in_server",
            "{place} seems to hold a secret, and would be saved in the skill.",
            "Keep the secret in a connection, and write {connection:NAME} in a variable, a header or the URL.",
            place = place,
        );
    }
    Ok(())
}

/// `launch` with the variables, headers and connection of `more`.
pub fn amended_launch(
    mut launch: ServerLaunch,
    more: ServerLaunch,
    not_secret: bool,
) -> Result<ServerLaunch> {
    refuse_secret(&more, not_secret)?;
    launch.headers.retain(|old, _| !more.headers.keys().any(|new| new.eq_ignore_ascii_case(old)));
    launch.headers.extend(more.headers);
    launch.variables.extend(more.variables);
    launch.connection = more.connection.as_deref().map(valid_name).transpose()?.or(launch.connection);
    launch.validate()?;
    Ok(launch)
}

pub fn checked_launch(
    config: &Config,
    mut launch: ServerLaunch,
    line: Option<&str>,
    not_secret: bool,
) -> Result<ServerLaunch> {
    if let Some(line) = line {
        // On Windows a backslash is part of a path.
        let Ok(words) = shell_words::split(&line.replace('\\', if cfg!(windows) { r"\\" } else { r"\" }))
        else {
            refuse!("invalid_launch", "The command has a quote that is never closed.", "Close it.");
        };
        launch.command = words;
    }
    launch.url = launch.url.map(|url| url.trim().to_owned());
    launch.connection = launch.connection.as_deref().map(valid_name).transpose()?;
    launch.validate()?;
    refuse_secret(&launch, not_secret)?;
    // `node server.js` must go on meaning this file, in whatever project an agent starts it.
    let is_here = |word: &String| {
        let path = Path::new(word);
        path.is_relative()
            && (config.cwd.join(path).is_file() || word.starts_with('.') && config.cwd.join(path).exists())
    };
    let here = launch.command.iter().any(is_here).then(|| config.cwd.clone());
    launch.folder = launch.folder.map(|folder| config.absolute(&folder)).or(here).map(|folder| {
        // With slashes, since it goes into the skill and on to other systems.
        let from_home = |rest| format!("~/{}", crate::files::with_slashes(rest)).into();
        folder.strip_prefix(&config.user_home).map_or(folder.clone(), from_home)
    });
    Ok(launch)
}

#[derive(PartialEq)]
pub struct Resolved {
    pub endpoint: Endpoint,
    /// To take out of whatever the server says.
    pub secrets: Vec<String>,
}

/// May use the keyring and the network, so never under the write lock.
pub fn resolve(yard: &Yard, launch: &ServerLaunch, project: &Path) -> Result<Resolved> {
    launch.validate()?;
    let config = &yard.config;
    let mut tokens = BTreeMap::new();
    for name in launch.connections() {
        tokens.insert(name.clone(), connections::token(yard, &name)?.expose().to_owned());
    }
    let filled =
        |text: &str| CONNECTION.replace_all(text, |it: &Captures| tokens[&it[1]].clone()).into_owned();
    let escaped = |token: &String| -> String {
        oauth2::url::form_urlencoded::byte_serialize(token.as_bytes()).collect()
    };
    let endpoint = if let Some(url) = &launch.url {
        let bearer =
            launch.connection.iter().map(|it| ("authorization".to_owned(), format!("Bearer {}", tokens[it])));
        let headers = launch.headers.iter().map(|(name, value)| (name.to_lowercase(), filled(value)));
        let url = CONNECTION.replace_all(url, |it: &Captures| escaped(&tokens[&it[1]])).into_owned();
        Endpoint::Url { url, headers: bearer.chain(headers).collect() }
    } else {
        // No shell is there to do this.
        let placed = |word: &str| match word.starts_with("~/") {
            true => config.absolute(Path::new(word)).to_string_lossy().into_owned(),
            false => word.replace(PROJECT, &project.to_string_lossy()),
        };
        let mut variables = config.env.clone();
        variables.retain(|name, _| INHERITED.split(' ').any(|it| it.eq_ignore_ascii_case(name)));
        if let Some(name) = &launch.connection {
            variables.insert(connections::variable(yard, name)?, tokens[name].clone());
        }
        variables.extend(launch.variables.iter().map(|(name, value)| (name.clone(), placed(&filled(value)))));
        let folder =
            launch.folder.as_ref().map_or(config.user_home.clone(), |folder| config.absolute(folder));
        if !folder.is_dir() {
            refuse!(
                "server_folder_missing",
                "{command} runs in the folder {folder}, which is gone.",
                "Put it back, or go to where it is now and give the command again: `skillyard server update NAME -- COMMAND`.",
                command = launch.command[0],
                folder = folder.display(),
            );
        }
        let path = variables.iter().find(|(name, _)| name.eq_ignore_ascii_case("PATH")).map(|(_, path)| path);
        let Ok(program) = which::which_in(placed(&launch.command[0]), path, &folder) else {
            refuse!(
                "command_not_found",
                "The command {command} is not on the PATH, or is not executable.",
                "Install it, or give its full path.",
                command = launch.command[0],
            );
        };
        let arguments = launch.command[1..].iter().map(|word| placed(word)).collect();
        Endpoint::Command { program, arguments, variables, folder }
    };
    Ok(Resolved {
        endpoint,
        secrets: tokens.values().flat_map(|token| [token.clone(), escaped(token)]).collect(),
    })
}
