//! DevTools as commands.

use crate::registry::Entry;

pub fn entries() -> Vec<Entry> {
    vec![]
}
