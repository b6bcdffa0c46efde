//! Commands that read a page.

mod diff;
mod get;
mod is;
mod read;
mod search;
mod snapshot;
mod table;

pub use get::{GetText, ReadProperty};

pub use self::table::csv_line;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::registry::{Entry, entry};

const DEFAULT_BUDGET: u32 = 12 * 1024;
/// Room for the title, one line and the note on what was left out.
const MIN_BUDGET: u32 = 300;

pub fn entries() -> Vec<Entry> {
    vec![
        entry::<snapshot::Snapshot>(),
        entry::<diff::DiffSnapshot>(),
        entry::<search::Search>(),
        entry::<read::Read>(),
        entry::<table::Table>(),
        entry::<get::GetText>(),
        entry::<get::GetTexts>(),
        entry::<get::GetHtml>(),
        entry::<get::GetValue>(),
        entry::<get::GetName>(),
        entry::<get::GetRole>(),
        entry::<get::GetAttr>(),
        entry::<get::GetCount>(),
        entry::<get::GetBox>(),
        entry::<get::GetStyles>(),
        entry::<is::IsVisible>(),
        entry::<is::IsEnabled>(),
        entry::<is::IsChecked>(),
    ]
}

/// For output that is data, so that the word of what is missing goes beside it and not into it.
fn note_partial(cx: &Context, partial: Option<&str>) {
    cx.add_notes(partial.map(|missing| format!("partial: {missing}")));
}

/// The bytes that the text may take, which is one less than the budget: a newline follows it.
fn text_budget(budget: Option<u32>) -> Result<u32> {
    match budget.unwrap_or(DEFAULT_BUDGET) {
        ..MIN_BUDGET => Err(Error::usage(format!("A budget must be at least {MIN_BUDGET} bytes."))),
        budget => Ok(budget - 1),
    }
}
