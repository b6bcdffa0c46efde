//! A command's outcome as a tool's result.

use rmcp::model::{CallToolResult, ContentBlock};

use super::pictures;
use crate::pipeline::Outcome;
use crate::text::inert;

/// More than this would crowd everything else out of a model's context.
const MAX_TEXT: usize = 1 << 20;

pub async fn of(outcome: &Outcome) -> CallToolResult {
    let output = &outcome.output;
    let whole = output.text.trim_end_matches('\n');
    let shown = &whole[..whole.floor_char_boundary(MAX_TEXT)];
    let mut lines = vec![shown.to_owned()];
    if shown.len() < whole.len() {
        lines.push(format!("({} more bytes were cut: ask for less at a time)", whole.len() - shown.len()));
    }
    lines.extend(outcome.note_lines());
    if let Some(error) = &output.failure {
        lines.push(format!("{error}{}", if error.input_sent { " (input was sent)" } else { "" }));
    }
    lines.retain(|line| !line.is_empty());
    let text = if lines.is_empty() { "(no output)".to_owned() } else { lines.join("\n") };
    let mut content = vec![ContentBlock::text(inert(&text))];
    if let Some(path) = output.image.clone() {
        content.extend(tokio::task::spawn_blocking(move || pictures::of(&path)).await.unwrap_or_default());
    }
    if output.failure.is_some() { CallToolResult::error(content) } else { CallToolResult::success(content) }
}
