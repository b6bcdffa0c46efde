//! `console` and `errors`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::report::{Omissions, brief, quoted};
use crate::command::{Command, Effect, Output, Spec};
use crate::context::Context;
use crate::contract::{Declaration, Op, op};
use crate::error::Result;
use crate::text::one_line;

/// `--json` has the rest of a longer message.
const SHOWN_CHARS: usize = 1000;

#[derive(Clone, Copy, PartialEq, PartialOrd, clap::ValueEnum, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Level {
    Debug,
    Log,
    Info,
    #[value(alias = "warn")]
    Warning,
    Error,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "ConsoleMessage")]
pub struct Message {
    r#type: Level,
    /// `console`, `exception`, or `browser` for what Chrome itself says of the page.
    source: String,
    text: String,
    /// How often the document said it.
    count: u64,
    /// URL, line and column.
    location: Option<String>,
    stack: Vec<String>,
    /// The top page's address at the time.
    page: String,
    /// The frame's address, where it was not the top page.
    frame: Option<String>,
    /// Of its first time, in milliseconds since the epoch.
    timestamp: f64,
}

impl Message {
    fn text(&self) -> String {
        let shown: String = self.text.chars().take(SHOWN_CHARS).collect();
        let shown = if shown.len() < self.text.len() { shown + "…" } else { shown };
        let (first, rest) = shown.split_once('\n').unwrap_or((&shown, ""));
        let mut line = format!("[{}", json!(self.r#type).as_str().unwrap_or_default());
        if self.count > 1 {
            line += &format!(" ×{}", self.count);
        }
        line += &format!("] {}", one_line(first));
        if let Some(location) = self.location.as_ref().filter(|_| self.stack.is_empty() || self.source == "browser") {
            line += &format!(" ({})", one_line(location));
        }
        if let Some(frame) = &self.frame {
            line += &format!(" (in frame {})", brief(frame, 100));
        }
        let rest = (!rest.trim().is_empty()).then(|| quoted(rest));
        let stack = self.stack.iter().map(|place| format!("    at {}", one_line(place)));
        std::iter::once(line).chain(rest).chain(stack).collect::<Vec<_>>().join("\n")
    }
}

/// Names the page above its messages, where they are from more than one.
fn lines(messages: &[Message]) -> Vec<String> {
    let several = messages.iter().any(|message| message.page != messages[0].page);
    let of_page = |run: &[Message]| {
        let heading = several.then(|| format!("on {}:", brief(&run[0].page, 200)));
        heading.into_iter().chain(run.iter().map(Message::text)).collect::<Vec<_>>()
    };
    messages.chunk_by(|first, second| first.page == second.page).flat_map(of_page).collect()
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Messages {
    messages: Vec<Message>,
    #[serde(flatten)]
    omissions: Omissions,
}

impl Output for Messages {
    fn text(&self) -> String {
        self.omissions.listing(lines(&self.messages), "messages")
    }
}

/// Print the tab's console, frames included, with repeats folded.
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Console {
    /// Only this level and more severe ones
    #[arg(long)]
    level: Option<Level>,
    /// Only messages that contain this text, in any case
    #[arg(long, value_name = "TEXT")]
    filter: Option<String>,
    /// Print the last N [default: 100]
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    /// Then forget all messages so far
    #[arg(long)]
    #[serde(default)]
    clear: bool,
}

op!(struct ReadConsole { only_errors: bool, clear: bool } = "console", Read -> Messages);

impl Command for Console {
    const SPEC: Spec = Spec::new("console", Effect::Reads).during_dialog();
    const OPS: &[Declaration] = &[ReadConsole::OP];
    type Output = Messages;

    async fn run(self, cx: &Context) -> Result<Messages> {
        let Messages { mut messages, mut omissions } =
            cx.call(&ReadConsole { only_errors: false, clear: self.clear }).await?;
        let wanted = self.filter.unwrap_or_default().to_lowercase();
        let least = self.level.unwrap_or(Level::Debug);
        messages.retain(|message| message.r#type >= least && message.text.to_lowercase().contains(&wanted));
        omissions.limit(&mut messages, self.limit);
        Ok(Messages { messages, omissions })
    }
}

#[derive(Serialize, JsonSchema)]
pub struct PageErrors {
    errors: Vec<Message>,
    #[serde(flatten)]
    omissions: Omissions,
}

impl Output for PageErrors {
    fn text(&self) -> String {
        self.omissions.listing(lines(&self.errors), "errors")
    }
}

/// Print the tab's uncaught exceptions and other errors, with their stacks.
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Errors {
    /// Print the last N [default: 100]
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    /// Then forget all errors so far
    #[arg(long)]
    #[serde(default)]
    clear: bool,
}

impl Command for Errors {
    const SPEC: Spec = Spec::new("errors", Effect::Reads).during_dialog();
    const OPS: &[Declaration] = &[ReadConsole::OP];
    type Output = PageErrors;

    async fn run(self, cx: &Context) -> Result<PageErrors> {
        let op = ReadConsole { only_errors: true, clear: self.clear };
        let Messages { messages: mut errors, mut omissions } = cx.call(&op).await?;
        omissions.limit(&mut errors, self.limit);
        Ok(PageErrors { errors, omissions })
    }
}
