//! `get title` and `get url`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::command::{Command, Effect, Output, Spec};
use crate::context::Context;
use crate::contract::{Declaration, Op, op};
use crate::error::Result;

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Title {
    title: String,
}

impl Output for Title {
    fn text(&self) -> String {
        crate::text::one_line(&self.title)
    }
}

/// Print the page's title.
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GetTitle {}

op!(GetTitle = "title", Read -> Title);

impl Command for GetTitle {
    const SPEC: Spec = Spec::new("get title", Effect::Reads);
    const OPS: &[Declaration] = &[Self::OP];
    type Output = Title;

    async fn run(self, cx: &Context) -> Result<Title> {
        cx.call(&self).await
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Url {
    url: String,
}

impl Output for Url {
    fn text(&self) -> String {
        self.url.clone()
    }
}

/// Print the page's address.
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GetUrl {}

op!(GetUrl = "url", Read -> Url);

impl Command for GetUrl {
    const SPEC: Spec = Spec::new("get url", Effect::Reads).during_dialog();
    const OPS: &[Declaration] = &[Self::OP];
    type Output = Url;

    async fn run(self, cx: &Context) -> Result<Url> {
        cx.call(&self).await
    }
}
