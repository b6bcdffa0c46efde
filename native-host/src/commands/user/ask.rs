//! Commands that wait for the user.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::command::{Command, Effect, Message, Spec};
use crate::commands::tabs::NewTab;
use crate::context::Context;
use crate::contract::{Declaration, Op, op};
use crate::error::Result;

/// Ask the user to lend one of their tabs, which becomes the current one. It waits up to 5 minutes.
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TabRequest {
    /// Which tab you need and why, in up to 300 characters
    reason: String,
}

op!(TabRequest = "tabRequest", Navigate -> NewTab);

impl Command for TabRequest {
    const SPEC: Spec = Spec::new("tab request", Effect::Navigates).during_dialog();
    const OPS: &[Declaration] = &[Self::OP];
    type Output = NewTab;

    async fn run(self, cx: &Context) -> Result<NewTab> {
        cx.call(&self).await
    }
}

/// Ask the user to do a step, such as signing in, and wait up to 10 minutes until they press Done.
///
/// Until then the session can neither see nor touch its tabs, even after a timeout. Run it again to go on waiting.
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Handoff {
    /// What the user should do, in up to 300 characters
    reason: String,
    /// An element to highlight
    #[arg(long)]
    target: Option<String>,
    /// Also end at an address that matches
    #[arg(long, value_name = "GLOB", conflicts_with = "until_text")]
    until_url: Option<String>,
    /// Also end once this text shows
    #[arg(long, value_name = "TEXT")]
    until_text: Option<String>,
}

op!(Handoff = "handoff", Navigate -> Message);

impl Command for Handoff {
    const SPEC: Spec = Spec::new("handoff", Effect::Navigates).during_dialog();
    const OPS: &[Declaration] = &[Self::OP];
    type Output = Message;

    async fn run(self, cx: &Context) -> Result<Message> {
        cx.call(&self).await
    }
}
