//! Turns the tree into lines: no wrappers, nothing said twice, links within prose, tables as rows.

mod blocks;
mod controls;
mod drawing;
mod run;
mod skip;

use foldhash::HashSet;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::line::{Line, LineKind};
use crate::page::{Page, flag};
use crate::role::Kind;
use crate::screen::Screen;
pub use run::LINE_LIMIT;
use run::Run;
pub use skip::lay_out_changes;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Style {
    /// Only controls, with the headings and containers that place them.
    pub interactive: bool,
    pub urls: bool,
    /// No images, and no containers without a name.
    pub compact: bool,
    /// Also the text that nobody can see.
    pub unseen: bool,
    /// Every shape of a drawing. The page was read with the place of each element.
    pub boxes: bool,
}

impl Style {
    /// A fold's style, with what its expansion asks to see as well.
    pub fn with(self, more: Style) -> Style {
        Style { urls: self.urls || more.urls, boxes: self.boxes || more.boxes, ..self }
    }
}

pub fn lay_out(page: &Page, scope: usize, style: Style) -> Vec<Line> {
    Layout::new(page, scope, style).finish()
}

/// Only the lines on `screen` are prominent.
pub fn lay_out_on(screen: Option<Screen>, page: &Page, scope: usize, style: Style) -> Vec<Line> {
    Layout { screen, ..Layout::new(page, scope, style) }.finish()
}

/// What an element sets for its descendants.
#[derive(Clone, Copy, Default)]
struct State {
    depth: usize,
    /// The text has been said already, as a name.
    muted: bool,
    /// In a row or heading, whose content all goes on one line: the characters to escape there.
    one_line: Option<&'static [u8]>,
    /// Overrides what is on screen.
    prominent: Option<bool>,
    /// In a list item: the index of its first line, under which the later ones are indented.
    item_start: Option<usize>,
    /// In a drawing whose shapes get a line each.
    lists_shapes: bool,
}

/// What remains to do at an element's end.
#[derive(Clone, Copy)]
enum Closing {
    Nothing,
    Space,
    Break,
    Cell,
    Row,
    Heading,
    /// The index of its line, which goes if nothing came beneath it.
    Container(usize),
}

struct Open {
    node: usize,
    closing: Closing,
    outer: State,
}

struct Layout<'a> {
    page: &'a Page,
    style: Style,
    scope: usize,
    lines: Vec<Line>,
    run: Run,
    open: Vec<Open>,
    state: State,
    spoken_labels: HashSet<usize>,
    screen: Option<Screen>,
    shared: Vec<skip::Shared>,
}

impl<'a> Layout<'a> {
    fn new(page: &'a Page, scope: usize, style: Style) -> Self {
        Layout {
            page,
            style,
            scope,
            lines: Vec::new(),
            run: Run::default(),
            open: Vec::new(),
            state: State::default(),
            spoken_labels: controls::spoken_labels(page),
            screen: None,
            shared: Vec::new(),
        }
    }

    fn finish(mut self) -> Vec<Line> {
        let page = self.page;
        let is_modal = |&node: &usize| page.has(node, flag::MODAL) && page.is_shown(node);
        // A modal in a frame blocks only that frame, and is shown where it is.
        let in_main_frame = |&node: &usize| Some(page.nodes[node].key.doc) == page.frames.first().map(|main| main.doc);
        let searched = if self.scope == 0 && page.inside(0).structures > 0 { page.nodes.len() } else { 0 };
        let Some(modal) = (0..searched).rev().filter(is_modal).find(in_main_frame) else {
            self.walk(self.scope, None);
            return self.lines;
        };
        self.state.prominent = Some(true);
        self.walk(modal, None);
        self.state.prominent = Some(false);
        self.push_line(LineKind::Container, 0, "page [blocked by the dialog]".into(), Vec::new());
        let count = self.lines.len();
        self.state.depth = 1;
        self.walk(0, Some(modal));
        if self.lines.len() == count {
            self.lines.pop();
        }
        self.lines
    }

