//! What tells a control from its twins: the few marks of its row that name it, as a key names a record.
//!
//! The rows of the twins are compared column by column. A ref lasts while its key is there, whatever else changes.

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::marks::Sort;
use crate::meaning::{Extent, Mark, Source};
use crate::page::{Key, Page};
use crate::role::Kind;
use crate::text::{self, Digest};

/// Twins get their contexts this many at a time, and are compared with so many more on each side.
const BATCH: usize = 32;
const MARGIN: usize = 8;
const MARK_LIMIT: usize = 120;
/// An article repeats links by the thousand, in lists of references that are long and never change.
const LINK_MARK_LIMIT: usize = 8;
/// So many steady marks are remembered of a row.
const KNOWN_LIMIT: usize = 10;
const KEY_LIMIT: usize = 4;
const FEW_CONTROLS: usize = 3;
/// Among so few rows a status, too, may differ in each.
const FEW_ROWS: usize = 6;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct KeyMark {
    pub digest: u32,
    pub text: Box<str>,
    source: Source,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Context {
    pub extent: Extent,
    /// Its first words, for messages.
    pub label: String,
    pub is_row: bool,
    /// Whether it has twins in rows or cards like its own.
    pub is_listed: bool,
    pub key: Vec<KeyMark>,
    /// Whether a twin in another row had the key too.
    pub is_alike: bool,
    pub known: Vec<u32>,
    /// Two other rows, each with the mark that named it. If those were reused, so was this one.
    neighbours: Vec<(Key, u32)>,
}

struct Row<'a> {
    node: usize,
    extent: Extent,
    marks: Vec<Mark<'a>>,
    /// For each mark, its column.
    columns: Vec<u64>,
}

impl Row<'_> {
    fn has(&self, digest: u32) -> bool {
        self.marks.iter().any(|mark| mark.digest == digest)
    }
}

/// The values that each column has among the rows.
type Columns<'a> = BTreeMap<u64, Vec<&'a str>>;

pub fn steady(marks: &[Mark]) -> Vec<u32> {
    let is_steady = |mark: &&Mark| mark.sort.is_steady() && mark.source == Source::Prose;
    marks.iter().filter(is_steady).map(|mark| mark.digest).take(KNOWN_LIMIT).collect()
}

impl Page {
    pub(crate) fn context(&self, node: usize) -> Rc<Context> {
        let twins = self.twins(self.likeness(node));
        if twins.len() > 1
            && let Some(context) = self.contexts.borrow().get(&node)
        {
            return Rc::clone(context);
        }
        let extent = self.extent(node);
        let place = twins.binary_search(&node).ok().filter(|_| self.is_listed(node, extent));
        let Some(place) = place else { return Rc::new(self.lone_context(node, extent)) };

        let batch = place / BATCH * BATCH..twins.len().min((place / BATCH + 1) * BATCH);
        let near = &twins[batch.start.saturating_sub(MARGIN)..twins.len().min(batch.end + MARGIN)];
        let rows = self.rows_of(near, |twin| self.extent(twin));
        let due = MARGIN.min(batch.start)..MARGIN.min(batch.start) + batch.len();
        let mut contexts = self.listed_contexts(&rows, due.clone(), false);
        // An item may be a run of siblings, with its name in another one.
        if self.kind(node) != Kind::Link && contexts.iter().filter(|context| context.is_alike).count() * 2 > due.len() {
            let wider = self.rows_of(near, |twin| self.with_siblings(twin, self.extent(twin)));
            if wider.iter().zip(&rows).all(|(wide, row)| steady(&wide.marks).len() > steady(&row.marks).len()) {
                contexts = self.listed_contexts(&wider, due.clone(), true);
            }
        }
        let mut cache = self.contexts.borrow_mut();
        let is_due = |row: &Row| self.is_listed(row.node, row.extent);
        cache.extend(
            rows[due].iter().zip(contexts).filter(|(row, _)| is_due(row)).map(|(row, own)| (row.node, own.into())),
        );
        Rc::clone(&cache[&node])
    }

