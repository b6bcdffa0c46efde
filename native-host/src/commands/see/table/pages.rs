//! `table --next`.

use std::time::{Duration, Instant};

use serde_json::json;

use super::{Cells, Table};
use crate::commands::gather::pages::{FindNext, MAX_LIMIT, Walk};
use crate::context::Context;
use crate::error::{Code, Error, Result};

const POLL: Duration = Duration::from_millis(100);

pub async fn all_rows(table: &Table, cx: &Context) -> Result<Cells> {
    let mut walk = Walk::new(cx, table.next.clone(), "row", MAX_LIMIT)?;
    let mut shown = cx.call(table).await?;
    let all = shown.partial.as_deref().and_then(rows_of_all_pages);
    // A ref would not outlast the page.
    let target = cx.call(&FindNext { target: table.target.clone() }).await?.lasting_target;
    let ended = walk_pages(&Table { target, ..table.clone() }, cx, &mut shown, &mut walk).await;
    let walked = walk.finish(ended)?;
    let lacking = all.filter(|&all| walked.rows.len() < all && walked.partial.is_none());
    let lacking = lacking.map(|all| format!("{} of {all} rows", walked.rows.len()));
    super::super::note_partial(cx, lacking.as_deref());
    Ok(Cells {
        rows: walked.rows,
        ending: Some(walked.ending),
        partial: walked.partial.or(lacking),
        failure: walked.failure,
        ..shown
    })
}

/// The 100 of "25 of 100 rows". A grid counts the rows of its other pages too, and gives a reason where it fell short.
fn rows_of_all_pages(partial: &str) -> Option<usize> {
    partial.strip_suffix(" rows")?.split_once(" of ")?.1.replace(',', "").parse().ok()
}

async fn walk_pages(table: &Table, cx: &Context, shown: &mut Cells, walk: &mut Walk<'_, Vec<String>>) -> Result<()> {
    let mut known = 0;
    loop {
        walk.begin_batch();
        for row in &shown.rows[known..] {
            walk.add(json!(row).to_string(), row.clone())?;
        }
        if let Some(partial) = shown.partial.take().filter(|partial| rows_of_all_pages(partial).is_none()) {
            walk.stop(partial, true);
            return Ok(());
        }
        if !walk.turn().await? {
            return Ok(());
        }
        known = shown.rows.len();
        if let Some(next) = next_page(table, cx, shown, walk.patience_ms).await? {
            // "Load more" keeps the rows that were there.
            known = if next.rows.starts_with(&shown.rows) { known } else { 0 };
            *shown = next;
        }
    }
}

/// A table that says "loading" in one wide cell, is empty, or differs only in a ticking clock is not yet the next page.
async fn next_page(table: &Table, cx: &Context, old: &Cells, patience_ms: u64) -> Result<Option<Cells>> {
    let deadline = Instant::now() + Duration::from_millis(patience_ms);
    loop {
        let is_last_look = Instant::now() >= deadline;
        match cx.call(table).await {
            Ok(mut new) => {
                let is_notice = |row: &Vec<String>| {
                    row.iter().all(|cell| *cell == row[0]) && (row.len() > 1 || old.headers.len() > 1)
                };
                if new.rows.iter().all(is_notice) {
                    new.rows.clear();
                }
                let kept = new.rows.iter().zip(&old.rows).filter(|(new, old)| new == old).count();
                let has_turned = kept * 2 <= old.rows.len() || new.rows.len() > old.rows.len() || is_last_look;
                let is_same_table = new.headers == old.headers || new.headers.is_empty();
                if !new.rows.is_empty() && new.rows != old.rows && has_turned {
                    let other = Error::new(Code::ValueMismatch, "The next page's table has other columns.");
                    return if is_same_table {
                        Ok(Some(Cells { headers: old.headers.clone(), ..new }))
                    } else {
                        Err(other)
                    };
                }
            }
            Err(error) if error.code == Code::NotFound && !is_last_look => {}
            Err(error) => return Err(error),
        }
        if is_last_look {
            return Ok(None);
        }
        tokio::time::sleep(POLL).await;
    }
}
