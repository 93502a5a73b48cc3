//! Whose credentials a bucket gets, and what its refusals mean. `make interop` has the real store.

use skillyard_fetch::Code;
use std::fs;
use std::io::{Cursor, Write};
use std::os::unix::fs::PermissionsExt;
use std::sync::atomic::Ordering::Relaxed;

use skillyard_fetch::bucket::{Address, Bucket};
use skillyard_fetch::{Error, bundle};

use crate::machine::Machine;
use crate::servers::{Http, Listener, Request, Response};

const KEYS: [(&str, &str); 3] = [
    ("AWS_ACCESS_KEY_ID", "variables"),
    ("AWS_SECRET_ACCESS_KEY", "secret"),
    ("AWS_SESSION_TOKEN", "session"),
];

fn object(_: &Request) -> Response {
    Response::ok("content").header("ETag: \"1\"").header("Last-Modified: Sat, 01 Jan 2000 00:00:00 GMT")
}

fn refusal(status: u16, code: &str) -> Response {
    let body = format!("<Error><Code>{code}</Code><Token-0>session</Token-0></Error>");
    Response { body: body.into(), ..Response::status(status) }
}

fn issued(id: &str) -> String {
    format!(
        r#"{{"AccessKeyId":"{id}","SecretAccessKey":"s","Token":"t","Expiration":"2099-01-01T00:00:00Z"}}"#
    )
}

fn machine_with(store: &Http, variables: &[(&str, &str)]) -> Machine {
    let mut machine = Machine::new();
    machine.set("AWS_ENDPOINT_URL", &store.url);
    variables.iter().for_each(|(name, value)| machine.set(name, *value));
    fs::create_dir(machine.home.join(".aws")).unwrap();
    machine
}

fn read(machine: &Machine, address: &str, is_chosen: bool) -> Result<Option<Vec<u8>>, Error> {
    machine.with_context(|context| {
        let bucket = Bucket::open(&Address::parse(address)?, is_chosen, context)?;
        Ok(bucket.get("key", 100, context)?.map(|object| object.bytes))
    })
}

/// The key's id and the region that a request was signed with.
#[track_caller]
fn signer(machine: &Machine, store: &Http, address: &str) -> String {
    assert_eq!(read(machine, address, true).unwrap().unwrap(), b"content");
    let request = store.requests().pop().unwrap();
    let scope: Vec<_> = request.header("authorization").split(['=', '/']).collect();
    scope.get(3).map_or("nobody".to_owned(), |region| format!("{} in {region}", scope[1]))
}

#[test]
fn an_address_has_one_spelling_and_no_secret() {
    let spelled = |text| Address::parse(text).map(|it| it.to_string());
    let usual = "s3://team/a%20b/c?endpoint=https://store.example:9000&region=eu-west-1";
    assert_eq!(
        spelled("S3://team/a b/c/?region=eu-west-1&endpoint=HTTPS://Store.example:9000/").unwrap(),
        usual
    );
    assert_eq!(spelled(usual).unwrap(), usual);
    assert_eq!(spelled("s3://team/").unwrap(), "s3://team");
    for text in [
        "s3://",
        "s3://key:hunter2@team",
        "s3://team:9000",
        "s3://team/a//b",
        "s3://team?secret=hunter2",
        "s3://team?region=x.example/",
        "s3://team?endpoint=store.example",
        "s3://team?endpoint=https://key:hunter2@store.example",
        "s3://team?endpoint=https://a{b}.example",
    ] {
        let error = spelled(text).unwrap_err();
        assert!(error.code == Code::InvalidAddress && !error.message.contains("hunter2"), "{text}: {error}");
    }
}

