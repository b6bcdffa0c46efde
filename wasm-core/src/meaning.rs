//! What an element means to a reader: its role, its name, and the text of the row or card that it is in.

use std::ops::Range;

use foldhash::HashMap;

use serde::{Deserialize, Serialize};

use crate::hint::hint;
use crate::marks::{self, Sort};
use crate::page::{Page, flag};
use crate::role::Kind;
use crate::text::{self, Digest};

/// Only this much of a row is compared.
pub const ROW_TEXT_LIMIT: usize = 2000;
pub const ROW_NODE_LIMIT: usize = 1000;
/// A paragraph is told by its start.
const MARKS_PER_TEXT: usize = 6;

/// Where the row is, relative to the element, so that it can be read again without its twins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Extent {
    pub levels_up: usize,
    /// Earlier siblings that belong to it, in a list whose rows have no wrapper.
    pub siblings_before: usize,
    pub siblings_after: usize,
    /// Only the name of the group counts, such as "Billing address", so that messages may appear within it.
    pub by_name: bool,
}

impl Extent {
    pub fn up(levels_up: usize) -> Extent {
        Extent { levels_up, ..Extent::default() }
    }
}

/// Where in a row a text stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Source {
    Prose,
    /// On another control, which may come and go with the pointer.
    Control,
    Value,
    /// A value that was typed, not put there by the page.
    Typed,
}

#[derive(Clone, Copy, Debug)]
pub struct Mark<'a> {
    pub text: &'a str,
    pub digest: u32,
    pub sort: Sort,
    pub source: Source,
    pub node: usize,
}

impl Mark<'_> {
    /// Whether it is a number that names one record, as a date does not.
    pub fn is_id(&self) -> bool {
        self.sort == Sort::Serial && self.text.matches(['-', '/']).count() < 2
    }
}

/// A page's controls, with those that are alike side by side.
pub struct Twins {
    places: HashMap<u64, Range<usize>>,
    nodes: Vec<usize>,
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

    /// Whether it is itself a row or card that takes clicks, and so goes by its marks instead of by a name.
    pub(crate) fn is_own_row(&self, node: usize) -> bool {
        let has_several_lines = || {
            let is_words = |&inner: &usize| self.is_text(inner) && !self.data(inner).trim_ascii().is_empty();
            let mut texts = (node..self.end(node)).take(ROW_NODE_LIMIT).filter(is_words);
            texts.next().is_some_and(|first| texts.any(|later| self.box_edge_between(first, later)))
        };
        self.kind(node) == Kind::Row || self.kind(node) == Kind::Clickable && has_several_lines()
    }

    /// Equal for controls that a reader could not tell apart without their surroundings.
    pub(crate) fn likeness(&self, node: usize) -> u64 {
        *self.likenesses[node].get_or_init(|| {
            let role = Digest::EMPTY.with(self.role(node));
            if self.is_own_row(node) {
                return role.with("\n").0;
            }
            let name = self.name(node);
            if let Some(steady) = marks::without_counters(name) {
                return role.0 ^ u64::from(steady);
            }
            let guess = if name.is_empty() { hint(self, node) } else { None };
            guess.map_or(role.with(name), |(_, guess)| role.with("").with(&guess)).0
        })
    }

    /// The controls alike to this one, itself included, in document order.
    pub(crate) fn twins(&self, likeness: u64) -> &[usize] {
        let Twins { places, nodes } = self.twins.get_or_init(|| self.group_twins());
        places.get(&likeness).map_or(&[], |place| &nodes[place.clone()])
    }

    fn group_twins(&self) -> Twins {
        let is_listed = |&node: &usize| {
            (self.kind(node).is_target() || self.kind(node) == Kind::Row || self.has(node, flag::CLICKED))
                && !self.has(node, flag::INVISIBLE | flag::UNRENDERED | flag::DECOY)
        };
        let listed: Vec<usize> = (0..self.nodes.len()).filter(is_listed).collect();
        let mut places: HashMap<u64, Range<usize>> =
            HashMap::with_capacity_and_hasher(listed.len(), Default::default());
        for &node in &listed {
            places.entry(self.likeness(node)).or_default().end += 1;
        }
        let mut start = 0;
        for place in places.values_mut() {
            start += std::mem::replace(place, start..start).end;
        }
        let mut nodes = vec![0; listed.len()];
        for node in listed {
            let place = places.entry(self.likeness(node)).or_default();
            nodes[place.end] = node;
            place.end += 1;
        }
        Twins { places, nodes }
    }

