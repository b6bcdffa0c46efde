//! Clicking an element, and hovering over one.

use super::action;
use super::mouse::{Button, Modifier};
use crate::command::{Effect, Spec};

action! {
    /// Click an element, and tell what changed.
    ///
    /// It waits until the element is visible, still, enabled and not covered.
    Click {
        /// A ref, CSS, xpath=… or text=…
        pub target: String,
        /// The mouse button [default: left]
        #[arg(long)]
        pub button: Option<Button>,
        /// Clicks in a row, 1 to 3
        #[arg(long)]
        pub count: Option<u8>,
        /// Keys to hold (comma-separated)
        #[arg(long, value_delimiter = ',', ignore_case = true)]
        #[serde(default)]
        pub modifiers: Vec<Modifier>,
    } => "click", Spec::new("click", Effect::Acts)
}

action! {
    /// Double-click an element.
    Dblclick {
        /// A ref, CSS, xpath=… or text=…
        pub target: String,
    } => "dblclick", Spec::new("dblclick", Effect::Acts)
}

action! {
    /// Move the pointer over an element.
    Hover {
        /// A ref, CSS, xpath=… or text=…
        pub target: String,
    } => "hover", Spec::new("hover", Effect::Acts)
}
