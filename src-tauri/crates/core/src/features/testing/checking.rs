//! Whether a task's result passes its checks.

use crate::Result;
use crate::agents::headless::family_of;
use crate::api::{Check, CheckKind, Code, OutputFile, RunTranscript, TestCase};
use crate::features::headless::{Driver, Workspace};
use crate::storage::files::{self, Listing};
use crate::storage::repo::hash_file;
use serde_json::json;
use skillyard_skill::decode;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

const MOST_FILES: usize = 40;
const KEPT_OF_A_FILE: u64 = 32 << 10;
const SEARCHED_OF_A_FILE: u64 = 16 << 20;
const SCRIPT_PATIENCE: Duration = Duration::from_secs(120);

const QUESTION: &str = r#"An agent was given the task below. Judge its work by each of the criteria, in their order.
A criterion is met only if the work shows that. A claim to have done something is not enough, and length earns nothing.
Reply as {"results": [{"evidence": "one sentence", "met": true or false}]}, with one item for each criterion."#;

pub struct Work<'a> {
    pub driver: &'a Driver,
    pub workspace: &'a Workspace,
    pub case: &'a TestCase,
    pub transcript: &'a RunTranscript,
    /// All that are in the folder now. A link that leads out of it is not among them.
    pub paths: &'a [String],
    /// From the path of a check script to its copy.
    pub script: &'a (dyn Fn(&str) -> PathBuf + Sync),
}

pub fn paths_in(driver: &Driver, workspace: &Workspace) -> Vec<String> {
    let folder = workspace.folder();
    let agents_own = driver.headless.skills_folder.split('/').next().unwrap_or_default();
    files::walk(&folder, "", &folder.join(agents_own)).files
}

pub fn outputs(workspace: &Workspace, paths: &[String], inputs: &Listing) -> Vec<OutputFile> {
    let is_new = |path: &&String| {
        inputs
            .get(*path)
            .is_none_or(|blob| hash_file(&workspace.folder().join(path)).is_ok_and(|id| id != blob.id))
    };
    let mut made: Vec<_> = paths.iter().filter(is_new).collect();
    // What a package manager leaves lies deep.
    made.sort_by_key(|path| path.matches('/').count());
    let read = |path: &String| {
        let start = files::read_up_to(&workspace.folder().join(path), KEPT_OF_A_FILE).ok();
        let text = start.map(|bytes| decode(&bytes).text.to_string()).filter(|text| !text.contains('\0'));
        OutputFile { path: path.clone(), text }
    };
    made.into_iter().take(MOST_FILES).map(read).collect()
}

