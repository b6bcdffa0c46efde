//! Commands that give a page input.

use crate::registry::Entry;

pub fn entries() -> Vec<Entry> {
    vec![]
}
