//! From a launch as the user gave it to one that can be stored, and from that to a real endpoint.

use crate::api::{Code, ServerLaunch};
use crate::config::paths;
use crate::deploy::servers::launches;
use crate::features::connections;
use crate::library::privacy::CONNECTION;
use crate::library::{Library, valid_name};
use crate::{Config, Result, deploy};
use regex::Captures;
use skillyard_fetch::mcp::Endpoint;
use std::collections::BTreeMap;
use std::path::Path;

const PROJECT: &str = "{project}";

/// All that a command inherits. The rest of the environment may hold other services' secrets.
const INHERITED: &str = "HOME LANG LC_ALL LOGNAME PATH SHELL TERM TMPDIR TZ USER DISPLAY WAYLAND_DISPLAY \
    HTTP_PROXY HTTPS_PROXY ALL_PROXY NO_PROXY SSL_CERT_FILE NODE_EXTRA_CA_CERTS \
    APPDATA COMSPEC HOMEDRIVE HOMEPATH LOCALAPPDATA PATHEXT PROGRAMFILES SYSTEMDRIVE SYSTEMROOT TEMP USERNAME USERPROFILE \
    PROCESSOR_ARCHITECTURE PROGRAMDATA TMP WINDIR";

/// With `not_secret`, the user vouches for values that look like secrets.
fn refuse_secret(launch: &ServerLaunch, not_secret: bool) -> Result<()> {
    if let Some(place) = launches::secret_place(launch).filter(|_| !not_secret) {
        refuse!(
            Code::SecretInServer,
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
    launches::validate(&launch)?;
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
            refuse!(Code::InvalidLaunch, "The command has a quote that is never closed.", "Close it.");
        };
        launch.command = words;
    }
    launch.url = launch.url.map(|url| url.trim().to_owned());
    launch.connection = launch.connection.as_deref().map(valid_name).transpose()?;
    launches::validate(&launch)?;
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
        let from_home = |rest| format!("~/{}", paths::with_slashes(rest)).into();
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
pub fn resolve(library: &Library, launch: &ServerLaunch, project: &Path) -> Result<Resolved> {
    launches::validate(launch)?;
    let config = &library.config;
    let mut tokens = BTreeMap::new();
    for name in launches::connections_of(launch) {
        tokens.insert(name.clone(), connections::token(library, &name)?.expose().to_owned());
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
        let placed = |word: &str| {
            if word.starts_with("~/") {
                config.absolute(Path::new(word)).to_string_lossy().into_owned()
            } else {
                word.replace(PROJECT, &project.to_string_lossy())
            }
        };
        let mut variables = config.env.clone();
        variables.retain(|name, _| INHERITED.split(' ').any(|it| it.eq_ignore_ascii_case(name)));
        if let Some(name) = &launch.connection {
            variables.insert(deploy::connections::variable(library, name)?, tokens[name].clone());
        }
        variables.extend(launch.variables.iter().map(|(name, value)| (name.clone(), placed(&filled(value)))));
        let folder =
            launch.folder.as_ref().map_or(config.user_home.clone(), |folder| config.absolute(folder));
        if !folder.is_dir() {
            refuse!(
                Code::ServerFolderMissing,
                "{command} runs in the folder {folder}, which is gone.",
                "Put it back, or go to where it is now and give the command again: `skillyard server update NAME -- COMMAND`.",
                command = launch.command[0],
                folder = folder.display(),
            );
        }
        let path = variables.iter().find(|(name, _)| name.eq_ignore_ascii_case("PATH")).map(|(_, path)| path);
        let Ok(program) = which::which_in(placed(&launch.command[0]), path, &folder) else {
            refuse!(
                Code::CommandNotFound,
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