    /// What is painted is shown, whatever `aria-hidden` says.
    fn is_left_out(&self, node: usize) -> bool {
        self.page.has(node, flag::DECOY) && !self.style.unseen || self.page.is_gutter(node)
    }

    /// Iterative, since pages nest deeper than a worker's stack allows.
    fn walk(&mut self, root: usize, skip: Option<usize>) {
        let page = self.page;
        let mut node = root;
        loop {
            while let Some(open) = self.open.pop_if(|open| page.end(open.node) <= node) {
                self.close(open);
            }
            if node >= page.end(root) {
                return self.flush();
            }
            if page.is_text(node) {
                self.push_text(node);
                node += 1;
                continue;
            }
            if let Some(end) = self.skip_shared(node) {
                node = end;
                continue;
            }
            let hidden = page.has(node, flag::UNRENDERED) || self.is_left_out(node) && node != root;
            let outer = self.state;
            match if hidden || Some(node) == skip { None } else { self.enter(node) } {
                Some(closing) => {
                    self.open.push(Open { node, closing, outer });
                    node += 1;
                }
                None => node = page.end(node),
            }
        }
    }

    /// Returns nothing when the element's content needs no visit.
    fn enter(&mut self, node: usize) -> Option<Closing> {
        let page = self.page;
        if !page.is_shown(node) {
            return Some(self.enter_plain(node));
        }
        match page.kind(node) {
            kind if kind.is_target() => self.enter_control(node),
            Kind::Image => self.enter_image(node),
            Kind::Heading => Some(self.enter_heading(node)),
            Kind::Row => Some(self.enter_row(node)),
            Kind::Cell => Some(self.enter_cell(node)),
            _ if self.state.lists_shapes && self.is_shape(node) => {
                self.push_shape(node);
                Some(Closing::Nothing)
            }
            _ if self.needs_container(node) => Some(self.enter_container(node)),
            Kind::Item if self.state.one_line.is_none() => {
                self.flush();
                self.state.depth = self.depth();
                self.state.item_start = Some(self.lines.len());
                Some(Closing::Break)
            }
            _ => Some(self.enter_plain(node)),
        }
    }

    fn enter_plain(&mut self, node: usize) -> Closing {
        let page = self.page;
        let closing = if page.has(node, flag::BLOCK) {
            self.line_break();
            Closing::Break
        } else if page.has(node, flag::INLINE_BOX) {
            self.run.soft_space();
            Closing::Space
        } else {
            Closing::Nothing
        };
        if node != self.scope && !self.spoken_labels.is_empty() && self.spoken_labels.contains(&node) {
            self.state.muted = true;
        }
        closing
    }

    fn close(&mut self, Open { node, closing, outer }: Open) {
        match closing {
            Closing::Nothing => {}
            Closing::Space => self.run.soft_space(),
            Closing::Break => self.line_break(),
            Closing::Cell => self.close_cell(node),
            Closing::Row => self.close_row(node),
            Closing::Heading => self.close_heading(node),
            Closing::Container(line) => self.close_container(node, line),
        }
        self.state = outer;
    }

    fn line_break(&mut self) {
        if self.state.one_line.is_some() { self.run.space() } else { self.flush() }
    }

    fn depth(&self) -> usize {
        let under_first_line = self.state.item_start.is_some_and(|start| self.lines.len() > start);
        self.state.depth + usize::from(under_first_line)
    }

    fn push_line(&mut self, kind: LineKind, node: usize, text: String, targets: Vec<usize>) {
        let is_on_screen = || self.screen.as_ref().is_none_or(|screen| screen.shows(self.page, node));
        let prominent = self.state.prominent.unwrap_or_else(is_on_screen);
        self.lines.push(Line { kind, depth: self.depth(), node, prominent, text, targets });
    }
}
