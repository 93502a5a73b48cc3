use skillyard_fetch::Code;
use std::sync::{Arc, Condvar, Mutex};
use std::time::Duration;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use skillyard_fetch::Location;

use crate::machine::*;
use crate::servers::{Http, LOGIN_HEADER, PASSWORD, Response, USER, demand_login, serve_file};

const FOLDER: &str = ".well-known/agent-skills";

/// Serves `content` beside the index and returns its entry.
fn entry(machine: &Machine, name: &str, kind: &str, content: impl AsRef<[u8]>) -> Value {
    write(machine.served.join(FOLDER).join(name), &content);
    let digest: String = Sha256::digest(content).iter().map(|byte| format!("{byte:02x}")).collect();
    json!({"name": name, "description": "A demo.", "type": kind, "url": name, "digest": format!("sha256:{digest}")})
}

fn with(mut entry: Value, key: &str, value: impl Into<Value>) -> Value {
    entry[key] = value.into();
    entry
}

fn publish(machine: &Machine, skills: &[Value]) {
    let schema = "https://schemas.agentskills.io/discovery/0.2.0/schema.json";
    write(
        machine.served.join(FOLDER).join("index.json"),
        json!({"$schema": schema, "skills": skills}).to_string(),
    );
}

#[test]
fn every_address_of_an_index_gives_its_skills() {
    let machine = Machine::new();
    let server = Http::files(&machine.served);
    publish(
        &machine,
        &[
            entry(&machine, "plain", "skill-md", SKILL),
            entry(&machine, "zipped", "archive", zip(&[("wrapper/SKILL.md", SKILL)])),
            entry(&machine, "tarred", "archive", tar_gz(&[(tar::EntryType::Regular, "run.sh", "")])),
        ],
    );
    let location = Location::Index { url: format!("{}/{FOLDER}/index.json", server.url) };
    for source in [server.url.clone(), format!("{}/{FOLDER}/", server.url), location.address()] {
        assert_eq!(machine.fetch(&source).location, location);
    }
    assert_eq!(files(&machine.update(&location)), ["plain/SKILL.md", "tarred/run.sh*", "zipped/SKILL.md"]);
    machine.refuses(&format!("{}/other/path", server.url), Code::NotFound);
}

#[test]
fn a_bad_entry_is_left_out_and_noted() {
    let machine = Machine::new();
    let server = Http::files(&machine.served);
    let make = |name| entry(&machine, name, "skill-md", SKILL);
    let tampered = make("tampered");
    write(machine.served.join(FOLDER).join("tampered"), "changed");
    publish(
        &machine,
        &[
            make("good"),
            make("good"),
            tampered.clone(),
            with(make("no-digest"), "digest", Value::Null),
            with(make("on-disk"), "url", format!("file://{}/{FOLDER}/good", machine.served.display())),
            with(make("missing"), "url", "nowhere"),
            with(make("climbs"), "name", "../climbs"),
            entry(&machine, "escapes", "archive", zip(&[("SKILL.md", SKILL), ("../x", "")])),
        ],
    );
    let fetched = machine.fetch(&server.url);
    assert_eq!(files(&fetched), ["good/SKILL.md"]);
    assert_eq!(
        noted(&fetched),
        ["../climbs", "escapes", "good", "missing", "no-digest", "on-disk", "tampered"]
    );

    publish(&machine, &[tampered]);
    assert!(machine.refuses(&server.url, Code::Digest).message.contains("tampered"));
}

#[test]
fn the_older_format_is_found_under_a_path_on_a_site_that_answers_everything() {
    let machine = Machine::new();
    let folder = machine.served.join("docs/.well-known/skills");
    let skills = json!({"skills": [
        {"name": "pdf", "files": ["SKILL.md", "notes/C# 100%.md"]},
        {"name": "climbs", "files": ["SKILL.md", "../index.json"]},
    ]});
    write(folder.join("index.json"), format!("\u{feff}{skills}"));
    write(folder.join("pdf/SKILL.md"), SKILL);
    write(folder.join("pdf/notes/C# 100%.md"), "notes");
    let root = machine.served.clone();
    let server = Http::start(move |request| match serve_file(&root, request) {
        found if found.status == 200 => found,
        _ => Response::ok("<html>Home</html>"),
    });
    let fetched = machine.fetch(&format!("{}/docs/", server.url));
    assert_eq!(files(&fetched), ["pdf/SKILL.md", "pdf/notes/C# 100%.md"]);
    assert_eq!((read(&fetched, "pdf/notes/C# 100%.md").as_str(), noted(&fetched)), ("notes", vec!["climbs"]));
}

