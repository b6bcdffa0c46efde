//! Commands about a page as a whole.

mod address;
mod eval;
pub mod screenshot;
mod wait;
mod wait_download;
mod webmcp;

use crate::registry::{Entry, entry};

pub fn seeing() -> Vec<Entry> {
    vec![entry::<address::GetTitle>(), entry::<address::GetUrl>(), entry::<screenshot::Screenshot>()]
}

pub fn acting() -> Vec<Entry> {
    vec![entry::<wait::Wait>(), entry::<eval::Eval>(), entry::<webmcp::List>(), entry::<webmcp::Invoke>()]
}
