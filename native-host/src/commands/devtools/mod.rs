//! Raw access to the DevTools protocol.

use crate::registry::Entry;

pub fn entries() -> Vec<Entry> {
    vec![]
}
