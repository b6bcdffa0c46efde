//! Scripts. QuickJS runs on a thread of its own, so that no loop in a script can hold up this side, which runs the
//! script's commands. `js/` holds the API that a script sees.

mod catalog;
mod engine;
mod routes;
mod url;

use std::path::PathBuf;
use std::time::Duration;

use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

pub use catalog::declarations;
use engine::{Engine, Given, Message, ReplyTo, Report};
pub use routes::{AnswerRequest, WatchRequests};

use crate::command::{Effect, Output};
use crate::commands::debug::report::Progress;
use crate::context::Context;
use crate::contract::op;
use crate::error::{Error, Result};
use crate::options::Options;
use crate::pipeline::{self, Outcome};
use crate::text::one_line;
use crate::{cli, nested, registry};

/// How long past its limit the engine may take to say where the script was.
const LAST_WORDS: Duration = Duration::from_secs(2);
const MAX_NOTES: usize = 200;
/// A line that wraps cannot be drawn over.
const PROGRESS_CHARS: usize = 70;

#[derive(Default, Serialize, JsonSchema)]
pub struct Finished {
    /// What the script printed.
    output: String,
    /// What the script returned.
    result: Value,
    /// The line at which it failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<u32>,
    #[serde(skip)]
    result_text: String,
    #[serde(skip)]
    image: Option<PathBuf>,
    #[serde(skip)]
    failure: Option<Error>,
}

impl Finished {
    pub fn printing(output: String) -> Self {
        Self { output, ..Self::default() }
    }
}

impl Output for Finished {
    fn text(&self) -> String {
        format!("{}{}", self.output, self.result_text)
    }

    fn failure(&self) -> Option<Error> {
        self.failure.clone()
    }

    fn image(&self) -> Option<PathBuf> {
        self.image.clone()
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct ScriptState {
    /// Each value as JSON.
    #[schemars(with = "std::collections::HashMap<String, String>")]
    values: Map<String, Value>,
}

op!(pub struct LoadState {} = "loadScriptState", Manage -> ScriptState);

op! {
    #[derive(Deserialize)]
    pub struct SaveState {
        /// Each changed key with its JSON, or with null where it is gone.
        changes: Vec<(String, Option<String>)>,
    } = "saveScriptState", Manage -> ()
}

/// What `js/bridge.js` asks for.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Request {
    Command { name: String, arguments: Map<String, Value> },
    LoadState,
    WatchRequests { tab: String },
    AnswerRequest(AnswerRequest),
}

pub async fn run(source: String, args: Value, cx: &Context) -> Result<Finished> {
    let given = Given { tab: cx.options.tab.clone(), args };
    let mut engine = Engine::start(source, cx.options.timeout.map(Duration::from_millis), given)?;
    let given_up = tokio::time::sleep(engine.time_limit + LAST_WORDS);
    tokio::pin!(given_up);
    // The timeout is the whole script's; each command keeps its own default.
    let options = Options { timeout: None, json: true, ..cx.options.clone() };
    let mut finished = Finished::default();
    let mut progress = Progress::default();
    let mut running = FuturesUnordered::new();
    let (mut notes, mut acts_that_may_have_landed) = (Vec::new(), 0_usize);
    let report = loop {
        tokio::select! {
            biased;
            () = &mut given_up => break Report::failed(engine::out_of_time(engine.time_limit)),
            Some((reply_to, acts, outcome)) = running.next() => {
                let (reply_to, outcome): (ReplyTo, Outcome) = (reply_to, outcome);
                let Outcome { output, notes: more } = outcome;
                if acts && output.failure.as_ref().is_some_and(|error| !error.input_sent) {
                    acts_that_may_have_landed -= 1;
                }
                notes.extend(more);
                notes.drain(..notes.len().saturating_sub(MAX_NOTES));
                finished.image = output.image.or(finished.image);
                reply_to.send(&json!({ "data": output.data, "text": output.text, "error": output.failure }));
            }
            message = engine.next() => match message {
                Message::Print(text) if cx.options.prints_text() => {
                    progress = Progress::default();
                    cli::print(&text);
                }
                Message::Print(text) => finished.output += &text,
                Message::Progress(text) => progress.show(format_args!("{:.PROGRESS_CHARS$}", one_line(&text))),
                Message::Ask(request, reply_to) => {
                    let request = serde_json::from_str(&request);
                    let acts = matches!(&request, Ok(Request::Command { name, arguments })
                        if registry::find(name)
                            .is_some_and(|entry| entry.spec.effect_with(|name| arguments.get(name)) == Effect::Acts));
                    acts_that_may_have_landed += usize::from(acts);
                    let options = &options;
                    running.push(async move {
                        let outcome = answer(request, &reply_to, options, cx).await.unwrap_or_else(Outcome::failed);
                        (reply_to, acts, outcome)
                    });
                }
                Message::Ended(report) => break report,
            },
        }
    };
    drop((running, progress));
    cx.add_notes(notes);

    let saved = match &report.state {
        Some(changes) => untimed(cx).call(changes).await.err(),
        None => None,
    };
    if let (Some(_), Some(unsaved)) = (&report.error, &saved) {
        cx.add_notes([unsaved.message.clone()]);
    }
    let failure = report.error.or(saved).map(|error| Error {
        message: report.line.map_or_else(|| error.message.clone(), |line| format!("line {line}: {}", error.message)),
        input_sent: acts_that_may_have_landed > 0,
        ..error
    });
    Ok(Finished { result: report.result, result_text: report.text, line: report.line, failure, ..finished })
}

/// The timeout is the script's own: `state` is saved after it too.
fn untimed(cx: &Context) -> Context {
    let mut cx = cx.clone();
    cx.scope.timeout = None;
    cx.options.timeout = None;
    cx
}

async fn answer(
    request: serde_json::Result<Request>,
    reply_to: &ReplyTo,
    options: &Options,
    cx: &Context,
) -> Result<Outcome> {
    match request.map_err(|cause| Error::usage(format!("The arguments cannot be sent: {cause}.")))? {
        Request::Command { name, arguments } => {
            let entry = registry::find(&name).ok_or_else(|| Error::usage(format!("There is no command {name:?}.")))?;
            nested::check_offered(entry)?;
            Ok(pipeline::execute(nested::from_json(entry, arguments, options)?, &cx.link).await)
        }
        Request::WatchRequests { tab } => routes::watch(untimed(cx), tab, reply_to).await.map(|()| Outcome::default()),
        Request::AnswerRequest(answer) => untimed(cx).call(&answer).await.map(|()| Outcome::default()),
        Request::LoadState => {
            let mut outcome = Outcome::default();
            outcome.output.data = json!(untimed(cx).call(&LoadState {}).await?);
            Ok(outcome)
        }
    }
}
