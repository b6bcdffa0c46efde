//! Commands that read a page.

use crate::registry::Entry;

pub fn entries() -> Vec<Entry> {
    vec![]
}
