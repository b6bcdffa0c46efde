//! What the extension can ask about a page.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::failure::Failure;
use crate::layout::{Style, lay_out};
use crate::page::{Key, Page, flag};
use crate::query::{Step, query};
use crate::refs::{Found, Refs};
use crate::similar_targets::similar_targets;
use crate::snapshot::scope_node;
use crate::{account, diff, markdown, partial, search, snapshot, table, unseen};

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase", deny_unknown_fields)]
pub enum Request {
    Snapshot(snapshot::Options),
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
        #[serde(default)]
        unseen: bool,
    },
    /// What an action changed since the earlier page.
    Account(account::Options),
    Table(Key),
    /// For each element that holds unseen prose, its text without that.
    SeenText(Vec<Key>),
    /// The element of a ref or what was drawn in its place, even if the ref is stale.
    Occupant(u64),
    /// What a target that matched nothing may have meant.
    Similar {
        words: String,
        role: Option<String>,
    },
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

/// What each request is answered with. Only the content is sent: the names pair the extension's types.
#[derive(Serialize, JsonSchema)]
#[serde(untagged, rename_all = "camelCase")]
#[schemars(!untagged)]
pub enum Answer {
    Snapshot(snapshot::Snapshot),
    Search(search::Matches),
    Diff(diff::Changes),
    Read {
        markdown: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        partial: Option<String>,
    },
    Account(account::Account),
    /// None where only a reading with boxes could tell.
    Table(Option<table::Found>),
    SeenText(Vec<Option<String>>),
    Occupant(Option<Key>),
    Similar(Vec<Found>),
    Resolve(Found),
    Describe(Vec<Option<Found>>),
    Accessible {
        role: &'static str,
        name: String,
    },
    Query(Vec<Key>),
    Controls(Vec<Key>),
}

/// The answer as JSON. `earlier` is the page that a diff compares with.
pub fn answer(page: &Page, earlier: Option<&Page>, refs: &mut Refs, request: Request) -> Result<String, Failure> {
    refs.forget_oldest();
    // A page of gathered rows has only those.
    if !matches!(request, Request::Table(_)) {
        refs.follow(page);
    }
    let keys = |nodes: Vec<usize>| nodes.into_iter().map(|node| page.nodes[node].key).collect::<Vec<_>>();
    let answer = match request {
        Request::Snapshot(options) => Answer::Snapshot(snapshot::snapshot(page, refs, &options)?),
        Request::Search(options) => Answer::Search(search::search(page, refs, &options)?),
        Request::Diff { saved, style, scope, limit } => {
            let lines_of = |page| scope_node(page, scope).map(|root| lay_out(page, root, style)).unwrap_or_default();
            let earlier = earlier.filter(|_| saved.is_none());
            let (lines, earlier_lines) = (lines_of(page), earlier.map(lines_of).unwrap_or_default());
            let before = saved.map_or_else(|| diff::earlier_page(&earlier_lines), |text| diff::earlier_text(&text));
            let mut edits = diff::aligned(&before, &lines);
            if let Some(earlier) = earlier {
                diff::relist_controls(earlier, &earlier_lines, page, &lines, refs, &mut edits);
            }
            Answer::Diff(diff::print(page, refs, &before, &lines, &edits, limit))
        }
        Request::Account(options) => Answer::Account(account::account(page, earlier.unwrap_or(page), refs, &options)),
        Request::Read { scope, outline, unseen } => {
            let root = scope_node(page, scope)?;
            let partial = page.partial(root);
            let notes = partial::note(partial.as_deref())
                + &if unseen || outline { String::new() } else { unseen::note(page, root) };
            let text = if outline { markdown::outline(page, root) } else { markdown::markdown(page, root, unseen) };
            Answer::Read { markdown: if notes.is_empty() { text } else { format!("{notes}\n{text}") }, partial }
        }
        Request::Table(key) => Answer::Table(table::table_at(page, scope_node(page, Some(key))?)?),
        Request::SeenText(keys) => {
            Answer::SeenText(keys.into_iter().map(|key| unseen::seen_text(page, page.find(key)?)).collect())
        }
        Request::Occupant(number) => Answer::Occupant(refs.occupant(page, number).map(|node| page.nodes[node].key)),
        Request::Similar { words, role } => {
            let similar = similar_targets(page, &words, role.as_deref());
            Answer::Similar(similar.into_iter().map(|node| refs.found(page, node)).collect())
        }
        Request::Resolve(number) => Answer::Resolve(refs.resolve(page, number)?),
        Request::Describe(keys) => {
            let found = keys.into_iter().map(|key| page.find(key).map(|node| refs.found(page, node)));
            Answer::Describe(found.collect())
        }
        Request::Accessible(key) => {
            let node = scope_node(page, Some(key))?;
            Answer::Accessible { role: page.role(node), name: page.exact_name(node) }
        }
        Request::Query { scopes, step } => {
            let scopes = scopes.map_or(vec![0], |keys| keys.into_iter().filter_map(|key| page.find(key)).collect());
            Answer::Query(keys(query(page, &scopes, &step)?))
        }
        Request::Controls {} => {
            let lines = lay_out(page, 0, Style { interactive: true, ..Style::default() });
            let takes_input = |&node: &usize| page.kind(node).is_target() || page.has(node, flag::CLICKED);
            Answer::Controls(keys(lines.into_iter().flat_map(|line| line.targets).filter(takes_input).collect()))
        }
    };
    Ok(json(&answer))
}

pub(crate) fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("answers have string keys and cannot fail to serialise")
}
