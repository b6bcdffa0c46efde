//! `set credentials`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::set::within;
use crate::command::{Command, Effect, Message, Spec};
use crate::context::Context;
use crate::contract::{Declaration, Op, op};
use crate::error::Result;

/// Answer an HTTP sign-in prompt in this tab.
///
/// They go to the first server that asks for them as the tab's own page, and to no other.
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SetCredentials {
    /// The user's name
    username: String,
    /// The password
    #[arg(allow_hyphen_values = true)]
    password: String,
}

op!(SetCredentials = "setCredentials", Act -> ());

impl Command for SetCredentials {
    const SPEC: Spec = Spec::new("set credentials", Effect::Acts).aliases(&["set auth"]);
    const OPS: &[Declaration] = &[Self::OP];
    type Output = Message;

    async fn run(self, cx: &Context) -> Result<Message> {
        within("The length of the name and password", self.username.len() + self.password.len(), 0..=8192)?;
        cx.call(&self).await?;
        Ok(Message { message: "the next HTTP sign-in gets these credentials".to_owned() })
    }
}
