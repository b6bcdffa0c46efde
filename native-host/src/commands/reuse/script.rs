//! Recorded steps as the text of a script for `run`.

use serde_json::{Map, Value, json};

use super::arguments::{Arguments, expression, is_identifier, literal};
use super::checks::Checks;
use super::recording::{Finder, LastingLocator, RecordedStep};
use crate::error::{Code, Error, Result};

/// The ops whose function in a script has another name.
const FUNCTIONS: &[(&str, &str)] = &[
    ("dialogAccept", "dialog.accept"),
    ("dialogDismiss", "dialog.dismiss"),
    ("insertText", "keyboard.inserttext"),
    ("keyboardType", "keyboard.type"),
    ("mouseClick", "mouse.click"),
    ("mouseDown", "mouse.down"),
    ("mouseMove", "mouse.move"),
    ("mouseUp", "mouse.up"),
    ("mouseWheel", "mouse.wheel"),
    ("scrollIntoView", "scrollintoview"),
    ("webmcpInvoke", "webmcp.invoke"),
];
/// The parameters that name an element.
const TARGETS: &[&str] = &["target", "from", "to", "submit", "selector"];
/// Those that are a command's own words or code, in which no argument's value is looked for.
const VERBATIM: &[&str] = &["key", "button", "modifiers", "direction", "state", "load", "secret", "js", "tool"];

struct Writer<'a> {
    arguments: &'a Arguments<'a>,
    checks: Checks<'a>,
    /// The tabs that the script has a page for, in the order of their names.
    tabs: Vec<&'a str>,
    /// Arguments that the script needs for files, whose paths the extension never learns.
    files: Vec<String>,
    lines: Vec<String>,
    steps: usize,
}

pub fn write(steps: &[RecordedStep], arguments: &Arguments) -> Result<String> {
    let checks = Checks::new(steps, arguments);
    let mut writer = Writer { arguments, checks, tabs: Vec::new(), files: Vec::new(), lines: Vec::new(), steps: 0 };
    for step in steps {
        writer.step(step);
    }
    if let Some((name, value)) = arguments.unused() {
        return Err(Error::new(Code::NotFound, format!("No step uses {value:?}, the value of --arg {name}."))
            .hint("Give it as a step typed it, or as an address, a name or a row has it. See them with `steps`."));
    }
    let needed: Vec<&str> = arguments.names().chain(writer.files.iter().map(String::as_str)).collect();
    let flags: String = needed.iter().map(|name| format!(" --arg {name}=…")).collect();
    let mut head = vec![format!("// tabwire run FILE{flags}")];
    if !needed.is_empty() {
        head.push(format!("requireArgs({});", needed.into_iter().map(literal).collect::<Vec<_>>().join(", ")));
    }
    let obstacles = steps.iter().filter_map(|step| step.obstacle.as_ref());
    head.extend(obstacles.map(|obstacle| format!("throw new Error({});", literal(&format!("A step {obstacle}")))));
    Ok([head, writer.lines].concat().join("\n"))
}

fn page_name(index: usize) -> String {
    if index == 0 { "page".to_owned() } else { format!("page{}", index + 1) }
}

impl<'a> Writer<'a> {
    fn begin(&mut self, description: &str) {
        self.steps += 1;
        let description: String = crate::text::one_line(description).chars().take(160).collect();
        let description = expression(&self.arguments.parts(&description, false));
        self.lines.push(format!("\nstep({}, {description});", self.steps));
    }

    /// The page of the step's tab. One that no step has led to starts where the step found it.
    fn page_for(&mut self, step: &'a RecordedStep) -> String {
        if let Some(index) = self.tabs.iter().position(|tab| *tab == step.tab_id) {
            return page_name(index);
        }
        let page = page_name(self.tabs.len());
        self.tabs.push(&step.tab_id);
        if self.tabs.len() > 1 {
            self.lines.push(format!("\nconst {page} = await context.newPage();"));
        }
        if step.op != "open" {
            self.begin(&format!("open {}", step.url));
            self.lines.push(format!("await {page}.goto({});", self.arguments.address(&step.url)));
        }
        page
    }

