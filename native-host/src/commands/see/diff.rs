//! `diff snapshot`.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::command::{Command, Effect, Output, Spec};
use crate::context::Context;
use crate::contract::{Declaration, Op, op};
use crate::error::Result;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Changes {
    /// Each starts with `+ ` and has its refs, or with `- `.
    lines: Vec<String>,
    added: u64,
    removed: u64,
    /// How many changed lines did not fit the budget.
    more: u64,
    /// Whether the baseline had folded parts, which could not be compared.
    partial: bool,
}

impl Output for Changes {
    fn text(&self) -> String {
        let notes = [
            (self.added + self.removed == 0).then(|| "(no changes)".to_owned()),
            (self.more > 0).then(|| format!("({} more changed lines: raise --budget)", self.more)),
            self.partial.then(|| "(not compared: what the baseline folded)".to_owned()),
        ];
        self.lines.iter().cloned().chain(notes.into_iter().flatten()).collect::<Vec<_>>().join("\n")
    }
}

/// Room for the lines that say what was left out.
const NOTE_ROOM: u32 = 90;

/// Show the lines that changed since the last snapshot or diff, with their refs.
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DiffSnapshot {
    /// Compare with this saved output of `snapshot` instead
    #[arg(short, long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// The most bytes to print [default: 12288]
    #[arg(long, value_name = "BYTES")]
    budget: Option<u32>,
}

op!(struct Compare { saved: Option<String>, budget: u32 } = "diffSnapshot", Read -> Changes);

impl Command for DiffSnapshot {
    const SPEC: Spec = Spec::new("diff snapshot", Effect::Reads).paths(&["baseline"]);
    const OPS: &[Declaration] = &[Compare::OP];
    type Output = Changes;

    async fn run(self, cx: &Context) -> Result<Changes> {
        let budget = super::text_budget(self.budget)? - NOTE_ROOM;
        let saved = self.baseline.map(|path| crate::files::read_text(Some(&path))).transpose()?.map(snapshot_in);
        cx.call(&Compare { saved, budget }).await
    }
}

/// The file may have been saved with `--json`.
fn snapshot_in(file: String) -> String {
    let reply = serde_json::from_str::<Value>(&file).unwrap_or_default();
    reply["data"]["snapshot"].as_str().map_or(file, str::to_owned)
}
