//! Front ends that run other commands.

mod batch;
mod computer;
mod mcp;
mod pipe;
mod run;
mod skills;
mod steps;

use std::io::IsTerminal;

use crate::context::Context;
use crate::error::{Error, Result};
use crate::registry::{Entry, entry};

pub fn entries() -> Vec<Entry> {
    vec![
        entry::<batch::Batch>(),
        entry::<run::Run>(),
        entry::<computer::Computer>(),
        entry::<mcp::Mcp>(),
        entry::<pipe::Pipe>(),
        entry::<skills::Get>(),
        entry::<skills::Install>(),
    ]
}

/// The text on stdin, or `missing` where none can be expected there.
fn piped_text(cx: &Context, missing: Error) -> Result<String> {
    if !cx.options.lends_stdin || std::io::stdin().is_terminal() {
        return Err(missing);
    }
    Some(crate::files::read_text(None)?).filter(|text| !text.trim().is_empty()).ok_or(missing)
}
