//! What a server's launch needs, and whether it can be stored.

use crate::Result;
use crate::api::{Code, ServerLaunch};
use crate::library::privacy::{CONNECTION, UNSEEN, looks_random, looks_secret};
use reqwest::Url;
use reqwest::header::{HeaderName, HeaderValue};
use skillyard_fetch::mcp::is_loopback;
use skillyard_skill::{Quotable, Quote};
use std::collections::BTreeSet;

pub fn connections_of(launch: &ServerLaunch) -> BTreeSet<String> {
    let texts = launch.variables.values().chain(launch.headers.values()).chain(&launch.url);
    let named = texts.flat_map(|text| CONNECTION.captures_iter(text)).map(|found| found[1].to_owned());
    named.chain(launch.connection.clone()).collect()
}

/// The program or the host, for messages.
pub fn label_of(launch: &ServerLaunch) -> String {
    let origin = |url: &String| Some(Url::parse(url).ok()?.origin().ascii_serialization());
    launch.url.as_ref().and_then(origin).or(launch.command.first().cloned()).unwrap_or_default()
}

/// Also run before each start, since the file can be edited by hand.
pub fn validate(launch: &ServerLaunch) -> Result<()> {
    let invalid = |message, hint| Err(problem!(Code::InvalidLaunch, message, hint).into());
    let pairs = launch.variables.iter().chain(&launch.headers).flat_map(|(name, value)| [name, value]);
    if launch.command.iter().chain(&launch.url).chain(pairs).any(|text| UNSEEN.is_match(text)) {
        return invalid(
            phrase!("The server's settings have a line break or an invisible character."),
            phrase!("Take it out."),
        );
    }
    match (launch.command.first(), &launch.url) {
        (Some(program), None) if !program.trim().is_empty() => {
            if !launch.headers.is_empty() {
                return invalid(
                    phrase!("Only a server at a URL takes headers."),
                    phrase!("Give a command variables instead."),
                );
            }
            if launch.command.iter().any(|word| CONNECTION.is_match(word)) {
                return invalid(
                    phrase!("A connection cannot be an argument, where other programs could read its token."),
                    phrase!("Pass it in a variable."),
                );
            }
            if launch.variables.keys().any(|name| name.is_empty() || name.contains(['=', ' '])) {
                return invalid(
                    phrase!("A variable has no valid name."),
                    phrase!("Use letters, digits and _."),
                );
            }
        }
        (None, Some(url)) => {
            let Some(url) = Url::parse(url).ok().filter(|url| ["http", "https"].contains(&url.scheme()))
            else {
                return invalid(
                    phrase!("That is not an HTTP address."),
                    phrase!("Write it as https://host/mcp."),
                );
            };
            if !launch.variables.is_empty() || launch.folder.is_some() {
                return invalid(
                    phrase!("Only a command takes variables or a folder."),
                    phrase!("Give a URL headers instead."),
                );
            }
            if url.scheme() == "http" && !is_loopback(&url) && !connections_of(launch).is_empty() {
                return invalid(
                    phrase!("A token would cross the network unencrypted."),
                    phrase!("Use an https address."),
                );
            }
            let is_valid = |(name, value): (&String, &String)| {
                HeaderName::try_from(name).is_ok() && HeaderValue::from_str(value).is_ok()
            };
            if !launch.headers.iter().all(is_valid) {
                return invalid(
                    phrase!("A header is not valid."),
                    phrase!("Its name has no spaces, and its value is one line."),
                );
            }
        }
        _ => {
            return invalid(
                phrase!("A server needs either a command or a URL."),
                phrase!("Give one of the two."),
            );
        }
    }
    Ok(())
}

/// Where a secret seems to be, in words that do not repeat it.
pub fn secret_place(launch: &ServerLaunch) -> Option<Quote> {
    let mut named = launch.variables.iter().chain(&launch.headers);
    let named = named.find(|(name, value)| looks_secret(name, value)).map(|(name, _)| name.clone());
    let argument = launch.command.windows(2).position(|words| {
        looks_secret(
            if words[0].starts_with('-') && !words[0].contains('=') { &words[0] } else { "" },
            &words[1],
        )
    });
    let url = launch.url.as_ref().filter(|url| {
        let url = CONNECTION.replace_all(url, "$$");
        let has_login =
            Url::parse(&url).is_ok_and(|it| !["", "$"].contains(&it.username()) && it.password().is_none());
        has_login || looks_secret("", &url) || url.split(['/', '?', '&']).skip(3).any(looks_random)
    });
    named
        .map(|name| name.quote())
        .or(argument.map(|index| wording!("Argument {number}", number = index + 1).quote()))
        .or(url.map(|_| phrase!("The URL").quote()))
}
