//! JSON schemas as TypeScript types, for scripts and for the extension.

use serde_json::{Value, json};

pub fn type_of(schema: &Value) -> String {
    let joined = |choices: &[Value], each: &dyn Fn(&Value) -> String, separator: &str| {
        let types: Vec<String> = choices.iter().map(each).collect();
        if types.is_empty() { "never".to_owned() } else { types.join(separator) }
    };
    if schema == false || schema.get("not").is_some() {
        return "never".to_owned();
    }
    if let Some(word) = schema.get("const") {
        return word.to_string();
    }
    if let Some(words) = schema["enum"].as_array() {
        return joined(words, &Value::to_string, " | ");
    }
    let referred = schema["$ref"].as_str().and_then(|path| path.rsplit('/').next()).map(str::to_owned);
    let choices = schema["anyOf"].as_array().or(schema["oneOf"].as_array());
    if let Some(rest) = referred.or(choices.map(|choices| joined(choices, &type_of, " | "))) {
        // Fields beside the rest come from a flattened enum, or are an enum's tag.
        return if schema.get("properties").is_some() {
            format!("{} & ({rest})", object_of(schema, &[]))
        } else {
            rest
        };
    }
    let named = |name: &Value| match (name.as_str(), schema["prefixItems"].as_array()) {
        (Some("integer"), _) => "number".to_owned(),
        (Some("array"), Some(items)) => format!("[{}]", joined(items, &type_of, ", ")),
        (Some("array"), None) => format!("Array<{}>", type_of(&schema["items"])),
        (Some("object"), _) => match (schema.get("properties"), schema.get("additionalProperties")) {
            (None, Some(values)) if values != false => format!("Record<string, {}>", type_of(values)),
            _ => object_of(schema, &[]),
        },
        (Some(name), _) => name.to_owned(),
        (None, _) => "any".to_owned(),
    };
    schema["type"].as_array().map_or_else(|| named(&schema["type"]), |names| joined(names, &named, " | "))
}

pub fn object_of(schema: &Value, without: &[&str]) -> String {
    let properties = schema["properties"].as_object().into_iter().flatten();
    let fields = properties.filter(|(name, _)| !without.contains(&name.as_str())).map(|(name, field)| {
        let is_required = schema["required"].as_array().is_some_and(|required| required.contains(&json!(name)));
        let key = if name.chars().all(char::is_alphanumeric) { name.clone() } else { json!(name).to_string() };
        format!("{key}{}: {}", if is_required { "" } else { "?" }, type_of(field))
    });
    format!("{{ {} }}", fields.collect::<Vec<_>>().join("; ")).replace("{  }", "{}")
}
