//! Prints lines with their refs, within a budget, saying what was folded and how to get it.

use std::fmt::Write;
use std::ops::Range;

use foldhash::HashMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::budget;
use crate::failure::{Code, Failure};
use crate::layout::{Style, lay_out_on};
use crate::line::{Line, LineKind, push_indent};
use crate::page::{Key, Page};
use crate::refs::{Anchor, Fold, Refs};
use crate::screen::Screen;
use crate::text::{self, ESCAPE, counted};
use crate::{partial, unseen};

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
#[schemars(inline)]
pub struct Options {
    #[serde(flatten)]
    pub style: Style,
    pub scope: Option<Key>,
    /// The ref of folded lines to expand.
    pub fold: Option<u64>,
    pub depth: Option<usize>,
    /// In bytes; none for no limit.
    pub budget: Option<usize>,
    /// The blocks on the screen; none where all count as that.
    pub screen: Option<Vec<Key>>,
    pub list_refs: bool,
}

#[derive(Debug, Serialize, JsonSchema)]
#[schemars(inline)]
pub struct Snapshot {
    pub snapshot: String,
    #[schemars(with = "std::collections::HashMap<String, ListedRef>")]
    pub refs: Map<String, Value>,
    pub folded: usize,
    /// What the page may hold beyond this. The text says so too.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub partial: Option<String>,
}

/// What a ref stands for.
#[derive(JsonSchema)]
#[schemars(rename = "Ref")]
pub struct ListedRef {
    /// `clickable` for an element without a role, `folded` for lines that were left out.
    pub role: String,
    pub name: String,
}

/// Text under way, with the refs that it shows.
pub struct Printer<'a> {
    pub page: &'a Page,
    pub refs: &'a mut Refs,
    pub out: String,
    shown: Vec<(u64, Option<usize>)>,
}

impl<'a> Printer<'a> {
    pub fn new(page: &'a Page, refs: &'a mut Refs) -> Self {
        Printer { page, refs, out: String::new(), shown: Vec::new() }
    }

    pub fn line(&mut self, line: &Line, depth: usize) {
        push_indent(&mut self.out, depth);
        line.print(&mut self.out, |node| {
            let number = self.refs.number(self.page, node);
            self.shown.push((number, Some(node)));
            Some(number)
        });
        self.out.push('\n');
    }

    pub fn fold_ref(&mut self, fold: Fold) -> u64 {
        let number = self.refs.number_fold(fold);
        self.shown.push((number, None));
        number
    }

    /// Keeps what `print` writes only if the text then stays within `limit` bytes.
    pub fn within(&mut self, limit: usize, print: impl FnOnce(&mut Self)) -> bool {
        let (length, shown, next) = (self.out.len(), self.shown.len(), self.refs.next());
        print(self);
        let fits = self.out.len() <= limit;
        if !fits {
            self.out.truncate(length);
            self.shown.truncate(shown);
            self.refs.take_back(next);
        }
        fits
    }

    pub fn listed_refs(&self) -> Map<String, Value> {
        let page = self.page;
        let entry = |&(number, node): &(u64, Option<usize>)| {
            let (role, name) =
                node.map_or(("folded", "".into()), |node| (page.shown_role(node), page.shown_name(node)));
            (format!("e{number}"), json!({ "role": role, "name": name }))
        };
        self.shown.iter().map(entry).collect()
    }

    pub fn finish(mut self) -> String {
        self.out.truncate(self.out.trim_end_matches('\n').len());
        self.out
    }
}

pub fn anchors(page: &Page, lines: &[Line]) -> Vec<Anchor> {
    let mut seen: HashMap<Key, usize> = HashMap::with_capacity_and_hasher(lines.len(), Default::default());
    let anchor = |line: &Line| {
        let key = page.nodes[line.node].key;
        (key, *seen.entry(key).and_modify(|count| *count += 1).or_default())
    };
    lines.iter().map(anchor).collect()
}

