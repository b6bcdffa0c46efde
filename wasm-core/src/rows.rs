//! Chooses the text that tells a control from its twins: its row, its card or its group.

use crate::meaning::{Basis, Context, Extent, ROW_NODE_LIMIT, ROW_TEXT_LIMIT};
use crate::page::{Page, flag};
use crate::role::{CLICKABLE, Kind};
use crate::text::Digest;

/// How far up a row is looked for.
const LEVEL_LIMIT: usize = 24;
const SIBLING_LIMIT: usize = 8;
/// An unmarked card stops growing at this much text, unless its twins are in cards like it.
const CARD_TEXT_LIMIT: usize = 400;
/// How many twins on each side are checked for reading the same.
const TWIN_REACH: usize = 6;

impl Page {
    /// The least that reads differently around the nearby twins. More would go stale for less reason.
    pub(crate) fn context(&self, node: usize) -> Context {
        if let Some(extent) = self.named_group(node) {
            return self.context_at(node, extent);
        }
        let kind = self.kind(node);
        // Articles repeat thousands of links, and few of those are the actions of a list.
        if kind == Kind::Link && self.item_levels(node).is_none() {
            return self.context_at(node, self.nearest(node));
        }
        let everything = |node| Extent { basis: Basis::Everything, ..self.item(node) };
        let widening: [&dyn Fn(usize) -> Extent; 4] =
            [&|node| self.nearest(node), &|node| self.item(node), &everything, &|node| {
                self.with_siblings(node, everything(node))
            }];
        let card = self.card(node, self.nearest(node));
        let reach = if kind == Kind::Link { 1 } else { TWIN_REACH };
        let others = self.nearby_twins(node, reach).filter(|&twin| !self.contains(card, twin));
        let least = match kind {
            Kind::Link | Kind::Field => 0,
            _ if others.clone().any(|twin| self.is_named_by_control(node, twin)) => 2,
            _ => 1,
        };
        let telling = widening[least..].iter().find_map(|extent_of| {
            let context = self.context_at(node, extent_of(node));
            let differs = |twin| self.digest(twin, extent_of(twin)) != context.digest;
            (context.digest != Digest::EMPTY && others.clone().all(differs)).then_some(context)
        });
        telling.unwrap_or_else(|| self.context_at(node, everything(node)))
    }

    /// Whether a row that a control is alone in now starts with another word, or its text has gone to another row.
    pub(crate) fn row_was_reused(&self, node: usize, was: &Context) -> bool {
        let row = self.card(node, was.extent);
        if !was.is_row || self.kind(node) != Kind::Button || was.label.is_empty() || !self.is_row(row) {
            return false;
        }
        let label = self.context_at(node, was.extent).label;
        // Digits tick; a row's first word does not.
        let first_word =
            |label: &str| label.split(|c: char| !c.is_alphabetic()).find(|word| !word.is_empty()).map(str::to_owned);
        let has_old_label = |other: usize| {
            let text = self.text(other, was.label.len());
            text.strip_prefix(&was.label).is_some_and(|rest| !rest.starts_with(char::is_alphanumeric))
        };
        let mut others = self.children(self.nodes[row].parent).filter(|&other| other != row);
        label != was.label && (first_word(&label) != first_word(&was.label) || others.any(has_old_label))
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
    fn with_siblings(&self, node: usize, extent: Extent) -> Extent {
        let card = self.card(node, extent);
        let is_own = |&sibling: &usize| !self.nearby_twins(node, 1).any(|twin| self.contains(sibling, twin));
        Extent {
            siblings_before: self.earlier_siblings(card).take(SIBLING_LIMIT).take_while(is_own).count(),
            siblings_after: self.later_siblings(card).take(SIBLING_LIMIT).take_while(is_own).count(),
            ..extent
        }
    }

    /// Whether the names of two rows are on buttons of their own, or in fields beside mere numbers.
    fn is_named_by_control(&self, node: usize, twin: usize) -> bool {
        let has_letters = |piece: &str| piece.contains(char::is_alphabetic);
        let controls = |node| {
            let pieces = self.pieces(node, Extent { basis: Basis::Everything, ..self.item(node) });
            pieces.filter(|&(source, _)| self.has(source, flag::IN_CONTROL) || self.kind(source) == Kind::Field)
        };
        let is_name = |source: usize| match self.ancestors(source).find(|&above| self.kind(above) == Kind::Button) {
            Some(button) => !self.has_twins(button),
            None => !self.pieces(node, self.item(node)).any(|(_, piece)| has_letters(piece)),
        };
        let mut pairs = controls(node).zip(controls(twin));
        pairs.any(|((source, own), (other, theirs))| {
            own != theirs && has_letters(own) && is_name(source) && is_name(other)
        })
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
        (tells_apart && self.has_twins(node)).then_some(Extent { basis: Basis::GroupName, ..Extent::up(levels_up) })
    }

    fn holds_other_field(&self, card: usize, node: usize) -> bool {
        (card..self.end(card)).take(ROW_NODE_LIMIT).any(|inner| inner != node && self.kind(inner) == Kind::Field)
    }

    /// Up to `reach` twins on each side.
    fn nearby_twins(&self, node: usize, reach: usize) -> impl Iterator<Item = usize> + Clone {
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
