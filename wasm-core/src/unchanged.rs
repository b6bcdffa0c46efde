//! The parts that two readings of a kept page have in common, which need be neither named nor laid out again.

use std::ops::Range;
use std::rc::Rc;

use crate::page::{Page, flag};
use crate::role::Kind;

/// Nodes that follow one another in both readings, and are the same in both.
#[derive(Clone, Copy, Debug)]
pub struct Stretch {
    pub now: usize,
    pub was: usize,
    pub length: usize,
}

/// In the order of the later reading.
#[derive(Clone, Default)]
pub struct Unchanged(pub Vec<Stretch>);

impl Unchanged {
    fn around(&self, node: usize) -> Option<&Stretch> {
        self.0[..self.0.partition_point(|stretch| stretch.now <= node)].last().filter(|it| node < it.now + it.length)
    }

    /// Where the node was, if it has not changed.
    pub fn earlier(&self, node: usize) -> Option<usize> {
        self.around(node).map(|stretch| stretch.was + node - stretch.now)
    }

    fn covers(&self, nodes: Range<usize>) -> bool {
        self.around(nodes.start).is_some_and(|stretch| nodes.end <= stretch.now + stretch.length)
    }

    pub fn without(&self, mut changed: Vec<usize>) -> Unchanged {
        changed.sort_unstable();
        let mut parts = Vec::new();
        for &Stretch { now, was, length } in &self.0 {
            let later = &changed[changed.partition_point(|&node| node < now)..];
            let mut start = now;
            for end in later.iter().copied().take_while(|&node| node < now + length).chain([now + length]) {
                if end > start {
                    parts.push(Stretch { now: start, was: was + start - now, length: end - start });
                }
                start = end + 1;
            }
        }
        Unchanged(parts)
    }
}

impl Page {
    pub(crate) fn unchanged_since(&self, earlier: &Page) -> Rc<Unchanged> {
        match &self.unchanged {
            Some((serial, unchanged)) if *serial == earlier.serial => Rc::clone(unchanged),
            _ => Rc::new(self.compare_with(earlier)),
        }
    }

    fn compare_with(&self, earlier: &Page) -> Unchanged {
        let mut stretches: Vec<Stretch> = Vec::new();
        let mut named_elsewhere = Vec::new();
        let mut next = 0;
        for (now, node) in self.nodes.iter().enumerate().skip(1) {
            // What a frame's line says is not among its facts, and a modal is laid out apart.
            if node.born > earlier.serial || node.kind == Kind::Frame || node.flags & flag::MODAL != 0 {
                continue;
            }
            let is_same = |&was: &usize| {
                earlier.nodes.get(was).is_some_and(|old| {
                    (old.born, old.source.start, old.flags, old.kind, old.end - was)
                        == (node.born, node.source.start, node.flags, node.kind, node.end - now)
                        && (std::ptr::eq(old.role, node.role) || old.role == node.role)
                })
            };
            let Some(was) = Some(next).filter(is_same).or_else(|| earlier.find(node.key).filter(is_same)) else {
                continue;
            };
            match stretches.last_mut() {
                Some(last) if last.now + last.length == now && was == next => last.length += 1,
                _ => stretches.push(Stretch { now, was, length: 1 }),
            }
            next = was + 1;
            if node.flags & flag::RELATES != 0 {
                named_elsewhere.push(now);
            }
        }
        named_elsewhere.extend(self.labels.keys());
        named_elsewhere.extend(earlier.labels.keys().filter_map(|&was| self.find(earlier.nodes[was].key)));

        let mut unchanged = Unchanged(stretches);
        // A label may hold an element that has labels of its own, but no name goes further.
        for _ in 0..2 {
            let has_other_labels = |&node: &usize| {
                let Some(was) = unchanged.earlier(node) else { return false };
                let as_it_was = |label| {
                    let is_whole = unchanged.covers(label..self.end(label));
                    unchanged.earlier(label).filter(|&old| is_whole && self.is_hidden(label) == earlier.is_hidden(old))
                };
                !self.labels_of(node).map(as_it_was).eq(earlier.labels_of(was).map(Some))
            };
            unchanged = unchanged.without(named_elsewhere.iter().copied().filter(has_other_labels).collect());
        }
        unchanged
    }

    fn labels_of(&self, node: usize) -> impl Iterator<Item = usize> {
        self.related(node, ".labelledby").chain(self.labels.get(&node).into_iter().flatten().copied())
    }

    pub(crate) fn take_names_from(&mut self, earlier: &Page) {
        let unchanged = self.compare_with(earlier);
        for &Stretch { now, was, length } in &unchanged.0 {
            for (node, old) in (now..now + length).zip(was..) {
                if earlier.names[old].get().is_some() && self.nodes[node].end <= now + length {
                    self.names[node] = earlier.names[old].clone();
                    self.likenesses[node] = earlier.likenesses[old].clone();
                }
            }
        }
        self.unchanged = Some((earlier.serial, Rc::new(unchanged)));
    }
}
