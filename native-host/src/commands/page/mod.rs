//! Commands about a page as a whole.

mod address;
mod eval;

use crate::registry::{Entry, entry};

pub fn seeing() -> Vec<Entry> {
    vec![entry::<address::GetTitle>(), entry::<address::GetUrl>()]
}

pub fn acting() -> Vec<Entry> {
    vec![entry::<eval::Eval>()]
}
