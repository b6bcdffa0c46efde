//! What an action changed, and where.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::diff::{self, Edit};
use crate::layout::{Style, lay_out, lay_out_changes};
use crate::line::{Line, LineKind, REF};
use crate::meaning::ROW_NODE_LIMIT;
use crate::page::{Key, Page, flag};
use crate::refs::Refs;
use crate::role::Kind;
use crate::text::{self, ESCAPE, quoted};

/// An unmarked card that a change is said to be in has no more text than this.
const CARD_TEXT_LIMIT: usize = 400;
const CHANGED_CELL_LIMIT: usize = 3;

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
#[schemars(inline)]
pub struct Options {
    /// In bytes.
    limit: usize,
    /// The element that got the input.
    target: Option<Key>,
    /// The reply already says what the target holds now.
    value_is_told: bool,
    /// The tab went elsewhere, so what went does not matter.
    has_navigated: bool,
}

#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(inline)]
pub struct Account {
    lines: Vec<String>,
    /// Changed lines that did not fit.
    more: usize,
    /// Whether any line changed, told or not.
    has_changed: bool,
    /// Whether the target's own line changed or went.
    target_changed: bool,
}

/// One reading, laid out.
struct Side<'a> {
    page: &'a Page,
    lines: Vec<Line>,
    target: Option<usize>,
}

pub fn account(page: &Page, earlier: &Page, refs: &mut Refs, options: &Options) -> Account {
    let compare = |[old_lines, lines]: [Vec<Line>; 2]| {
        let before = diff::earlier_page(&old_lines);
        let aligned = diff::aligned(&before, &lines);
        let is_shared = |edit: &Edit| match *edit {
            Edit::Removed(line) => old_lines[line].kind == LineKind::Shared,
            Edit::Added(line) => lines[line].kind == LineKind::Shared,
            _ => false,
        };
        (aligned.iter().any(is_shared), old_lines, lines, before, aligned)
    };
    // Where a shared stretch has moved, or reads otherwise for what is around it, its lines count after all.
    let (_, old_lines, lines, before, aligned) = match compare(lay_out_changes(earlier, page)) {
        (true, ..) => compare([earlier, page].map(|page| lay_out(page, 0, Style::default()))),
        compared => compared,
    };
    let side = |page, lines| Side { page, lines, target: options.target.and_then(|key| page.find(key)) };
    let (was, is): (Side, Side) = (side(earlier, old_lines), side(page, lines));
    if let Some(field) = is.target.filter(|&node| page.kind(node) == Kind::Field) {
        refs.take_in_typing_near(page, field);
    }
    let has_target = |side: &Side, line: usize| {
        let near = |target| side.lines[line].targets.iter().any(|&own| side.page.contains(own, target));
        side.target.is_some_and(near)
    };
    let target_changed = aligned.iter().any(|edit| match *edit {
        Edit::Removed(line) => has_target(&was, line),
        Edit::Added(line) => has_target(&is, line),
        _ => false,
    });
    let has_changed = aligned.iter().any(|edit| !matches!(edit, Edit::Same(..)));

    let edits = if options.has_navigated {
        let is_new_document = earlier.frames.first().map(|main| main.doc) != page.frames.first().map(|main| main.doc);
        let fits = is.lines.iter().map(|line| line.cost(5)).sum::<usize>() <= options.limit;
        // Where not all fits, the menus that both pages have give way.
        let new_line = |edit| match edit {
            Edit::Same(_, line) if is_new_document && fits => Some(Edit::Added(line)),
            Edit::Added(line) => Some(Edit::Added(line)),
            _ => None,
        };
        aligned.into_iter().filter_map(new_line).collect()
    } else {
        placed(&was, &is, refs, &aligned, options.value_is_told)
    };
    let changes = diff::print(page, refs, &before, &is.lines, &edits, options.limit);
    Account { lines: changes.lines, more: changes.more, has_changed, target_changed }
}

/// Each run of changes, under a line that says where it is.
fn placed(was: &Side, is: &Side, refs: &Refs, aligned: &[Edit], value_is_told: bool) -> Vec<Edit> {
    let mut aligned = aligned.to_vec();
    diff::relist_controls(was.page, &was.lines, is.page, &is.lines, refs, &mut aligned);
    let mut edits = Vec::new();
    let mut last_place = None;
    let is_same = |edit: &Edit| matches!(edit, Edit::Same(..));
    for run in aligned.split(is_same).filter(|run| !run.is_empty()) {
        let mut run = run.to_vec();
        let mut told = Vec::new();
        // A page that is mostly new needs no pairs.
        for (old, new) in if run.len() <= 200 { pairs(was, is, &run) } else { Vec::new() } {
            let (old_line, new_line) = (&was.lines[old], &is.lines[new]);
            let is_told = value_is_told && without_value(old_line, was.target) == without_value(new_line, is.target);
            let keeps_refs = new_line.targets.iter().all(|&node| !refs.was_outdated(is.page, node));
            let cells = changed_cells(old_line, new_line).filter(|_| keeps_refs && !is_told);
            if is_told || cells.is_some() {
                run.retain(|edit| *edit != Edit::Removed(old) && *edit != Edit::Added(new));
                told.extend(cells.map(Edit::Told));
            }
        }
        if !told.is_empty() {
            last_place = Some(String::new());
            edits.extend(told);
        }
        let added = run.iter().find_map(|edit| if let Edit::Added(line) = *edit { Some(line) } else { None });
        let place = match (added, run.first()) {
            (Some(line), _) => place_of(is.page, &is.lines[line]),
            (None, Some(&Edit::Removed(line))) => place_of(was.page, &was.lines[line]),
            _ => continue,
        };
        if place != last_place && (place.is_some() || last_place.as_ref().is_some_and(|last| !last.is_empty())) {
            edits.push(Edit::Told(format!("{}:", place.as_deref().unwrap_or("elsewhere"))));
        }
        last_place = place;
        edits.extend(run);
    }
    edits
}