    fn bare_context(&self, node: usize, extent: Extent, marks: &[Mark], key: &[usize]) -> Context {
        let mut label = self.first_words(node, extent);
        if let Some(&first) = key.first().filter(|_| !key.iter().any(|&at| label.contains(marks[at].text))) {
            label = text::clip(&text::words(marks[first].text), 40);
        }
        let key_mark = |&at: &usize| {
            let Mark { text, digest, source, .. } = marks[at];
            KeyMark { digest, source, text: text[..text.floor_char_boundary(60)].into() }
        };
        Context {
            extent,
            label,
            is_row: self.is_row(self.card(node, extent)),
            key: key.iter().map(key_mark).collect(),
            known: steady(marks),
            ..Context::default()
        }
    }

    fn lone_context(&self, node: usize, extent: Extent) -> Context {
        // One link of many in a paragraph or a menu is no action on what stands around it.
        if self.kind(node) == Kind::Link && self.inside(self.card(node, extent)).controls > FEW_CONTROLS {
            let label = if self.has_twins(node) { self.first_words(node, extent) } else { String::new() };
            return Context { extent, label, is_row: self.is_row(self.card(node, extent)), ..Context::default() };
        }
        let marks = self.marks(node, extent, if self.kind(node) == Kind::Link { KEY_LIMIT } else { KNOWN_LIMIT });
        self.bare_context(node, extent, &marks, &self.title(self.card(node, extent), &marks))
    }

    /// With nothing to compare a row with, it goes by its first words and the number that goes with them.
    fn title(&self, card: usize, marks: &[Mark]) -> Vec<usize> {
        let prose = marks.iter().enumerate().filter(|(_, mark)| mark.source == Source::Prose);
        let is_row = self.kind(card) == Kind::Row;
        let mut title: Vec<usize> = Vec::new();
        for (at, mark) in prose {
            let is_number = matches!(mark.sort, Sort::Serial | Sort::Numbered);
            let words = title.last().map(|&last| marks[last]).filter(|last| last.sort == Sort::Words);
            let numbers_words = is_number && words.is_some_and(|words| !self.box_edge_between(words.node, mark.node));
            // Any cell of words may be a status, so a table's row goes by all of them up to its number.
            if words.is_some() && !is_row {
                title.extend(numbers_words.then_some(at));
                break;
            }
            let is_place = is_row && at == 0 && mark.sort == Sort::Number;
            if mark.sort.is_steady() || is_place {
                title.push(at);
                if is_row && (is_place || numbers_words || mark.is_id()) || title.len() == KEY_LIMIT {
                    break;
                }
            }
        }
        title
    }

