//! One tree for a tab's frames, shadow roots and slots, stored in document order.

use std::cell::{OnceCell, RefCell};
use std::ops::Range;
use std::rc::Rc;

use foldhash::HashMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::context::Context;
use crate::facts::FrameInfo;
pub use crate::flag;
use crate::index::Index;
use crate::meaning::Twins;
use crate::role::Kind;
use crate::text::{self, Digest};
use crate::unchanged::Unchanged;

/// An element's identity: its document, and its number there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub struct Key {
    pub doc: u32,
    pub id: u32,
}

#[derive(Clone, Debug, Default)]
pub struct Node {
    pub key: Key,
    pub parent: usize,
    /// One past the last descendant.
    pub end: usize,
    pub flags: u32,
    /// An element's tag or a text node's text, within [`Page::source`].
    pub source: Range<usize>,
    pub attributes: Range<usize>,
    /// Empty until it is worked out.
    pub role: &'static str,
    pub kind: Kind,
    /// The reading that last read it from the page.
    pub born: u32,
}

impl Node {
    pub fn forget_meaning(&mut self) {
        (self.role, self.kind) = Default::default();
        self.flags &= !flag::MEANING;
    }
}

/// Running totals in document order, which size up any subtree in constant time.
#[derive(Clone, Copy, Default)]
pub struct Totals {
    pub text: usize,
    /// Text outside buttons and fields.
    pub prose: usize,
    pub controls: usize,
    /// Tables, frames and other things that need lines of their own.
    pub structures: usize,
    /// Texts that nobody can see.
    pub unseen: usize,
}

/// Node 0 is a root above the main frame's `html`.
#[derive(Default)]
pub struct Page {
    pub(crate) source: String,
    pub(crate) frames: Vec<FrameInfo>,
    pub(crate) nodes: Vec<Node>,
    pub(crate) attributes: Vec<(Range<usize>, Range<usize>)>,
    pub(crate) totals: Vec<Totals>,
    /// The `label` elements of each labelled control.
    pub(crate) labels: HashMap<usize, Vec<usize>>,
    pub(crate) index: OnceCell<Index>,
    /// The nodes in the collector's order, where that is another. The next reading starts from them.
    pub(crate) unarranged: Option<(Vec<Node>, Index)>,
    /// What it shares with the reading that it was made from, and that one's serial.
    pub(crate) unchanged: Option<(u32, Rc<Unchanged>)>,
    pub(crate) names: Vec<OnceCell<Rc<str>>>,
    pub(crate) likenesses: Vec<OnceCell<u64>>,
    pub(crate) twins: OnceCell<Twins>,
    pub(crate) contexts: RefCell<HashMap<usize, Rc<Context>>>,
    pub(crate) paths: RefCell<HashMap<usize, Digest>>,
    pub(crate) headings: OnceCell<Vec<(usize, OnceCell<u32>)>>,
    /// Higher than that of every earlier reading.
    pub(crate) serial: u32,
}

impl Page {
    pub(crate) fn has(&self, node: usize, flags: u32) -> bool {
        self.nodes[node].flags & flags != 0
    }

    pub(crate) fn is_text(&self, node: usize) -> bool {
        self.has(node, flag::TEXT)
    }

    pub(crate) fn is_shown(&self, node: usize) -> bool {
        !self.has(node, flag::INVISIBLE | flag::UNRENDERED)
    }

    pub(crate) fn tag(&self, node: usize) -> &str {
        if self.is_text(node) { "" } else { self.data(node) }
    }

    pub(crate) fn data(&self, node: usize) -> &str {
        &self.source[self.nodes[node].source.clone()]
    }

