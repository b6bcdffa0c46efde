//! Commands that set this machine up.

use crate::registry::Entry;

pub fn entries() -> Vec<Entry> {
    vec![]
}
