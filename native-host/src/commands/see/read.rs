//! `read`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::command::{Command, Effect, Output, Spec};
use crate::commands::gather::address::{self, FetchWish, FetchedAnswer, FetchedPart, File, Get, MAX_BUDGET};
use crate::context::Context;
use crate::contract::{Declaration, Op, op};
use crate::error::{Code, Error, Result};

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
op! {
    struct ReadElsewhere { url: String, read: Read, budget: u32 } = "readElsewhere", Navigate -> PageOrFile, emits FetchedPart
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
enum PageOrFile {
    Page(Markdown),
    File(FetchedAnswer),
}

impl Command for Read {
    const SPEC: Spec = Spec::new("read", Effect::Reads);
    const OPS: &[Declaration] = &[Self::OP, Get::OP, ReadElsewhere::OP];
    type Output = Markdown;

    async fn run(mut self, cx: &Context) -> Result<Markdown> {
        let url = self.target.take_if(|target| address::is_address(target));
        let mut file = File::new(self.pages.as_deref())?;
        let is_for_pdf = self.pages.is_some();
        let answer = if let Some(url) = url {
            let op = ReadElsewhere { url, read: self, budget: MAX_BUDGET };
            match cx.stream(&op, |part| file.take(part)).await? {
                PageOrFile::File(answer) => answer,
                PageOrFile::Page(_) if is_for_pdf => {
                    return Err(Error::usage("--pages is for a PDF, not for a web page."));
                }
                PageOrFile::Page(page) => return Ok(page),
            }
        } else {
            let shown = if is_for_pdf { None } else { Some(cx.call(&self).await) };
            let refusal = match shown {
                // Chrome's viewer keeps a PDF from extensions, so the file is fetched.
                Some(Err(error)) if error.code == Code::Unsupported => Some(error),
                Some(other) => return other,
                None => None,
            };
            let op = Get { url: None, accept: None, wish: FetchWish::Document, budget: MAX_BUDGET };
            let answer = cx.stream(&op, |part| file.take(part)).await?;
            if let Some(refusal) = refusal.filter(|_| answer.content_type != "application/pdf") {
                return Err(refusal.hint("Its address no longer gives that file. Go back and `download` it."));
            }
            answer
        };
        let document = file.read(answer).await?;
        cx.add_notes(document.partial.iter().map(|partial| format!("partial: {partial}")));
        let page_count = Some(document.page_count).filter(|count| *count > 0);
        Ok(Markdown { markdown: document.markdown, page_count, partial: document.partial })
    }
}
