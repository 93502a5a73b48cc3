//! Lays out lines and tables, and prints them in one write.

use super::text::{Span, accent, dim, plain};
use super::{command_line, write};
use console::Term;
use std::io;

/// A cell wider than this pushes its own row along, instead of widening the column for all.
const WIDEST_COLUMN: usize = 40;
/// Prose with less room than this goes on a line of its own.
const NARROWEST_CLIP: usize = 12;
/// The indent of such a line.
const CONTINUED: usize = 4;

pub struct Page {
    text: String,
    indent: usize,
    colour: bool,
    /// None unless it goes to a terminal: a pipe gets whole lines.
    width: Option<usize>,
    to_stderr: bool,
}

impl Page {
    pub fn stdout() -> Self {
        Self::new(&Term::stdout(), console::colors_enabled(), false)
    }

    pub fn stderr() -> Self {
        Self::new(&Term::stderr(), console::colors_enabled_stderr(), true)
    }

    fn new(terminal: &Term, colour: bool, to_stderr: bool) -> Self {
        let width = terminal.size_checked().map(|(_, columns)| usize::from(columns));
        Self { text: String::new(), indent: 0, colour, width, to_stderr }
    }

    pub fn with(mut self, content: impl FnOnce(&mut Self)) -> Self {
        content(&mut self);
        self
    }

    pub fn print(self) -> io::Result<()> {
        if self.to_stderr { write(io::stderr(), &self.text) } else { write(io::stdout(), &self.text) }
    }

    /// The spans that are not empty, with a space between them.
    pub fn line(&mut self, spans: impl IntoIterator<Item = Span>) {
        let mut line = String::new();
        let mut wants_space = false;
        for span in spans.into_iter().filter(|span| !span.is_empty()) {
            if wants_space && !span.starts_spaced() {
                line.push(' ');
            }
            line += &span.render(self.colour);
            wants_space = !span.ends_spaced();
        }
        self.push(&line);
    }

    /// Text of several lines, as it is.
    pub fn block(&mut self, text: &str) {
        for line in text.lines() {
            self.line([Span::code(line, plain(""))]);
        }
    }

    /// One blank line, unless the page begins here or has just had one.
    pub fn gap(&mut self) {
        if !self.text.is_empty() && !self.text.ends_with("\n\n") {
            self.text.push('\n');
        }
    }

    pub fn indented(&mut self, content: impl FnOnce(&mut Self)) {
        self.indent += 2;
        content(self);
        self.indent -= 2;
    }

    /// A command to copy, given without the program's name.
    pub fn next(&mut self, purpose: &str, words: &[&str]) {
        self.line([dim(purpose), accent(command_line(words))]);
    }

    /// Aligned rows. The last column is prose, and is cut to fit a terminal.
    pub fn table<const N: usize>(&mut self, rows: impl IntoIterator<Item = [Span; N]>) {
        self.align(rows.into_iter().collect(), self.width);
    }

    /// Aligned rows of which nothing is cut.
    pub fn columns<const N: usize>(&mut self, rows: impl IntoIterator<Item = [Span; N]>) {
        self.align(rows.into_iter().collect(), None);
    }

    /// Labels and their values, leaving out the empty ones.
    pub fn facts(&mut self, facts: impl IntoIterator<Item = (&'static str, String)>) {
        let known = facts.into_iter().filter(|(_, value)| !value.is_empty());
        self.columns(known.map(|(label, value)| [dim(label), plain(value)]));
    }

    fn align<const N: usize>(&mut self, rows: Vec<[Span; N]>, limit: Option<usize>) {
        let limit = limit.map(|limit| limit.saturating_sub(self.indent));
        let widths = column_widths(&rows, limit);
        for row in rows {
            let mut line = String::new();
            let mut used = 0;
            let mut start = 0_usize;
            for (column, mut cell) in row.into_iter().enumerate().filter(|(column, _)| widths[*column] > 0) {
                if !cell.is_empty() {
                    let mut padding = start.saturating_sub(used).max(usize::from(used > 0));
                    if let Some(limit) = limit {
                        let is_prose = column == N - 1;
                        let needed = if is_prose { cell.width().min(NARROWEST_CLIP) } else { cell.width() };
                        if used > 0 && used + padding + needed > limit {
                            self.push(&std::mem::take(&mut line));
                            (used, padding, start) = (0, CONTINUED, CONTINUED);
                        }
                        if is_prose {
                            cell = cell.clipped(limit.saturating_sub(used + padding).max(NARROWEST_CLIP));
                        }
                    }
                    line.extend(std::iter::repeat_n(' ', padding));
                    line += &cell.render(self.colour);
                    // Nothing follows the last cell, which is the one that is slow to measure.
                    used += padding + if column == N - 1 { 0 } else { cell.width() };
                }
                // A mark in front of a row sits close to it.
                start += widths[column] + if column == 0 && widths[0] == 1 { 1 } else { 2 };
            }
            self.push(&line);
        }
    }

    fn push(&mut self, line: &str) {
        if !line.is_empty() {
            self.text += &" ".repeat(self.indent);
        }
        self.text += line;
        self.text.push('\n');
    }
}

/// Where `limit` leaves too little for the prose, the column that the fewest cells fill gives way.
fn column_widths<const N: usize>(rows: &[[Span; N]], limit: Option<usize>) -> [usize; N] {
    let cells: [Vec<usize>; N] =
        std::array::from_fn(|column| rows.iter().map(|row| row[column].width()).collect());
    let mut widths = cells.each_ref().map(|cells| cells.iter().max().map_or(0, |&it| it.min(WIDEST_COLUMN)));
    let needed = |widths: &[usize; N]| {
        let before: usize = widths[..N - 1].iter().filter(|&&width| width > 0).map(|width| width + 2).sum();
        before + widths[N - 1].min(2 * NARROWEST_CLIP)
    };
    while limit.is_some_and(|limit| needed(&widths) > limit) {
        let filling = |column: usize| cells[column].iter().filter(|&&it| it >= widths[column]).count();
        // If more cells stuck out, it would no longer look like a column.
        let loose = (0..N - 1).filter(|&column| widths[column] > 1 && filling(column) * 4 <= rows.len());
        let Some(column) = loose.min_by_key(|&column| filling(column)) else { break };
        widths[column] -= 1;
    }
    widths
}

#[cfg(test)]
mod tests {
    use super::*;

    fn table(width: usize) -> String {
        let page =
            Page { text: String::new(), indent: 0, colour: false, width: Some(width), to_stderr: false };
        let names = ["rota", "notes", "deploy", "a-skill-with-a-very-long-name"];
        page.with(|page| {
            page.table(names.map(|name| [name, "other", "Helps with chores of any kind."].map(plain)))
        })
        .text
    }

    #[test]
    fn wide_characters_line_up() {
        let page = Page { text: String::new(), indent: 0, colour: false, width: None, to_stderr: false };
        let page = page.with(|page| page.facts([("智能体", "codex".into()), ("URL", "none".into())]));
        assert_eq!(page.text, "智能体  codex\nURL     none\n");
    }

    #[test]
    fn one_long_name_does_not_make_every_row_wrap() {
        let lines = [
            "rota    other  Helps with chores of…",
            "notes   other  Helps with chores of…",
            "deploy  other  Helps with chores of…",
            "a-skill-with-a-very-long-name other",
            "    Helps with chores of any kind.",
        ];
        assert_eq!(table(36).lines().collect::<Vec<_>>(), lines);
        assert!(table(200).lines().all(|line| line.len() == 68));
    }
}
