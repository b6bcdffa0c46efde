//! A command's outcome as a tool's result.

use std::path::Path;

use base64::Engine;
use rmcp::model::{CallToolResult, ContentBlock};

use crate::pipeline::Outcome;
use crate::text::inert;

/// More than this would crowd everything else out of a model's context.
const MAX_TEXT: usize = 1 << 20;

pub fn of(outcome: &Outcome) -> CallToolResult {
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
    content.extend(output.image.as_deref().map(picture));
    if output.failure.is_some() { CallToolResult::error(content) } else { CallToolResult::success(content) }
}

fn picture(path: &Path) -> ContentBlock {
    let read = || -> Result<_, image::ImageError> {
        let bytes = std::fs::read(path)?;
        let mime_type = image::guess_format(&bytes)?.to_mime_type();
        Ok(ContentBlock::image(base64::engine::general_purpose::STANDARD.encode(bytes), mime_type))
    };
    read().unwrap_or_else(|cause| ContentBlock::text(format!("The picture cannot be shown: {cause}.")))
}
