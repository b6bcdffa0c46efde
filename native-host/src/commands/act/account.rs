//! The reply to an action: what was done, and what came of it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::dialog::Dialog;
use crate::command::Output;
use crate::commands::go::Arrival;
use crate::text::one_line;

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Account {
    /// What was done, as in: clicked button "Save".
    pub done: String,
    /// Snapshot lines that came (+) or went (-), under lines that say where. Absent where the page was not compared.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub changes: Option<Vec<String>>,
    /// How many more lines changed than fit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub more_changes: Option<u32>,
    /// True where the action changed nothing at all in the page.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unchanged: Option<bool>,
    /// Where the tab went.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub navigation: Option<Arrival>,
    /// The dialog that now waits for an answer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dialog: Option<Dialog>,
    /// What else the action set off.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub events: Vec<Event>,
    /// What was still under way when the wait for the page ended.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unsettled: Option<String>,
    /// After `scroll`: whether the container can go no further that way.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at_end: Option<bool>,
    /// After `download`: the file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<std::path::PathBuf>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "AccountEvent")]
pub struct Event {
    /// One of alert, tab, download, chooser, request, sent, message, look, exception, invalid, blocked, prompt and
    /// copy. More may be added.
    kind: String,
    text: String,
    /// The tab that opened.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    tab_id: Option<String>,
}

impl Output for Account {
    fn text(&self) -> String {
        let mut lines = vec![one_line(&self.done)];
        lines.extend(self.navigation.iter().map(|arrival| format!("now at {}", arrival.text())));
        lines.extend(self.events.iter().map(|event| one_line(&event.text)));
        lines.extend(self.dialog.iter().map(Dialog::text));
        lines.extend(self.changes.iter().flatten().cloned());
        if self.unchanged == Some(true) && lines.len() == 1 && self.unsettled.is_none() {
            lines.push("no change in the snapshot".to_owned());
        }
        lines.extend(self.more_changes.map(|more| format!("({more} more lines: snapshot)")));
        lines.extend(self.unsettled.iter().map(|what| format!("not settled: {}", one_line(what))));
        lines.join("\n")
    }
}
