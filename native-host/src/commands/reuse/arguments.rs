//! `--arg NAME=VALUE`, and JavaScript strings in which those values have become `args.NAME`.

use std::cell::Cell;

use serde::{Deserialize, Deserializer};
use serde_json::{Map, Value};

use crate::error::{Error, Result};

const MAX_ARGUMENTS: usize = 100;

/// Takes the list of the command line, or the object that JSON has for the same.
pub fn pairs<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<String>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "a list of NAME=VALUE")]
    enum Given {
        One(String),
        List(Vec<String>),
        Named(Map<String, Value>),
    }
    let pair = |(name, value): (String, Value)| match value {
        Value::String(text) => format!("{name}={text}"),
        other => format!("{name}={other}"),
    };
    Ok(match Given::deserialize(from)? {
        Given::One(pair) => vec![pair],
        Given::List(pairs) => pairs,
        Given::Named(named) => named.into_iter().map(pair).collect(),
    })
}

pub fn is_identifier(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphabetic()) && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

pub fn parse(pairs: &[String]) -> Result<Vec<(&str, &str)>> {
    if pairs.len() > MAX_ARGUMENTS {
        return Err(Error::usage(format!("There may be at most {MAX_ARGUMENTS} of --arg.")));
    }
    let mut parsed: Vec<(&str, &str)> = Vec::new();
    for pair in pairs {
        let (name, value) = pair.split_once('=').filter(|(name, _)| is_identifier(name)).ok_or_else(|| {
            Error::usage("--arg takes NAME=VALUE.").hint("A name starts with a letter, and has letters, digits and _.")
        })?;
        if parsed.iter().any(|(known, _)| *known == name) {
            return Err(Error::usage(format!("--arg {name} is given twice.")));
        }
        parsed.push((name, value));
    }
    Ok(parsed)
}

struct Argument<'a> {
    name: &'a str,
    value: &'a str,
    is_used: Cell<bool>,
}

pub struct Arguments<'a>(Vec<Argument<'a>>);

/// A stretch of a string.
pub enum Part {
    Fixed(String),
    Code(String),
}

impl<'a> Arguments<'a> {
    pub fn new(pairs: &'a [String]) -> Result<Self> {
        let mut all: Vec<Argument> = Vec::new();
        for (name, value) in parse(pairs)? {
            if value.trim().is_empty() {
                return Err(Error::usage(format!("--arg {name} needs the value that the steps used.")));
            }
            if let Some(other) = all.iter().find(|other| other.value == value) {
                let message = format!("--arg {} and {name} have one value, so they cannot be told apart.", other.name);
                return Err(Error::usage(message).hint("Do the steps with a different value for each."));
            }
            all.push(Argument { name, value, is_used: Cell::new(false) });
        }
        Ok(Self(all))
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|argument| argument.name)
    }

    pub fn values(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|argument| argument.value)
    }

    /// One that decides nothing that the script does. A replay would then repeat the recorded value.
    pub fn unused(&self) -> Option<(&str, &str)> {
        self.0.iter().find(|argument| !argument.is_used.get()).map(|argument| (argument.name, argument.value))
    }

    /// Each value where it stands as whole words, the longest first.
    fn split(&self, text: &str, is_address: bool, counts: bool) -> Vec<Part> {
        let mut spellings: Vec<(String, String, &Argument)> = Vec::new();
        for argument in &self.0 {
            let (value, plain) = (argument.value, format!("args.{}", argument.name));
            let encoded = format!("encodeURIComponent({plain})");
            if is_address {
                let query: String = url::form_urlencoded::byte_serialize(value.as_bytes()).collect();
                spellings.extend([query.replace('+', "%20"), query].map(|each| (each, encoded.clone(), argument)));
            }
            spellings.push((
                value.to_owned(),
                if is_address && !value.contains('/') { encoded } else { plain },
                argument,
            ));
        }
        spellings.sort_by_key(|(spelling, ..)| std::cmp::Reverse(spelling.len()));
        // A short number must not be found in a host or a port.
        let path_start = text.match_indices('/').nth(2).filter(|_| is_address && text.contains("://"));
        let joins = |left: &str, right: &str| {
            left.ends_with(|c: char| c.is_ascii_alphanumeric())
                && right.starts_with(|c: char| c.is_ascii_alphanumeric())
        };
        let (mut parts, mut at) = (Vec::new(), 0);
        while let Some(c) = text[at..].chars().next() {
            let found = spellings.iter().find(|(spelling, ..)| {
                let is_in_reach = path_start.is_none_or(|(start, _)| {
                    at >= start
                        || spelling.contains('.') && spelling.contains(char::is_alphabetic)
                        || spelling.contains("://")
                });
                let rest = text[at..].strip_prefix(spelling.as_str());
                is_in_reach && rest.is_some_and(|rest| !joins(&text[..at], spelling) && !joins(spelling, rest))
            });
            at += found.map_or(c.len_utf8(), |(spelling, ..)| spelling.len());
            match (found, parts.last_mut()) {
                (Some((_, code, argument)), _) => {
                    argument.is_used.set(argument.is_used.get() || counts);
                    parts.push(Part::Code(code.clone()));
                }
                (None, Some(Part::Fixed(fixed))) => fixed.push(c),
                (None, _) => parts.push(Part::Fixed(c.into())),
            }
        }
        parts
    }

    /// For what a step does.
    pub fn text(&self, text: &str) -> String {
        expression(&self.split(text, false, true))
    }

    pub fn address(&self, url: &str) -> String {
        expression(&self.split(url, true, true))
    }

    /// For what only describes or checks a step.
    pub fn parts(&self, text: &str, is_address: bool) -> Vec<Part> {
        self.split(text, is_address, false)
    }

    pub fn occur_in(&self, text: &str) -> bool {
        self.parts(text, false).iter().any(|part| matches!(part, Part::Code(_)))
    }
}