    pub(crate) fn has_twins(&self, node: usize) -> bool {
        self.twins(self.likeness(node)).iter().any(|&twin| twin != node)
    }

    pub(crate) fn card(&self, node: usize, extent: Extent) -> usize {
        self.ancestors(node).take(extent.levels_up).last().unwrap_or(node)
    }

    /// The first `limit` marks of the element's row.
    pub(crate) fn marks(&self, node: usize, extent: Extent, limit: usize) -> Vec<Mark<'_>> {
        if extent.by_name {
            let text = self.name(self.card(node, extent));
            return vec![Mark { text, digest: marks::digest(text), sort: Sort::Words, source: Source::Prose, node }];
        }
        let mut all = Vec::with_capacity(limit.min(16));
        for (at, source, piece) in self.pieces(node, extent) {
            let end = limit.min(all.len() + MARKS_PER_TEXT);
            let is_time = self.tag(self.nodes[at].parent) == "time";
            marks::cut(&piece[..piece.floor_char_boundary(160)], |sort, text| {
                let sort = if is_time { Sort::Clock } else { sort };
                // The 2 of "Step 2" is not the 2 of a counter beside it.
                let setting = match sort {
                    Sort::Words | Sort::Serial => 0,
                    Sort::Numbered => all.last().map_or(0, |words: &Mark| words.digest),
                    _ => (all.iter().filter(|mark| mark.sort == sort).count() as u32 + 1) << 3 | sort as u32,
                };
                all.push(Mark { text, digest: marks::digest(text) ^ setting.rotate_left(16), sort, source, node: at });
                all.len() < end
            });
            if all.len() >= limit {
                break;
            }
        }
        all
    }

    /// The start of a row, for messages.
    pub(crate) fn first_words(&self, node: usize, extent: Extent) -> String {
        if extent.by_name {
            return text::clip(self.name(self.card(node, extent)), 40);
        }
        let mut label = String::with_capacity(64);
        let mut previous = None;
        for (at, _, piece) in self.pieces(node, extent).filter(|&(_, source, _)| source == Source::Prose) {
            let new_box = previous.is_some_and(|previous| self.box_edge_between(previous, at));
            if label.len() > 40 || new_box && text::has_words(&label) {
                break;
            }
            text::push_space(&mut label);
            text::push_words(&mut label, &piece[..piece.floor_char_boundary(60)]);
            previous = Some(at);
        }
        text::clip(label.trim_end(), 40)
    }

    /// The text of the row apart from the element's own, unless the element is the row.
    pub(crate) fn pieces(&self, node: usize, extent: Extent) -> impl Iterator<Item = (usize, Source, &str)> {
        let is_the_row = extent == Extent::up(0) && self.is_own_row(node);
        let mut seen_prose = false;
        self.span(node, extent).take(ROW_NODE_LIMIT).filter_map(move |at| {
            if !is_the_row && self.contains(node, at) || !self.is_shown(at) || self.has(at, flag::GENERATED) {
                return None;
            }
            let (source, piece) = match self.kind(at) {
                // A button that leads its row is likely to be its title.
                _ if self.is_text(at) && self.has(at, flag::IN_CONTROL) && (seen_prose || self.is_in_field(at)) => {
                    (Source::Control, self.data(at))
                }
                _ if self.is_text(at) => (Source::Prose, self.data(at)),
                Kind::Image => (Source::Prose, self.attribute(at, "alt")?),
                Kind::Field if self.attribute(at, ".typed").is_some() => (Source::Typed, self.attribute(at, ".value")?),
                Kind::Field => (Source::Value, self.attribute(at, ".value")?),
                _ => return None,
            };
            let piece = Some(piece.trim_ascii()).filter(|piece| !piece.is_empty())?;
            seen_prose |= source == Source::Prose && !self.has(at, flag::IN_CONTROL);
            Some((at, source, piece))
        })
    }

    fn is_in_field(&self, node: usize) -> bool {
        self.ancestors(node).take(8).any(|above| self.kind(above) == Kind::Field)
    }

    pub(crate) fn span(&self, node: usize, extent: Extent) -> Range<usize> {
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
