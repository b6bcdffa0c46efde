//! Lines for links, buttons, fields and images.

use std::fmt::Write;

use foldhash::HashSet;

use super::{Closing, Layout};
use crate::control::{may_show_more, push_box, push_content, push_control, push_role_and_name, push_states, push_url};
use crate::line::{LINK_END, LINK_START, LineKind};
use crate::name::NAME_LIMIT;
use crate::page::{Page, flag};
use crate::role::Kind;
use crate::text::{self, push_escaped, push_quoted};

/// A control that holds more text than this is laid out as a container.
const LEAF_TEXT_LIMIT: usize = 1000;
const OPTIONS_PER_LINE: usize = 20;

/// The labels, legends and captions whose text a control's line already says.
pub fn spoken_labels(page: &Page) -> HashSet<usize> {
    let mut spoken = HashSet::default();
    let may_have_labels = |&node: &usize| matches!(page.kind(node), Kind::Button | Kind::Field | Kind::Container);
    for node in (0..page.nodes.len()).filter(may_have_labels).filter(|&node| page.is_shown(node)) {
        let mut consider = |label: usize| {
            let is_plain = page.kind(label) == Kind::Plain && page.inside(label).text < LEAF_TEXT_LIMIT;
            if is_plain && is_said(page, label, node) {
                spoken.insert(label);
            }
        };
        match page.kind(node) {
            Kind::Button | Kind::Field if !page.has(node, flag::DECOY) => {
                page.labels.get(&node).into_iter().flatten().copied().for_each(&mut consider);
                if page.kind(node) == Kind::Field || page.tag(node) == "input" {
                    page.related(node, ".labelledby").for_each(consider);
                }
            }
            Kind::Container if page.tag(node) == "fieldset" => {
                page.children(node).find(|&child| page.tag(child) == "legend").into_iter().for_each(consider);
            }
            _ => {}
        }
        // A list's value says what its box shows.
        if page.role(node) == "combobox" {
            spoken.extend(page.related(node, ".face"));
        }
    }
    spoken
}

fn is_said(page: &Page, label: usize, named: usize) -> bool {
    let own = |&node: &usize| page.is_text(node) && !page.has(node, flag::IN_CONTROL);
    (label..page.end(label)).filter(own).all(|node| page.name(named).contains(&text::words(page.data(node))))
}

