//! The proxy in the settings of Windows or macOS. An app that is started from the desktop has no variables for one.

use crate::job::setting;
use crate::mcp::is_loopback;
use hyper_util::client::proxy::matcher::Matcher;
use std::collections::BTreeMap;
use url::Url;

pub struct SystemProxy(Matcher);

impl SystemProxy {
    /// None if the user's variables speak of proxies. Linux has only those.
    pub fn read(env: &BTreeMap<String, String>) -> Option<Self> {
        let is_set = |name: &&str| setting(env, name).or(setting(env, &name.to_uppercase())).is_some();
        let has_variable = ["http_proxy", "https_proxy", "all_proxy"].iter().any(is_set);
        (cfg!(any(windows, target_os = "macos")) && !has_variable).then(|| Self(Matcher::from_system()))
    }

    pub fn for_url(&self, url: &Url) -> Option<String> {
        let origin = url.origin().ascii_serialization().parse().ok().filter(|_| !is_loopback(url))?;
        Some(self.0.intercept(&origin)?.uri().to_string())
    }
}

#[test]
fn this_machine_and_the_exceptions_are_reached_directly() {
    let proxy = SystemProxy(Matcher::builder().all("http://gate.example:3128").no("inside.example").build());
    let of = |url: &str| proxy.for_url(&url.parse().unwrap());
    assert_eq!(of("https://me:secret@skills.example/a.git").as_deref(), Some("http://gate.example:3128/"));
    for direct in
        ["https://git.inside.example", "http://127.0.0.1:9000", "http://localhost", "ssh://skills.example/a"]
    {
        assert_eq!(of(direct), None, "{direct}");
    }
}
