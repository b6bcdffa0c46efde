//! The lines that changed between two readings, with the refs that they have now.

use std::collections::HashMap;

use schemars::JsonSchema;
use serde::Serialize;
use similar::{Algorithm, DiffOp, capture_diff_slices};

use crate::line::{Line, push_indent};
use crate::page::Page;
use crate::refs::Refs;
use crate::snapshot::Printer;
use crate::text;

/// Past this many differing lines, order is ignored so that time stays linear.
const ORDERED_LIMIT: usize = 4000;
const FOLD_MARK: &str = " folded: snapshot e";

#[derive(Debug, Default, Serialize, JsonSchema)]
#[schemars(inline)]
pub struct Changes {
    pub lines: Vec<String>,
    /// Changed lines that did not fit.
    pub more: usize,
    pub added: usize,
    pub removed: usize,
    /// Whether the baseline had folded parts, which cannot be compared.
    pub partial: bool,
}

/// A line as it was, with blank refs.
pub struct Earlier {
    depth: usize,
    text: String,
}

fn blank(line: &Line) -> String {
    let mut text = String::with_capacity(line.text.len() + 16);
    line.print(&mut text, |_| None);
    text
}

pub fn earlier_page(lines: &[Line]) -> Vec<Earlier> {
    lines.iter().map(|line| Earlier { depth: line.depth, text: blank(line) }).collect()
}

fn is_fold(line: &str) -> bool {
    line.starts_with('(') && line.contains(FOLD_MARK)
}

/// Drops the additions that stand where the baseline was folded: it does not tell whether they are new.
fn skip_folded(before: &[Earlier], edits: &mut Vec<Edit>) {
    let mut matched = vec![false; before.len()];
    for edit in edits.iter() {
        if let Edit::Same(was, _) = *edit {
            matched[was] = true;
        }
    }
    let fold_from =
        |start: usize| (start..before.len()).take_while(|&was| !matched[was]).any(|was| is_fold(&before[was].text));
    let mut in_fold = fold_from(0);
    edits.retain(|edit| match *edit {
        Edit::Same(was, _) => {
            in_fold = fold_from(was + 1);
            true
        }
        Edit::Removed(was) => !is_fold(&before[was].text),
        Edit::Added(_) | Edit::Told(_) => !in_fold,
    });
}

/// Reads a saved snapshot. Its refs may be another session's, so only its text counts.
pub fn earlier_text(snapshot: &str) -> Vec<Earlier> {
    let earlier = |line: &str| {
        let mut rest = line.trim_start();
        let depth = (line.len() - rest.len()) / 2;
        (rest.starts_with(['-', '|']) || is_fold(rest)).then(|| {
            let mut text = String::new();
            while let Some(at) = rest.find('e') {
                text.extend(text::preformatted(&rest[..=at]));
                rest = &rest[at + 1..];
                if text.ends_with("[ref=e") || text.ends_with("](e") {
                    rest = rest.trim_start_matches(|c: char| c.is_ascii_digit());
                }
            }
            text.extend(text::preformatted(rest));
            Earlier { depth, text }
        })
    };
    // A ref may be written with an at sign.
    snapshot.replace("](@e", "](e").replace("snapshot @e", "snapshot e").lines().filter_map(earlier).collect()
}

#[derive(Clone, PartialEq, Eq)]
pub enum Edit {
    Same(usize, usize),
    Removed(usize),
    Added(usize),
    /// A line in our own words.
    Told(String),
}

pub fn aligned(before: &[Earlier], lines: &[Line]) -> Vec<Edit> {
    let now: Vec<String> = lines.iter().map(blank).collect();
    let old: Vec<&str> = before.iter().map(|line| line.text.as_str()).collect();
    let mut edits = align(&old, &now.iter().map(String::as_str).collect::<Vec<_>>());
    if old.iter().any(|line| is_fold(line)) {
        skip_folded(before, &mut edits);
    }
    edits
}

/// The controls of a new row or dialog may read like those of the one that went, and are new all the same.
pub fn relist_controls(earlier: &Page, before: &[Line], page: &Page, lines: &[Line], refs: &Refs, edits: &mut [Edit]) {
    let added = |edit: &Edit| if let Edit::Added(line) = *edit { Some(lines[line].node) } else { None };
    let mut added: Vec<usize> = edits.iter().filter_map(added).collect();
    added.sort_unstable();
    for edit in edits.iter_mut().filter(|_| !added.is_empty()) {
        let Edit::Same(was, is) = *edit else { continue };
        let is_new = |(&old, &node): (&usize, &usize)| {
            let is_other = earlier.nodes[old].key != page.nodes[node].key;
            let is_in_new_row = || {
                let dialog =
                    page.ancestors(node).take(24).find(|&above| matches!(page.role(above), "dialog" | "alertdialog"));
                let row = dialog.map_or_else(|| page.span(node, page.extent(node)), |dialog| dialog..page.end(dialog));
                let has_added =
                    added.get(added.partition_point(|&line| line < row.start)).is_some_and(|line| row.contains(line));
                has_added && !page.context(node).is_alike
            };
            (if is_other { refs.existing(page, node).is_none() } else { refs.was_outdated(page, node) })
                && is_in_new_row()
        };
        if before[was].targets.iter().zip(&lines[is].targets).any(is_new) {
            *edit = Edit::Added(is);
        }
    }
}

