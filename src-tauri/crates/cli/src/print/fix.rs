//! Turns the operation that fixes a problem into a command to copy.

use serde_json::Value;
use skillyard_core::api::{Fix, FixKind};
use std::env;

/// The words as a shell takes them, after the program's name.
pub fn command_line(words: &[impl AsRef<str>]) -> String {
    format!("skillyard {}", shell_words::join(words))
}

/// No command can set a variable in the user's shell, so there the hint is all there is to say.
pub(super) fn has_command(fix: &Fix) -> bool {
    fix.kind != FixKind::Connect || fix.request["from_environment"] != true
}

pub(super) fn purpose(fix: &Fix) -> &'static str {
    match fix.kind {
        FixKind::Connect => t!("Connect it:"),
        FixKind::ForgetConnection => t!("Forget it anyway:"),
        FixKind::Approve => t!("Approve it:"),
        FixKind::DeclareConnection => t!("Declare it:"),
        FixKind::Vendor => t!("Commit a copy with the project:"),
        FixKind::UpdateProject => t!("Use your own:"),
        FixKind::StopTrying => t!("Stop trying it:"),
        FixKind::ClearStage => t!("Leave the stage:"),
        FixKind::Repair => t!("Fix it:"),
        FixKind::MoveAside => t!("Move it to a backup:"),
        FixKind::Adopt => t!("Adopt it:"),
        FixKind::TurnGlobalOff => t!("Use it only in projects that declare it:"),
        FixKind::Unpin => t!("Follow the latest:"),
        FixKind::Enable => t!("Enable it:"),
        FixKind::SyncProject => t!("Sync the project:"),
        FixKind::Undeclare => t!("Take it out:"),
        FixKind::ForgetProject => t!("Forget the project:"),
        FixKind::KeepEdits => t!("Take the changes into the draft:"),
        FixKind::DiscardEdits => t!("Revert them:"),
        FixKind::MergeOriginal => t!("Merge the change:"),
        FixKind::SkipMerge => t!("Keep the latest as it is:"),
        FixKind::ApproveServer => t!("Look at it:"),
        FixKind::ReviewTools => t!("Review them:"),
        FixKind::AcceptList => t!("Accept its list:"),
        FixKind::StopSharing => t!("Stop sharing it:"),
        FixKind::TakeLatest => t!("Move to the latest:"),
        FixKind::SendForReview => t!("Send it for review:"),
        FixKind::ApproveUnattended => t!("Approve them:"),
        FixKind::Sync => t!("Sync now:"),
        FixKind::Install => t!("Install it:"),
        FixKind::TurnGlobalOn => t!("Use it in all projects:"),
        FixKind::Declare => t!("Add it to the project:"),
        FixKind::GiveToAgent => t!("Give it to the agent:"),
        FixKind::Publish => t!("Publish it:"),
        FixKind::LeaveOut => t!("Go on without them:"),
        FixKind::AllowFile => t!("Let it leave this computer:"),
        FixKind::Purge => t!("Purge it:"),
        FixKind::RollBack => t!("Roll back:"),
        FixKind::Add => t!("Add them:"),
        FixKind::Compare => t!("Compare:"),
    }
}

pub(super) fn command(fix: &Fix) -> String {
    // Any other operation is the one that was just refused, to be tried again.
    let typed = || env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned()).collect();
    let mut words = words(fix).unwrap_or_else(typed);
    let reviews = fix.kind == FixKind::SendForReview;
    words.retain(|word| !reviews || word != "--no-review");
    let approves = !fix.approves.is_empty() && fix.operation != "approve";
    for (_, flag) in [(fix.move_aside, "--move-aside"), (approves, "--approve"), (reviews, "--review")]
        .iter()
        .filter(|(is_on, _)| *is_on)
    {
        let end_of_options = words.iter().position(|word| word == "--").unwrap_or(words.len());
        words.insert(end_of_options, flag.to_string());
    }
    command_line(&words)
}

