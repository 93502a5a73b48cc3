//! Real servers on loopback, each stopped when it is dropped. Needs only the `tempfile` crate,
//! and the programs `git`, and for [`Ssh`] those of OpenSSH.
#![allow(dead_code, reason = "each test binary uses its own part")]

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, Mutex};
use std::{fs, thread};

pub const USER: &str = "reader";
pub const PASSWORD: &str = "open-sesame";
/// The `Authorization` header for that login.
pub const LOGIN_HEADER: &str = "Basic cmVhZGVyOm9wZW4tc2VzYW1l";

/// A program that sees nothing of this machine's user.
pub fn isolated(program: &str, home: &Path) -> Command {
    let mut command = Command::new(program);
    command.env_clear().env("PATH", std::env::var_os("PATH").unwrap()).env("HOME", home);
    command.env("GIT_CONFIG_NOSYSTEM", "1").current_dir(home);
    command
}

pub fn run(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).trim().to_owned()
}

/// A repository with a working folder, on branch `main`. The servers below serve it as it stands.
pub struct Repo {
    pub path: PathBuf,
}

impl Repo {
    pub fn init(path: impl Into<PathBuf>) -> Self {
        let repo = Self { path: path.into() };
        fs::create_dir_all(&repo.path).unwrap();
        repo.git(&["init", "--quiet", "--initial-branch=main"]);
        repo
    }

    pub fn git(&self, arguments: &[&str]) -> String {
        let identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"];
        run(isolated("git", &self.path).args(identity).args(arguments))
    }

    /// Writes the files, commits everything and returns the commit's id.
    pub fn commit(&self, files: &[(&str, &str)]) -> String {
        for (path, text) in files {
            fs::create_dir_all(self.path.join(path).parent().unwrap()).unwrap();
            fs::write(self.path.join(path), text).unwrap();
        }
        self.git(&["add", "--all", "--force"]);
        self.git(&["commit", "--quiet", "--allow-empty", "--message=Change"]);
        self.git(&["rev-parse", "HEAD"])
    }
}

/// Hands each connection to a thread of its own.
pub struct Listener {
    pub port: u16,
    stopped: Arc<AtomicBool>,
}

impl Listener {
    pub fn start(serve: impl Fn(TcpStream) + Send + Sync + 'static) -> Self {
        let socket = TcpListener::bind("127.0.0.1:0").unwrap();
        let listener = Self { port: socket.local_addr().unwrap().port(), stopped: Arc::default() };
        let (stopped, serve) = (listener.stopped.clone(), Arc::new(serve));
        thread::spawn(move || {
            for stream in socket.incoming().flatten().take_while(|_| !stopped.load(SeqCst)) {
                let serve = serve.clone();
                thread::spawn(move || serve(stream));
            }
        });
        listener
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        self.stopped.store(true, SeqCst);
        let _ = TcpStream::connect(("127.0.0.1", self.port));
    }
}

#[derive(Clone, Debug)]
pub struct Request {
    pub method: String,
    /// Scheme and host, when the client takes this server for a proxy.
    pub origin: Option<String>,
    /// Percent-decoded.
    pub path: String,
    pub query: String,
    /// With names in lower case.
    pub headers: BTreeMap<String, String>,
    pub body: Vec<u8>,
}

impl Request {
    fn read(stream: &TcpStream) -> Option<Self> {
        let mut reader = BufReader::new(stream);
        let head: Vec<String> =
            (&mut reader).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
        let [method, target, _] = head.first()?.split(' ').collect::<Vec<_>>()[..] else { return None };
        let path_start = target.strip_prefix("http://").and_then(|rest| rest.find('/')).map(|at| at + 7);
        let (origin, target) = target.split_at(path_start.unwrap_or(0));
        let (path, query) = target.split_once('?').unwrap_or((target, ""));
        let headers = head[1..].iter().filter_map(|line| line.split_once(": "));
        let headers: BTreeMap<_, _> =
            headers.map(|(name, value)| (name.to_lowercase(), value.to_owned())).collect();
        let mut body = vec![0; headers.get("content-length").map_or(0, |length| length.parse().unwrap())];
        reader.read_exact(&mut body).ok()?;
        let origin = path_start.map(|_| origin.to_owned());
        Some(Self {
            method: method.to_owned(),
            origin,
            path: decode(path),
            query: query.to_owned(),
            headers,
            body,
        })
    }

    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", String::as_str)
    }

    pub fn parameter(&self, name: &str) -> Option<String> {
        let value = self.query.split('&').find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='));
        value.map(|value| decode(&value.replace('+', " ")))
    }
}