    fn step(&mut self, step: &'a RecordedStep) {
        let page = self.page_for(step);
        let locator = |name: &str| step.locators.get(step.params.get(name)?.as_str()?);
        let target = locator("target").or_else(|| locator("from"));
        let function = FUNCTIONS.iter().find(|(op, _)| *op == step.op).map_or(step.op.as_str(), |(_, name)| name);
        let detail = ["url", "key", "tool"].iter().find_map(|name| step.params.get(*name)?.as_str());
        let target_words = target.map(|target| self.describe(target));
        let words = [Some(function), detail, target_words.as_deref()];
        self.begin(&words.into_iter().flatten().collect::<Vec<_>>().join(" "));

        if step.locators.values().any(|locator| locator.nth.is_some()) {
            self.lines.push("// Only its place tells this element from others like it.".to_owned());
        }
        let opened = step.outcome.opened_tab.as_deref().filter(|tab| !self.tabs.contains(tab));
        let popup = page_name(self.tabs.len());
        if opened.is_some() {
            self.lines.push(format!("const {popup}Opens = {page}.waitForEvent('popup');"));
        }
        let call = self.familiar_call(&page, step, target).unwrap_or_else(|| {
            let named = self.named_arguments(&page, step);
            format!("tabwire.{function}({{ {named}tab: {page}.tabId() }})")
        });
        self.lines.push(format!("await {call};"));
        if let Some(tab) = opened {
            self.lines.push(format!("const {popup} = await {popup}Opens;"));
            self.tabs.push(tab);
        }

        let fields = self.checks.fields(step);
        if !fields.is_empty() {
            self.lines.push(format!("await {page}.expectOutcome({{ {} }});", fields.join(", ")));
        }
        let result = step.outcome.row_texts.iter().find_map(|text| self.checks.text(text));
        if let (Some(text), Some(key), Some(_)) = (result, target.and_then(|t| self.row_key(t)), &step.outcome.sent) {
            let row = expression(&self.arguments.parts(key, false));
            self.lines.push(format!("await {page}.getByText({text}, {{ exact: true }}).inRow({row}).waitFor();"));
        }
    }

    /// Playwright's spelling, where it has one for the step.
    fn familiar_call(&self, page: &str, step: &RecordedStep, target: Option<&LastingLocator>) -> Option<String> {
        let mut others: Vec<&str> = step.params.keys().map(String::as_str).filter(|name| *name != "target").collect();
        others.sort_unstable();
        let value = |name: &str| self.value(page, step, name, &step.params[name]);
        let on_target = |call: String| Some(format!("{}.{call}", self.locator(page, target?)));
        match (step.op.as_str(), others.as_slice()) {
            ("open", ["url"]) => Some(format!("{page}.goto({})", value("url"))),
            ("back", []) => Some(format!("{page}.goBack()")),
            ("forward", []) => Some(format!("{page}.goForward()")),
            ("reload", []) => Some(format!("{page}.reload()")),
            ("press", ["key"]) if !step.params.contains_key("target") => {
                Some(format!("{page}.keyboard.press({})", value("key")))
            }
            (op @ ("click" | "dblclick" | "hover" | "focus" | "check" | "uncheck"), []) => on_target(format!("{op}()")),
            ("fill", ["text"]) => on_target(format!("fill({})", value("text"))),
            ("type", ["text"]) => on_target(format!("pressSequentially({})", value("text"))),
            ("press", ["key"]) => on_target(format!("press({})", value("key"))),
            ("select", ["values"]) => on_target(format!("selectOption({})", value("values"))),
            _ => None,
        }
    }

