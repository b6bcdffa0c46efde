//! Commands that involve the user.

use crate::registry::Entry;

pub fn entries() -> Vec<Entry> {
    vec![]
}