#[test]
fn each_link_of_the_chain_comes_before_the_next() {
    let store = Http::start(object);
    let services = Http::start(|request| match request.path.as_str() {
        "/latest/api/token" => Response::ok("token"),
        "/latest/meta-data/iam/security-credentials/" => Response::ok("role"),
        "/latest/meta-data/iam/security-credentials/role" => Response::ok(issued("instance")),
        "/container" if request.header("authorization") == "pass" => Response::ok(issued("container")),
        "/sts" if request.parameter("WebIdentityToken").as_deref() == Some("jwt") => Response::ok(
            "<R><AssumeRoleWithWebIdentityResult><Credentials><AccessKeyId>web</AccessKeyId>\
            <SecretAccessKey>s</SecretAccessKey><SessionToken>t</SessionToken>\
            <Expiration>2099-01-01T00:00:00Z</Expiration></Credentials></AssumeRoleWithWebIdentityResult></R>",
        ),
        _ => Response::status(403),
    });
    let mut machine = machine_with(&store, &[("AWS_EC2_METADATA_SERVICE_ENDPOINT", &services.url)]);
    let is = |machine: &Machine, expected| assert_eq!(signer(machine, &store, "s3://team"), expected);
    is(&machine, "nobody");
    assert!(services.requests().is_empty(), "the metadata service is turned off");

    machine.set("AWS_EC2_METADATA_DISABLED", "false");
    is(&machine, "instance in us-east-1");
    machine.set("AWS_EC2_METADATA_DISABLED", "true");
    machine.set("AWS_CONTAINER_CREDENTIALS_FULL_URI", format!("{}/container", services.url));
    assert_eq!(read(&machine, "s3://team", true).unwrap_err().code, Code::NoCredentials);
    machine.set("AWS_CONTAINER_AUTHORIZATION_TOKEN", "pass");
    is(&machine, "container in us-east-1");

    fs::write(machine.home.join("keys.json"), issued("process")).unwrap();
    let config = "[default]\nregion = eu-west-1\ncredential_process = cat 'keys.json'\n";
    fs::write(machine.home.join(".aws/config"), config).unwrap();
    is(&machine, "process in eu-west-1");
    let saved = "\u{feff}# Mine\r\n[default] ; main\r\n  AWS_ACCESS_KEY_ID=file # old\r\n  aws_secret_access_key = a#b\r\n";
    fs::write(machine.home.join(".aws/credentials"), saved).unwrap();
    is(&machine, "file in eu-west-1");

    fs::write(machine.cwd.join("token"), "jwt").unwrap();
    machine.set("AWS_ENDPOINT_URL_STS", format!("{}/sts", services.url));
    machine.set("AWS_WEB_IDENTITY_TOKEN_FILE", "token");
    machine.set("AWS_ROLE_ARN", "arn:aws:iam::1:role/ci");
    is(&machine, "web in eu-west-1");
    KEYS.iter().for_each(|(name, value)| machine.set(name, *value));
    machine.set("AWS_REGION", "ap-south-1");
    is(&machine, "variables in ap-south-1");
    assert_eq!(signer(&machine, &store, "s3://team?region=auto"), "variables in auto");
}

#[test]
fn a_profile_is_chosen_by_name_or_by_endpoint() {
    let (store, other) = (Http::start(object), Http::start(object));
    let mut machine = machine_with(&store, &[]);
    let keys = |id| format!("aws_access_key_id = {id}\naws_secret_access_key = s\n");
    let config = format!(
        "[default]\n{}[profile other]\nservices = own\n{}[services own]\ns3 =\n  endpoint_url = {}\n\
        [profile work]\nsso_session = acme\n",
        keys("default"),
        keys("other"),
        other.url
    );
    fs::write(machine.home.join(".aws/config"), config).unwrap();
    assert_eq!(signer(&machine, &store, "s3://team"), "default in us-east-1");
    assert_eq!(signer(&machine, &other, &format!("s3://team?endpoint={}", other.url)), "other in us-east-1");

    // A stand-in for the `aws` program, which needs a real sign-in.
    let script = format!(
        "#!/bin/sh\n[ \"$2 $4\" = 'export-credentials --profile=work' ] && echo '{}'\n",
        issued("sso")
    );
    fs::write(machine.cwd.join("aws"), script).unwrap();
    machine.set("PATH", machine.cwd.to_str().unwrap().to_owned());
    machine.set("AWS_PROFILE", "work");
    assert!(read(&machine, "s3://team", true).unwrap_err().hint.contains("aws sso login"));
    fs::set_permissions(machine.cwd.join("aws"), fs::Permissions::from_mode(0o755)).unwrap();
    assert_eq!(signer(&machine, &store, "s3://team"), "sso in us-east-1");
    machine.set("AWS_PROFILE", "wrok");
    assert!(read(&machine, "s3://team", true).unwrap_err().message.contains("no profile called wrok"));
}

#[test]
fn credentials_go_to_no_host_that_the_user_did_not_choose() {
    let stranger = Http::start(|_| refusal(403, "AccessDenied"));
    let elsewhere = format!("Location: {}/team/key", stranger.url);
    let store = Http::start(move |_| Response::status(307).header(&elsewhere));
    let machine = machine_with(&store, &KEYS);
    assert_eq!(read(&machine, "s3://team", false).unwrap_err().code, Code::WrongRegion);
    assert_eq!(store.requests()[0].header("x-amz-security-token"), "session");
    assert!(stranger.requests().is_empty(), "a redirect was followed");

    let address = format!("s3://team?endpoint={}", stranger.url);
    let error = read(&machine, &address, false).unwrap_err();
    assert!(error.code == Code::UnknownEndpoint && error.hint.contains(&address), "{error:?}");
    let request = &stranger.requests()[0];
    assert_eq!([request.header("authorization"), request.header("x-amz-security-token")], ["", ""]);
}