    fn rows_of(&self, twins: &[usize], extent_of: impl Fn(usize) -> Extent) -> Vec<Row<'_>> {
        let row = |&node: &usize| {
            let extent = extent_of(node);
            let limit = if self.kind(node) == Kind::Link { LINK_MARK_LIMIT } else { MARK_LIMIT };
            let marks = self.marks(node, extent, limit);
            let card = self.card(node, extent);
            let mut cells = self.children(card).filter(|_| self.kind(card) == Kind::Row).enumerate().peekable();
            let mut places: Vec<u64> = Vec::with_capacity(marks.len());
            let column = |mark: &Mark| {
                while cells.next_if(|&(_, cell)| self.end(cell) <= mark.node).is_some() {}
                let cell = cells.peek().map_or(0, |&(index, _)| index as u64);
                let kind =
                    cell << 3 | (mark.source.min(Source::Value) as u64) << 1 | u64::from(mark.sort == Sort::Words);
                let place = Digest(kind).with(self.tag(self.nodes[mark.node].parent)).0;
                places.push(place);
                place.wrapping_add(places.iter().filter(|&&other| other == place).count() as u64)
            };
            Row { node, extent, columns: marks.iter().map(column).collect(), marks }
        };
        twins.iter().map(row).collect()
    }

    /// With `is_loose`, the rows have no edges and so no columns.
    fn listed_contexts(&self, rows: &[Row], due: Range<usize>, is_loose: bool) -> Vec<Context> {
        let spans: Vec<_> = rows.iter().map(|row| self.span(row.node, row.extent)).collect();
        // Twins side by side share one row.
        let distinct: Vec<usize> = (0..rows.len()).filter(|&at| !spans[..at].contains(&spans[at])).collect();
        let mut columns = Columns::new();
        for row in distinct.iter().map(|&at| &rows[at]) {
            for (mark, &column) in row.marks.iter().zip(&row.columns) {
                let values = columns.entry(column).or_default();
                values.extend(Some(mark.text).filter(|text| !values.contains(text)));
            }
        }
        let context = |(at, row): (usize, &Row)| {
            let mut others: Vec<usize> = distinct.iter().copied().filter(|&other| spans[other] != spans[at]).collect();
            others.sort_by_key(|other| other.abs_diff(at));
            let others: Vec<&Row> = others.into_iter().map(|other| &rows[other]).collect();
            let (mut key, is_alike) = if is_loose { loose_key(row, &others) } else { key(row, &others, &columns) };
            let card = self.card(row.node, row.extent);
            if key.is_empty() && (self.is_row(card) || !others.is_empty()) {
                key = self.title(card, &row.marks);
            }
            let neighbour = |other: &&Row| {
                let column = row.columns[*key.first()?];
                let mark = other.marks[other.columns.iter().position(|&own| own == column)?];
                mark.sort.is_steady().then_some((self.nodes[other.node].key, mark.digest))
            };
            let neighbours = others.iter().filter_map(neighbour).take(2).collect();
            Context {
                is_listed: true,
                is_alike,
                neighbours,
                ..self.bare_context(row.node, row.extent, &row.marks, &key)
            }
        };
        due.map(|at| context((at, &rows[at]))).collect()
    }

    /// Whether the element's row is still the one that `was` describes.
    pub(crate) fn is_in(&self, node: usize, was: &Context) -> bool {
        let marks = self.marks(node, was.extent, 2 * MARK_LIMIT);
        was.key_is_in(&marks) && !self.seems_reused(node, was, &marks)
    }

    /// Whether what the row has lost beside its key has gone to a twin, or the rows around it have changed hands too.
    pub(crate) fn seems_reused(&self, node: usize, was: &Context, marks: &[Mark]) -> bool {
        let kept = was.kept_in(marks);
        if kept == was.known.len() {
            return false;
        }
        let is_better = |twin: usize| {
            let marks = self.marks(twin, was.extent, MARK_LIMIT);
            was.key_is_in(&marks) && was.kept_in(&marks) > kept
        };
        let was_renamed = |&(key, digest): &(Key, u32)| {
            let lacks = |other| !self.marks(other, was.extent, MARK_LIMIT).iter().any(|mark| mark.digest == digest);
            self.find(key).is_some_and(lacks)
        };
        // One word may be a status.
        let is_new_number =
            |mark: &Mark| matches!(mark.sort, Sort::Serial | Sort::Numbered) && !was.known.contains(&mark.digest);
        let has_lost_much = kept + 1 < was.known.len() || marks.iter().take(KNOWN_LIMIT).any(is_new_number);
        let own = self.span(node, was.extent);
        let mut rivals = self.nearby_twins(node, MARGIN).filter(|twin| !own.contains(twin));
        !was.is_alike && rivals.any(is_better)
            || has_lost_much && was.neighbours.len() == 2 && was.neighbours.iter().all(was_renamed)
    }
}

impl Context {
    pub fn key_is_in(&self, marks: &[Mark]) -> bool {
        let was_typed_in = || marks.iter().any(|mark| mark.source == Source::Typed);
        let is_there = |own: &KeyMark| {
            marks.iter().any(|mark| mark.digest == own.digest) || own.source >= Source::Value && was_typed_in()
        };
        self.key.iter().all(is_there)
    }

    /// Whether its key alone tells its row.
    pub fn is_keyed(&self) -> bool {
        !self.is_alike && !self.key.is_empty()
    }

