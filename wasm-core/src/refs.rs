//! A session's refs: each number is given once, to one element with one meaning.

mod heirs;
mod stale;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::rc::Rc;

use foldhash::{HashMap, HashSet};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::context::Context;
use crate::control::push_role_and_name;
use crate::layout::Style;
use crate::marks;
use crate::meaning::Source;
use crate::page::{Key, Page, flag};
use crate::role::{CLICKABLE, Kind};
use crate::text::{self, Digest, ESCAPE};

/// The oldest refs are forgotten past this many, and are then stale.
const REF_LIMIT: usize = 250_000;

/// A line, as the element that it starts in and how many lines started there before it.
/// Where that line has gone, it stands for all the element's lines.
pub type Anchor = (Key, usize);

/// A run of lines that a snapshot left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Fold {
    pub scope: Option<Key>,
    pub style: Style,
    pub first: Anchor,
    pub last: Anchor,
}

#[derive(Serialize, Deserialize)]
struct Meaning {
    key: Key,
    role: Cow<'static, str>,
    name: Box<str>,
    likeness: u64,
    context: Rc<Context>,
    is_own_row: bool,
    /// Whether it is, or its like has been, one of a list.
    needs_context: bool,
    /// With `section` and `newest`, what an element must match that is drawn in its place.
    place: Digest,
    section: u32,
    newest: u32,
    /// A reading had neither it nor an heir.
    was_missed: bool,
}

#[derive(Serialize, Deserialize)]
enum Entry {
    Element(Meaning),
    Fold(Fold),
}

#[derive(Debug, Serialize, JsonSchema)]
#[schemars(rename = "Described")]
pub struct Found {
    #[serde(flatten)]
    pub key: Key,
    #[serde(rename = "ref")]
    pub reference: String,
    pub role: &'static str,
    pub name: String,
    pub label: String,
    pub secret: bool,
    /// Whether it is there only for a screen reader, a form or autofill.
    pub decoy: bool,
}

/// What in the page gave a ref its meaning, for a last check as input arrives.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Watch {
    #[serde(flatten)]
    pub key: Key,
    pub own_text: bool,
    pub levels_up: usize,
    pub siblings_before: usize,
    /// The words that tell its row from the others.
    pub words: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub struct Refs {
    next: u64,
    entries: BTreeMap<u64, Entry>,
    latest: HashMap<Key, u64>,
    folds: HashMap<Fold, u64>,
    /// Likenesses that have had twins in a document: its last row is still a row.
    repeated: HashSet<(u32, u64)>,
    /// The reading in which refs were last passed on to heirs.
    #[serde(skip)]
    followed: u32,
}

impl Refs {
    pub fn starting_at(first: u64) -> Refs {
        Refs {
            next: first,
            entries: BTreeMap::new(),
            latest: HashMap::default(),
            folds: HashMap::default(),
            repeated: HashSet::default(),
            followed: 0,
        }
    }

    /// For moving them to a fresh WASM instance. The bytes are never stored.
    pub fn to_bytes(&self) -> Vec<u8> {
        postcard::to_allocvec(self).expect("refs are plain data")
    }

    pub fn from_bytes(bytes: &[u8]) -> Option<Refs> {
        postcard::from_bytes(bytes).ok()
    }

    pub fn next(&self) -> u64 {
        self.next
    }

    fn push(&mut self, entry: Entry) -> u64 {
        self.entries.insert(self.next, entry);
        self.next += 1;
        self.next - 1
    }

    fn meaning(&self, number: u64) -> Option<&Meaning> {
        match self.entries.get(&number)? {
            Entry::Element(meaning) => Some(meaning),
            Entry::Fold(_) => None,
        }
    }

    pub(crate) fn fold(&self, number: u64) -> Option<Fold> {
        match self.entries.get(&number)? {
            Entry::Fold(fold) => Some(*fold),
            Entry::Element(_) => None,
        }
    }

    /// The ref that the element already has, if that still means the same.
    pub(crate) fn existing(&self, page: &Page, node: usize) -> Option<u64> {
        let number = *self.latest.get(&page.nodes[node].key)?;
        self.meaning(number)?.holds(page, node).then_some(number)
    }

    /// Whether the element has a ref that no longer means it.
    pub(crate) fn was_outdated(&self, page: &Page, node: usize) -> bool {
        self.latest.contains_key(&page.nodes[node].key) && self.existing(page, node).is_none()
    }

    pub(crate) fn number(&mut self, page: &Page, node: usize) -> u64 {
        let key = page.nodes[node].key;
        let existing = self.existing(page, node);
        // The reader now sees it in its present surroundings. A key that works is kept, so that no counter joins it.
        let is_settled = |meaning: &Meaning| meaning.needs_context && meaning.context.is_listed;
        if let Some(number) = existing.filter(|&number| self.meaning(number).is_some_and(is_settled)) {
            self.take_typing_in(page, node, number);
            return number;
        }
        let mut meaning = Meaning::of(page, node, false);
        if meaning.context.is_listed {
            self.repeated.insert((key.doc, meaning.likeness));
        }
        meaning.needs_context = meaning.context.is_listed || self.repeated.contains(&(key.doc, meaning.likeness));
        let Some(number) = existing else {
            let number = self.push(Entry::Element(meaning));
            self.latest.insert(key, number);
            return number;
        };
        self.entries.insert(number, Entry::Element(meaning));
        number
    }

    /// Rows that read alike are told apart from now on by what has been typed into them.
    fn take_typing_in(&mut self, page: &Page, node: usize, number: u64) {
        if let Some(Entry::Element(meaning)) = self.entries.get_mut(&number)
            && meaning.context.rests_on_values()
            && page.marks(node, meaning.context.extent, usize::MAX).iter().any(|mark| mark.source == Source::Typed)
            && page.context(node).rests_on_values()
        {
            meaning.context = page.context(node);
        }
    }