#[test]
fn an_unreadable_index_or_a_failing_server_fails_the_whole_fetch() {
    let machine = Machine::new();
    let (server, failing) = (Http::files(&machine.served), Http::start(|_| Response::status(503)));
    let good = entry(&machine, "good", "skill-md", SKILL);
    publish(&machine, &[good.clone(), with(with(good, "name", "down"), "url", failing.url.clone())]);
    machine.refuses(&server.url, Code::Server);
    for (text, code) in
        [(r#"{"skills": ["#, Code::InvalidIndex), (r#"{"$schema": "9", "skills": []}"#, Code::Unsupported)]
    {
        write(machine.served.join(FOLDER).join("index.json"), text);
        assert!(machine.refuses(&server.url, code).message.contains("index.json"));
    }
}

#[test]
fn a_login_goes_only_to_the_server_of_the_index() {
    let machine = Machine::new();
    let root = machine.served.clone();
    let private =
        Http::start(move |request| demand_login(request).unwrap_or_else(|| serve_file(&root, request)));
    let other = Http::start(|_| Response::ok(SKILL));
    let make = |name| entry(&machine, name, "skill-md", SKILL);
    publish(&machine, &[make("here"), with(make("there"), "url", other.url.clone())]);
    let fetched = machine.fetch(&private.url_with(&format!("{USER}:{PASSWORD}")));
    assert_eq!(files(&fetched), ["here/SKILL.md", "there/SKILL.md"]);
    assert_ne!(other.requests()[0].header("authorization"), LOGIN_HEADER);
    assert!(!format!("{fetched:?}").contains(PASSWORD));
}

#[test]
fn skills_are_downloaded_four_at_a_time() {
    let machine = Machine::new();
    // The requests open now, and the most there ever were. None is answered before there have been four.
    let counts = Arc::new((Mutex::new((0, 0)), Condvar::new()));
    let shared = counts.clone();
    let store = Http::start(move |_| {
        let mut open = shared.0.lock().unwrap();
        *open = (open.0 + 1, open.1.max(open.0 + 1));
        shared.1.notify_all();
        shared.1.wait_timeout_while(open, Duration::from_secs(10), |open| open.1 < 4).unwrap().0.0 -= 1;
        Response::ok(SKILL)
    });
    let make =
        |number| with(entry(&machine, &format!("s{number}"), "skill-md", SKILL), "url", store.url.clone());
    publish(&machine, &(0..12).map(make).collect::<Vec<_>>());
    assert_eq!(files(&machine.fetch(&Http::files(&machine.served).url)).len(), 12);
    assert_eq!(counts.0.lock().unwrap().1, 4);
}

fn publish_index(machine: &Machine, site: &str) {
    let folder = machine.served.join(site).join(".well-known/skills");
    write(folder.join("index.json"), r#"{"skills":[{"name":"demo","files":["SKILL.md"]}]}"#);
    write(folder.join("demo/SKILL.md"), SKILL);
}

#[test]
fn an_index_is_found_from_whatever_another_tool_recorded() {
    let machine = Machine::new();
    let server = Http::files(&machine.served);
    let at = |path: &str| Location::Index { url: format!("{}{path}", server.url) };
    publish_index(&machine, "docs");
    for path in ["/docs", "/docs/", "/docs/.well-known/skills/demo/SKILL.md"] {
        assert_eq!(files(&machine.update(&at(path))), ["demo/SKILL.md"], "{path}");
    }
    publish_index(&machine, "");
    for path in ["", "/downloads/demo.tar.gz"] {
        assert_eq!(files(&machine.update(&at(path))), ["demo/SKILL.md"], "{path}");
    }
    // The host's own index may be someone else's.
    let gone = machine.with_context(|context| skillyard_fetch::fetch_location(&at("/gone"), context));
    assert_eq!(gone.unwrap_err().code, Code::NotFound);

    let (site, file) =
        (server.url_with("me:secret"), format!("{}/.well-known/skills/demo/SKILL.md", server.url));
    assert_eq!(skillyard_fetch::index_location(Some(&site), None), Some(at("/")));
    let recorded = skillyard_fetch::index_location(Some(&server.url), Some(&file));
    assert_eq!(recorded, Some(machine.fetch(&server.url).location));
}

#[test]
fn a_pack_in_the_directory_is_an_index() {
    let mut machine = Machine::new();
    let server = Http::files(&machine.served);
    machine.set("SKILLYARD_DIRECTORY_URL", &server.url);
    publish_index(&machine, "p/Ab1");
    let fetched = machine.fetch("npx skills add https://skills.sh/p/Ab1 --skill demo");
    assert_eq!((files(&fetched), &fetched.skills[..]), (vec!["demo/SKILL.md".into()], &["demo".into()][..]));
    assert_eq!(files(&machine.update(&fetched.location)), ["demo/SKILL.md"]);
}
