//! What `install` does for a person at a terminal: it sees the extension loaded, and offers to tell their agents.

mod agents;
mod loading;
mod terminal;

use tabwire_installer::{Home, InstallOptions, Report, System};

pub use terminal::is_attended;
use terminal::{Terminal, say};

use crate::context::Context;
use crate::error::Result;

/// `summary` says what was installed. Returns the last words.
pub async fn guide(
    home: &Home,
    options: &InstallOptions,
    report: &Report,
    summary: &str,
    cx: &Context,
) -> Result<String> {
    let (system, mut terminal) = (System::current()?, Terminal::new());
    say(summary);
    let is_loaded = loading::see_to_it(&system, home, options, report, &mut terminal, cx).await?;
    agents::offer(&system, home, &mut terminal, cx).await;
    Ok(if is_loaded {
        "\nReady. Try `tabwire open example.com`, or ask your agent to use tabwire."
    } else {
        "\nOnce the extension is loaded, check with `tabwire status`."
    }
    .to_owned())
}
