//! Raw access to the DevTools protocol.

mod cdp;
mod endpoint;
mod relay;

use crate::registry::{Entry, entry};

pub fn entries() -> Vec<Entry> {
    vec![entry::<cdp::Cdp>(), entry::<endpoint::GetCdpUrl>()]
}
