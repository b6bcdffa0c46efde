//! Reads from a browser's saved settings whether the extension is loaded.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::EXTENSION_ID;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum ExtensionState {
    Absent,
    Disabled,
    Enabled,
}

pub fn has_extension(data_dir: &Path) -> bool {
    extension_state(data_dir) == ExtensionState::Enabled
}

/// The best state among the profiles of one data folder.
pub fn extension_state(data_dir: &Path) -> ExtensionState {
    let profiles = fs::read_dir(data_dir).into_iter().flatten().flatten();
    let files =
        profiles.flat_map(|profile| ["Preferences", "Secure Preferences"].map(|name| profile.path().join(name)));
    let settings = files.flat_map(fs::read).flat_map(|json| serde_json::from_slice::<Value>(&json));
    let states = settings.map(|settings| state_of(&settings["extensions"]["settings"][EXTENSION_ID]));
    states.max().unwrap_or(ExtensionState::Absent)
}

fn state_of(entry: &Value) -> ExtensionState {
    // Older browsers store the reasons as bits, newer ones as a list.
    let reasons = &entry["disable_reasons"];
    let disabled = reasons.as_u64().is_some_and(|bits| bits != 0) || reasons.get(0).is_some();
    match (entry.get("path"), disabled) {
        (None, _) => ExtensionState::Absent,
        (Some(_), true) => ExtensionState::Disabled,
        (Some(_), false) => ExtensionState::Enabled,
    }
}
