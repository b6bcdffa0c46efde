//! Many fields in one call. Each is an action of its own, so that one that fails does not hide the others.

use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::account::Account;
use super::click::Click;
use crate::command::{Command, Effect, Output, Spec};
use crate::context::Context;
use crate::contract::{Declaration, Op, op};
use crate::error::{Code, Error, Result};
use crate::text::one_line;

const MAX_FIELDS: usize = 200;

/// Set many fields of any kind, and submit only if all hold.
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Form {
    /// By label or target: {"Name":"Ada","Tags":["a"],"Agree":true}
    #[arg(value_name = "JSON")]
    fields: Fields,
    /// What to click then
    #[arg(long, value_name = "TARGET")]
    submit: Option<String>,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[schemars(inline)]
struct Fields(Map<String, Value>);

impl FromStr for Fields {
    type Err = serde_json::Error;

    fn from_str(text: &str) -> serde_json::Result<Self> {
        serde_json::from_str(text)
    }
}

op!(struct SetField { field: String, values: Vec<String>, is_first: bool, quiet: bool } = "setField", Act -> Account);
op!(struct ChangedFields {} = "changedFields", Read -> Vec<Changed>);

/// A field that was set, and does not hold after all.
#[derive(Deserialize, JsonSchema)]
struct Changed {
    field: String,
    problem: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    fields: Vec<FieldReport>,
    /// The account of the click on --submit.
    #[serde(skip_serializing_if = "Option::is_none")]
    submitted: Option<Account>,
    #[serde(skip)]
    failure: Option<Error>,
}

#[derive(Serialize, JsonSchema)]
struct FieldReport {
    field: String,
    success: bool,
    /// What was done, or why not.
    text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    code: Option<Code>,
}

impl Output for Report {
    fn text(&self) -> String {
        let fields = self.fields.iter().map(|FieldReport { field, success, text, .. }| match success {
            true => text.clone(),
            false => one_line(&format!("failed {field:?}: {text}")),
        });
        fields.chain(self.submitted.iter().map(Account::text)).collect::<Vec<_>>().join("\n")
    }

    fn failure(&self) -> Option<Error> {
        self.failure.clone()
    }
}

impl Fields {
    /// Each field with its values as text.
    fn checked(self) -> Result<Vec<(String, Vec<String>)>> {
        if self.0.is_empty() {
            return Err(Error::usage("The form has no fields.").hint(r#"Write them as in {"Name":"Ada"}."#));
        }
        if self.0.len() > MAX_FIELDS {
            return Err(Error::new(Code::TooLarge, format!("A form takes up to {MAX_FIELDS} fields.")));
        }
        let spell = |value: &Value| match value {
            Value::String(text) => Some(text.clone()),
            Value::Bool(_) | Value::Number(_) => Some(value.to_string()),
            _ => None,
        };
        let check = |(field, value): (String, Value)| {
            let values = value.as_array().map_or(std::slice::from_ref(&value), Vec::as_slice);
            match values.iter().map(spell).collect::<Option<Vec<_>>>() {
                Some(values) if !values.is_empty() && !field.trim().is_empty() => Ok((field, values)),
                _ => Err(Error::usage(format!(
                    "The field {field:?} needs a name, and a text, number, true, false or list."
                ))),
            }
        };
        self.0.into_iter().map(check).collect()
    }
}

/// Whether the fault is one field's alone, so that the others are still worth setting.
fn is_local(code: Code) -> bool {
    use Code::*;
    matches!(
        code,
        Ambiguous
            | BadUsage
            | Covered
            | Disabled
            | NotActionable
            | NotDelivered
            | NotFound
            | NotVisible
            | StaleRef
            | ValueMismatch
    )
}

impl Command for Form {
    const SPEC: Spec = Spec::new("form", Effect::Acts);
    const OPS: &[Declaration] = &[SetField::OP, ChangedFields::OP, Click::OP];
    type Output = Report;

    async fn run(self, cx: &Context) -> Result<Report> {
        let fields = self.fields.checked()?;
        let total = fields.len();
        let mut results: Vec<(String, Result<Account>)> = Vec::new();
        let mut is_whole = true;
        for (field, values) in fields {
            let result =
                cx.call(&SetField { field: field.clone(), values, is_first: results.is_empty(), quiet: true }).await;
            is_whole = result.as_ref().map_or_else(|error| is_local(error.code), |account| account.dialog.is_none());
            results.push((field, result));
            if !is_whole {
                break;
            }
        }
        let input_sent =
            results.iter().any(|(_, result)| result.as_ref().map_or_else(|error| error.input_sent, |_| true));
        if is_whole {
            let changed = cx.call(&ChangedFields {}).await.map_err(|error| Error { input_sent, ..error })?;
            for Changed { field, problem } in changed {
                if let Some((_, result)) = results.iter_mut().find(|(name, _)| *name == field) {
                    *result = Err(Error::new(Code::ValueMismatch, problem));
                }
            }
        }
        let held = results.iter().filter(|(_, result)| result.is_ok()).count();
        let first = results.iter().find_map(|(field, result)| Some((field, result.as_ref().err()?)));
        let unsent = if self.submit.is_some() { ", so nothing was submitted" } else { "" };
        let summary = format!("{held} of {total} fields hold{unsent}.");
        let mut failure = match first {
            Some((field, error)) => {
                Some(Error { message: format!("{summary} {field:?}: {}", error.message), input_sent, ..error.clone() })
            }
            None if held < total || (!is_whole && self.submit.is_some()) => Some(Error {
                input_sent,
                ..Error::new(Code::DialogOpen, format!("{summary} A dialog waits for an answer."))
            }),
            None => None,
        };
        let mut submitted = None;
        if let (None, Some(target)) = (&failure, self.submit) {
            match cx.call(&Click::plain(target, false)).await {
                Ok(account) => submitted = Some(account),
                Err(error) => {
                    let message = format!("All fields hold, but the submit failed: {}", error.message);
                    failure = Some(Error { message, input_sent: true, ..error });
                }
            }
        }
        Ok(Report { fields: results.into_iter().map(FieldReport::from).collect(), submitted, failure })
    }
}

impl From<(String, Result<Account>)> for FieldReport {
    fn from((field, result): (String, Result<Account>)) -> Self {
        match result {
            Ok(account) => Self { field, success: true, text: account.text(), code: None },
            Err(Error { code, message, hint, .. }) => {
                let text = hint.map_or(message.clone(), |hint| format!("{message} {hint}"));
                Self { field, success: false, text, code: Some(code) }
            }
        }
    }
}
