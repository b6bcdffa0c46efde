//! Lines for the shapes of a drawing.

use std::fmt::Write;

use super::{Closing, Layout};
use crate::colour;
use crate::control::{push_box, push_control};
use crate::line::{LineKind, REF};
use crate::page::flag;
use crate::role::SHAPES;
use crate::text::{self, push_quoted};

/// A drawing with more shapes than this is summed up, unless it is what was asked for.
const LISTED_SHAPES: usize = 24;
const SUMMED_KINDS: usize = 6;

impl Layout<'_> {
    pub(super) fn is_shape(&self, node: usize) -> bool {
        self.page.attribute(node, ".colour").is_some_and(|hex| !hex.is_empty()) && !self.page.has(node, flag::UNSEEN)
    }

    /// Gives nothing for an illustration, whose curves would tell a reader nothing.
    pub(super) fn enter_drawing(&mut self, node: usize) -> Option<Closing> {
        let page = self.page;
        let is_asked_for = self.style.boxes || node == self.scope;
        let is_unwanted = self.style.interactive || self.style.compact || page.has(node, flag::ARIA_HIDDEN);
        if self.state.muted || self.state.one_line.is_some() || is_unwanted && !is_asked_for {
            return None;
        }
        let is_plain_shape =
            |&inner: &usize| SHAPES.contains(&page.role(inner)) && page.is_shown(inner) && self.is_shape(inner);
        let shapes: Vec<usize> = (node..page.end(node)).filter(is_plain_shape).collect();
        let curves = shapes.iter().filter(|&&shape| page.role(shape) == "path").count();
        if shapes.is_empty() || curves * 2 > shapes.len() && !is_asked_for {
            return None;
        }

        let mut text = String::from("drawing");
        if !page.name(node).is_empty() {
            text.push(' ');
            push_quoted(&mut text, &text::clip(page.name(node), 200));
        }
        push_box(&mut text, page, node);
        text.push(REF);
        self.flush();
        let depth = self.depth();
        self.state.lists_shapes = is_asked_for || shapes.len() <= LISTED_SHAPES;
        if !self.state.lists_shapes {
            self.push_summary(&mut text, &shapes);
        }
        self.push_line(LineKind::Container, node, text, vec![node]);
        (self.state.depth, self.state.item_start) = (depth + 1, None);
        Some(Closing::Break)
    }

    fn push_summary(&self, text: &mut String, shapes: &[usize]) {
        let page = self.page;
        let mut kinds: Vec<_> = shapes
            .iter()
            .map(|&shape| (page.attribute(shape, ".colour").and_then(colour::name), page.role(shape)))
            .collect();
        kinds.sort_unstable();
        let mut counts: Vec<_> = kinds.chunk_by(|a, b| a == b).collect();
        counts.sort_by_key(|same| std::cmp::Reverse(same.len()));
        for (index, same) in counts.iter().take(SUMMED_KINDS).enumerate() {
            let kind = format!("{} {}", same[0].0.unwrap_or_default(), same[0].1);
            let _ = write!(text, "{} {}", if index == 0 { ':' } else { ',' }, text::counted(same.len(), &kind));
        }
        text.push_str(if counts.len() > SUMMED_KINDS { ", …" } else { "" });
    }

    pub(super) fn push_shape(&mut self, node: usize) {
        let mut text = String::new();
        push_control(&mut text, self.page, node, self.page.name(node));
        self.flush();
        self.push_line(LineKind::Text, node, text, vec![node]);
    }
}
