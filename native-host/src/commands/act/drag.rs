//! Dragging an element.

use super::action;
use super::offset::Offset;
use crate::command::{Effect, Spec};

action! {
    /// Drag an element, and tell where it ended up.
    Drag {
        /// The element to pick up
        from: String,
        /// The element to drop it on; in the same list, the one whose place it takes
        to: Option<String>,
        /// Drop it just before that element
        #[arg(long)]
        #[serde(default)]
        before: bool,
        /// Drop it just after that element
        #[arg(long)]
        #[serde(default)]
        after: bool,
        /// Drop it at this point, from that element's top left corner
        #[arg(long, value_name = "X,Y")]
        at: Option<Offset>,
        /// Move it this far, in place of dropping it on an element
        #[arg(long, value_name = "DX,DY", allow_hyphen_values = true)]
        by: Option<Offset>,
    } => "drag", Spec::new("drag", Effect::Acts)
}
