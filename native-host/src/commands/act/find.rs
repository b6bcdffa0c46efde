//! `find`: another spelling for a target and an action on it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::account::Account;
use super::click::{Click, Dblclick, Hover};
use super::fields::{Check, Focus, Type, Uncheck};
use super::fill::FillText;
use crate::command::{Command, Effect, Output, Spec};
use crate::commands::see::{GetText, ReadProperty};
use crate::context::Context;
use crate::contract::{Declaration, Op};
use crate::error::{Error, Result};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(inline)]
enum By {
    Role,
    Text,
    Label,
    Placeholder,
    Alt,
    Title,
    Testid,
    First,
    Last,
}

#[derive(Clone, Copy, clap::ValueEnum, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(inline)]
enum Action {
    Click,
    Dblclick,
    Hover,
    Focus,
    Check,
    Uncheck,
    Fill,
    Type,
    Text,
}

#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
pub enum Outcome {
    Text { text: String },
    Account(Box<Account>),
}

impl Output for Outcome {
    fn text(&self) -> String {
        match self {
            Self::Text { text } => text.clone(),
            Self::Account(account) => account.text(),
        }
    }
}

/// Find one element by what a person sees of it, and act on it.
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Find {
    /// What to go by
    by: By,
    /// The role or text; for first and last, CSS
    value: String,
    /// What to do; text prints its text [default: click]
    action: Option<Action>,
    /// The text for fill and type
    #[arg(allow_negative_numbers = true)]
    text: Option<String>,
    /// With role: the element's name
    #[arg(long)]
    name: Option<String>,
    /// Match the whole text and its case, not just a part
    #[arg(long)]
    #[serde(default)]
    exact: bool,
    /// Leave out the lines that changed
    #[arg(long, short)]
    #[serde(default)]
    quiet: bool,
}

impl Find {
    fn target(&self) -> Result<String> {
        let value = &self.value;
        if self.name.is_some() && self.by != By::Role {
            return Err(Error::usage("--name goes only with `find role`."));
        }
        let engine = json!(self.by);
        let engine = engine.as_str().unwrap_or_default();
        Ok(match (self.by, &self.name) {
            (By::First, _) => format!("{value} >> nth=0"),
            (By::Last, _) => format!("{value} >> nth=-1"),
            (By::Role, None) => format!("role={value}"),
            (By::Role, Some(name)) => {
                format!("role={value}[name={}{}]", json!(name), if self.exact { "s" } else { "" })
            }
            // The suffix asks for a part, while the quotes keep `>>` in the text from being read as syntax.
            (by, _) => format!("{engine}={}{}", json!(value), if self.exact || by == By::Testid { "" } else { "i" }),
        })
    }
}

const FIND_OPS: &[Declaration] =
    &[Click::OP, Dblclick::OP, Hover::OP, Focus::OP, Check::OP, Uncheck::OP, FillText::OP, Type::OP, ReadProperty::OP];

impl Command for Find {
    const SPEC: Spec = Spec::new("find", Effect::Acts);
    const OPS: &[Declaration] = FIND_OPS;
    type Output = Outcome;

    async fn run(self, cx: &Context) -> Result<Outcome> {
        perform(cx, self.target()?, self.action, self.text, self.quiet).await
    }
}

/// Act on one of the elements that CSS matches.
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FindNth {
    /// Which match, from 0; -1 is the last
    #[arg(allow_negative_numbers = true)]
    index: i32,
    /// CSS
    value: String,
    /// What to do; text prints its text [default: click]
    action: Option<Action>,
    /// The text for fill and type
    #[arg(allow_negative_numbers = true)]
    text: Option<String>,
    /// Leave out the lines that changed
    #[arg(long, short)]
    #[serde(default)]
    quiet: bool,
}

impl Command for FindNth {
    const SPEC: Spec = Spec::new("find nth", Effect::Acts);
    const OPS: &[Declaration] = FIND_OPS;
    type Output = Outcome;

    async fn run(self, cx: &Context) -> Result<Outcome> {
        perform(cx, format!("{} >> nth={}", self.value, self.index), self.action, self.text, self.quiet).await
    }
}

async fn perform(
    cx: &Context,
    target: String,
    action: Option<Action>,
    text: Option<String>,
    quiet: bool,
) -> Result<Outcome> {
    let action = action.unwrap_or(Action::Click);
    if matches!(action, Action::Fill | Action::Type) != text.is_some() {
        return Err(Error::usage("The actions fill and type need a text, and no other action takes one."));
    }
    let text = text.unwrap_or_default();
    let account = match action {
        Action::Text => return Ok(Outcome::Text { text: GetText { target }.run(cx).await?.text() }),
        Action::Click => cx.call(&Click::plain(target, quiet)).await,
        Action::Dblclick => cx.call(&Dblclick { target, at: None, quiet }).await,
        Action::Hover => cx.call(&Hover { target, at: None, quiet }).await,
        Action::Focus => cx.call(&Focus { target, quiet }).await,
        Action::Check => cx.call(&Check { target, quiet }).await,
        Action::Uncheck => cx.call(&Uncheck { target, quiet }).await,
        Action::Fill => cx.call(&FillText { target, text, quiet }).await,
        Action::Type => cx.call(&Type { target, text, quiet }).await,
    };
    Ok(Outcome::Account(Box::new(account?)))
}
