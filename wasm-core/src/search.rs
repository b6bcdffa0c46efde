//! Finds text anywhere in the page, and shows each match in its place with its refs.

use std::fmt::Write;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::budget::parents;
use crate::caseless::Regex;
use crate::failure::{Code, Failure};
use crate::layout::{LINE_LIMIT, Style, lay_out};
use crate::line::{Line, LineKind};
use crate::page::Page;
use crate::refs::{Fold, Refs};
use crate::role::Kind;
use crate::snapshot::{Printer, anchors};
use crate::text::{self, counted};
use crate::{flag, partial, unseen};

/// Of a long line, about this much around the match is shown.
const EXCERPT: usize = 300;
/// Room kept for the closing note.
const NOTE_ROOM: usize = 80;
/// The lines around a match that its ref expands to.
const AROUND: (usize, usize) = (3, 20);

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[schemars(inline)]
pub struct Options {
    text: String,
    #[serde(default)]
    regex: bool,
    budget: usize,
}

#[derive(Debug, Serialize, JsonSchema)]
#[schemars(inline)]
pub struct Matches {
    matches: String,
    count: usize,
    shown: usize,
    #[schemars(with = "std::collections::HashMap<String, crate::ListedRef>")]
    refs: Map<String, Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    partial: Option<String>,
}

type Matcher = Box<dyn Fn(&str) -> bool>;

fn matcher(options: &Options) -> Result<Matcher, Failure> {
    if !options.regex {
        let sought = text::words(&options.text).to_lowercase();
        return Ok(Box::new(move |text| text.to_lowercase().contains(&sought)));
    }
    let regex = Regex::new(&options.text, true).map_err(|error| {
        Failure::new(
            Code::BadUsage,
            format!("The pattern is not a regular expression: {error}."),
            "Mend it, or leave out --regex.",
        )
    })?;
    Ok(Box::new(move |text| regex.is_match(text)))
}

pub fn search(page: &Page, refs: &mut Refs, options: &Options) -> Result<Matches, Failure> {
    let is_match = matcher(options)?;
    let style = Style::default();
    let mut lines = lay_out(page, 0, style);
    let (parents, anchors) = (parents(&lines), anchors(page, &lines));
    let found = matching_lines(page, &mut lines, &is_match);
    let partial = page.partial(0);

    let mut printer = Printer::new(page, refs);
    printer.out = partial::note(partial.as_deref());
    let (mut shown, mut printed_until) = (0, 0);
    for (position, &index) in found.iter().enumerate() {
        let line = &lines[index];
        let heading = (printed_until..index).rev().find(|&above| matches!(lines[above].kind, LineKind::Heading(_)));
        let mut before: Vec<usize> =
            heading.into_iter().chain(parents[index]).filter(|&above| above >= printed_until).collect();
        before.sort_unstable();
        before.dedup();
        // The controls that follow a text are usually what it was sought for.
        let next_match = found.get(position + 1).copied().unwrap_or(lines.len());
        let belongs = |&next: &usize| {
            let next = &lines[next];
            next.depth > line.depth
                || line.kind != LineKind::Control && next.kind == LineKind::Control && next.depth == line.depth
        };
        let after = (index + 1..next_match).take(4).take_while(belongs).count();
        let fits = printer.within(options.budget.saturating_sub(NOTE_ROOM), |printer| {
            for &above in &before {
                printer.line(&excerpt(&lines[above], &is_match), 0);
            }
            for other in &lines[index..=index + after] {
                printer.line(&excerpt(other, &is_match), 1 + other.depth - line.depth);
            }
            if next_match > index + AROUND.1 || position + 1 == found.len() {
                let (first, last) = (index.saturating_sub(AROUND.0), (index + AROUND.1).min(lines.len() - 1));
                let number = printer.fold_ref(Fold { scope: None, style, first: anchors[first], last: anchors[last] });
                let _ = writeln!(printer.out, "  (around it: snapshot e{number})");
            }
        });
        if !fits {
            break;
        }
        shown += 1;
        printed_until = index + after + 1;
    }
    if found.is_empty() {
        printer.out += if partial.is_some() { "(no matches in what was read)\n" } else { "(no matches)\n" };
        let is_unseen_match = |node| page.has(node, flag::UNSEEN) && page.is_text(node) && is_match(page.data(node));
        if (0..page.nodes.len()).any(is_unseen_match) {
            printer.out += &unseen::note(page, 0).replace("--unseen", "snapshot --unseen");
        }
    } else if shown < found.len() {
        let rest = counted(found.len() - shown, "more matching line");
        let _ = write!(printer.out, "({rest}: narrow the search or raise --budget)");
    }
    let refs = printer.listed_refs();
    Ok(Matches { matches: printer.finish(), count: found.len(), shown, refs, partial })
}

/// A match that spans the cut in a long paragraph gets a line that has both parts.
fn matching_lines(page: &Page, lines: &mut [Line], is_match: &Matcher) -> Vec<usize> {
    // A line shows only the start of a long value, and marks its line breaks.
    let holds_match = |&node: &usize| {
        page.kind(node) == Kind::Field
            && !page.has(node, flag::SECRET)
            && page.attribute(node, ".value").is_some_and(|value| is_match(&text::words(value)))
    };
    let matches: Vec<bool> =
        lines.iter().map(|line| is_match(&line.plain()) || line.targets.iter().any(holds_match)).collect();
    let mut found = Vec::new();
    for index in 0..lines.len() {
        let line = &lines[index];
        let was_cut = |next: &&Line| next.node == line.node && line.text.len() > LINE_LIMIT / 3 && !matches[index + 1];
        let joined = lines.get(index + 1).filter(was_cut).filter(|_| !matches[index]).and_then(|next| {
            let targets = [&line.targets[..], &next.targets].concat();
            let join =
                |gap| Line { text: [line.text.as_str(), gap, &next.text].concat(), targets: targets.clone(), ..*line };
            [" ", ""].map(join).into_iter().find(|joined| is_match(&joined.plain()))
        });
        found.extend((matches[index] || joined.is_some()).then_some(index));
        if let Some(joined) = joined {
            lines[index] = joined;
        }
    }
    found
}

/// Rows stay whole; long prose is cut to the part that matches.
fn excerpt(line: &Line, is_match: &Matcher) -> Line {
    if line.kind != LineKind::Text || line.text.len() <= 2 * EXCERPT {
        return line.clone();
    }
    let parts = line.clone().wrap(EXCERPT);
    let is_in_pair = |pair: &[Line]| is_match(&format!("{} {}", pair[0].plain(), pair[1].plain()));
    let alone = parts.iter().position(|part| is_match(&part.plain()));
    let Some(first) = alone.or_else(|| parts.windows(2).position(is_in_pair)) else { return line.clone() };
    let last = parts.iter().rposition(|part| is_match(&part.plain())).unwrap_or(first + 1);
    let mut excerpt = Line { text: String::from(if first > 0 { "…" } else { "" }), targets: Vec::new(), ..*line };
    for part in &parts[first..=last] {
        text::push_space(&mut excerpt.text);
        excerpt.text.push_str(&part.text);
        excerpt.targets.extend(&part.targets);
    }
    excerpt.text.push_str(if last + 1 < parts.len() { " …" } else { "" });
    excerpt
}
