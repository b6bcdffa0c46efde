//! Writes the contract for the extension: `contract.js` for run time, and `contract.d.ts` for the type check.
//!
//! Each op and type has a line of its own, in alphabetical order, so that two changes seldom conflict.

use std::collections::BTreeMap;

use schemars::{JsonSchema, SchemaGenerator};
use serde_json::{Value, json};
use tabwire_core::{Answer, FrameInfo, Request, Watch, flag, keys, target};

use super::{Access, Declaration};
use crate::error::Code;
use crate::protocol::{Scope, VERSION};
use crate::registry;
use crate::typescript::type_of;

const NOTICE: &str = "// @generated from the Rust source by `cargo xtask docs`. Do not edit.\n";

/// Every op by name, with the commands that use it. The plainest is first: the one with the fewest other ops.
fn ops() -> BTreeMap<&'static str, (Declaration, Vec<&'static str>)> {
    let mut entries: Vec<_> = registry::entries().collect();
    entries.sort_by_key(|entry| entry.ops.len());
    let mut ops = BTreeMap::new();
    for entry in entries {
        for op in entry.ops {
            ops.entry(op.name).or_insert((*op, Vec::new())).1.push(entry.spec.name);
        }
    }
    ops
}

pub fn constants() -> String {
    let line = |(op, commands): (Declaration, _)| {
        let scripts = if op.scripts { " scripts: true," } else { "" };
        format!("  {}: {{ access: {},{scripts} commands: {} }},\n", op.name, json!(op.access), json!(commands))
    };
    let ops: String = ops().into_values().map(line).collect();
    format!("{NOTICE}\nexport const PROTOCOL = {VERSION};\n\nexport const OPS = {{\n{ops}}};\n")
}

/// The collector runs in the page, where it can import only from its own folder.
pub fn collector_flags() -> String {
    let flags: String = flag::COLLECTED.iter().map(|(name, bit)| format!("  {name}: {bit},\n")).collect();
    let about = "/** Bits of an element's record. `wasm-core/src/flag.rs` explains them. */";
    format!("{NOTICE}\n{about}\nexport const Flag = {{\n{flags}}};\n")
}

pub fn types() -> String {
    let mut generator = SchemaGenerator::default();
    let ops: String = ops().into_values().map(|(op, _)| op_line(&op, &mut generator)).collect();
    let (requests, answers) = (variants::<Request>(&mut generator), variants::<Answer>(&mut generator));
    for name in [
        name::<Access>,
        name::<Code>,
        name::<Scope>,
        name::<FrameInfo>,
        name::<Watch>,
        name::<target::Step>,
        name::<keys::Key>,
    ] {
        name(&mut generator);
    }
    let named: BTreeMap<_, _> = generator.definitions().iter().collect();
    let named: String = named.iter().map(|(name, it)| format!("export type {name} = {};\n", type_of(it))).collect();
    format!(
        "{NOTICE}
export const PROTOCOL: number;

/** Each op's access, and the commands that use it, the plainest first. */
export const OPS: Record<keyof Ops, {{ access: Access; scripts?: true; commands: string[] }}>;

export interface Ops {{
{ops}}}

/** What wasm-core can be asked about a page. A request has one of these fields. */
export interface CoreRequests {{
{requests}}}

export interface CoreAnswers {{
{answers}}}

{named}"
    )
}

/// Has the generator define a type under its name.
fn name<T: JsonSchema>(generator: &mut SchemaGenerator) {
    generator.subschema_for::<T>();
}

/// An enum's variants as the fields of an interface.
fn variants<T: JsonSchema>(generator: &mut SchemaGenerator) -> String {
    let schema = T::json_schema(generator).to_value();
    let variants = schema["oneOf"].as_array().into_iter().flatten();
    let fields = variants.filter_map(|variant| variant["properties"].as_object()).flatten();
    fields.map(|(name, content)| format!("  {name}: {};\n", type_of(content))).collect()
}

fn op_line(op: &Declaration, generator: &mut SchemaGenerator) -> String {
    let mut params = (op.params)(generator).to_value();
    let fields = params.get_mut("properties").and_then(Value::as_object_mut);
    fields.into_iter().flat_map(|fields| fields.values_mut()).for_each(drop_null);
    let [result, event] = [op.result, op.event].map(|schema| type_of(schema(generator).as_value()));
    let result = if result == "null" { "void" } else { &result };
    format!("  {}: {{ params: {}; result: {result}; event: {event} }};\n", op.name, type_of(&params))
}

/// A parameter is left out, and never null.
fn drop_null(field: &mut Value) {
    for key in ["type", "enum", "anyOf"] {
        if let Some(Value::Array(choices)) = field.get_mut(key) {
            choices.retain(|choice| !(choice.is_null() || choice == "null" || choice["type"] == "null"));
        }
    }
}

#[cfg(test)]
mod tests {
    use schemars::generate::SchemaSettings;

    use super::*;

    #[test]
    fn a_result_that_is_an_object_requires_a_field() {
        // Chrome's own answers and a storage's items may be empty, and the end of a session says nothing.
        let may_be_empty = ["cdp", "storageRead", "cdpAwaitEnd"];
        for (op, _) in ops().into_values().filter(|(op, _)| !may_be_empty.contains(&op.name)) {
            let mut generator = SchemaSettings::default().with(|it| it.inline_subschemas = true).into_generator();
            let result = (op.result)(&mut generator).to_value();
            let choices = result["oneOf"].as_array().map_or(std::slice::from_ref(&result), Vec::as_slice);
            let requires = |choice: &serde_json::Value| choice.get("required").is_some();
            let is_strict = requires(&result) || choices.iter().all(requires);
            assert!(result["type"] != "object" || is_strict, "{} accepts {{}}", op.name);
        }
    }

    #[test]
    fn a_name_stands_for_one_op() {
        let (ops, mut generator) = (ops(), SchemaGenerator::default());
        for op in registry::entries().flat_map(|entry| entry.ops) {
            let first = &ops[op.name].0;
            assert_eq!((op.access, op_line(op, &mut generator)), (first.access, op_line(first, &mut generator)));
        }
    }
}
