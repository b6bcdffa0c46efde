//! The key names of OpenAI's models and of xdotool, as `press` spells them.

use crate::error::{Error, Result};

/// Each key with its other names, in lower case and without underscores.
const NAMES: &[(&str, &str)] = &[
    ("Control", "ctrl controll controlr"),
    ("Shift", "shiftl shiftr"),
    ("Alt", "option altl altr"),
    ("Meta", "cmd command super superl superr win windows metal metar"),
    ("Enter", "return kpenter"),
    ("Escape", "esc"),
    ("Tab", ""),
    ("Space", "spacebar"),
    ("Backspace", ""),
    ("Delete", "del"),
    ("Insert", "ins"),
    ("Home", ""),
    ("End", ""),
    ("PageUp", "prior pgup"),
    ("PageDown", "next pgdn"),
    ("ArrowUp", "up"),
    ("ArrowDown", "down"),
    ("ArrowLeft", "left"),
    ("ArrowRight", "right"),
    ("CapsLock", ""),
    ("ContextMenu", "menu"),
    ("+", "plus kpadd"),
    ("-", "minus kpsubtract"),
    ("*", "asterisk kpmultiply"),
    ("/", "slash kpdivide"),
    (".", "period kpdecimal"),
    (",", "comma"),
    ("=", "equal equals"),
    (";", "semicolon"),
    (":", "colon"),
    ("'", "apostrophe quote"),
    ("`", "grave backquote"),
    ("\\", "backslash"),
    ("[", "bracketleft"),
    ("]", "bracketright"),
    ("?", "question"),
    ("_", "underscore"),
];

pub fn is_modifier(key: &str) -> bool {
    matches!(key, "Control" | "Shift" | "Alt" | "Meta")
}

pub fn unshifted(key: String) -> String {
    if key.len() == 1 { key.to_ascii_lowercase() } else { key }
}

/// The keys of a chord such as `ctrl+shift+t`.
pub fn chord(text: &str) -> Result<Vec<String>> {
    let (rest, plus) = match text.strip_suffix('+') {
        Some(rest) if rest.is_empty() || rest.ends_with('+') => (rest.trim_end_matches('+'), Some("+")),
        _ => (text, None),
    };
    rest.split('+').filter(|_| !rest.is_empty()).chain(plus).map(key).collect()
}

fn key(name: &str) -> Result<String> {
    if name == " " {
        return Ok("Space".to_owned());
    }
    if name.chars().count() == 1 && !name.contains(char::is_control) {
        return Ok(name.to_owned());
    }
    let plain = name.to_lowercase().replace(['_', ' '], "");
    let number = |prefix| plain.strip_prefix(prefix).and_then(|digits: &str| digits.parse::<u8>().ok());
    let is_named = |(key, others): &&(&str, &str)| {
        key.eq_ignore_ascii_case(&plain) || others.split_whitespace().any(|other| other == plain)
    };
    match (NAMES.iter().find(is_named), number("f"), number("kp")) {
        (Some((key, _)), ..) => Ok((*key).to_owned()),
        (_, Some(number @ 1..=12), _) => Ok(format!("F{number}")),
        (.., Some(digit @ 0..=9)) => Ok(digit.to_string()),
        _ => Err(Error::usage(format!("there is no key {name:?}."))),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn both_vendors_names_are_read() {
        for (text, keys) in [
            ("ctrl+shift+Page_Down", "Control Shift PageDown"),
            ("CMD+ARROWLEFT", "Meta ArrowLeft"),
            ("ctrl++", "Control +"),
            ("+", "+"),
            ("KP_0+f5+Return", "0 F5 Enter"),
        ] {
            assert_eq!(super::chord(text).unwrap().join(" "), keys);
        }
        assert!(super::chord("ctrl+").is_err() && super::chord("Hyper").is_err());
    }
}
