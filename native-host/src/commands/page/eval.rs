//! `eval`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::command::{Command, Effect, Output, Spec};
use crate::context::Context;
use crate::contract::{Declaration, Op, op};
use crate::error::{Error, Result};

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Evaluated {
    /// The value as JSON; `undefined` is null.
    result: Value,
}

impl Output for Evaluated {
    fn text(&self) -> String {
        format!("{:#}", self.result)
    }
}

/// Run JavaScript in the page's own world, and print the result as JSON. Promises are awaited.
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Eval {
    /// An expression, or statements whose last value is the result
    js: Option<String>,
    /// Call the JavaScript, a function, with this element
    #[arg(long)]
    target: Option<String>,
    /// Call it with an array of all the target's matches
    #[arg(long, requires = "target")]
    #[serde(default)]
    all: bool,
    /// Read the JavaScript from stdin
    #[arg(long, conflicts_with = "js")]
    #[serde(default)]
    #[schemars(skip)]
    stdin: bool,
    /// The JavaScript is in base64
    #[arg(long, short)]
    #[serde(default)]
    #[schemars(skip)]
    base64: bool,
}

op!(struct Evaluate { js: String, target: Option<String>, all: bool } = "eval", Act + Scripts -> Evaluated);

impl Command for Eval {
    const SPEC: Spec = Spec::new("eval", Effect::Acts);
    const OPS: &[Declaration] = &[Evaluate::OP];
    type Output = Evaluated;

    async fn run(self, cx: &Context) -> Result<Evaluated> {
        let js = match self.js {
            Some(js) => js,
            None if self.stdin && cx.options.lends_stdin => crate::files::read_text(None)?,
            None => {
                return Err(Error::usage("There is no JavaScript to run.")
                    .hint("Give it as an argument or, on the command line, with --stdin."));
            }
        };
        let js = if self.base64 { from_base64(&js)? } else { js };
        if js.trim().is_empty() {
            return Err(Error::usage("The JavaScript is empty."));
        }
        cx.call(&Evaluate { js, target: self.target, all: self.all }).await
    }
}

/// `base64` wraps its output in lines.
fn from_base64(text: &str) -> Result<String> {
    let bytes = crate::files::decode_base64(&text.split_whitespace().collect::<String>()).ok();
    let js = bytes.and_then(|bytes| String::from_utf8(bytes).ok());
    js.ok_or_else(|| Error::usage("With --base64, the JavaScript must be UTF-8 in base64."))
}
