//! `mcp`.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::command::{Command, Effect, Spec};
use crate::context::Context;
use crate::error::Result;

/// Serve the commands as MCP tools on stdin and stdout.
///
/// The server has a session of its own, which closes with it, unless --session or TABWIRE_SESSION names one. Its
/// files stay within the client's roots or else the working folder, tabwire's output folder and each --allow-dir.
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Mcp {
    /// Offer every command as a tool, not only the common ones
    #[arg(long, alias = "all")]
    #[serde(default)]
    all_tools: bool,
    /// Let tools read and write files in this folder too; may be repeated
    #[arg(long, value_name = "DIR")]
    #[serde(default)]
    allow_dir: Vec<PathBuf>,
}

impl Command for Mcp {
    const SPEC: Spec = Spec::new("mcp", Effect::Terminal).owns_stdout();
    type Output = ();

    async fn run(self, cx: &Context) -> Result<()> {
        crate::mcp::serve(cx, self.all_tools, &self.allow_dir).await
    }
}
