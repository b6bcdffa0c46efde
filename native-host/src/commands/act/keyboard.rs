//! Keys, which go to the element that has the focus.

use super::action;
use crate::command::{Effect, Spec};

action! {
    /// Press a key or a chord.
    Press {
        /// As in Enter, ArrowDown, a, Shift+Tab or ControlOrMeta+a
        key: String,
        /// Focus this element first
        #[arg(long)]
        target: Option<String>,
        /// Presses in a row, 1 to 100
        #[arg(long)]
        count: Option<u8>,
    } => "press", Spec::new("press", Effect::Acts).aliases(&["key"])
}

action! {
    /// Hold a key down until `keyup`.
    Keydown {
        /// As in Shift or a
        key: String,
    } => "keydown", Spec::new("keydown", Effect::Acts)
}

action! {
    /// Let a held key go.
    Keyup {
        /// As in Shift or a
        key: String,
    } => "keyup", Spec::new("keyup", Effect::Acts)
}

action! {
    /// Type key by key, wherever the focus is.
    KeyboardType {
        /// What to type; a line break is Enter
        #[arg(allow_negative_numbers = true)]
        text: String,
    } => "keyboardType", Spec::new("keyboard type", Effect::Acts)
}

action! {
    /// Insert text at the caret at once, with no key events.
    InsertText {
        /// What to insert
        #[arg(allow_negative_numbers = true)]
        text: String,
    } => "insertText", Spec::new("keyboard inserttext", Effect::Acts)
}
