//! Setting the value of a field, an editor or another widget.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::account::Account;
use crate::command::{Command, Effect, Spec};
use crate::context::Context;
use crate::contract::{Declaration, Op, op};
use crate::error::{Error, Result};

/// Set a field, editor, date, slider or grid cell, and read it back.
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Fill {
    /// A ref, CSS, xpath=… or text=…
    target: String,
    /// The new content; "" clears it. Dates are 2031-12-24, times 18:30, colours #rrggbb
    #[arg(allow_negative_numbers = true)]
    text: Option<String>,
    /// Read the content from stdin, exactly as it is
    #[arg(long, conflicts_with = "text")]
    #[serde(default)]
    stdin: bool,
    /// The user types it, unseen by you, under this label
    #[arg(long, value_name = "LABEL")]
    ask: Option<String>,
    /// A name from `secrets`; you never see its value
    #[arg(long, value_name = "NAME")]
    secret: Option<String>,
    /// Leave out the lines that changed
    #[arg(long, short)]
    #[serde(default)]
    quiet: bool,
}

op!(pub struct FillText { pub target: String, pub text: String, pub quiet: bool } = "fill", Act -> Account);
op!(struct FillSecret { target: String, ask: Option<String>, secret: Option<String>, quiet: bool } = "fillSecret", Act -> Account);

impl Command for Fill {
    const SPEC: Spec = Spec::new("fill", Effect::Acts);
    const OPS: &[Declaration] = &[FillText::OP, FillSecret::OP];
    type Output = Account;

    async fn run(self, cx: &Context) -> Result<Account> {
        let sources = [self.text.is_some() || self.stdin, self.ask.is_some(), self.secret.is_some()];
        if sources.into_iter().filter(|given| *given).count() > 1 {
            return Err(Error::usage("Give only one of a text, --ask and --secret."));
        }
        if self.ask.is_some() || self.secret.is_some() {
            let Self { target, ask, secret, quiet, .. } = self;
            return cx.call(&FillSecret { target, ask, secret, quiet }).await;
        }
        let text = match self.text {
            Some(text) => text,
            None if self.stdin && cx.options.lends_stdin => piped()?,
            None => {
                return Err(Error::usage("There is no text to fill in.")
                    .hint("Give it as an argument or, on the command line, with --stdin."));
            }
        };
        cx.call(&FillText { target: self.target, text, quiet: self.quiet }).await
    }
}

/// An empty pipe mostly means that the command before it failed, so it clears nothing.
fn piped() -> Result<String> {
    let empty = || Error::usage("There is nothing on stdin.").hint("To clear the field, fill it with \"\".");
    Some(crate::files::read_text(None)?).filter(|text| !text.is_empty()).ok_or_else(empty)
}
