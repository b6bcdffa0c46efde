//! `highlight`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::command::{Command, Effect, Message, Spec};
use crate::context::Context;
use crate::contract::{Declaration, Op, op};
use crate::error::Result;

/// Scroll to an element and outline it for 3 s, for the user or a screenshot.
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Highlight {
    /// A ref, CSS, xpath=… or text=…
    target: String,
}

op!(Highlight = "highlight", Navigate -> Message);

impl Command for Highlight {
    const SPEC: Spec = Spec::new("highlight", Effect::Navigates);
    const OPS: &[Declaration] = &[Self::OP];
    type Output = Message;

    async fn run(self, cx: &Context) -> Result<Message> {
        cx.call(&self).await
    }
}
