//! Any records make a page that answers every request, within its budget and with nothing that a terminal acts on.

use serde_json::{Value, json};
use tabwire_core::{FrameInfo, Key, Page, Refs, answer};

const BUDGET: usize = 400;

/// A caret parts an earlier reading from a later one.
pub fn check(input: &str) {
    let (before, after) = input.split_once('^').unwrap_or((input, input));
    let (before, after) = (Page::parse(frames(), &records(before)), records(after));
    let after = before.next(frames(), &after).unwrap_or_else(|| Page::parse(frames(), &after));
    let mut refs = Refs::starting_at(1);
    let mut ask = |page: &Page, request: Value| {
        let reply = answer(page, Some(&before), &mut refs, serde_json::from_value(request).unwrap()).ok()?;
        Some(serde_json::from_str::<Value>(&reply).unwrap())
    };
    let style = json!({ "interactive": input.len() % 3 == 1, "urls": input.len() % 2 == 1, "listRefs": true });
    let full = ask(&before, json!({ "snapshot": style })).unwrap();
    let small = ask(&before, json!({ "snapshot": { "budget": BUDGET, "listRefs": true } })).unwrap();
    let saved = printable(&full["snapshot"]);
    assert!(printable(&small["snapshot"]).len() <= BUDGET);
    // The collector never gives two elements one number, but an `I` record can.
    let may_repeat_numbers = input.contains('I');
    for number in numbers(&full) {
        assert!(ask(&before, json!({ "resolve": number })).is_some() || may_repeat_numbers, "e{number} of\n{saved}");
        ask(&after, json!({ "resolve": number }));
    }

    let later = ask(&after, json!({ "snapshot": { "budget": BUDGET } })).unwrap();
    assert!(printable(&later["snapshot"]).len() <= BUDGET);
    for fold in numbers(&small).take(4) {
        let part = ask(&after, json!({ "snapshot": { "budget": BUDGET, "fold": fold } }));
        assert!(part.is_none_or(|part| printable(&part["snapshot"]).len() <= BUDGET));
    }

    for saved in [None, Some(saved), Some(input)] {
        let diff = ask(&after, json!({ "diff": { "saved": saved, "style": {}, "limit": BUDGET } })).unwrap();
        for line in diff["lines"].as_array().unwrap() {
            printable(line);
        }
    }
    printable(&ask(&after, json!({ "search": { "text": "a", "budget": BUDGET } })).unwrap()["matches"]);
    printable(&ask(&after, json!({ "read": { "outline": input.len() % 4 == 1 } })).unwrap()["markdown"]);
    let account = json!({ "limit": BUDGET, "target": Key { doc: 1, id: 3 }, "valueIsTold": true });
    for line in ask(&after, json!({ "account": account })).unwrap()["lines"].as_array().unwrap() {
        printable(line);
    }
    ask(&after, json!({ "similar": { "words": "a" } }));
    ask(&after, json!({ "controls": {} }));
    ask(&after, json!({ "query": { "step": { "engine": "text", "pattern": { "text": "a", "exact": false } } } }));
    for key in (1..5).map(|id| Key { doc: 1, id }) {
        for request in [json!({ "table": key }), json!({ "accessible": key }), json!({ "describe": [key] })] {
            ask(&after, request);
        }
    }
}

/// A semicolon stands for the separator, so that a finding can be read.
fn records(text: &str) -> String {
    text.replace(';', "\u{7f}")
}

/// Element 2 may show a second frame.
fn frames() -> Vec<FrameInfo> {
    let frame = |doc, owner| FrameInfo { doc, owner, ..FrameInfo::default() };
    vec![frame(1, None), frame(2, Some(Key { doc: 1, id: 2 }))]
}

fn numbers(snapshot: &Value) -> impl Iterator<Item = u64> {
    snapshot["refs"].as_object().into_iter().flat_map(|refs| refs.keys()).map(|name| name[1..].parse().unwrap())
}

fn printable(text: &Value) -> &str {
    let text = text.as_str().unwrap_or_default();
    assert!(!text.contains(|c: char| c.is_control() && c != '\n' && c != '\t' || c == '\u{202e}'), "{text:?}");
    text
}
