//! Lines for containers, headings and table rows.

use std::fmt::Write;

use super::{Closing, Layout};
use crate::control::{
    heading_level, is_named_by_author, push_box, push_guess, push_role_and_name, push_states, push_url,
};
use crate::hint::hint;
use crate::line::{LineKind, REF};
use crate::page::flag;
use crate::partial::share_of_rows;
use crate::role::{Kind, is_also_clickable};
use crate::text::{self, push_escaped};

/// A row or heading with more text than this is page layout, not one line.
const ONE_LINE_LIMIT: usize = 2500;
const HEADING_START: &str = "heading \"";

impl Layout<'_> {
    pub(super) fn needs_container(&self, node: usize) -> bool {
        let page = self.page;
        if self.state.one_line.is_some() {
            return page.has(node, flag::SCROLLS);
        }
        if page.has(node, flag::SCROLLS | flag::MODAL) || page.attribute(node, "inert").is_some() {
            return true;
        }
        match page.kind(node) {
            Kind::Frame => true,
            Kind::Table => (node + 1..page.end(node)).any(|row| page.kind(row) == Kind::Row && self.is_data_row(row)),
            Kind::Container if is_also_clickable(page, node) => true,
            Kind::Container if self.style.compact || matches!(page.role(node), "group" | "form") => {
                !page.name(node).is_empty()
            }
            Kind::Container => true,
            _ => page.role(node) == "list" && is_named_by_author(page, node),
        }
    }

    pub(super) fn enter_container(&mut self, node: usize) -> Closing {
        let page = self.page;
        let mut text = String::new();
        let name = if page.kind(node) == Kind::Row { "" } else { page.name(node) };
        let is_target = page.kind(node).is_target();
        push_role_and_name(&mut text, page, node, &text::clip(name, if is_target { 60 } else { 200 }));
        push_states(&mut text, page, node);
        for (holds, state) in [
            (page.has(node, flag::MODAL), " [modal]"),
            (page.attribute(node, "inert").is_some(), " [blocked]"),
            (page.has(node, flag::SCROLLS) && page.shown_role(node) != "scrollable", " [scrollable]"),
        ] {
            text.push_str(if holds { state } else { "" });
        }
        let has_ref = is_target
            || page.has(node, flag::SCROLLS)
            || is_also_clickable(page, node)
            || !matches!(page.role(node), "article" | "group" | "alert" | "status" | "tooltip" | "list" | "generic");
        if has_ref {
            push_box(&mut text, page, node);
            text.push(REF);
        }
        if let Some((drawn, all)) = page.drawn_rows(node) {
            let _ = write!(text, " ({} drawn: table)", share_of_rows(drawn, all));
        } else if page.attribute(node, ".gaps").is_some() {
            text.push_str(" (drawn in part: get value)");
        }
        if self.style.urls {
            push_url(&mut text, page, node);
        }
        if page.kind(node) == Kind::Frame {
            let unread = page.frame_in(node).map_or(Some("not loaded"), |frame| frame.unread.as_deref());
            if let Some(reason) = unread {
                text.push_str(" (");
                push_escaped(&mut text, reason, b"()");
                text.push(')');
            }
        }
        let targets = if has_ref { vec![node] } else { Vec::new() };
        if self.state.one_line.is_some() {
            self.run.space();
            self.run.text.push_str(&text);
            self.run.targets.extend(targets);
            self.run.space();
            return Closing::Space;
        }
        self.flush();
        if page.has(node, flag::MODAL) {
            self.state.prominent = Some(true);
        }
        let depth = self.depth();
        self.push_line(LineKind::Container, node, text, targets);
        self.state.depth = depth + 1;
        self.state.item_start = None;
        if page.kind(node) == Kind::Table && !is_named_by_author(page, node) {
            let is_said = |&caption: &usize| page.tag(caption) == "caption" && page.inside(caption).text < 150;
            self.spoken_labels.extend(page.children(node).find(is_said));
        }
        Closing::Container(self.lines.len() - 1)
    }

    pub(super) fn close_container(&mut self, node: usize, line: usize) {
        self.flush();
        let page = self.page;
        let stands_alone = page.kind(node).is_target()
            || page.kind(node) == Kind::Frame
            || page.has(node, flag::SCROLLS | flag::MODAL)
            || is_also_clickable(page, node)
            || !self.style.interactive && page.inside(node).text > 0;
        if self.lines.len() == line + 1 && !stands_alone {
            self.lines.pop();
        }
    }

    fn fits_one_line(&self, node: usize) -> bool {
        let inside = self.page.inside(node);
        inside.structures == 0 && inside.text <= ONE_LINE_LIMIT
    }

    pub(super) fn enter_heading(&mut self, node: usize) -> Closing {
        if self.state.one_line.is_some() || self.state.muted || !self.fits_one_line(node) {
            return self.enter_plain(node);
        }
        self.flush();
        self.state.one_line = Some(b"\"\\");
        Closing::Heading
    }

    pub(super) fn close_heading(&mut self, node: usize) {
        let page = self.page;
        let level = heading_level(page, node);
        let (content, mut targets) = self.run.take();
        let controls_only_links = targets.iter().all(|&target| page.kind(target) == Kind::Link);
        let mut text = String::from(HEADING_START);
        // Quotes cannot nest, so anything but plain links goes beneath the heading instead.
        let mut beneath = Vec::new();
        if controls_only_links && !content.contains(REF) && !content.contains("img \"") && !content.is_empty() {
            text.push_str(&content);
        } else {
            let mut own = page.text(node, ONE_LINE_LIMIT);
            for button in targets.iter().filter(|&&target| page.kind(target) == Kind::Button) {
                let without =
                    own.strip_suffix(&page.text(*button, ONE_LINE_LIMIT)).filter(|rest| text::has_words(rest));
                own.truncate(without.map_or(own.len(), |rest| rest.trim_end().len()));
            }
            let goes_by_name = own.is_empty() && (page.inside(node).unseen == 0 || self.style.unseen);
            push_escaped(&mut text, if goes_by_name { page.name(node) } else { &own }, b"\"\\");
            beneath = std::mem::take(&mut targets);
        }
        if text.len() > HEADING_START.len() {
            let _ = write!(text, "\" [level={level}]");
            self.push_line(LineKind::Heading(level), node, text, targets);
            self.state.depth += 1;
        }
        for control in beneath {
            self.push_control_line(control);
        }
    }

    fn is_data_row(&self, row: usize) -> bool {
        let page = self.page;
        let is_cell = |&node: &usize| page.kind(node) == Kind::Cell;
        let mut cells = (row + 1..page.end(row)).filter(is_cell);
        self.fits_one_line(row) && cells.next().is_some()
    }

    pub(super) fn enter_row(&mut self, node: usize) -> Closing {
        let page = self.page;
        if self.state.one_line.is_some() {
            return self.enter_plain(node);
        }
        let clickable = is_also_clickable(page, node);
        if !self.is_data_row(node) {
            return if clickable { self.enter_container(node) } else { self.enter_plain(node) };
        }
        let has_cell_ref = || page.children(node).any(|cell| is_also_clickable(page, cell));
        if self.style.interactive && !clickable && !has_cell_ref() {
            return self.enter_plain(node);
        }
        self.flush();
        self.run.text.push_str("| ");
        self.state.one_line = Some(b"|");
        Closing::Row
    }

    pub(super) fn enter_cell(&mut self, node: usize) -> Closing {
        if self.state.one_line.is_some() {
            self.run.space();
            Closing::Cell
        } else if is_also_clickable(self.page, node) || self.page.has(node, flag::SCROLLS) {
            self.enter_container(node)
        } else {
            self.enter_plain(node)
        }
    }

    pub(super) fn close_cell(&mut self, node: usize) {
        let page = self.page;
        self.push_own_ref(node);
        if let Some(order @ ("ascending" | "descending")) = page.attribute(node, "aria-sort") {
            let _ = write!(self.run.text, " [{order}]");
        }
        self.run.space();
        // One bar for each column that it spans keeps later cells under their headers.
        let span = page.attribute(node, "colspan").and_then(|span| span.parse().ok()).unwrap_or(1);
        let is_last = page.end(node) == page.end(page.nodes[node].parent);
        self.run.text.extend(std::iter::repeat_n('|', if is_last { 1 } else { span.clamp(1, 20) }));
        self.run.text.push(' ');
    }

    pub(super) fn close_row(&mut self, node: usize) {
        let page = self.page;
        self.push_own_ref(node);
        let (text, targets) = self.run.take();
        let is_header = page.children(node).any(|cell| page.role(cell) == "columnheader");
        if text.bytes().any(|byte| !matches!(byte, b'|' | b' ')) {
            self.push_line(if is_header { LineKind::HeaderRow } else { LineKind::Row }, node, text, targets);
        }
    }

    fn push_own_ref(&mut self, node: usize) {
        let page = self.page;
        let text = &mut self.run.text;
        text.truncate(text.trim_end_matches(' ').len());
        push_states(text, page, node);
        if is_also_clickable(page, node) {
            if let Some((kind, guess)) = hint(page, node).filter(|_| page.inside(node).controls == 0) {
                push_guess(text, kind, &guess);
            }
            push_box(text, page, node);
            text.push(REF);
            self.run.targets.push(node);
        }
    }
}