pub fn scope_node(page: &Page, scope: Option<Key>) -> Result<usize, Failure> {
    let gone = || Failure::new(Code::StaleRef, "That part of the page is gone.", "Take a new snapshot.");
    scope.map_or(Ok(0), |key| page.find(key).ok_or_else(gone))
}

pub fn header(page: &Page, limit: usize) -> String {
    let mut out = String::new();
    if let Some(main) = page.frames.first() {
        let title = text::clip(&text::words(&main.title), limit.min(150));
        // A title that starts like one of our lines is quoted.
        if title.starts_with(['-', '+', '|', '(', '"']) {
            text::push_quoted(&mut out, &title);
        } else {
            text::push_escaped(&mut out, &title, b"");
        }
        out.push_str(if out.is_empty() { "" } else { " · " });
        text::push_escaped(&mut out, &text::clip(&main.url, limit.min(300)), b"");
        out.push('\n');
    }
    out.replace(ESCAPE, "\\") + &partial::note(page.cut_short().as_deref())
}

pub fn snapshot(page: &Page, refs: &mut Refs, options: &Options) -> Result<Snapshot, Failure> {
    let fold = options.fold.and_then(|number| refs.fold(number));
    let (scope, style) =
        fold.map_or((options.scope, options.style), |fold| (fold.scope, fold.style.with(options.style)));
    let budget = options.budget.unwrap_or(usize::MAX);
    let root = scope_node(page, scope)?;
    let lines = lay_out_on(options.screen.as_ref().map(|blocks| Screen::of(page, blocks)), page, root, style);
    let mut view = View { lines: &lines, anchors: Vec::new(), range: 0..lines.len(), scope, style };
    if let Some(fold) = fold {
        view.narrow_to(page, fold)?;
    }
    let lines = &lines[view.range.clone()];
    let top = lines.iter().map(|line| line.depth).min().unwrap_or(0);
    let shallow = |line: &Line| options.depth.is_none_or(|depth| line.depth - top <= depth);
    let least: usize = lines.iter().filter(|line| shallow(line)).map(|line| line.text.len()).sum();

    let mut printer = Printer::new(page, refs);
    printer.out = header(page, budget / 8);
    if !(style.unseen || style.interactive) && fold.is_none() {
        printer.within(budget / 2, |printer| printer.out += &unseen::note(page, root));
    }
    if lines.is_empty() {
        printer.out.push_str(if style.interactive { "(no controls)" } else { "(nothing is shown)" });
    }
    if let Some(header) = view.table_header() {
        printer.within(budget / 3, |printer| printer.line(header, header.depth - top));
    }
    let mut kept: Vec<bool> = lines.iter().map(shallow).collect();
    let mut fits = least <= budget && printer.within(budget, |printer| view.print(printer, &kept, top));
    let mut allowance = budget.saturating_sub(printer.out.len());
    let digits = (printer.refs.next() + budget.min(1 << 20) as u64 / 40).ilog10() as usize + 1;
    while !fits && allowance > 0 {
        kept = budget::choose(lines, allowance, digits, scope.is_some() || fold.is_some());
        kept.iter_mut().zip(lines).for_each(|(kept, line)| *kept &= shallow(line));
        if !kept.contains(&true) {
            break;
        }
        fits = printer.within(budget, |printer| view.print(printer, &kept, top));
        allowance = allowance * 19 / 20;
    }
    if !fits && !lines.is_empty() {
        kept = view.print_start_of_first_line(&mut printer, budget, top);
    }
    let refs = if options.list_refs { printer.listed_refs() } else { Map::new() };
    let folded = kept.iter().filter(|&&kept| !kept).count();
    Ok(Snapshot { snapshot: printer.finish(), refs, folded, partial: page.partial(root) })
}

/// The lines that a snapshot is about.
struct View<'a> {
    lines: &'a [Line],
    /// Filled when first needed.
    anchors: Vec<Anchor>,
    range: Range<usize>,
    scope: Option<Key>,
    style: Style,
}