pub fn print(
    page: &Page,
    refs: &mut Refs,
    before: &[Earlier],
    lines: &[Line],
    edits: &[Edit],
    limit: usize,
) -> Changes {
    let edits: Vec<&Edit> = edits.iter().filter(|edit| !matches!(edit, Edit::Same(..))).collect();
    let depth_of = |edit: &Edit| match *edit {
        Edit::Removed(index) => Some(before[index].depth),
        Edit::Added(index) | Edit::Same(_, index) => Some(lines[index].depth),
        Edit::Told(_) => None,
    };
    let top = edits.iter().copied().filter_map(depth_of).min().unwrap_or(0);
    let partial = before.iter().any(|line| is_fold(&line.text));
    let added = edits.iter().filter(|edit| matches!(edit, Edit::Added(_))).count();
    let mut changes = Changes { added, removed: edits.len() - added, partial, ..Changes::default() };

    // What is new matters more than what went, so removals get only the room that additions leave.
    let cost_of_added = |edit: &Edit| if let Edit::Added(index) = *edit { lines[index].cost(5) } else { 0 };
    let mut room_for_removed = limit.saturating_sub(edits.iter().copied().map(cost_of_added).sum()).max(limit / 4);
    let mut printer = Printer::new(page, refs);
    let mut full = false;
    for edit in edits {
        let depth = depth_of(edit).map_or(0, |depth| depth - top);
        let printed = match *edit {
            // A heading that is left out is no change.
            Edit::Told(ref line) => {
                full = full || !printer.within(limit, |printer| printer.out += &format!("{line}\n"));
                !full || line.ends_with(':')
            }
            _ if full => false,
            Edit::Removed(index) => {
                let text = before[index].text.replace(" [ref=e]", "").replace("](e)", "]");
                let text = text::clip(text.strip_prefix("- ").unwrap_or(&text), (limit / 8).max(80));
                room_for_removed = room_for_removed.saturating_sub(text.len() + 2 * depth + 3);
                room_for_removed > 0
                    && printer.within(limit, |printer| {
                        printer.out.push_str("- ");
                        push_indent(&mut printer.out, depth);
                        printer.out.push_str(&text);
                        printer.out.push('\n');
                    })
            }
            Edit::Added(index) | Edit::Same(_, index) => {
                let mut parts = lines[index].clone().wrap((limit / 2).max(80));
                if parts.len() > 1 {
                    parts[0].text.push('…');
                }
                full = !printer.within(limit, |printer| {
                    printer.out.push_str("+ ");
                    push_indent(&mut printer.out, depth);
                    let start = printer.out.len();
                    printer.line(&parts[0], 0);
                    if printer.out[start..].starts_with("- ") {
                        printer.out.replace_range(start..start + 2, "");
                    }
                });
                !full
            }
        };
        changes.more += usize::from(!printed);
    }
    changes.lines = printer.finish().lines().map(str::to_owned).collect();
    let is_heading = |line: &String| !line.starts_with(['+', '-']) && line.ends_with(':');
    changes.lines.dedup_by(|next, line| {
        is_heading(line) && is_heading(next) && {
            std::mem::swap(line, next);
            true
        }
    });
    changes.lines.pop_if(|line| is_heading(line));
    changes
}

fn align(old: &[&str], new: &[&str]) -> Vec<Edit> {
    let head = old.iter().zip(new).take_while(|(a, b)| a == b).count();
    let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(|(a, b)| a == b).count();
    let (old_end, new_end) = (old.len() - tail, new.len() - tail);
    let mut edits: Vec<Edit> = (0..head).map(|index| Edit::Same(index, index)).collect();
    if old_end + new_end - 2 * head <= ORDERED_LIMIT {
        for operation in capture_diff_slices(Algorithm::Myers, &old[head..old_end], &new[head..new_end]) {
            let (was, is) =
                (operation.old_range().map(|index| head + index), operation.new_range().map(|index| head + index));
            match operation {
                DiffOp::Equal { .. } => edits.extend(was.zip(is).map(|(was, is)| Edit::Same(was, is))),
                _ => edits.extend(was.map(Edit::Removed).chain(is.map(Edit::Added))),
            }
        }
    } else {
        let mut unmatched: HashMap<&str, Vec<usize>> = HashMap::new();
        for was in (head..old_end).rev() {
            unmatched.entry(old[was]).or_default().push(was);
        }
        let pair = |is: usize| {
            unmatched.get_mut(new[is]).and_then(Vec::pop).map_or(Edit::Added(is), |was| Edit::Same(was, is))
        };
        let paired: Vec<Edit> = (head..new_end).map(pair).collect();
        let mut removed: Vec<usize> = unmatched.into_values().flatten().collect();
        removed.sort_unstable();
        edits.extend(removed.into_iter().map(Edit::Removed).chain(paired));
    }
    edits.extend((0..tail).map(|index| Edit::Same(old_end + index, new_end + index)));
    edits
}
