//! Completions and the man page, in the programs that read them.

use crate::support::*;

#[cfg(unix)]
#[test]
fn bash_completes_commands_and_flags() {
    let user = User::new();
    user.write("completions", user.ok("completions bash"));
    let complete = |words: &str| {
        let script = format!(
            "source ./completions; COMP_WORDS=(skillyard {words}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
            _skillyard skillyard \"${{COMP_WORDS[COMP_CWORD]}}\" \"${{COMP_WORDS[COMP_CWORD - 1]}}\"; echo \"${{COMPREPLY[*]}}\""
        );
        Ran::of(user.program("bash", "-c").arg(script)).exits(0).stdout
    };
    assert_eq!(complete("pub"), "publish\n");
    assert_eq!(complete("project sync --fro"), "--frozen\n");
    assert!(!user.home.join("yard").exists(), "a shell that starts must not make a Library");
}

#[test]
fn each_shell_has_a_script() {
    let user = User::new();
    for shell in ["zsh", "fish", "powershell", "elvish"] {
        assert_has(
            user.json(&format!("completions {shell}"))["text"].as_str().unwrap(),
            &["rollback", "frozen"],
        );
    }
}

#[test]
fn the_man_page_has_every_command_with_its_flags_and_examples() {
    let page = User::new().ok("man").replace("\\-", "-");
    assert_has(
        page,
        &[".TH skillyard 1", ".SS \"skillyard project sync\"", "--frozen", "skillyard clean --dry-run"],
    );
}
