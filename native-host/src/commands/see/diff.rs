//! `diff snapshot`.

use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::command::{Command, Effect, Output, Spec};
use crate::context::Context;
use crate::contract::{Declaration, Op, op};
use crate::error::{Error, Result};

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
    /// Compare only this element
    #[arg(short, long, value_name = "TARGET")]
    selector: Option<String>,
    /// The most bytes to print [default: 12288]
    #[arg(long, value_name = "BYTES")]
    budget: Option<u32>,
}

op!(struct Compare { saved: Option<String>, selector: Option<String>, budget: u32 } = "diffSnapshot", Read -> Changes);

impl Command for DiffSnapshot {
    const SPEC: Spec = Spec::new("diff snapshot", Effect::Reads);
    const OPS: &[Declaration] = &[Compare::OP];
    type Output = Changes;

    async fn run(self, cx: &Context) -> Result<Changes> {
        let budget = super::text_budget(self.budget)? - NOTE_ROOM;
        let saved = self.baseline.as_deref().map(read_baseline).transpose()?;
        cx.call(&Compare { saved, selector: self.selector, budget }).await
    }
}

fn read_baseline(path: &Path) -> Result<String> {
    snapshot_in(&crate::files::read_text(Some(path))?).ok_or_else(|| {
        Error::file("compare with", path, "it does not start as a snapshot does, with a page's title and address")
            .hint("Save one with `tabwire snapshot --full > FILE`.")
    })
}

/// The file may have been saved with `--json`, and an editor may have changed the ends of its lines.
fn snapshot_in(file: &str) -> Option<String> {
    let reply = serde_json::from_str::<Value>(file).unwrap_or_default();
    let text = reply["data"]["snapshot"].as_str().unwrap_or(file);
    let lines: Vec<&str> = text.split(['\r', '\n']).map(str::trim_end).filter(|line| !line.is_empty()).collect();
    let address = lines.first()?.rsplit(' ').next()?;
    ["http://", "https://", "about:", "data:", "blob:"].iter().find(|scheme| address.starts_with(**scheme))?;
    Some(lines.join("\n"))
}

#[cfg(test)]
mod tests {
    use super::*;

    const SAVED: &str = "Orders · https://shop.example/\n- list\n  - One";

    #[test]
    fn line_ends_do_not_count() {
        for end in ["\n", "\r\n", "\r", "\r\r\n", " \t\n"] {
            assert_eq!(snapshot_in(&(SAVED.replace('\n', end) + end)).unwrap(), SAVED, "{end:?}");
        }
        assert_eq!(snapshot_in(&format!("{:#}", serde_json::json!({ "data": { "snapshot": SAVED } }))).unwrap(), SAVED);
    }

    #[test]
    fn another_kind_of_file_is_no_snapshot() {
        for file in ["", "# Shopping\n- milk", "- milk", "a,b\n1,2", r#"{"success":false,"data":null}"#] {
            assert_eq!(snapshot_in(file), None, "{file}");
        }
    }
}
