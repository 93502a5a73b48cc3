use skillyard_fetch::Code;
use std::fs;

use skillyard_fetch::{Location, git_location};

use crate::machine::*;
use crate::servers::{Http, Repo, serve_git};

/// Each commit's `version` file says which it is. Returns the first commit's id.
fn history(repo: &Repo) -> String {
    let first =
        repo.commit(&[("version", "first"), ("skills/pdf/SKILL.md", SKILL), ("skills/flat.md", SKILL)]);
    repo.commit(&[("version", "tagged")]);
    repo.git(&["tag", "--annotate", "--message=Release", "v1"]);
    repo.git(&["tag", "pack@2"]);
    repo.git(&["tag", "feature"]);
    repo.git(&["switch", "--quiet", "--create", "feature/x"]);
    repo.commit(&[("version", "branch")]);
    repo.git(&["switch", "--quiet", "main"]);
    repo.commit(&[("version", "latest")]);
    first
}

fn reference(location: &Location) -> &str {
    let Location::Git { reference, .. } = location else { panic!("{location:?}") };
    reference.as_deref().unwrap_or_default()
}

#[test]
fn every_form_finds_its_commit_path_and_skills() {
    let mut machine = Machine::new();
    let server = machine.github();
    machine.set("SKILLYARD_GITLAB_URL", &server.url);
    let first = history(&machine.repo("acme/skills"));
    let url = format!("{}/acme/skills", server.url);
    // Source, then version, recorded ref, subpath and skills.
    let cases = [
        ("acme/skills", ["latest", "", "", ""]),
        ("acme/skills@pdf", ["latest", "", "", "pdf"]),
        ("acme/skills/skills/pdf/#feature%2Fx", ["branch", "feature/x", "skills/pdf", ""]),
        ("acme/skills#v1@pdf", ["tagged", "v1", "", "pdf"]),
        ("github:acme/skills@pdf#v1", ["tagged", "v1", "", "pdf"]),
        ("gitlab:acme/skills#pack@2", ["tagged", "pack@2", "", ""]),
        ("acme/skills#FIRST", ["first", &first, "", ""]),
        ("acme/skills#SHORT", ["first", &first[..8], "", ""]),
        ("https://github.com/acme/skills#v1@pdf", ["tagged", "v1", "", "pdf"]),
        (
            "https://github.com/acme/skills/tree/feature/x/skills/pdf",
            ["branch", "feature/x", "skills/pdf", ""],
        ),
        ("https://github.com/acme/skills/tree/feature/skills", ["tagged", "feature", "skills", ""]),
        ("https://github.com/acme/skills/releases/tag/v1", ["tagged", "v1", "", ""]),
        ("URL/blob/main/skills/pdf/SKILL.md?plain=1#L3", ["latest", "", "skills/pdf", ""]),
        ("URL/blob/FIRST/skills/flat.md", ["first", &first, "skills/flat.md", ""]),
        ("URL/-/tree/feature/x/skills?ref_type=heads", ["branch", "feature/x", "skills", ""]),
        ("URL/src/tag/v1/skills/pdf", ["tagged", "v1", "skills/pdf", ""]),
        ("URL", ["latest", "", "", ""]),
        ("URL.git@pdf#v1", ["tagged", "v1", "", "pdf"]),
        (
            "$ npx -y skills@latest add acme/skills -g --skill pdf 'Two Words' -a codex amp",
            ["latest", "", "", "pdf+Two Words"],
        ),
        (
            "pnpm dlx skills add -s a --skill=b \\\n acme/skills#v1 -y && echo done",
            ["tagged", "v1", "", "a+b"],
        ),
        ("/plugin marketplace add acme/skills@v1", ["tagged", "v1", "", ""]),
        (
            "claude plugin marketplace add --scope project acme/skills@feature/x",
            ["branch", "feature/x", "", ""],
        ),
        ("claude plugin marketplace add --sparse a/b c --scope=user URL.git#v1", ["tagged", "v1", "", ""]),
        ("claude plugin marketplace add acme/skills --sparse plugins/a", ["latest", "", "", ""]),
        ("bunx skills add https://github.com/acme/skills --skill '*'", ["latest", "", "", ""]),
    ];
    for (source, expected) in cases {
        let source = source.replace("URL", &url).replace("FIRST", &first).replace("SHORT", &first[..8]);
        let fetched = machine.fetch(&source);
        let (version, skills) = (read(&fetched, "version"), fetched.skills.join("+"));
        let subpath = fetched.subpath.as_deref().unwrap_or_default();
        assert_eq!([&version, reference(&fetched.location), subpath, &skills], expected, "{source}");
        assert_eq!(
            (fetched.location.label().as_str(), fetched.root_name.as_str()),
            ("acme/skills", "skills")
        );
        let from_lock_file = git_location("acme/skills", Some(expected[1]), &machine.env);
        assert_eq!(from_lock_file.as_ref(), Some(&fetched.location), "{source}");
    }
}

