//! Dragging an element.

use super::action;
use crate::command::{Effect, Spec};

action! {
    /// Drag one element onto another, by pointer events or HTML drag and drop as the page wants.
    Drag {
        /// The element to pick up
        from: String,
        /// The element to drop it on
        to: String,
    } => "drag", Spec::new("drag", Effect::Acts)
}
