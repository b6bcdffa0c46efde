//! The errors that commands report.

use std::fmt;
use std::path::Path;

use serde::{Deserialize, Serialize};
pub use tabwire_core::Code;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, Clone, Serialize, Deserialize, thiserror::Error)]
#[serde(rename_all = "camelCase")]
#[error("{code}: {message}{}", hint.as_ref().map(|hint| format!(" {hint}")).unwrap_or_default())]
pub struct Error {
    pub code: Code,
    /// One sentence with the cause.
    pub message: String,
    /// What to do about it.
    #[serde(default)]
    pub hint: Option<String>,
    /// Whether input may have reached the page, so that a retry could repeat it.
    #[serde(default)]
    pub input_sent: bool,
}

impl Error {
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), hint: None, input_sent: false }
    }

    pub fn usage(message: impl Into<String>) -> Self {
        Self::new(Code::BadUsage, message)
    }

    /// `doing` completes "Could not …", as in "read".
    pub fn file(doing: &str, path: &Path, cause: impl fmt::Display) -> Self {
        Self::new(Code::FileError, format!("Could not {doing} {}: {cause}.", path.display()))
    }

    pub fn internal(cause: impl fmt::Display) -> Self {
        Self::new(Code::Internal, format!("Something unexpected happened: {cause}."))
    }

    pub fn hint(mut self, hint: impl Into<String>) -> Self {
        self.hint = Some(hint.into());
        self
    }
}

impl From<tabwire_core::Failure> for Error {
    fn from(failure: tabwire_core::Failure) -> Self {
        Self { hint: failure.hint, ..Self::new(failure.code, failure.message) }
    }
}
