//! Puts the tree in the order in which a person sees it, where the DOM has another.

use std::collections::HashMap;

use crate::index::Index;
use crate::page::{Node, Page, flag};

/// Each node's children while they are being moved.
struct Tree {
    parents: Vec<usize>,
    children: Vec<Vec<usize>>,
}

impl Tree {
    fn of(page: &Page) -> Tree {
        Tree {
            parents: page.nodes.iter().map(|node| node.parent).collect(),
            children: (0..page.nodes.len()).map(|node| page.children(node).collect()).collect(),
        }
    }

    fn holds(&self, ancestor: usize, node: usize) -> bool {
        std::iter::successors(Some(node), |&node| (node != 0).then(|| self.parents[node])).any(|node| node == ancestor)
    }

    /// Its old parent still lists it, and is not believed.
    fn append(&mut self, parent: usize, child: usize) {
        self.parents[child] = parent;
        self.children[parent].push(child);
    }

    fn write(self, page: &mut Page) {
        let mut nodes: Vec<Node> = Vec::with_capacity(page.nodes.len());
        let mut is_placed = vec![false; page.nodes.len()];
        let mut stack = vec![(0, 0)];
        while let Some((old, parent)) = stack.pop() {
            let index = nodes.len();
            nodes.push(Node { parent, end: index + 1, ..page.nodes[old].clone() });
            // Of two places under one parent, the later one counts.
            for &child in self.children[old].iter().rev().filter(|&&child| self.parents[child] == old) {
                if !std::mem::replace(&mut is_placed[child], true) {
                    stack.push((child, index));
                }
            }
        }
        for index in (1..nodes.len()).rev() {
            let Node { parent, end, .. } = nodes[index];
            nodes[parent].end = nodes[parent].end.max(end);
        }
        page.nodes = nodes;
        page.index.take();
    }
}

pub fn arrange(page: &mut Page) {
    if !page.nodes.iter().any(|node| node.flags & flag::ARRANGES != 0) {
        return;
    }
    page.nodes.iter_mut().for_each(Node::forget_meaning);
    page.unarranged = Some((page.nodes.clone(), Index::of(&page.nodes)));
    let marked = |page: &Page, names: &[&str]| -> Vec<usize> {
        let has = |&node: &usize| names.iter().any(|name| page.attribute(node, name).is_some()) && page.is_shown(node);
        (0..page.nodes.len()).filter(|&node| page.has(node, flag::ARRANGES)).filter(has).collect()
    };
    type Step = fn(&Page, &mut Tree, &[usize]);
    let steps: [(&[&str], Step); 3] =
        [(&[".owns"], adopt_owned), (&[".place"], order_placed), (&[".row", "aria-rowindex"], join_rows)];
    for (names, step) in steps {
        let nodes = marked(page, names);
        if !nodes.is_empty() {
            let mut tree = Tree::of(page);
            step(page, &mut tree, &nodes);
            tree.write(page);
        }
    }
}

/// Moves the elements that `aria-owns` names under their owner.
fn adopt_owned(page: &Page, tree: &mut Tree, owners: &[usize]) {
    let mut is_moved = vec![false; page.nodes.len()];
    for &owner in owners {
        for child in page.related(owner, ".owns") {
            if !is_moved[child] && page.is_shown(child) && !tree.holds(child, owner) {
                is_moved[child] = true;
                tree.append(owner, child);
            }
        }
    }
}

/// Sorts lines that are placed by hand one above another.
fn order_placed(page: &Page, tree: &mut Tree, placed: &[usize]) {
    let place = |node: usize| {
        let (left, top) = page.attribute(node, ".place")?.split_once(',')?;
        Some((left, top.parse::<i64>().ok()?))
    };
    let mut parents: Vec<usize> = placed.iter().map(|&node| page.nodes[node].parent).collect();
    parents.sort_unstable();
    parents.dedup();
    for parent in parents {
        let children = &mut tree.children[parent];
        let left = children.iter().find_map(|&child| place(child)).map(|(left, _)| left);
        if children.iter().all(|&child| page.is_text(child) || place(child).map(|(left, _)| left) == left) {
            children.sort_by_key(|&child| place(child).map(|(_, top)| top));
        }
    }
}

