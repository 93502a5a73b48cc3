//! Team libraries and hand-offs on a real S3 server, SeaweedFS. It is slow to start, so all scenarios share one.

mod handing_off;
mod sharing;
mod wire;

use crate::support::*;
use crate::tool;
use serde_json::json;
use std::process::{Child, Stdio};
use std::{env, thread};

const ENDPOINT: &str = "http://127.0.0.1:8333";
const INSIDE: &str = "SKILLYARD_TEST_HAS_OWN_NETWORK";

macro_rules! scenarios {
    ($($scenario:path),* $(,)?) => { [$((stringify!($scenario), $scenario as fn())),*] };
}

#[test]
#[ignore = "needs the tools of `make interop`"]
fn on_seaweedfs() {
    if env::var_os(INSIDE).is_none() {
        // This test starts itself again, with a loopback of its own and no other network. Nothing outlives that.
        let user = User::new();
        let mut inside = user.program("unshare", "--map-root-user --net --pid --mount-proc --kill-child");
        inside.arg(env::current_exe().unwrap()).args(["--ignored", "--exact", "bucket::on_seaweedfs"]);
        inside.envs(env::vars_os().filter(|(name, _)| name == "SKILLYARD_SOAK"));
        let ran = Ran::of(inside.env(INSIDE, "1").env("SKILLYARD_TOOLS", tool(""))).exits(0);
        return assert_has(ran.stdout, &["1 passed"]);
    }
    let owner = User::new();
    let mut server = start(&owner);
    let all = scenarios![
        sharing::versions_marks_and_withdrawals_travel,
        sharing::publishers_at_once_overwrite_nothing,
        sharing::two_who_take_one_number_both_keep_their_work,
        sharing::a_corrupt_bundle_is_not_used,
        sharing::refusals_say_why,
        sharing::a_cut_connection_leaves_both_sides_sound,
        sharing::a_lock_is_enough,
        handing_off::a_sandbox_gets_a_stage_with_no_credentials,
        handing_off::a_secret_reaches_no_bucket_unasked_and_stays_purged,
        handing_off::a_large_skill_travels_in_little_memory,
        handing_off::a_stage_brings_the_siblings_that_it_needs,
        handing_off::a_checkout_stays_as_it_is,
        handing_off::private_and_unapproved_versions_stay,
        handing_off::a_bad_hand_off_changes_nothing,
    ];
    let running =
        all.map(|(name, scenario)| (name, thread::Builder::new().name(name.into()).spawn(scenario).unwrap()));
    let failed: Vec<_> = running.into_iter().filter_map(|(name, it)| it.join().err().map(|_| name)).collect();
    server.kill().unwrap();
    server.wait().unwrap();
    assert!(failed.is_empty(), "{failed:#?}");
}

fn start(owner: &User) -> Child {
    let identity = |name: &str, actions: &[&str]| json!({ "name": name, "credentials": [{ "accessKey": name, "secretKey": "open-sesame" }], "actions": actions });
    let identities = [identity("writer", &["Admin"]), identity("reader", &["Read", "List"])];
    owner.write("s3.json", json!({ "identities": identities }).to_string());
    Ran::of(owner.program("ip", "link set lo up").env("PATH", "/usr/bin:/bin:/usr/sbin:/sbin")).exits(0);
    // It makes sockets with fixed names in /tmp, so it gets one of its own.
    let mut server = owner.program("bwrap", "--dev-bind / / --tmpfs /tmp --dir /tmp/data --chdir /tmp");
    server.arg("--ro-bind").arg(tool("s3/bin/weed")).arg("/tmp/weed");
    server.arg("--ro-bind").arg(owner.home.join("s3.json")).arg("/tmp/s3.json");
    let options = "/tmp/weed server -dir=/tmp/data -ip=127.0.0.1 -ip.bind=127.0.0.1 -master.peers=none \
        -master.telemetry=false -master.volumeSizeLimitMB=64 -volume.max=40 -volume.minFreeSpace=0 \
        -s3 -s3.config=/tmp/s3.json -s3.port.iceberg=0";
    server.args(options.split(' ')).env("HOME", "/tmp").env("TMPDIR", "/tmp");
    let server = server.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    curl(owner, "", "--request PUT --retry 120 --retry-delay 1 --retry-all-errors");
    server
}

/// A request as the bucket's owner, which owes nothing to Skillyard's own client.
#[track_caller]
fn curl(user: &User, path: &str, arguments: &str) -> String {
    let signed =
        "--aws-sigv4 aws:amz:us-east-1:s3 --user writer:open-sesame -H x-amz-content-sha256:UNSIGNED-PAYLOAD";
    let command = format!("--silent --show-error --fail {signed} {arguments} '{ENDPOINT}/team{path}'");
    Ran::of(&mut user.program("curl", &command)).exits(0).stdout
}

/// The keys of the objects below a prefix, without it.
fn keys(user: &User, prefix: &str) -> Vec<String> {
    let listing = curl(user, &format!("?list-type=2&prefix={prefix}%2F"), "");
    let keys = listing.split("<Key>").skip(1).map(|rest| rest.split('<').next().unwrap());
    keys.map(|key| key[prefix.len() + 1..].to_owned()).collect()
}

/// Overwrites the one object whose key has `part` in it.
fn corrupt(user: &User, prefix: &str, part: &str) {
    let key = keys(user, prefix).into_iter().find(|key| key.contains(part)).unwrap();
    curl(
        user,
        &format!("/{prefix}/{key}"),
        "--request PUT -H Content-Type:application/zip --data-binary rubbish",
    );
}

fn address(prefix: &str) -> String {
    format!("s3://team/{prefix}?endpoint={ENDPOINT}")
}

fn sign_in(user: &User, key: &str) {
    user.write(
        ".aws/credentials",
        format!("[default]\naws_access_key_id = {key}\naws_secret_access_key = open-sesame\n"),
    );
}

/// Someone who may write, with the team at `address` as their remote "acme".
fn member(name: &str, address: &str) -> User {
    let mut user = User::new();
    user.set("USER", name);
    sign_in(&user, "writer");
    user.ok(&format!("remote add acme '{address}' --team"));
    user
}

fn publish(user: &User, name: &str, body: &str) {
    user.run(&format!("new {name}"));
    user.write(
        user.draft(name),
        format!("---\nname: {name}\ndescription: Helps. Use when asked.\n---\n{body}\n"),
    );
    user.ok(&format!("publish {name} --notes '{body}'"));
}

fn body(user: &User, skill: &str) -> String {
    user.json(&format!("show {skill}"))["body"].as_str().unwrap().trim().to_owned()
}
