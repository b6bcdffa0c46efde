//! Commands that involve the user.

mod ask;
mod audit;

use crate::registry::{Entry, entry};

pub fn entries() -> Vec<Entry> {
    vec![entry::<ask::TabRequest>(), entry::<ask::Handoff>(), entry::<audit::Audit>()]
}
