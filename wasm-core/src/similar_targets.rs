//! The elements that a target which matched nothing may have meant.

use std::collections::HashSet;

use crate::page::{Page, flag};
use crate::role::Kind;

const OFFERED: usize = 3;
/// In hundredths.
const LEAST_LIKENESS: usize = 40;

fn letter_pairs(text: &str) -> HashSet<(char, char)> {
    let letters =
        text.chars().take(100).flat_map(char::to_lowercase).map(|c| if c.is_alphanumeric() { c } else { ' ' });
    let padded: Vec<char> = std::iter::once(' ').chain(letters).chain([' ']).collect();
    padded.windows(2).map(|pair| (pair[0], pair[1])).collect()
}

/// The controls, headings and short texts that read most like `words`, the likeliest first.
pub fn similar_targets(page: &Page, words: &str, role: Option<&str>) -> Vec<usize> {
    let sought = letter_pairs(words);
    let scored = |node: usize| {
        let is_control = page.kind(node).is_target() || page.kind(node) == Kind::Heading;
        let is_prose = page.is_text(node) && !page.has(node, flag::IN_TARGET) && role.is_none();
        if !(is_control || is_prose) || !page.is_shown(node) || page.has(node, flag::DECOY) {
            return None;
        }
        let has_role = role == Some(page.shown_role(node));
        let own = letter_pairs(if is_prose { page.data(node).trim() } else { page.name(node) });
        let shared = 200 * own.intersection(&sought).count() / (own.len() + sought.len());
        let score = if words.is_empty() { 0 } else { shared } + if has_role { 15 } else { 0 } + usize::from(is_control);
        let element = if is_prose { page.nodes[node].parent } else { node };
        let is_label = is_prose && page.attribute(element, ".for").is_some();
        (score >= LEAST_LIKENESS && element != 0 && !is_label).then_some((std::cmp::Reverse(score), element))
    };
    let mut found: Vec<_> = (1..page.nodes.len()).filter_map(scored).collect();
    found.sort_unstable();
    let mut met = HashSet::new();
    found.into_iter().map(|(_, node)| node).filter(|&node| met.insert(node)).take(OFFERED).collect()
}
