//! What `extract` and `table` share in following `--next`: the turn of a page, and the rows of all pages without repeats.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::commands::act::Click;
use crate::commands::debug::report::{Progress, count};
use crate::commands::go::Open;
use crate::context::Context;
use crate::contract::{Declaration, Op, op};
use crate::error::{Code, Error, Result};
use crate::registry;

pub const MAX_LIMIT: usize = 100_000;
const MAX_PAGES: usize = 1000;
const DEFAULT_TIME: Duration = Duration::from_secs(10 * 60);
/// How long the next page may take to show after a click, and after one whose requests are still running.
const TURN_MS: u64 = 5000;
const SLOW_TURN_MS: u64 = 30_000;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct NextControl {
    /// Names it now; absent where it is missing or switched off.
    target: Option<String>,
    /// Names it on later pages too, as a ref would not.
    pub lasting_target: String,
    is_missing: bool,
    /// Where it leads, if it is a link and the session may not click.
    address: Option<String>,
}

op!(pub struct FindNext { pub target: String } = "nextControl", Read -> NextControl);

pub const TURNING: [Declaration; 3] = [FindNext::OP, Click::OP, Open::OP];

/// How a walk through pages ended.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct Ending {
    /// Why it stopped.
    pub stopped: String,
    pub pages: usize,
    /// How many were dropped because an earlier page or screen had them.
    pub repeats: usize,
}

pub struct Walk<'a, T> {
    cx: &'a Context,
    next: Option<String>,
    noun: &'static str,
    limit: usize,
    deadline: Instant,
    pub rows: Vec<T>,
    /// The batch in which each identity first came.
    seen: HashMap<String, usize>,
    batches: usize,
    rows_before_turn: usize,
    ending: Ending,
    is_partial: bool,
    progress: Progress,
    /// How long to wait for the page that was turned to. Zero on the first page.
    pub patience_ms: u64,
}

impl<'a, T> Walk<'a, T> {
    pub fn new(cx: &'a Context, next: Option<String>, noun: &'static str, limit: usize) -> Result<Self> {
        if !(1..=MAX_LIMIT).contains(&limit) {
            return Err(Error::usage(format!("--limit takes 1 to {MAX_LIMIT}.")));
        }
        Ok(Self {
            cx,
            next,
            noun,
            limit,
            deadline: Instant::now() + cx.options.timeout.map_or(DEFAULT_TIME, Duration::from_millis),
            rows: Vec::new(),
            seen: HashMap::new(),
            batches: 0,
            rows_before_turn: 0,
            ending: Ending { pages: 1, ..Ending::default() },
            is_partial: false,
            progress: Progress::default(),
            patience_ms: 0,
        })
    }

    pub fn time_left(&self) -> Duration {
        self.deadline.saturating_duration_since(Instant::now())
    }

    /// Rows that show together are different rows, however alike they read. So only an earlier batch makes a repeat.
    pub fn begin_batch(&mut self) {
        self.batches += 1;
    }

    /// Gives the row's place, unless it is a repeat. Fails with the first row past the limit.
    pub fn add(&mut self, identity: String, row: T) -> Result<Option<usize>> {
        if *self.seen.entry(identity).or_insert(self.batches) < self.batches {
            self.ending.repeats += 1;
            return Ok(None);
        }
        if self.rows.len() == self.limit {
            return Err(self.over_limit());
        }
        self.rows.push(row);
        self.progress.show(format_args!("{}, page {}", count(self.rows.len(), self.noun), self.ending.pages));
        Ok(Some(self.rows.len() - 1))
    }

    fn over_limit(&self) -> Error {
        let remedy = if self.limit < MAX_LIMIT { "raise --limit" } else { "narrow the list" };
        Error::new(Code::TooLarge, format!("there are more than the limit of {}; {remedy}", self.limit))
    }

    pub fn stop(&mut self, reason: impl Into<String>, is_partial: bool) {
        (self.ending.stopped, self.is_partial) = (reason.into(), is_partial);
    }

    /// Goes to the next page. Where there is none, it notes why and gives false.
    pub async fn turn(&mut self) -> Result<bool> {
        let Some(target) = self.next.clone() else {
            self.stop("the list ends here", false);
            return Ok(false);
        };
        if self.ending.pages > 1 && self.rows.len() == self.rows_before_turn {
            self.ending.pages -= 1;
            self.stop("--next led to nothing new", self.patience_ms == SLOW_TURN_MS);
            return Ok(false);
        }
        let control = self.cx.call(&FindNext { target }).await?;
        let Some(target) = control.target else {
            // A misspelt target looks just like a list of one page.
            let is_doubtful = control.is_missing && self.ending.pages == 1;
            let state = if control.is_missing { "matches nothing" } else { "is switched off" };
            self.stop(format!("--next {state} on page {}", self.ending.pages), is_doubtful);
            return Ok(false);
        };
        if self.rows.len() == self.limit {
            return Err(self.over_limit());
        }
        if self.ending.pages == MAX_PAGES || self.time_left().is_zero() {
            let cause = if self.time_left().is_zero() { "the time is up".to_owned() } else { count(MAX_PAGES, "page") };
            self.stop(format!("{cause}; run it again to go on from this page"), true);
            return Ok(false);
        }
        let (name, arguments) = match control.address {
            Some(url) => ("open", json!({ "url": url })),
            None => ("click", json!({ "target": target, "quiet": true })),
        };
        let command = registry::find(name).ok_or_else(|| Error::internal(format!("`{name}` is missing")))?;
        let turned = (command.run)(arguments, self.cx).await?.data;
        if let Some(status @ 400..) = turned["status"].as_u64().or(turned["navigation"]["status"].as_u64()) {
            return Err(Error::new(Code::NavigationFailed, format!("The next page answered with HTTP {status}.")));
        }
        let mut events = turned["events"].as_array().into_iter().flatten();
        let is_troubled = turned["unsettled"].is_string() || events.any(|event| event["kind"] == "request");
        self.patience_ms = if is_troubled { SLOW_TURN_MS } else { TURN_MS };
        self.next = Some(control.lasting_target);
        self.rows_before_turn = self.rows.len();
        self.ending.pages += 1;
        Ok(true)
    }

    /// What was read before a failure is kept.
    pub fn finish(mut self, ended: Result<()>) -> Result<Walked<T>> {
        let mut failure = None;
        if let Err(error) = ended {
            if self.rows.is_empty() {
                return Err(error);
            }
            let is_limit = matches!(error.code, Code::TooLarge | Code::Timeout);
            self.stop(error.message.as_str(), true);
            failure =
                Some(Error { input_sent: error.input_sent || self.ending.pages > 1, ..error }).filter(|_| !is_limit);
        }
        let Ending { stopped, pages, repeats } = &self.ending;
        let dropped = if *repeats > 0 { format!(", {} dropped", count(*repeats, "repeat")) } else { String::new() };
        let summary =
            format!("{} from {}{dropped}: {stopped}", count(self.rows.len(), self.noun), count(*pages, "page"));
        self.cx.add_notes([format!("{}{summary}", if self.is_partial { "partial: " } else { "" })]);
        Ok(Walked { rows: self.rows, ending: self.ending, partial: self.is_partial.then_some(summary), failure })
    }
}

pub struct Walked<T> {
    pub rows: Vec<T>,
    pub ending: Ending,
    pub partial: Option<String>,
    pub failure: Option<Error>,
}
