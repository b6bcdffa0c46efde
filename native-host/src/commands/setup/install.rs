//! `install`.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tabwire_installer::InstallOptions;

use crate::command::{Command, Effect, Message, Spec};
use crate::context::Context;
use crate::error::{Code, Error, Result};

/// Copy tabwire to its home and register it with your browsers.
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Install {
    /// Register with the browser that uses this data folder
    #[arg(long, value_name = "DIR")]
    #[serde(default)]
    user_data_dir: Vec<PathBuf>,
}

impl Command for Install {
    const SPEC: Spec = Spec::new("install", Effect::Terminal).paths(&["userDataDir"]);
    type Output = Message;

    async fn run(self, _: &Context) -> Result<Message> {
        let home = crate::files::home()?;
        let options = InstallOptions { user_data_dirs: self.user_data_dir, ..InstallOptions::default() };
        let binary = std::env::current_exe().map_err(Error::internal)?;
        tabwire_installer::install(&home, &options, &binary, &crate::embedded::extension_files())
            .map_err(|cause| Error::new(Code::SetupFailed, cause.to_string()))?;
        Ok(Message { message: format!("Load {} in chrome://extensions.", home.extension().display()) })
    }
}
