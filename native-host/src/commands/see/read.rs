//! `read`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::command::{Command, Effect, Output, Spec};
use crate::context::Context;
use crate::contract::{Declaration, Op, op};
use crate::error::Result;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Markdown {
    markdown: String,
}

impl Output for Markdown {
    fn text(&self) -> String {
        if self.markdown.is_empty() { "(nothing to read)".to_owned() } else { self.markdown.clone() }
    }
}

/// Print the rendered page as Markdown, whole and without refs.
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Read {
    /// Only this element
    target: Option<String>,
    /// Only the headings
    #[arg(long)]
    #[serde(default)]
    outline: bool,
}

op!(Read = "read", Read -> Markdown);

impl Command for Read {
    const SPEC: Spec = Spec::new("read", Effect::Reads);
    const OPS: &[Declaration] = &[Self::OP];
    type Output = Markdown;

    async fn run(self, cx: &Context) -> Result<Markdown> {
        cx.call(&self).await
    }
}
