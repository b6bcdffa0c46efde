//! A session's refs: each number is given once, to one element with one meaning.

use std::collections::{BTreeMap, HashMap, HashSet};

use schemars::JsonSchema;
use serde::Serialize;

use crate::control::push_role_and_name;
use crate::failure::{Code, Failure};
use crate::layout::Style;
use crate::meaning::{Basis, Context};
use crate::page::{Key, Page, flag};
use crate::role::{CLICKABLE, Kind};
use crate::text::{self, ESCAPE, quoted};

/// The oldest refs are forgotten past this many, and are then stale.
const REF_LIMIT: usize = 250_000;

/// A line, as the element that it starts in and how many lines started there before it.
/// With no such line, it stands for all the element's lines.
pub type Anchor = (Key, usize);

/// A run of lines that a snapshot left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Fold {
    pub scope: Option<Key>,
    pub style: Style,
    pub first: Anchor,
    pub last: Anchor,
}

struct Meaning {
    key: Key,
    role: &'static str,
    name: Box<str>,
    likeness: u64,
    context: Context,
    /// Whether role and name have ever failed to single it out.
    needs_context: bool,
    /// Its context is from a page with unread blocks, which may hold its twins or part of its row.
    provisional: bool,
}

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
}

pub struct Refs {
    next: u64,
    entries: BTreeMap<u64, Entry>,
    latest: HashMap<Key, u64>,
    folds: HashMap<Fold, u64>,
    /// Likenesses that have had twins in a document: its last row is still a row.
    repeated: HashSet<(u32, u64)>,
}

