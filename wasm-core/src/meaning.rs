//! What an element means to a reader: its role, its name, and the row or card that it is in.

use std::collections::HashMap;
use std::ops::Range;

use crate::hint::hint;
use crate::page::{Page, flag};
use crate::role::Kind;
use crate::text::{self, Digest};

/// Only this much of a row is compared.
pub const ROW_TEXT_LIMIT: usize = 2000;
pub const ROW_NODE_LIMIT: usize = 1000;

/// Which text of a row identifies it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Basis {
    /// Not the buttons, which come and go with the pointer, nor what is typed into fields.
    Prose,
    /// Also those, when the prose is the same in the next row.
    Everything,
    /// The name of a group, such as "Billing address", so that messages may appear within it.
    GroupName,
}

/// Where the row is, relative to the element, so that it can be read again without its twins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extent {
    pub levels_up: usize,
    /// Earlier siblings that belong to it, in a list whose rows have no wrapper.
    pub siblings_before: usize,
    pub siblings_after: usize,
    pub basis: Basis,
}

impl Extent {
    pub fn up(levels_up: usize) -> Extent {
        Extent { levels_up, siblings_before: 0, siblings_after: 0, basis: Basis::Prose }
    }
}

#[derive(Clone, Debug)]
pub struct Context {
    pub extent: Extent,
    pub digest: Digest,
    /// Its first words, for messages.
    pub label: String,
    pub is_row: bool,
}

impl Page {
    pub(crate) fn shown_role(&self, node: usize) -> &'static str {
        match self.role(node) {
            "generic" | "none" if self.has(node, flag::SCROLLS) => "scrollable",
            role => role,
        }
    }

    /// The name, or for an element that has none by nature, its text.
    pub(crate) fn shown_name(&self, node: usize) -> std::borrow::Cow<'_, str> {
        let name = self.name(node);
        let goes_by_text = matches!(self.kind(node), Kind::Plain | Kind::Item) && !self.has(node, flag::SCROLLS);
        if name.is_empty() && goes_by_text { text::clip(&self.text(node, 100), 100).into() } else { name.into() }
    }

    /// Equal for controls that a reader could not tell apart without their surroundings.
    pub(crate) fn likeness(&self, node: usize) -> u64 {
        let name = self.name(node);
        let digest = Digest::EMPTY.with(self.role(node)).with(name);
        let guess = if name.is_empty() { hint(self, node) } else { None };
        guess.map_or(digest, |(_, guess)| digest.with(&guess)).0
    }

    /// The controls alike to this one, itself included, in document order.
    pub(crate) fn twins(&self, likeness: u64) -> &[usize] {
        let index = || {
            let mut twins: HashMap<u64, Vec<usize>> = HashMap::with_capacity(self.inside(0).controls);
            for node in 0..self.nodes.len() {
                if (self.kind(node).is_target() || self.has(node, flag::CLICKED)) && self.is_shown(node) {
                    twins.entry(self.likeness(node)).or_default().push(node);
                }
            }
            twins
        };
        self.twins.get_or_init(index).get(&likeness).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn has_twins(&self, node: usize) -> bool {
        self.twins(self.likeness(node)).iter().any(|&twin| twin != node)
    }

    pub(crate) fn context_at(&self, node: usize, extent: Extent) -> Context {
        let card = self.card(node, extent);
        let label = match extent.basis {
            Basis::GroupName => text::clip(self.name(card), 40),
            _ => self.first_words(node, extent),
        };
        Context { extent, digest: self.digest(node, extent), label, is_row: self.is_row(card) }
    }

    pub(crate) fn card(&self, node: usize, extent: Extent) -> usize {
        self.ancestors(node).take(extent.levels_up).last().unwrap_or(node)
    }

    pub(crate) fn digest(&self, node: usize, extent: Extent) -> Digest {
        if extent.basis == Basis::GroupName {
            return Digest::EMPTY.with(self.name(self.card(node, extent)));
        }
        let mut length = 0;
        let pieces = self.pieces(node, extent).take_while(|(_, piece)| {
            let fits = length < ROW_TEXT_LIMIT;
            length += piece.len();
            fits
        });
        pieces.fold(Digest::EMPTY, |digest, (_, piece)| digest.with(piece))
    }

    fn first_words(&self, node: usize, extent: Extent) -> String {
        let mut label = String::new();
        let mut previous = None;
        for (source, piece) in self.pieces(node, extent) {
            let new_box = previous.is_some_and(|previous| self.box_edge_between(previous, source));
            if label.len() > 40 || new_box && text::has_words(&label) {
                break;
            }
            text::push_space(&mut label);
            text::push_words(&mut label, &piece[..piece.floor_char_boundary(60)]);
            previous = Some(source);
        }
        text::clip(label.trim_end(), 40)
    }

    /// The text of the row apart from the element's own.
    pub(crate) fn pieces(&self, node: usize, extent: Extent) -> impl Iterator<Item = (usize, &str)> {
        let everything = extent.basis == Basis::Everything;
        // Filling one field of a row must not spoil the refs of the others.
        let values = everything && self.kind(node) != Kind::Field;
        let mut seen_prose = false;
        self.span(node, extent).take(ROW_NODE_LIMIT).filter_map(move |source| {
            if self.contains(node, source) || !self.is_shown(source) || self.has(source, flag::GENERATED) {
                return None;
            }
            let piece = match self.kind(source) {
                _ if self.is_text(source) => self.data(source),
                Kind::Image => self.attribute(source, "alt")?,
                Kind::Field if values => self.attribute(source, ".value")?,
                _ => return None,
            };
            let piece = Some(piece.trim_ascii()).filter(|piece| !piece.is_empty())?;
            let in_control = self.has(source, flag::IN_CONTROL);
            seen_prose |= !in_control;
            // A button that leads its row is likely to be its title.
            (everything || !in_control || !seen_prose).then_some((source, piece))
        })
    }

    fn span(&self, node: usize, extent: Extent) -> Range<usize> {
        let card = self.card(node, extent);
        let first = self.earlier_siblings(card).take(extent.siblings_before).last().unwrap_or(card);
        first..self.end(self.later_siblings(card).take(extent.siblings_after).last().unwrap_or(card))
    }

    pub(crate) fn later_siblings(&self, node: usize) -> impl Iterator<Item = usize> {
        let end = self.end(self.nodes[node].parent);
        let next = move |&node: &usize| Some(self.end(node)).filter(|&sibling| sibling < end);
        std::iter::successors(next(&node), next)
    }

    pub(crate) fn earlier_siblings(&self, node: usize) -> impl Iterator<Item = usize> {
        let parent = self.nodes[node].parent;
        let previous = move |&node: &usize| {
            let mut chain = std::iter::once(node - 1).chain(self.ancestors(node - 1));
            chain
                .find(|&above| above <= parent || self.nodes[above].parent == parent)
                .filter(|&sibling| sibling > parent)
        };
        std::iter::successors(Some(node).filter(|&node| node > 0).and_then(|node| previous(&node)), previous)
    }
}
