//! `webmcp`: the tools that a page offers to agents.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::command::{Command, Effect, Output, Spec};
use crate::commands::act::Account;
use crate::commands::debug::report::{brief, quoted};
use crate::context::Context;
use crate::contract::{Declaration, Op, op};
use crate::error::{Error, Result};

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PageTool {
    name: String,
    description: String,
    input_schema: Option<Value>,
    /// The page's own claim that the tool changes nothing.
    read_only: bool,
    frame_id: String,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct PageTools {
    tools: Vec<PageTool>,
}

impl Output for PageTools {
    fn text(&self) -> String {
        if self.tools.is_empty() {
            return "the page offers no tools (Chrome needs WebMCP switched on to tell of any)".to_owned();
        }
        let line = |tool: &PageTool| {
            let schema =
                tool.input_schema.as_ref().map(|schema| format!("\n  params {}", brief(&schema.to_string(), 2000)));
            format!("{}: {:?}{}", brief(&tool.name, 128), brief(&tool.description, 500), schema.unwrap_or_default())
        };
        self.tools.iter().map(line).collect::<Vec<_>>().join("\n")
    }
}

/// List the tools that the page offers through WebMCP.
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct List {}

op!(List = "webmcpList", Read -> PageTools);

impl Command for List {
    const SPEC: Spec = Spec::new("webmcp list", Effect::Reads);
    const OPS: &[Declaration] = &[Self::OP];
    type Output = PageTools;

    async fn run(self, cx: &Context) -> Result<PageTools> {
        cx.call(&self).await
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Invoked {
    /// What the tool returned.
    #[serde(default)]
    result: Value,
    #[serde(flatten)]
    account: Account,
}

impl Output for Invoked {
    fn text(&self) -> String {
        let result = self.result.as_str().map_or_else(|| self.result.to_string(), str::to_owned);
        format!("{}\nresult:\n{}", self.account.text(), quoted(&result))
    }
}

/// Invoke one of the page's tools. This is acting, whatever the tool says of itself.
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Invoke {
    /// The tool's name
    tool: String,
    /// Its parameters, as a JSON object
    #[arg(long, value_name = "JSON", value_parser = |text: &str| Ok::<_, String>(Value::from(text)))]
    #[schemars(with = "Option<Map<String, Value>>")]
    params: Option<Value>,
    /// The frame that offers it, where several have a tool of this name
    #[arg(long, value_name = "ID")]
    frame: Option<String>,
}

op! {
    struct InvokeTool { tool: String, params: Map<String, Value>, frame: Option<String> } = "webmcpInvoke", Act -> Invoked
}

impl Command for Invoke {
    const SPEC: Spec = Spec::new("webmcp invoke", Effect::Acts);
    const OPS: &[Declaration] = &[InvokeTool::OP];
    type Output = Invoked;

    async fn run(self, cx: &Context) -> Result<Invoked> {
        let params = match self.params {
            None => Ok(Map::new()),
            Some(Value::String(text)) => serde_json::from_str(&text),
            Some(other) => serde_json::from_value(other),
        };
        let params = params.map_err(|cause| Error::usage(format!("--params is no JSON object: {cause}.")))?;
        cx.call(&InvokeTool { tool: self.tool, params, frame: self.frame }).await
    }
}
