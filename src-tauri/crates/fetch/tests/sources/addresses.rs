//! Reading and recording addresses. These tests contact nothing.

use std::collections::BTreeMap;

use skillyard_fetch::{Location, git_location};

fn locate(source: &str) -> Option<Location> {
    git_location(source, None, &BTreeMap::new())
}

#[test]
fn equivalent_spellings_share_one_address() {
    let groups: [(&str, &str, &[&str]); 8] = [
        (
            "https://github.com/acme/skills.git",
            "acme/skills",
            &[
                "acme/skills",
                "Acme/Skills.git",
                "acme/skills@pdf",
                "acme/skills/docs/pdf#HEAD",
                "github:acme/skills",
                "github.com/acme/skills",
                "http://www.GitHub.com/acme/skills/",
                "https://token@github.com/acme/skills?tab=readme-ov-file#install",
                "https://github.com/acme/skills/issues/4",
                "git+https://github.com/acme/skills.git@pdf",
                "https://skills.sh/acme/skills/pdf",
            ],
        ),
        (
            "https://github.com/acme/tutor.skill.git",
            "acme/tutor.skill",
            &["acme/tutor.skill", "https://github.com/acme/tutor.skill"],
        ),
        (
            "git@github.com:acme/skills.git",
            "acme/skills",
            &[
                "git@github.com:acme/skills",
                "git@github.com:acme/skills.git@pdf",
                "ssh://git@github.com:22/acme/skills.git",
            ],
        ),
        (
            "https://gitlab.com/corp/team/skills.git#feat/x",
            "team/skills",
            &["gitlab:corp/team/skills#feat%2Fx", "https://gitlab.com/corp/team/skills#refs/heads/feat/x"],
        ),
        (
            "https://git.example.com/team/skills.git",
            "team/skills",
            &[
                "https://me:secret@GIT.example.com:443/team/skills/",
                "https://git.example.com/team/skills.git?token=secret",
            ],
        ),
        (
            "ssh://me@example.com:2222/srv/skills.git",
            "srv/skills",
            &["ssh://me:secret@example.com:2222/srv/skills"],
        ),
        ("me@box:skills.git", "skills", &["me@box:skills"]),
        (
            "https://dev.azure.com/corp/web/_git/skills",
            "web/skills",
            &[
                "https://corp@dev.azure.com/corp/web/_git/skills?path=/pdf",
                "https://dev.azure.com/corp//web/_git/skills/pullrequests",
            ],
        ),
    ];
    for (address, label, spellings) in groups {
        for source in spellings.iter().chain([&address]) {
            let location = locate(source).unwrap_or_else(|| panic!("{source}"));
            assert_eq!(location.address(), address, "{source}");
            assert_eq!(location.label().to_lowercase(), label);
        }
    }
}

#[test]
fn a_recorded_address_reads_as_itself() {
    for source in [
        "https://example.com/a//b/_git/",
        "https://gitlab.com/a/b/-/c/-/tree/d",
        "git+git+https://example.com/a//b",
        "https://example.com/_git/a@b@c",
        "ssh://example.com/_git/a@b@c",
    ] {
        let recorded = locate(source).unwrap();
        assert_eq!(locate(&recorded.address()), Some(recorded), "{source}");
    }
}

#[test]
fn options_remote_helpers_and_paths_are_not_repositories() {
    for source in [
        "--upload-pack=touch x:y",
        "-oProxyCommand=x:y",
        "me@-oProxyCommand=x:y",
        "ssh://-oProxyCommand=x/y",
        "ssh://-oProxyCommand=x@host/y",
        "host:-u",
        "ext::sh -c x",
        "fd::3",
        "https:/",
        "host:/",
        "ssh:/host/skills",
        "me:secret@host:team/skills",
        "host:a\nb",
        "./skills",
        "../a/b",
        "/srv/skills",
        "C:/skills/pdf",
        "acme/skills/../other",
        "https://github.com/acme",
        "https://gitlab.com/acme/-/tree/main",
    ] {
        assert_eq!(locate(source), None, "{source}");
    }
}

#[test]
fn the_stored_form_stays_readable() {
    let stored = r#"[{"kind":"local","path":"/a/skills"},{"kind":"git","url":"box:a/b.git","reference":"v1"},{"kind":"download","url":"https://example.com/d/a%20b.zip"},{"kind":"index","url":"https://www.example.com/docs/.well-known/skills/index.json"}]"#;
    let locations: Vec<Location> = serde_json::from_str(stored).unwrap();
    let labels: Vec<String> = locations.iter().map(Location::label).collect();
    assert_eq!(labels, ["skills", "a/b", "example.com/a b.zip", "example.com/docs"]);
    assert_eq!(serde_json::to_string(&locations).unwrap(), stored);
}

#[test]
fn a_recorded_address_with_an_at_sign_leads_to_the_same_repository() {
    let url = "https://example.com/tools@home.git";
    let recorded = Some(Location::Git { url: url.to_owned(), reference: None });
    assert_eq!(locate("https://example.com/tools@home@pdf"), recorded);
    assert_eq!(locate(url), recorded);
}
