//! What a running command uses to reach the extension.

use std::sync::{Arc, Mutex};

use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::client::{Link, Replies};
use crate::command::Effect;
use crate::contract::{Op, params_of};
use crate::error::{Code, Error, Result};
use crate::options::Options;
use crate::protocol::Scope;

#[derive(Clone)]
pub struct Context {
    pub options: Options,
    pub scope: Scope,
    pub link: Arc<Link>,
    effect: Effect,
    notes: Arc<Mutex<Vec<String>>>,
}

impl Context {
    pub fn new(options: Options, scope: Scope, effect: Effect, link: Arc<Link>) -> Self {
        Self { options, scope, link, effect, notes: Arc::default() }
    }

    /// Runs an op in the extension. Dropping the future cancels it.
    pub async fn call<O: Op>(&self, op: &O) -> Result<O::Result> {
        self.stream(op, |_| Ok(())).await
    }

    /// Like `call`, and hands over each event that the op emits before its result.
    pub async fn stream<O: Op>(
        &self,
        op: &O,
        mut on_event: impl FnMut(O::Event) -> Result<()> + Send,
    ) -> Result<O::Result> {
        let mut replies = self.start(op).await?;
        loop {
            // A lost connection leaves open whether the page got the input.
            let reply =
                replies.next().await.map_err(|error| Error { input_sent: self.effect == Effect::Acts, ..error })?;
            self.notes.lock().unwrap().extend(reply.notes);
            if let Some(event) = reply.event {
                on_event(read_result(O::NAME, Some(event))?)?;
            } else if let Some(progress) = reply.progress {
                crate::cli::warn(&progress);
            } else {
                replies.finish();
                return reply.error.map_or_else(|| read_result(O::NAME, reply.result), Err);
            }
        }
    }

    /// Sends an op, and leaves its replies to the caller.
    pub async fn start<O: Op>(&self, op: &O) -> Result<Replies> {
        let command = self.scope.command;
        if !crate::registry::find(command).is_some_and(|entry| entry.ops.iter().any(|listed| listed.name == O::NAME)) {
            return Err(Error::internal(format_args!("`{command}` does not list the op {} in its OPS", O::NAME)));
        }
        self.link.connection(&self.options).await?.request(O::NAME, &params_of(op)?, &self.scope)
    }

    /// Passes on the notes of commands that ran inside this one.
    pub fn add_notes(&self, notes: impl IntoIterator<Item = String>) {
        self.notes.lock().unwrap().extend(notes);
    }

    pub fn take_notes(&self) -> Vec<String> {
        std::mem::take(&mut self.notes.lock().unwrap())
    }
}

fn read_result<T: DeserializeOwned>(op: &str, result: Option<Value>) -> Result<T> {
    result.map_or_else(|| Err(serde::de::Error::custom("it is empty")), serde_json::from_value).map_err(|cause| {
        Error::new(Code::VersionMismatch, format!("The extension's answer to {op} makes no sense: {cause}."))
            .hint("Run `tabwire doctor`.")
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::protocol::Reply;

    #[test]
    fn an_empty_reply_is_no_success() {
        let read = |frame: &str| read_result::<()>("route", Reply::parse(frame.as_bytes()).unwrap().result);
        assert_eq!(read(r#"{"id":1}"#).unwrap_err().code, Code::VersionMismatch);
        assert!(read(r#"{"id":1,"result":null}"#).is_ok());
    }
}
