//! Writes one element as `role "name" [state] [ref=eN]: "value"`.

use std::fmt::Write;

use crate::colour;
use crate::hint::hint;
use crate::line::REF;
use crate::name::NAME_LIMIT;
use crate::page::{Page, flag};
use crate::role::{CLICKABLE, Kind};
use crate::text::{self, push_escaped, push_quoted};

const VALUE_LIMIT: usize = 400;
const URL_LIMIT: usize = 300;

pub fn push_role_and_name(out: &mut String, page: &Page, node: usize, name: &str) {
    out.push_str(page.shown_role(node));
    let inside = page.inside(node);
    if page.role(node) == CLICKABLE
        && inside.text == 0
        && inside.unseen > 0
        && !name.is_empty()
        && !page.has(node, flag::UNSEEN)
        && !is_named_by_author(page, node)
    {
        push_guess(out, "unseen", name);
    } else if !name.is_empty() {
        out.push(' ');
        push_quoted(out, name);
    } else if let Some(hex) = page.attribute(node, ".colour") {
        let shape = if page.role(node) == page.tag(node) { String::new() } else { format!(" {}", page.tag(node)) };
        if let Some(colour) = colour::name(hex) {
            let _ = write!(out, " ({colour}");
            push_escaped(out, &shape, b"()|");
            out.push(')');
        }
    } else if page.kind(node).is_target()
        && let Some((kind, guess)) = hint(page, node)
    {
        push_guess(out, kind, &guess);
    }
}

pub fn push_guess(out: &mut String, kind: &str, guess: &str) {
    let _ = write!(out, " ({kind}: ");
    push_escaped(out, guess, b"()|");
    out.push_str(if kind == "colour" { ")" } else { "?)" });
}

/// Where the element is in the tab's viewport, if the collector was asked for that.
pub fn push_box(out: &mut String, page: &Page, node: usize) {
    let numbers = |node| {
        let mut parts = page.attribute(node, ".box")?.split(',').map(|part| part.parse::<i32>().ok().map(i64::from));
        Some([parts.next()??, parts.next()??, parts.next()??, parts.next()??])
    };
    let Some([mut x, mut y, width, height]) = numbers(node) else { return };
    if page.frames.len() > 1 {
        for [left, top, ..] in page.ancestors(node).filter(|&above| page.kind(above) == Kind::Frame).filter_map(numbers)
        {
            (x, y) = (x + left, y + top);
        }
    }
    let _ = write!(out, " [box={x},{y},{width},{height}]");
}

pub fn push_control(out: &mut String, page: &Page, node: usize, name: &str) {
    push_role_and_name(out, page, node, name);
    push_states(out, page, node);
    push_box(out, page, node);
    out.push(REF);
}

/// What a field holds, or the words on a control that its name leaves out.
pub fn push_content(out: &mut String, page: &Page, node: usize) {
    let is_field = page.kind(node) == Kind::Field || page.attribute(node, "type") == Some("file");
    if page.has(node, flag::SECRET) {
        out.push_str(if page.filled(node, ".value").is_some() { ": (masked)" } else { "" });
        return;
    }
    let content = if is_field {
        page.value(node)
    } else if may_show_more(page, node) {
        Some(page.text(node, NAME_LIMIT))
            .filter(|words| text::has_words(words) && !text::says(page.name(node), words))
            .unwrap_or_default()
    } else {
        return;
    };
    if content.trim().is_empty() {
        out.push_str(if page.attribute(node, ".gaps").is_some() { " (its text: get value)" } else { "" });
        let placeholder = page.filled(node, "placeholder").map(text::words);
        if let Some(placeholder) = placeholder.filter(|words| !text::says(page.name(node), words)) {
            out.push_str(" (placeholder ");
            push_quoted(out, &text::clip(&placeholder, VALUE_LIMIT));
            out.push(')');
        }
        return;
    }
    out.push_str(": ");
    let limit = if is_field { VALUE_LIMIT } else { NAME_LIMIT };
    out.push('"');
    // A value's white space is part of it.
    for (index, part) in text::clip(&content, limit).replace('\n', "⏎").replace('\t', "⇥").split(' ').enumerate() {
        out.push_str(if index > 0 { " " } else { "" });
        push_escaped(out, part, b"\"\\|");
    }
    out.push('"');
    if content.len() > limit || page.attribute(node, ".gaps").is_some() {
        out.push_str(if is_field { " (cut short: get value)" } else { " (cut short: get text)" });
    }
}

/// Whether the words on a control may be others than its name has.
pub fn may_show_more(page: &Page, node: usize) -> bool {
    is_named_by_author(page, node) || (node..page.end(node)).take(200).any(|inner| page.has(inner, flag::ARIA_HIDDEN))
}

pub fn is_named_by_author(page: &Page, node: usize) -> bool {
    page.filled(node, "aria-label").is_some()
        || page.attribute(node, ".labelledby").is_some()
        || page.kind(node) != Kind::Link && page.labels.contains_key(&node)
}

pub fn push_url(out: &mut String, page: &Page, node: usize) {
    if let Some(url) = page.filled(node, "href") {
        out.push_str(" <");
        push_escaped(out, &text::clip(url, URL_LIMIT), b"<>|\"");
        out.push('>');
    }
}

pub fn push_states(out: &mut String, page: &Page, node: usize) {
    if page.nodes[node].attributes.is_empty() && !page.has(node, flag::DISABLED | flag::CHECKED | flag::MIXED) {
        return;
    }
    let mut state = |holds: bool, word: &str| {
        if holds {
            let _ = write!(out, " [{word}]");
        }
    };
    let attribute = |name| page.attribute(node, name);
    let either = |native, aria| attribute(native).is_some() || page.is_true(node, aria);
    let is_set = |name| attribute(name).is_some_and(|value| !matches!(value, "" | "false"));
    if page.tag(node) == "input"
        && let Some(kind @ ("password" | "file" | "date" | "time" | "datetime-local" | "month" | "week" | "color")) =
            attribute("type")
    {
        state(true, kind);
    }
    let input = if page.tag(node) == "label" { page.related(node, ".for").next().unwrap_or(node) } else { node };
    state(input != node && page.attribute(input, "type") == Some("file"), "file");
    state(
        page.role(node) == "textbox" && (page.tag(node) == "textarea" || page.is_true(node, "aria-multiline")),
        "multiline",
    );
    state(page.role(node).starts_with("menuitem") && is_set("aria-haspopup"), "submenu");
    state(page.is_checked(input) || page.is_checked(node), "checked");
    state(page.has(input, flag::MIXED) || attribute("aria-checked") == Some("mixed"), "mixed");
    state(page.is_true(node, "aria-pressed"), "pressed");
    state(page.is_true(node, "aria-selected"), "selected");
    state(page.is_true(node, "aria-expanded"), "expanded");
    state(attribute("aria-expanded") == Some("false"), "collapsed");
    state(is_set("aria-current"), "current");
    state(page.has(input, flag::DISABLED) || page.is_true(node, "aria-disabled"), "disabled");
    state(either("readonly", "aria-readonly"), "readonly");
    state(either("required", "aria-required"), "required");
    state(is_set("aria-invalid"), "invalid");
    state(page.is_true(node, "aria-busy"), "busy");
}

pub fn heading_level(page: &Page, node: usize) -> u8 {
    let stated = page.attribute(node, "aria-level").and_then(|level| level.parse().ok());
    stated.or_else(|| page.tag(node).strip_prefix('h')?.parse().ok()).unwrap_or(2).clamp(1, 9)
}