impl Work<'_> {
    /// For each check, whether it holds and why. The judge is not paid to confirm a failure.
    pub fn check(&self) -> Result<Vec<(Option<bool>, String)>> {
        let mut results =
            self.case.checks.iter().map(|check| self.exactly(check)).collect::<Result<Vec<_>>>()?;
        let judged: Vec<_> = (0..results.len()).filter(|&at| results[at].0.is_none()).collect();
        if !judged.is_empty() && results.iter().all(|(met, _)| *met != Some(false)) {
            let criteria: Vec<_> = judged.iter().map(|&at| self.case.checks[at].value.as_str()).collect();
            for (at, result) in judged.into_iter().zip(self.judge(&criteria)?) {
                results[at] = result;
            }
        }
        Ok(results)
    }

    fn text_for(&self, check: &Check) -> Result<String> {
        match &check.within {
            None => Ok(self.transcript.answer.clone()),
            Some(path) => {
                Ok(decode(&files::read_up_to(&self.workspace.folder().join(path), SEARCHED_OF_A_FILE)?)
                    .text
                    .to_string())
            }
        }
    }

    fn exactly(&self, check: &Check) -> Result<(Option<bool>, String)> {
        let value = &check.value;
        let mut evidence = String::new();
        let is_in_file = matches!(check.kind, CheckKind::Contains | CheckKind::Matches);
        // A file that was never made must not pass for lacking something.
        if let Some(path) = check.within.as_ref().filter(|path| is_in_file && !self.paths.contains(path)) {
            return Ok((Some(false), format!("There is no {path}.")));
        }
        let holds = match check.kind {
            CheckKind::Judged => return Ok((None, evidence)),
            CheckKind::Contains => self.text_for(check)?.contains(value),
            CheckKind::Matches => {
                let text = self.text_for(check)?;
                regex::Regex::new(value).is_ok_and(|pattern| pattern.is_match(&text))
            }
            CheckKind::FileExists => self
                .paths
                .iter()
                .any(|path| files::is_within(path, value) || wildmatch::WildMatch::new(value).matches(path)),
            CheckKind::ToolUsed => self.transcript.steps.iter().any(|step| {
                let is_tool = step
                    .tool
                    .as_deref()
                    .is_some_and(|tool| family_of(tool).eq_ignore_ascii_case(family_of(value)));
                let is_meant = is_tool || step.skill.is_some() && value.eq_ignore_ascii_case("skill");
                is_meant && check.within.as_ref().is_none_or(|part| step.input.contains(part))
            }),
            CheckKind::Script => self.run_script(value, &mut evidence)?,
        };
        Ok((Some(holds != check.negated), evidence))
    }

    /// Status 0 passes and 1 fails. Any other says that the script itself is at fault.
    fn run_script(&self, path: &str, evidence: &mut String) -> Result<bool> {
        let file = (self.script)(path);
        let interpreter = match file.extension().and_then(|it| it.to_str()) {
            Some("py") => Some(if cfg!(windows) { "python" } else { "python3" }),
            Some("js" | "mjs" | "cjs") => Some("node"),
            Some("sh") => Some("bash"),
            _ => None,
        };
        // A shell takes a carriage return for a part of each line's last word.
        let mut with_plain_ends = tempfile::NamedTempFile::new_in(file.with_file_name(""))?;
        let mut file = file;
        if interpreter == Some("bash") {
            with_plain_ends.write_all(decode(&fs_err::read(&file)?).text.replace("\r\n", "\n").as_bytes())?;
            file = with_plain_ends.path().to_owned();
        }
        let mut command = self.driver.command(interpreter.map_or(&file, Path::new), self.workspace);
        command.args(interpreter.map(|_| &file));
        let keep_line = |line: &[u8]| {
            if evidence.len() < 2000 {
                evidence.push_str(&decode(line).text);
            }
            false
        };
        let ended = self.driver.supervise(
            command,
            path,
            self.workspace,
            &self.transcript.answer,
            SCRIPT_PATIENCE,
            keep_line,
        )?;
        let Some((status, complaint)) = ended else { return Ok(false) };
        evidence.push_str(&complaint);
        *evidence = evidence.trim().to_owned();
        match status.code() {
            // Python and Node exit with 1 too when they cannot start the script's work.
            Some(code @ (0 | 1))
                if !pattern!("(ModuleNotFound|Import|Syntax|Name)Error").is_match(&complaint) =>
            {
                Ok(code == 0)
            }
            _ => {
                let message = phrase!("The check script {path} broke ({status}): {cause}");
                let hint = phrase!("It must exit with 0 for a pass, and with 1 for a failure.");
                refuse!(
                    Code::CheckFailed,
                    message,
                    hint,
                    path = path,
                    status = status.to_string(),
                    cause = complaint
                )
            }
        }
    }

    /// It is shown no version, no text of the skill, and not whether one was loaded.
    fn judge(&self, criteria: &[&str]) -> Result<Vec<(Option<bool>, String)>> {
        let start = |text: &str| text.chars().take(2000).collect::<String>();
        let steps = self.transcript.steps.iter().filter(|step| step.skill.is_none());
        let calls = steps.filter_map(|step| {
            Some(json!({ "tool": step.tool.as_ref()?, "input": start(&step.input), "failed": step.failed }))
        });
        let work = json!({ "answer": self.transcript.answer, "files": self.transcript.files, "tool_calls": calls.take(100).collect::<Vec<_>>() });
        let material = json!({ "task": self.case.prompt, "a_good_result": self.case.expected, "criteria": criteria, "work": work });
        let answer = self.driver.ask_quietly(QUESTION, &material)?;
        let items = answer.value["results"].as_array().into_iter().flatten();
        let results: Vec<_> = items
            .map(|it| (it["met"].as_bool(), it["evidence"].as_str().unwrap_or_default().to_owned()))
            .collect();
        if results.len() != criteria.len() || results.iter().any(|(met, _)| met.is_none()) {
            let message = phrase!("The judge gave no yes or no for each criterion. It said: {reply}");
            refuse!(
                Code::CheckFailed,
                message,
                "Try another model.",
                reply = answer.reply.chars().take(300).collect::<String>()
            );
        }
        Ok(results)
    }
}
