//! The one way in which every front end runs a command.

use std::sync::Arc;

use serde_json::{Value, json};

use crate::client::Link;
use crate::context::Context;
use crate::error::Error;
use crate::options::Options;
use crate::protocol::Scope;
use crate::registry::{Entry, Rendered};

/// A command with its arguments in JSON form.
pub struct Invocation {
    pub entry: &'static Entry,
    pub arguments: Value,
    pub options: Options,
}

#[derive(Debug, Default)]
pub struct Outcome {
    pub output: Rendered,
    /// What happened in the session's tabs since the last reply.
    pub notes: Vec<String>,
}

impl Outcome {
    pub fn failed(error: Error) -> Self {
        Self { output: Rendered { failure: Some(error), ..Rendered::default() }, notes: Vec::new() }
    }

    /// The object that `--json` prints.
    pub fn to_json(&self) -> Value {
        let data = &self.output.data;
        let mut envelope = match &self.output.failure {
            None => json!({ "success": true, "data": data, "error": null }),
            Some(error) => json!({
                "success": false, "data": data, "error": error.message,
                "code": error.code, "hint": error.hint, "input_sent": error.input_sent,
            }),
        };
        if !self.notes.is_empty() {
            envelope["notes"] = json!(self.notes);
        }
        envelope
    }

    pub fn note_lines(&self) -> impl Iterator<Item = String> {
        self.notes.iter().map(|note| format!("note: {}", crate::text::one_line(note)))
    }
}

/// Validates and runs a command. The extension does the rest of the pipeline: gate, lock, dialogs, deadline.
pub async fn execute(invocation: Invocation, link: &Arc<Link>) -> Outcome {
    let Invocation { entry, arguments, options } = invocation;
    if let Err(error) = options.validate() {
        return Outcome::failed(error);
    }
    let scope = Scope {
        session: options.session_name(),
        callers: options.callers(),
        command: entry.spec.name,
        during_dialog: entry.spec.during_dialog,
        read_only: options.read_only,
        allowed_domains: options.allowed_domains.clone(),
        tab: options.tab.clone(),
        timeout: options.timeout,
    };
    let cx = Context::new(options, scope, entry.spec.effect_with(|name| arguments.get(name)), Arc::clone(link));
    let output = (entry.run)(arguments, &cx).await.unwrap_or_else(|error| Outcome::failed(error).output);
    Outcome { output, notes: cx.take_notes() }
}
