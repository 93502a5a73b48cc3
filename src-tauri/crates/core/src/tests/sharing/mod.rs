//! Team libraries, in a real git repository.

mod machines;
mod managing;
mod sending;

use super::*;
use crate::Options;
use crate::api::{self, Origin, Outcome, Problem};
use serde_json::{Value, json};

struct Acme {
    /// Whoever works in the repository without Skillyard.
    host: World,
    url: String,
}

impl Acme {
    fn new() -> Self {
        let host = World::new();
        host.git("", &["init", "--quiet", "--bare", "--initial-branch=main", "acme.git"]);
        Self { url: host.url("acme.git"), host }
    }

    fn member(&self, name: &str) -> World {
        let world = World::with(|config| config.author = name.to_owned());
        self.join(&world);
        world
    }

    fn join(&self, world: &World) {
        world.run(api::AddRemote { name: "acme".into(), url: self.url.clone(), team: true, manual: false });
    }

    /// Ann has shared `rota` with these bodies as its versions, and Bob has installed it.
    fn with_rota(bodies: &[&str]) -> (Self, World, World) {
        let acme = Self::new();
        let (ann, bob) = (acme.member("Ann"), acme.member("Bob"));
        ann.create("rota", bodies);
        ann.share("rota");
        bob.pull();
        bob.run(api::Install { skills: names(&["rota"]), ..Default::default() });
        (acme, ann, bob)
    }

    fn git(&self, arguments: &[&str]) -> String {
        self.host.git("acme.git", arguments).trim().to_owned()
    }

    fn by_hand(&self, change: impl FnOnce(&World)) {
        self.host.git("", &["clone", "--quiet", "acme.git", "work"]);
        change(&self.host);
        self.host.git("work", &["add", "--all"]);
        self.host.git("work", &["commit", "--quiet", "--message=By hand"]);
        self.host.git("work", &["push", "--quiet", "origin", "HEAD:main"]);
        self.host.delete("work");
    }

    fn edit_catalogue(&self, edit: impl FnOnce(&mut Value)) {
        self.by_hand(|host| {
            let mut catalogue = serde_json::from_str(&host.read("work/skillyard-team.json")).unwrap();
            edit(&mut catalogue);
            host.write("work/skillyard-team.json", catalogue.to_string());
        });
    }
}

impl World {
    fn create(&self, name: &str, bodies: &[&str]) {
        self.run(api::NewSkill { name: name.into(), description: "Helps.".into(), ..Default::default() });
        bodies.iter().for_each(|body| drop(self.publish_body(name, body)));
    }

    #[track_caller]
    fn share(&self, name: &str) -> api::Shared {
        self.run(sharing(name))
    }

    #[track_caller]
    fn pull(&self) -> Outcome {
        self.run(api::SyncRemotes::default()).remotes.remove(0).outcome.unwrap()
    }

    fn withdraw(&self, version: &str) -> Outcome {
        self.run(api::Withdraw {
            review: None,
            skill: "rota".into(),
            version: version.into(),
            reason: "Wrong.".into(),
            team: None,
        })
    }

    fn mark(&self, skills: &[&str], on: bool, groups: &[&str]) {
        self.run(api::MarkSkills { skills: names(skills), on, groups: names(groups), ..Default::default() });
    }

    fn accept(&self) -> Outcome {
        self.run(api::SetMembership { accept: Some(true), ..Default::default() })
    }

    fn pin_at(&self, project: Option<&str>, version: &str) {
        self.run(api::Pin {
            skill: "rota".into(),
            version: Some(version.into()),
            project: project.map(Into::into),
        });
    }

    fn rota(&self, project: &str) -> String {
        self.seen(project, "rota").unwrap_or_default()
    }

    /// The team's versions, oldest first, each as `NUMBER AUTHOR`.
    fn in_team(&self, name: &str) -> Vec<String> {
        let api::History { versions, shadowed, .. } = self.run(api::GetHistory { skill: name.into() });
        let of_team = versions.iter().chain(&shadowed).rev().filter(|version| version.origin == Origin::Team);
        of_team.map(|version| format!("{} {}", version.version, version.author)).collect()
    }
}

fn sharing(name: &str) -> api::Share {
    api::Share { skills: vec![name.into()], team: Some("acme".into()), review: None }
}

fn has(problems: &[Problem], code: &str) -> bool {
    codes(problems).contains(&code)
}
