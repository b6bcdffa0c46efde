//! Form controls and editors.

use super::action;
use crate::command::{Effect, Spec};

action! {
    /// Give an element the keyboard's focus.
    Focus {
        /// A ref, CSS, xpath=… or text=…
        pub target: String,
    } => "focus", Spec::new("focus", Effect::Acts)
}

action! {
    /// Turn a checkbox, radio button or switch on, unless it is.
    Check {
        /// A ref, CSS, xpath=… or text=…
        pub target: String,
    } => "check", Spec::new("check", Effect::Acts)
}

action! {
    /// Turn a checkbox or switch off, unless it is.
    Uncheck {
        /// A ref, CSS, xpath=… or text=…
        pub target: String,
    } => "uncheck", Spec::new("uncheck", Effect::Acts)
}

action! {
    /// Type into an element key by key, after what it holds.
    Type {
        /// A ref, CSS, xpath=… or text=…
        pub target: String,
        /// What to type; a line break is Enter
        #[arg(allow_negative_numbers = true)]
        pub text: String,
    } => "type", Spec::new("type", Effect::Acts)
}

action! {
    /// Choose options of any list, native or custom.
    Select {
        /// A ref, CSS, xpath=… or text=…
        pub target: String,
        /// Each option's label or value; in a tree, "Branch > Option"
        #[arg(required = true, allow_negative_numbers = true)]
        values: Vec<String>,
    } => "select", Spec::new("select", Effect::Acts)
}
