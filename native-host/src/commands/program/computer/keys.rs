//! The keys that a model names, as `press` and `mouse click` take them.

use tabwire_core::keys;

use crate::error::{Error, Result};

pub fn is_modifier(key: &str) -> bool {
    keys::named(key, false).is_ok_and(|key| key.is_modifier())
}

pub fn unshifted(key: String) -> String {
    if key.len() == 1 { key.to_ascii_lowercase() } else { key }
}

/// The keys of a chord such as `ctrl+shift+t`, or none for no text.
pub fn chord(text: &str) -> Result<Vec<String>> {
    if text.is_empty() {
        return Ok(Vec::new());
    }
    // The message goes on a sentence that names the action.
    let keys = keys::chord(text, cfg!(target_os = "macos")).map_err(|failure| Error {
        message: failure.message[..1].to_lowercase() + &failure.message[1..],
        ..failure.into()
    })?;
    Ok(keys.into_iter().map(|key| if key.key == " " { key.code } else { key.key }).collect())
}