impl Refs {
    pub fn starting_at(first: u64) -> Refs {
        Refs {
            next: first,
            entries: BTreeMap::new(),
            latest: HashMap::new(),
            folds: HashMap::new(),
            repeated: HashSet::new(),
        }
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

    pub(crate) fn number(&mut self, page: &Page, node: usize) -> u64 {
        let key = page.nodes[node].key;
        let likeness = page.likeness(node);
        let has_twins = page.twins(likeness).iter().any(|&twin| twin != node);
        if has_twins {
            self.repeated.insert((key.doc, likeness));
        }
        if let Some(number) = self.existing(page, node) {
            // The reader now sees it in its present surroundings.
            if let Some(Entry::Element(meaning)) = self.entries.get_mut(&number)
                && !meaning.needs_context
            {
                meaning.context = page.context(node);
                meaning.needs_context = has_twins;
                meaning.provisional = !page.is_whole();
            }
            return number;
        }
        let number = self.push(Entry::Element(Meaning {
            key,
            role: page.shown_role(node),
            name: page.shown_name(node).into(),
            likeness,
            context: page.context(node),
            needs_context: has_twins || self.repeated.contains(&(key.doc, likeness)),
            provisional: !page.is_whole(),
        }));
        self.latest.insert(key, number);
        number
    }

    /// Whether the element's ref seems stale, but perhaps only because part of its row is unread.
    pub(crate) fn rests_on_unread(&self, page: &Page, node: usize) -> bool {
        let meaning = self.latest.get(&page.nodes[node].key).and_then(|&number| self.meaning(number));
        meaning.is_some_and(|meaning| {
            let surroundings = page.nodes[page.card(node, meaning.context.extent)].parent;
            page.inside(surroundings).unread > 0 && meaning.same_role_and_name(page, node) && !meaning.holds(page, node)
        })
    }

    /// Gives the refs that `skimmed` showed the context that they have in the same page, read whole.
    pub(crate) fn complete(&mut self, skimmed: &Page, page: &Page) {
        for key in skimmed.nodes.iter().map(|node| node.key) {
            if let Some(&number) = self.latest.get(&key)
                && let Some(Entry::Element(meaning)) = self.entries.get_mut(&number)
                && std::mem::take(&mut meaning.provisional)
                && let Some(node) = page.find(key)
            {
                meaning.context = page.context(node);
                if page.has_twins(node) {
                    meaning.needs_context = true;
                    self.repeated.insert((key.doc, meaning.likeness));
                }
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
        if let Some(meaning) = self.meaning(number).filter(|meaning| meaning.needs_context) {
            label += &place(&meaning.context);
        }
        Found {
            key: page.nodes[node].key,
            reference: format!("e{number}"),
            role: page.shown_role(node),
            name: name.into_owned(),
            label,
            secret: page.has(node, flag::SECRET),
        }
    }

    pub fn watch(&self, number: u64) -> Option<Watch> {
        let meaning = self.meaning(number)?;
        let extent =
            Some(meaning.context.extent).filter(|extent| meaning.needs_context && extent.basis != Basis::GroupName);
        Some(Watch {
            key: meaning.key,
            own_text: matches!(meaning.role, "button" | "link" | "tab" | "option" | "menuitem" | "row" | CLICKABLE),
            levels_up: extent.map_or(0, |extent| extent.levels_up),
            siblings_before: extent.map_or(0, |extent| extent.siblings_before),
        })
    }

    /// The element of a ref, provided that it still means what it did.
    pub(crate) fn resolve(&mut self, page: &Page, number: u64) -> Result<Found, Failure> {
        let fresh = "Take a new snapshot and use its refs.";
        let meaning = match self.entries.get(&number) {
            Some(Entry::Element(meaning)) => meaning,
            Some(Entry::Fold(_)) => {
                let message = format!("@e{number} stands for folded lines, not for an element.");
                return Err(Failure::new(Code::NotFound, message, format!("Expand it with: snapshot @e{number}")));
            }
            None if number >= self.next() || number == 0 => {
                return Err(Failure::new(Code::StaleRef, format!("@e{number} is not a ref of this session."), fresh));
            }
            None => {
                return Err(Failure::new(
                    Code::StaleRef,
                    format!("@e{number} is from a page that is gone, or too old to be known."),
                    fresh,
                ));
            }
        };
        let node = page.find(meaning.key);
        if let Some(node) = node.filter(|&node| meaning.holds(page, node)) {
            return Ok(self.found_as(page, node, number));
        }

        let was = meaning.label(node.is_some_and(|node| page.row_was_reused(node, &meaning.context)));
        let now = match node {
            None if page.frame(meaning.key.doc).is_none() => "on a page that this tab does not show now".to_owned(),
            None => "which is gone from the page".to_owned(),
            Some(node) if !meaning.same_role_and_name(page, node) => {
                format!("and is now {}", titled(page.shown_role(node), &page.shown_name(node)))
            }
            Some(node) => match page.context_at(node, meaning.context.extent).label {
                label if label == meaning.context.label => "whose text has changed".to_owned(),
                label => format!("which now reads {}", quoted(&label)),
            },
        };
        let hint = match meaning.heir(page) {
            Some(heir) => {
                let heir = self.found(page, heir);
                format!("{} is now @{}.", heir.label, heir.reference)
            }
            None => match node.filter(|&node| page.is_shown(node)).map(|node| self.found(page, node)) {
                Some(same) => {
                    format!("If you mean {}, use @{}; otherwise take a new snapshot.", same.label, same.reference)
                }
                None => fresh.to_owned(),
            },
        };
        Err(Failure::new(Code::StaleRef, format!("@e{number} was {was}, {now}."), hint))
    }
}

impl Meaning {
    fn same_role_and_name(&self, page: &Page, node: usize) -> bool {
        let role = page.shown_role(node);
        // A pointer cursor or a scroll bar may come and go.
        let is_ours = |role| matches!(role, "generic" | "scrollable" | CLICKABLE);
        (role == self.role || is_ours(role) && is_ours(self.role)) && page.shown_name(node) == *self.name
    }

    fn holds(&self, page: &Page, node: usize) -> bool {
        // What is not rendered has no row to compare, and cannot take input until it has.
        if page.has(node, flag::UNRENDERED) {
            return page.kind(node) == Kind::Plain || page.role(node) == self.role;
        }
        let is_alone = !self.needs_context && !page.has_twins(node);
        self.same_role_and_name(page, node)
            && if is_alone { !page.row_was_reused(node, &self.context) } else { self.same_context(page, node) }
    }

    fn same_context(&self, page: &Page, node: usize) -> bool {
        page.digest(node, self.context.extent) == self.context.digest
    }

    /// The one element that now has this meaning.
    fn heir(&self, page: &Page) -> Option<usize> {
        let twins = page.twins(self.likeness);
        if let ([only], false) = (twins, self.needs_context) {
            return Some(*only).filter(|&only| !page.row_was_reused(only, &self.context));
        }
        let mut heirs = twins.iter().copied().filter(|&twin| self.same_context(page, twin));
        heirs.next().filter(|_| heirs.next().is_none())
    }

    fn label(&self, row_matters: bool) -> String {
        titled(self.role, &self.name)
            + &if self.needs_context || row_matters { place(&self.context) } else { String::new() }
    }
}

fn titled(role: &str, name: &str) -> String {
    if name.is_empty() { role.to_owned() } else { format!("{role} {}", quoted(&text::clip(name, 80))) }
}

fn place(context: &Context) -> String {
    match (context.label.as_str(), context.is_row) {
        ("", _) => String::new(),
        (label, true) => format!(" in row {}", quoted(label)),
        (label, false) => format!(" near {}", quoted(label)),
    }
}
