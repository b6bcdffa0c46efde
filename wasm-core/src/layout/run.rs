//! Gathers inline content into lines of prose.

use super::Layout;
use crate::control::push_box;
use crate::line::LineKind;
use crate::page::flag;
use crate::role::Kind;
use crate::text::{self, push_escaped};

/// Longer prose goes on several lines, so that a budget can take part of it.
pub const LINE_LIMIT: usize = 1500;

/// The line being written.
#[derive(Default)]
pub struct Run {
    pub text: String,
    pub targets: Vec<usize>,
    /// Its links and images, which get lines of their own if there is no prose between them.
    pub items: Vec<usize>,
    pub has_prose: bool,
    pub start: Option<usize>,
    /// Leading spaces of a preformatted line.
    indentation: usize,
    /// Where the text ended with a space that only the edge of an inline box put there.
    box_edge: usize,
}

impl Run {
    pub fn space(&mut self) {
        text::push_space(&mut self.text);
    }

    /// Parts words at the edge of an inline box, but not a word from its punctuation.
    pub fn soft_space(&mut self) {
        if !self.text.ends_with([' ', '(', '“']) {
            self.space();
            self.box_edge = self.text.len();
        }
    }

    pub fn take(&mut self) -> (String, Vec<usize>) {
        let taken = (self.text.trim_end_matches(' ').to_owned(), std::mem::take(&mut self.targets));
        self.clear();
        taken
    }

    fn clear(&mut self) {
        self.text.clear();
        self.targets.clear();
        self.items.clear();
        (self.has_prose, self.start, self.indentation, self.box_edge) = (false, None, 0, 0);
    }
}

impl Layout<'_> {
    pub(super) fn push_text(&mut self, node: usize) {
        let page = self.page;
        let unwanted = self.style.interactive && self.state.one_line.is_none();
        let is_unseen = self.style.unseen && page.has(node, flag::UNSEEN);
        let is_icon = page.has(node, flag::GENERATED) && page.has(page.nodes[node].parent, flag::ARIA_HIDDEN);
        if self.state.muted || unwanted || is_icon || !page.is_shown(node) && !is_unseen {
            return;
        }
        let data = page.data(node);
        if is_unseen {
            return self.push_prose(node, &format!("(unseen: {})", data.trim()));
        }
        if !page.has(node, flag::PREFORMATTED) || self.state.one_line.is_some() {
            return self.push_prose(node, data);
        }
        for (index, line) in data.split('\n').enumerate() {
            if index > 0 {
                self.flush();
            }
            if self.run.text.is_empty() {
                self.run.indentation += line.len() - line.trim_ascii_start().len();
            }
            self.push_prose(node, line);
        }
    }

    fn push_prose(&mut self, node: usize, data: &str) {
        let run = &mut self.run;
        if run.box_edge == run.text.len()
            && run.text.ends_with(' ')
            && data.starts_with(['.', ',', ';', ':', ')', '!', '?', '”'])
        {
            run.text.pop();
        }
        let start = run.text.len();
        push_escaped(&mut run.text, data, self.state.one_line.unwrap_or(b""));
        if !run.has_prose && run.text[start..].bytes().any(|byte| byte != b' ') {
            run.has_prose = true;
            run.start.get_or_insert(node);
        }
    }

    pub(super) fn flush(&mut self) {
        let Some(start) = self.run.start else { return self.run.clear() };
        if !self.run.has_prose {
            let items = std::mem::take(&mut self.run.items);
            self.run.clear();
            for node in items {
                match self.page.kind(node) {
                    Kind::Image => self.push_image_line(node),
                    _ => self.push_control_line(node),
                }
            }
            return;
        }
        let indentation = self.run.indentation.min(40);
        let (mut text, targets) = self.run.take();
        if indentation > 0 {
            text.insert_str(0, &" ".repeat(indentation));
        }
        push_box(&mut text, self.page, self.page.nodes[start].parent);
        self.push_line(LineKind::Text, start, text, targets);
        self.finish_prose();
    }

    /// Wraps the last line, and labels each part that could be taken for a line of ours.
    fn finish_prose(&mut self) {
        let Some(line) = self.lines.pop() else { return };
        for mut part in line.wrap(LINE_LIMIT) {
            if imitates_a_line(&part.text) {
                part.text.insert_str(0, "text: ");
            }
            self.lines.push(part);
        }
    }
}

/// Our lines start with a role in lower case, alone or before a quote, bracket or colon.
fn imitates_a_line(text: &str) -> bool {
    let text = text.trim_start_matches([' ', '-']);
    let rest = text.trim_start_matches(|c: char| c.is_ascii_lowercase());
    let word = &text[..text.len() - rest.len()];
    crate::role::starts_lines(word) && (rest.is_empty() || rest.trim_start().starts_with(['"', '[', '(', ':']))
}
