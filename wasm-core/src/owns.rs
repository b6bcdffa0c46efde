//! Moves the elements that `aria-owns` names under their owner.

use crate::page::{Node, Page};

pub fn adopt(page: &mut Page) {
    let count = page.nodes.len();
    let mut parents: Vec<usize> = Vec::new();
    let mut adopted: Vec<(usize, usize)> = Vec::new();
    let mut moved = vec![false; count];
    for owner in (0..count).filter(|&node| page.is_shown(node)) {
        for child in page.related(owner, ".owns") {
            if parents.is_empty() {
                parents = page.nodes.iter().map(|node| node.parent).collect();
            }
            let mut chain = std::iter::successors(Some(owner), |&node| (node != 0).then(|| parents[node]));
            if !moved[child] && page.is_shown(child) && !chain.any(|node| node == child) {
                parents[child] = owner;
                moved[child] = true;
                adopted.push((owner, child));
            }
        }
    }
    if adopted.is_empty() {
        return;
    }

    let mut children = vec![Vec::new(); count];
    for node in (1..count).filter(|&node| !moved[node]) {
        children[parents[node]].push(node);
    }
    for (owner, child) in adopted {
        children[owner].push(child);
    }
    let mut nodes: Vec<Node> = Vec::with_capacity(count);
    let mut stack = vec![(0, 0)];
    while let Some((old, parent)) = stack.pop() {
        let index = nodes.len();
        nodes.push(Node { parent, end: index + 1, ..page.nodes[old].clone() });
        stack.extend(children[old].iter().rev().map(|&child| (child, index)));
    }
    for index in (1..count).rev() {
        let Node { parent, end, .. } = nodes[index];
        nodes[parent].end = nodes[parent].end.max(end);
    }
    page.nodes = nodes;
    page.by_key.take();
}
