//! What a Markdown page holds.

use super::PREPARED;
use crate::support::REPOSITORY;
use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};
use std::fs;
use walkdir::WalkDir;

/// A block in any other language, or in none, is taken for commands.
const DATA: &[&str] = &["json", "yaml", "toml", "markdown", "rust", "ts", "tsx", "text"];
/// Its examples are no one story, so each of its sections is a part of its own.
const REFERENCE: &str = "/cli.md";
/// The one page whose `output` blocks are compared with what its commands print.
const TUTORIAL: &str = "docs/tutorial.md";

#[derive(Default)]
pub struct Page {
    pub path: String,
    pub commands: Vec<Command>,
    /// Each `output` block, as the command before it and some of the lines that it prints.
    pub shown: Vec<(String, String)>,
    /// The other blocks, as language and text.
    pub data: Vec<(String, String)>,
    pub inline_code: Vec<String>,
    pub links: Vec<String>,
    pub anchors: Vec<String>,
}

pub struct Command {
    /// The page's path, and the anchor of the heading that starts the part, if one does.
    pub part: String,
    pub text: String,
}

pub fn all() -> Vec<Page> {
    let files =
        WalkDir::new(format!("{REPOSITORY}/docs")).into_iter().map(|entry| entry.unwrap().into_path());
    let paths = files.map(|file| file.strip_prefix(REPOSITORY).unwrap().display().to_string());
    paths
        .filter(|path| path.ends_with(".md"))
        .chain(["README.md".into()])
        .map(|path| Page::read(&path))
        .collect()
}

impl Page {
    pub fn read(path: &str) -> Self {
        let markdown = fs::read_to_string(format!("{REPOSITORY}/{path}")).unwrap();
        let mut page = Self { path: path.into(), ..Self::default() };
        let (mut part, mut language, mut text) = (path.to_owned(), String::new(), String::new());
        for event in Parser::new(&markdown) {
            match event {
                Event::Start(Tag::Heading { .. }) => text.clear(),
                Event::Start(Tag::CodeBlock(kind)) => {
                    text.clear();
                    language =
                        if let CodeBlockKind::Fenced(name) = kind { name.into_string() } else { "".into() };
                }
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    page.links.push(dest_url.into_string());
                }
                Event::Text(more) => text += &more,
                Event::Code(code) => {
                    text += &code;
                    page.inline_code.push(code.into_string());
                }
                Event::End(TagEnd::Heading(level)) => {
                    let section = format!("{path}#{}", anchor(&text));
                    if level as usize == 2
                        && (path.ends_with(REFERENCE) || PREPARED.contains(&section.as_str()))
                    {
                        part = section;
                    }
                    page.anchors.push(anchor(&text));
                }
                Event::End(TagEnd::CodeBlock) if language == "output" => {
                    assert_eq!(path, TUTORIAL, "no test would check the output that this page shows");
                    page.shown.push((page.commands.last().unwrap().text.clone(), text.clone()));
                }
                Event::End(TagEnd::CodeBlock) if DATA.contains(&language.as_str()) => {
                    let has_command = text.lines().any(|line| line.starts_with("skillyard "));
                    assert!(
                        !has_command,
                        "{path} has a command in a `{language}` block, where it is not run"
                    );
                    page.data.push((language.clone(), text.clone()));
                }
                Event::End(TagEnd::CodeBlock) => {
                    let joined = text.replace("\\\n", "");
                    let lines =
                        joined.lines().map(str::trim).filter(|it| !it.is_empty() && !it.starts_with('#'));
                    page.commands.extend(lines.map(|line| Command { part: part.clone(), text: line.into() }));
                }
                _ => {}
            }
        }
        page
    }

    /// The first block in that language.
    pub fn example(&self, language: &str) -> &str {
        let found = self.data.iter().find(|(name, _)| name == language);
        &found.unwrap_or_else(|| panic!("{} has no `{language}` block", self.path)).1
    }
}

/// The words of each program that a line of shell starts, without the variables that are set for it.
pub fn calls(line: &str) -> Vec<Vec<String>> {
    let words = shell_words::split(line).unwrap_or_else(|cause| panic!("{line}: {cause}"));
    let calls = words.split(|word| ["&&", "||", "|", "&", ";"].contains(&word.as_str()));
    let calls =
        calls.map(|call| call.iter().skip_while(|word| word.contains('=')).cloned().collect::<Vec<_>>());
    calls.filter(|call| !call.is_empty()).collect()
}

/// As GitHub makes them.
fn anchor(heading: &str) -> String {
    heading
        .to_lowercase()
        .replace(|it: char| !it.is_alphanumeric() && !" -_".contains(it), "")
        .replace(' ', "-")
}
