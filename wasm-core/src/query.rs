//! The steps of a target that go by meaning: role, text and label.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::caseless::Regex;
use crate::control::heading_level;
use crate::failure::{Code, Failure};
use crate::page::{Page, flag};
use crate::role::{CLICKABLE, Kind, own_role};
use crate::text;

/// Elements with more text than this beyond what is sought are not compared whole.
const TEXT_LIMIT: usize = 100_000;

/// Text to match whole and in its case, or as a part in any case; or a regular expression.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Pattern {
    text: String,
    exact: bool,
    #[serde(default)]
    regex: bool,
    #[serde(skip)]
    compiled: Option<Regex>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "engine", rename_all = "kebab-case")]
#[schemars(rename = "MeaningStep")]
pub enum Step {
    Role {
        role: String,
        name: Option<Pattern>,
        #[serde(default)]
        states: Vec<(String, String)>,
    },
    Text {
        pattern: Pattern,
    },
    Label {
        pattern: Pattern,
    },
    HasText {
        pattern: Pattern,
    },
}

impl Pattern {
    pub(crate) fn new(text: String, exact: bool, regex: bool) -> Pattern {
        Pattern { text, exact, regex, compiled: None }
    }

    fn normalised(&self) -> Result<Pattern, Failure> {
        if self.regex {
            let built = Regex::new(&self.text, !self.exact);
            let unusable = |error| {
                let message = format!("The target's regular expression cannot be used: {error}.");
                Failure::new(Code::BadUsage, message, "Write it without look-around and back-references.")
            };
            return Ok(Pattern { compiled: Some(built.map_err(unusable)?), ..self.clone() });
        }
        let words = text::words(&self.text);
        Ok(Pattern { text: if self.exact { words } else { words.to_lowercase() }, ..self.clone() })
    }

    fn matches(&self, text: &str) -> bool {
        match &self.compiled {
            Some(regex) => regex.is_match(text),
            None if self.exact => text == self.text,
            None => text.to_lowercase().contains(&self.text),
        }
    }
}

/// The elements that `step` finds within `scopes`, in document order.
pub fn query(page: &Page, scopes: &[usize], step: &Step) -> Result<Vec<usize>, Failure> {
    let mut scopes = scopes.to_vec();
    scopes.sort_unstable();
    let mut covered = 0;
    let within = scopes.iter().flat_map(|&scope| {
        let start = covered.max(scope + usize::from(!matches!(step, Step::Text { .. }))).max(1);
        covered = covered.max(page.end(scope));
        start..page.end(scope)
    });
    // A hidden field can be named when nothing else has the name. An option that no pointer reaches cannot.
    let is_decoy_option = |node| page.has(node, flag::DECOY) && page.role(node) == "option";
    let elements = within.filter(|&node| !page.is_text(node) && page.is_shown(node) && !is_decoy_option(node));
    let mut found: Vec<usize> = match step {
        Step::Role { role, name, states } => {
            let role = match role.to_ascii_lowercase().as_str() {
                "image" => "img".to_owned(),
                role => role.to_owned(),
            };
            let name = name.as_ref().map(Pattern::normalised).transpose()?;
            let named = |node| name.as_ref().is_none_or(|name| name.matches(page.name(node)));
            let in_state = |node| states.iter().all(|(state, value)| has_state(page, node, state, value));
            let has_role =
                |node| page.shown_role(node) == role || page.role(node) == CLICKABLE && own_role(page, node) == role;
            elements.filter(|&node| has_role(node) && named(node) && in_state(node)).collect()
        }
        Step::Label { pattern } => {
            let pattern = pattern.normalised()?;
            let is_labelled = |node| {
                page.labels.contains_key(&node)
                    || page.filled(node, "aria-label").is_some()
                    || page.attribute(node, ".labelledby").is_some()
            };
            elements.filter(|&node| is_labelled(node) && pattern.matches(page.name(node))).collect()
        }
        Step::HasText { pattern } => {
            let pattern = pattern.normalised()?;
            scopes.iter().copied().filter(|&node| pattern.matches(&page.text(node, usize::MAX))).collect()
        }
        Step::Text { pattern } => innermost_with_text(page, elements, &pattern.normalised()?),
    };
    if !found.iter().all(|&node| page.has(node, flag::DECOY)) {
        found.retain(|&node| !page.has(node, flag::DECOY));
    }
    Ok(found)
}

fn innermost_with_text(page: &Page, elements: impl Iterator<Item = usize>, pattern: &Pattern) -> Vec<usize> {
    let mut found: Vec<usize> = Vec::new();
    let mut skip_until = 0;
    for node in elements {
        let is_button =
            page.tag(node) == "input" && matches!(page.attribute(node, "type"), Some("button" | "submit" | "reset"));
        // Its words may be for a screen reader, or wait for the pointer.
        let is_unseen_control = matches!(page.kind(node), Kind::Button | Kind::Link | Kind::Clickable)
            && page.inside(node).unseen > 0
            && page.inside(node).controls == 0
            && !text::has_words(&page.text(node, 100));
        if (is_button || is_unseen_control) && pattern.matches(page.name(node)) {
            found.push(node);
        }
        if node < skip_until || page.inside(node).text == 0 || page.inside(node).text > TEXT_LIMIT + pattern.text.len()
        {
            continue;
        }
        let words = page.text(node, usize::MAX);
        if pattern.matches(&words) {
            found.pop_if(|outer| page.contains(*outer, node));
            found.push(node);
        } else if !pattern.regex && !text::says(&words, &pattern.text) {
            skip_until = page.end(node);
        }
    }
    // The words on a button stand for the button. What only listens may be a whole board, which goes by where it is hit.
    let control_of = |node: usize| {
        let is_control = |&above: &usize| match page.kind(above) {
            Kind::Clickable => page.has(above, flag::POINTER),
            kind => matches!(kind, Kind::Button | Kind::Link),
        };
        let same_words = |&above: &usize| page.inside(above).text == page.inside(node).text;
        if page.kind(node).is_target() {
            node
        } else {
            page.ancestors(node).take_while(same_words).find(is_control).unwrap_or(node)
        }
    };
    let mut found: Vec<usize> = found.into_iter().map(control_of).collect();
    found.dedup();
    found
}

fn has_state(page: &Page, node: usize, state: &str, value: &str) -> bool {
    let holds = match state {
        "level" => return value.parse() == Ok(heading_level(page, node)),
        "checked" => page.is_checked(node),
        "disabled" => page.has(node, flag::DISABLED) || page.is_true(node, "aria-disabled"),
        "selected" => {
            page.tag(node) == "option" && page.has(node, flag::CHECKED) || page.is_true(node, "aria-selected")
        }
        _ => page.is_true(node, &format!("aria-{state}")),
    };
    holds == (value != "false")
}
