//! Logins, proxies, certificates, silence and cancelling.

use skillyard_fetch::Code;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::Stdio;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::mpsc;

use crate::machine::*;
use crate::servers::*;

fn with_skills() -> Machine {
    let machine = Machine::new();
    machine.repo("acme/skills").commit(&[("SKILL.md", SKILL)]);
    write(machine.served.join("demo.zip"), zip(&[("SKILL.md", SKILL)]));
    machine
}

#[test]
fn a_password_comes_from_the_credential_helper_and_is_never_asked_for() {
    let mut machine = with_skills();
    let server = Http::private_git(&machine.served);
    let source = format!("{}/acme/skills", server.url);
    write_script(machine.home.join("ask"), "touch \"$HOME/asked\"");
    for name in ["GIT_ASKPASS", "SSH_ASKPASS"] {
        machine.set(name, machine.home.join("ask").display().to_string());
    }
    assert!(machine.refuses(&source, Code::Denied).hint.contains("credential helper"));
    assert!(!machine.home.join("asked").exists());

    write(machine.home.join(".gitconfig"), "[credential]\nhelper=store\n");
    write(machine.home.join(".git-credentials"), server.url_with(&format!("{USER}:{PASSWORD}")) + "\n");
    let fetched = machine.fetch(&source);
    assert_eq!(files(&machine.update(&fetched.location)), ["SKILL.md"]);
}

#[test]
fn a_login_in_the_url_is_used_but_never_recorded_or_shown() {
    let machine = with_skills();
    let git = Http::private_git(&machine.served);
    let root = machine.served.clone();
    let web = Http::start(move |request| demand_login(request).unwrap_or_else(|| serve_file(&root, request)));
    let login = format!("{USER}:{PASSWORD}");
    let repository = machine.fetch(&format!("{}/acme/skills.git", git.url_with(&login)));
    assert_eq!(repository.location.address(), format!("{}/acme/skills.git", git.url));
    let download = machine.fetch(&format!("{}/demo.zip?v=2&access_token=hush", web.url_with(&login)));
    assert_eq!(download.location.address(), format!("{}/demo.zip?v=2", web.url));
    assert_eq!(web.requests()[0].query, "v=2&access_token=hush");

    for (source, code) in [
        (format!("{}/acme/skills.git", git.url_with("me:hush")), Code::Denied),
        (format!("{}/acme/skills.git", git.url_with("hush")), Code::Denied),
        (format!("{}/demo.zip?token=hush", web.url_with("me:hush")), Code::Denied),
        (format!("{}/acme/skills.git", git.url_with("me:hush/hush")), Code::InvalidSource),
        (format!("{}/acme/skills.git", git.url_with("me:hush#hush")), Code::InvalidSource),
    ] {
        let error = machine.refuses(&source, code);
        assert!(error.message.contains("127.0.0.1") && !format!("{error:?}").contains("hush"), "{error:?}");
    }
}

#[test]
fn proxies_come_from_the_environment_and_from_git() {
    let mut machine = with_skills();
    let (git, web) = (Http::git(&machine.served), Http::files(&machine.served));
    let (git_proxy, web_proxy) = (proxy_to(&git), proxy_to(&web));
    // Only a proxy can get past this server.
    let wall = Http::start(|_| Response::status(500));
    let (repository, download) = (format!("{}/acme/skills.git", wall.url), format!("{}/demo.zip", wall.url));

    machine.set("http_proxy", format!("http://127.0.0.1:{}", git_proxy.port));
    machine.fetch(&repository);
    machine.set("http_proxy", format!("http://{USER}:{PASSWORD}@127.0.0.1:{}", web_proxy.port));
    machine.fetch(&download);
    assert_eq!(web.requests()[0].origin.as_ref(), Some(&wall.url));
    assert_eq!(web.requests()[0].header("proxy-authorization"), LOGIN_HEADER);
    machine.set("NO_PROXY", "127.0.0.1");
    machine.refuses(&download, Code::Server);

    machine.env.retain(|name, _| !name.to_lowercase().ends_with("_proxy"));
    write(machine.home.join(".gitconfig"), format!("[http]\nproxy=127.0.0.1:{}\n", git_proxy.port));
    machine.fetch(repository.trim_end_matches(".git"));
}

