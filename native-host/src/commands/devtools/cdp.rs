//! `cdp`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::cli;
use crate::command::{Command, Effect, Output, Spec};
use crate::context::Context;
use crate::contract::{Declaration, Op, op};
use crate::error::{Code, Error, Result};

/// Where events cannot be printed as they come, this many are returned at most, after this long at most.
const MAX_COLLECTED: u32 = 1000;
const COLLECT_MS: u64 = 5000;

/// Chrome's result as it is. With `events` it has their `count`, and the `events` unless they were printed.
#[derive(Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "CdpAnswer")]
pub struct Answer {
    #[serde(flatten)]
    fields: Map<String, Value>,
    #[serde(skip)]
    printed: bool,
}

impl Output for Answer {
    fn text(&self) -> String {
        if self.printed { String::new() } else { serde_json::to_string_pretty(&self.fields).unwrap_or_default() }
    }
}

/// Send a DevTools protocol command to the tab, or stream its events as JSON Lines.
///
/// Only methods that stay within the tab are allowed.
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Cdp {
    /// A method, such as DOM.getDocument
    method: Option<String>,
    /// Its parameters, as a JSON object
    #[arg(value_name = "JSON", value_parser = |text: &str| Ok::<_, String>(Value::from(text)))]
    #[schemars(with = "Option<Map<String, Value>>")]
    params: Option<Value>,
    /// Send it to this cross-site frame's process; Target.getTargets lists their ids
    #[arg(long, value_name = "ID")]
    frame: Option<String>,
    /// Stream the events that match until the timeout, as in 'Network.*,Page.loadEventFired'
    #[arg(long, value_name = "PATTERN")]
    events: Option<String>,
    /// Stop after this many events
    #[arg(long, value_name = "N")]
    count: Option<u32>,
}

op!(struct SendCommand { method: String, params: Map<String, Value>, frame: Option<String> } = "cdp", Read + Scripts -> Answer);
// Each event is any number of JSON lines.
op!(struct StreamEvents { pattern: String, count: Option<u32> } = "cdpEvents", Read + Scripts -> (), emits String);

impl Command for Cdp {
    const SPEC: Spec = Spec::new("cdp", Effect::Acts).during_dialog();
    const OPS: &[Declaration] = &[SendCommand::OP, StreamEvents::OP, super::relay::Connect::OP];
    type Output = Answer;

    async fn run(self, cx: &Context) -> Result<Answer> {
        match self {
            Self { method: Some(method), params, frame, events: None, count: None } => {
                cx.call(&SendCommand { method, params: as_object(params)?, frame }).await
            }
            Self { count: Some(0), .. } => Err(Error::usage("--count takes 1 or more.")),
            Self { method: None, params: None, frame: None, events: Some(pattern), count } => {
                stream_events(cx, &pattern, count).await
            }
            _ => Err(Error::usage("cdp takes either a method or --events.")
                .hint("Use `cdp METHOD [JSON] [--frame ID]` or `cdp --events PATTERN [--count N]`.")),
        }
    }
}

fn as_object(params: Option<Value>) -> Result<Map<String, Value>> {
    let refuse = |cause: &dyn std::fmt::Display| Error::usage(format!("The parameters are no JSON object: {cause}."));
    match params {
        None => Ok(Map::new()),
        Some(Value::String(text)) => serde_json::from_str(&text).map_err(|cause| refuse(&cause)),
        Some(other) => serde_json::from_value(other).map_err(|cause| refuse(&cause)),
    }
}

async fn stream_events(cx: &Context, pattern: &str, count: Option<u32>) -> Result<Answer> {
    // Inside a batch, script or server, stdout belongs to that front end.
    let printed = cx.options.lends_stdin;
    let mut cx = cx.clone();
    let is_counted = count.is_some();
    let mut count = count;
    if !printed {
        cx.scope.timeout.get_or_insert(COLLECT_MS);
        count = Some(count.map_or(MAX_COLLECTED, |count| count.min(MAX_COLLECTED)));
    }
    let (mut collected, mut seen, mut listening, mut pipe_closed) = (Vec::new(), 0, false, false);
    let take = |batch: String| {
        if !std::mem::replace(&mut listening, true) && printed {
            cli::warn("listening for events");
        }
        for line in batch.lines() {
            seen += 1;
            if !printed {
                collected.push(serde_json::from_str(line).unwrap_or_else(|_| Value::from(line)));
                continue;
            }
            cli::print(line);
            if !cli::is_printing() {
                pipe_closed = true;
                return Err(Error::new(Code::Cancelled, "Nothing reads the events any more."));
            }
        }
        Ok(())
    };
    let ended = cx.stream(&StreamEvents { pattern: pattern.to_owned(), count }, take).await;
    // The timeout is how a stream ends, unless it was to wait for a number of events.
    let may_time_out = listening && cx.scope.timeout.is_some() && !is_counted;
    match ended {
        Err(error) if !(pipe_closed || may_time_out && error.code == Code::Timeout) => return Err(error),
        _ => {}
    }
    let mut fields = Map::from_iter([("count".to_owned(), json!(seen))]);
    if !printed {
        fields.insert("events".to_owned(), Value::Array(collected));
    }
    Ok(Answer { fields, printed })
}