    pub(crate) fn role(&self, node: usize) -> &'static str {
        self.nodes[node].role
    }

    pub(crate) fn kind(&self, node: usize) -> Kind {
        self.nodes[node].kind
    }

    pub(crate) fn end(&self, node: usize) -> usize {
        self.nodes[node].end
    }

    /// An attribute, or with a leading dot a fact that the collector worked out.
    pub(crate) fn attribute(&self, node: usize, name: &str) -> Option<&str> {
        self.attributes[self.nodes[node].attributes.clone()]
            .iter()
            .rfind(|(key, _)| &self.source.as_bytes()[key.clone()] == name.as_bytes())
            .map(|(_, value)| &self.source[value.clone()])
    }

    /// An attribute that holds more than white space.
    pub(crate) fn filled(&self, node: usize, name: &str) -> Option<&str> {
        self.attribute(node, name).filter(|value| !value.trim_ascii().is_empty())
    }

    pub(crate) fn is_true(&self, node: usize, name: &str) -> bool {
        self.attribute(node, name).is_some_and(|value| value.eq_ignore_ascii_case("true"))
    }

    pub(crate) fn index(&self) -> &Index {
        self.index.get_or_init(|| Index::of(&self.nodes))
    }

    pub(crate) fn find(&self, key: Key) -> Option<usize> {
        self.index().find(key)
    }

    /// The elements that a list of element numbers, such as `.labelledby`, points at.
    pub(crate) fn related(&self, node: usize, name: &str) -> impl Iterator<Item = usize> {
        let doc = self.nodes[node].key.doc;
        let ids = self.attribute(node, name).unwrap_or("").split_ascii_whitespace();
        ids.filter_map(move |id| self.find(Key { doc, id: id.parse().ok()? }))
    }

    pub(crate) fn children(&self, node: usize) -> impl Iterator<Item = usize> {
        let within = move |child: usize| (child < self.end(node)).then_some(child);
        std::iter::successors(within(node + 1), move |&child| within(self.end(child)))
    }

    /// Nearest first, without the root.
    pub(crate) fn ancestors(&self, node: usize) -> impl Iterator<Item = usize> {
        let parent = |child: &usize| Some(self.nodes[*child].parent).filter(|&parent| parent != 0);
        std::iter::successors(parent(&node), parent)
    }

    pub(crate) fn contains(&self, ancestor: usize, node: usize) -> bool {
        (ancestor..self.end(ancestor)).contains(&node)
    }

    /// The rendered descendants that pass `test`, without looking inside them.
    pub(crate) fn outermost(&self, root: usize, test: impl Fn(usize) -> bool) -> Vec<usize> {
        let mut found = Vec::new();
        let mut node = root + 1;
        while node < self.end(root) {
            let hit = test(node);
            if hit && !self.has(node, flag::UNRENDERED) {
                found.push(node);
            }
            node = if hit { self.end(node) } else { node + 1 };
        }
        found
    }

    /// What lies inside a node, not counting the node itself.
    pub(crate) fn inside(&self, node: usize) -> Totals {
        let (from, to) = (self.totals[node + 1], self.totals[self.end(node)]);
        Totals {
            text: to.text - from.text,
            prose: to.prose - from.prose,
            controls: to.controls - from.controls,
            structures: to.structures - from.structures,
            unseen: to.unseen - from.unseen,
        }
    }

    /// The words a reader sees in a subtree, on one line. Stops soon after `limit` bytes.
    pub(crate) fn text(&self, root: usize, limit: usize) -> String {
        let mut out = String::new();
        let mut previous = root;
        let mut node = root;
        while node < self.end(root) && out.len() <= limit {
            if self.is_text(node) && self.is_shown(node) && !self.has(node, flag::GENERATED) {
                if self.box_edge_between(previous, node) {
                    text::push_space(&mut out);
                }
                text::push_words(&mut out, self.data(node));
                previous = node;
            }
            node += 1;
        }
        text::trimmed(out)
    }

    /// The same with a line for each block.
    pub(crate) fn lines(&self, root: usize, limit: usize) -> String {
        let (mut out, mut previous) = (String::new(), root);
        let is_read = |&node: &usize| self.is_text(node) && self.is_shown(node) && !self.has(node, flag::GENERATED);
        for node in (root..self.end(root)).filter(is_read) {
            let closed = self.ancestors(previous).take_while(|&open| self.end(open) <= node);
            let blocks: Vec<usize> =
                (previous + 1..node).chain(closed).filter(|&edge| self.has(edge, flag::BLOCK)).collect();
            if !blocks.is_empty() && !out.is_empty() {
                out.truncate(out.trim_end_matches(' ').len());
                out.push(if blocks.iter().all(|&block| self.kind(block) == Kind::Cell) { '\t' } else { '\n' });
            }
            match self.data(node) {
                data if self.has(node, flag::PREFORMATTED) || self.is_true(root, "aria-multiline") => {
                    out.extend(text::preformatted(data))
                }
                data if out.ends_with(['\n', '\t']) => text::push_words(&mut out, data.trim_start()),
                data => text::push_words(&mut out, data),
            }
            previous = node;
            if out.len() > limit {
                break;
            }
        }
        out.trim_end().to_owned()
    }

    /// Whether a box opens or closes between two nodes, which parts their words.
    pub(crate) fn box_edge_between(&self, from: usize, to: usize) -> bool {
        let is_box = |node| self.has(node, flag::BLOCK | flag::INLINE_BOX);
        (from + 1..to).any(is_box) || self.ancestors(from).take_while(|&open| self.end(open) <= to).any(is_box)
    }

    pub(crate) fn frame(&self, doc: u32) -> Option<&FrameInfo> {
        self.frames.iter().find(|frame| frame.doc == doc)
    }

    /// The frame that an `iframe` element shows.
    pub(crate) fn frame_in(&self, node: usize) -> Option<&FrameInfo> {
        self.frames.iter().find(|frame| frame.owner == Some(self.nodes[node].key))
    }
}
