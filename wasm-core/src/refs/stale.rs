//! Says why a ref is stale, and what to use instead.

use super::heirs::Candidates;
use super::{Entry, Found, Refs};
use crate::context::Context;
use crate::failure::{Code, Failure};
use crate::page::Page;
use crate::text::{self, quoted};

const START_OVER: &str = "Take a new snapshot and use its refs.";

impl Refs {
    /// The element of a ref, provided that it still means what it did.
    pub(crate) fn resolve(&mut self, page: &Page, number: u64) -> Result<Found, Failure> {
        let stale = |why: &str| Failure::new(Code::StaleRef, format!("e{number} {why}."), START_OVER);
        let meaning = match self.entries.get(&number) {
            Some(Entry::Element(meaning)) => meaning,
            Some(Entry::Fold(_)) => {
                let message = format!("e{number} stands for folded lines, not for an element.");
                return Err(Failure::new(Code::NotFound, message, format!("Expand it with: snapshot e{number}")));
            }
            None if number >= self.next() || number == 0 => return Err(stale("is not a ref of this session")),
            None => return Err(stale("is from a page that is gone, or too old to be known")),
        };
        let node = page.find(meaning.key);
        if let Some(node) = node.filter(|&node| meaning.holds(page, node)) {
            return Ok(self.found_as(page, node, number));
        }

        let renamed = node.filter(|&node| !meaning.has_role_and_name(page, node));
        let row_matters = meaning.needs_context || node.is_some() && renamed.is_none();
        let was = titled(&meaning.role, &meaning.name)
            + &if row_matters && !meaning.is_own_row { place(&meaning.context) } else { String::new() };
        let now = match node {
            None if page.frame(meaning.key.doc).is_none() => "on a page that this tab does not show now".to_owned(),
            None => "which is gone from the page".to_owned(),
            Some(node) if renamed.is_some() || meaning.is_own_row => {
                format!("and is now {}", titled(page.shown_role(node), &page.shown_name(node)))
            }
            Some(node) => match &page.context(node).label {
                label if *label == meaning.context.label || label.is_empty() => "whose text has changed".to_owned(),
                label => format!("which now reads {}", quoted(label)),
            },
        };
        // Only a key can show that an element which was there all along has taken this one's meaning over.
        let has_key = meaning.context.is_listed && !meaning.context.key.is_empty();
        let heir = meaning.heir(page, &mut Candidates::default()).filter(|_| has_key);
        let hint = match (heir, node.filter(|&node| page.is_shown(node))) {
            (Some(heir), _) => {
                let heir = self.found(page, heir);
                format!("{} is now {}.", heir.label, heir.reference)
            }
            (None, Some(same)) => {
                let same = self.found(page, same);
                format!("If you mean {}, use {}; otherwise take a new snapshot.", same.label, same.reference)
            }
            (None, None) => START_OVER.to_owned(),
        };
        Err(Failure::new(Code::StaleRef, format!("e{number} was {was}, {now}."), hint))
    }
}

fn titled(role: &str, name: &str) -> String {
    if name.is_empty() { role.to_owned() } else { format!("{role} {}", quoted(&text::clip(name, 80))) }
}

pub(super) fn place(context: &Context) -> String {
    match (context.label.as_str(), context.is_row) {
        ("", _) => String::new(),
        (label, true) => format!(" in row {}", quoted(label)),
        (label, false) => format!(" near {}", quoted(label)),
    }
}
