//! A table as a rectangle of text, with spans filled in.

use schemars::JsonSchema;
use serde::Serialize;

use crate::failure::{Code, Failure};
use crate::page::{Page, flag};
use crate::role::Kind;
use crate::text;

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

/// The table that is, holds or surrounds `node`.
pub fn table_at(page: &Page, node: usize) -> Result<Table, Failure> {
    let is_table = |&node: &usize| page.kind(node) == Kind::Table || page.tag(node) == "table";
    let table = (node..page.end(node)).find(is_table).or_else(|| page.ancestors(node).find(is_table));
    let missing = || {
        Failure::new(
            Code::NotFound,
            "There is no table at that target.",
            "Give the ref or selector of a table or grid.",
        )
    };
    read_table(page, table.ok_or_else(missing)?, &|cell| cell_text(page, cell))
}

pub fn read_table(page: &Page, table: usize, text_of: &dyn Fn(usize) -> String) -> Result<Table, Failure> {
    let rows = outermost(page, table, |node| page.kind(node) == Kind::Row || page.tag(node) == "tr");
    let mut grid: Vec<Vec<Option<String>>> = vec![Vec::new(); rows.len()];
    let (mut header_rows, mut width, mut bytes) = (0, 0, 0);
    for (y, &row) in rows.iter().enumerate() {
        let cells = outermost(page, row, |node| page.kind(node) == Kind::Cell || matches!(page.tag(node), "td" | "th"));
        let heads = |&cell: &usize| page.role(cell) == "columnheader";
        let in_head = page.tag(page.nodes[row].parent) == "thead";
        if y == header_rows
            && (in_head
                || cells.iter().any(heads) && cells.iter().all(|cell| heads(cell) || page.inside(*cell).text == 0))
        {
            header_rows += 1;
        }
        let mut x = 0;
        for cell in cells {
            let span = |names: [&str; 2]| {
                names.iter().find_map(|name| page.attribute(cell, name)?.trim().parse::<usize>().ok())
            };
            let across = span(["colspan", "aria-colspan"]).unwrap_or(1).clamp(1, SPAN_LIMIT);
            let down = span(["rowspan", "aria-rowspan"]).map_or(1, |down| if down == 0 { usize::MAX } else { down });
            // A span ends with its row group.
            let same_group = |&&other: &&usize| page.nodes[other].parent == page.nodes[row].parent;
            let down = rows[y..].iter().take(down).take_while(same_group).count();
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

    let fill = |mut line: Vec<Option<String>>| {
        line.resize(width, None);
        line.into_iter().map(Option::unwrap_or_default).collect::<Vec<_>>()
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

/// The shown descendants that pass `test`, without looking inside them.
fn outermost(page: &Page, root: usize, test: impl Fn(usize) -> bool) -> Vec<usize> {
    let mut found = Vec::new();
    let mut node = root + 1;
    while node < page.end(root) {
        let hit = test(node);
        if hit && !page.has(node, flag::UNRENDERED) {
            found.push(node);
        }
        node = if hit { page.end(node) } else { node + 1 };
    }
    found
}

/// A cell's words, with what its fields hold; or failing that, its name.
pub fn cell_text(page: &Page, cell: usize) -> String {
    let mut out = String::new();
    let (mut node, mut previous) = (cell + 1, cell);
    while node < page.end(cell) {
        let is_field = page.kind(node) == Kind::Field;
        let is_box = matches!(page.role(node), "checkbox" | "radio" | "switch");
        if page.is_shown(node) && (page.is_text(node) || is_field || is_box) && !page.has(node, flag::GENERATED) {
            if !page.is_text(node) || page.box_edge_between(previous, node) {
                text::push_space(&mut out);
            }
            match () {
                _ if is_field => text::push_words(&mut out, &page.value(node)),
                _ if is_box => out.push_str(if page.has(node, flag::CHECKED) || page.is_true(node, "aria-checked") {
                    "[x] "
                } else {
                    "[ ] "
                }),
                _ => text::push_words(&mut out, page.data(node)),
            }
            previous = node;
        }
        node = if is_field { page.end(node) } else { node + 1 };
    }
    if out.is_empty() { page.name(cell).to_owned() } else { text::trimmed(out) }
}