/// Text from a page stays text, whatever quotes and line breaks it has.
fn escaped(text: &str, quote: char) -> String {
    let mut safe = String::new();
    for c in text.chars() {
        match c {
            '\n' => safe += "\\n",
            '{' if quote == '`' && safe.ends_with('$') => safe += "\\{",
            _ if c == quote || c == '\\' => safe.extend(['\\', c]),
            _ if c.is_control() || matches!(c, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}') => {
                safe += &format!("\\u{:04x}", u32::from(c));
            }
            _ => safe.push(c),
        }
    }
    safe
}

pub fn literal(text: &str) -> String {
    format!("'{}'", escaped(text, '\''))
}

pub fn expression(parts: &[Part]) -> String {
    let fixed = |part: &Part| if let Part::Fixed(text) = part { Some(text.clone()) } else { None };
    if let Some(text) = parts.iter().map(fixed).collect::<Option<String>>() {
        return literal(&text);
    }
    if let [Part::Code(code)] = parts {
        return code.clone();
    }
    let mut template = String::new();
    for run in parts.chunk_by(|first, second| matches!((first, second), (Part::Fixed(_), Part::Fixed(_)))) {
        template += &match run {
            [Part::Code(code)] => format!("${{{code}}}"),
            _ => escaped(&run.iter().filter_map(fixed).collect::<String>(), '`'),
        };
    }
    format!("`{template}`")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_replaced_only_where_it_stands_whole() {
        let pairs = ["id=1".to_owned(), "who=Zoë Ng".to_owned(), "order=1042".to_owned()];
        let arguments = Arguments::new(&pairs).unwrap();
        assert_eq!(arguments.text("11042 or 10421"), "'11042 or 10421'");
        assert_eq!(arguments.unused(), Some(("id", "1")));
        assert_eq!(arguments.text("1042"), "args.order");
        assert_eq!(arguments.text("订单1042"), "`订单${args.order}`");
        assert_eq!(
            arguments.address("http://127.0.0.1:1042/o/1?q=Zo%C3%AB+Ng"),
            "`http://127.0.0.1:1042/o/${encodeURIComponent(args.id)}?q=${encodeURIComponent(args.who)}`"
        );
        assert_eq!(arguments.unused(), None);
    }

    #[test]
    fn any_text_comes_back_from_its_expression() {
        let context = rquickjs::Context::full(&rquickjs::Runtime::new().unwrap()).unwrap();
        let pairs = ["n=7".to_owned()];
        let arguments = Arguments::new(&pairs).unwrap();
        let mut random = fastrand::Rng::with_seed(17);
        let alphabet = ['7', ' ', '`', '$', '{', '}', '\\', '\'', '\n', '\r', '\u{2028}', '\0', '林'];
        for _ in 0..2000 {
            let text: String = (0..random.usize(..8)).map(|_| alphabet[random.usize(..alphabet.len())]).collect();
            let source = format!("((args) => {})({{ n: '7' }})", arguments.text(&text));
            assert_eq!(context.with(|ctx| ctx.eval::<String, _>(source.as_str()).unwrap()), text, "{source}");
        }
    }

    #[test]
    fn bad_arguments_are_refused() {
        for bad in [&["a"][..], &["=1"], &["a-b=1"], &["a=1", "a=2"], &["a=1", "b=1"], &["a= "]] {
            assert!(Arguments::new(&bad.iter().map(|&pair| pair.to_owned()).collect::<Vec<_>>()).is_err(), "{bad:?}");
        }
    }
}
