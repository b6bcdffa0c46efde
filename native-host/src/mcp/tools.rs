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
    "form",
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

/// What an action changed is what spares a model the next snapshot, and stdin is the protocol's.
const UNLISTED: &[&str] = &["quiet", "stdin"];
/// Always accepted, but worth their bytes only with --all-tools.
const RARE: &[&str] = &["at", "newTab", "modifiers"];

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

pub fn describe(entry: &Entry, all: bool) -> Tool {
    let mut input = schema::input(entry);
    if let Some(properties) = input["properties"].as_object_mut() {
        properties.retain(|name, _| !UNLISTED.contains(&name.as_str()) && (all || !RARE.contains(&name.as_str())));
        // One tool says what a target is, for all that take one.
        let target = properties.get_mut("target").and_then(Value::as_object_mut).filter(|_| entry.spec.name != "click");
        if let Some(target) = target {
            target.retain(|key, text| key != "description" || text != "A ref, CSS, xpath=… or text=…");
        }
    }
    if entry.spec.name.split(' ').next() != Some("tab") {
        input["properties"]["tab"] = json!({ "type": "string" });
    }
    input["properties"]["timeout"] = json!({ "type": "integer" });
    let effect = entry.spec.effect_with(|name| input["properties"].get(name));
    let hints = match effect {
        Effect::Reads => ToolAnnotations::new().read_only(true),
        // A tab that closes takes unsaved work with it.
        Effect::Navigates => ToolAnnotations::new().read_only(false).destructive(entry.spec.name.ends_with("close")),
        Effect::Acts | Effect::Terminal => ToolAnnotations::new().read_only(false).destructive(true),
    };
    Tool::new(name(entry), description(entry), lean(entry.spec.name, input)).with_annotations(hints)
}

/// Leaves out of a common tool's schema what is seldom worth its bytes. The tool still takes it.
fn lean(command: &str, mut input: Value) -> serde_json::Map<String, Value> {
    let unlisted: &[&str] = match command {
        "snapshot" => &["selector", "compact", "timeout"],
        "wait" => &["download"],
        "open" | "click" | "eval" | "handoff" | "run" => &[],
        _ if COMMON.contains(&command) => &["timeout"],
        _ => &[],
    };
    if let Some(properties) = input["properties"].as_object_mut() {
        properties.retain(|name, _| !unlisted.contains(&name.as_str()));
    }
    let Value::Object(input) = input else { unreachable!("arguments are a struct") };
    input
}

/// The first paragraph of its help. `run` is of no use without its second, which says what a script has.
fn description(entry: &Entry) -> String {
    match entry.parser().get_long_about().filter(|_| entry.spec.name == "run") {
        Some(help) => help.to_string().split("\n\n").take(2).collect::<Vec<_>>().join(" "),
        None => entry.about(),
    }
}
