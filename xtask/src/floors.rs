//! Checks the extension's floors: who may import whom, and who may touch Chrome.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use crate::{Result, shell};

/// Lowest first. `page/` runs inside pages, so the worker names only its types.
const FLOORS: [&[&str]; 8] = [
    &["generated", "_locales"],
    &["base", "page"],
    &["policy"],
    &["browser"],
    &["gate"],
    &["features"],
    &["ops"],
    &["link", "ui", ""],
];

/// What the code of a floor may not name.
const FORBIDDEN: [(&str, &[&str]); 2] = [
    ("policy", &["chrome."]),
    ("features", &["chrome.tabs", "chrome.scripting", "chrome.windows", "chrome.cookies", "chrome.declarative"]),
];

type Imports = BTreeMap<String, BTreeSet<String>>;

pub fn check() -> Result {
    let folder = shell::root().join("extension");
    let mut sources = BTreeMap::new();
    for name in shell::files_under(&folder)?.into_iter().filter(|name| name.ends_with(".js")) {
        sources.insert(name.clone(), fs::read_to_string(folder.join(name))?);
    }
    sources.retain(|name, _| floor_of(name) != "generated");
    let faults = faults_in(&sources);
    if faults.is_empty() { Ok(()) } else { Err(format!("\n{}", faults.join("\n")).into()) }
}

fn faults_in(sources: &BTreeMap<String, String>) -> Vec<String> {
    let files: Imports = sources.iter().map(|(name, source)| (name.clone(), imports_of(name, source))).collect();
    let mut folders = Imports::new();
    let mut faults = Vec::new();
    for (name, imports) in &files {
        faults.extend(faults_in_code(name, &sources[name]).into_iter().map(|fault| format!("{name} {fault}")));
        for import in imports {
            faults.extend((!may_import(name, import)).then(|| format!("{name} may not import {import}")));
            if area_of(name) != area_of(import) {
                folders.entry(area_of(name).to_owned()).or_default().insert(area_of(import).to_owned());
            }
        }
    }
    let circles = [&files, &folders].into_iter().filter_map(circle_in);
    faults.extend(circles.map(|circle| format!("a circle of imports: {}", circle.join(" → "))));
    faults
}

fn floor_of(name: &str) -> &str {
    name.split_once('/').map_or("", |(floor, _)| floor)
}

/// Each feature counts by itself. The other floors' subfolders are parts of one whole.
fn area_of(name: &str) -> &str {
    if floor_of(name) == "features" { name.rsplit_once('/').map_or(name, |(folder, _)| folder) } else { floor_of(name) }
}

fn may_import(name: &str, import: &str) -> bool {
    let height = |name| FLOORS.iter().position(|floors| floors.contains(&floor_of(name)));
    let is_past_the_gate = matches!(floor_of(import), "browser" | "gate") && import != "gate/index.js";
    let is_feature = matches!(floor_of(name), "features" | "ops");
    height(import).is_some() && height(import) <= height(name) && !(is_feature && is_past_the_gate)
}

/// The files that a module imports, for their code or for their types.
fn imports_of(name: &str, source: &str) -> BTreeSet<String> {
    let starts = ["from '.", "import '.", "import('."].into_iter();
    let paths = starts.flat_map(|start| source.match_indices(start).map(|(at, start)| &source[at + start.len() - 1..]));
    let resolve = |path: &str| {
        let mut parts: Vec<&str> = name.split('/').collect();
        parts.pop();
        for part in path.split('/').filter(|part| *part != ".") {
            if part == ".." { parts.truncate(parts.len().saturating_sub(1)) } else { parts.push(part) }
        }
        parts.join("/")
    };
    let paths = paths.filter_map(|rest| rest.split('\'').next());
    paths.map(resolve).filter(|import| !import.contains("NAME") && import != name).collect()
}

fn faults_in_code(name: &str, source: &str) -> Vec<String> {
    let floor = floor_of(name);
    let code: Vec<&str> = source.lines().filter(|line| !line.trim_start().starts_with(['/', '*'])).collect();
    let mut forbidden = FORBIDDEN.iter().find(|(each, _)| *each == floor).map_or(vec![], |(_, names)| names.to_vec());
    forbidden.extend((floor != "browser").then_some("chrome.debugger"));
    let named = forbidden.into_iter().filter(|word| code.iter().any(|line| line.contains(word)));
    let mut faults: Vec<String> = named.map(|word| format!("may not name {word}")).collect();

    let is_entry = matches!(floor, "" | "page") || (floor == "ui" && !name.starts_with("ui/worker/"));
    let declares =
        ["import {", "import *", "import init", "export ", "const ", "let ", "function", "async function", "class "];
    let runs =
        |line: &&&str| line.starts_with(char::is_alphabetic) && !declares.iter().any(|word| line.starts_with(word));
    if let Some(line) = code.iter().find(runs).filter(|_| !is_entry) {
        faults.push(format!("runs `{line}` as it loads; call that from its floor's start.js"));
    }
    faults
}

fn circle_in(imports: &Imports) -> Option<Vec<&str>> {
    fn visit<'a>(imports: &'a Imports, name: &'a str, way: &mut Vec<&'a str>, clear: &mut BTreeSet<&'a str>) -> bool {
        if let Some(start) = way.iter().position(|each| *each == name) {
            way.drain(..start);
            way.push(name);
            return true;
        }
        if !clear.insert(name) {
            return false;
        }
        way.push(name);
        let is_found = imports.get(name).into_iter().flatten().any(|next| visit(imports, next, way, clear));
        if !is_found {
            way.pop();
        }
        is_found
    }
    let (mut way, mut clear) = (Vec::new(), BTreeSet::new());
    imports.keys().any(|name| visit(imports, name, &mut way, &mut clear)).then_some(way)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn faults(files: &[(&str, &str)]) -> String {
        faults_in(&files.iter().map(|(name, source)| (name.to_string(), source.to_string())).collect()).join("; ")
    }

    #[test]
    fn each_rule_is_enforced() {
        assert_eq!(faults(&[("features/a/x.js", "import { y } from '../../gate/index.js';")]), "");
        let cases = [
            ("gate/x.js", "import { y } from '../features/a/y.js';", "may not import features/a/y.js"),
            ("base/x.js", "/** @import { Y } from '../gate/y.js' */", "may not import gate/y.js"),
            ("features/a/x.js", "import { y } from '../../browser/y.js';", "may not import browser/y.js"),
            ("features/a/x.js", "import { y } from '../../gate/y.js';", "may not import gate/y.js"),
            ("gate/x.js", "const x = chrome.debugger;", "may not name chrome.debugger"),
            ("features/a/x.js", "const x = chrome.scripting;", "may not name chrome.scripting"),
            ("gate/x.js", "tabJoined.on(guard);", "as it loads"),
            ("gate/x.js", "import './guard.js';", "as it loads"),
        ];
        for (name, source, fault) in cases {
            assert!(faults(&[(name, source)]).contains(fault), "{source}");
        }
    }

    #[test]
    fn circles_are_found_between_files_and_between_features() {
        let files = [("gate/a.js", "import { b } from './b.js';"), ("gate/b.js", "import { a } from './a.js';")];
        assert_eq!(faults(&files), "a circle of imports: gate/a.js → gate/b.js → gate/a.js");
        let folders = [
            ("features/a/x.js", "import { y } from '../b/y.js';"),
            ("features/b/z.js", "import { w } from '../a/w.js';"),
        ];
        assert_eq!(faults(&folders), "a circle of imports: features/a → features/b → features/a");
    }
}
