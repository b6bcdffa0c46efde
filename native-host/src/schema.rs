//! The registry's JSON schemas in a plain form: no references, no nulls for "left out", nothing a model has no use for.

use serde_json::{Map, Value, json};

use crate::registry::Entry;
use crate::text::one_line;

/// Ends a type that contains itself.
const MAX_DEPTH: usize = 12;

pub fn input(entry: &Entry) -> Value {
    let root = (entry.input_schema)().to_value();
    let plain = Simplifier { root: &root, keeps_null: false }.plain(&root, 0);
    let mut input = json!({ "type": "object", "properties": plain.get("properties").unwrap_or(&json!({})) });
    if let Some(required) = plain.get("required") {
        input["required"] = required.clone();
    }
    input
}

pub fn output(entry: &Entry) -> Value {
    let root = (entry.output_schema)().to_value();
    Value::Object(Simplifier { root: &root, keeps_null: true }.plain(&root, 0))
}

struct Simplifier<'a> {
    root: &'a Value,
    keeps_null: bool,
}

impl Simplifier<'_> {
    fn plain(&self, schema: &Value, depth: usize) -> Map<String, Value> {
        let mut plain = Map::new();
        let Some(schema) = schema.as_object().filter(|_| depth < MAX_DEPTH) else { return plain };
        let inner = |schema: &Value| self.plain(schema, depth + 1);
        let reference = schema.get("$ref").and_then(Value::as_str).and_then(|path| self.root.pointer(path.get(1..)?));
        if let Some(referred) = reference {
            plain = inner(referred);
        }
        for (key, value) in schema {
            let kept = match (key.as_str(), value) {
                ("description", Value::String(text)) => one_line(text).into(),
                ("type", Value::Array(types)) if !self.keeps_null => {
                    let types: Vec<&Value> = types.iter().filter(|name| *name != "null").collect();
                    if let [only] = types[..] { only.clone() } else { json!(types) }
                }
                ("enum", Value::Array(words)) if !self.keeps_null => {
                    words.iter().filter(|word| !word.is_null()).cloned().collect()
                }
                ("required", Value::Array(names)) => {
                    let is_shown =
                        |name: &&Value| schema["properties"][name.as_str().unwrap_or_default()]["writeOnly"] != true;
                    names.iter().filter(is_shown).cloned().collect()
                }
                ("type" | "enum", _) => value.clone(),
                ("const", _) => {
                    plain.insert("enum".into(), json!([value]));
                    continue;
                }
                ("items" | "additionalProperties", _) if value != false => inner(value).into(),
                ("properties", Value::Object(properties)) => {
                    // What only the extension's reply has is no part of the output.
                    let shown = properties.iter().filter(|(_, schema)| schema["writeOnly"] != true);
                    shown.map(|(name, schema)| (name.clone(), Value::Object(inner(schema)))).collect()
                }
                ("anyOf" | "oneOf", Value::Array(choices)) => {
                    let choices = choices.iter().filter(|choice| self.keeps_null || choice["type"] != "null");
                    for (key, value) in union(choices.map(inner).collect()) {
                        plain.entry(key).or_insert(value);
                    }
                    continue;
                }
                _ => continue,
            };
            plain.insert(key.clone(), kept);
        }
        plain
    }
}

fn union(mut choices: Vec<Map<String, Value>>) -> Map<String, Value> {
    if choices.len() == 1 {
        return choices.remove(0);
    }
    let words: Option<Vec<_>> = choices.iter().map(|choice| choice.get("enum")?.as_array().cloned()).collect();
    match words {
        Some(words) => Map::from_iter([("type".into(), "string".into()), ("enum".into(), words.concat().into())]),
        None => Map::from_iter([("anyOf".into(), json!(choices))]),
    }
}
