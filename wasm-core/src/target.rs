//! Parses a target: a ref or a selector, or several chained with ` >> `.

use schemars::JsonSchema;
use serde::Serialize;

use crate::failure::{Code, Failure, quote};
use crate::query::{self, Pattern};

const MAX_CHARS: usize = 10_000;
const MAX_STEPS: usize = 32;
/// Of `has=` within `has=`.
const MAX_NESTING: usize = 16;
const MAX_REF_DIGITS: usize = 15;
const SEPARATOR: &str = " >> ";
const ROLE_STATES: [&str; 6] = ["checked", "disabled", "expanded", "level", "pressed", "selected"];

#[derive(Debug, Serialize, JsonSchema)]
#[serde(tag = "engine", rename_all = "kebab-case")]
pub enum Step {
    Ref {
        number: u64,
    },
    Css {
        source: String,
    },
    Xpath {
        source: String,
    },
    Attribute {
        name: &'static str,
        pattern: Pattern,
    },
    Visible {
        visible: bool,
    },
    Nth {
        index: i64,
    },
    /// Keeps the elements whose row, card or group has exactly this text in one of its parts.
    Row {
        text: String,
    },
    /// From iframes to the documents that they hold.
    Frame {},
    /// Keeps the elements within which `steps` find something, or with `wanted` false, nothing.
    Has {
        steps: Vec<Step>,
        wanted: bool,
    },
    #[serde(untagged)]
    Meaning(query::Step),
}

impl Step {
    /// Whether it only chooses among what earlier steps found.
    fn is_filter(&self) -> bool {
        matches!(
            self,
            Step::Nth { .. }
                | Step::Visible { .. }
                | Step::Row { .. }
                | Step::Frame {}
                | Step::Has { .. }
                | Step::Meaning(query::Step::HasText { .. })
        )
    }
}

pub fn parse(target: &str) -> Result<Vec<Step>, Failure> {
    parse_nested(target, 0)
}

/// The number of a ref, if that is what the target is.
pub fn ref_number(target: &str) -> Option<u64> {
    let target = target.trim();
    let digits = target.strip_prefix('@').or(target.strip_prefix("ref=")).unwrap_or(target).strip_prefix('e')?;
    digits.parse().ok().filter(|_| is_digits(digits) && digits.len() <= MAX_REF_DIGITS)
}

/// `fault` completes "The target …".
pub fn bad_target(target: &str, fault: &str) -> Failure {
    let hint = "Use a ref such as e7, CSS, xpath=…, text=… or role=button[name=\"…\"].";
    Failure::new(Code::BadUsage, format!("The target {} {fault}.", quote(target, 200)), hint)
}

fn parse_nested(target: &str, nesting: usize) -> Result<Vec<Step>, Failure> {
    let too_large = |limit: String| Err(Failure::plain(Code::TooLarge, format!("A target may have at most {limit}.")));
    if target.chars().count() > MAX_CHARS {
        return too_large("10,000 characters".to_owned());
    }
    if nesting > MAX_NESTING {
        return too_large(format!("{MAX_NESTING} levels of has="));
    }
    let parts = split(target);
    if parts.len() > MAX_STEPS {
        return too_large(format!("{MAX_STEPS} steps"));
    }
    let steps = parts.iter().map(|part| parse_step(part.trim(), nesting)).collect::<Result<Vec<_>, _>>()?;
    if steps[1..].iter().any(|step| matches!(step, Step::Ref { .. })) {
        return Err(bad_target(target, "has a ref after its first step"));
    }
    if steps[0].is_filter() {
        return Err(bad_target(target, "starts with a filter"));
    }
    Ok(steps)
}

/// A string in double quotes is skipped whole, so it may hold the separator.
fn split(target: &str) -> Vec<&str> {
    let (mut parts, mut start, mut at) = (Vec::new(), 0, 0);
    while let Some(next) = target[at..].chars().next() {
        if target[at..].starts_with(SEPARATOR) {
            parts.push(&target[start..at]);
            at += SEPARATOR.len();
            start = at;
        } else {
            let string = if next == '"' { split_quoted(&target[at..]) } else { None };
            at += string.map_or(next.len_utf8(), |(string, _)| string.len());
        }
    }
    parts.push(&target[start..]);
    parts
}

