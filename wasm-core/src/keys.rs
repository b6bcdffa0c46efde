//! The keys of a US keyboard, their names, and the chords that they make.
//!
//! A name is the DOM's, or one that people, xdotool or computer-use models write. Case, `_` and spaces do not count.

use std::sync::LazyLock;

use schemars::JsonSchema;
use serde::Serialize;

use crate::failure::{Code, Failure, quote};

const MAX_CHORD: usize = 6;
const LEFT: u8 = 1;
const RIGHT: u8 = 2;
const NUMPAD: u8 = 3;

#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "KeyboardKey")]
pub struct Key {
    /// As `KeyboardEvent.key`.
    pub key: String,
    pub code: String,
    pub key_code: u8,
    /// What it types.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub text: String,
    /// What it types with Shift.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub shifted: String,
    #[serde(default)]
    pub needs_shift: bool,
    #[serde(default)]
    pub location: u8,
}

impl Key {
    pub fn is_modifier(&self) -> bool {
        MODIFIERS.iter().any(|(name, _)| *name == self.key)
    }
}

const MODIFIERS: [(&str, u8); 4] = [("Shift", 16), ("Control", 17), ("Alt", 18), ("Meta", 91)];

/// The code, the key code, and what it types without Shift and with it.
const PUNCTUATION: [(&str, u8, &str); 12] = [
    ("Space", 32, " "),
    ("Semicolon", 186, ";:"),
    ("Equal", 187, "=+"),
    ("Comma", 188, ",<"),
    ("Minus", 189, "-_"),
    ("Period", 190, ".>"),
    ("Slash", 191, "/?"),
    ("Backquote", 192, "`~"),
    ("BracketLeft", 219, "[{"),
    ("Backslash", 220, "\\|"),
    ("BracketRight", 221, "]}"),
    ("Quote", 222, "'\""),
];

const COMMANDS: [(&str, u8); 20] = [
    ("Backspace", 8),
    ("Tab", 9),
    ("Enter", 13),
    ("Pause", 19),
    ("CapsLock", 20),
    ("Escape", 27),
    ("PageUp", 33),
    ("PageDown", 34),
    ("End", 35),
    ("Home", 36),
    ("ArrowLeft", 37),
    ("ArrowUp", 38),
    ("ArrowRight", 39),
    ("ArrowDown", 40),
    ("PrintScreen", 44),
    ("Insert", 45),
    ("Delete", 46),
    ("ContextMenu", 93),
    ("NumLock", 144),
    ("ScrollLock", 145),
];

/// The end of the code, the key code, and the key.
const NUMPAD_SIGNS: [(&str, u8, &str); 6] = [
    ("Multiply", 106, "*"),
    ("Add", 107, "+"),
    ("Subtract", 109, "-"),
    ("Decimal", 110, "."),
    ("Divide", 111, "/"),
    ("Enter", 13, "Enter"),
];

/// A key, and its other names.
const ALIASES: &[(&str, &str)] = &[
    ("Control", "ctrl controll"),
    ("ControlRight", "controlr"),
    ("Shift", "shiftl"),
    ("ShiftRight", "shiftr"),
    ("Alt", "option altl"),
    ("AltRight", "altr"),
    ("Meta", "cmd command super superl win windows metal"),
    ("MetaRight", "superr metar"),
    ("Enter", "return"),
    ("Escape", "esc"),
    ("Space", "spacebar"),
    ("Delete", "del"),
    ("Insert", "ins"),
    ("PageUp", "prior pgup"),
    ("PageDown", "next pgdn"),
    ("ArrowUp", "up"),
    ("ArrowDown", "down"),
    ("ArrowLeft", "left"),
    ("ArrowRight", "right"),
    ("ContextMenu", "menu"),
    ("=", "equals"),
    ("'", "apostrophe"),
    ("`", "grave"),
    ("+", "plus"),
    ("*", "asterisk"),
    ("_", "underscore"),
    (":", "colon"),
    ("?", "question"),
];

/// Where two keys type one character, the first is the usual one.
static KEYBOARD: LazyLock<Vec<Key>> = LazyLock::new(|| {
    let key = |key: &str, code: String, key_code, location| Key {
        key: key.to_owned(),
        code,
        key_code,
        location,
        text: match key {
            "Enter" => "\r".to_owned(),
            _ if key.len() == 1 => key.to_owned(),
            _ => String::new(),
        },
        ..Key::default()
    };
    let typing = |code: String, key_code, pair: &str| Key {
        shifted: pair[1..].to_owned(),
        ..key(&pair[..1], code, key_code, 0)
    };
    let mut keys = Vec::new();
    for letter in 'A'..='Z' {
        keys.push(typing(format!("Key{letter}"), letter as u8, &format!("{}{letter}", letter.to_ascii_lowercase())));
    }
    for (digit, symbol) in (0..).zip(")!@#$%^&*(".chars()) {
        keys.push(typing(format!("Digit{digit}"), 48 + digit, &format!("{digit}{symbol}")));
    }
    keys.extend(PUNCTUATION.map(|(code, key_code, pair)| typing(code.to_owned(), key_code, pair)));
    keys.extend(COMMANDS.map(|(name, key_code)| key(name, name.to_owned(), key_code, 0)));
    keys.extend((1..=24).map(|number| key(&format!("F{number}"), format!("F{number}"), 111 + number, 0)));
    for (name, key_code) in MODIFIERS {
        keys.push(key(name, format!("{name}Left"), key_code, LEFT));
        keys.push(key(name, format!("{name}Right"), key_code, RIGHT));
    }
    keys.extend((0..10).map(|digit| key(&digit.to_string(), format!("Numpad{digit}"), 96 + digit, NUMPAD)));
    keys.extend(NUMPAD_SIGNS.map(|(name, key_code, sign)| key(sign, format!("Numpad{name}"), key_code, NUMPAD)));
    keys
});

