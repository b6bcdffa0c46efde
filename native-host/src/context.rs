//! What a running command uses to reach the extension.

use std::sync::{Arc, Mutex};

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::client::Link;
use crate::command::Effect;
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

    /// Runs an op of `extension/ops/`. Dropping the future cancels it.
    pub async fn call<T: DeserializeOwned>(&self, op: &str, params: &(impl Serialize + Sync)) -> Result<T> {
        self.stream(op, params, |_| Ok(())).await
    }

    /// Like `call`, and hands over each event that the op emits before its result.
    pub async fn stream<T: DeserializeOwned>(
        &self,
        op: &str,
        params: &(impl Serialize + Sync),
        mut on_event: impl FnMut(Value) -> Result<()> + Send,
    ) -> Result<T> {
        let connection = self.link.connection(&self.options).await?;
        let mut replies = connection.request(op, params, &self.scope)?;
        loop {
            // A lost connection leaves open whether the page got the input.
            let reply =
                replies.next().await.map_err(|error| Error { input_sent: self.effect == Effect::Acts, ..error })?;
            self.notes.lock().unwrap().extend(reply.notes);
            if let Some(event) = reply.event {
                on_event(event)?;
            } else if let Some(progress) = reply.progress {
                eprintln!("{}", crate::text::inert(&progress));
            } else {
                replies.finish();
                return reply.error.map_or_else(|| read_result(op, reply.result), Err);
            }
        }
    }

    /// Passes on the notes of commands that ran inside this one.
    pub fn add_notes(&self, notes: impl IntoIterator<Item = String>) {
        self.notes.lock().unwrap().extend(notes);
    }

    pub fn take_notes(&self) -> Vec<String> {
        std::mem::take(&mut self.notes.lock().unwrap())
    }
}

fn read_result<T: DeserializeOwned>(op: &str, result: Value) -> Result<T> {
    serde_json::from_value(result).map_err(|cause| {
        Error::new(Code::VersionMismatch, format!("The extension's answer to {op} makes no sense: {cause}."))
            .hint("Run `tabwire doctor`.")
    })
}
