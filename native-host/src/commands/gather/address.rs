//! `read` for what is not the tab's own page: an address, or a PDF.

use std::ops::RangeInclusive;

pub use super::fetch::{FetchWish, FetchedAnswer, FetchedPart, Get, MAX_BUDGET};
pub use super::pdf::pages_given;
use super::pdf::{self, Document};
use crate::command::Output;
use crate::commands::debug::report::{Progress, size};
use crate::error::{Code, Error, Result};
use crate::files::decode_base64;
use crate::text::one_line;

const MAX_PDF_BYTES: usize = 200 << 20;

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

/// Collects what an op sends of a file, and reads it.
pub struct File {
    pages: Option<RangeInclusive<usize>>,
    bytes: Vec<u8>,
    progress: Progress,
}

impl File {
    pub fn new(pages: Option<&str>) -> Result<Self> {
        Ok(Self { pages: pages.map(pdf::page_range).transpose()?, bytes: Vec::new(), progress: Progress::default() })
    }

    pub fn take(&mut self, part: FetchedPart) -> Result<()> {
        if let FetchedPart::Data(data) = part {
            self.bytes.extend(decode_base64(&data)?);
            self.progress.show(format_args!("received {}", size(self.bytes.len() as f64)));
        }
        if self.bytes.len() > MAX_PDF_BYTES {
            let message = format!("The PDF is over the limit of {} MiB.", MAX_PDF_BYTES >> 20);
            return Err(Error::new(Code::TooLarge, message));
        }
        Ok(())
    }

    pub async fn read(self, answer: FetchedAnswer) -> Result<Document> {
        drop(self.progress);
        if let Some(failure) = answer.failure() {
            return Err(failure);
        }
        if !self.bytes.is_empty() {
            return pdf::read(self.bytes, self.pages.unwrap_or(1..=usize::MAX)).await;
        }
        let (url, kind) = (answer.url, one_line(&answer.content_type));
        match answer.text {
            _ if self.pages.is_some() => Err(Error::usage(format!("--pages is for a PDF, and {url} gives {kind}."))),
            Some(markdown) => Ok(Document { markdown, page_count: 0, partial: answer.partial }),
            None => Err(Error::new(Code::Unsupported, format!("{url} gives {kind}, which has no text to read."))
                .hint("Save it with `fetch URL -o FILE`.")),
        }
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
