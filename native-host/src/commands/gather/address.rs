//! `read` for what is not the tab's own page: an address, or a PDF.

pub use super::fetch::Get;
use super::fetch::{FetchWish, FetchedPart, MAX_BUDGET};
use super::pdf;
pub use super::pdf::pages_given;
use crate::command::Output;
use crate::commands::debug::report::{Progress, size};
use crate::context::Context;
use crate::error::{Code, Error, Result};
use crate::files::decode_base64;
use crate::text::one_line;

const MAX_PDF_BYTES: usize = 200 << 20;

pub enum Content {
    Text {
        markdown: String,
        page_count: Option<usize>,
        partial: Option<String>,
    },
    /// Only a tab can tell what it says.
    WebPage {
        url: String,
    },
}

/// `a.pdf` is CSS as well, so an address needs a scheme, a port or a path.
pub fn is_address(word: &str) -> bool {
    let (start, path) = word.split_once('/').map_or((word, None), |(start, path)| (start, Some(path)));
    let (host, port) = start.split_once(':').map_or((start, None), |(host, port)| (host, Some(port)));
    let is_host =
        host.starts_with(char::is_alphanumeric) && host.chars().all(|c| c.is_alphanumeric() || ".-".contains(c));
    let has_scheme = port == Some("") && path.is_some_and(|path| path.starts_with('/'));
    let is_path = start.is_empty() && path.is_some_and(|path| !path.starts_with('/'));
    is_path || is_host && (has_scheme || port.map_or(path.is_some(), |port| port.parse::<u16>().is_ok()))
}

/// Without an address, the one that the tab shows.
pub async fn content(cx: &Context, url: Option<String>, pages: Option<&str>) -> Result<Content> {
    let range = pages.map(pdf::page_range).transpose()?;
    let (mut bytes, mut progress) = (Vec::new(), Progress::default());
    let take = |part| {
        if let FetchedPart::Data(data) = part {
            bytes.extend(decode_base64(&data)?);
            progress.show(format_args!("received {}", size(bytes.len() as f64)));
        }
        if bytes.len() > MAX_PDF_BYTES {
            return Err(Error::new(
                Code::TooLarge,
                format!("The PDF is over the limit of {} MiB.", MAX_PDF_BYTES >> 20),
            ));
        }
        Ok(())
    };
    let answer = cx.stream(&Get { url, accept: None, wish: FetchWish::Document, budget: MAX_BUDGET }, take).await?;
    drop(progress);
    if let Some(failure) = answer.failure() {
        return Err(failure);
    }
    let kind = one_line(&answer.content_type);
    if !bytes.is_empty() {
        let pdf::Document { markdown, page_count, partial } = pdf::read(bytes, range.unwrap_or(1..=usize::MAX)).await?;
        return Ok(Content::Text { markdown, page_count: Some(page_count), partial });
    }
    match answer.text {
        _ if range.is_some() => Err(Error::usage(format!("--pages is for a PDF, and {} gives {kind}.", answer.url))),
        Some(markdown) => Ok(Content::Text { markdown, page_count: None, partial: answer.partial }),
        None if kind.contains("html") => Ok(Content::WebPage { url: answer.url }),
        None => Err(Error::new(Code::Unsupported, format!("{} gives {kind}, which has no text to read.", answer.url))
            .hint("Save it with `fetch URL -o FILE`.")),
    }
}

#[test]
fn no_target_is_taken_for_an_address() {
    for address in ["https://a.test", "a.test/b.pdf", "localhost:3000", "127.0.0.1:80/a", "/files/a.pdf", "file:///a"] {
        assert!(is_address(address), "{address}");
    }
    for target in
        ["main", "a.pdf", "e7", "//main", "../p", "a:hover", "text=a/b", "a[href='/b']", "xpath=/html", "p a/"]
    {
        assert!(!is_address(target), "{target}");
    }
}
