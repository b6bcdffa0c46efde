//! The pointer, at coordinates. They are the CSS pixels of the viewport, as in a screenshot.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::action;
use crate::command::{Effect, Spec};

#[derive(Clone, Copy, clap::ValueEnum, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(inline)]
pub enum Button {
    Left,
    Right,
    Middle,
}

// Spelled as `KeyboardEvent.key` spells them.
#[derive(Clone, Copy, clap::ValueEnum, Serialize, Deserialize, JsonSchema)]
#[value(rename_all = "verbatim")]
#[schemars(inline)]
pub enum Modifier {
    Alt,
    #[value(alias = "Ctrl")]
    Control,
    #[value(alias = "Cmd")]
    Meta,
    Shift,
    ControlOrMeta,
}

action! {
    /// Move the pointer to a point. With a button down, this drags.
    Move {
        /// Pixels from the left, as in a screenshot
        x: f64,
        /// Pixels from the top
        y: f64,
    } => "mouseMove", Spec::new("mouse move", Effect::Acts)
}

action! {
    /// Press a mouse button where the pointer is.
    Down {
        /// The mouse button [default: left]
        button: Option<Button>,
    } => "mouseDown", Spec::new("mouse down", Effect::Acts)
}

action! {
    /// Release a mouse button where the pointer is.
    Up {
        /// The mouse button [default: left]
        button: Option<Button>,
    } => "mouseUp", Spec::new("mouse up", Effect::Acts)
}

action! {
    /// Turn the wheel where the pointer is.
    Wheel {
        /// Pixels down; negative is up
        #[arg(allow_negative_numbers = true)]
        dy: f64,
        /// Pixels to the right
        #[arg(allow_negative_numbers = true)]
        dx: Option<f64>,
    } => "mouseWheel", Spec::new("mouse wheel", Effect::Acts)
}

action! {
    /// Click whatever is at a point.
    Click {
        /// Pixels from the left, as in a screenshot
        x: f64,
        /// Pixels from the top
        y: f64,
        /// The mouse button [default: left]
        #[arg(long)]
        button: Option<Button>,
        /// Clicks in a row, 1 to 3
        #[arg(long)]
        count: Option<u8>,
        /// Keys to hold (comma-separated)
        #[arg(long, value_delimiter = ',', ignore_case = true)]
        #[serde(default)]
        modifiers: Vec<Modifier>,
    } => "mouseClick", Spec::new("mouse click", Effect::Acts)
}
