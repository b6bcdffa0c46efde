//! Shows the audit log.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::command::{Command, Effect, Output, Spec};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::host::audit::{Entry, Log};
use crate::text::one_line;

const DEFAULT_LIMIT: usize = 50;

/// Show what this session did where, and what the user decided about it, oldest first.
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Audit {
    /// How many of the latest entries to show [default: 50]
    #[arg(short = 'n', long, value_name = "N")]
    limit: Option<usize>,
    /// Only what the gate or the user refused
    #[arg(long)]
    #[serde(default)]
    refused: bool,
}

#[derive(Serialize, JsonSchema)]
pub struct Entries {
    /// The log's current file, in JSON Lines.
    path: std::path::PathBuf,
    entries: Vec<Entry>,
}

impl Output for Entries {
    fn text(&self) -> String {
        if self.entries.is_empty() {
            return "no entries".to_owned();
        }
        let line = |entry: &Entry| {
            let mut words = vec![entry.time.as_str(), &entry.actor];
            words.extend(entry.session.as_deref());
            words.push(&entry.action);
            words.extend(
                [&entry.target, &entry.tab, &entry.origin, &entry.site].into_iter().flatten().map(String::as_str),
            );
            format!("{}: {}\n", one_line(&words.join(" ")), one_line(&entry.outcome))
        };
        self.entries.iter().map(line).collect()
    }
}

impl Command for Audit {
    const SPEC: Spec = Spec::new("audit", Effect::Reads).during_dialog();
    type Output = Entries;

    async fn run(self, cx: &Context) -> Result<Entries> {
        let log = Log::in_home(crate::files::home()?);
        let (session, profile) = (&cx.scope.session, &cx.options.profile);
        let is_wanted = |entry: &Entry| {
            entry.session.as_ref() == Some(session)
                && profile.as_ref().is_none_or(|name| entry.profile == *name)
                && (!self.refused
                    || ["out_of_scope", "approval_required", "user_in_control"].contains(&&*entry.outcome))
        };
        let path = log.file(0);
        let entries = log.latest(self.limit.unwrap_or(DEFAULT_LIMIT), is_wanted);
        Ok(Entries { entries: entries.map_err(|cause| Error::file("read", &path, cause))?, path })
    }
}
