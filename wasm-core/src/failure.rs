//! The error codes of all of tabwire, and this crate's errors.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A closed set that only ever grows.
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

/// An error in the command line's terms.
#[derive(Debug, Serialize)]
pub struct Failure {
    pub code: Code,
    pub message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
}

impl Failure {
    pub(crate) fn new(code: Code, message: impl Into<String>, hint: impl Into<String>) -> Failure {
        Failure { code, message: message.into(), hint: Some(hint.into()) }
    }

    pub(crate) fn plain(code: Code, message: impl Into<String>) -> Failure {
        Failure { code, message: message.into(), hint: None }
    }
}

/// What the agent wrote, for a message: on one line, cut to `limit` bytes, and in quotes.
pub(crate) fn quote(text: &str, limit: usize) -> String {
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    serde_json::Value::from(crate::text::clip(&line, limit)).to_string()
}
