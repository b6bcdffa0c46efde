//! `search`.

use std::collections::HashMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::command::{Command, Effect, Output, Spec};
use crate::context::Context;
use crate::contract::{Declaration, Op, op};
use crate::error::{Error, Result};

const MAX_TEXT: usize = 1000;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Matches {
    /// The matching lines, each under its heading or table header.
    matches: String,
    /// How many lines match.
    count: u64,
    /// How many of them fit the budget.
    shown: u64,
    #[schemars(with = "HashMap<String, tabwire_core::ListedRef>")]
    refs: Map<String, Value>,
    /// What the page may hold beyond this. Absent where the read is whole.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    partial: Option<String>,
}

impl Output for Matches {
    fn text(&self) -> String {
        self.matches.clone()
    }
}

/// Find text anywhere in the page, folded or not, and show it in context with its refs. Case does not matter.
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Search {
    /// The words to find
    text: String,
    /// Take the text as a regular expression
    #[arg(long)]
    #[serde(default)]
    regex: bool,
    /// The most bytes to print [default: 12288]
    #[arg(long, value_name = "BYTES")]
    budget: Option<u32>,
}

op!(struct FindText { text: String, regex: bool, budget: u32 } = "search", Read -> Matches);

impl Command for Search {
    const SPEC: Spec = Spec::new("search", Effect::Reads);
    const OPS: &[Declaration] = &[FindText::OP];
    type Output = Matches;

    async fn run(self, cx: &Context) -> Result<Matches> {
        if self.text.trim().is_empty() || self.text.len() > MAX_TEXT {
            return Err(Error::usage(format!("The text to search for must have 1 to {MAX_TEXT} bytes.")));
        }
        let budget = super::text_budget(self.budget)?;
        cx.call(&FindText { text: self.text, regex: self.regex, budget }).await
    }
}
