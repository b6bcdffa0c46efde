//! Lays two readings out for a diff, with one line standing for each long stretch that they share.

use std::ops::Range;

use super::{Layout, Style};
use crate::line::{Line, LineKind};
use crate::page::{Page, flag};
use crate::role::Kind;
use crate::unchanged::Stretch;

/// So many nodes around a change are laid out all the same, since its row's controls may have lost their meaning.
const MARGIN: usize = 400;

/// A stretch of one reading, and where it starts in the earlier one.
pub(super) type Shared = (Range<usize>, usize);

/// The earlier reading's lines, then the later one's.
pub fn lay_out_changes(earlier: &Page, page: &Page) -> [Vec<Line>; 2] {
    let [mut was, mut now] = [earlier, page].map(|page| Layout::new(page, 0, Style::default()));
    let unchanged = page.unchanged_since(earlier);
    // A label's text is left out only while its control's line says it.
    let labels = was.spoken_labels.iter().filter_map(|&label| page.find(earlier.nodes[label].key));
    let is_told_otherwise = |label: &usize| {
        let old = unchanged.earlier(*label);
        old.is_some_and(|old| was.spoken_labels.contains(&old) != now.spoken_labels.contains(label))
    };
    let changed = labels.chain(now.spoken_labels.iter().copied()).filter(is_told_otherwise).collect();
    for stretch in unchanged.without(changed).0.into_iter().filter(|stretch| stretch.length > 2 * MARGIN) {
        let inner = |start: usize| (start + MARGIN..start + stretch.length - MARGIN, stretch.was + MARGIN);
        let Stretch { now: later, was: former, .. } = stretch;
        was.shared.push(inner(former));
        now.shared.push(inner(later));
    }
    was.shared.sort_unstable_by_key(|(nodes, _)| nodes.start);
    [was.finish(), now.finish()]
}

impl Layout<'_> {
    /// Passes over the shared siblings that start at `first`, from block to block. Returns the node after them.
    pub(super) fn skip_shared(&mut self, first: usize) -> Option<usize> {
        let page = self.page;
        let (nodes, origin) = self.shared[..self.shared.partition_point(|(nodes, _)| nodes.start <= first)].last()?;
        let has_own_lines = |&node: &usize| {
            page.has(node, flag::BLOCK)
                && page.kind(node) != Kind::Image
                && !(page.has(node, flag::UNRENDERED) || self.is_left_out(node))
        };
        let is_plain = self.state.one_line.is_none() && !self.state.muted && !self.state.lists_shapes;
        if page.end(first) > nodes.end || !is_plain || !has_own_lines(&first) {
            return None;
        }
        let siblings = std::iter::once(first).chain(page.later_siblings(first));
        let end = page.end(siblings.take_while(|&node| page.end(node) <= nodes.end).filter(has_own_lines).last()?);
        // Whether a container gets a line depends on whether its content has any.
        if page.totals[end].text == page.totals[first].text {
            return None;
        }
        let name = format!("{} {}", origin + first - nodes.start, end - first);
        self.flush();
        self.push_line(LineKind::Shared, first, name, Vec::new());
        Some(end)
    }
}
