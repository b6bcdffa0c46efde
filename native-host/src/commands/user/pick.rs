//! Has the user point at an element.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::command::{Command, Effect, Output, Spec};
use crate::context::Context;
use crate::contract::{Declaration, Op, op};
use crate::error::Result;

/// Ask the user to point at an element of the current tab, and print its ref. It waits up to 5 minutes.
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Pick {
    /// What they should point at, in up to 300 characters
    reason: String,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Picked {
    r#ref: String,
    /// Its role and name.
    label: String,
}

impl Output for Picked {
    fn text(&self) -> String {
        format!("{} [ref={}]", self.label, self.r#ref)
    }
}

op!(Pick = "pick", Read -> Picked);

impl Command for Pick {
    const SPEC: Spec = Spec::new("pick", Effect::Reads);
    const OPS: &[Declaration] = &[Self::OP];
    type Output = Picked;

    async fn run(self, cx: &Context) -> Result<Picked> {
        cx.call(&self).await
    }
}
