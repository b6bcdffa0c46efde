//! `table`.

mod pages;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::command::{Command, Effect, Output, Spec};
use crate::commands::gather::pages::{Ending, TURNING};
use crate::context::Context;
use crate::contract::{Declaration, Op, op};
use crate::error::{Error, Result};

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Cells {
    /// One for each column, or none if the table has no header row.
    headers: Vec<String>,
    /// A cell that spans several places is repeated in each.
    rows: Vec<Vec<String>>,
    /// The same as CSV, if that was asked for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    csv: Option<String>,
    /// With `--next`.
    #[serde(flatten, skip_deserializing)]
    ending: Option<Ending>,
    /// Why these may not be all the rows.
    #[serde(skip_serializing_if = "Option::is_none")]
    partial: Option<String>,
    #[serde(skip)]
    failure: Option<Error>,
}

impl Output for Cells {
    fn text(&self) -> String {
        self.csv.clone().unwrap_or_else(|| {
            let rows: Vec<String> = self.rows.iter().map(|row| json!(row).to_string()).collect();
            let partial =
                self.partial.as_ref().map_or_else(String::new, |what| format!("\"partial\":{},", json!(what)));
            format!("{{{partial}\"headers\":{},\"rows\":[\n{}\n]}}", json!(self.headers), rows.join(",\n"))
        })
    }

    fn failure(&self) -> Option<Error> {
        self.failure.clone()
    }
}

/// Print a table or grid as JSON or CSV. One that draws only the rows in view is scrolled through, and back.
#[derive(Clone, clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Table {
    /// The table, or an element in or around it
    target: String,
    /// Print CSV, with an apostrophe before each cell that a spreadsheet would run as a formula
    #[arg(long)]
    #[serde(default)]
    csv: bool,
    /// Click this "next" or "load more" control for as long as it gives more rows
    #[arg(long, value_name = "TARGET")]
    next: Option<String>,
}

op!(Table = "table", Read -> Cells);

impl Command for Table {
    const SPEC: Spec = Spec::new("table", Effect::Reads).acts_with(&["next"]);
    const OPS: &[Declaration] = &[Self::OP, TURNING[0], TURNING[1], TURNING[2]];
    type Output = Cells;

    async fn run(self, cx: &Context) -> Result<Cells> {
        let mut cells = if self.next.is_some() { pages::all_rows(&self, cx).await? } else { cx.call(&self).await? };
        if self.next.is_none() {
            super::note_partial(cx, cells.partial.as_deref());
        }
        if self.csv {
            let rows = std::iter::once(&cells.headers).filter(|headers| !headers.is_empty()).chain(&cells.rows);
            cells.csv = Some(rows.map(csv_line).collect::<Vec<_>>().join("\n"));
        }
        Ok(cells)
    }
}

pub fn csv_line(cells: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    cells.into_iter().map(|cell| csv_field(cell.as_ref())).collect::<Vec<_>>().join(",")
}

fn csv_field(cell: &str) -> String {
    let is_number = cell.strip_prefix(['-', '+']).is_some_and(|rest| {
        rest.starts_with(|c: char| c.is_ascii_digit()) && rest.chars().all(|c| c.is_ascii_digit() || ".,%".contains(c))
    });
    let is_formula = cell.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']) && !is_number;
    let cell = if is_formula { format!("'{cell}") } else { cell.to_owned() };
    // Some spreadsheets split at semicolons, which would start a new cell.
    if cell.contains([',', ';', '"', '\n', '\r']) { format!("\"{}\"", cell.replace('"', "\"\"")) } else { cell }
}

#[test]
fn formulas_are_disarmed_and_numbers_are_not() {
    let fields = ["=1+1", "-2+3", "@SUM(A1)", "-12.5", "+3%", "a;=b", "say \"hi\", twice"].map(csv_field);
    assert_eq!(fields, ["'=1+1", "'-2+3", "'@SUM(A1)", "-12.5", "+3%", "\"a;=b\"", "\"say \"\"hi\"\", twice\""]);
}