fn parse_step(part: &str, nesting: usize) -> Result<Step, Failure> {
    if let Some(number) = ref_number(part) {
        return Ok(Step::Ref { number });
    }
    let is_engine = |name: &str| !name.is_empty() && name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'-'));
    let is_xpath = part.trim_start_matches('(').starts_with("//") || part.starts_with("..");
    let named = part.split_once('=').filter(|(name, _)| is_engine(name));
    let (engine, value) = named.unwrap_or((if is_xpath { "xpath" } else { "css" }, part));
    if value.trim().is_empty() {
        return Err(bad_target(part, "is empty"));
    }
    let attribute = |name| Step::Attribute { name, pattern: pattern(value) };
    let has_text = || Step::Meaning(query::Step::HasText { pattern: pattern(value) });
    Ok(match engine {
        "css" => Step::Css { source: value.to_owned() },
        "xpath" => Step::Xpath { source: value.to_owned() },
        "text" => Step::Meaning(query::Step::Text { pattern: pattern(value) }),
        "label" => Step::Meaning(query::Step::Label { pattern: pattern(value) }),
        "role" => Step::Meaning(role(value).map_err(|fault| bad_target(part, &fault))?),
        "placeholder" => attribute("placeholder"),
        "alt" => attribute("alt"),
        "title" => attribute("title"),
        "testid" => attribute("data-testid"),
        "has-text" => has_text(),
        "has-not-text" => Step::Has { steps: vec![has_text()], wanted: false },
        "has" | "has-not" => Step::Has { steps: parse_nested(&unquote(value), nesting + 1)?, wanted: engine == "has" },
        "row" => Step::Row { text: unquote(value) },
        "frame" if value == "content" => Step::Frame {},
        "nth" => {
            let index = value.parse().ok().filter(|_| !value.starts_with('+'));
            Step::Nth { index: index.ok_or_else(|| bad_target(part, "needs a whole number"))? }
        }
        "visible" => Step::Visible { visible: value.parse().map_err(|_| bad_target(part, "needs true or false"))? },
        _ => return Err(bad_target(part, "is of no known kind")),
    })
}

/// In quotes it is exact, unless an `i` follows them. With `r` or `ri` it is a regular expression.
fn pattern(value: &str) -> Pattern {
    match split_quoted(value) {
        Some((string, flag @ ("" | "s" | "i" | "r" | "ri"))) => {
            Pattern::new(unquote(string), !flag.ends_with('i'), flag.starts_with('r'))
        }
        _ => Pattern::new(value.to_owned(), false, false),
    }
}

/// Reads `button[name="Save"s][disabled]`. The error is what is wrong with it.
fn role(value: &str) -> Result<query::Step, String> {
    let mut rest = value.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-');
    let role = value[..value.len() - rest.len()].to_owned();
    let (mut name, mut states) = (None, Vec::new());
    while !rest.is_empty() {
        let filter = role_filter(&mut rest).filter(|(key, ..)| *key == "name" || ROLE_STATES.contains(key));
        match filter.ok_or_else(|| format!("has a filter other than name, {}", ROLE_STATES.join(", ")))? {
            ("name", text, flag) => name = Some(Pattern::new(text, matches!(flag, "s" | "r"), flag.starts_with('r'))),
            (state, wanted, _) => states.push((state.to_owned(), wanted)),
        }
    }
    if role.is_empty() { Err("names no role".to_owned()) } else { Ok(query::Step::Role { role, name, states }) }
}

