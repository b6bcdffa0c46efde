//! Cleans page text, and escapes whatever in it could pass for our own syntax.

/// Stands for a backslash of ours until a line is printed, so that search can see through it.
pub const ESCAPE: char = '\u{4}';

/// What a ref's number follows, where it is not `ref=e`.
const REF_STARTS: [&str; 3] = ["](e", "snapshot e", "@e"];

/// Characters that draw nothing or reorder what is around them, and the glyphs of icon fonts.
fn is_unprintable(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{ad}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}'
            | '\u{2060}'..='\u{2069}' | '\u{feff}' | '\u{e000}'..='\u{f8ff}' | '\u{e0000}'..)
}

pub fn push_space(out: &mut String) {
    if !out.is_empty() && !out.ends_with(' ') {
        out.push(' ');
    }
}

/// Appends text with its white space collapsed and nothing that a terminal would act on.
pub fn push_words(out: &mut String, text: &str) {
    push_with(out, text, b"", false);
}

/// Like [`push_words`], and escapes refs and the characters in `special`.
pub fn push_escaped(out: &mut String, text: &str, special: &[u8]) {
    push_with(out, text, special, true);
}

fn push_with(out: &mut String, text: &str, special: &[u8], guard_refs: bool) {
    let bytes = text.as_bytes();
    let mut at = 0;
    while at < bytes.len() {
        // Most text is runs of letters with single spaces, which are copied whole.
        let start = at;
        while at < bytes.len()
            && (bytes[at].is_ascii_alphabetic() || bytes[at] == b' ' && at > start && bytes[at - 1] != b' ')
        {
            at += 1;
        }
        out.push_str(&text[start..at]);
        let Some(c) = text[at..].chars().next() else { break };
        at += c.len_utf8();
        if c.is_whitespace() {
            push_space(out);
        } else if !is_unprintable(c) {
            // Looking at `out` also catches a ref that is spelled across several nodes.
            let completes_ref = c == '=' && out.ends_with("ref")
                || c.is_ascii_digit() && out.ends_with('e') && REF_STARTS.iter().any(|start| out.ends_with(start));
            if guard_refs && completes_ref || c.is_ascii() && special.contains(&(c as u8)) {
                out.push(ESCAPE);
            }
            out.push(c);
        }
    }
}

pub fn push_quoted(out: &mut String, text: &str) {
    out.push('"');
    push_escaped(out, text, b"\"\\|");
    out.push('"');
}

/// Quoted text for a message, which is not printed as a line of a snapshot.
pub fn quoted(text: &str) -> String {
    let mut out = String::new();
    push_quoted(&mut out, text);
    out.replace(ESCAPE, "\\")
}

pub fn trimmed(mut text: String) -> String {
    text.truncate(text.trim_end_matches(' ').len());
    text
}

pub fn words(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    push_words(&mut out, text);
    trimmed(out)
}

/// Keeps line breaks and indentation, and drops the rest of what is unprintable.
pub fn preformatted(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|&c| matches!(c, '\n' | '\t') || !is_unprintable(c))
}

/// At most `limit` bytes of `text`, then an ellipsis if there was more.
pub fn clip(text: &str, limit: usize) -> String {
    if text.len() <= limit {
        return text.to_owned();
    }
    format!("{}…", text[..text.floor_char_boundary(limit)].trim_end())
}

pub fn has_words(text: &str) -> bool {
    text.chars().any(char::is_alphanumeric)
}

/// Whether `whole` already says `part`, in any case.
pub fn says(whole: &str, part: &str) -> bool {
    whole == part || whole.to_lowercase().contains(&part.to_lowercase())
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// With commas between its thousands.
pub fn grouped(number: usize) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// FNV-1a, which is enough to tell whether text has changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Digest(pub u64);

impl Digest {
    pub const EMPTY: Digest = Digest(0xcbf2_9ce4_8422_2325);

    pub fn with(self, text: &str) -> Digest {
        let step = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        Digest(step(text.bytes().fold(self.0, step), 0xff))
    }
}
