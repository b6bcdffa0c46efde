//! The registry as a script sees it: functions, their parameters, their types and their help.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::{Value, json};

use crate::registry::{self, Entry};
use crate::typescript::{object_of, type_of};
use crate::{nested, schema, text};

#[derive(rust_embed::Embed)]
#[folder = "src/script/js"]
struct Sources;

pub fn source(name: &str) -> String {
    String::from_utf8_lossy(&Sources::get(name).expect("the file is embedded").data).into_owned()
}

/// Every spelling of every command that a script may run.
pub fn names() -> Vec<&'static str> {
    registry::entries().filter(|entry| nested::check_offered(entry).is_ok()).flat_map(Entry::names).collect()
}

/// An argument that the command line takes by its place, as its function does too.
#[derive(Serialize)]
struct Parameter {
    name: String,
    schema: Value,
    required: bool,
}

fn parameters(entry: &Entry, input: &Value) -> Vec<Parameter> {
    let parser = entry.parser();
    let parameter = |argument: &clap::Arg| {
        let id = argument.get_id().as_str();
        let name = [id.to_owned(), camel_case(id)].into_iter().find(|name| input["properties"].get(name).is_some())?;
        Some(Parameter { schema: input["properties"][&name].clone(), required: argument.is_required_set(), name })
    };
    parser.get_positionals().filter_map(parameter).collect()
}

pub fn parameters_json(name: &str) -> String {
    json!(registry::find(name).map(|entry| parameters(entry, &schema::input(entry)))).to_string()
}

fn camel_case(word: &str) -> String {
    let mut parts = word.split(['-', '_']);
    let first = parts.next().unwrap_or_default().to_owned();
    parts.filter(|part| !part.is_empty()).fold(first, |name, part| name + &part[..1].to_uppercase() + &part[1..])
}

fn function_name(entry: &Entry) -> String {
    entry.spec.name.split(' ').map(camel_case).collect::<Vec<_>>().join(".")
}

/// Its call signatures: with arguments by place, then with all of them by name.
fn signatures(entry: &Entry, data: &str) -> Vec<String> {
    let input = schema::input(entry);
    let placed = parameters(entry, &input);
    let result = format!("Promise<{data}>");
    let list: String = (placed.iter())
        .map(|Parameter { name, schema, required }| {
            let loose = |schema: &Value| match type_of(schema) {
                word if word == "string" => "string | number".to_owned(),
                other => other,
            };
            let kind = match schema.get("items") {
                Some(items) => format!("{} | {}", loose(items), loose(schema)),
                None => loose(schema),
            };
            format!("{name}{}: {kind}, ", if *required { "" } else { "?" })
        })
        .collect();
    let names: Vec<&str> = placed.iter().map(|parameter| parameter.name.as_str()).collect();
    let mut signatures = vec![format!("({list}options?: {} & Where): {result}", object_of(&input, &names))];
    if !placed.is_empty() {
        signatures.push(format!("(named: {} & Where): {result}", object_of(&input, &[])));
    }
    signatures
}

#[derive(Default)]
struct Namespace {
    entry: Option<&'static Entry>,
    members: BTreeMap<String, Namespace>,
}

impl Namespace {
    /// Adds the types of the commands' data to `data_types`, each once.
    fn body(&self, indent: &str, data_types: &mut Vec<(String, String)>) -> String {
        let mut body = String::new();
        if let Some(entry) = self.entry {
            let about = entry.about().replace("*/", "*\\/");
            let data = type_of(&schema::output(entry));
            let known = data_types.iter().position(|(_, known)| *known == data).unwrap_or_else(|| {
                data_types.push((camel_case(&format!("-{}-result", entry.spec.name.replace(' ', "-"))), data));
                data_types.len() - 1
            });
            body.extend(
                signatures(entry, &data_types[known].0)
                    .iter()
                    .map(|call| format!("{indent}/** {about} */\n{indent}{call};\n")),
            );
        }
        for (name, member) in &self.members {
            body += &format!("{indent}{name}: {{\n{}{indent}}};\n", member.body(&format!("{indent}  "), data_types));
        }
        body
    }
}

/// The text of `run --types`.
pub fn declarations() -> String {
    let mut root = Namespace::default();
    for entry in nested::offered() {
        let words = entry.spec.name.split(' ').map(camel_case);
        words.fold(&mut root, |parent, word| parent.members.entry(word).or_default()).entry = Some(entry);
    }
    let (api, globals) = (source("api.d.ts"), source("globals.d.ts"));
    let mut data_types = Vec::new();
    let body = root.body("  ", &mut data_types);
    let aliases: String = data_types.iter().map(|(name, data)| format!("type {name} = {data};\n")).collect();
    format!("{api}\n{globals}\ndeclare const tabwire: {{\n{body}}};\n\n{aliases}")
}

/// The text of `help(topic)`.
pub fn help(topic: &str) -> String {
    let topic = topic.trim_start_matches("tabwire.").replace(' ', ".");
    if topic.is_empty() {
        let functions: Vec<String> = nested::offered().map(function_name).collect();
        return format!("{}\ntabwire.: {}\n", source("help.txt"), functions.join(" "));
    }
    let api = source("api.d.ts");
    let interfaces: &[&str] = match topic.as_str() {
        "page" => &["Finder", "Page"],
        "locator" => &["Finder", "Locator"],
        "context" => &["BrowserContext"],
        "route" => &["Route", "RoutedRequest"],
        "fetch" => &["Fetched"],
        _ => &[],
    };
    let is_wanted = |block: &&str| interfaces.iter().any(|name| block.contains(&format!("interface {name} ")));
    let mut help: String = api.split_inclusive("\n\n").filter(is_wanted).collect();
    for entry in
        nested::offered().filter(|entry| format!("{}.", function_name(entry)).starts_with(&format!("{topic}.")))
    {
        let data = type_of(&schema::output(entry));
        help += &format!("tabwire.{}{}\n  {}\n", function_name(entry), signatures(entry, &data)[0], entry.about());
        for (name, argument) in schema::input(entry)["properties"].as_object().into_iter().flatten() {
            help += &format!("  {name}: {}\n", argument["description"].as_str().unwrap_or_default());
        }
    }
    if help.is_empty() {
        let functions: Vec<String> = nested::offered().map(function_name).collect();
        let guess = text::nearest(&topic, functions.iter().map(String::as_str).chain(["page", "locator"]));
        help = format!(
            "There is no topic {topic:?}. Try help({}).\n",
            guess.map(|g| format!("{g:?}")).unwrap_or_default()
        );
    }
    help
}
