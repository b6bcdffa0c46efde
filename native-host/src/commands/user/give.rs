//! Leaves a result to the user.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::command::{Command, Effect, Message, Spec};
use crate::context::Context;
use crate::contract::{Declaration, Op, op};
use crate::error::Result;

/// Leave a tab to the user, as a result or for them to finish. It stays open after `close`, and is no longer yours.
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TabGive {
    /// The tab's id or label; by default the current one
    id: Option<String>,
    /// What to tell them, in up to 300 characters
    #[arg(long)]
    note: Option<String>,
}

op!(TabGive = "tabGive", Navigate -> Message);

impl Command for TabGive {
    const SPEC: Spec = Spec::new("tab give", Effect::Navigates).during_dialog();
    const OPS: &[Declaration] = &[Self::OP];
    type Output = Message;

    async fn run(self, cx: &Context) -> Result<Message> {
        cx.call(&self).await
    }
}
