//! The pages of skills.sh that are not about a GitHub repository.

use url::{Host, Url};

use super::Env;
use crate::directory::base_url;
use crate::location::decode;

/// A public site's name, with nothing that could lead to a port, a path or an address on the local network.
pub fn is_site_name(name: &str) -> bool {
    matches!(Host::parse(name), Ok(Host::Domain(domain)) if domain.eq_ignore_ascii_case(name))
        && name.trim_matches('.').contains('.')
        && ![".local", ".localhost", ".internal"]
            .iter()
            .any(|end| name.to_lowercase().trim_end_matches('.').ends_with(end))
}

/// The site that has the index, and the skill that the page shows. A pack's index is under the pack's own page.
pub fn site_of(text: &str, env: &Env) -> Option<(Url, Option<String>)> {
    let url = Url::parse(text).or_else(|_| Url::parse(&format!("https://{text}"))).ok()?;
    url.host_str().filter(|host| ["skills.sh", "www.skills.sh"].contains(host))?;
    let parts: Vec<_> = url.path().split('/').filter(|part| !part.is_empty()).collect();
    let (site, rest) = match parts.as_slice() {
        ["site", host, rest @ ..] if is_site_name(host) => (format!("https://{host}"), rest),
        ["p", _, ".well-known", ..] => (format!("{}{}", base_url(env), url.path()), &[][..]),
        ["p", pack, rest @ ..] => (format!("{}/p/{pack}", base_url(env)), rest),
        _ => return None,
    };
    Some((Url::parse(&site).ok()?, rest.first().map(|skill| decode(skill))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sites_page_names_the_site_and_the_skill() {
        let read = |page| site_of(page, &Env::new()).map(|(url, skill)| (url.to_string(), skill));
        let site = "https://docs.example.com/".to_owned();
        assert_eq!(read("skills.sh/site/docs.example.com"), Some((site.clone(), None)));
        assert_eq!(read("https://www.skills.sh/site/docs.example.com/pdf"), Some((site, Some("pdf".into()))));
        assert_eq!(read("https://skills.sh/p/Ab1"), Some(("https://skills.sh/p/Ab1".into(), None)));
        assert_eq!(read("https://skills.sh/acme/skills/pdf"), None);
    }
}
