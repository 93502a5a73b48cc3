//! What a Markdown page holds.

use crate::support::REPOSITORY;
use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};
use std::fs;

/// A block in any other language, or in none, is taken for commands.
const DATA: &[&str] = &["json", "yaml", "toml", "markdown", "rust", "ts", "tsx", "text"];
/// Its examples are no one story, so each of its sections is a part of its own.
const REFERENCE: &str = "docs/cli.md";

#[derive(Default)]
pub struct Page {
    pub path: String,
    pub commands: Vec<Command>,
    /// The other blocks, as language and text.
    pub data: Vec<(String, String)>,
    pub inline_code: Vec<String>,
    pub links: Vec<String>,
    pub anchors: Vec<String>,
}

pub struct Command {
    /// The page's path, and in the reference the section's anchor.
    pub part: String,
    pub text: String,
}

pub fn all() -> Vec<Page> {
    let names = fs::read_dir(format!("{REPOSITORY}/docs")).unwrap().map(|entry| entry.unwrap().file_name());
    let paths = names.map(|name| format!("docs/{}", name.display())).filter(|path| path.ends_with(".md"));
    paths.chain(["README.md".into()]).map(|path| Page::read(&path)).collect()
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
                    if path == REFERENCE && level as usize == 2 {
                        part = format!("{path}#{}", anchor(&text));
                    }
                    page.anchors.push(anchor(&text));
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
