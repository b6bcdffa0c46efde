//! Commands that read more than a page shows at once: files behind an address, and lists over many pages.

pub mod address;
mod extract;
mod fetch;
pub mod pages;
mod pdf;
mod pdf_text;

use crate::registry::{Entry, entry};

pub fn entries() -> Vec<Entry> {
    vec![entry::<extract::Extract>(), entry::<fetch::Fetch>()]
}
