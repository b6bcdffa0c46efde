//! Commands that set this machine up.

mod bundle;
mod demo;
mod doctor;
mod install;
mod launch;
mod manual;

use crate::error::{Code, Error};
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

impl From<tabwire_installer::Error> for Error {
    fn from(cause: tabwire_installer::Error) -> Self {
        let code = match cause {
            tabwire_installer::Error::UnknownBrowser(_) => Code::BadUsage,
            _ => Code::SetupFailed,
        };
        Self::new(code, format!("{cause}.")).hint(cause.hint())
    }
}
