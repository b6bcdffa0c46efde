//! A page's confirm, prompt and beforeunload dialogs.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::action;
use crate::command::{Command, Effect, Output, Spec};
use crate::context::Context;
use crate::contract::{Declaration, Op, op};
use crate::error::Result;
use crate::text::one_line;

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Dialog {
    /// alert, confirm, prompt or beforeunload
    r#type: String,
    message: String,
    /// The answer that a prompt proposes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    default_prompt: Option<String>,
}

impl Dialog {
    pub fn text(&self) -> String {
        let quoted = |text: &str| serde_json::Value::from(one_line(text));
        let message = quoted(&self.message);
        match (self.r#type.as_str(), &self.default_prompt) {
            ("beforeunload", _) => "the page asks whether to leave it: dialog accept, or dialog dismiss".to_owned(),
            ("prompt", proposal) => {
                let proposal = proposal.as_ref().map(|text| format!(" (proposes {})", quoted(text)));
                format!(
                    "prompt {message}{} is open: dialog accept TEXT, or dialog dismiss",
                    proposal.unwrap_or_default()
                )
            }
            (kind, _) => format!("{kind} {message} is open: dialog accept, or dialog dismiss"),
        }
    }
}

action! {
    /// Answer the page's dialog with OK.
    Accept {
        /// The answer to a prompt [default: what it proposes]
        #[arg(allow_negative_numbers = true)]
        text: Option<String>,
    } => "dialogAccept", Spec::new("dialog accept", Effect::Acts).during_dialog()
}

action! {
    /// Answer the page's dialog with Cancel.
    Dismiss {} => "dialogDismiss", Spec::new("dialog dismiss", Effect::Navigates).during_dialog()
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct DialogStatus {
    has_dialog: bool,
    #[serde(flatten)]
    dialog: Option<Dialog>,
}

impl Output for DialogStatus {
    fn text(&self) -> String {
        self.dialog.as_ref().map_or_else(|| "no dialog is open".to_owned(), Dialog::text)
    }
}

/// Tell whether a dialog waits for an answer.
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Status {}

op!(Status = "dialogStatus", Read -> DialogStatus);

impl Command for Status {
    const SPEC: Spec = Spec::new("dialog status", Effect::Reads).during_dialog();
    const OPS: &[Declaration] = &[Self::OP];
    type Output = DialogStatus;

    async fn run(self, cx: &Context) -> Result<DialogStatus> {
        cx.call(&self).await
    }
}