impl<'a> View<'a> {
    /// The header of the rows that an expanded fold starts with.
    fn table_header(&self) -> Option<&'a Line> {
        let first = self.lines.get(self.range.start).filter(|line| line.kind == LineKind::Row)?;
        let mut table = self.lines[..self.range.start].iter().rev().take_while(|line| line.depth == first.depth);
        table.find(|line| line.kind == LineKind::HeaderRow)
    }

    fn narrow_to(&mut self, page: &Page, fold: Fold) -> Result<(), Failure> {
        self.anchors = anchors(page, self.lines);
        let exact = |anchor| self.anchors.iter().position(|&other| other == anchor).map(|index| index..index + 1);
        let lines_of = |anchor: Anchor| exact(anchor).or_else(|| Some(self.lines_in(page, page.find(anchor.0)?)));
        let first = lines_of(fold.first).ok_or_else(|| {
            Failure::new(
                Code::StaleRef,
                "The lines that this ref folded are gone from the page.",
                "Take a new snapshot.",
            )
        })?;
        let last = lines_of(fold.last).filter(|last| last.end >= first.end);
        self.range = first.start..last.map_or(self.lines.len(), |last| last.end);
        Ok(())
    }

    /// The lines that start within an element, or the place where they would be.
    fn lines_in(&self, page: &Page, element: usize) -> Range<usize> {
        let is_within = |line: &Line| page.contains(element, line.node);
        let after_earlier = || self.lines.iter().rposition(|line| line.node < element).map_or(0, |index| index + 1);
        let start = self.lines.iter().position(is_within).unwrap_or_else(after_earlier);
        start..start + self.lines[start..].iter().take_while(|line| is_within(line)).count()
    }

    fn print(&mut self, printer: &mut Printer, kept: &[bool], top: usize) {
        let start = self.range.start;
        let mut index = 0;
        while index < kept.len() {
            let line = &self.lines[start + index];
            if kept[index] {
                printer.line(line, line.depth - top);
                index += 1;
                continue;
            }
            // A fold ends with its container, so that "more rows" counts one table's rows.
            let within = |&next: &usize| !kept[next] && self.lines[start + next].depth >= line.depth;
            let count = (index..kept.len()).take_while(within).count();
            self.print_fold(printer, start + index..start + index + count, top);
            index += count;
        }
    }

    fn print_fold(&mut self, printer: &mut Printer, range: Range<usize>, top: usize) {
        if self.anchors.is_empty() {
            self.anchors = anchors(printer.page, self.lines);
        }
        let (first, last) = (self.anchors[range.start], self.anchors[range.end - 1]);
        let number = printer.fold_ref(Fold { scope: self.scope, style: self.style, first, last });
        let lines = &self.lines[range];
        let all = |kind| lines.iter().all(|line| line.kind == kind);
        let is_row = |line: &Line| matches!(line.kind, LineKind::Row | LineKind::HeaderRow);
        let what = if all(LineKind::MoreOptions) {
            "more options".to_owned()
        } else if lines.iter().all(is_row) {
            counted(lines.len(), "more row")
        } else {
            counted(lines.len(), if all(LineKind::Link) { "link" } else { "line" })
        };
        push_indent(&mut printer.out, lines[0].depth - top);
        let _ = writeln!(printer.out, "({what} folded: snapshot e{number})");
    }

    /// For a budget too small for any whole line.
    fn print_start_of_first_line(&mut self, printer: &mut Printer, budget: usize, top: usize) -> Vec<bool> {
        let first = &self.lines[self.range.start];
        let mut room = budget.saturating_sub(printer.out.len());
        while room > 16 {
            let start = first.clone().wrap(room).swap_remove(0);
            let note = if start.text.len() < first.text.len() { "(line cut short: raise --budget)\n" } else { "" };
            let fits = printer.within(budget, |printer| {
                printer.line(&start, 0);
                printer.out.push_str(note);
                if self.range.len() > 1 {
                    self.print_fold(printer, self.range.start + 1..self.range.end, top);
                }
            });
            if fits {
                return (0..self.range.len()).map(|index| index == 0).collect();
            }
            room = room * 4 / 5;
        }
        self.print_fold(printer, self.range.clone(), top);
        vec![false; self.range.len()]
    }
}
