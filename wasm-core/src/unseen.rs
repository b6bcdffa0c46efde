//! What is rendered but is not there for a person: text that nobody can see, decoys, and an editor's line numbers.

use crate::page::{Page, flag};
use crate::role::Kind;
use crate::text::{self, counted};

/// More unseen text than this is no name for a screen reader, whatever it is in.
pub const UNSEEN_NAME_LIMIT: usize = 120;

/// Marks the controls that are there only for a screen reader, a form or autofill.
pub fn mark_decoys(page: &mut Page) {
    for node in 0..page.nodes.len() {
        // One that was kept may now stand under other ancestors.
        page.nodes[node].flags &= !flag::DECOY;
        if page.has(node, flag::UNSEEN | flag::ARIA_HIDDEN) && !page.is_text(node) && is_decoy(page, node) {
            page.nodes[node].flags |= flag::DECOY;
        }
    }
}

fn is_decoy(page: &Page, node: usize) -> bool {
    let is_away = page.attribute(node, ".unseen") == Some("away");
    let tabindex = page.attribute(node, "tabindex");
    let is_skipped = tabindex.is_some_and(|index| index.starts_with('-'));
    let is_hidden =
        || std::iter::once(node).chain(page.ancestors(node).take(4)).any(|each| page.has(each, flag::ARIA_HIDDEN));
    match (page.tag(node), page.role(node)) {
        (tag, "option") => is_away && tag != "option",
        // Choosing a file or ticking a box under a styled face has no other way.
        ("input", "button") => false,
        ("input", "checkbox" | "radio" | "switch" | "slider") => is_skipped && page.has(node, flag::ARIA_HIDDEN),
        ("input", "textbox" | "searchbox" | "spinbutton") if is_away && tabindex.is_none() => true,
        ("input" | "textarea" | "select", _) => is_skipped && (is_away || is_hidden()),
        _ => false,
    }
}

impl Page {
    /// Whether it is the column of line numbers beside an editor.
    pub(crate) fn is_gutter(&self, node: usize) -> bool {
        if !self.has(node, flag::ARIA_HIDDEN) || !self.has(node, flag::BLOCK) || self.inside(node).text == 0 {
            return false;
        }
        let texts = (node..self.end(node)).filter(|&inner| self.is_text(inner) && self.is_shown(inner));
        let is_editor = |other: usize| self.kind(other) == Kind::Field && self.is_true(other, "aria-multiline");
        let holds_editor = |above: usize| self.children(above).take(12).any(is_editor);
        !texts.take(500).any(|text| self.data(text).contains(char::is_alphabetic))
            && self.ancestors(node).take(2).any(holds_editor)
    }

    /// Whether unseen text serves as the name of a control.
    fn is_in_name(&self, text: usize) -> bool {
        let is_named = |above: usize| self.kind(above).is_target() || matches!(self.tag(above), "label" | "legend");
        self.data(text).len() <= UNSEEN_NAME_LIMIT && self.ancestors(text).take(6).any(is_named)
    }

    /// How many passages of prose in a subtree nobody can see.
    pub(crate) fn unseen_passages(&self, root: usize) -> usize {
        if self.inside(root).unseen == 0 {
            return 0;
        }
        let is_prose = |&node: &usize| {
            self.is_text(node)
                && self.has(node, flag::UNSEEN)
                && text::has_words(self.data(node))
                && !self.is_in_name(node)
        };
        let mut previous = None;
        let starts_passage =
            |&node: &usize| previous.replace(node).is_none_or(|previous| self.box_edge_between(previous, node));
        (root..self.end(root)).filter(is_prose).filter(starts_passage).count()
    }
}

/// A line that counts what was left out, or nothing.
pub fn note(page: &Page, root: usize) -> String {
    match page.unseen_passages(root) {
        0 => String::new(),
        count => format!("({} left out: --unseen)\n", counted(count, "unseen passage")),
    }
}

/// An element's text with a line for each block, where it holds prose that nobody can see and that this leaves out.
pub fn seen_text(page: &Page, root: usize) -> Option<String> {
    (page.unseen_passages(root) > 0 && !page.has(root, flag::UNSEEN)).then(|| page.lines(root, usize::MAX))
}
