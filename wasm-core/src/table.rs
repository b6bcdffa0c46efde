//! A table as a rectangle of text, with spans filled in.

mod find;

use schemars::JsonSchema;
use serde::Serialize;

use crate::failure::{Code, Failure};
use crate::page::{Key, Page, flag};
use crate::role::Kind;
use crate::text;
use find::Row;

const CELL_LIMIT: usize = 2_000_000;
const BYTE_LIMIT: usize = 32 << 20;
/// HTML's own limit on `colspan`.
const SPAN_LIMIT: usize = 1000;

#[derive(Debug, Default, Serialize, JsonSchema)]
#[schemars(inline)]
pub struct Table {
    /// Empty when the table has no header row.
    pub headers: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

#[derive(Debug, Serialize, JsonSchema)]
#[schemars(inline)]
pub struct Found {
    #[serde(flatten)]
    table: Table,
    /// The element that holds the rows of its body.
    body: Key,
    /// How many rows it says that it has, where that is more than it holds.
    #[serde(skip_serializing_if = "Option::is_none")]
    claimed: Option<usize>,
}

/// The table that is, holds or surrounds `node`. None where only a reading with boxes could tell.
pub fn table_at(page: &Page, node: usize) -> Result<Option<Found>, Failure> {
    let is_table = |&node: &usize| find::is_table(page, node);
    let table = (node..page.end(node)).find(is_table).or_else(|| page.ancestors(node).find(is_table));
    let (body, mut rows) = table.map_or((node, Vec::new()), |table| find::with_other_half(page, table));
    let body_rows = rows.iter().filter(|row| !row.is_header);
    let may_wrap =
        |row: &Row| row.cells.len() > 27 || row.cells.len() == 1 && page.end(row.cells[0]) > row.cells[0] + 27;
    if rows.is_empty() || body_rows.clone().count() == 1 && body_rows.clone().all(may_wrap) {
        if page.attribute(node, ".box").is_none() {
            return Ok(None);
        }
        rows = find::by_geometry(page, body).unwrap_or(rows);
    }
    if table.is_none() && rows.is_empty() {
        let hint = "Give the ref or selector of a table or grid.";
        return Err(Failure::new(Code::NotFound, "There is no table at that target.", hint));
    }
    let claimed = table.and_then(|table| page.drawn_rows(table)).map(|(_, all)| all);
    let table = filled(page, &rows, &|cell| cell_text(page, cell))?;
    Ok(Some(Found { table, body: page.nodes[body].key, claimed }))
}

pub fn read_table(page: &Page, table: usize, text_of: &dyn Fn(usize) -> String) -> Result<Table, Failure> {
    filled(page, &find::rows_of(page, table), text_of)
}

fn filled(page: &Page, rows: &[Row], text_of: &dyn Fn(usize) -> String) -> Result<Table, Failure> {
    let mut grid: Vec<Vec<Option<String>>> = vec![Vec::new(); rows.len()];
    let header_rows = rows.iter().take_while(|row| row.is_header).count();
    let group_of = |row: &Row| row.node.map(|node| page.nodes[node].parent);
    let (mut width, mut bytes) = (0, 0);
    for (y, row) in rows.iter().enumerate() {
        let mut x = 0;
        for &cell in &row.cells {
            let span = |names: [&str; 2]| {
                names.iter().find_map(|name| page.attribute(cell, name)?.trim().parse::<usize>().ok())
            };
            let across = span(["colspan", "aria-colspan"]).unwrap_or(1).clamp(1, SPAN_LIMIT);
            let down = span(["rowspan", "aria-rowspan"]).map_or(1, |down| if down == 0 { usize::MAX } else { down });
            // A span ends with its row group.
            let down = rows[y..].iter().take(down).take_while(|other| group_of(other) == group_of(row)).count();
            let column = page.attribute(cell, "aria-colindex").and_then(|index| index.parse::<usize>().ok());
            x = x.max(column.map_or(0, |index| index.saturating_sub(1).min(CELL_LIMIT)));
            while grid[y].get(x).is_some_and(Option::is_some) {
                x += 1;
            }
            let text = text_of(cell);
            width = width.max(x + across);
            bytes = (across * down).saturating_mul(text.len()).saturating_add(bytes);
            if width.saturating_mul(rows.len()) > CELL_LIMIT || bytes > BYTE_LIMIT {
                let message = "The table has over 2,000,000 cells or 32 MiB of text once its spans are filled in.";
                return Err(Failure::new(Code::TooLarge, message, "Read it in parts with snapshot or eval."));
            }
            for line in &mut grid[y..y + down] {
                line.resize(line.len().max(x + across), None);
                line[x..x + across].fill(Some(text.clone()));
            }
            x += across;
        }
    }

    // A numbered column may be hidden, and a fixed header has an empty cell over the scroll bar.
    let has_cell =
        |lines: &[Vec<Option<String>>], x: usize| lines.iter().any(|line| line.get(x).is_some_and(Option::is_some));
    let has_words = |x: usize| {
        grid[..header_rows].iter().any(|line| line.get(x).and_then(Option::as_ref).is_some_and(|text| !text.is_empty()))
    };
    let is_kept: Vec<bool> =
        (0..width).map(|x| has_cell(&grid[header_rows..], x) || has_words(x) || header_rows == grid.len()).collect();
    let width = is_kept.iter().filter(|&&is_kept| is_kept).count();
    let fill = |mut line: Vec<Option<String>>| {
        line.resize(is_kept.len(), None);
        line.into_iter()
            .zip(&is_kept)
            .filter(|(_, is_kept)| **is_kept)
            .map(|(cell, _)| cell.unwrap_or_default())
            .collect::<Vec<_>>()
    };
    let mut rows: Vec<Vec<String>> = grid.into_iter().map(fill).collect();
    let heads: Vec<Vec<String>> = rows.drain(..header_rows).collect();
    let header = |x: usize| {
        let mut parts: Vec<&str> = heads.iter().map(|row| row[x].as_str()).filter(|part| !part.is_empty()).collect();
        parts.dedup();
        parts.join(" / ")
    };
    Ok(Table { headers: if heads.is_empty() { Vec::new() } else { (0..width).map(header).collect() }, rows })
}

/// A cell's words, with what its fields hold; or failing that, its name.
pub fn cell_text(page: &Page, cell: usize) -> String {
    let mut out = String::new();
    let (mut node, mut previous) = (cell + 1, cell);
    while node < page.end(cell) {
        let is_field = page.kind(node) == Kind::Field;
        let is_box = matches!(page.role(node), "checkbox" | "radio" | "switch");
        if page.is_shown(node)
            && (page.is_text(node) || is_field || is_box)
            && !page.has(node, flag::GENERATED | flag::DECOY)
        {
            if !page.is_text(node) || page.box_edge_between(previous, node) {
                text::push_space(&mut out);
            }
            match () {
                _ if is_field => text::push_words(&mut out, &page.value(node)),
                _ if is_box => out.push_str(if page.is_checked(node) { "[x] " } else { "[ ] " }),
                _ => text::push_words(&mut out, page.data(node)),
            }
            previous = node;
        }
        node = if is_field { page.end(node) } else { node + 1 };
    }
    let may_go_by_name = page.unseen_passages(cell) == 0 || page.role(cell) == "columnheader";
    if out.is_empty() && may_go_by_name { page.name(cell).to_owned() } else { text::trimmed(out) }
}
