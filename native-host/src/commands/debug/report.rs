//! What the debugging commands share in how they report.

use std::io::IsTerminal;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::text::one_line;

const DEFAULT_LIMIT: usize = 100;

/// What a listing does not show.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Omissions {
    /// How many earlier ones are past `--limit`.
    #[serde(default)]
    earlier: usize,
    /// How many were not kept, because of a full buffer or a flood.
    dropped: u64,
    /// Whether a flood cost more than `dropped` counts.
    flooded: bool,
}

impl Omissions {
    /// Keeps only the last items.
    pub fn limit<T>(&mut self, items: &mut Vec<T>, limit: Option<usize>) {
        self.earlier = items.len().saturating_sub(limit.unwrap_or(DEFAULT_LIMIT));
        items.drain(..self.earlier);
    }

    /// The lines, or a word that there are no `things`, and then what is left out.
    pub fn listing(&self, mut lines: Vec<String>, things: &str) -> String {
        if lines.is_empty() && self.earlier == 0 {
            lines.push(format!("no {things}"));
        }
        if self.earlier > 0 {
            lines.push(format!("({} earlier: raise --limit)", self.earlier));
        }
        match (self.dropped, self.flooded) {
            (0, false) => {}
            (0, true) => lines.push("(some dropped in a flood)".to_owned()),
            (dropped, true) => lines.push(format!("({dropped} dropped, and more in a flood)")),
            (dropped, false) => lines.push(format!("({dropped} dropped)")),
        }
        lines.join("\n")
    }
}

/// An element that a result points at.
#[derive(Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "NamedElement")]
pub struct Element {
    r#ref: String,
    label: String,
}

impl std::fmt::Display for Element {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} [ref={}]", one_line(&self.label), self.r#ref.trim_start_matches('@'))
    }
}

/// Marks each line as the page's, so that none can pass for one of ours.
pub fn quoted(text: &str) -> String {
    text.lines().map(|line| format!("  | {line}")).collect::<Vec<_>>().join("\n")
}

/// On one line, and cut to `max` characters.
pub fn brief(text: &str, max: usize) -> String {
    let line = one_line(text);
    match line.char_indices().nth(max) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line,
    }
}

pub fn count(amount: usize, noun: &str) -> String {
    format!("{amount} {noun}{}", if amount == 1 { "" } else { "s" })
}

pub fn size(bytes: f64) -> String {
    match bytes {
        ..1e3 => format!("{bytes:.0} B"),
        ..1e6 => format!("{:.1} kB", bytes / 1e3),
        _ => format!("{:.1} MB", bytes / 1e6),
    }
}

/// A line that tells how far long work is, on a terminal only. It goes when this is dropped.
#[derive(Default)]
pub struct Progress {
    shown: bool,
}

impl Progress {
    pub fn show(&mut self, text: std::fmt::Arguments) {
        if std::io::stderr().is_terminal() {
            self.shown = true;
            eprint!("\r\x1b[K{text}");
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if self.shown {
            eprint!("\r\x1b[K");
        }
    }
}
