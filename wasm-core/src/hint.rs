//! Guesses at what a control without a name is for.

use crate::page::Page;
use crate::role::Kind;
use crate::text;

/// Parts of class and file names that say how an icon looks, not what it shows.
#[rustfmt::skip]
const NOISE: &[&str] = &[
    "icon", "icons", "ico", "fa", "fas", "far", "fab", "fal", "fw", "bi", "mdi", "ti", "ri", "glyphicon", "lucide",
    "feather", "octicon", "codicon", "material", "symbols", "mui", "svg", "png", "gif", "jpg", "webp", "img", "image",
    "btn", "button", "solid", "regular", "outline", "outlined", "filled", "round", "rounded", "small", "medium",
    "large", "xs", "sm", "md", "lg", "xl", "px", "primary", "secondary", "default", "active", "root", "js", "css",
    "only", "wrapper", "container", "sprite", "flex", "inline", "block",
];

/// What kind of guess it is, and the guess.
pub fn hint(page: &Page, node: usize) -> Option<(&'static str, String)> {
    let is_field = page.kind(node) == Kind::Field || page.tag(node) == "input";
    if is_field {
        return page.filled(node, ".field").and_then(keywords).map(|field| ("field", field));
    }
    // Text that is hidden from the name, such as the ligature of an icon font.
    let inner = (node + 1..page.end(node)).take(32).filter(|&inner| page.is_text(inner));
    let spelled = inner.map(|inner| text::words(page.data(inner))).find(|words| !words.is_empty());
    let clues = || page.attribute(node, ".clues").unwrap_or("").split_ascii_whitespace();
    let names_an_icon = |clue: &&str| {
        let clue = clue.to_ascii_lowercase();
        clue.contains("icon")
            || clue.starts_with('#')
            || clue.split_once('-').is_some_and(|(set, _)| NOISE[..17].contains(&set))
    };
    let icon = spelled.or_else(|| clues().filter(names_an_icon).find_map(keywords));
    let destination = || {
        let path = page.filled(node, "href")?.split(['?', '#']).next()?;
        keywords(path.trim_end_matches('/').rsplit('/').next()?)
    };
    icon.map(|icon| ("icon", text::clip(&icon, 30)))
        .or_else(|| destination().map(|page| ("to", page)))
        .or_else(|| clues().find_map(keywords).map(|icon| ("icon", icon)))
}

/// `fa-trash-alt` and `TrashIcon` give `trash alt` and `trash`; generated names give nothing.
fn keywords(clue: &str) -> Option<String> {
    let mut spaced = String::new();
    let mut previous = ' ';
    for c in clue.chars().take(80) {
        if c.is_ascii_uppercase() && previous.is_ascii_lowercase() {
            spaced.push(' ');
        }
        spaced.push(if c.is_ascii_alphanumeric() { c.to_ascii_lowercase() } else { ' ' });
        previous = c;
    }
    let is_word = |word: &&str| {
        (word.len() > 1 || *word == "x") && word.bytes().all(|byte| byte.is_ascii_alphabetic()) && !NOISE.contains(word)
    };
    let words: Vec<&str> = spaced.split(' ').filter(is_word).take(4).collect();
    (!words.is_empty()).then(|| words.join(" "))
}
