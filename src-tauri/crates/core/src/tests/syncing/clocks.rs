//! No clock decides which of two upstream versions is newer.

use super::*;

const NOW: i64 = 1_800_000_000;
const YEAR: i64 = 365 * 24 * 60 * 60;

/// Two machines with `rota` from `source`. The first one's clock is a year ahead.
fn pair_with(source: &str) -> [World; 2] {
    let machines = Machines::new();
    let pair = [World::with(|config| config.clock = || NOW + YEAR), World::new()];
    // The remote must outlive `machines`.
    std::fs::rename(machines.server.at("home.git"), pair[0].at("home.git")).unwrap();
    for world in &pair {
        world.run(api::AddRemote { name: "home".into(), url: pair[0].url("home.git"), ..Default::default() });
        let skills = names(&["rota"]);
        world.run(api::Add { source: source.to_owned(), skills, install: true, ..Default::default() });
        world.sync();
    }
    pair
}

fn seen(pair: [&World; 2]) -> [String; 2] {
    pair.map(|world| world.seen("", "rota").unwrap())
}

fn update(world: &World) {
    world.run(api::Update::default());
}

#[test]
fn the_newer_commit_wins_whoever_syncs_first_and_wherever_the_source_is_by_then() {
    for (ahead_syncs_first, has_moved_on) in [(false, false), (true, false), (false, true)] {
        let upstream = Upstream::new();
        let [ahead, right] = pair_with(&upstream.url());
        upstream.release("Two.");
        update(&ahead);
        upstream.release("Three.");
        update(&right);
        if has_moved_on {
            upstream.release("Four.");
        }
        let [first, second] = if ahead_syncs_first { [&ahead, &right] } else { [&right, &ahead] };
        for world in [first, second, first] {
            assert_eq!(warnings(&world.sync()), [""; 0]);
            assert_eq!(right.seen("", "rota").unwrap(), "Three.");
        }
        assert_eq!(seen([&ahead, &right]), ["Three.", "Three."]);
        for world in [&ahead, &right] {
            let newest = world.run(api::GetHistory { skill: "rota".into() }).versions.remove(0).version;
            assert_eq!(world.numbered("rota")[&newest], "Three.");
        }
    }
}

#[test]
fn a_machine_that_has_had_both_versions_knows_without_the_source() {
    let upstream = Upstream::new();
    let [ahead, right] = pair_with(&upstream.url());
    upstream.release("Two.");
    update(&ahead);
    update(&right);
    upstream.release("Three.");
    update(&right);
    upstream.0.delete("acme");
    for world in [&ahead, &right, &ahead] {
        world.sync();
    }
    assert_eq!(seen([&ahead, &right]), ["Three.", "Three."]);
}

#[test]
fn each_keeps_its_own_until_a_source_without_commits_tells() {
    for is_away in [true, false] {
        let shelf = World::new();
        shelf.skill("shelf", "rota", "One.");
        let [ahead, right] = pair_with(shelf.at("shelf").to_str().unwrap());
        for (body, world) in [("Two.", &ahead), ("Three.", &right)] {
            shelf.skill("shelf", "rota", body);
            update(world);
        }
        match is_away {
            true => shelf.delete("shelf"),
            false => shelf.skill("shelf", "rota", "Four."),
        }
        right.sync();
        assert_eq!(warnings(&ahead.sync()), ["versions_differ"]);
        right.sync();
        for world in [&ahead, &right] {
            let again = world.sync();
            assert_eq!((again.outcome, again.sent.len()), (None, 0));
        }
        assert_eq!(seen([&ahead, &right]), ["Two.", "Three."]);

        match is_away {
            true => shelf.skill("shelf", "rota", "Three."),
            false => update(&ahead),
        }
        ahead.sync();
        right.sync();
        assert_eq!(seen([&ahead, &right]), [if is_away { "Three." } else { "Four." }; 2]);
    }
}

#[test]
fn a_commit_with_a_wrong_date_takes_no_project_back() {
    let release_in = |upstream: &mut Upstream, year: u32, body: &str| {
        let date = format!("{year}-01-01T00:00:00Z");
        upstream.0.restart(|config| drop(config.env.insert("GIT_COMMITTER_DATE".into(), date)));
        upstream.release(body);
    };
    let mut upstream = Upstream::new();
    release_in(&mut upstream, 2090, "Two.");
    let (author, teammate) = (upstream.author(), World::new());
    teammate.run(api::Add { source: upstream.url(), ..Default::default() });
    release_in(&mut upstream, 2001, "Three.");
    let late = World::new();
    late.run(api::Add { source: upstream.url(), ..Default::default() });
    late.clone_app(&author);
    late.run(sync());
    update(&author);
    author.commit("app");
    teammate.clone_app(&author);
    teammate.run(sync());
    for world in [&teammate, &late] {
        world.run(api::UpdateProject { project: "app".into(), ..Default::default() });
        assert_eq!(world.seen("app", "rota").unwrap(), "Three.");
    }
}
