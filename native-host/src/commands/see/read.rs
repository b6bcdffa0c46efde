//! `read`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::command::{Command, Effect, Output, Spec};
use crate::commands::gather::address::{self, Content, Get};
use crate::context::Context;
use crate::contract::{Declaration, Op, op};
use crate::error::{Code, Result};

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Markdown {
    markdown: String,
    /// How many pages a PDF has.
    #[serde(skip_serializing_if = "Option::is_none")]
    page_count: Option<usize>,
    /// Why the text is not whole.
    #[serde(skip_serializing_if = "Option::is_none")]
    partial: Option<String>,
}

impl Output for Markdown {
    fn text(&self) -> String {
        if self.markdown.is_empty() { "(nothing to read)".to_owned() } else { self.markdown.clone() }
    }
}

/// Print the rendered page, or a PDF, as Markdown, whole and without refs.
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Read {
    /// Only this element; or a URL, read without moving the tab
    #[serde(alias = "url")]
    target: Option<String>,
    /// Only the headings
    #[arg(long)]
    #[serde(default)]
    outline: bool,
    /// Of a PDF, as in 2-5
    #[arg(long, value_name = "A-B")]
    #[serde(default, deserialize_with = "address::pages_given")]
    pages: Option<String>,
    /// Also the text that no person can see
    #[arg(long)]
    #[serde(default)]
    unseen: bool,
}

op!(Read = "read", Read -> Markdown);
op!(struct ReadElsewhere { url: String, read: Read } = "readElsewhere", Navigate -> Markdown);

impl Command for Read {
    const SPEC: Spec = Spec::new("read", Effect::Reads);
    const OPS: &[Declaration] = &[Self::OP, Get::OP, ReadElsewhere::OP];
    type Output = Markdown;

    async fn run(mut self, cx: &Context) -> Result<Markdown> {
        let url = self.target.take_if(|target| address::is_address(target));
        let mut refusal = None;
        if url.is_none() && self.pages.is_none() {
            match cx.call(&self).await {
                // Chrome's viewer keeps a PDF from extensions, so the file is fetched.
                Err(error) if error.code == Code::Unsupported => refusal = Some(error),
                other => return other,
            }
        }
        match (address::content(cx, url, self.pages.as_deref()).await?, refusal) {
            (Content::Text { markdown, page_count, partial }, _) => {
                cx.add_notes(partial.iter().map(|partial| format!("partial: {partial}")));
                Ok(Markdown { markdown, page_count, partial })
            }
            (Content::WebPage { .. }, Some(refusal)) => {
                Err(refusal.hint("Its address now gives a page instead. Go back, and `download` the file."))
            }
            (Content::WebPage { url }, None) => cx.call(&ReadElsewhere { url, read: self }).await,
        }
    }
}
