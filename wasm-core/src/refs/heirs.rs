//! Passes a ref on to the element that a page has drawn anew in the place of the old one.

use std::cell::OnceCell;

use foldhash::HashMap;

use super::{Entry, Meaning, Refs};
use crate::context::steady;
use crate::marks::{self, Sort};
use crate::meaning::Extent;
use crate::page::{Key, Page};
use crate::role::Kind;
use crate::text::Digest;

/// Past this many candidates, nothing singles an heir out.
const CANDIDATE_LIMIT: usize = 50;
const MARK_LIMIT: usize = 120;

impl Page {
    /// Equal for elements at the same address, at the end of the same path of tags and named containers.
    pub(super) fn place(&self, node: usize) -> Digest {
        let mut paths = self.paths.borrow_mut();
        let unknown: Vec<usize> = self.ancestors(node).take_while(|above| !paths.contains_key(above)).collect();
        let known = self.nodes[unknown.last().copied().unwrap_or(node)].parent;
        let mut path = paths.get(&known).copied().unwrap_or(Digest::EMPTY);
        for above in unknown.into_iter().rev() {
            path = path.with(self.tag(above));
            if self.kind(above) == Kind::Container {
                path = path.with(self.name(above));
            }
            paths.insert(above, path);
        }
        path.with(self.frame(self.nodes[node].key.doc).map_or("", |frame| &frame.url))
    }

    /// The words of the last heading before it.
    pub(super) fn section(&self, node: usize) -> u32 {
        let is_heading = |&node: &usize| self.kind(node) == Kind::Heading && self.is_shown(node);
        let list = || (0..self.nodes.len()).filter(is_heading).map(|heading| (heading, OnceCell::new())).collect();
        let headings = self.headings.get_or_init(list);
        let digest = |name| marks::without_counters(name).unwrap_or_else(|| marks::digest(name));
        let last = headings[..headings.partition_point(|&(heading, _)| heading < node)].last();
        last.map_or(0, |(heading, words)| *words.get_or_init(|| digest(self.name(*heading))))
    }
}

/// A page's twins by the marks of their rows, so that a whole list that was drawn anew takes linear time.
#[derive(Default)]
pub(super) struct Candidates(HashMap<(u64, Extent), HashMap<u32, Vec<usize>>>);

impl Candidates {
    fn of<'a>(&'a mut self, page: &'a Page, meaning: &Meaning) -> &'a [usize] {
        let (twins, context) = (page.twins(meaning.likeness), &meaning.context);
        if twins.len() <= CANDIDATE_LIMIT {
            return twins;
        }
        let by_mark = self.0.entry((meaning.likeness, context.extent)).or_insert_with(|| {
            let mut by_mark: HashMap<u32, Vec<usize>> = HashMap::default();
            for &twin in twins {
                for mark in page.marks(twin, context.extent, MARK_LIMIT) {
                    let holders = by_mark.entry(mark.digest).or_default();
                    holders.extend(Some(twin).filter(|twin| holders.last() != Some(twin)));
                }
            }
            by_mark
        });
        let holders = context.key.iter().map(|mark| by_mark.get(&mark.digest).map_or(&[][..], Vec::as_slice));
        holders.min_by_key(|holders| holders.len()).filter(|holders| holders.len() <= CANDIDATE_LIMIT).unwrap_or(&[])
    }
}

impl Meaning {
    /// The one element that now has this meaning beyond doubt.
    pub(super) fn heir(&self, page: &Page, candidates: &mut Candidates) -> Option<usize> {
        let context = &self.context;
        let has_key = context.is_listed && !context.key.is_empty();
        let is_heir = |&node: &usize| {
            let marks = page.marks(node, context.extent, MARK_LIMIT);
            // Typing excuses a lost value only in the element that was typed in.
            let reads_alike = match has_key {
                true => context.key.iter().all(|own| marks.iter().any(|mark| mark.digest == own.digest)),
                false => steady(&marks).starts_with(&context.known) && page.section(node) == self.section,
            };
            page.nodes[node].key.doc == self.key.doc
                && reads_alike
                && self.has_role_and_name(page, node)
                && page.place(node) == self.place
        };
        let mut heirs = candidates.of(page, self).iter().copied().filter(is_heir);
        let heir = heirs.next().filter(|_| !context.is_alike && heirs.next().is_none())?;
        // A name may be shared by a row that was not drawn then, which its other marks give away.
        let now = steady(&page.marks(heir, context.extent, MARK_LIMIT));
        let lost = context.known.iter().filter(|digest| !now.contains(digest)).count();
        (lost <= 1 && (lost == 0 || self.keeps_serials(page, heir))).then_some(heir)
    }

    fn keeps_serials(&self, page: &Page, heir: usize) -> bool {
        let marks = page.marks(heir, self.context.extent, self.context.known.len());
        marks.iter().all(|mark| mark.sort != Sort::Serial || self.context.known.contains(&mark.digest))
    }

    fn is_newer(&self, key: Key) -> bool {
        key.doc == self.key.doc && key.id > self.newest
    }
}

impl Refs {
    /// Moves each ref whose element has gone to its heir. One that is seen to have none gets none later.
    pub(crate) fn follow(&mut self, page: &Page) {
        if std::mem::replace(&mut self.followed, page.serial) == page.serial {
            return;
        }
        let mut candidates = Candidates::default();
        for (&number, entry) in &mut self.entries {
            let Entry::Element(meaning) = entry else { continue };
            if page.frame(meaning.key.doc).is_none() {
                continue;
            }
            if page.find(meaning.key).is_some() {
                meaning.was_missed = false;
                continue;
            }
            let is_current = !meaning.was_missed && self.latest.get(&meaning.key) == Some(&number);
            let heir = is_current.then(|| meaning.heir(page, &mut candidates)).flatten();
            match heir.map(|heir| page.nodes[heir].key).filter(|&key| meaning.is_newer(key)) {
                Some(key) => {
                    self.latest.remove(&meaning.key);
                    self.latest.entry(key).or_insert(number);
                    (meaning.key, meaning.newest) = (key, page.index().newest(key.doc));
                }
                None => meaning.was_missed = true,
            }
        }
    }

    /// The ref's element or what was drawn in its place, whatever that now counts or holds.
    pub(crate) fn occupant(&self, page: &Page, number: u64) -> Option<usize> {
        let meaning = self.meaning(number)?;
        let first_words = |name: &str| {
            let mut words = None;
            marks::cut(name, |sort, mark| {
                words = (sort == Sort::Words).then(|| marks::digest(mark));
                words.is_none()
            });
            words
        };
        let is_in_row = |node| !meaning.needs_context || page.is_in(node, &meaning.context);
        let stands_in = |&node: &usize| {
            !page.is_text(node)
                && meaning.is_newer(page.nodes[node].key)
                && page.shown_role(node) == meaning.role
                && page.place(node) == meaning.place
                && first_words(&page.shown_name(node)) == first_words(&meaning.name)
                && is_in_row(node)
        };
        match page.find(meaning.key) {
            Some(node) => Some(node).filter(|&node| is_in_row(node)),
            None => (1..page.nodes.len()).find(stands_in),
        }
    }
}