/// The key that types a character. One that a US keyboard lacks has no code, as with an input method.
pub fn for_character(character: &str) -> Key {
    let name = match character {
        "\n" => "Enter",
        "\t" => "Tab",
        other => other,
    };
    let own = || Key { key: character.to_owned(), text: character.to_owned(), ..Key::default() };
    match KEYBOARD.iter().find(|key| key.key == name || key.shifted == name) {
        Some(key) if key.key == name => key.clone(),
        Some(key) => Key { code: key.code.clone(), key_code: key.key_code, needs_shift: true, ..own() },
        None => own(),
    }
}

/// `is_mac` decides what `ControlOrMeta` is.
pub fn named(name: &str, is_mac: bool) -> Result<Key, Failure> {
    if name.chars().count() == 1 && !name.contains(|c: char| c.is_control() && !matches!(c, '\n' | '\t' | '\r')) {
        return Ok(for_character(name));
    }
    let plain = name.to_ascii_lowercase().replace(['_', ' '], "");
    let alias = ALIASES.iter().find(|(_, others)| others.split(' ').any(|other| other == plain));
    let known = match (alias, plain.strip_prefix("kp")) {
        (Some((character, _)), _) if character.len() == 1 => return Ok(for_character(character)),
        (Some((known, _)), _) => (*known).to_owned(),
        (None, Some(on_numpad)) => format!("Numpad{on_numpad}"),
        _ if plain == "controlormeta" => if is_mac { "Meta" } else { "Control" }.to_owned(),
        _ => plain.clone(),
    };
    let key = KEYBOARD.iter().find(|key| names_of(key).any(|name| name.eq_ignore_ascii_case(&known)));
    key.cloned().ok_or_else(|| {
        let hint = nearest(&plain).map_or_else(
            || "Name one key, such as Enter or Control+a. For text, use `keyboard type`.".to_owned(),
            |guess| format!("Did you mean {guess}?"),
        );
        Failure::new(Code::BadUsage, format!("There is no key {}.", quote(name, 40)), hint)
    })
}

/// Reads `Control+Shift+a`, or `Control++`. The last key is pressed while the others are held.
pub fn chord(text: &str, is_mac: bool) -> Result<Vec<Key>, Failure> {
    let mut keys = Vec::new();
    let mut rest = Some(text);
    while let Some(names) = rest {
        if keys.len() == MAX_CHORD {
            return Err(Failure::plain(Code::BadUsage, format!("A chord has at most {MAX_CHORD} keys.")));
        }
        // A plus in a name's first place is the key itself.
        let end = names.match_indices('+').map(|(at, _)| at).find(|&at| at > 0);
        keys.push(named(&names[..end.unwrap_or(names.len())], is_mac)?);
        rest = end.map(|end| &names[end + 1..]);
    }
    // Control+A is how people write the chord of the A key. It does not mean Shift.
    let is_shortcut = keys.iter().any(|key| key.is_modifier() && key.key != "Shift");
    if let Some(last) = keys.last_mut().filter(|last| is_shortcut && last.code.starts_with("Key")) {
        *last = for_character(&last.key.to_ascii_lowercase());
    }
    Ok(keys)
}

fn names_of(key: &Key) -> impl Iterator<Item = &str> {
    [key.key.as_str(), &key.code].into_iter().filter(|name| name.len() > 1)
}

/// The key that `name` most likely is a misspelling of.
fn nearest(name: &str) -> Option<&'static str> {
    let name: String = name.chars().take(40).collect();
    let aliases = ALIASES.iter().flat_map(|(key, others)| others.split(' ').map(move |other| (other, *key)));
    let spellings = KEYBOARD.iter().flat_map(names_of).map(|known| (known, known)).chain(aliases);
    let scored = spellings.map(|(spelling, key)| (strsim::osa_distance(&name, &spelling.to_ascii_lowercase()), key));
    let (distance, key) = scored.min_by_key(|(distance, _)| *distance)?;
    (distance <= (name.len() / 3).min(3)).then_some(key)
}
