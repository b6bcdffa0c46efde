//! Which commands are tools, and how each is described.

use rmcp::model::{Tool, ToolAnnotations};
use serde_json::{Value, json};

use crate::command::Effect;
use crate::registry::{self, Entry};
use crate::{nested, schema};

/// Every conversation pays for these schemas, so a test holds them to 12 KiB. `run` reaches all other commands.
const COMMON: &[&str] = &[
    "open",
    "back",
    "snapshot",
    "search",
    "read",
    "screenshot",
    "click",
    "fill",
    "select",
    "check",
    "uncheck",
    "press",
    "hover",
    "scroll",
    "upload",
    "wait",
    "eval",
    "dialog accept",
    "dialog dismiss",
    "tab",
    "tab new",
    "tab close",
    "tab request",
    "handoff",
    "run",
];

pub fn offered(all: bool) -> Vec<&'static Entry> {
    if all {
        nested::offered().chain(["run", "batch"].into_iter().filter_map(registry::find)).collect()
    } else {
        COMMON.iter().copied().filter_map(registry::find).collect()
    }
}

pub fn name(entry: &Entry) -> String {
    entry.spec.name.replace([' ', '-'], "_")
}

pub fn describe(entry: &Entry) -> Tool {
    let mut input = schema::input(entry);
    // What an action changed is what spares a model the next snapshot.
    input["properties"].as_object_mut().map(|properties| properties.shift_remove("quiet"));
    if entry.spec.name.split(' ').next() != Some("tab") {
        input["properties"]["tab"] = json!({ "type": "string" });
    }
    input["properties"]["timeout"] = json!({ "type": "integer" });
    // `wait` only reads, unless it is given JavaScript.
    let effect = if input["properties"].get("fn").is_some() { Effect::Acts } else { entry.spec.effect };
    let Value::Object(input) = input else { unreachable!("arguments are a struct") };
    let hints = match effect {
        Effect::Reads => ToolAnnotations::new().read_only(true),
        // A tab that closes takes unsaved work with it.
        Effect::Navigates => ToolAnnotations::new().read_only(false).destructive(entry.spec.name.ends_with("close")),
        Effect::Acts | Effect::Terminal => ToolAnnotations::new().read_only(false).destructive(true),
    };
    Tool::new(name(entry), description(entry), input).with_annotations(hints)
}

/// The first paragraph of its help. `run` is of no use without its second, which says what a script has.
fn description(entry: &Entry) -> String {
    match entry.parser().get_long_about().filter(|_| entry.spec.name == "run") {
        Some(help) => help.to_string().split("\n\n").take(2).collect::<Vec<_>>().join(" "),
        None => entry.about(),
    }
}
