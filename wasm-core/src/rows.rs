//! Finds the part of the page that a control belongs to: its row, its card or its group.

use crate::meaning::{Extent, ROW_NODE_LIMIT, ROW_TEXT_LIMIT};
use crate::page::Page;
use crate::role::{CLICKABLE, Kind};

/// How far up a row is looked for.
const LEVEL_LIMIT: usize = 24;
const SIBLING_LIMIT: usize = 8;
/// An unmarked card stops growing at this much text, unless its twins are in cards like it.
const CARD_TEXT_LIMIT: usize = 400;
/// How many twins on each side are checked for reading the same.
const TWIN_REACH: usize = 6;

impl Page {
    pub(crate) fn extent(&self, node: usize) -> Extent {
        if self.is_own_row(node) {
            return Extent::up(0);
        }
        if !self.has_twins(node) {
            return self.nearest(node);
        }
        self.named_group(node).unwrap_or_else(|| self.item(node))
    }

    /// Whether it has twins that only their text tells from it. Those in other parts of a page differ by their place.
    pub(crate) fn is_listed(&self, node: usize, extent: Extent) -> bool {
        // Articles repeat thousands of links, and few of those are the actions of a list.
        let is_in_row = || self.kind(node) != Kind::Link && (extent.by_name || self.is_row(self.card(node, extent)));
        self.item_levels(node).is_some() || self.has_twins(node) && is_in_row()
    }

    /// How far up the element's own item is, where a twin has the same place in an item beside it.
    fn item_levels(&self, node: usize) -> Option<usize> {
        let levels_to_parting = |twin| {
            let pairs = self.ancestors(node).zip(self.ancestors(twin)).take(LEVEL_LIMIT);
            pairs.take_while(|&(own, other)| self.tag(own) == self.tag(other)).position(|(own, other)| own == other)
        };
        self.nearby_twins(node, 1).filter_map(levels_to_parting).min()
    }

    fn item(&self, node: usize) -> Extent {
        let nearest = self.nearest(node);
        let holds_twin = |levels| {
            let item = self.card(node, Extent::up(levels));
            self.nearby_twins(node, 1).any(|twin| self.contains(item, twin))
        };
        self.item_levels(node)
            .filter(|&levels| levels > nearest.levels_up && !holds_twin(levels))
            .map_or(nearest, Extent::up)
    }

    /// For an item that is a run of siblings. Which side of the control they belong to cannot be known.
    pub(crate) fn with_siblings(&self, node: usize, extent: Extent) -> Extent {
        let card = self.card(node, extent);
        let is_own = |&sibling: &usize| !self.nearby_twins(node, 1).any(|twin| self.contains(sibling, twin));
        Extent {
            siblings_before: self.earlier_siblings(card).take(SIBLING_LIMIT).take_while(is_own).count(),
            siblings_after: self.later_siblings(card).take(SIBLING_LIMIT).take_while(is_own).count(),
            ..extent
        }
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
        (tells_apart && self.has_twins(node)).then_some(Extent { by_name: true, ..Extent::up(levels_up) })
    }

    fn holds_other_field(&self, card: usize, node: usize) -> bool {
        (card..self.end(card)).take(ROW_NODE_LIMIT).any(|inner| inner != node && self.kind(inner) == Kind::Field)
    }

    /// Up to `reach` twins on each side.
    pub(crate) fn nearby_twins(&self, node: usize, reach: usize) -> impl Iterator<Item = usize> + Clone {
        let twins = self.twins(self.likeness(node));
        let before = twins.partition_point(|&twin| twin < node);
        let after = twins.partition_point(|&twin| twin <= node);
        twins[before.saturating_sub(reach)..before].iter().chain(twins[after..].iter().take(reach)).copied()
    }

    pub(crate) fn is_row(&self, node: usize) -> bool {
        matches!(self.kind(node), Kind::Row | Kind::Item)
            || matches!(self.role(node), "article" | "treeitem" | "option")
            || self.role(node) == CLICKABLE && self.tag(node) == "li"
    }

    /// The nearest row, or else the nearest text that the element does not share with a twin.
    fn nearest(&self, node: usize) -> Extent {
        let neighbours = self.nearby_twins(node, 1);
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
                return Extent::up(level);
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
            return Extent::up(levels_up);
        }
        let siblings = self.earlier_siblings(card).take(SIBLING_LIMIT).take_while(|&sibling| !holds_twin(sibling));
        let extent = Extent { siblings_before: siblings.count(), ..Extent::up(levels_up) };
        if self.pieces(node, extent).next().is_some() {
            return extent;
        }
        // Twins side by side share their card.
        let shared = chain().find(|&(_, above)| has_prose(above));
        shared
            .filter(|&(_, above)| self.inside(above).text <= CARD_TEXT_LIMIT)
            .map_or(extent, |(level, _)| Extent::up(level))
    }
}
