//! Scrolling, which a read-only session may do too.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::action;
use crate::command::{Effect, Spec};

#[derive(Clone, Copy, clap::ValueEnum, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(inline)]
pub enum Direction {
    Up,
    Down,
    Left,
    Right,
}

action! {
    /// Scroll the page, or the container that scrolls in its place.
    Scroll {
        /// Which way [default: down]
        direction: Option<Direction>,
        /// How far [default: most of what is in view]
        pixels: Option<u32>,
        /// The container, or an element in it
        #[arg(long, short = 's', alias = "selector")]
        target: Option<String>,
        /// Go on until this text is there, loading more of the list on the way
        #[arg(long, value_name = "TEXT")]
        until: Option<String>,
    } => "scroll", Spec::new("scroll", Effect::Navigates)
}

action! {
    /// Scroll an element into view.
    ScrollIntoView {
        /// A ref, CSS, xpath=… or text=…
        target: String,
    } => "scrollIntoView", Spec::new("scrollintoview", Effect::Navigates).aliases(&["scrollinto"])
}
