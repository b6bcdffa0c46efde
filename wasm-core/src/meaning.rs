//! What an element means to a reader: its role, its name, and the row or card that it is in.

use std::collections::HashMap;
use std::ops::Range;

use crate::hint::hint;
use crate::page::{Page, flag};
use crate::role::{CLICKABLE, Kind};
use crate::text::{self, Digest};

/// How far up a row is looked for.
const LEVEL_LIMIT: usize = 24;
/// An unmarked card stops growing at this much text.
const CARD_TEXT_LIMIT: usize = 400;
/// Only this much of a row is compared.
const ROW_TEXT_LIMIT: usize = 2000;
const ROW_NODE_LIMIT: usize = 1000;
/// How many twins on each side are checked for reading the same.
const TWIN_REACH: usize = 6;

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
    pub basis: Basis,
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

    pub(crate) fn context(&self, node: usize) -> Context {
        if let Some(extent) = self.named_group(node) {
            return self.context_at(node, extent);
        }
        let context = self.context_at(node, self.extent(node));
        if self.kind(node) == Kind::Link {
            return context;
        }
        let card = self.card(node, context.extent);
        let reads_the_same =
            |twin: usize| !self.contains(card, twin) && self.digest(twin, self.extent(twin)) == context.digest;
        // Rows that hold fields often differ only in those, so more of them are compared.
        let reach = if self.holds_other_field(card, node) { TWIN_REACH } else { 1 };
        if context.digest == Digest::EMPTY || self.nearby_twins(node, reach).any(reads_the_same) {
            return self.context_at(node, Extent { basis: Basis::Everything, ..context.extent });
        }
        context
    }

    /// The group whose name tells a field from its twins, unless the field is in a row.
    fn named_group(&self, node: usize) -> Option<Extent> {
        let group_of = |field: usize| {
            let is_named =
                |&(_, above): &(usize, usize)| self.kind(above) == Kind::Container && !self.name(above).is_empty();
            (1..).zip(self.ancestors(field).take(LEVEL_LIMIT)).find(is_named)
        };
        let is_field = self.kind(node) == Kind::Field || matches!(self.role(node), "checkbox" | "radio");
        if !is_field || self.ancestors(node).take(LEVEL_LIMIT).any(|above| self.is_row(above)) {
            return None;
        }
        let (levels_up, group) = group_of(node)?;
        let same_name = |twin| group_of(twin).is_some_and(|(_, other)| self.name(other) == self.name(group));
        let tells_apart =
            !self.nearby_twins(node, TWIN_REACH).any(|twin| self.contains(group, twin) || same_name(twin));
        // Without twins there is no knowing whether the name would tell them apart.
        (tells_apart && self.has_twins(node)).then_some(Extent {
            levels_up,
            siblings_before: 0,
            basis: Basis::GroupName,
        })
    }

    fn holds_other_field(&self, card: usize, node: usize) -> bool {
        (card..self.end(card)).take(ROW_NODE_LIMIT).any(|inner| inner != node && self.kind(inner) == Kind::Field)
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
    fn pieces(&self, node: usize, extent: Extent) -> impl Iterator<Item = (usize, &str)> {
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
        self.earlier_siblings(card).take(extent.siblings_before).last().unwrap_or(card)..self.end(card)
    }

    fn earlier_siblings(&self, node: usize) -> impl Iterator<Item = usize> {
        let parent = self.nodes[node].parent;
        let previous = move |&node: &usize| {
            let mut chain = std::iter::once(node - 1).chain(self.ancestors(node - 1));
            chain
                .find(|&above| above <= parent || self.nodes[above].parent == parent)
                .filter(|&sibling| sibling > parent)
        };
        std::iter::successors(Some(node).filter(|&node| node > 0).and_then(|node| previous(&node)), previous)
    }

    /// Up to `reach` twins on each side.
    fn nearby_twins(&self, node: usize, reach: usize) -> impl Iterator<Item = usize> + Clone {
        let twins = self.twins(self.likeness(node));
        let before = twins.partition_point(|&twin| twin < node);
        let after = twins.partition_point(|&twin| twin <= node);
        twins[before.saturating_sub(reach)..before].iter().chain(twins[after..].iter().take(reach)).copied()
    }

    fn is_row(&self, node: usize) -> bool {
        matches!(self.kind(node), Kind::Row | Kind::Item)
            || matches!(self.role(node), "article" | "treeitem" | "option")
            || self.role(node) == CLICKABLE && self.tag(node) == "li"
    }

    fn extent(&self, node: usize) -> Extent {
        let neighbours = self.nearby_twins(node, 1);
        let at = |levels_up| Extent { levels_up, siblings_before: 0, basis: Basis::Prose };
        let own = self.inside(node);
        let holds_twin = |above| neighbours.clone().any(|twin| self.contains(above, twin));
        let has_prose = |above| self.inside(above).prose > own.prose;
        let doc = self.nodes[node].key.doc;
        let chain =
            || (1..).zip(self.ancestors(node).take(LEVEL_LIMIT).take_while(|&above| self.nodes[above].key.doc == doc));

        for (level, above) in chain() {
            let size = self.inside(above).text;
            let limit = if holds_twin(above) { CARD_TEXT_LIMIT } else { ROW_TEXT_LIMIT };
            if self.kind(above) == Kind::Row && self.inside(above).structures == 0
                || self.is_row(above) && size > own.text && size <= limit
            {
                return at(level);
            }
        }

        // Otherwise the card is the most that it does not share with a twin.
        let is_alone = neighbours.clone().next().is_none();
        let (mut levels_up, mut card) = (0, node);
        for (level, above) in chain() {
            if holds_twin(above) || has_prose(card) && (is_alone || self.inside(above).text > CARD_TEXT_LIMIT) {
                break;
            }
            (levels_up, card) = (level, above);
        }
        if self.inside(card).text > own.text || self.holds_other_field(card, node) {
            return at(levels_up);
        }
        let siblings = self.earlier_siblings(card).take(8).take_while(|&sibling| !holds_twin(sibling));
        let extent = Extent { levels_up, siblings_before: siblings.count(), basis: Basis::Prose };
        if self.pieces(node, extent).next().is_some() {
            return extent;
        }
        // Twins side by side share their card.
        let shared = chain().find(|&(_, above)| has_prose(above));
        shared.filter(|&(_, above)| self.inside(above).text <= CARD_TEXT_LIMIT).map_or(extent, |(level, _)| at(level))
    }
}
