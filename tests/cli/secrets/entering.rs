//! Private files stay out of versions and snapshots, by every way in.

use super::*;

/// One of each kind, and two files that only look like it. Returns what must stay out.
fn plant(user: &User, folder: &str) -> Vec<String> {
    let secrets = vec![random(1, 9), random(2, 9), token(3), random(4, 9)];
    user.write(format!("{folder}/.env"), format!("PASSWORD={}\n", secrets[0]));
    user.write(format!("{folder}/keys/id_ed25519"), &secrets[1]);
    user.write(format!("{folder}/settings.json"), format!("{{\n\"github\": \"{}\"\n}}\n", secrets[2]));
    user.write(format!("{folder}/contacts.txt"), &secrets[3]);
    user.write(format!("{folder}/.gitignore"), "\u{feff}contacts.txt\r\n");
    user.write(format!("{folder}/.env.example"), "PASSWORD=\n");
    secrets
}

const PUBLIC: [&str; 3] = [".env.example", ".gitignore", "SKILL.md"];

#[track_caller]
fn assert_kept_out(user: &User, secrets: &[String], folder: &str) {
    assert_eq!(files_of(user, "mail"), PUBLIC);
    let (library, folder) = (library(user), contents(user, folder));
    for secret in secrets {
        assert!(!library.contains(secret), "{secret} is in the repository");
        assert!(folder.contains(secret), "{secret} is gone from its folder");
    }
}

#[test]
fn adopting_leaves_them_in_the_folder() {
    let user = User::new();
    user.skill(".claude/skills", "mail", "Sends mail. Use for letters.", "Write.");
    let secrets = plant(&user, MAIL);
    assert_has(user.run("adopt --all").exits(0).stderr, &["settings.json", "line 2"]);
    assert_kept_out(&user, &secrets, MAIL);
}

#[test]
fn a_draft_keeps_them_from_its_snapshots_and_its_versions_until_they_are_named() {
    let user = with_mail();
    let secrets = plant(&user, DRAFT);
    user.ok("disable mail");
    let published = user.run("publish mail").exits(0);
    assert_has(published.stdout, &["New files", ".env.example"]);
    assert_has(published.stderr, &["keys/id_ed25519", "settings.json", "contacts.txt"]);
    assert_kept_out(&user, &secrets, DRAFT);

    assert_eq!(user.refused("publish mail --include keys")["code"], "unchanged");
    assert_eq!(user.json("publish mail --include contacts.txt")["added"][0], "contacts.txt");
    revise(&user, "Later.");
    assert!(files_of(&user, "mail").contains(&"contacts.txt".to_owned()));
    user.ok("export mail mail.zip");

    user.ok("discard mail");
    assert!(contents(&user, "yard/backups").contains(&secrets[0]));
}

#[test]
fn a_checkout_gives_what_git_has_or_would_add() {
    let user = User::new();
    user.skill("source/skills", "mail", "Sends mail. Use for letters.", "Write.");
    user.write("source/skills/mail/tests/key.pem", "The author's.");
    user.write("source/.gitignore", "*.local\n");
    user.commit("source");
    let mut secrets = plant(&user, "source/skills/mail");
    user.write(".config/git/ignore", "*.mine\n");
    for (seed, file) in [(5, "paths.local"), (6, "notes.mine")] {
        secrets.push(random(seed, 9));
        user.write(format!("source/skills/mail/{file}"), random(seed, 9));
    }
    assert_has(user.run("add ./source --install").exits(0).stderr, &[".env", "private"]);
    assert_eq!(files_of(&user, "mail"), [&PUBLIC[..], &["tests/key.pem"]].concat());
    append(&user, "source/skills/mail/SKILL.md", "More.");
    user.ok("update");
    let library = library(&user);
    assert!(library.contains("More.") && secrets.iter().all(|secret| !library.contains(secret)));
}

#[test]
fn a_plain_folder_loses_only_credentials_and_an_archive_nothing() {
    let user = User::new();
    user.skill("source", "mail", "Sends mail. Use for letters.", "Write.");
    plant(&user, "source/mail");
    user.ok("add ./source");
    assert_eq!(files_of(&user, "mail"), [&PUBLIC[..], &["contacts.txt"]].concat());
    user.ok("export mail mail.zip");

    let other = User::new();
    Ran::of(user.program("tar", "-czf").arg(other.home.join("mail.tar.gz")).arg("source")).exits(0);
    other.ok("add ./mail.tar.gz");
    assert_eq!(files_of(&other, "mail").len(), 7);
}

#[test]
fn an_update_keeps_a_private_file_that_the_skill_already_has() {
    let user = User::new();
    user.skill("source", "mail", "Sends mail. Use for letters.", "Write.");
    user.write("source/mail/settings.json", "{}");
    user.ok("add ./source --install");
    user.write("source/mail/settings.json", format!("\"{}\"", token(1)));
    user.ok("update");
    assert!(user.read(format!("{MAIL}/settings.json")).contains(&token(1)));
    assert_eq!(user.refused("export mail mail.zip")["code"], "secret_held_back");
}

#[test]
fn rules_that_exclude_the_whole_skill_exclude_none_of_its_files() {
    let user = User::new();
    user.write(".gitignore", ".claude/\n");
    user.commit("");
    user.skill(".claude/skills", "mail", "Sends mail. Use for letters.", "Run send.sh.");
    user.write(format!("{MAIL}/send.sh"), "echo sent\n");
    user.ok("adopt --all");
    assert_eq!(files_of(&user, "mail"), ["SKILL.md", "send.sh"]);
}

#[test]
fn a_link_is_as_private_as_what_it_leads_to() {
    let user = User::new();
    user.skill("source", "mail", "Sends mail. Use for letters.", "Write.");
    user.write("source/.gitignore", "private/\n");
    for (link, target) in [("config", "../.env"), ("data", "private"), ("guide.md", "SKILL.md")] {
        std::os::unix::fs::symlink(target, user.home.join("source/mail").join(link)).unwrap();
    }
    user.commit("source");
    user.write("source/.env", "PASSWORD=hunter-two");
    user.write("source/mail/private/people.csv", "hunter-three");
    user.ok("add ./source");
    assert_eq!(files_of(&user, "mail"), ["SKILL.md", "guide.md"]);
}

#[test]
fn a_false_alarm_in_a_source_comes_in_once_it_is_allowed() {
    let user = User::new();
    user.skill("source", "mail", "Sends mail. Use for letters.", "Write.");
    user.write("source/mail/certificates/one.pem", "Public.");
    user.write("source/mail/certificates/two.pem", "Public too.");
    user.ok("add ./source");
    user.ok("allow mail certificates/");
    user.ok("update");
    assert_eq!(user.json("export mail mail.zip")["files"].as_array().unwrap().len(), 3);
}

#[test]
fn notes_and_requests_with_a_token_are_refused() {
    let user = with_mail();
    assert_eq!(user.refused(&format!("requests mail --should 'Use {}'", token(1)))["code"], "secret_in_text");
    append(&user, &format!("{DRAFT}/SKILL.md"), "More.");
    assert_eq!(user.refused(&format!("publish mail --notes 'Use {}'", token(1)))["code"], "secret_in_text");
}

#[test]
fn a_source_with_a_token_in_its_path_is_refused() {
    let (user, folder) = (User::new(), format!("dl/{}/skills", token(7)));
    user.skill(&folder, "rota", "Plans a rota.", "");
    let error = user.refused(&format!("add ./{folder}"));
    assert_eq!(error["code"], "secret_in_address");
    assert!(!error.to_string().contains(&token(7)));
}