impl Layout<'_> {
    pub(super) fn enter_control(&mut self, node: usize) -> Option<Closing> {
        let page = self.page;
        let inside = page.inside(node);
        let is_document = match page.kind(node) {
            Kind::Field => {
                page.tag(node) != "select" && inside.controls + inside.structures > 0
                    || page.has(node, flag::EDITABLE) && inside.text > 400
            }
            Kind::Clickable => {
                inside.controls > 0 || (node..page.end(node)).any(|inner| page.has(inner, flag::PREFORMATTED))
            }
            _ => inside.structures > 0,
        };
        let hides_prose = self.style.unseen && page.unseen_passages(node) > 0;
        if is_document || hides_prose || inside.text > LEAF_TEXT_LIMIT && page.tag(node) != "select" {
            return Some(self.enter_container(node));
        }

        let in_prose = page.kind(node) == Kind::Link && !page.has(node, flag::BLOCK) && !self.style.interactive;
        if in_prose || self.state.one_line.is_some() {
            self.push_inline(node);
        } else {
            self.flush();
            self.push_control_line(node);
        }
        if inside.controls == 0 {
            return None;
        }
        if self.state.one_line.is_none() && !in_prose {
            self.state.depth = self.depth() + 1;
            self.state.item_start = None;
        }
        self.state.muted = true;
        Some(if in_prose { Closing::Nothing } else { Closing::Break })
    }

    fn push_inline(&mut self, node: usize) {
        let page = self.page;
        let name = page.name(node);
        let run = &mut self.run;
        run.start.get_or_insert(node);
        run.items.push(node);
        run.targets.push(node);
        let mut extras = String::new();
        push_states(&mut extras, page, node);
        push_box(&mut extras, page, node);
        if may_show_more(page, node) {
            push_content(&mut extras, page, node);
        }
        if page.role(node) != "link" && page.tag(node) != "a"
            || page.kind(node) != Kind::Link
            || name.is_empty()
            || !extras.is_empty()
        {
            run.space();
            write_control(&mut run.text, page, node, self.style.urls);
            if page.tag(node) == "select" {
                let options = options_of(page, node);
                run.text.push_str(" (");
                push_options(&mut run.text, page, &options[..options.len().min(OPTIONS_PER_LINE)]);
                if options.len() > OPTIONS_PER_LINE {
                    let _ = write!(run.text, "; its snapshot has {} more", options.len() - OPTIONS_PER_LINE);
                }
                run.text.push(')');
            }
            return run.text.push(' ');
        }
        // The spaces at a link's edges are outside its name, but still part words.
        let edge_is_space = |inner: usize, first: bool| {
            let data = if page.is_text(inner) && inner < page.end(node) { page.data(inner) } else { "" };
            page.has(node, flag::BLOCK | flag::INLINE_BOX)
                || if first { data.starts_with(' ') } else { data.ends_with(' ') }
        };
        if node + 1 < page.end(node) && edge_is_space(node + 1, true) {
            run.space();
        }
        run.text.push(LINK_START);
        let bracketed = name.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
        let special: &[u8] = match (bracketed.is_some_and(|inner| !inner.contains(['[', ']'])), self.state.one_line) {
            (true, None) => b"",
            (true, Some(special)) => special,
            (false, None) => b"[]",
            (false, Some(_)) => b"[]|\"\\",
        };
        push_escaped(&mut run.text, name, special);
        run.text.push(LINK_END);
        if self.style.urls {
            push_url(&mut run.text, page, node);
        }
        if edge_is_space(page.end(node) - 1, false) {
            run.space();
        }
    }

    pub(super) fn push_control_line(&mut self, node: usize) {
        let page = self.page;
        let mut text = String::with_capacity(64);
        write_control(&mut text, page, node, self.style.urls);
        let is_link = page.kind(node) == Kind::Link;
        // With the prose gone, nothing else would tell twins apart.
        if self.style.interactive && page.has_twins(node) {
            let context = page.context(node);
            if !context.label.is_empty() && (context.is_row || !is_link) {
                text.push_str(if context.is_row { " in row " } else { " near " });
                push_quoted(&mut text, &context.label);
            }
        }
        self.push_line(if is_link { LineKind::Link } else { LineKind::Control }, node, text, vec![node]);
        if page.tag(node) != "select" {
            return;
        }
        let depth = self.lines.last().map_or(0, |line| line.depth + 1);
        for (index, options) in options_of(page, node).chunks(OPTIONS_PER_LINE).enumerate() {
            let mut text = String::new();
            push_options(&mut text, page, options);
            let kind = if index == 0 { LineKind::Text } else { LineKind::MoreOptions };
            self.push_line(kind, options[0], text, Vec::new());
            if let Some(line) = self.lines.last_mut() {
                line.depth = depth;
                line.prominent &= index == 0;
            }
        }
    }

    pub(super) fn enter_image(&mut self, node: usize) -> Option<Closing> {
        let page = self.page;
        let name = page.name(node);
        if page.tag(node) == "svg"
            && let Some(closing) = self.enter_drawing(node)
        {
            return Some(closing);
        }
        let is_decor = page.has(node, flag::ARIA_HIDDEN) || page.has(node, flag::UNSEEN) && !self.style.unseen;
        if !(name.is_empty() || is_decor || self.state.muted || self.style.interactive || self.style.compact) {
            let run = &mut self.run;
            run.start.get_or_insert(node);
            run.items.push(node);
            run.space();
            push_role_and_name(&mut run.text, page, node, name);
            run.text.push(' ');
        }
        // A drawing can hold text and links of its own.
        let inside = page.inside(node);
        (inside.controls > 0
            || self.style.unseen && inside.unseen > 0
            || inside.text > 0 && !text::says(name, &page.text(node, NAME_LIMIT)))
        .then(|| self.enter_plain(node))
    }

    pub(super) fn push_image_line(&mut self, node: usize) {
        let mut text = String::new();
        push_role_and_name(&mut text, self.page, node, self.page.name(node));
        self.push_line(LineKind::Text, node, text, Vec::new());
    }
}

fn write_control(out: &mut String, page: &Page, node: usize, urls: bool) {
    push_control(out, page, node, page.name(node));
    push_content(out, page, node);
    if urls {
        push_url(out, page, node);
    }
}

fn options_of(page: &Page, select: usize) -> Vec<usize> {
    (select + 1..page.end(select)).filter(|&node| page.tag(node) == "option" && page.is_shown(node)).collect()
}

fn push_options(out: &mut String, page: &Page, options: &[usize]) {
    out.push_str("options:");
    for &option in options {
        out.push(' ');
        push_quoted(out, page.name(option));
        if page.has(option, flag::DISABLED) {
            out.push_str(" [disabled]");
        }
    }
}