    /// Lets the refs of the fields and buttons around one that was typed in take that in.
    pub(crate) fn take_in_typing_near(&mut self, page: &Page, field: usize) {
        for node in page.span(field, page.extent(field)).take(crate::meaning::ROW_NODE_LIMIT) {
            if let Some(number) = self.existing(page, node).filter(|_| !page.is_text(node)) {
                self.take_typing_in(page, node, number);
            }
        }
    }

    pub(crate) fn number_fold(&mut self, fold: Fold) -> u64 {
        let next = self.next();
        let number = *self.folds.entry(fold).or_insert(next);
        if number == next {
            self.push(Entry::Fold(fold));
        }
        number
    }

    /// Takes back the numbers from `next` on, which a draft used and nobody has seen.
    pub(crate) fn take_back(&mut self, next: u64) {
        for (number, entry) in self.entries.split_off(&next) {
            self.unlist(number, &entry);
        }
        self.next = next;
    }

    /// Frees what is kept about a document that is gone. Its refs stay stale.
    pub fn forget_document(&mut self, doc: u32) {
        self.entries.retain(|_, entry| match entry {
            Entry::Element(meaning) => meaning.key.doc != doc,
            Entry::Fold(fold) => fold.first.0.doc != doc,
        });
        self.latest.retain(|key, _| key.doc != doc);
        self.folds.retain(|fold, _| fold.first.0.doc != doc);
        self.repeated.retain(|&(other, _)| other != doc);
    }

    pub(crate) fn forget_oldest(&mut self) {
        while self.entries.len() > REF_LIMIT
            && let Some((number, entry)) = self.entries.pop_first()
        {
            self.unlist(number, &entry);
        }
        if self.repeated.len() > REF_LIMIT {
            self.repeated.clear();
        }
    }

    fn unlist(&mut self, number: u64, entry: &Entry) {
        match entry {
            Entry::Element(meaning) if self.latest.get(&meaning.key) == Some(&number) => {
                self.latest.remove(&meaning.key)
            }
            Entry::Fold(fold) => self.folds.remove(fold),
            Entry::Element(_) => None,
        };
    }

    pub(crate) fn found(&mut self, page: &Page, node: usize) -> Found {
        let number = self.number(page, node);
        self.found_as(page, node, number)
    }

    fn found_as(&self, page: &Page, node: usize, number: u64) -> Found {
        let name = page.shown_name(node);
        let mut label = String::new();
        push_role_and_name(&mut label, page, node, &text::clip(&name, 80));
        let mut label = label.replace(ESCAPE, "\\");
        if let Some(meaning) = self.meaning(number)
            && !meaning.is_own_row
            && (meaning.needs_context || page.has_twins(node))
        {
            label += &stale::place(&meaning.context);
        }
        Found {
            key: page.nodes[node].key,
            reference: format!("e{number}"),
            role: page.shown_role(node),
            name: name.into_owned(),
            label,
            secret: page.has(node, flag::SECRET),
            decoy: page.has(node, flag::DECOY),
        }
    }

    pub fn watch(&self, number: u64) -> Option<Watch> {
        let meaning = self.meaning(number)?;
        let Context { extent, key, .. } = &*meaning.context;
        let is_watched = (meaning.needs_context || meaning.context.is_row || meaning.is_own_row) && !extent.by_name;
        let is_named = matches!(&*meaning.role, "button" | "link" | "tab" | "option" | "menuitem" | CLICKABLE);
        Some(Watch {
            key: meaning.key,
            own_text: is_named && !meaning.is_own_row,
            levels_up: extent.levels_up,
            siblings_before: extent.siblings_before,
            words: key.iter().filter(|_| is_watched).map(|mark| mark.text.to_string()).collect(),
        })
    }
}

impl Meaning {
    fn of(page: &Page, node: usize, needs_context: bool) -> Meaning {
        let key = page.nodes[node].key;
        Meaning {
            key,
            role: page.shown_role(node).into(),
            name: page.shown_name(node).into(),
            likeness: page.likeness(node),
            context: page.context(node),
            is_own_row: page.is_own_row(node),
            needs_context,
            place: page.place(node),
            section: page.section(node),
            newest: page.index().newest(key.doc),
            was_missed: false,
        }
    }

    fn has_role_and_name(&self, page: &Page, node: usize) -> bool {
        let (role, name) = (page.shown_role(node), page.shown_name(node));
        // A pointer cursor or a scroll bar may come and go.
        let is_ours = |role: &str| matches!(role, "generic" | "scrollable" | CLICKABLE);
        // Where its row or its being alone tells what it is, a counter in its name does not.
        let has_row = self.needs_context || self.context.is_row;
        let is_told = if has_row { self.context.is_keyed() } else { !page.has_twins(node) };
        let only_counts = || {
            let steady = marks::without_counters(&name);
            self.is_own_row && self.context.is_keyed()
                || steady.is_some() && steady == marks::without_counters(&self.name)
        };
        (role == self.role || is_ours(role) && is_ours(&self.role)) && (name == *self.name || is_told && only_counts())
    }

    fn holds(&self, page: &Page, node: usize) -> bool {
        // What is not rendered has no row to compare, and cannot take input until it has.
        if page.has(node, flag::UNRENDERED) {
            return page.kind(node) == Kind::Plain || page.role(node) == self.role;
        }
        let context = &self.context;
        let acts_on_row = context.is_row && page.kind(node) == Kind::Button || self.is_own_row;
        let is_listed = self.needs_context || page.has_twins(node) && page.is_listed(node, context.extent);
        self.has_role_and_name(page, node) && (!(acts_on_row || is_listed) || page.is_in(node, context))
    }
}