/// The lines that went and came and are the same control or row.
fn pairs(was: &Side, is: &Side, run: &[Edit]) -> Vec<(usize, usize)> {
    let is_pair = |old: &Line, new: &Line| {
        let is_same_row = old.kind == LineKind::Row && cells_of(old).first() == cells_of(new).first();
        old.kind == new.kind && (is_same_row || was.page.nodes[old.node].key == is.page.nodes[new.node].key)
    };
    let mut added: Vec<usize> =
        run.iter().filter_map(|edit| if let Edit::Added(line) = *edit { Some(line) } else { None }).collect();
    let pair = |edit: &Edit| {
        let Edit::Removed(old) = *edit else { return None };
        let at = added.iter().position(|&new| is_pair(&was.lines[old], &is.lines[new]))?;
        Some((old, added.remove(at)))
    };
    run.iter().filter_map(pair).collect()
}

/// Where the cell ends that `text` starts in.
fn cell_end(text: &str) -> usize {
    text.match_indices('|').map(|(at, _)| at).find(|&at| !text[..at].ends_with(ESCAPE)).unwrap_or(text.len())
}

fn without_value(line: &Line, target: Option<usize>) -> String {
    let place = line.targets.iter().position(|&node| Some(node) == target);
    let marks = line.text.match_indices([REF, crate::line::LINK_END]);
    let Some((at, _)) = place.and_then(|place| marks.into_iter().nth(place)) else { return line.text.clone() };
    let (head, rest) = line.text.split_at(at);
    head.replace(" [checked]", "").replace(" [mixed]", "") + &rest[cell_end(rest)..]
}

fn cells_of(row: &Line) -> Vec<&str> {
    let mut rest = row.text.strip_prefix('|').unwrap_or(&row.text);
    let mut cells = Vec::new();
    loop {
        let (cell, after) = rest.split_at(cell_end(rest));
        cells.push(cell.trim());
        let Some(after) = after.strip_prefix('|') else { return cells };
        rest = after;
    }
}

/// `in row "1042": "Paid" → "Refunded"`, where only a few cells of plain text differ.
fn changed_cells(old: &Line, new: &Line) -> Option<String> {
    let (before, after) = (cells_of(old), cells_of(new));
    let is_plain = |cell: &str| !cell.contains(|c: char| c < ESCAPE);
    let spelled = |cell: &str| quoted(&text::clip(&cell.replace(ESCAPE, ""), 100));
    let named = after.iter().position(|cell| is_plain(cell) && text::has_words(cell))?;
    let changed: Vec<_> = before.iter().zip(&after).filter(|(old, new)| old != new).collect();
    let is_small = new.kind == LineKind::Row
        && before.len() == after.len()
        && (1..=CHANGED_CELL_LIMIT).contains(&changed.len())
        && before[named] == after[named]
        && before.last() == after.last()
        && changed.iter().all(|(old, new)| is_plain(old) && is_plain(new));
    let arrows = changed.iter().map(|(old, new)| format!("{} → {}", spelled(old), spelled(new)));
    is_small.then(|| format!("in row {}: {}", spelled(after[named]), arrows.collect::<Vec<_>>().join(", ")))
}

/// The row, card or named part of the page that a line is in.
fn place_of(page: &Page, line: &Line) -> Option<String> {
    let title = |above: usize| {
        let is_words = |&node: &usize| {
            page.is_text(node)
                && page.is_shown(node)
                && !page.has(node, flag::IN_CONTROL)
                && text::has_words(page.data(node))
        };
        let words = (above..line.node).take(ROW_NODE_LIMIT).find(is_words)?;
        Some(quoted(&text::clip(&text::words(page.data(words)), 40)))
    };
    let is_whole_page = |&above: &usize| matches!(page.tag(above), "body" | "html");
    let place = |(level, above): (usize, usize)| {
        let name =
            if matches!(page.kind(above), Kind::Container | Kind::Table | Kind::Frame) { page.name(above) } else { "" };
        if !name.is_empty() {
            return Some(format!("in {} {}", page.role(above), quoted(&text::clip(name, 40))));
        }
        if page.is_row(above) {
            return Some(format!("in row {}", title(above)?));
        }
        let is_heading =
            |&child: &usize| child < line.node && page.kind(child) == Kind::Heading && page.is_shown(child);
        if let Some(heading) =
            page.children(above).filter(is_heading).last().filter(|&heading| !page.contains(heading, line.node))
        {
            return Some(format!("under heading {}", quoted(&text::clip(&page.text(heading, 40), 40))));
        }
        // The entries of a list that has no roles are not in its first entry.
        let is_entry = page.children(above).filter(|&child| !page.is_text(child)).count() > 6;
        let is_card = level < 5 && page.inside(above).text <= CARD_TEXT_LIMIT && page.kind(above) == Kind::Plain;
        let is_list = page.children(above).any(|child| page.is_row(child));
        if is_card && !is_entry && !is_list { Some(format!("near {}", title(above)?)) } else { None }
    };
    if page.has(line.node, flag::MODAL) || matches!(page.role(line.node), "dialog" | "alertdialog") {
        return None;
    }
    page.ancestors(line.node).take(64).take_while(|above| !is_whole_page(above)).enumerate().find_map(place)
}
