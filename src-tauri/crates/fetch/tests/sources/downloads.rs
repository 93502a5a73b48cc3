use skillyard_fetch::Code;
use std::io::{BufRead, BufReader, Write};

use skillyard_fetch::{Location, search_directory};

use crate::machine::*;
use crate::servers::{Http, Listener, Response};

#[test]
fn an_archive_is_known_by_its_content_and_reports_progress() {
    let machine = Machine::new();
    let bytes = zip(&[("kit-main/SKILL.md", SKILL.repeat(9999))]);
    let length = bytes.len() as u64;
    let server = Http::start(move |request| match request.path.as_str() {
        "/latest" => Response::status(302).header("Location: /storage/7?signature=x"),
        "/storage/7" => Response::ok(bytes.clone()),
        _ => Response::status(404),
    });
    let fetched = machine.fetch(&format!("{}/latest", server.url));
    assert_eq!(fetched.location, Location::Download { url: format!("{}/latest", server.url) });
    let progress = machine.progress.lock().unwrap().clone();
    assert!(progress.len() > 2 && progress.is_sorted());
    assert_eq!(progress.last(), Some(&(length, Some(length))));
    assert_eq!(files(&machine.update(&fetched.location)), ["SKILL.md"]);
}

#[test]
fn a_markdown_file_is_kept_under_its_own_name() {
    let machine = Machine::new();
    let server = Http::start(|_| Response::ok(SKILL));
    for (path, file, name) in [
        ("pdf/SKILL.md", "SKILL.md", "pdf"),
        ("a/周报.md", "周报.md", "周报"),
        ("a/..%2F..%2Fx.md", "..-..-x.md", "..-..-x"),
    ] {
        let fetched = machine.fetch(&format!("{}/{path}", server.url));
        assert!(fetched.root.ends_with(file) && fetched.root.starts_with(&machine.scratch), "{fetched:?}");
        assert_eq!(
            (std::fs::read_to_string(&fetched.root).unwrap().as_str(), fetched.root_name.as_str()),
            (SKILL, name)
        );
    }
}

#[test]
fn archives_on_a_git_host_are_downloads() {
    let mut machine = Machine::new();
    let server = Http::start(|_| Response::ok(zip(&[("SKILL.md", SKILL)])));
    machine.set("SKILLYARD_GITHUB_URL", &server.url);
    for path in ["archive/refs/heads/main.zip", "releases/download/v1/a.skill", "blob/main/dist/a.skill"] {
        let fetched = machine.fetch(&format!("https://github.com/acme/skills/{path}"));
        assert_eq!(
            fetched.location.address(),
            format!("{}/acme/skills/{}", server.url, path.replace("blob", "raw"))
        );
    }
}

#[test]
fn pages_missing_files_and_loops_are_explained() {
    let machine = Machine::new();
    let server = Http::start(|request| match request.path.as_str() {
        "/gone.zip" => Response::status(404),
        "/loop.zip" => Response::status(302).header("Location: /loop.zip"),
        _ => Response::ok("\n<!DOCTYPE html><title>Sign in</title>"),
    });
    for path in ["", "docs", "a.zip", "SKILL.md"] {
        assert!(
            machine
                .refuses(&format!("{}/{path}", server.url), Code::Unsupported)
                .message
                .contains("web page")
        );
    }
    assert!(
        machine.refuses(&format!("{}/gone.zip", server.url), Code::NotFound).message.contains("gone.zip")
    );
    machine.refuses(&format!("{}/loop.zip", server.url), Code::Server);
}

#[test]
fn a_download_past_the_limit_is_refused_by_its_length() {
    let server = Listener::start(|mut stream| {
        BufReader::new(&stream).lines().map_while(Result::ok).find(String::is_empty);
        stream.write_all(b"HTTP/1.1 200 OK\r\nContent-Length: 3000000000\r\n\r\n").unwrap();
    });
    Machine::new().refuses(&format!("http://127.0.0.1:{}/a.zip", server.port), Code::TooLarge);
}

#[test]
fn a_search_result_can_be_fetched() {
    let mut machine = Machine::new();
    machine.repo("acme/skills").commit(&[("pdf/SKILL.md", SKILL)]);
    let server = Http::directory(&[
        ("acme/skills", "pdf", 1200),
        ("../..", "pdf-local", 1),
        ("acme/skills", "mail", 3),
    ]);
    machine.set("SKILLYARD_DIRECTORY_URL", format!("{}/", server.url));
    let search = |query| machine.with_context(|context| search_directory(query, context)).unwrap();

    let [found] = &search("pdf")[..] else { panic!("expected one result") };
    assert_eq!(
        (found.name.as_str(), found.repository.as_str(), found.installs),
        ("pdf", "acme/skills", Some(1200))
    );
    assert_eq!(machine.fetch(&found.source).skills, ["pdf"]);
    assert!(search(" ").is_empty() && search("c++ &limit=1#周").is_empty());
    let queries: Vec<_> = server.requests().iter().filter_map(|request| request.parameter("q")).collect();
    assert_eq!(queries, ["pdf", "c++ &limit=1#周"]);
}

#[test]
fn a_search_copes_with_odd_answers() {
    let mut machine = Machine::new();
    let server = Http::start(|request| match request.parameter("q").unwrap().as_str() {
        "sparse" => Response::ok(r#"{"skills":[{"id":"acme/skills/pdf-tools","name":"PDF Tools"},7]}"#),
        "sites" => Response::ok(
            r#"{"skills":[{"id":"docs.example.com/pdf"},{"source":"127.0.0.1","skillId":"a"},
                {"source":"localhost","skillId":"a"},{"source":"example.com:81","skillId":"a"}]}"#,
        ),
        "closed" => Response::status(401),
        _ => Response::ok("<html>Accept the terms of this network</html>"),
    });
    machine.set("SKILLYARD_DIRECTORY_URL", &server.url);
    let search = |query| machine.with_context(|context| search_directory(query, context));
    assert_eq!(search("sparse").unwrap()[0].source, "acme/skills@pdf-tools");
    let [site] = &search("sites").unwrap()[..] else { panic!("expected one result") };
    assert_eq!(
        [&site.source, &site.repository],
        ["https://skills.sh/site/docs.example.com/pdf", "docs.example.com"]
    );
    let closed = search("closed").unwrap_err();
    assert!(closed.message.contains("cannot be searched") && closed.hint.contains("page"), "{closed:?}");
    assert_eq!(search("portal").unwrap_err().code, Code::Server);
}
