//! What the rest of the core gets of connections. The keyring and OAuth are tested through the binary.

use super::*;
use crate::api::{self, Actor, Secret};
use crate::deploy::connections::Vault;
use crate::deploy::folders::Scopes;
use crate::features::connections;
use crate::{Config, Options};
use serde_json::json;
use std::collections::BTreeMap;

const SECRET: &str = "s3cret-0f-the-user";

fn world_with(variables: &[(&str, &str)]) -> World {
    World::with(|config| {
        config.env.extend(variables.iter().map(|(name, it)| (name.to_string(), it.to_string())))
    })
}

fn approving<O: crate::Runnable>(world: &World, request: O) -> O::Output {
    world.yard.run_with(request, &Options { consent: api::Consent::All, ..Options::default() }).unwrap()
}

fn publish_needing(world: &World, connects: &str) -> api::Published {
    let text = skill_text("rota", "Weekly.").replace("\n---", &format!("\nconnects: {connects}\n---"));
    world.write(world.edit("rota"), text);
    world.publish("rota")
}

#[test]
fn a_child_gets_every_variable_of_the_connections_asked_for_and_no_other() {
    let world =
        world_with(&[("GH_TOKEN", &format!("{SECRET}\n")), ("WIKI_TOKEN", "other"), ("SLACK_TOKEN", " ")]);
    let handover = connections::handover(&world.yard.library, ["GitHub", "github", "slack"]).unwrap();
    let variables: Vec<_> = handover.variables.iter().map(|(name, it)| (&**name, it.expose())).collect();
    assert_eq!(variables, [("GH_TOKEN", SECRET), ("GITHUB_TOKEN", SECRET)]);
    assert_eq!(codes(&handover.problems), ["connection_missing"]);
    assert_eq!(
        handover.problems,
        crate::deploy::connections::missing(&world.yard.library, ["github", "Slack"]).unwrap()
    );
    assert!(!format!("{handover:?}").contains(SECRET));
    assert_eq!(connections::token(&world.yard.library, "Wiki").unwrap().expose(), "other");
}

#[test]
fn every_name_has_a_variable_that_a_shell_can_set() {
    let world = World::new();
    for (name, variable) in [
        ("My Wiki", "MY_WIKI_TOKEN"),
        ("1password", "_1PASSWORD_TOKEN"),
        ("飞书", "U98DEU4E66_TOKEN"),
        ("skillyard", "_SKILLYARD_TOKEN"),
    ] {
        assert_eq!(crate::deploy::connections::variable(&world.yard.library, name).unwrap(), variable);
    }
}

#[test]
fn a_project_needs_what_its_own_version_names() {
    let world = World::with_rota();
    publish_needing(&world, "wiki");
    std::fs::create_dir(world.at("app")).unwrap();
    approving(&world, api::DeclareSkills { project: "app".into(), skills: names(&["rota@1"]) });
    publish_needing(&world, "mail");
    world.run(api::DeclareConnections { project: "app".into(), connections: names(&["GitHub"]), on: true });
    let needed = crate::deploy::connections::of_project(
        &world.yard.library,
        &Scopes::load(&world.yard.library).unwrap(),
        &world.at("app"),
    );
    assert_eq!(Vec::from_iter(needed.unwrap()), ["github", "wiki"]);

    let setup = api::ConnectionSetup { variable: Some("SHOP_KEY".into()), ..Default::default() };
    world.run(api::Connect { name: "shop".into(), from_environment: true, setup, token: None });
    assert_eq!(
        Vec::from_iter(crate::deploy::connections::variables(&world.yard.library).unwrap()),
        ["GH_TOKEN", "GITHUB_TOKEN", "GOOGLE_TOKEN", "MAIL_TOKEN", "SHOP_KEY", "SLACK_TOKEN", "WIKI_TOKEN"]
    );
}

#[test]
fn a_new_version_asks_only_for_what_it_adds() {
    let world = World::with_rota();
    for (connects, asked) in [("wiki", vec!["wiki"]), ("wiki, mail", vec!["mail"]), ("mail", vec![])] {
        let warnings = publish_needing(&world, connects).outcome.warnings;
        let fixes = warnings.iter().flat_map(|it| &it.fixes).filter(|fix| fix.kind == api::FixKind::Connect);
        assert_eq!(fixes.map(|fix| fix.request["name"].clone()).collect::<Vec<_>>(), asked);
    }
}

#[test]
fn a_request_never_gives_its_secret_back() {
    let request = api::Connect {
        name: "wiki".into(),
        token: Some(Secret::from(SECRET.to_owned())),
        ..Default::default()
    };
    assert!(!format!("{request:?} {}", json!(request)).contains(SECRET));
    let mistyped =
        World::new().yard.call("connect", json!({ "name": "wiki", "token": 8675309 }), &Options::default());
    assert!(!format!("{:?}", mistyped.unwrap_err()).contains("8675309"));
}

#[test]
fn an_environment_other_than_the_process_s_has_no_keyring() {
    let own: BTreeMap<_, _> = std::env::vars().collect();
    let with_bus = world_with(&[("DBUS_SESSION_BUS_ADDRESS", "unix:path=/no/such/bus")]);
    assert!(!Vault::is_named(&with_bus.yard.library.config));
    assert!(!Vault::is_named(&World::new().yard.library.config));
    if cfg!(target_os = "linux") {
        let mut env = own;
        env.retain(|name, _| name == "HOME");
        assert!(!Vault::is_named(&Config { env, ..with_bus.yard.library.config.clone() }));
    }
}

#[test]
fn an_agent_can_neither_connect_nor_revoke() {
    let world = World::with(|config| config.actor = Actor::Agent);
    let name = "wiki".to_owned();
    assert_eq!(world.refused(api::Connect { name: name.clone(), ..Default::default() }).code, "not_allowed");
    assert_eq!(world.refused(api::SignIn { name: name.clone(), ..Default::default() }).code, "not_allowed");
    assert_eq!(world.refused(api::RevokeConnection { name, force: true }).code, "not_allowed");
}
