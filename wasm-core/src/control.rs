//! Writes one element as `role "name" [state] [ref=eN]: "value"`.

use std::fmt::Write;

use crate::hint::hint;
use crate::line::REF;
use crate::name::NAME_LIMIT;
use crate::page::{Page, flag};
use crate::role::Kind;
use crate::text::{self, push_escaped, push_quoted};

const VALUE_LIMIT: usize = 400;
const URL_LIMIT: usize = 300;

pub fn push_role_and_name(out: &mut String, page: &Page, node: usize, name: &str) {
    out.push_str(page.shown_role(node));
    if !name.is_empty() {
        out.push(' ');
        push_quoted(out, name);
    } else if page.kind(node).is_target()
        && let Some((kind, guess)) = hint(page, node)
    {
        let _ = write!(out, " ({kind}: ");
        push_escaped(out, &guess, b"()|");
        out.push_str("?)");
    }
}

pub fn push_control(out: &mut String, page: &Page, node: usize, name: &str) {
    push_role_and_name(out, page, node, name);
    push_states(out, page, node);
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
    } else if is_named_by_author(page, node) {
        Some(page.text(node, NAME_LIMIT))
            .filter(|words| text::has_words(words) && !text::says(page.name(node), words))
            .unwrap_or_default()
    } else {
        return;
    };
    if content.trim().is_empty() {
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
    push_quoted(out, &text::clip(content.trim(), limit).replace('\n', " ⏎ "));
    if content.len() > limit {
        out.push_str(if is_field { " (cut short: get value)" } else { " (cut short: get text)" });
    }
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
    if page.nodes[node].attributes.is_empty() && !page.has(node, flag::DISABLED | flag::CHECKED) {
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
    state(page.has(input, flag::CHECKED) || page.is_true(node, "aria-checked"), "checked");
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
