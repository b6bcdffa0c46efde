//! What the extension can ask about a page.

use serde::{Deserialize, Serialize};

use crate::layout::{Style, lay_out};
use crate::page::{Key, Page, flag};
use crate::query::{Step, query};
use crate::refs::Refs;
use crate::snapshot::{partial_note, scope_node};
use crate::{diff, markdown, search, snapshot, table};

/// An error in the command line's terms.
#[derive(Debug, Serialize)]
pub struct Failure {
    pub code: &'static str,
    pub message: String,
    pub hint: String,
}

impl Failure {
    pub(crate) fn new(code: &'static str, message: impl Into<String>, hint: impl Into<String>) -> Failure {
        Failure { code, message: message.into(), hint: hint.into() }
    }
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Request {
    Snapshot(snapshot::Options),
    /// The page is the earlier one with its unread blocks filled in.
    Complete {},
    Search(search::Options),
    /// Against `saved` text if there is any, and otherwise against the earlier page.
    Diff {
        saved: Option<String>,
        style: Style,
        scope: Option<Key>,
        limit: usize,
    },
    Read {
        scope: Option<Key>,
        outline: bool,
    },
    Table(Key),
    Resolve(u64),
    /// Gives each element a ref; null for one that is not in the page.
    Describe(Vec<Key>),
    /// The accessible name and role, which for a clickable differ from those shown.
    Accessible(Key),
    /// Without scopes, in the whole page.
    Query {
        scopes: Option<Vec<Key>>,
        step: Step,
    },
    /// The elements that a snapshot gives refs to and that take input.
    Controls {},
}

/// The answer as JSON. `earlier` is the page that a diff compares with, or that this one completes.
pub fn answer(page: &Page, earlier: Option<&Page>, refs: &mut Refs, request: Request) -> Result<String, Failure> {
    refs.forget_oldest();
    let keys = |nodes: Vec<usize>| nodes.into_iter().map(|node| page.nodes[node].key).collect::<Vec<_>>();
    Ok(match request {
        // Showing the skim keeps the text the same, whether or not the rest had to be waited for.
        Request::Snapshot(options) => json(&match earlier.filter(|earlier| !earlier.is_whole() && page.is_whole()) {
            Some(skim) => snapshot::snapshot(skim, Some(page), refs, &options)?,
            None => snapshot::snapshot(page, None, refs, &options)?,
        }),
        Request::Complete {} => json(&earlier.map(|skimmed| refs.complete(skimmed, page))),
        Request::Search(options) => json(&search::search(page, refs, &options)?),
        Request::Diff { saved, style, scope, limit } => {
            let lines_of = |page| scope_node(page, scope).map(|root| lay_out(page, root, style)).unwrap_or_default();
            let before = match (saved, earlier) {
                (Some(text), _) => diff::earlier_text(&text),
                (None, Some(earlier)) => diff::earlier_page(earlier, refs, &lines_of(earlier)),
                (None, None) => Vec::new(),
            };
            json(&diff::changes(page, refs, &before, &lines_of(page), limit))
        }
        Request::Read { scope, outline } => {
            let write = if outline { markdown::outline } else { markdown::markdown };
            json(&(partial_note(page) + &write(page, scope_node(page, scope)?)))
        }
        Request::Table(key) => json(&table::table_at(page, scope_node(page, Some(key))?)?),
        Request::Resolve(number) => json(&refs.resolve(page, number)?),
        Request::Describe(keys) => {
            let found = keys.into_iter().map(|key| page.find(key).map(|node| refs.found(page, node)));
            json(&found.collect::<Vec<_>>())
        }
        Request::Accessible(key) => {
            let node = scope_node(page, Some(key))?;
            json(&serde_json::json!({ "role": page.role(node), "name": page.exact_name(node) }))
        }
        Request::Query { scopes, step } => {
            let scopes = scopes.map_or(vec![0], |keys| keys.into_iter().filter_map(|key| page.find(key)).collect());
            json(&keys(query(page, &scopes, &step)?))
        }
        Request::Controls {} => {
            let lines = lay_out(page, 0, Style { interactive: true, ..Style::default() });
            let takes_input = |&node: &usize| page.kind(node).is_target() || page.has(node, flag::CLICKED);
            json(&keys(lines.into_iter().flat_map(|line| line.targets).filter(takes_input).collect()))
        }
    })
}

pub(crate) fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("answers have string keys and cannot fail to serialise")
}
