//! Commands that set this machine up.

mod bundle;
mod demo;
mod doctor;
mod first_run;
mod install;
mod launch;
mod manual;
mod reload;

use crate::cli::{self, Parsed};
use crate::context::Context;
use crate::error::{Code, Error, Result};
use crate::pipeline;
use crate::registry::{Entry, entry};

pub fn entries() -> Vec<Entry> {
    vec![
        entry::<install::Install>(),
        entry::<install::Uninstall>(),
        entry::<install::ExtensionPath>(),
        entry::<doctor::Doctor>(),
        entry::<launch::Launch>(),
        entry::<launch::KeepBrowser>(),
        entry::<demo::Demo>(),
        entry::<manual::Completions>(),
        entry::<manual::Manual>(),
    ]
}

/// Runs another command, and drops its output.
async fn run_words(words: &[&str], cx: &Context) -> Result<()> {
    let Parsed::Run(invocation) = cli::parse(&words.iter().map(|&word| word.to_owned()).collect::<Vec<_>>())? else {
        return Err(Error::internal("a command was taken for a call for help"));
    };
    pipeline::execute(invocation, &cx.link).await.output.failure.map_or(Ok(()), Err)
}

impl From<tabwire_installer::Error> for Error {
    fn from(cause: tabwire_installer::Error) -> Self {
        let code = match cause {
            tabwire_installer::Error::UnknownBrowser(_) => Code::BadUsage,
            _ => Code::SetupFailed,
        };
        Self::new(code, format!("{cause}.")).hint(cause.hint())
    }
}
