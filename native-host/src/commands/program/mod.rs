//! Front ends that run other commands.

use crate::registry::Entry;

pub fn entries() -> Vec<Entry> {
    vec![]
}