#[test]
fn ssh_uses_the_agent_and_the_configuration() {
    let mut machine = with_skills();
    let ssh = Ssh::start();
    let path = machine.served.join("acme/skills").display().to_string();
    let scp_style = format!("{}:{path}", ssh.alias);
    write(machine.home.join(".gitconfig"), format!("[core]\nsshCommand={}\n", ssh.command));
    assert!(machine.refuses(&scp_style, Code::Denied).hint.contains("ssh-add"));

    machine.set("SSH_AUTH_SOCK", &ssh.agent_socket);
    let fetched = machine.fetch(&format!("{scp_style}@demo"));
    assert_eq!(fetched.skills, ["demo"]);
    assert_eq!(files(&machine.update(&fetched.location)), ["SKILL.md"]);
    assert_eq!(files(&machine.fetch(&format!("ssh://127.0.0.1:{}{path}#main", ssh.port))), ["SKILL.md"]);

    machine.set("GIT_SSH_COMMAND", format!("{} -o UserKnownHostsFile=/dev/null", ssh.command));
    machine.refuses(&scp_style, Code::HostKey);
}

#[test]
fn https_needs_a_trusted_certificate() {
    let mut machine = with_skills();
    let request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out cert.pem \
                   -subj /CN=test -addext subjectAltName=IP:127.0.0.1";
    run(isolated("openssl", &machine.served).args(request.split(' ')));
    let mut openssl = isolated("openssl", &machine.served);
    openssl.args("s_server -WWW -accept 127.0.0.1:0 -cert cert.pem -key key.pem".split(' '));
    let mut server = Stopped(openssl.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
    let mut lines = BufReader::new(server.0.stdout.as_mut().unwrap()).lines().map(Result::unwrap);
    let address = lines.find_map(|line| line.strip_prefix("ACCEPT ").map(str::to_owned)).unwrap();

    let source = format!("https://{address}/demo.zip");
    machine.refuses(&source, Code::Certificate);
    machine.refuses(&format!("https://{address}/acme/skills.git"), Code::Certificate);
    machine.set("SSL_CERT_FILE", machine.served.join("cert.pem").display().to_string());
    assert_eq!(files(&machine.fetch(&source)), ["SKILL.md"]);
}

struct Stopped(std::process::Child);

impl Drop for Stopped {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

#[test]
fn a_host_that_is_down_or_silent_is_offline() {
    let mut machine = Machine::new();
    // The local end of a connection holds a port on which nobody listens.
    let silent = Listener::start(|mut stream| drop(io::copy(&mut stream, &mut io::sink())));
    let held = std::net::TcpStream::connect(("127.0.0.1", silent.port)).unwrap();
    let closed = held.local_addr().unwrap();
    for path in ["a/b.git", "demo.zip", "docs"] {
        let error = machine.refuses(&format!("http://me:hush@{closed}/{path}"), Code::Offline);
        assert!(error.message.contains(&closed.to_string()) && !error.message.contains("hush"), "{error}");
    }
    machine.set("SKILLYARD_FETCH_TIMEOUT", "1");
    for path in ["a/b.git", "demo.zip"] {
        machine.refuses(&format!("http://127.0.0.1:{}/{path}", silent.port), Code::Offline);
    }
}

#[test]
fn a_download_that_breaks_off_is_not_used() {
    let server = Listener::start(|mut stream| {
        BufReader::new(&stream).lines().map_while(Result::ok).find(String::is_empty);
        stream.write_all(b"HTTP/1.1 200 OK\r\nContent-Length: 999\r\n\r\n---\nname: half").unwrap();
    });
    Machine::new().refuses(&format!("http://127.0.0.1:{}/SKILL.md", server.port), Code::Offline);
}

#[test]
fn cancelling_stops_a_fetch_that_waits_for_the_server() {
    for path in ["a/b.git", "demo.zip", "docs"] {
        let machine = Machine::new();
        let (cancelled, (hung_up, hang_ups)) = (machine.cancelled.clone(), mpsc::channel());
        let server = Listener::start(move |mut stream| {
            if stream.read_exact(&mut [0]).is_ok() {
                cancelled.store(true, SeqCst);
                let _ = io::copy(&mut stream, &mut io::sink());
                let _ = hung_up.send(());
            }
        });
        machine.refuses(&format!("http://127.0.0.1:{}/{path}", server.port), Code::Cancelled);
        // The connection belongs to a child of git, so it closes only if that was killed too.
        if path.ends_with(".git") {
            hang_ups.recv_timeout(std::time::Duration::from_secs(30)).unwrap();
        }
    }
}
