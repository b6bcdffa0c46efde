//! The errors that commands report.

use std::fmt;
use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A closed set that only ever grows. `extension/failure.js` has the codes that the extension raises.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Code {
    Ambiguous,
    ApprovalRequired,
    BadUsage,
    BrowserError,
    Cancelled,
    Covered,
    Detached,
    DialogOpen,
    Disabled,
    Disconnected,
    FileError,
    JsError,
    NavigationFailed,
    NoTab,
    NotActionable,
    NotConnected,
    NotDelivered,
    NotFound,
    NotVisible,
    OutOfScope,
    SetupFailed,
    StaleRef,
    TabCrashed,
    Timeout,
    TooLarge,
    Unsupported,
    UserInControl,
    ValueMismatch,
    VersionMismatch,
    /// Also stands in for a code from a newer extension.
    #[serde(other)]
    Internal,
}

impl Code {
    pub fn exit_status(self) -> u8 {
        match self {
            Self::BadUsage => 2,
            Self::NotConnected => 3,
            Self::OutOfScope | Self::ApprovalRequired | Self::UserInControl => 4,
            _ => 1,
        }
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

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