fn words(Fix { kind, operation, request, .. }: &Fix) -> Option<Vec<String>> {
    let text = |field: &str| request[field].as_str();
    let list = |field: &str| request[field].as_array().into_iter().flatten().filter_map(Value::as_str);
    let skills: Vec<&str> = list("skills").collect();
    let on = request["on"] == true;
    let scope = text("project").map_or(vec!["--global"], |project| vec!["--project", project]);
    let pinned = text("skill").zip(text("version")).map(|(skill, version)| format!("{skill}@{version}"));
    // A flag for each value of a field, which may hold one, several or none.
    let flag = |flag: &'static str, field: &str| -> Vec<&str> {
        text(field).into_iter().chain(list(field)).flat_map(|value| [flag, value]).collect()
    };
    let words = match operation.as_str() {
        "connect" => vec!["connect", text("name")?],
        "revoke_connection" => vec!["connections", "revoke", text("name")?, "--force", "--yes"],
        "allow_file" => vec!["allow", text("skill")?, text("path")?],
        "purge" => vec!["purge", text("skill")?, text("path")?],
        "repair" => vec!["doctor", "--fix"],
        "adopt" => {
            let which = if request["all"] == true { vec!["--all"] } else { skills };
            let own = if request["own"] == true { vec!["--own"] } else { Vec::new() };
            [vec!["adopt"], which, own, flag("--project", "projects")].concat()
        }
        "set_global" => [vec!["global"], skills, vec![if on { "on" } else { "off" }]].concat(),
        "set_enabled" => [vec![if on { "enable" } else { "disable" }], skills].concat(),
        "pin" => match &pinned {
            Some(pinned) => [vec!["pin", pinned], scope].concat(),
            None => [vec!["unpin", text("skill")?], scope].concat(),
        },
        "approve" if text("project").is_some() => [vec!["approve"], skills, scope].concat(),
        "approve" => [vec!["approve"], skills].concat(),
        "approve_unattended" => [vec!["approve", "--unattended"], scope].concat(),
        "project_connects" => [vec!["project", "connect"], list("connections").collect(), scope].concat(),
        "project_vendor" => [vec!["project", "vendor"], skills, scope].concat(),
        "project_update" => [vec!["project", "update"], skills, scope].concat(),
        "project_sync" if request["frozen"] == true => [vec!["project", "sync", "--frozen"], scope].concat(),
        "project_sync" => [vec!["project", "sync"], scope].concat(),
        "project_remove" => [vec!["project", "remove"], skills, scope].concat(),
        "forget_project" => [vec!["project", "forget"], scope].concat(),
        "take_changes" => [vec!["edits", "keep", text("skill")?], flag("--folder", "folder")].concat(),
        "revert" => {
            [vec!["revert", text("skill")?], list("files").collect(), flag("--folder", "folder")].concat()
        }
        "diff" => ["diff", text("skill")?].into_iter().chain(text("from")).chain(text("to")).collect(),
        "folder_diff" => [vec!["changes", text("folder")?], flag("--against", "against")].concat(),
        "server" => {
            return Some(vec![
                "server".into(),
                "approve".into(),
                format!("{}@{}", text("name")?, text("version")?),
            ]);
        }
        "review_server" => vec!["server", "update", text("name")?],
        "team_member" => vec!["team", "accept", "--team", text("team")?],
        "stop_sharing" => [vec!["share"], skills, vec!["--stop", "--to", text("team")?]].concat(),
        "sync" => ["sync"].into_iter().chain(list("remotes")).collect(),
        "merge_original" => vec!["merge", text("name")?],
        "skip_merge" => vec!["merge", text("name")?, "--skip"],
        // By kind, since a refusal of one of these operations is to be tried again as it was typed.
        _ => match kind {
            FixKind::Install if request["replace"] == true => {
                [vec!["install"], skills, vec!["--replace"]].concat()
            }
            FixKind::Add => {
                let install = if request["install"] == true { vec!["--install"] } else { Vec::new() };
                [vec!["add", text("source")?], flag("--skill", "skills"), install, flag("--agent", "agents")]
                    .concat()
            }
            FixKind::RollBack => vec!["rollback", text("skill")?, text("version")?],
            FixKind::Install => [vec!["install"], skills, flag("--as", "alias")].concat(),
            FixKind::ClearStage => [vec!["stage", "clear"], scope].concat(),
            FixKind::StopTrying => [vec!["try", text("name")?, "--off"], scope].concat(),
            FixKind::Declare => [vec!["project", "add"], skills, scope].concat(),
            FixKind::GiveToAgent => [vec!["agents", "give", text("agent")?], skills].concat(),
            FixKind::Publish => {
                [vec!["publish", text("name")?], flag("--from", "from"), flag("--include", "include")]
                    .concat()
            }
            _ => return None,
        },
    };
    Some(words.into_iter().map(String::from).collect())
}
