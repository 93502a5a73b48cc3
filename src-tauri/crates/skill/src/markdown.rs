//! What checking needs to know of a skill's instructions.

use std::ops::Range;

use percent_encoding::percent_decode_str;
use pulldown_cmark::{CodeBlockKind, Event, LinkType, Parser, Tag};

#[derive(Default)]
pub(crate) struct Markdown {
    /// In rising order.
    fenced_code: Vec<Range<usize>>,
    /// The offset of each link to a relative path, with that path.
    pub file_links: Vec<(usize, String)>,
}

impl Markdown {
    pub fn scan(body: &str) -> Markdown {
        let mut found = Markdown::default();
        for (event, range) in Parser::new(body).into_offset_iter() {
            match event {
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))) => found.fenced_code.push(range),
                Event::Start(Tag::Link { link_type: LinkType::Email, .. }) => {}
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    found.file_links.extend(relative_path(&dest_url).map(|path| (range.start, path)));
                }
                _ => {}
            }
        }
        found
    }

    pub fn is_code(&self, offset: usize) -> bool {
        let next = self.fenced_code.partition_point(|range| range.end <= offset);
        self.fenced_code.get(next).is_some_and(|range| range.contains(&offset))
    }
}

/// `None` for addresses, anchors, absolute paths and placeholders such as `{url}`.
fn relative_path(destination: &str) -> Option<String> {
    let path = destination.split(['#', '?']).next()?;
    if path.starts_with(['/', '~']) || path.contains([':', '{', '$', '<', '*']) {
        return None;
    }
    let path = percent_decode_str(path).decode_utf8_lossy();
    let mut parts: Vec<&str> = Vec::new();
    for part in path.split('/').filter(|part| !matches!(*part, "" | ".")) {
        if part == ".." && parts.last().is_some_and(|last| *last != "..") {
            parts.pop();
        } else {
            parts.push(part);
        }
    }
    // A bare word, as in `[text](url)`, stands for an address more often than for a file.
    (!parts.is_empty() && path.contains(['.', '/'])).then(|| parts.join("/"))
}