#[test]
fn a_recorded_source_follows_its_branch_and_can_be_typed_again() {
    let mut machine = Machine::new();
    let _server = machine.github();
    let repo = machine.repo("acme/skills");
    history(&repo);
    repo.git(&["branch", "v1"]);
    let [default, tag, odd] = ["acme/skills", "acme/skills#refs/tags/v1", "acme/skills#pack@2"]
        .map(|source| machine.fetch(source).location);
    let newest = repo.commit(&[("version", "newest")]);
    assert_eq!(machine.update(&default).commit, Some(newest));
    for (location, version) in [(default, "newest"), (tag, "tagged"), (odd, "tagged")] {
        assert_eq!(read(&machine.update(&location), "version"), version);
        assert_eq!(machine.fetch(&location.address()).location, location);
    }
    assert_eq!(fs::read_dir(&machine.scratch).unwrap().count(), 0);
}

#[test]
fn a_repository_whose_record_would_lead_to_another_is_refused() {
    let mut machine = Machine::new();
    let server = machine.github();
    history(&machine.repo("acme/skills/commit/tools"));
    // Its own address is that of a commit's page in acme/skills.
    machine.refuses(&format!("{}/acme/skills/commit/tools/-/tree/main", server.url), Code::InvalidSource);
}

#[test]
fn bytes_modes_and_links_arrive_as_committed_and_nothing_runs() {
    let mut machine = Machine::new();
    let _server = machine.github();
    let repo = machine.repo("acme/skills");
    write_script(repo.path.join("run.sh"), "true");
    write(repo.path.join("图.bin"), b"\0\xff\r\n");
    std::os::unix::fs::symlink("run.sh", repo.path.join("link")).unwrap();
    std::os::unix::fs::symlink("/nowhere", repo.path.join("dangling")).unwrap();
    let id = repo.commit(&[("SKILL.md", "$Id$\n")]);
    write(repo.path.join(".gitattributes"), "* text eol=crlf ident filter=shout export-ignore\n");
    repo.git(&["add", ".gitattributes"]);
    repo.git(&["update-index", "--add", "--cacheinfo", &format!("160000,{id},vendor/lib")]);
    repo.git(&["commit", "--quiet", "--message=Attributes"]);

    let home = machine.home.display().to_string();
    write_script(machine.home.join("hooks/reference-transaction"), &format!("touch {home}/ran"));
    let config = format!(
        "[core]\nautocrlf=true\nhooksPath={home}/hooks\n[filter \"shout\"]\nsmudge=touch {home}/ran\n"
    );
    write(machine.home.join(".gitconfig"), config);
    // As when started from a git hook.
    machine.set("GIT_DIR", format!("{home}/elsewhere"));
    machine.set("GIT_OBJECT_DIRECTORY", format!("{home}/elsewhere"));

    let fetched = machine.fetch("acme/skills");
    assert_eq!(files(&fetched), [".gitattributes", "SKILL.md", "dangling@", "link@", "run.sh*", "图.bin"]);
    assert_eq!(read(&fetched, "SKILL.md"), "$Id$\n");
    assert_eq!(fs::read(fetched.root.join("图.bin")).unwrap(), b"\0\xff\r\n");
    assert_eq!(noted(&fetched), ["vendor/lib"]);
    assert!(!machine.home.join("ran").exists() && !machine.home.join("elsewhere").exists());
}