    /// Each with a comma after it.
    fn named_arguments(&mut self, page: &str, step: &RecordedStep) -> String {
        let mut named = String::new();
        for (name, value) in step.params.iter().filter(|(name, _)| *name != "files") {
            named += &format!("{name}: {}, ", self.value(page, step, name, value));
        }
        let files = step.params.get("files").and_then(Value::as_array).map_or(0, Vec::len);
        let mut file = || {
            let name = (1..).map(|n| format!("file{n}")).find(|name| !self.files.contains(name)).unwrap_or_default();
            self.files.push(name.clone());
            format!("args.{name}")
        };
        match step.op.as_str() {
            "upload" => format!("{named}files: [{}], ", (0..files).map(|_| file()).collect::<Vec<_>>().join(", ")),
            "download" => format!("{named}path: {}, ", file()),
            _ => named,
        }
    }

    fn value(&self, page: &str, step: &RecordedStep, name: &str, value: &Value) -> String {
        match value {
            Value::String(text) => match step.locators.get(text).filter(|_| TARGETS.contains(&name)) {
                Some(locator) => self.locator(page, locator),
                None if VERBATIM.contains(&name) => literal(text),
                None if name == "url" => self.arguments.address(text),
                None => self.arguments.text(text),
            },
            Value::Number(number)
                if name.is_empty() && self.arguments.values().any(|each| *each == number.to_string()) =>
            {
                format!("Number({})", self.arguments.text(&number.to_string()))
            }
            Value::Array(items) => {
                let items: Vec<String> = items.iter().map(|item| self.value(page, step, name, item)).collect();
                format!("[{}]", items.join(", "))
            }
            Value::Object(fields) => self.object(page, step, fields),
            other => json!(other).to_string(),
        }
    }

    fn object(&self, page: &str, step: &RecordedStep, fields: &Map<String, Value>) -> String {
        let field = |(name, value): (&String, &Value)| {
            let key = match step.locators.get(name) {
                Some(locator) => format!("[{}]", self.locator(page, locator)),
                None if is_identifier(name) => name.clone(),
                None => format!("[{}]", literal(name)),
            };
            format!("{key}: {}", self.value(page, step, "", value))
        };
        format!("{{ {} }}", fields.iter().map(field).collect::<Vec<_>>().join(", "))
    }

    /// An argument that the row holds is what chose it.
    fn row_key<'l>(&self, locator: &'l LastingLocator) -> Option<&'l str> {
        let chosen = locator.row_keys.iter().find(|key| self.arguments.occur_in(key));
        let names_itself = |finder: &Finder| match finder {
            Finder::Role { name, .. } => name.as_ref().is_some_and(|name| self.arguments.occur_in(name)),
            Finder::Text { text } | Finder::Target { target: text } => self.arguments.occur_in(text),
        };
        let first = locator.row_keys.first().filter(|_| locator.needs_row && !locator.finders.iter().any(names_itself));
        chosen.or(first).filter(|_| locator.nth.is_none()).map(String::as_str)
    }

    fn locator(&self, page: &str, locator: &LastingLocator) -> String {
        let mut code = page.to_owned();
        for finder in &locator.finders {
            code += &match finder {
                Finder::Role { role, name: None } => format!(".getByRole({})", literal(role)),
                Finder::Role { role, name: Some(name) } => {
                    format!(".getByRole({}, {{ name: {}, exact: true }})", literal(role), self.arguments.text(name))
                }
                Finder::Text { text } => format!(".getByText({}, {{ exact: true }})", self.arguments.text(text)),
                Finder::Target { target } => format!(".locator({})", self.arguments.text(target)),
            };
        }
        code.extend(self.row_key(locator).map(|key| format!(".inRow({})", self.arguments.text(key))));
        code.extend(locator.nth.map(|nth| format!(".nth({nth})")));
        code
    }

    fn describe(&self, locator: &LastingLocator) -> String {
        let own = match locator.finders.last() {
            Some(Finder::Role { role, name: Some(name) }) => format!("{role} \"{name}\""),
            Some(Finder::Role { role: words, .. } | Finder::Target { target: words }) => words.clone(),
            Some(Finder::Text { text }) => format!("\"{text}\""),
            None => String::new(),
        };
        own + &self.row_key(locator).map(|key| format!(" in row \"{key}\"")).unwrap_or_default()
    }
}