fn decode(text: &str) -> String {
    let mut parts = text.split('%');
    let mut bytes = parts.next().unwrap().as_bytes().to_vec();
    for part in parts {
        bytes.push(u8::from_str_radix(&part[..2], 16).unwrap());
        bytes.extend(part[2..].bytes());
    }
    String::from_utf8(bytes).unwrap()
}

pub struct Response {
    pub status: u16,
    pub headers: Vec<String>,
    pub body: Vec<u8>,
}

impl Response {
    pub fn ok(body: impl Into<Vec<u8>>) -> Self {
        Self { body: body.into(), ..Self::status(200) }
    }

    pub fn status(status: u16) -> Self {
        Self { status, headers: Vec::new(), body: Vec::new() }
    }

    pub fn header(mut self, line: &str) -> Self {
        self.headers.push(line.to_owned());
        self
    }

    fn write(&self, mut stream: &TcpStream) -> io::Result<()> {
        let headers: String = self.headers.iter().map(|line| format!("{line}\r\n")).collect();
        let (status, length) = (self.status, self.body.len());
        let head =
            format!("HTTP/1.1 {status} -\r\nConnection: close\r\nContent-Length: {length}\r\n{headers}\r\n");
        stream.write_all(&[head.as_bytes(), &self.body].concat())
    }
}

pub struct Http {
    /// `http://127.0.0.1:PORT`
    pub url: String,
    requests: Arc<Mutex<Vec<Request>>>,
    _listener: Listener,
}

impl Http {
    pub fn start(answer: impl Fn(&Request) -> Response + Send + Sync + 'static) -> Self {
        let requests = Arc::<Mutex<Vec<Request>>>::default();
        let log = requests.clone();
        let listener = Listener::start(move |stream| {
            if let Some(request) = Request::read(&stream) {
                log.lock().unwrap().push(request.clone());
                let _ = answer(&request).write(&stream);
            }
        });
        Self { url: format!("http://127.0.0.1:{}", listener.port), requests, _listener: listener }
    }

    pub fn files(root: impl Into<PathBuf>) -> Self {
        let root = root.into();
        Self::start(move |request| serve_file(&root, request))
    }

    /// Every repository under `root`, through `git http-backend`.
    pub fn git(root: impl Into<PathBuf>) -> Self {
        let root = root.into();
        Self::start(move |request| serve_git(&root, request))
    }

    /// The same, for [`USER`] with [`PASSWORD`] only.
    pub fn private_git(root: impl Into<PathBuf>) -> Self {
        let root = root.into();
        Self::start(move |request| demand_login(request).unwrap_or_else(|| serve_git(&root, request)))
    }

