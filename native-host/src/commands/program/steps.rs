//! The text of a batch, as the words of each step.

use serde_json::Value;

use crate::error::{Error, Result};

pub type Words = Vec<String>;

/// Reads a JSON array of steps, JSON Lines of argv arrays, or one command a line.
pub fn read(text: &str) -> Result<Vec<Words>> {
    if !text.trim_start().starts_with(['[', '{']) {
        let is_step = |(_, line): &(usize, &str)| !line.trim().is_empty() && !line.trim_start().starts_with('#');
        let lines = text.lines().flat_map(|line| line.split('\r')).enumerate().filter(is_step);
        let step = |(index, line): (usize, &str)| {
            // Read as lines, the words of indented JSON would run as commands of their own.
            if line.trim_start().starts_with(['[', '{', '`']) {
                return Err(misshapen(format!(
                    "Line {} is no command, and the input as a whole is no JSON.",
                    index + 1
                )));
            }
            split(line, &format!("Line {}", index + 1))
        };
        return lines.map(step).collect();
    }
    let mut values: Vec<Value> = serde_json::Deserializer::from_str(text)
        .into_iter()
        .collect::<Result<_, _>>()
        .map_err(|cause| misshapen(format!("The batch is not valid JSON: {cause}.")))?;
    if let [Value::Array(steps)] = values.as_mut_slice()
        && !is_argv(steps)
    {
        values = std::mem::take(steps);
    }
    values.iter().zip(1..).map(|(step, number)| json_step(step, number)).collect()
}

/// Tells `["get", "title"]`, one step, from `["get title", "back"]`, a list of them.
fn is_argv(items: &[Value]) -> bool {
    let is_command = |item: &Value| {
        let first = item.as_str().and_then(|line| line.split_whitespace().next());
        crate::registry::entries().flat_map(|entry| entry.names()).any(|name| name.split(' ').next() == first)
    };
    let starts_with_word = items.first().and_then(Value::as_str).is_some_and(|first| !first.contains(' '));
    starts_with_word && !items.iter().any(Value::is_array) && !items.iter().all(is_command)
}

fn json_step(step: &Value, number: usize) -> Result<Words> {
    let bad = || misshapen(format!("Step {number} is not an array of strings."));
    let word = |item: &Value| match item {
        Value::String(word) => Ok(word.clone()),
        Value::Number(_) => Ok(item.to_string()),
        _ => Err(bad()),
    };
    match step {
        Value::String(line) => split(line, &format!("Step {number}")),
        Value::Array(items) => items.iter().map(word).collect(),
        _ => Err(bad()),
    }
}

fn misshapen(message: String) -> Error {
    Error::usage(message).hint(r#"Nothing ran. Write it as [["open", "example.com"], ["snapshot"]]."#)
}

/// Splits at spaces outside quotes. Unlike in a shell, `#id` is no comment and `C:\dir` keeps its backslash.
pub fn split(line: &str, place: &str) -> Result<Words> {
    let mut words = Vec::new();
    let mut word: Option<String> = None;
    let mut quote = None;
    let mut rest = line.chars().peekable();
    while let Some(c) = rest.next() {
        match (c, quote) {
            ('\\', None | Some('"')) => {
                let escapable = if quote.is_some() { "\"\\" } else { "\"\\' " };
                word.get_or_insert_default().push(rest.next_if(|next| escapable.contains(*next)).unwrap_or(c));
            }
            ('"' | '\'', None) => {
                quote = Some(c);
                word.get_or_insert_default();
            }
            _ if quote == Some(c) => quote = None,
            (_, None) if c.is_whitespace() => words.extend(word.take()),
            _ => word.get_or_insert_default().push(c),
        }
    }
    if let Some(quote) = quote {
        return Err(Error::usage(format!("{place} opens a {quote} that it never closes."))
            .hint("Nothing ran. Put a backslash before it, or give the steps as JSON on stdin."));
    }
    words.extend(word);
    Ok(words)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_form_gives_the_same_steps() {
        for text in [
            r##"[["open", "#a b"], ["wait", 5]]"##,
            "\r\n[\"open\", \"#a b\"]\r\n\r\n[\"wait\", \"5\"]\r\n",
            r#"["open '#a b'", "wait 5"]"#,
            "# a comment\r\n\r\n  open \"#a b\" \r\nwait\t5",
            "open #a\\ b\rwait 5\r",
        ] {
            assert_eq!(read(text).unwrap(), [["open", "#a b"], ["wait", "5"]], "{text}");
        }
        assert_eq!(read(r#"["open", "example.com"]"#).unwrap(), [["open", "example.com"]]);
        assert_eq!(read(r#"["back", "get title"]"#).unwrap(), [vec!["back"], vec!["get", "title"]]);
        assert_eq!(split(r"upload #f C:\dir\a.txt ''", "").unwrap(), ["upload", "#f", r"C:\dir\a.txt", ""]);
    }

    #[test]
    fn bad_input_names_its_place() {
        for (text, place) in [("back\n\nfill a it's", "Line 3"), (r#"[["back"], [{}]]"#, "Step 2"), ("[\n[", "line 2")]
        {
            assert!(read(text).unwrap_err().message.contains(place), "{text}");
        }
    }

    #[test]
    fn json_after_other_text_is_not_run_as_lines() {
        for first in ["```json", "// steps", "# steps"] {
            assert!(read(&format!("{first}\n[[\n\"tab\",\n\"close\"\n]]")).is_err(), "{first}");
        }
    }

    #[test]
    fn quoted_words_come_back_whole() {
        let mut random = fastrand::Rng::with_seed(6);
        let alphabet = ['a', ' ', '"', '\'', '\\', '#', '林', '\t', '$'];
        for _ in 0..2000 {
            let count = random.usize(..4);
            let mut word = || (0..random.usize(..6)).map(|_| alphabet[random.usize(..9)]).collect::<String>();
            let words: Words = (0..count).map(|_| word()).collect();
            let quote = |word: &String| format!("\"{}\" ", word.replace('\\', r"\\").replace('"', "\\\""));
            assert_eq!(split(&words.iter().map(quote).collect::<String>(), "").unwrap(), words);
        }
    }
}
