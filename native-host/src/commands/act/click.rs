//! Clicking an element, and hovering over one.

use super::action;
use super::mouse::{Button, Modifier};
use super::offset::Offset;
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
        /// The point, from the element's top left corner
        #[arg(long, value_name = "X,Y")]
        pub at: Option<Offset>,
        /// Open the link in a new tab, and go on there
        #[arg(long)]
        #[serde(default)]
        pub new_tab: bool,
    } => "click", Spec::new("click", Effect::Acts)
}

impl Click {
    pub fn plain(target: String, quiet: bool) -> Self {
        Self { target, button: None, count: None, modifiers: Vec::new(), at: None, new_tab: false, quiet }
    }
}

action! {
    /// Double-click an element.
    Dblclick {
        /// A ref, CSS, xpath=… or text=…
        pub target: String,
        /// The point, from the element's top left corner
        #[arg(long, value_name = "X,Y")]
        pub at: Option<Offset>,
    } => "dblclick", Spec::new("dblclick", Effect::Acts)
}

action! {
    /// Move the pointer over an element.
    Hover {
        /// A ref, CSS, xpath=… or text=…
        pub target: String,
        /// The point, from the element's top left corner
        #[arg(long, value_name = "X,Y")]
        pub at: Option<Offset>,
    } => "hover", Spec::new("hover", Effect::Acts)
}
