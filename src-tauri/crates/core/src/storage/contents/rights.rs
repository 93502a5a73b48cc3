//! Reading rights from a skill, and comparing them.

use crate::api::{Access, Finding, MoreRights, Rights};
use sha2::{Digest, Sha256};
use skillyard_skill::{Skill, link_name};

/// Agents' tools that change nothing of the user's. Case, `_` and `-` do not count.
const READING_TOOLS: &str = "read readfile readmanyfiles view glob grep search ls list listdir listdirectory \
    websearch webfetch fetch notebookread todoread todowrite askuserquestion skill";

/// The same for a shell that is limited to one command, as in `Bash(git log:*)`.
const READING_COMMANDS: &str = "cat,head,tail,ls,pwd,wc,grep,git log,git diff,git show,git status,git blame";

/// `Bash(git log:*)` is the tool `Bash`, limited to `git log`.
fn split_limit(tool: &str) -> (&str, Option<&str>) {
    match tool.split_once('(') {
        Some((name, limit)) => (name, Some(limit.trim_end_matches([')', '*', ':', ' ']))),
        None => (tool, None),
    }
}

fn only_reads(tool: &str) -> bool {
    let (name, limit) = split_limit(tool);
    let name = name.to_lowercase().replace(['_', '-'], "");
    READING_TOOLS.split(' ').any(|known| known == name)
        || name == "bash" && READING_COMMANDS.split(',').any(|command| Some(command) == limit)
}

/// Claude Code runs a header's hooks without asking, so all their text counts as one allowed tool.
fn hooks(skill: &Skill, text: &str) -> Option<String> {
    let header = text.strip_suffix(&skill.body).unwrap_or(text);
    let found = pattern!(r#"(?mR)^["']?hooks["']?\s*:.*(\s*^([ \t#]|- ).*)*"#).find(header)?;
    Some(found.as_str().split_whitespace().collect::<Vec<_>>().join(" "))
}

fn covers(approved: &str, tool: &str) -> bool {
    approved == tool || approved.eq_ignore_ascii_case(split_limit(tool).0)
}

fn add_new(list: &mut Vec<String>, more: impl IntoIterator<Item = String>) {
    for item in more {
        if !list.contains(&item) {
            list.push(item);
        }
    }
}

/// `text` is the `SKILL.md` that `skill` was read from.
pub fn asked_by(skill: &Skill, text: &str, has_scripts: bool) -> Rights {
    let tools: Vec<_> = skill.allowed_tools.iter().cloned().chain(hooks(skill, text)).collect();
    let access = match skill.access.as_deref().unwrap_or_default() {
        "read" => Access::Read,
        "write" => Access::Write,
        _ if has_scripts || !tools.iter().all(|tool| only_reads(tool)) => Access::MayWrite,
        _ => Access::Read,
    };
    let mut rights = Rights { access, ..Rights::default() };
    // A tool that was only required so far must not become an allowed one unnoticed.
    let required = skill.required_tools.iter().filter(|tool| !skill.allowed_tools.contains(tool));
    add_new(&mut rights.tools, tools);
    add_new(&mut rights.required_tools, required.cloned());
    add_new(&mut rights.connects, skill.connects.iter().filter_map(|name| link_name(name)));
    rights
}

pub fn beyond(rights: &Rights, approved: &Rights) -> Option<MoreRights> {
    let is_allowed = |tool: &String| approved.tools.iter().any(|it| covers(it, tool));
    let is_known =
        |tool: &String| is_allowed(tool) || approved.required_tools.iter().any(|it| covers(it, tool));
    let more = MoreRights {
        access: Some(rights.access).filter(|access| *access == Access::Write && *access > approved.access),
        tools: rights.tools.iter().filter(|tool| !is_allowed(tool)).cloned().collect(),
        required_tools: rights.required_tools.iter().filter(|tool| !is_known(tool)).cloned().collect(),
        connects: rights.connects.iter().filter(|it| !approved.connects.contains(it)).cloned().collect(),
        scripts: Vec::new(),
    };
    let lists = [&more.tools, &more.required_tools, &more.connects];
    (more.access.is_some() || lists.iter().any(|list| !list.is_empty())).then_some(more)
}

pub fn joined(mut rights: Rights, other: Rights) -> Rights {
    rights.access = rights.access.max(other.access);
    add_new(&mut rights.tools, other.tools);
    add_new(&mut rights.required_tools, other.required_tools);
    add_new(&mut rights.connects, other.connects);
    rights
}

pub fn overlaps(more: &MoreRights, other: &MoreRights) -> bool {
    let share = |ours: &[String], theirs: &[String]| ours.iter().any(|item| theirs.contains(item));
    more.access.is_some() && other.access.is_some()
        || share(&more.tools, &other.tools)
        || share(&more.required_tools, &other.required_tools)
        || share(&more.connects, &other.connects)
        || share(&more.scripts, &other.scripts)
}

/// The same in every version that has this text in this file, on whichever line.
pub fn finding_key(finding: &Finding) -> String {
    let hash = Sha256::digest(format!("{}\n{}\n{}", finding.rule, finding.path, finding.excerpt));
    format!("{hash:x}")[..32].to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rights(header: &str, has_scripts: bool) -> Rights {
        let text = format!("---\nname: a\ndescription: b\n{header}\n---\n");
        asked_by(&skillyard_skill::read(text.as_bytes(), "a").unwrap().skill, &text, has_scripts)
    }

    #[test]
    fn access_is_declared_or_else_guessed() {
        for (header, has_scripts, access) in [
            ("", false, Access::Read),
            ("", true, Access::MayWrite),
            ("access: Read", true, Access::Read),
            ("access: sometimes", true, Access::MayWrite),
            ("metadata:\n  access: write", false, Access::Write),
            ("allowed-tools: Read Grep Bash(git log:*)", false, Access::Read),
            ("allowed-tools: Read Bash(git:*)", false, Access::MayWrite),
            ("hooks:\n  Stop: []", false, Access::MayWrite),
            ("allowed-tools: [Edit]", false, Access::MayWrite),
        ] {
            assert_eq!(rights(header, has_scripts).access, access, "{header}");
        }
    }

    #[test]
    fn only_a_wider_right_is_more() {
        for (approved, asked, is_more) in [
            ("allowed-tools: Bash", "allowed-tools: Bash(git:*)", false),
            ("allowed-tools: Bash(git:*)", "allowed-tools: Bash", true),
            ("allowed-tools: Read", "required_tools: Read", false),
            ("access: write\nrequired_tools: Bash", "access: write\nallowed-tools: Bash", true),
            ("connects: GitHub, slack", "connects: [github]", false),
            ("connects: github", "connects: slack", true),
            ("hooks:\r\n  Stop: a\r\nicon: x", "hooks:\n  Stop: a\nicon: y", false),
            ("hooks:\n  Stop: a\n\n  Start: b", "hooks:\n  Stop: a\n\n  Start: c", true),
            ("access: write", "access: read", false),
        ] {
            assert_eq!(beyond(&rights(asked, false), &rights(approved, false)).is_some(), is_more, "{asked}");
        }
    }
}
