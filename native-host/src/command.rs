//! What a command is: its arguments, its output and the facts that every front end needs.

use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::context::Context;
use crate::contract::Declaration;
use crate::error::{Error, Result};

/// Implemented by a command's argument struct, whose doc comments are its help.
pub trait Command: clap::Args + Serialize + DeserializeOwned + JsonSchema + Send + 'static {
    const SPEC: Spec;
    /// The ops that it may call, as in `&[Self::OP]`. The extension's contract is made from these lists.
    const OPS: &[Declaration] = &[];
    type Output: Output;

    fn run(self, cx: &Context) -> impl Future<Output = Result<Self::Output>> + Send;
}

/// A command's result. Serialised, it is the `data` of `--json`.
pub trait Output: Serialize + JsonSchema {
    /// What is printed without `--json`.
    fn text(&self) -> String;

    /// Makes the command fail although it has output, as a batch with a failed step does.
    fn failure(&self) -> Option<Error> {
        None
    }

    /// A picture that a front end may show in place.
    fn image(&self) -> Option<std::path::PathBuf> {
        None
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    /// Changes nothing in the browser.
    Reads,
    /// Moves between pages and tabs, which a read-only session may do too.
    Navigates,
    /// May change a page or an account.
    Acts,
    /// Belongs to the command line alone: it sets this machine up, or runs other commands.
    Terminal,
}

#[derive(Debug, Clone, Copy)]
pub struct Spec {
    /// Its words on the command line, as in "tab new".
    pub name: &'static str,
    pub aliases: &'static [&'static str],
    pub effect: Effect,
    /// The arguments that give it the effect `Acts`.
    pub acts_with: &'static [&'static str],
    /// Whether it runs while a page's dialog waits for an answer.
    pub during_dialog: bool,
    /// Whether it writes to stdout itself, so that nothing may be printed after it.
    pub owns_stdout: bool,
}

impl Spec {
    pub const fn new(name: &'static str, effect: Effect) -> Self {
        Self { name, aliases: &[], effect, acts_with: &[], during_dialog: false, owns_stdout: false }
    }

    pub const fn aliases(self, aliases: &'static [&'static str]) -> Self {
        Self { aliases, ..self }
    }

    pub const fn acts_with(self, acts_with: &'static [&'static str]) -> Self {
        Self { acts_with, ..self }
    }

    /// Its effect with the arguments that `argument` looks up.
    pub fn effect_with<'a>(&self, argument: impl Fn(&str) -> Option<&'a Value>) -> Effect {
        let is_given = |name: &&str| argument(name).is_some_and(|value| !value.is_null() && value != false);
        if self.acts_with.iter().any(is_given) { Effect::Acts } else { self.effect }
    }

    pub const fn during_dialog(self) -> Self {
        Self { during_dialog: true, ..self }
    }

    pub const fn owns_stdout(self) -> Self {
        Self { owns_stdout: true, ..self }
    }
}

/// The output of a command that has only a sentence to say.
#[derive(Debug, Serialize, serde::Deserialize, JsonSchema)]
pub struct Message {
    pub message: String,
}

impl Output for Message {
    fn text(&self) -> String {
        self.message.clone()
    }
}

/// The output of a command that wrote one file.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Saved {
    pub path: std::path::PathBuf,
}

impl Output for Saved {
    fn text(&self) -> String {
        format!("saved {}", self.path.display())
    }
}

impl Output for () {
    fn text(&self) -> String {
        String::new()
    }
}
