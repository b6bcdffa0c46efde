//! What the extension keeps of each step that a session or its user took.

use std::collections::HashMap;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Recording {
    pub steps: Vec<RecordedStep>,
    /// How many of the oldest steps did not fit.
    pub dropped: usize,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct RecordedStep {
    pub op: String,
    pub params: Map<String, Value>,
    pub tab_id: String,
    /// The tab's address before the step.
    pub url: String,
    /// For each target among the parameters.
    pub locators: HashMap<String, LastingLocator>,
    /// Why the step cannot be done again.
    pub obstacle: Option<String>,
    pub outcome: StepOutcome,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct LastingLocator {
    /// Each looks within the one before.
    pub finders: Vec<Finder>,
    pub row_texts: Vec<String>,
    /// Those of them that no other row has.
    pub row_keys: Vec<String>,
    pub needs_row: bool,
    /// Which of the matches it was, where nothing else tells them apart.
    pub nth: Option<u32>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Finder {
    Role { role: String, name: Option<String> },
    Text { text: String },
    Target { target: String },
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct StepOutcome {
    /// Where the tab went.
    pub url: Option<String>,
    /// The first request that changed something on the page's own server.
    pub sent: Option<SentRequest>,
    /// The role of the dialog that opened.
    pub opens: Option<String>,
    pub notices: Vec<String>,
    /// What is new in the target's row.
    pub row_texts: Vec<String>,
    pub opened_tab: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
pub struct SentRequest {
    pub method: String,
    pub url: String,
}
