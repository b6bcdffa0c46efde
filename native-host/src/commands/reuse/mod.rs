//! `steps` and `teach`: a task that was done once, as a script that does it again.

pub mod arguments;
mod checks;
mod recording;
mod script;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::arguments::Arguments;
use self::recording::Recording;
use crate::command::{Command, Effect, Output, Spec};
use crate::context::Context;
use crate::contract::{Declaration, Op, op};
use crate::error::{Code, Error, Result};
use crate::registry::{Entry, entry};

pub fn entries() -> Vec<Entry> {
    vec![entry::<Steps>(), entry::<Teach>()]
}

#[derive(Serialize, JsonSchema)]
pub struct Script {
    /// For `run`.
    script: String,
    /// How many steps were recorded.
    steps: usize,
}

impl Output for Script {
    fn text(&self) -> String {
        self.script.clone()
    }
}

fn script_of(Recording { steps, dropped }: Recording, arguments: &Arguments) -> Result<Script> {
    if dropped > 0 {
        return Err(Error::new(Code::TooLarge, format!("The first {dropped} steps were too many to keep."))
            .hint("Run `steps --clear`, and then do just the task."));
    }
    if steps.is_empty() {
        return Err(Error::new(Code::NotFound, "No step has been recorded.").hint("Do the task once, or use `teach`."));
    }
    Ok(Script { script: script::write(&steps, arguments)?, steps: steps.len() })
}

/// Print what the session has done as a script for `run`.
///
/// It has locators by role, name and row, and a check of each step's outcome. Reads and failed steps are left out.
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Steps {
    /// Write args.NAME wherever the steps have this value
    #[arg(long, value_name = "NAME=VALUE")]
    #[serde(default, deserialize_with = "arguments::pairs")]
    arg: Vec<String>,
    /// Forget the steps so far instead, as before the task itself
    #[arg(long, conflicts_with = "arg")]
    #[serde(default)]
    clear: bool,
}

op!(struct Recorded { clear: bool } = "steps", Manage -> Recording);

impl Command for Steps {
    const SPEC: Spec = Spec::new("steps", Effect::Reads).during_dialog();
    const OPS: &[Declaration] = &[Recorded::OP];
    type Output = Script;

    async fn run(self, cx: &Context) -> Result<Script> {
        Arguments::new(&self.arg)?;
        let recording = cx.call(&Recorded { clear: self.clear }).await?;
        if self.clear {
            return Ok(Script { script: "// The steps so far are forgotten.".to_owned(), steps: 0 });
        }
        script_of(recording, &Arguments::new(&self.arg)?)
    }
}

/// Ask the user to show a task in the tab, and print it as a script for `run`.
///
/// What they do between Start and Done replaces the session's steps, so `steps --arg` then makes its values
/// arguments. What they type into a secret field is never recorded.
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Teach {
    /// What the user is asked to show
    reason: String,
}

op!(Teach = "teach", Read -> Recording);

impl Command for Teach {
    const SPEC: Spec = Spec::new("teach", Effect::Reads);
    const OPS: &[Declaration] = &[Self::OP];
    type Output = Script;

    async fn run(self, cx: &Context) -> Result<Script> {
        let recording = cx.call(&self).await?;
        if recording.steps.is_empty() {
            return Err(Error::new(Code::NotFound, "The user did nothing in the tab between Start and Done.")
                .hint("Only the session's current tab is recorded."));
        }
        script_of(recording, &Arguments::new(&[])?)
    }
}
