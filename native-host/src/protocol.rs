//! The messages between a client and the extension. `docs/protocol.md` describes them.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::error::Error;

/// Raised only by a change that an older peer would misread.
pub const VERSION: u32 = 1;

#[derive(Debug, Serialize)]
pub struct Request<'a, P> {
    pub id: u64,
    pub op: &'a str,
    pub params: &'a P,
    pub scope: &'a Scope,
}

/// Who asks, on behalf of which command, and within which limits.
#[derive(Debug, Clone, Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Scope {
    pub session: String,
    /// Tells apart those who share a session: the script, batch or server that asks, if any, its ancestors, its agent.
    pub callers: Vec<String>,
    pub command: &'static str,
    pub during_dialog: bool,
    pub read_only: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Vec<String>")]
    pub allowed_domains: Option<Vec<String>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "String")]
    pub tab: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "u64")]
    pub timeout: Option<u64>,
}

/// Any number of `event` and `progress` replies, then one with `result` or `error`.
#[derive(Debug, Deserialize)]
pub struct Reply {
    pub id: u64,
    pub event: Option<Value>,
    pub progress: Option<String>,
    /// Null where the op has nothing to say. A last reply with neither this nor an error is no success.
    #[serde(default, deserialize_with = "present")]
    pub result: Option<Value>,
    pub error: Option<Error>,
    #[serde(default)]
    pub notes: Vec<String>,
}

fn present<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Option<Value>, D::Error> {
    Value::deserialize(deserializer).map(Some)
}

/// What the extension says about itself, at the start and whenever it changes.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Hello {
    pub protocol: u32,
    pub extension_version: String,
    pub profile_id: String,
    pub profile_name: String,
    pub browser: String,
    pub sessions: Vec<String>,
}

/// The file in `run/` by which clients find a host.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Announcement {
    #[serde(flatten)]
    pub hello: Hello,
    pub host_version: String,
    pub host_pid: u32,
    pub browser_pid: u32,
    pub socket: PathBuf,
}

impl Reply {
    pub fn parse(frame: &[u8]) -> serde_json::Result<Self> {
        serde_json::from_slice(frame).or_else(|_| serde_json::from_slice(&without_lone_surrogates(frame)))
    }
}

/// Page text may hold half of a surrogate pair, which JavaScript writes as an escape and Rust refuses.
fn without_lone_surrogates(json: &[u8]) -> Vec<u8> {
    let escaped_unit = |at: usize| {
        let digits = json.get(at..at + 6)?.strip_prefix(b"\\u")?;
        u16::from_str_radix(std::str::from_utf8(digits).ok()?, 16).ok()
    };
    let mut mended = json.to_vec();
    let mut at = 0;
    while at < json.len() {
        at += match (escaped_unit(at), json[at]) {
            (Some(0xD800..=0xDBFF), _) if matches!(escaped_unit(at + 6), Some(0xDC00..=0xDFFF)) => 12,
            (Some(0xD800..=0xDFFF), _) => {
                mended[at + 2..at + 6].copy_from_slice(b"fffd");
                6
            }
            (_, b'\\') => 2,
            _ => 1,
        };
    }
    mended
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_javascript_string_is_read_as_its_lossy_text() {
        let mut random = fastrand::Rng::with_seed(1);
        let alphabet = [0xD83D, 0xDE00, 0xDBFF, u16::from(b'\\'), u16::from(b'u'), 0x6797];
        for _ in 0..2000 {
            let units: Vec<u16> = (0..random.usize(..8)).map(|_| alphabet[random.usize(..6)]).collect();
            let escape = |unit: &u16| match unit {
                0x5C => "\\\\".to_owned(),
                0x75 => "u".to_owned(),
                _ => format!("\\u{unit:04x}"),
            };
            let escaped: String = units.iter().map(escape).collect();
            let reply = Reply::parse(format!(r#"{{"id":1,"result":"{escaped}"}}"#).as_bytes()).unwrap();
            assert_eq!(reply.result.unwrap(), String::from_utf16_lossy(&units));
        }
    }
}
