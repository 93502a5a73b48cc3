//! What can keep a skill, or part of its description, from a model, and how to say so.

use crate::api::{Code, Problem, Severity};
use skillyard_skill::{Phrase, Quotable, Quote};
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
    ManualOnly,
    TurnedOff {
        setting: &'static str,
        place: Quote,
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
        place: Quote,
    },
}

const RESAVE: Phrase = phrase!("Save it as UTF-8 without a byte order mark.");

const DESCRIBE: Phrase = phrase!("Add a description that says what the skill does and when to use it.");

const QUOTE: Phrase = phrase!("Put the value in quotes, or fix the indentation.");

const MAKE_ROOM: Phrase =
    phrase!("Disable skills that you do not use, or keep them only in the projects that need them.");

const KEEP_ONE: Phrase = phrase!("Keep one of them, or rename one.");

impl Fault {
    /// Its code, what is wrong, and the next step. `{agent}` may name several.
    fn words(&self) -> (Code, Phrase, Phrase) {
        match self {
            Self::Unreadable(_) => (
                Code::AgentUnreadable,
                phrase!("{agent} cannot read {name}: {detail}."),
                phrase!("Check the file's permissions."),
            ),
            Self::NotUtf8 => {
                (Code::AgentNotUtf8, phrase!("{agent} cannot read {name}: it is not saved as UTF-8."), RESAVE)
            }
            Self::ByteOrderMark => (
                Code::AgentByteOrderMark,
                phrase!("{agent} will not list {name}: its file starts with a byte order mark."),
                RESAVE,
            ),
            Self::NoHeader => (
                Code::AgentNoHeader,
                phrase!("{agent} will not list {name}: its first line does not open a header."),
                phrase!("Start the file with a line of ---, then name and description, then --- again."),
            ),
            Self::UnclosedHeader => (
                Code::AgentUnclosedHeader,
                phrase!("{agent} will not list {name}: its header is not closed."),
                phrase!("End the header with a line of just ---."),
            ),
            Self::BrokenHeader { .. } => (
                Code::AgentBrokenHeader,
                phrase!("{agent} will not list {name}: its header is not valid YAML."),
                QUOTE,
            ),
            Self::RepeatedKey(_) => (
                Code::AgentRepeatedKey,
                phrase!("{agent} will not list {name}: its header has \"{detail}\" twice."),
                phrase!("Keep one of them."),
            ),
            Self::NoName => (
                Code::AgentNoName,
                phrase!("{agent} will not list {name}: its header has no name."),
                phrase!("Add one."),
            ),
            Self::NoDescription => (
                Code::AgentNoDescription,
                phrase!("{agent} will not list {name}: it has no description."),
                DESCRIBE,
            ),
            Self::NotText(_) => (
                Code::AgentNotText,
                phrase!("{agent} will not list {name}: its {detail} is not text."),
                phrase!("Put the value in quotes."),
            ),
            Self::NotMap(_) => (
                Code::AgentNotMap,
                phrase!("{agent} will not list {name}: its {detail} does not hold keys and values."),
                phrase!("Indent keys and values below it, or take it out."),
            ),
            Self::LongName { .. } => (
                Code::AgentLongName,
                phrase!("{agent} will not list {name}: its name is longer than {detail} characters."),
                phrase!("Shorten the name."),
            ),
            Self::HiddenByHeader => (
                Code::HiddenByHeader,
                phrase!("{agent} will not list {name}: its header sets disable-model-invocation."),
                phrase!("You can still call it by name. Take the key out to let the model choose it."),
            ),
            Self::WaitsForPaths => (
                Code::HiddenUntilPaths,
                phrase!("{agent} will list {name} only after touching a file that its paths match."),
                phrase!("Take paths out of the header to have it listed from the start."),
            ),
            Self::HiddenByPolicy => (
                Code::HiddenByPolicy,
                phrase!(
                    "{agent} will not list {name}: its agents/openai.yaml turns allow_implicit_invocation off."
                ),
                phrase!("You can still call it by name. Turn that on to let the model choose it."),
            ),
            Self::DescribedByBody => (
                Code::DescribedByBody,
                phrase!("{agent} will find no description in {name}, and show its first line instead."),
                DESCRIBE,
            ),
            Self::HeaderIgnored { .. } => (
                Code::HeaderIgnored,
                phrase!(
                    "{agent} will ignore the header of {name}, which is not valid YAML, and show its first line instead."
                ),
                QUOTE,
            ),
            Self::EndsAtDashes { .. } => (
                Code::HeaderEndsEarly,
                phrase!("{agent} will end the header of {name} at the --- inside a value."),
                phrase!("Write that value without three dashes in a row."),
            ),
            Self::EmptyDescription => (
                Code::EmptyDescription,
                phrase!("{agent} will list {name} with an empty description."),
                DESCRIBE,
            ),
            Self::LongDescription { .. } => (
                Code::DescriptionCut,
                phrase!("{agent} will cut the description of {name} at {detail} characters."),
                phrase!("Shorten it, and say first when to use the skill."),
            ),
            Self::ExtraSkill(_) => (
                Code::ExtraSkill,
                phrase!("{agent} will take {detail} inside {name} for a skill of its own."),
                phrase!("Rename that file if it is only an example."),
            ),
            Self::WrongFileName => (
                Code::WrongFileName,
                phrase!("{agent} will not find {name}: its file must be called SKILL.md, in capitals."),
                phrase!("Rename the file."),
            ),
            Self::FlatFile => (
                Code::FlatFile,
                phrase!("{agent} will not find {name}: it is a single file, not a folder with a SKILL.md."),
                phrase!("Move it to {name}/SKILL.md, or import it."),
            ),
            Self::LinkedFile => (
                Code::LinkedFile,
                phrase!("{agent} will not list {name}: its SKILL.md is a link."),
                phrase!("Link the whole folder instead."),
            ),
            Self::DanglingLink => (
                Code::LinkDangling,
                phrase!("{agent} will not find {name}: its link leads nowhere."),
                phrase!("Fix the link, or remove it."),
            ),
            Self::TooDeep => (
                Code::TooDeep,
                phrase!("{agent} will not find {name}: it lies too deep in the skills folder."),
                phrase!("Move its folder directly into the skills folder."),
            ),
            Self::SkippedFolder => (
                Code::SkippedFolder,
                phrase!("{agent} will not look into the folder of {name}, because of that folder's name."),
                phrase!("Rename it: no dot at the start, and not node_modules."),
            ),
            Self::NotInStage(_) => (
                Code::NotInStage,
                phrase!("{name} is not among the skills of the stage {detail}."),
                phrase!("Add it to that stage in skillyard.json."),
            ),
            Self::Untrusted => (
                Code::UntrustedProject,
                phrase!("{agent} will not list {name}: the project is not trusted."),
                phrase!("Trust the project's folder in {agent}."),
            ),
            Self::AwaitsTrust => (
                Code::UntrustedProject,
                phrase!("{agent} will list {name} only once you trust the project."),
                phrase!("It asks when you first start it there."),
            ),
            Self::TurnedOff { .. } => (
                Code::HiddenBySetting,
                phrase!("{agent} will not list {name}, because of {detail} in {other}."),
                phrase!("Change that setting."),
            ),
            Self::ManualOnly => (
                Code::ManualOnly,
                phrase!("{name} is manual-only, so {agent} does not list it to its model."),
                phrase!("You can still call it by name."),
            ),
            Self::Repeat => (
                Code::Repeat,
                phrase!("{agent} will not list {name}: it lists the same file under another name."),
                Phrase::NONE,
            ),
            Self::Overridden { .. } => (
                Code::Overridden,
                phrase!("{agent} will not list this {name}: the one at {other} takes its place."),
                KEEP_ONE,
            ),
            Self::Races { .. } => (
                Code::Varies,
                phrase!(
                    "{agent} will list either this {name} or the one at {other}; which one varies from run to run."
                ),
                KEEP_ONE,
            ),
            Self::ListedTwice { .. } => (
                Code::ListedTwice,
                phrase!("{agent} will list {name} twice: this one, and the one at {other}."),
                KEEP_ONE,
            ),
            Self::LeftOut => (
                Code::OverBudget,
                phrase!("{agent} will not list {name}: the listing is over its budget."),
                MAKE_ROOM,
            ),
            Self::DescriptionDropped => (
                Code::OverBudget,
                phrase!("{agent} will list {name} without its description: the listing is over its budget."),
                MAKE_ROOM,
            ),
            Self::DescriptionShortened => (
                Code::OverBudget,
                phrase!("{agent} will cut the description of {name} short: the listing is over its budget."),
                MAKE_ROOM,
            ),
            Self::NameOnly { .. } => (
                Code::NameOnly,
                phrase!("{agent} will list {name} without its description, because of {detail} in {other}."),
                phrase!("Change that setting."),
            ),
        }
    }

    pub fn problem(&self, agent: &str, name: &str) -> Problem {
        let (detail, other) = match self {
            Self::Unreadable(text)
            | Self::RepeatedKey(text)
            | Self::ExtraSkill(text)
            | Self::NotInStage(text) => (text.clone(), Quote::default()),
            Self::NotText(key) | Self::NotMap(key) => (key.to_string(), Quote::default()),
            Self::LongName { limit } | Self::LongDescription { limit } => {
                (limit.to_string(), Quote::default())
            }
            Self::TurnedOff { setting, place } | Self::NameOnly { setting, place } => {
                (setting.to_string(), place.clone())
            }
            Self::Overridden { by: path } | Self::Races { with: path } | Self::ListedTwice { with: path } => {
                (String::new(), path.display().quote())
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
                | Self::ManualOnly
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
