//! `network route`, `network unroute` and `network har`.

use std::path::PathBuf;

use base64::Engine;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::report::{Progress, count};
use super::set::within;
use crate::command::{Command, Effect, Message, Output, Spec};
use crate::context::Context;
use crate::contract::{Declaration, Op, op};
use crate::error::{Error, Result};
use crate::files::OutputFile;

/// Answer or block the tab's requests that match a pattern. The newest route that matches wins.
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct NetworkRoute {
    /// A part of the URL, or a glob for all of it: ** matches anything, * anything but a slash
    url: String,
    /// Block the requests
    #[arg(long)]
    #[serde(default)]
    abort: bool,
    /// Answer with this text
    #[arg(long, value_name = "JSON", allow_hyphen_values = true)]
    body: Option<String>,
    /// Answer with this HTTP status [default: 200]
    #[arg(long)]
    status: Option<u16>,
    /// The answer's type [default: application/json for JSON, else text/plain]
    #[arg(long, value_name = "TYPE")]
    content_type: Option<String>,
    /// Only these resource types, as in script,image
    #[arg(long, value_name = "LIST", alias = "resource-types")]
    resource_type: Option<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct RouteAnswer {
    status: u16,
    content_type: String,
    base64: String,
}

op!(struct AddRoute { url: String, types: Option<Vec<String>>, answer: Option<RouteAnswer> } = "route", Act + Scripts -> ());

impl Command for NetworkRoute {
    const SPEC: Spec = Spec::new("network route", Effect::Acts);
    const OPS: &[Declaration] = &[AddRoute::OP];
    type Output = Message;

    async fn run(self, cx: &Context) -> Result<Message> {
        within("The pattern's length", self.url.len(), 1..=2000)?;
        if self.abort == (self.body.is_some() || self.status.is_some() || self.content_type.is_some()) {
            return Err(Error::usage("A route either blocks or answers.").hint("Give --abort, or --body or --status."));
        }
        if self.content_type.as_ref().is_some_and(|name| !name.bytes().all(|byte| matches!(byte, b' '..=b'~'))) {
            return Err(Error::usage("The content type must be printable ASCII."));
        }
        let status = within("The status", self.status.unwrap_or(200), 200..=599)?;
        let body = self.body.unwrap_or_default();
        let is_json = serde_json::from_str::<serde::de::IgnoredAny>(&body).is_ok();
        let usual_type = if is_json { "application/json" } else { "text/plain; charset=utf-8" };
        let answer = RouteAnswer {
            status,
            content_type: self.content_type.unwrap_or_else(|| usual_type.to_owned()),
            base64: base64::engine::general_purpose::STANDARD.encode(body),
        };
        let types = self.resource_type.as_deref().map(super::requests::resource_types).transpose()?;
        cx.call(&AddRoute { url: self.url.clone(), types, answer: (!self.abort).then_some(answer) }).await?;
        let message =
            if self.abort { format!("blocking {}", self.url) } else { format!("answering {} with {status}", self.url) };
        Ok(Message { message })
    }
}

/// Remove one of the tab's routes, or all of them.
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NetworkUnroute {
    /// The pattern as `network route` got it
    url: Option<String>,
}

op!(NetworkUnroute = "unroute", Act -> usize);

impl Command for NetworkUnroute {
    const SPEC: Spec = Spec::new("network unroute", Effect::Acts);
    const OPS: &[Declaration] = &[Self::OP];
    type Output = Message;

    async fn run(self, cx: &Context) -> Result<Message> {
        Ok(Message { message: format!("removed {}", count(cx.call(&self).await?, "route")) })
    }
}

/// Start collecting the tab's requests, with their bodies, for a HAR file.
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct HarStart {}

op!(HarStart = "harStart", Navigate -> ());

impl Command for HarStart {
    const SPEC: Spec = Spec::new("network har start", Effect::Navigates);
    const OPS: &[Declaration] = &[Self::OP];
    type Output = Message;

    async fn run(self, cx: &Context) -> Result<Message> {
        cx.call(&self).await?;
        Ok(Message { message: "collecting requests".to_owned() })
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SavedHar {
    #[serde(default)]
    path: PathBuf,
    #[serde(default)]
    request_count: usize,
    /// How many of the oldest requests did not fit.
    dropped: usize,
}

impl Output for SavedHar {
    fn text(&self) -> String {
        let dropped = if self.dropped > 0 { format!(", {} dropped", self.dropped) } else { String::new() };
        format!("saved {} ({}{dropped})", self.path.display(), count(self.request_count, "request"))
    }
}

/// Save the requests since `network har start` as HAR 1.2.
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct HarStop {
    /// The file to write; by default a new one in tabwire's home
    path: Option<PathBuf>,
    /// Keep cookies and auth headers, of the sites where the user grants that
    #[arg(long)]
    #[serde(default)]
    credentials: bool,
}

op!(struct ReadHar { credentials: bool } = "harRead", Read -> SavedHar, emits Value);
op!(struct DiscardHar {} = "harDiscard", Read -> ());

impl Command for HarStop {
    const SPEC: Spec = Spec::new("network har stop", Effect::Reads);
    const OPS: &[Declaration] = &[ReadHar::OP, DiscardHar::OP];
    type Output = SavedHar;

    async fn run(self, cx: &Context) -> Result<SavedHar> {
        let mut file = OutputFile::create_or_default(self.path.as_deref(), "network", "har")?;
        let creator = json!({ "name": "tabwire", "version": env!("CARGO_PKG_VERSION") });
        file.append(format!(r#"{{"log":{{"version":"1.2","creator":{creator},"entries":["#).as_bytes())?;
        let (mut request_count, mut progress) = (0, Progress::default());
        let write = |entry: Value| {
            request_count += 1;
            progress.show(format_args!("writing request {request_count}"));
            file.append(format!("{}\n{entry}", if request_count > 1 { "," } else { "" }).as_bytes())
        };
        let saved = cx.stream(&ReadHar { credentials: self.credentials }, write).await?;
        file.append(b"\n]}}\n")?;
        let path = file.finish()?;
        cx.call(&DiscardHar {}).await?;
        Ok(SavedHar { path, request_count, ..saved })
    }
}
