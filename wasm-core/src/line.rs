//! A line of a snapshot before its refs have numbers.

use std::fmt::Write;

use crate::text::ESCAPE;

/// Prints as ` [ref=eN]`. Page text never holds this or the other marks: they are control characters.
pub const REF: char = '\u{1}';
pub const LINK_START: char = '\u{2}';
/// Prints as `](eN)`.
pub const LINK_END: char = '\u{3}';
/// Indentation stops growing here, so that output stays linear in the page.
const INDENT_LIMIT: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineKind {
    Text,
    Link,
    Control,
    Heading(u8),
    Container,
    Row,
    HeaderRow,
    /// Options of a `select` beyond the first few.
    MoreOptions,
    /// Stands for lines that two readings share, and is never printed.
    Shared,
}

#[derive(Clone, Debug)]
pub struct Line {
    pub kind: LineKind,
    pub depth: usize,
    /// The node at which it starts.
    pub node: usize,
    /// On screen, or in an open modal.
    pub prominent: bool,
    pub text: String,
    /// The element behind each `REF` and `LINK_END` of the text.
    pub targets: Vec<usize>,
}

impl Line {
    pub fn indent(&self) -> usize {
        indent(self.depth)
    }

    /// Appends the line without indentation or newline. A ref without a number is left blank.
    pub fn print(&self, out: &mut String, mut number: impl FnMut(usize) -> Option<u64>) {
        if !matches!(self.kind, LineKind::Row | LineKind::HeaderRow) {
            out.push_str("- ");
        }
        let mut targets = self.targets.iter();
        let mut start = 0;
        for (at, byte) in self.text.bytes().enumerate().filter(|&(_, byte)| byte <= ESCAPE as u8) {
            out.push_str(&self.text[start..at]);
            start = at + 1;
            let (before, after) = match byte as char {
                REF => (" [ref=e", "]"),
                LINK_END => ("](e", ")"),
                LINK_START => ("[", ""),
                _ => ("\\", ""),
            };
            out.push_str(before);
            if !after.is_empty()
                && let Some(number) = targets.next().and_then(|&node| number(node))
            {
                let _ = write!(out, "{number}");
            }
            out.push_str(after);
        }
        out.push_str(&self.text[start..]);
    }

    /// The text as the page has it, for searching.
    pub fn plain(&self) -> String {
        self.text.chars().filter(|&c| c > ESCAPE).collect()
    }

    /// About how many bytes it prints as, given the digits of a ref.
    pub fn cost(&self, digits: usize) -> usize {
        let links = self.text.bytes().filter(|&byte| byte == LINK_END as u8).count();
        self.indent() + 3 + self.text.len() + self.targets.len() * (7 + digits) - links * 4
    }

    /// Parts of at most `limit` bytes, cut outside links and at spaces where there are any.
    pub fn wrap(self, limit: usize) -> Vec<Line> {
        if self.text.len() <= limit {
            return vec![self];
        }
        let mut parts = Vec::new();
        let (mut rest, mut targets) = (self.text.as_str(), self.targets.iter().copied());
        while !rest.is_empty() {
            let head = &rest[..rest.floor_char_boundary(limit)];
            let mut at = head.len();
            if at < rest.len() {
                at = head.rfind(' ').filter(|&space| space > limit / 2).unwrap_or(at);
                let mark = head[..at].rfind([LINK_START, LINK_END]);
                at = mark.filter(|&mark| mark > 0 && head[mark..].starts_with(LINK_START)).unwrap_or(at);
            }
            let text = rest[..at].to_owned();
            let targets = targets.by_ref().take(text.matches([REF, LINK_END]).count()).collect();
            parts.push(Line { text, targets, ..self });
            rest = rest[at..].trim_start();
        }
        parts
    }
}

pub fn indent(depth: usize) -> usize {
    2 * depth.min(INDENT_LIMIT)
}

pub fn push_indent(out: &mut String, depth: usize) {
    out.extend(std::iter::repeat_n(' ', indent(depth)));
}