    /// A stand-in for skills.sh that searches the names of (repository, name, installs).
    pub fn directory(skills: &[(&str, &str, u64)]) -> Self {
        let describe = |(source, name, installs): &(&str, &str, u64)| {
            let ids = format!(r#""id":"{source}/{name}","skillId":"{name}""#);
            (
                name.to_string(),
                format!(r#"{{{ids},"name":"{name}","installs":{installs},"source":"{source}"}}"#),
            )
        };
        let skills: Vec<_> = skills.iter().map(describe).collect();
        Self::start(move |request| match request.parameter("q").filter(|_| request.path == "/api/search") {
            Some(query) => {
                let found: Vec<_> =
                    skills.iter().filter(|skill| skill.0.contains(&query)).map(|s| &*s.1).collect();
                Response::ok(format!(r#"{{"count":{},"skills":[{}]}}"#, found.len(), found.join(",")))
            }
            None => Response::status(404),
        })
    }

    pub fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }

    /// This server's URL with a login in it.
    pub fn url_with(&self, login: &str) -> String {
        self.url.replace("://", &format!("://{login}@"))
    }
}

pub fn demand_login(request: &Request) -> Option<Response> {
    (request.header("authorization") != LOGIN_HEADER)
        .then(|| Response::status(401).header("WWW-Authenticate: Basic realm=\"test\""))
}

pub fn serve_file(root: &Path, request: &Request) -> Response {
    fs::read(root.join(&request.path[1..])).map_or(Response::status(404), Response::ok)
}

pub fn serve_git(root: &Path, request: &Request) -> Response {
    let mut backend = isolated("git", root);
    backend.arg("http-backend").env("GIT_PROJECT_ROOT", root).env("GIT_HTTP_EXPORT_ALL", "1").envs([
        ("REQUEST_METHOD", request.method.as_str()),
        ("PATH_INFO", &request.path),
        ("QUERY_STRING", &request.query),
        ("CONTENT_TYPE", request.header("content-type")),
        ("CONTENT_LENGTH", &request.body.len().to_string()),
        ("HTTP_CONTENT_ENCODING", request.header("content-encoding")),
        ("GIT_PROTOCOL", request.header("git-protocol")),
        ("REMOTE_USER", USER),
    ]);
    let mut child =
        backend.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let _ = child.stdin.take().unwrap().write_all(&request.body);
    let output = child.wait_with_output().unwrap().stdout;
    let end = output.windows(4).position(|window| window == b"\r\n\r\n").unwrap();
    let mut response = Response::ok(&output[end + 4..]);
    for line in str::from_utf8(&output[..end]).unwrap().lines() {
        match line.strip_prefix("Status: ") {
            Some(status) => response.status = status[..3].parse().unwrap(),
            None if line.starts_with("Content-Length") => {}
            None => response.headers.push(line.to_owned()),
        }
    }
    response
}

/// A forward proxy that sends everything to one of these servers, whichever host is asked for.
/// That server's [`Request::origin`] shows the host.
pub fn proxy_to(server: &Http) -> Listener {
    let address = server.url.trim_start_matches("http://").to_owned();
    Listener::start(move |client| {
        let upstream = TcpStream::connect(&address).unwrap();
        thread::scope(|scope| {
            scope.spawn(|| io::copy(&mut &client, &mut &upstream));
            let _ = io::copy(&mut &upstream, &mut &client);
            let _ = client.shutdown(Shutdown::Both);
        });
    })
}

/// OpenSSH's server, letting in the current user with a key that only an `ssh-agent` holds.
#[cfg(unix)]
pub struct Ssh {
    /// A host alias that only the configuration in `command` knows.
    pub alias: &'static str,
    pub port: u16,
    /// For `GIT_SSH_COMMAND` or `core.sshCommand`. ssh ignores `HOME`, so its configuration is named here.
    pub command: String,
    /// For `SSH_AUTH_SOCK`.
    pub agent_socket: String,
    agent: std::process::Child,
    _listener: Listener,
    _folder: tempfile::TempDir,
}

#[cfg(unix)]
impl Ssh {
    pub fn start() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let (home, at) = (folder.path().to_owned(), folder.path().display());
        for key in ["host", "user"] {
            run(isolated("ssh-keygen", &home).args(["-q", "-t", "ed25519", "-N", "", "-f", key]));
        }
        // Run by root, sshd insists on this empty folder, which its service would have made.
        if run(isolated("id", &home).arg("-u")) == "0" {
            let _ = fs::create_dir_all("/run/sshd");
        }
        let server = format!(
            "HostKey {at}/host\nAuthorizedKeysFile {at}/user.pub\nStrictModes no\nUsePAM no\nPermitUserRC no\n\
             PasswordAuthentication no\nKbdInteractiveAuthentication no\nSetEnv HOME={at} GIT_CONFIG_NOSYSTEM=1\n"
        );
        fs::write(home.join("sshd_config"), server).unwrap();
        // One sshd per connection, as under inetd: no port to race for and no daemon to outlive a test.
        let sshd_home = home.clone();
        let listener = Listener::start(move |stream| {
            let socket = || std::os::fd::OwnedFd::from(stream.try_clone().unwrap());
            let mut sshd = isolated("/usr/sbin/sshd", &sshd_home);
            sshd.args(["-i", "-e", "-f"]).arg(sshd_home.join("sshd_config"));
            sshd.stdin(socket()).stdout(socket()).stderr(Stdio::null()).status().unwrap();
        });

        let (alias, port) = ("skills-host", listener.port);
        let host_key = fs::read_to_string(home.join("host.pub")).unwrap();
        fs::write(home.join("known_hosts"), format!("[127.0.0.1]:{port} {host_key}")).unwrap();
        let client = format!(
            "Host {alias}\nHostName 127.0.0.1\nPort {port}\nHost *\nIdentityFile {at}/none\n\
             UserKnownHostsFile {at}/known_hosts\nGlobalKnownHostsFile /dev/null\nUpdateHostKeys no\n"
        );
        fs::write(home.join("ssh_config"), client).unwrap();

        let agent_socket = format!("{at}/agent");
        let mut agent = isolated("ssh-agent", &home);
        let mut agent = agent.args(["-D", "-s", "-a", &agent_socket]).stdout(Stdio::piped()).spawn().unwrap();
        // It prints once it is listening.
        agent.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
        run(isolated("ssh-add", &home).env("SSH_AUTH_SOCK", &agent_socket).arg("user"));
        fs::remove_file(home.join("user")).unwrap();
        let command = format!("ssh -F {at}/ssh_config");
        Self { alias, port, command, agent_socket, agent, _listener: listener, _folder: folder }
    }
}

#[cfg(unix)]
impl Drop for Ssh {
    fn drop(&mut self) {
        let _ = self.agent.kill();
        let _ = self.agent.wait();
    }
}
