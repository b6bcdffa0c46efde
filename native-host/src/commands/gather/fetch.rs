//! `fetch`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::command::{Command, Effect, Output, Spec};
use crate::commands::debug::report::{Progress, size};
use crate::context::Context;
use crate::contract::{Declaration, Op, op};
use crate::error::{Code, Error, Result};
use crate::files::{OutputFile, decode_base64};
use crate::text::one_line;

const DEFAULT_BUDGET: u32 = 12 * 1024;
pub const MAX_BUDGET: u32 = 16 << 20;

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct FetchedAnswer {
    /// After any redirects.
    pub url: String,
    status: u16,
    status_text: String,
    redirected: bool,
    pub content_type: String,
    /// Without those that carry credentials.
    headers: BTreeMap<String, String>,
    /// How many bytes were read.
    size: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    /// The file that holds the answer.
    #[serde(skip_serializing_if = "Option::is_none")]
    path: Option<PathBuf>,
    /// Why the text is not whole.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub partial: Option<String>,
}

impl Output for FetchedAnswer {
    fn text(&self) -> String {
        match &self.path {
            Some(path) => {
                format!("saved {} ({}, {})", path.display(), one_line(&self.content_type), size(self.size as f64))
            }
            None => self.text.clone().unwrap_or_default(),
        }
    }

    fn failure(&self) -> Option<Error> {
        let error = Error::new(Code::NavigationFailed, format!("{} answered with HTTP {}.", self.url, self.status));
        match self.status {
            ..300 => None,
            401 | 403 => Some(error.hint("If the user is not signed in there, open the site and use `handoff`.")),
            _ => Some(error),
        }
    }
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum FetchWish {
    /// Text in the result, and anything else as events.
    TextOrBytes,
    Bytes,
    /// A PDF as events, text in the result, and no body of anything else.
    Document,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum FetchedPart {
    /// Comes before the first bytes.
    ContentType(String),
    Data(String),
}

op! {
    pub struct Get {
        /// Without one, what the tab shows.
        pub url: Option<String>,
        pub accept: Option<String>,
        pub wish: FetchWish,
        pub budget: u32,
    } = "fetch", Read -> FetchedAnswer, emits FetchedPart
}

/// Make a GET as the user, without moving the tab. Text is printed, and anything else is saved as a file.
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Fetch {
    /// The address, or a path on the tab's site
    url: String,
    /// Save the answer here, whole, whatever it is
    #[arg(long, short, value_name = "PATH")]
    output: Option<PathBuf>,
    /// The most bytes of text to print [default: 12288]
    #[arg(long, value_name = "BYTES")]
    budget: Option<u32>,
    /// The Accept header, as in application/json
    #[arg(long, value_name = "TYPES")]
    accept: Option<String>,
}

impl Command for Fetch {
    const SPEC: Spec = Spec::new("fetch", Effect::Reads).during_dialog();
    const OPS: &[Declaration] = &[Get::OP];
    type Output = FetchedAnswer;

    async fn run(self, cx: &Context) -> Result<FetchedAnswer> {
        let budget = self.budget.unwrap_or(DEFAULT_BUDGET);
        if !(1..=MAX_BUDGET).contains(&budget) {
            return Err(Error::usage(format!("--budget takes 1 to {MAX_BUDGET} bytes.")).hint("For more, use -o."));
        }
        if self.accept.as_ref().is_some_and(|types| !types.bytes().all(|byte| matches!(byte, b' '..=b'~'))) {
            return Err(Error::usage("--accept must be printable ASCII."));
        }
        let mut file = self.output.as_deref().map(OutputFile::create).transpose()?;
        let wish = if file.is_some() { FetchWish::Bytes } else { FetchWish::TextOrBytes };
        let (mut progress, mut received) = (Progress::default(), 0);
        let take = |part| {
            match (part, &mut file) {
                (FetchedPart::ContentType(name), None) => {
                    file = Some(OutputFile::create_or_default(None, "fetch", ending_for(&name))?);
                }
                (FetchedPart::Data(data), Some(file)) => {
                    let bytes = decode_base64(&data)?;
                    received += bytes.len();
                    progress.show(format_args!("received {}", size(received as f64)));
                    file.append(&bytes)?;
                }
                _ => {}
            }
            Ok(())
        };
        let mut answer = cx.stream(&Get { url: Some(self.url), accept: self.accept, wish, budget }, take).await?;
        // An error page must not take the place of a good file.
        answer.path = file.filter(|_| answer.failure().is_none()).map(OutputFile::finish).transpose()?;
        cx.add_notes(answer.partial.iter().map(|partial| format!("partial: {partial}")));
        Ok(answer)
    }
}

fn ending_for(content_type: &str) -> &'static str {
    let endings = mime_guess::get_mime_extensions_str(content_type).unwrap_or_default();
    let is_named = |ending: &&&str| content_type.ends_with(&format!("/{ending}"));
    let first = endings.first().filter(|_| content_type != "application/octet-stream");
    endings.iter().find(is_named).or(first).unwrap_or(&"bin")
}
