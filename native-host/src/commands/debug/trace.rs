//! `trace start` and `trace stop`.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::report::{Progress, count, size};
use crate::command::{Command, Effect, Message, Output, Spec};
use crate::context::Context;
use crate::contract::{Declaration, Op, op};
use crate::error::Result;
use crate::files::OutputFile;

/// Start a performance trace of the tab.
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TraceStart {}

op!(TraceStart = "traceStart", Navigate -> ());

impl Command for TraceStart {
    const SPEC: Spec = Spec::new("trace start", Effect::Navigates);
    const OPS: &[Declaration] = &[Self::OP];
    type Output = Message;

    async fn run(self, cx: &Context) -> Result<Message> {
        cx.call(&self).await?;
        Ok(Message { message: "tracing".to_owned() })
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct LongTask {
    duration_ms: u64,
    /// The longest piece of work in it.
    cause: Option<String>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct BlockingRequest {
    url: String,
    duration_ms: u64,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SavedTrace {
    #[serde(default)]
    path: PathBuf,
    events: usize,
    cpu_samples: usize,
    /// Whether the trace outgrew its buffer, and so lacks events.
    truncated: bool,
    long_task_count: usize,
    /// What the long tasks took beyond 50 ms each.
    blocking_ms: u64,
    /// The five longest.
    long_tasks: Vec<LongTask>,
    render_blocking_count: usize,
    /// The five slowest.
    render_blocking: Vec<BlockingRequest>,
}

impl Output for SavedTrace {
    fn text(&self) -> String {
        let (events, samples) = (count(self.events, "event"), count(self.cpu_samples, "CPU sample"));
        let cut = if self.truncated { "; the buffer filled, so some are missing" } else { "" };
        let mut lines = vec![format!("saved {} ({events}, {samples}{cut})", self.path.display())];
        lines.push(format!("{}, blocking for {} ms", count(self.long_task_count, "long task"), self.blocking_ms));
        for LongTask { duration_ms, cause } in &self.long_tasks {
            lines.push(format!("  {duration_ms} ms {}", cause.as_deref().unwrap_or("in the browser's own code")));
        }
        lines.push(count(self.render_blocking_count, "render-blocking request"));
        lines
            .extend(self.render_blocking.iter().map(|request| format!("  {} ms {}", request.duration_ms, request.url)));
        lines.join("\n")
    }
}

/// Save the trace for Chrome's Performance panel, and print its long tasks and render-blocking requests.
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TraceStop {
    /// The JSON file to write; by default a new one in tabwire's home
    path: Option<PathBuf>,
}

#[derive(Deserialize, JsonSchema)]
struct TracePart {
    /// As JSON, with commas between them.
    events: String,
}

op!(struct StopTrace {} = "traceStop", Read -> SavedTrace, emits TracePart);

impl Command for TraceStop {
    const SPEC: Spec = Spec::new("trace stop", Effect::Reads);
    const OPS: &[Declaration] = &[StopTrace::OP];
    type Output = SavedTrace;

    async fn run(self, cx: &Context) -> Result<SavedTrace> {
        let mut file = OutputFile::create_or_default(self.path.as_deref(), "trace", "json")?;
        file.append(b"{\"traceEvents\":[\n")?;
        let (mut written, mut progress) = (0, Progress::default());
        progress.show(format_args!("collecting the trace"));
        let write = |TracePart { events }| {
            file.append(if written > 0 { b",\n" } else { b"" })?;
            written += events.len();
            progress.show(format_args!("writing the trace: {}", size(written as f64)));
            file.append(events.as_bytes())
        };
        let saved = cx.stream(&StopTrace {}, write).await?;
        file.append(b"\n]}\n")?;
        Ok(SavedTrace { path: file.finish()?, ..saved })
    }
}