#[test]
fn history_is_not_downloaded() {
    let mut machine = Machine::new();
    let _server = machine.github();
    let repo = machine.repo("acme/skills");
    let large: String = (0..40_000u64).map(|n| n.wrapping_mul(0x9e37_79b9_7f4a_7c15).to_string()).collect();
    repo.commit(&[("SKILL.md", &large)]);
    repo.commit(&[("SKILL.md", SKILL)]);
    machine.fetch("acme/skills");
    let (received, _) = machine.progress.lock().unwrap().pop().unwrap();
    assert!((1..20_000).contains(&received), "{received}");
}

#[test]
fn servers_that_cannot_do_shallow_get_a_full_fetch() {
    let machine = Machine::new();
    let repo = machine.repo("acme/skills");
    let first = history(&repo);
    repo.git(&["clone", "--quiet", "--bare", ".", "../static.git"]);
    repo.git(&["-C", "../static.git", "update-server-info"]);
    let static_files = Http::files(&machine.served);
    let fetched = machine.fetch(&format!("{}/acme/static#feature/x", static_files.url));
    assert_eq!(read(&fetched, "version"), "branch");

    // The first protocol refuses a commit that no ref points at.
    let root = machine.served.clone();
    let old = Http::start(move |request| {
        let mut request = request.clone();
        request.headers.remove("git-protocol");
        serve_git(&root, &request)
    });
    assert_eq!(read(&machine.fetch(&format!("{}/acme/skills.git#{first}", old.url)), "version"), "first");
}

#[test]
fn a_head_that_names_no_branch_falls_back_to_the_only_one() {
    let machine = Machine::new();
    let repo = machine.repo("acme/skills");
    repo.commit(&[("SKILL.md", SKILL)]);
    repo.git(&["branch", "--move", "trunk"]);
    repo.git(&["symbolic-ref", "HEAD", "refs/heads/master"]);
    assert_eq!(files(&machine.fetch("acme/skills")), ["SKILL.md"]);
}

#[test]
fn an_azure_page_gives_its_ref_and_path() {
    let mut machine = Machine::new();
    let server = machine.github();
    history(&machine.repo("corp/_git/skills"));
    let fetched =
        machine.fetch(&format!("{}/corp/_git/skills?path=/skills/pdf&version=GBfeature/x", server.url));
    assert_eq!(
        (read(&fetched, "version").as_str(), fetched.subpath.as_deref()),
        ("branch", Some("skills/pdf"))
    );
}

#[test]
fn failures_say_which_part_is_wrong() {
    let mut machine = Machine::new();
    let _server = machine.github();
    let repo = machine.repo("acme/skills");
    std::os::unix::fs::symlink(&machine.home, repo.path.join("away")).unwrap();
    history(&repo);
    machine.repo("acme/empty");
    assert!(machine.refuses("acme/typo", Code::NotFound).message.contains("acme/typo"));
    assert!(machine.refuses("acme/skills#v9", Code::NoSuchRef).hint.contains("feature/x, main"));
    machine.refuses("acme/skills#--upload-pack=false", Code::NoSuchRef);
    machine.refuses(&format!("acme/skills#{}", "a".repeat(40)), Code::NoSuchRef);
    assert!(machine.refuses("acme/skills/skills/gone", Code::NoSuchPath).message.contains("skills/gone"));
    machine.refuses("acme/skills/away", Code::NoSuchPath);
    machine.refuses("acme/empty", Code::Empty);
    machine.set("PATH", machine.home.display().to_string());
    machine.refuses("acme/skills", Code::GitMissing);
}

#[test]
fn a_tree_that_climbs_out_is_refused() {
    let machine = Machine::new();
    let repo = machine.repo("acme/skills");
    repo.commit(&[("SKILL.md", SKILL)]);
    let inner: git2::Oid = repo.git(&["rev-parse", "HEAD^{tree}"]).parse().unwrap();
    write(repo.path.join("tree"), [b"40000 ..\0", inner.as_bytes()].concat());
    let tree = repo.git(&["hash-object", "-w", "--literally", "-t", "tree", "tree"]);
    repo.git(&["update-ref", "HEAD", &repo.git(&["commit-tree", "-m", "Climb", &tree])]);
    machine.refuses("acme/skills", Code::UnsafePath);
}
