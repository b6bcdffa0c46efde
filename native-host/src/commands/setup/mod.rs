//! Commands that set this machine up.

mod install;

use crate::registry::{Entry, entry};

pub fn entries() -> Vec<Entry> {
    vec![entry::<install::Install>()]
}