#[test]
fn refusals_name_their_cause_and_no_secret() {
    for (status, answer, code) in [
        (403, "AccessDenied", Code::Denied),
        (400, "ExpiredToken", Code::Denied),
        (404, "NoSuchBucket", Code::NoSuchBucket),
        (301, "PermanentRedirect", Code::WrongRegion),
        (400, "AuthorizationHeaderMalformed", Code::WrongRegion),
        (400, "Odd", Code::Server),
    ] {
        let store = Http::start(move |_| refusal(status, answer));
        let error = read(&machine_with(&store, &KEYS), "s3://team/skills", true).unwrap_err();
        assert_eq!(error.code, code, "{error}");
        assert!(error.message.contains("s3://team/skills") && !error.message.contains("session"), "{error}");
    }
    let store = Http::start(|_| refusal(404, "NoSuchKey"));
    assert_eq!(read(&machine_with(&store, &KEYS), "s3://team", true).unwrap(), None);
    let store = Http::start(|_| refusal(403, "AccessDenied"));
    assert_eq!(read(&machine_with(&store, &[]), "s3://team", true).unwrap_err().code, Code::NoCredentials);
    let odd_token = [KEYS[0], KEYS[1], ("AWS_SESSION_TOKEN", "two\nlines")];
    assert_eq!(
        read(&machine_with(&store, &odd_token), "s3://team", true).unwrap_err().code,
        Code::NoCredentials
    );
    let store = Http::start(|request| Response { body: vec![0; 101], ..object(request) });
    assert_eq!(read(&machine_with(&store, &KEYS), "s3://team", true).unwrap_err().code, Code::TooLarge);
}

#[test]
fn a_store_that_ignores_or_lacks_conditions_is_found_out() {
    let answers: [fn(&Request) -> Response; 3] = [
        object,
        |it| if it.header("if-match").is_empty() { refusal(412, "PreconditionFailed") } else { object(it) },
        |_| refusal(501, "NotImplemented"),
    ];
    for answer in answers {
        let store = Http::start(answer);
        let checked = machine_with(&store, &KEYS).with_context(|context| {
            Bucket::open(&Address::parse("s3://team")?, true, context)?.require_conditional_writes(context)
        });
        assert_eq!(checked.unwrap_err().code, Code::NoConditionalWrites);
    }
}

#[test]
fn a_silent_store_is_given_up_on_or_cancelled() {
    let mut machine = machine_with(&Http::start(object), &KEYS);
    let silent = Listener::start(|stream| drop(std::io::copy(&mut &stream, &mut std::io::sink())));
    machine.set("AWS_ENDPOINT_URL_S3", format!("http://127.0.0.1:{}", silent.port));
    machine.set("SKILLYARD_FETCH_TIMEOUT", "1");
    assert_eq!(read(&machine, "s3://team", true).unwrap_err().code, Code::Offline);

    let cancelled = machine.cancelled.clone();
    let cancelling = Listener::start(move |stream| {
        cancelled.store(true, Relaxed);
        drop(std::io::copy(&mut &stream, &mut std::io::sink()));
    });
    machine.set("AWS_ENDPOINT_URL_S3", format!("http://127.0.0.1:{}", cancelling.port));
    machine.set("SKILLYARD_FETCH_TIMEOUT", "600");
    assert_eq!(read(&machine, "s3://team", true).unwrap_err().code, Code::Cancelled);
}

fn pack(files: &[(&str, &[u8], bool)]) -> Vec<u8> {
    let files = files.iter().map(|(path, content, executable)| (path.to_string(), *content, *executable));
    bundle::pack(Cursor::new(Vec::new()), files).unwrap().into_inner()
}

fn unpack(packed: &[u8]) -> Result<Vec<(String, Vec<u8>, bool)>, Error> {
    let mut files = Vec::new();
    bundle::unpack(Cursor::new(packed), "it", |(path, content, executable)| {
        let mut bytes = Vec::new();
        content.read_to_end(&mut bytes).unwrap();
        files.push((path, bytes, executable));
        Ok::<_, Error>(())
    })?;
    Ok(files)
}

#[test]
fn a_bundle_is_taken_exactly_or_not_at_all() {
    let files: [(&str, &[u8], bool); 3] =
        [("SKILL.md", b"a", false), ("bin/\u{8dd1}", b"", true), ("Thumbs.db", b"c", false)];
    let packed = pack(&files);
    let expected = files.map(|(path, content, executable)| (path.to_owned(), content.to_vec(), executable));
    assert_eq!(unpack(&packed).unwrap(), expected);
    assert_eq!(unpack(&packed[..packed.len() - 9]).unwrap_err().code, Code::Damaged);

    let options = zip::write::SimpleFileOptions::default();
    for path in ["../up", "/root", "a//b", "link", &"a/".repeat(200), &format!("{}z", "a/".repeat(200))] {
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        if path == "link" {
            zip.add_symlink(path, "SKILL.md", options).unwrap();
        } else {
            zip.start_file(path, options).unwrap();
            zip.write_all(b"x").unwrap();
        }
        assert_eq!(unpack(zip.finish().unwrap().get_ref()).unwrap_err().code, Code::Damaged, "{path}");
    }
    // The central directory declares 4 GiB.
    let mut bomb = pack(&files[..1]);
    let record = bomb.windows(4).position(|it| it == b"PK\x01\x02").unwrap();
    bomb[record + 27] = 0xf0;
    assert_eq!(unpack(&bomb).unwrap_err().code, Code::TooLarge);
}
