use super::*;
use crate::api;
use crate::storage::repo::Repo;
use std::io::Read;

/// Up to here a blob is read whole.
const LARGE: usize = 4 << 20;

fn streamed(repo: &Repo, id: &str) -> crate::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    repo.reader(id)?.read_to_end(&mut bytes)?;
    Ok(bytes)
}

#[test]
fn a_large_blob_reads_back_however_git_stores_it() {
    let world = World::new();
    let git = |arguments: &str| world.git("yard/library.git", &arguments.split(' ').collect::<Vec<_>>());
    let mut bytes = vec![0; LARGE + 70_000];
    fastrand::Rng::with_seed(15).fill(&mut bytes[..300_000]);
    let mut blobs = Vec::new();
    for number in 0..4 {
        bytes.splice(number * 70_001..number * 70_002, format!("Edit {number}").repeat(50).into_bytes());
        world.write("file", &bytes);
        let id = git("hash-object -w ../../file").trim().to_owned();
        git(&format!("update-ref refs/tags/{number} {id}"));
        blobs.push((id, bytes.clone()));
    }
    // Loose, whole in a pack, and as deltas of both kinds.
    for (storing, has_deltas) in [
        ("count-objects", false),
        ("repack -adfq --window=0", false),
        ("repack -adfq", true),
        ("-c repack.useDeltaBaseOffset=false repack -adfq", true),
    ] {
        git(storing);
        let bases = git("cat-file --batch-all-objects --batch-check=%(deltabase)");
        assert_eq!(bases.lines().any(|base| base != "0".repeat(40)), has_deltas);
        let repo = Repo::open_or_create(&world.at("yard/library.git"), &world.at("yard/tmp")).unwrap();
        for (id, bytes) in &blobs {
            assert_eq!(repo.size(id).unwrap(), bytes.len() as u64);
            assert!(streamed(&repo, id).unwrap() == *bytes, "after {storing}");
        }
    }
}

#[test]
fn a_large_blob_that_has_rotted_is_not_passed_on() {
    let world = World::new();
    let (repo, mut bytes) = (&world.yard.library.repo, vec![0; LARGE + 1]);
    fastrand::Rng::with_seed(15).fill(&mut bytes);
    let id = repo.write_from(&bytes[..]).unwrap();
    assert!(streamed(repo, &id).unwrap() == bytes);
    repo.save().unwrap();
    assert!(streamed(repo, &id).unwrap() == bytes);
    let packs = crate::storage::files::children(&world.at("yard/library.git/objects/pack"));
    let pack = packs.iter().max_by_key(|file| file.metadata().unwrap().len()).unwrap();
    let mut stored = std::fs::read(pack).unwrap();
    stored[1 << 20] ^= 1;
    world.write(pack, stored);
    assert!(streamed(repo, &id).is_err());
}

#[test]
fn a_diff_leaves_out_what_is_too_long_and_says_so() {
    let world = World::with_rota();
    world.replace(&world.edit("rota"), "Weekly.", "Daily.");
    for (name, lines) in [("A.txt", 200_001), ("B.txt", 150_000), ("C.txt", 150_000), ("z.txt", 1)] {
        world.write(format!("yard/drafts/rota/{name}"), "a\n".repeat(lines));
    }
    world.write("yard/drafts/rota/data.bin", vec![0; 9 << 20]);
    let files = world.run(api::GetDiff { skill: "rota".into(), ..Default::default() }).files;
    let shown: Vec<_> = files.iter().map(|it| (&*it.path, it.binary, it.too_large, it.added)).collect();
    let expected = [
        ("A.txt", false, true, 0),
        ("B.txt", false, false, 150_000),
        ("C.txt", false, true, 0),
        ("SKILL.md", false, false, 1),
        ("data.bin", true, false, 0),
        ("z.txt", false, false, 1),
    ];
    assert_eq!(shown, expected);
}
