//! Asks for a whole task's sites at once.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::command::{Command, Effect, Output, Spec};
use crate::context::Context;
use crate::contract::{Declaration, Op, op};
use crate::error::Result;

#[derive(Clone, Copy, clap::ValueEnum, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    /// Navigate, scroll and read
    Read,
    /// Act, but the user confirms what pays, sends, deletes, publishes or changes an account
    Ask,
    /// Act without asking
    Act,
}

/// Ask the user for all the sites of a task in one question, or for more on a site. It waits up to 5 minutes.
///
/// The user may give less than you ask for, and the reply says what you have.
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Request {
    /// What the task is, in up to 300 characters
    reason: String,
    /// A host name or an address; up to 20
    #[arg(long, required = true, num_args = 1..)]
    site: Vec<String>,
    /// How far you need to go [default: ask]
    #[arg(long)]
    level: Option<Level>,
    /// Also ask to run scripts, raw CDP and routes, and to read stored values and request bodies
    #[arg(long)]
    #[serde(default)]
    scripts: bool,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct SiteAccess {
    site: String,
    level: Level,
    scripts: bool,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Granted {
    sites: Vec<SiteAccess>,
}

impl Output for Granted {
    fn text(&self) -> String {
        let line = |SiteAccess { site, level, scripts }: &SiteAccess| {
            let level = match level {
                Level::Read => "read",
                Level::Ask => "act, ask first",
                Level::Act => "act",
            };
            format!("{site}: {level}{}\n", if *scripts { "; scripts" } else { "" })
        };
        self.sites.iter().map(line).collect()
    }
}

op!(Request = "requestAccess", Navigate -> Granted);

impl Command for Request {
    const SPEC: Spec = Spec::new("request", Effect::Navigates).during_dialog();
    const OPS: &[Declaration] = &[Self::OP];
    type Output = Granted;

    async fn run(self, cx: &Context) -> Result<Granted> {
        cx.call(&self).await
    }
}