    /// Whether typing may have given its row a better key than it has.
    pub fn rests_on_values(&self) -> bool {
        self.is_alike || self.key.iter().any(|mark| mark.source >= Source::Value)
    }

    fn kept_in(&self, marks: &[Mark]) -> usize {
        self.known.iter().filter(|&&digest| marks.iter().any(|mark| mark.digest == digest)).count()
    }
}

/// The places of the marks that name a row, and whether another row has them all too.
fn key(row: &Row, others: &[&Row], columns: &Columns) -> (Vec<usize>, bool) {
    let values = |at: usize| columns.get(&row.columns[at]).map_or(&[][..], Vec::as_slice);
    let is_full = |at: usize| values(at).len() > others.len();
    let is_ordinal = |at: usize| {
        let counts = |first: usize| values(at).iter().zip(first..).all(|(value, place)| value.parse() == Ok(place));
        row.marks[at].sort == Sort::Number && is_full(at) && (counts(0) || counts(1))
    };
    if others.is_empty() {
        return (Vec::new(), false);
    }

    // Where a column differs in every row, it names them: the first two of words, and a serial number before those.
    // With few rows there is no telling which column that is, so they all count.
    let are_few = others.len() < FEW_ROWS;
    let mut key: Vec<usize> = Vec::new();
    for (at, mark) in row.marks.iter().enumerate().filter(|&(at, mark)| mark.source == Source::Prose && is_full(at)) {
        let is_first = key.is_empty() || mark.text.starts_with('#');
        let names = key.len() < 2 && (mark.sort == Sort::Words || mark.sort == Sort::Serial && is_first);
        if names || are_few && mark.sort.is_steady() && key.len() < KEY_LIMIT {
            key.push(at);
        }
    }
    if key.first().is_some_and(|&first| row.marks[first].is_id()) {
        // What follows may be a status, and adds nothing.
        key.truncate(1);
    }

    if !key.is_empty() && !others.iter().any(|other| key.iter().all(|&at| other.has(row.marks[at].digest))) {
        return (key, false);
    }

    let weight = |at: usize| match row.marks[at] {
        Mark { sort: Sort::Clock, .. } => 1,
        _ if is_ordinal(at) => 4,
        Mark { sort: Sort::Number, source: Source::Prose, .. } if at == 0 => 9,
        Mark { sort, source, .. } if !sort.is_steady() || source >= Source::Value && sort != Sort::Words => 5,
        _ => 10,
    };
    let mut rest: Vec<usize> = (0..row.marks.len()).filter(|at| !key.contains(at)).collect();
    let rank =
        |&at: &usize| (std::cmp::Reverse(values(at).len() * weight(at)), row.marks[at].sort, row.marks[at].source);
    rest.sort_by_cached_key(rank);
    let mut rivals = others.to_vec();
    let mut rules_out = |at: usize| {
        let count = rivals.len();
        rivals.retain(|other| other.has(row.marks[at].digest));
        rivals.len() < count
    };
    for &at in &key {
        rules_out(at);
    }
    for at in rest {
        if key.len() < KEY_LIMIT && rules_out(at) {
            key.push(at);
        }
    }
    // A row's place in its list does not say what is in it.
    if key.iter().all(|&at| is_ordinal(at)) {
        key.extend((0..row.marks.len()).find(|&at| is_full(at) && !is_ordinal(at) && weight(at) > 1));
    }
    (key, !rivals.is_empty())
}

/// Which side of a control its siblings belong to cannot be known, so all that the rows do not share counts.
fn loose_key(row: &Row, others: &[&Row]) -> (Vec<usize>, bool) {
    let tells =
        |&at: &usize| row.marks[at].sort.is_steady() && !others.iter().all(|other| other.has(row.marks[at].digest));
    let key: Vec<usize> = (0..row.marks.len()).filter(tells).take(KEY_LIMIT).collect();
    let is_alike = others.iter().any(|other| key.iter().all(|&at| other.has(row.marks[at].digest)));
    (key, is_alike)
}
