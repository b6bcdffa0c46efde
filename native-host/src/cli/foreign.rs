//! agent-browser's commands that tabwire has no need of, each with what to do here.

use crate::error::Error;

const INSTEAD: &[(&[&str], &str)] = &[
    (&["frame"], "Targets and refs reach into every frame. For one frame alone, use `snapshot TARGET` on its iframe."),
    (&["connect"], "It works in the browser that has its extension: see `status`. For a separate one, use `launch`."),
    (&["window new"], "Use `tab new`: the session's tabs stay in the background."),
    (&["auth"], "The user's browser is signed in already. Otherwise use `handoff`, so that they sign in themselves."),
    (&["confirm", "deny"], "Only the user answers questions, in the extension's panel."),
    (&["clipboard"], "Use `fill` to put text in, and `get text` or `get value` to take it out."),
    (&["pushstate"], "Use `click` on the app's own link, or `open`."),
    (&["addinitscript", "removeinitscript"], "Use `cdp Page.addScriptToEvaluateOnNewDocument`."),
    (&["profiler"], "Use `trace start` and `trace stop`."),
    (&["inspect", "stream", "dashboard"], "The user sees the tab in their own browser. Use `screenshot` or `record`."),
    (&["diff url"], "Save a `snapshot` of one page, open the other, and use `diff snapshot --baseline FILE`."),
    (&["record restart"], "Use `record stop`, then `record start`."),
    (&["a11y"], "Run axe-core over `get cdp-url`."),
    (&["tap", "swipe"], "Use `click`, `scroll` or `drag`."),
    (&["upgrade"], "Get the new binary, then run `install`."),
    (&["plugin", "chat"], "For work of many steps, write a script for `run`."),
];

pub fn advice(words: &[&str]) -> Option<Error> {
    INSTEAD.iter().find_map(|(names, instead)| {
        let name = names.iter().find(|name| words.starts_with(&name.split(' ').collect::<Vec<_>>()))?;
        Some(Error::usage(format!("tabwire has no `{name}`.")).hint(*instead))
    })
}

#[test]
fn each_is_refused_with_its_advice() {
    for (names, instead) in INSTEAD {
        for name in *names {
            let words: Vec<String> = name.split(' ').chain(["main"]).map(str::to_owned).collect();
            assert_eq!(super::parse(&words).err().and_then(|error| error.hint).as_deref(), Some(*instead), "{name}");
        }
    }
}