/// Takes `[key]`, `[key=value]` or `[key="value"flag]` off the front, and gives the key, the value and the flag.
fn role_filter<'a>(rest: &mut &'a str) -> Option<(&'a str, String, &'a str)> {
    let inside = rest.strip_prefix('[')?.trim_start();
    let (key, after_key) = inside.split_at(inside.find(|c: char| !c.is_ascii_lowercase())?);
    let Some(value) = after_key.trim_start().strip_prefix('=').map(str::trim_start) else {
        *rest = after_key.trim_start().strip_prefix(']')?;
        return Some((key, "true".to_owned(), ""));
    };
    let quoted = split_quoted(value);
    let bare;
    (bare, *rest) = quoted.map_or(value, |(_, after)| after).split_once(']')?;
    match (quoted, bare.trim()) {
        (Some((string, _)), flag @ ("" | "s" | "i" | "r" | "ri")) => Some((key, unquote(string), flag)),
        (None, bare) if !bare.contains(['"', '\'']) => Some((key, bare.to_owned(), "")),
        _ => None,
    }
}

/// The string that `text` starts with, quotes included, and what follows it. Only double quotes know escapes.
pub(crate) fn split_quoted(text: &str) -> Option<(&str, &str)> {
    let mut characters = text.char_indices();
    let (_, mark) = characters.next().filter(|(_, first)| matches!(first, '"' | '\''))?;
    while let Some((at, character)) = characters.next() {
        if character == mark {
            return Some(text.split_at(at + 1));
        }
        if character == '\\' && mark == '"' {
            characters.next();
        }
    }
    None
}

/// A string that is no JSON, as with `"C:\data"`, stands for what is between its quotes.
fn unquote(text: &str) -> String {
    match split_quoted(text) {
        Some((string, "")) => serde_json::from_str(string).unwrap_or_else(|_| string[1..string.len() - 1].to_owned()),
        _ => text.to_owned(),
    }
}

fn is_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

/// A selector in Playwright's dialect, as the steps of a target. It adds `"text"`, `text=/regex/i`, and `:visible` and
/// `:has-text("…")` at the end of CSS.
pub fn from_playwright(selector: &str) -> Result<Vec<String>, Failure> {
    if split_quoted(selector).is_some_and(|(_, after)| after.is_empty()) {
        return Ok(vec![format!("text={selector}")]);
    }
    let regex = selector.strip_prefix("text=/").and_then(|rest| rest.rsplit_once('/'));
    if let Some((source, flag @ ("" | "i"))) = regex.filter(|(source, _)| !source.is_empty()) {
        return Ok(vec![format!("text={}r{flag}", serde_json::Value::from(source))]);
    }
    let (mut css, mut filters) = (selector, Vec::new());
    while let Some((before, filter)) = last_pseudo_class(css).filter(|_| filters.len() < MAX_STEPS) {
        // A filter would apply to every member of a list, and the pseudo-class only to the last.
        if is_list(before) {
            let message = format!("{} in a list of selectors is not supported.", &css[before.len()..]);
            return Err(Failure::new(Code::Unsupported, message, "Use one selector, or a locator's filter()."));
        }
        filters.insert(0, filter);
        css = before;
    }
    let any = !filters.is_empty() && css.chars().next_back().is_none_or(char::is_whitespace);
    filters.insert(0, format!("{css}{}", if any { "*" } else { "" }));
    Ok(filters)
}

/// The CSS before it, and the step that it stands for.
fn last_pseudo_class(css: &str) -> Option<(&str, String)> {
    if let Some(before) = css.strip_suffix(":visible") {
        return Some((before, "visible=true".to_owned()));
    }
    css.match_indices(":has-text(").find_map(|(at, name)| match split_quoted(&css[at + name.len()..])? {
        (string, ")") => Some((&css[..at], format!("has-text={string}i"))),
        _ => None,
    })
}

fn is_list(css: &str) -> bool {
    let mut depth = 0;
    css.bytes().any(|byte| {
        depth += i32::from(matches!(byte, b'(' | b'[')) - i32::from(matches!(byte, b')' | b']'));
        byte == b',' && depth == 0
    })
}
