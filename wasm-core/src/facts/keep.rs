//! Takes over from the earlier reading the elements that the collector says it has kept.

use std::collections::BTreeMap;
use std::ops::Range;

use super::{Parser, Task};
use crate::index::Index;
use crate::page::{Key, Node, Page, flag};

/// The earlier reading, in the collector's order.
pub(super) struct Earlier<'a> {
    nodes: &'a [Node],
    index: &'a Index,
    /// The nodes that are not taken over as they are: with records, those that were read again; without, frames.
    exceptions: BTreeMap<usize, Option<Range<usize>>>,
    /// No node is taken twice, so a reading that asks for more is damaged.
    nodes_left: usize,
}

impl<'a> Earlier<'a> {
    pub fn new(page: &'a Page, frames: &[super::FrameInfo]) -> Self {
        let (nodes, index) = match &page.unarranged {
            Some((nodes, index)) => (nodes, index),
            None => (&page.nodes, page.index()),
        };
        let owners = page.frames.iter().chain(frames).filter_map(|frame| index.find(frame.owner?));
        Earlier { nodes, index, exceptions: owners.map(|owner| (owner, None)).collect(), nodes_left: nodes.len() }
    }

    pub fn replace(&mut self, key: Key, records: Range<usize>) {
        self.exceptions.extend(self.index.find(key).map(|node| (node, Some(records))));
    }
}

impl Parser<'_> {
    /// Nothing where the earlier reading lacks the element, as it does the content of a frame that was hidden.
    pub(super) fn find_kept(&self, key: Key, parent: usize) -> Option<Range<usize>> {
        let earlier = self.earlier.as_ref()?;
        let is_as_rendered =
            |&old: &usize| (earlier.nodes[old].flags ^ self.nodes[parent].flags) & flag::UNRENDERED == 0;
        earlier.index.find(key).filter(is_as_rendered).map(|old| old..earlier.nodes[old].end)
    }

    /// Takes over the siblings among the earlier nodes `olds`, or leaves tasks that will.
    pub(super) fn keep(&mut self, olds: Range<usize>, parent: usize) -> Option<()> {
        let earlier = self.earlier.as_mut()?;
        let exception = earlier.exceptions.range(olds.clone()).next().map_or(olds.end, |(&node, _)| node);
        let nodes = earlier.nodes;
        let mut holder = if exception == olds.end { olds.end } else { olds.start };
        while holder < olds.end && nodes[holder].end <= exception {
            holder = nodes[holder].end;
        }
        let records = if holder < olds.end { earlier.exceptions.remove(&holder).flatten() } else { None };
        self.copy(olds.start..holder, parent)?;
        let Some(old) = nodes[..olds.end].get(holder) else { return Some(()) };
        self.tasks.push(Task::Keep { olds: old.end..olds.end, parent });
        if let Some(records) = records {
            self.tasks.push(Task::Read { records, key: old.key, root: parent, open: parent });
            return Some(());
        }
        let node = self.nodes.len();
        self.copy(holder..holder + 1, parent)?;
        // A frame's content comes after any of the element's own.
        let is_framed = |&inner: &usize| nodes[inner].parent == holder && nodes[inner].key.doc != old.key.doc;
        let end =
            if self.may_show_frame(node) { (holder + 1..old.end).find(is_framed) } else { None }.unwrap_or(old.end);
        self.tasks.extend([Task::Close(node), Task::Keep { olds: holder + 1..end, parent: node }]);
        Some(())
    }

    fn copy(&mut self, olds: Range<usize>, parent: usize) -> Option<()> {
        let earlier = self.earlier.as_mut()?;
        earlier.nodes_left = earlier.nodes_left.checked_sub(olds.len())?;
        let (from, to, main) = (olds.start, self.nodes.len(), self.frames.first()?.doc);
        self.nodes.extend(earlier.nodes[olds].iter().map(|old| {
            let parent = if old.parent < from { parent } else { old.parent - from + to };
            let mut node = Node { parent, end: old.end - from + to, ..old.clone() };
            // Any other role rests on the ancestors alone, and the collector keeps nothing under one whose role may have changed.
            if node.flags & (flag::CLICKED | flag::ROLE_MAY_CHANGE) != 0 || node.key.doc != main {
                node.forget_meaning();
            }
            node
        }));
        Some(())
    }
}
