//! Finds a table's rows and cells, however the page has built it.

use crate::page::{Page, flag};
use crate::role::Kind;

/// How far above a header-only table its body is looked for.
const SPLIT_LEVELS: usize = 3;

pub struct Row {
    /// None for a row that only the geometry shows.
    pub node: Option<usize>,
    pub cells: Vec<usize>,
    pub is_header: bool,
}

pub fn is_table(page: &Page, node: usize) -> bool {
    (page.kind(node) == Kind::Table || page.tag(node) == "table") && !page.has(node, flag::UNRENDERED)
}

fn elements(page: &Page, parent: usize) -> Vec<usize> {
    page.children(parent).filter(|&child| !page.is_text(child) && page.is_shown(child)).collect()
}

pub fn rows_of(page: &Page, table: usize) -> Vec<Row> {
    // Tables that only lay a grid out say so, and the real rows are inside them.
    let mut nodes = page.outermost(table, |node| page.kind(node) == Kind::Row);
    if nodes.is_empty() {
        nodes = page.outermost(table, |node| page.tag(node) == "tr");
    }
    // A row that is there to be measured has nothing to read.
    nodes.retain(|&row| !(page.has(row, flag::ARIA_HIDDEN | flag::UNSEEN) && page.inside(row).text == 0));
    if let [.., only] = nodes[..]
        && let [cell] = row(page, only).cells[..]
        && nodes.iter().all(|&other| row(page, other).cells.len() == 1)
    {
        let inner = nodes.iter().flat_map(|&outer| page.outermost(outer, |node| is_table(page, node)));
        let inner: Vec<usize> = inner.collect();
        if inner.len() <= 2
            && inner
                .last()
                .is_some_and(|&last| page.contains(cell, last) && page.inside(last).text == page.inside(cell).text)
        {
            let rows = inner.into_iter().flat_map(|table| page.outermost(table, |node| page.kind(node) == Kind::Row));
            return rows.map(|node| row(page, node)).collect();
        }
    }
    nodes.into_iter().map(|node| row(page, node)).collect()
}

fn row(page: &Page, node: usize) -> Row {
    let mut cells = page.outermost(node, |cell| page.kind(cell) == Kind::Cell || matches!(page.tag(cell), "td" | "th"));
    if cells.is_empty() {
        cells = elements(page, node);
    }
    let heads = |&cell: &usize| page.role(cell) == "columnheader";
    let is_header = page.tag(page.nodes[node].parent) == "thead"
        || cells.iter().any(heads) && cells.iter().all(|cell| heads(cell) || page.inside(*cell).text == 0);
    Row { node: Some(node), cells, is_header }
}

/// The rows of a table whose header is fixed by making it a table of its own, with the element that holds the body.
pub fn with_other_half(page: &Page, table: usize) -> (usize, Vec<Row>) {
    let mut rows = rows_of(page, table);
    let (has_header, has_body) = (rows.iter().any(|row| row.is_header), rows.iter().any(|row| !row.is_header));
    let width = |rows: &[Row]| rows.iter().map(|row| row.cells.len()).max().unwrap_or(0);
    let wrappers = std::iter::once(table).chain(page.ancestors(table)).take(SPLIT_LEVELS + 1);
    let wrappers = wrappers.take_while(|&above| page.inside(above).text == page.inside(table).text);
    let is_element = |&sibling: &usize| !page.is_text(sibling) && page.inside(sibling).text > 0;
    let fills = |part: usize, inner: usize| page.inside(inner).text == page.inside(part).text;
    let table_in = |part: usize| (part..page.end(part)).find(|&node| is_table(page, node) && fills(part, node));
    if has_header && !has_body {
        let Some(part) = wrappers.filter_map(|above| page.later_siblings(above).find(is_element)).next() else {
            return (table, rows);
        };
        let columns = width(&rows);
        // A header may have one more cell, over the scroll bar.
        let is_row = |&child: &usize| {
            columns > 1 && page.inside(child).text > 0 && (columns - 1..=columns).contains(&elements(page, child).len())
        };
        let holds_rows = |&node: &usize| {
            let children = if page.is_text(node) { Vec::new() } else { elements(page, node) };
            children.len() > 1 && children.iter().all(is_row) && fills(part, node)
        };
        let (holder, body) = match table_in(part) {
            Some(other) => (other, rows_of(page, other)),
            None => match (part..page.end(part)).take(50).find(holds_rows) {
                Some(list) => (list, elements(page, list).into_iter().map(|child| row(page, child)).collect()),
                None => return (table, rows),
            },
        };
        if !body.iter().any(|row| row.is_header) {
            rows.extend(body);
            return (holder, rows);
        }
    } else if has_body && !has_header {
        let part = wrappers.filter_map(|above| page.earlier_siblings(above).find(is_element)).next();
        let header = part.and_then(table_in).map(|other| rows_of(page, other)).unwrap_or_default();
        if header.iter().all(|row| row.is_header) {
            rows.splice(..0, header);
        }
    }
    (table, rows)
}

/// Boxes of one size that wrap into lines, as the days of a calendar do. The page must have been read with boxes.
pub fn by_geometry(page: &Page, root: usize) -> Option<Vec<Row>> {
    let place = |node: usize| {
        let numbers: Vec<i64> = page.attribute(node, ".box")?.split(',').filter_map(|part| part.parse().ok()).collect();
        let [_, y, width, _] = numbers[..] else { return None };
        Some((y, width))
    };
    let lines_of = |parent: usize| {
        let children = elements(page, parent);
        let width = place(*children.first()?)?.1;
        let is_even = children.iter().all(|&child| place(child).is_some_and(|(_, own)| own.abs_diff(width) <= 2));
        let lines = children.chunk_by(|&a, &b| place(a).zip(place(b)).is_some_and(|(a, b)| a.0.abs_diff(b.0) <= 2));
        is_even.then(|| lines.map(<[usize]>::to_vec).collect::<Vec<_>>())
    };
    let parents = || (root..page.end(root)).filter(|&node| !page.is_text(node));
    let grids = parents()
        .filter_map(|node| Some((node, lines_of(node).filter(|lines| lines.len() > 1 && lines[0].len() > 1)?)));
    let (holder, lines) = grids.max_by_key(|(_, lines)| lines.len() * lines[0].len())?;
    let is_header = |line: &Vec<Vec<usize>>| line.len() == 1 && line[0].len() == lines[0].len();
    let header = parents().take_while(|&node| node < holder).filter_map(lines_of).filter(is_header).last();
    let header = header.into_iter().flatten().map(|cells| Row { node: None, cells, is_header: true });
    Some(header.chain(lines.iter().map(|cells| Row { node: None, cells: cells.clone(), is_header: false })).collect())
}
