//! Targets and key names: what each spelling means, and that no text makes a parser panic.

use serde_json::{Value, json};
use tabwire_core::{Code, keys, target};

fn steps(text: &str) -> Value {
    json!(target::parse(text).unwrap_or_else(|failure| panic!("{text}: {}", failure.message)))
}

fn pattern(text: &str, exact: bool, regex: bool) -> Value {
    json!({ "text": text, "exact": exact, "regex": regex })
}

#[test]
fn each_kind_of_step_is_read() {
    let css = |source| json!({ "engine": "css", "source": source });
    let text = |pattern| json!({ "engine": "text", "pattern": pattern });
    let role = |name, states| json!({ "engine": "role", "role": "tab", "name": name, "states": states });
    for (target, expected) in [
        ("e7", json!([{ "engine": "ref", "number": 7 }])),
        (" @e7 ", json!([{ "engine": "ref", "number": 7 }])),
        ("ref=e7 >> nth=-1", json!([{ "engine": "ref", "number": 7 }, { "engine": "nth", "index": -1 }])),
        ("e+7", json!([css("e+7")])),
        ("a[href=x] >> css=b", json!([css("a[href=x]"), css("b")])),
        ("(//a)[2]", json!([{ "engine": "xpath", "source": "(//a)[2]" }])),
        ("text=Save as", json!([text(pattern("Save as", false, false))])),
        (r#"text="a >> \"b\"""#, json!([text(pattern("a >> \"b\"", true, false))])),
        (r#"text="C:\data"i"#, json!([text(pattern("C:\\data", false, false))])),
        ("text='^a'r", json!([text(pattern("^a", true, true))])),
        (r#"text="a" and "b""#, json!([text(pattern(r#""a" and "b""#, false, false))])),
        ("testid=x", json!([{ "engine": "attribute", "name": "data-testid", "pattern": pattern("x", false, false) }])),
        ("role=tab", json!([role(Value::Null, json!([]))])),
        (
            r#"role=tab[name="a]" s][selected]"#,
            json!([role(pattern("a]", true, false), json!([["selected", "true"]]))]),
        ),
        ("role=tab[ name = a b ][level=2]", json!([role(pattern("a b", false, false), json!([["level", "2"]]))])),
        (
            r#"a >> has-not="b >> i""#,
            json!([css("a"), { "engine": "has", "steps": [css("b"), css("i")], "wanted": false }]),
        ),
    ] {
        assert_eq!(steps(target), expected, "{target}");
    }
}

#[test]
fn a_bad_target_says_what_is_wrong() {
    for (target, code, fault) in [
        (String::new(), Code::BadUsage, "is empty"),
        ("a >> text= ".into(), Code::BadUsage, "is empty"),
        ("a >> e7".into(), Code::BadUsage, "ref after its first step"),
        ("nth=0".into(), Code::BadUsage, "starts with a filter"),
        ("a >> nth=1.5".into(), Code::BadUsage, "whole number"),
        ("a >> visible=yes".into(), Code::BadUsage, "true or false"),
        ("colour=red".into(), Code::BadUsage, "no known kind"),
        ("role=tab[colour=red]".into(), Code::BadUsage, "filter other than"),
        ("role=tab[name=\"a".into(), Code::BadUsage, "filter other than"),
        ("role=[name=a]".into(), Code::BadUsage, "names no role"),
        ("a".repeat(10_001), Code::TooLarge, "10,000 characters"),
        ("a >> ".repeat(32) + "a", Code::TooLarge, "32 steps"),
        ("has=".repeat(2000) + "a", Code::TooLarge, "16 levels"),
    ] {
        let failure = target::parse(&target).unwrap_err();
        assert!(failure.code == code && failure.message.contains(fault), "{target:.40}: {failure:?}");
    }
}

#[test]
fn playwright_selectors_become_steps() {
    for (selector, expected) in [
        ("a.b", "a.b"),
        ("'Save'", "text='Save'"),
        (r"text=/a\d/i", r#"text="a\\d"ri"#),
        (r#"li:has-text("a, b"):visible"#, r#"li >> has-text="a, b"i >> visible=true"#),
        ("ul :visible", "ul * >> visible=true"),
        (":is(a, b):visible", ":is(a, b) >> visible=true"),
    ] {
        assert_eq!(target::from_playwright(selector).unwrap().join(" >> "), expected);
    }
    assert_eq!(target::from_playwright("a, b:visible").unwrap_err().code, Code::Unsupported);
}

#[test]
fn every_vocabulary_names_the_same_keys() {
    for (chord, is_mac, codes) in [
        ("Control+Shift+a", false, "ControlLeft ShiftLeft KeyA"),
        ("ctrl+shift+Page_Down", false, "ControlLeft ShiftLeft PageDown"),
        ("CMD+ARROWLEFT", false, "MetaLeft ArrowLeft"),
        ("ControlOrMeta+z", false, "ControlLeft KeyZ"),
        ("ControlOrMeta+z", true, "MetaLeft KeyZ"),
        ("ctrl++", false, "ControlLeft Equal"),
        ("+", false, "Equal"),
        ("KP_0+f5+Return+KP_Enter+Shift_R", false, "Numpad0 F5 Enter NumpadEnter ShiftRight"),
        (" ", false, "Space"),
    ] {
        let keys: Vec<String> = keys::chord(chord, is_mac).unwrap().into_iter().map(|key| key.code).collect();
        assert_eq!(keys.join(" "), codes, "{chord}");
    }
    let last = |chord| keys::chord(chord, false).unwrap().pop().unwrap();
    assert!(last("Shift+A").needs_shift && last("question").needs_shift);
    assert_eq!(last("Control+A"), last("a"));
    assert_eq!((last("é").code.as_str(), last("é").text.as_str(), last("Enter").text.as_str()), ("", "é", "\r"));
}

#[test]
fn a_bad_key_is_refused_with_a_guess() {
    for chord in ["", "ctrl+", "Hyper", "hello world", "\u{1}", "a+b+c+d+e+f+g"] {
        assert_eq!(keys::chord(chord, false).unwrap_err().code, Code::BadUsage, "{chord}");
    }
    for (name, guess) in [("Entre", "Enter"), ("Escpe", "Escape"), ("Ctlr", "Control")] {
        assert_eq!(keys::named(name, false).unwrap_err().hint.unwrap(), format!("Did you mean {guess}?"));
    }
}

#[test]
fn any_text_survives_quoting_and_none_makes_a_parser_panic() {
    let pieces: Vec<&str> =
        "\"|'|\\| >> |[|]|=|role=|text=|has=|name|e1|+|林|😀| |i|:visible|:has-text(|)|/|\n".split('|').collect();
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..2000 {
        let text: String = (0..random.usize(..9)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        let _ = (target::parse(&text), target::from_playwright(&text), keys::chord(&text, false));
        let read = steps(&format!("text={0} >> role=link[name={0}]", json!(text)));
        assert_eq!((&read[0]["pattern"]["text"], &read[1]["name"]["text"]), (&json!(text), &json!(text)));
    }
}
