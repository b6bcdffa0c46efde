//! `run`.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::command::{Command, Effect, Spec};
use crate::commands::reuse::arguments;
use crate::context::Context;
use crate::contract::{Declaration, Op};
use crate::error::{Error, Result};
use crate::script::{self, Finished};

/// Run JavaScript that does many steps in one call.
///
/// It has top-level await, console.log, a Playwright-style `page`, every command as `tabwire.NAME(…)`, a `state`
/// object that lasts between runs, and `help()`.
///
/// The script comes from a file, from --script or from stdin. --timeout bounds the whole of it.
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Run {
    /// A file that holds the script
    file: Option<PathBuf>,
    /// The script itself
    #[arg(long, short = 'e', value_name = "JS", allow_hyphen_values = true)]
    script: Option<String>,
    /// A value for the script's args.NAME
    #[arg(long, value_name = "NAME=VALUE")]
    #[serde(default, deserialize_with = "arguments::pairs")]
    arg: Vec<String>,
    /// Print TypeScript declarations of all that a script can use
    #[arg(long, conflicts_with_all = ["file", "script"])]
    #[serde(default)]
    #[schemars(skip)]
    types: bool,
}

impl Command for Run {
    const SPEC: Spec = Spec::new("run", Effect::Terminal);
    const OPS: &[Declaration] =
        &[script::LoadState::OP, script::SaveState::OP, script::WatchRequests::OP, script::AnswerRequest::OP];
    type Output = Finished;

    async fn run(self, cx: &Context) -> Result<Finished> {
        if self.types {
            return Ok(Finished::printing(script::declarations()));
        }
        let args = arguments::parse(&self.arg)?.into_iter().collect();
        let missing = Error::usage("There is no script to run.").hint("Give a file, `script`, or text on stdin.");
        let source = match (self.file.filter(|file| file.as_os_str() != "-"), self.script) {
            (Some(_), Some(_)) => return Err(Error::usage("Give either a file or a script, not both.")),
            (Some(file), None) => crate::files::read_text(Some(&file))?,
            (None, Some(script)) => script,
            (None, None) => super::piped_text(cx, missing)?,
        };
        if source.trim().is_empty() {
            return Err(
                Error::usage("The script is empty.").hint("If a command wrote it, see whether that one failed.")
            );
        }
        script::run(source, args, cx).await
    }
}
