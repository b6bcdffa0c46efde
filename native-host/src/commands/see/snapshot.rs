//! `snapshot`.

use std::collections::HashMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::command::{Command, Effect, Output, Spec};
use crate::context::Context;
use crate::contract::{Declaration, Op, op};
use crate::error::{Error, Result};

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Snapshotted {
    snapshot: String,
    /// Each ref that the text shows.
    #[schemars(with = "HashMap<String, tabwire_core::ListedRef>")]
    refs: Map<String, Value>,
    /// How many lines were folded to keep within the budget or depth.
    folded: u64,
    /// What the page may hold beyond this. Absent where the read is whole.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    partial: Option<String>,
}

impl Output for Snapshotted {
    fn text(&self) -> String {
        self.snapshot.clone()
    }
}

/// Show the page as short text, with a ref for each thing that can be acted on.
///
/// A page that does not fit the budget shows what is on screen and an outline of the rest. Each folded part has a ref
/// to expand it with.
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Snapshot {
    /// Only this element, or the lines that this ref folded
    target: Option<String>,
    /// Only controls, with the headings and containers that place them
    #[arg(short, long)]
    #[serde(default)]
    interactive: bool,
    /// Show where links go
    #[arg(short, long)]
    #[serde(default)]
    urls: bool,
    /// Leave out images, and containers that have no name
    #[arg(short, long)]
    #[serde(default)]
    compact: bool,
    /// Show where each thing is, as x, y, width and height in the viewport, and every shape of a drawing
    #[arg(long)]
    #[serde(default)]
    boxes: bool,
    /// Also the text that no person can see
    #[arg(long)]
    #[serde(default)]
    unseen: bool,
    /// Fold lines that are indented more than this many levels
    #[arg(short, long, value_name = "N")]
    depth: Option<u32>,
    /// Only the element that this CSS matches
    #[arg(short, long, value_name = "CSS")]
    selector: Option<String>,
    /// The whole page, however long
    #[arg(long)]
    #[serde(default)]
    full: bool,
    /// The most bytes to print [default: 12288]
    #[arg(long, value_name = "BYTES")]
    budget: Option<u32>,
}

op! {
    struct TakeSnapshot {
        target: Option<String>,
        interactive: bool,
        urls: bool,
        compact: bool,
        boxes: bool,
        unseen: bool,
        depth: Option<u32>,
        budget: Option<u32>,
        list_refs: bool,
    } = "snapshot", Read -> Snapshotted
}

impl Command for Snapshot {
    const SPEC: Spec = Spec::new("snapshot", Effect::Reads);
    const OPS: &[Declaration] = &[TakeSnapshot::OP];
    type Output = Snapshotted;

    async fn run(self, cx: &Context) -> Result<Snapshotted> {
        if self.target.is_some() && self.selector.is_some() {
            return Err(Error::usage("A snapshot takes a target or a selector, not both."));
        }
        if self.full && self.budget.is_some() {
            return Err(Error::usage("A full snapshot has no budget.").hint("Leave out --full or --budget."));
        }
        let budget = if self.full { None } else { Some(super::text_budget(self.budget)?) };
        // The list of refs is as long again as the text, and a plain command line prints only the text.
        let list_refs = cx.options.json || !cx.options.lends_stdin;
        let Self { interactive, urls, compact, boxes, unseen, depth, .. } = self;
        let target = self.target.or(self.selector);
        cx.call(&TakeSnapshot { target, interactive, urls, compact, boxes, unseen, depth, budget, list_refs }).await
    }
}
