//! Several machines, which share sources and a project through git.

use super::*;
use crate::api;
use serde_json::Value;

/// A repository of skills that is in nobody's home.
pub struct Upstream(pub World);

impl Upstream {
    /// With `rota` and `notes`.
    pub fn new() -> Self {
        let upstream = Self(World::new());
        upstream.0.skill("acme/skills", "notes", "Briefly.");
        upstream.release("Weekly.");
        upstream
    }

    pub fn release(&self, rota: &str) {
        self.0.skill("acme/skills", "rota", rota);
        self.0.commit("acme");
    }

    pub fn url(&self) -> String {
        self.0.url("acme")
    }

    /// A user whose project `app` has its `rota`.
    pub fn author(&self) -> World {
        let author = World::new();
        author.run(api::Add { source: self.url(), ..Default::default() });
        author.git("", &["init", "--quiet", "app"]);
        author.declare("app", "rota");
        author.commit("app");
        author
    }
}

pub fn frozen() -> api::SyncProject {
    api::SyncProject { project: "app".into(), frozen: true }
}

pub fn sync() -> api::SyncProject {
    api::SyncProject { project: "app".into(), frozen: false }
}

impl World {
    pub fn commit(&self, folder: &str) {
        self.git(folder, &["init", "--quiet", "--initial-branch", "main"]);
        self.git(folder, &["add", "--all"]);
        self.git(folder, &["commit", "--quiet", "--allow-empty", "--message", "Change"]);
    }

    pub fn clone_app(&self, from: &World) {
        self.git("", &["clone", "--quiet", from.at("app").to_str().unwrap()]);
    }

    /// A new machine with a clone of this one's `app`.
    pub fn teammate(&self) -> World {
        let teammate = World::new();
        teammate.clone_app(self);
        teammate
    }

    pub fn lock(&self) -> Value {
        serde_json::from_str::<Value>(&self.read("app/skillyard.lock")).unwrap()["skills"].take()
    }

    pub fn project(&self) -> api::Project {
        self.run(api::GetProject { project: "app".into(), no_connections: false })
    }

    #[track_caller]
    pub fn assert_check(&self, expected: &[&str]) {
        let problems = self.project().problems;
        assert_eq!(codes(&problems), expected, "{problems:#?}");
    }

    /// Calls the first fix of a problem, approving what that shows.
    #[track_caller]
    pub fn fix(&self, problem: &api::Problem) {
        let fix = problem.fixes[0].clone();
        let consent = api::Consent::Trees(fix.approves.into_iter().map(|request| request.tree).collect());
        let options = crate::Options { move_aside: fix.move_aside, consent, ..Default::default() };
        self.yard.call(&fix.operation, fix.request, &options).unwrap();
    }

    pub fn is_clean(&self) -> bool {
        self.git("app", &["status", "--porcelain"]).is_empty()
    }
}
