//! What can keep a skill, or part of its description, from a model, and how to say so.

use crate::api::{Problem, Severity};
use std::path::PathBuf;

#[derive(Debug, Clone, PartialEq)]
pub enum Fault {
    // In the file
    Unreadable(String),
    NotUtf8,
    ByteOrderMark,
    NoHeader,
    UnclosedHeader,
    BrokenHeader {
        line: usize,
    },
    RepeatedKey(String),
    NoName,
    NoDescription,
    NotText(&'static str),
    NotMap(&'static str),
    LongName {
        limit: usize,
    },
    HiddenByHeader,
    WaitsForPaths,
    HiddenByPolicy,

    // In the file, though it is listed
    DescribedByBody,
    HeaderIgnored {
        line: usize,
    },
    EndsAtDashes {
        line: usize,
    },
    EmptyDescription,
    LongDescription {
        limit: usize,
    },
    ExtraSkill(String),

    // In where it is
    WrongFileName,
    FlatFile,
    LinkedFile,
    DanglingLink,
    TooDeep,
    SkippedFolder,
    NotInStage(String),
    Untrusted,
    AwaitsTrust,
    TurnedOff {
        setting: &'static str,
        place: String,
    },

    // Beside other skills
    /// The same skill is listed from another place, so nothing is lost.
    Repeat,
    Overridden {
        by: PathBuf,
    },
    Races {
        with: PathBuf,
    },
    ListedTwice {
        with: PathBuf,
    },
    LeftOut,
    DescriptionDropped,
    DescriptionShortened,
    NameOnly {
        setting: &'static str,
        place: String,
    },
}

const RESAVE: &str = "Save it as UTF-8 without a byte order mark.";

const DESCRIBE: &str = "Add a description that says what the skill does and when to use it.";

const QUOTE: &str = "Put the value in quotes, or mend the indentation.";

const MAKE_ROOM: &str =
    "Disable skills that you do not use, or turn global off and add them to the projects that need them.";

const KEEP_ONE: &str = "Keep one of them, or rename one.";

impl Fault {
    /// Its code, what is wrong, and the next step. `{agent}` may name several.
    fn words(&self) -> (&'static str, &'static str, &'static str) {
        match self {
            Self::Unreadable(_) => {
                ("agent_unreadable", "{agent} cannot read {name}: {detail}.", "Check the file's permissions.")
            }
            Self::NotUtf8 => {
                ("agent_not_utf8", "{agent} cannot read {name}: it is not saved as UTF-8.", RESAVE)
            }
            Self::ByteOrderMark => (
                "agent_byte_order_mark",
                "{agent} will not list {name}: its file starts with a byte order mark.",
                RESAVE,
            ),
            Self::NoHeader => (
                "agent_no_header",
                "{agent} will not list {name}: its first line does not open a header.",
                "Start the file with a line of ---, then name and description, then --- again.",
            ),
            Self::UnclosedHeader => (
                "agent_unclosed_header",
                "{agent} will not list {name}: its header is not closed.",
                "End the header with a line of just ---.",
            ),
            Self::BrokenHeader { .. } => {
                ("agent_broken_header", "{agent} will not list {name}: its header is not valid YAML.", QUOTE)
            }
            Self::RepeatedKey(_) => (
                "agent_repeated_key",
                "{agent} will not list {name}: its header has \"{detail}\" twice.",
                "Keep one of them.",
            ),
            Self::NoName => {
                ("agent_no_name", "{agent} will not list {name}: its header has no name.", "Add one.")
            }
            Self::NoDescription => {
                ("agent_no_description", "{agent} will not list {name}: it has no description.", DESCRIBE)
            }
            Self::NotText(_) => (
                "agent_not_text",
                "{agent} will not list {name}: its {detail} is not text.",
                "Put the value in quotes.",
            ),
            Self::NotMap(_) => (
                "agent_not_map",
                "{agent} will not list {name}: its {detail} does not hold keys and values.",
                "Indent keys and values below it, or take it out.",
            ),
            Self::LongName { .. } => (
                "agent_long_name",
                "{agent} will not list {name}: its name is longer than {detail} characters.",
                "Shorten the name.",
            ),
            Self::HiddenByHeader => (
                "hidden_by_header",
                "{agent} will not list {name}: its header sets disable-model-invocation.",
                "You can still call it by name. Take the key out to let the model choose it.",
            ),
            Self::WaitsForPaths => (
                "hidden_until_paths",
                "{agent} will list {name} only after touching a file that its paths match.",
                "Take paths out of the header to have it listed from the start.",
            ),
            Self::HiddenByPolicy => (
                "hidden_by_policy",
                "{agent} will not list {name}: its agents/openai.yaml turns allow_implicit_invocation off.",
                "You can still call it by name. Turn that on to let the model choose it.",
            ),
            Self::DescribedByBody => (
                "described_by_body",
                "{agent} will find no description in {name}, and show its first line instead.",
                DESCRIBE,
            ),
            Self::HeaderIgnored { .. } => (
                "header_ignored",
                "{agent} will ignore the header of {name}, which is not valid YAML, and show its first line instead.",
                QUOTE,
            ),
            Self::EndsAtDashes { .. } => (
                "header_ends_early",
                "{agent} will end the header of {name} at the --- inside a value.",
                "Write that value without three dashes in a row.",
            ),
            Self::EmptyDescription => {
                ("empty_description", "{agent} will list {name} with an empty description.", DESCRIBE)
            }
            Self::LongDescription { .. } => (
                "description_cut",
                "{agent} will cut the description of {name} at {detail} characters.",
                "Shorten it, and say first when to use the skill.",
            ),
            Self::ExtraSkill(_) => (
                "extra_skill",
                "{agent} will take {detail} inside {name} for a skill of its own.",
                "Rename that file if it is only an example.",
            ),
            Self::WrongFileName => (
                "wrong_file_name",
                "{agent} will not find {name}: its file must be called SKILL.md, in capitals.",
                "Rename the file.",
            ),
            Self::FlatFile => (
                "flat_file",
                "{agent} will not find {name}: it is a single file, not a folder with a SKILL.md.",
                "Move it to {name}/SKILL.md, or import it.",
            ),
            Self::LinkedFile => (
                "linked_file",
                "{agent} will not list {name}: its SKILL.md is a link.",
                "Link the whole folder instead.",
            ),
            Self::DanglingLink => (
                "link_dangling",
                "{agent} will not find {name}: its link leads nowhere.",
                "Mend the link, or remove it.",
            ),
            Self::TooDeep => (
                "too_deep",
                "{agent} will not find {name}: it lies too deep in the skills folder.",
                "Move its folder directly into the skills folder.",
            ),
            Self::SkippedFolder => (
                "skipped_folder",
                "{agent} will not look into the folder of {name}, because of that folder's name.",
                "Rename it: no dot at the start, and not node_modules.",
            ),
            Self::NotInStage(_) => (
                "not_in_stage",
                "{name} is not among the skills of the stage {detail}.",
                "Add it to that stage in skillyard.json.",
            ),
            Self::Untrusted => (
                "untrusted_project",
                "{agent} will not list {name}: the project is not trusted.",
                "Trust the project's folder in {agent}.",
            ),
            Self::AwaitsTrust => (
                "untrusted_project",
                "{agent} will list {name} only once you trust the project.",
                "It asks when you first start it there.",
            ),
            Self::TurnedOff { .. } => (
                "hidden_by_setting",
                "{agent} will not list {name}, because of {detail} in {other}.",
                "Change that setting.",
            ),
            Self::Repeat => {
                ("repeat", "{agent} will not list {name}: it lists the same file under another name.", "")
            }
            Self::Overridden { .. } => (
                "overridden",
                "{agent} will not list this {name}: the one at {other} takes its place.",
                KEEP_ONE,
            ),
            Self::Races { .. } => (
                "varies",
                "{agent} will list either this {name} or the one at {other}; which one varies from run to run.",
                KEEP_ONE,
            ),
            Self::ListedTwice { .. } => (
                "listed_twice",
                "{agent} will list {name} twice: this one, and the one at {other}.",
                KEEP_ONE,
            ),
            Self::LeftOut => {
                ("over_budget", "{agent} will not list {name}: the listing is over its budget.", MAKE_ROOM)
            }
            Self::DescriptionDropped => (
                "over_budget",
                "{agent} will list {name} without its description: the listing is over its budget.",
                MAKE_ROOM,
            ),
            Self::DescriptionShortened => (
                "over_budget",
                "{agent} will cut the description of {name} short: the listing is over its budget.",
                MAKE_ROOM,
            ),
            Self::NameOnly { .. } => (
                "name_only",
                "{agent} will list {name} without its description, because of {detail} in {other}.",
                "Change that setting.",
            ),
        }
    }

    pub fn problem(&self, agent: &str, name: &str) -> Problem {
        let (detail, other) = match self {
            Self::Unreadable(text)
            | Self::RepeatedKey(text)
            | Self::ExtraSkill(text)
            | Self::NotInStage(text) => (text.clone(), String::new()),
            Self::NotText(key) | Self::NotMap(key) => (key.to_string(), String::new()),
            Self::LongName { limit } | Self::LongDescription { limit } => (limit.to_string(), String::new()),
            Self::TurnedOff { setting, place } | Self::NameOnly { setting, place } => {
                (setting.to_string(), place.clone())
            }
            Self::Overridden { by: path } | Self::Races { with: path } | Self::ListedTwice { with: path } => {
                (String::new(), path.display().to_string())
            }
            _ => Default::default(),
        };
        let (code, message, hint) = self.words();
        let problem =
            problem!(code, message, hint, agent = agent, name = name, detail = detail, other = other);
        let severity = if self.is_chosen() { Severity::Note } else { Severity::Warning };
        Problem { severity, ..problem.about(name) }
    }

    /// Somebody asked for it.
    fn is_chosen(&self) -> bool {
        matches!(
            self,
            Self::HiddenByHeader
                | Self::WaitsForPaths
                | Self::HiddenByPolicy
                | Self::NotInStage(_)
                | Self::TurnedOff { .. }
                | Self::NameOnly { .. }
                | Self::Repeat
        )
    }

    pub fn is_over_budget(&self) -> bool {
        matches!(self, Self::LeftOut | Self::DescriptionDropped | Self::DescriptionShortened)
    }

    /// The line of `text`, a SKILL.md, that it is about.
    pub fn line(&self, text: &str) -> Option<usize> {
        let key = match self {
            Self::BrokenHeader { line } | Self::HeaderIgnored { line } | Self::EndsAtDashes { line } => {
                return Some(*line);
            }
            Self::ByteOrderMark | Self::NoHeader | Self::UnclosedHeader | Self::NoName => return Some(1),
            Self::RepeatedKey(key) => key,
            Self::NotText(key) | Self::NotMap(key) => *key,
            Self::LongName { .. } => "name",
            Self::HiddenByHeader => "disable-model-invocation",
            Self::WaitsForPaths => "paths",
            Self::NoDescription
            | Self::DescribedByBody
            | Self::EmptyDescription
            | Self::LongDescription { .. } => "description",
            _ => return None,
        };
        let header = text.lines().enumerate().skip(1).take_while(|(_, line)| line.trim_end() != "---");
        let has_key = |line: &str| line.split_once(':').is_some_and(|(other, _)| other.trim() == key);
        let line = header.filter(|(_, line)| has_key(line)).min_by_key(|(_, line)| line.starts_with(' '));
        Some(line.map_or(1, |(index, _)| index + 1))
    }
}