/// Joins the parts of each numbered row, as pinned columns make them, and sorts rows and cells by their numbers.
fn join_rows(page: &Page, tree: &mut Tree, numbered: &[usize]) {
    let is = |node: usize, tags: &[&str], roles: &[&str]| match page.attribute(node, "role") {
        Some(role) => roles.contains(&role),
        None => tags.contains(&page.tag(node)),
    };
    let is_row = |node| is(node, &["tr"], &["row"]) || page.attribute(node, ".row").is_some();
    let is_cell = |node| is(node, &["td", "th"], &["cell", "gridcell", "columnheader", "rowheader"]);
    let number = |node, names: &[&str]| names.iter().find_map(|name| page.attribute(node, name)?.parse::<i64>().ok());

    let mut tables: HashMap<usize, Vec<(i64, usize)>> = HashMap::new();
    for &row in numbered.iter().filter(|&&node| is_row(node)) {
        let table = page.ancestors(row).take(24).find(|&above| is(above, &["table"], &["grid", "treegrid", "table"]));
        let is_outermost = |table| !page.ancestors(row).take_while(|&above| above != table).any(is_row);
        if let Some((table, index)) =
            table.filter(|&table| is_outermost(table)).zip(number(row, &[".row", "aria-rowindex"]))
        {
            tables.entry(table).or_default().push((index, row));
        }
    }
    for mut rows in tables.into_values() {
        let is_header = |row: usize| (row..page.end(row)).any(|node| is(node, &["th"], &["columnheader"]));
        let mut is_split = false;
        rows.sort_by_cached_key(|&(index, row)| (!is_header(row), index));
        let mut firsts = Vec::new();
        for parts in rows.chunk_by(|a, b| a.0 == b.0 && is_header(a.1) == is_header(b.1)) {
            let mut cells: Vec<usize> = parts.iter().flat_map(|&(_, part)| page.outermost(part, is_cell)).collect();
            let column = |&cell: &usize| number(cell, &["aria-colindex"]);
            let are_numbered = cells.iter().all(|cell| column(cell).is_some());
            // Rows that share a number by mistake each have a whole set of cells in one parent.
            let is_one_row = page.attribute(parts[0].1, ".row").is_some()
                || parts.windows(2).all(|pair| page.nodes[pair[0].1].parent != page.nodes[pair[1].1].parent);
            if !is_one_row {
                firsts.extend(parts.iter().map(|&(_, part)| part));
                continue;
            }
            let first = parts[0].1;
            firsts.push(first);
            if parts.len() == 1 && (!are_numbered || cells.is_sorted_by_key(column)) {
                continue;
            }
            is_split |= parts.len() > 1;
            if are_numbered {
                // Of two readings of a cell, the fuller one stays.
                let has_text = |cell: usize| (cell..page.end(cell)).any(|node| page.is_text(node));
                cells.sort_by_cached_key(|cell| (column(cell), !has_text(*cell)));
                for twice in cells.windows(2).filter(|pair| column(&pair[0]) == column(&pair[1])) {
                    tree.parents[twice[1]] = usize::MAX;
                }
                cells.dedup_by_key(|cell| column(cell));
            }
            for &(_, emptied) in parts[1..].iter().filter(|&&(_, part)| !page.outermost(part, is_cell).is_empty()) {
                tree.parents[emptied] = usize::MAX;
            }
            cells.into_iter().for_each(|cell| tree.append(first, cell));
        }
        let body: Vec<usize> = firsts.into_iter().filter(|&row| !is_header(row)).collect();
        if let Some(&last) = body.iter().max().filter(|_| is_split || !body.is_sorted()) {
            body.iter().for_each(|&row| tree.append(page.nodes[last].parent, row));
        }
    }
}
