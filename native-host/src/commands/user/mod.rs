//! Commands that involve the user.

mod ask;
mod audit;
mod give;
mod pick;
mod request;
mod secrets;

use crate::registry::{Entry, entry};

pub fn entries() -> Vec<Entry> {
    vec![
        entry::<request::Request>(),
        entry::<ask::TabRequest>(),
        entry::<give::TabGive>(),
        entry::<ask::Handoff>(),
        entry::<pick::Pick>(),
        entry::<secrets::Secrets>(),
        entry::<audit::Audit>(),
    ]
}
