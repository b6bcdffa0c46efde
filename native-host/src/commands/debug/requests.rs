//! `network requests` and `network request`.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::report::{Omissions, brief, quoted, size};
use crate::command::{Command, Effect, Output, Spec};
use crate::context::Context;
use crate::contract::{Declaration, Op, op};
use crate::error::{Code, Error, Result};
use crate::files::{OutputFile, decode_base64};
use crate::text::one_line;

/// A longer body goes to a file.
const MAX_INLINE_BYTES: usize = 16_000;
const TYPES: &str = "document stylesheet image media font script texttrack xhr fetch prefetch eventsource manifest \
                     signedexchange ping cspviolationreport preflight other";

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    request_id: String,
    method: String,
    url: String,
    resource_type: String,
    status: Option<u16>,
    mime_type: Option<String>,
    /// Why it did not finish.
    failure: Option<String>,
    /// As transferred, with headers.
    bytes: Option<f64>,
    /// Null while it runs.
    duration_ms: Option<u64>,
    /// In milliseconds since the epoch.
    timestamp: f64,
}

impl Summary {
    fn line(&self, max_url: usize) -> String {
        let status = match (self.status, &self.failure) {
            (Some(status), _) => status.to_string(),
            (None, Some(_)) => "failed".to_owned(),
            (None, None) => "pending".to_owned(),
        };
        let facts = [
            Some(self.resource_type.clone()),
            self.bytes.map(size),
            self.failure.clone().or(self.duration_ms.map(|ms| format!("{ms} ms"))),
        ];
        let facts = facts.into_iter().flatten().collect::<Vec<_>>().join(", ");
        format!("{} {} {status} {} ({facts})", self.request_id, brief(&self.method, 20), brief(&self.url, max_url))
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Requests {
    requests: Vec<Summary>,
    #[serde(flatten)]
    omissions: Omissions,
}

impl Output for Requests {
    fn text(&self) -> String {
        self.omissions.listing(self.requests.iter().map(|request| request.line(200)).collect(), "requests")
    }
}

/// The statuses that a filter names. A request that failed counts as 0.
fn statuses(filter: &str) -> Result<Vec<RangeInclusive<u16>>> {
    let range = |part: &str| {
        if part == "failed" {
            return Some(0..=0);
        }
        let (low, high) = part.split_once('-').unwrap_or((part, part));
        let (low, high) = (low.replace('x', "0").parse().ok()?, high.replace('x', "9").parse().ok()?);
        (100 <= low && low <= high && high <= 999).then_some(low..=high)
    };
    filter.to_lowercase().split(',').map(|part| range(part.trim())).collect::<Option<_>>().ok_or_else(|| {
        Error::usage(format!("{filter:?} is not a status.")).hint("Write 404, 4xx, 400-499 or failed, or a list.")
    })
}

pub fn resource_types(list: &str) -> Result<Vec<String>> {
    let types: Vec<String> =
        list.split(',').map(|name| name.trim().to_lowercase()).filter(|name| !name.is_empty()).collect();
    match types.iter().find(|name| !TYPES.split(' ').any(|known| known == *name)) {
        Some(name) => Err(Error::usage(format!("There is no resource type {name:?}.")).hint(format!("Use: {TYPES}."))),
        None => Ok(types),
    }
}

/// List the tab's requests, oldest first.
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NetworkRequests {
    /// Only URLs that contain this text
    #[arg(long, value_name = "TEXT")]
    filter: Option<String>,
    /// Only these resource types, as in xhr,fetch
    #[arg(long, value_name = "LIST")]
    r#type: Option<String>,
    /// Only this HTTP method
    #[arg(long)]
    method: Option<String>,
    /// Only these statuses, as in 404, 4xx, 400-499 or 5xx,failed
    #[arg(long, value_name = "LIST")]
    status: Option<String>,
    /// Print the last N [default: 100]
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    /// Then leave all requests so far out of later listings
    #[arg(long)]
    #[serde(default)]
    clear: bool,
}

op!(struct ListRequests { clear: bool } = "requests", Read -> Requests);

impl Command for NetworkRequests {
    const SPEC: Spec = Spec::new("network requests", Effect::Reads).during_dialog();
    const OPS: &[Declaration] = &[ListRequests::OP];
    type Output = Requests;

    async fn run(self, cx: &Context) -> Result<Requests> {
        let statuses = self.status.as_deref().map(statuses).transpose()?;
        let types = resource_types(&self.r#type.unwrap_or_default())?;
        let Requests { mut requests, mut omissions } = cx.call(&ListRequests { clear: self.clear }).await?;
        requests.retain(|request| {
            let outcomes = [request.status, request.failure.as_ref().map(|_| 0)];
            let has_status = |range: &RangeInclusive<u16>| outcomes.iter().flatten().any(|it| range.contains(it));
            self.filter.as_ref().is_none_or(|text| request.url.contains(text))
                && self.method.as_ref().is_none_or(|method| request.method.eq_ignore_ascii_case(method))
                && (types.is_empty() || types.contains(&request.resource_type))
                && statuses.as_ref().is_none_or(|ranges| ranges.iter().any(has_status))
        });
        omissions.limit(&mut requests, self.limit);
        Ok(Requests { requests, omissions })
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Header {
    name: String,
    value: String,
}

/// Has one of `text`, `path` and `missing`.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Body {
    text: Option<String>,
    /// Where a long or binary body was saved.
    path: Option<PathBuf>,
    /// Why there is none to show.
    missing: Option<String>,
    #[serde(default, skip_serializing)]
    base64: bool,
}

impl Body {
    fn save_if_unprintable(&mut self, path: Option<&Path>, stem: &str) -> Result<()> {
        let is_binary = self.base64;
        let Some(text) = self.text.take_if(|text| path.is_some() || is_binary || text.len() > MAX_INLINE_BYTES) else {
            return Ok(());
        };
        let mut file = OutputFile::create_or_default(path, stem, if is_binary { "bin" } else { "txt" })?;
        file.append(&if is_binary { decode_base64(&text)? } else { text.into_bytes() })?;
        self.path = Some(file.finish()?);
        Ok(())
    }

    fn section(&self, title: &str) -> String {
        match (&self.text, &self.path) {
            (Some(text), _) if text.is_empty() => format!("{title}: empty"),
            (Some(text), _) => format!("{title}:\n{}", quoted(text)),
            (_, Some(path)) => format!("{title}: saved {}", path.display()),
            _ => format!("{title}: not shown, as {}", self.missing.as_deref().unwrap_or_default()),
        }
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Exchange {
    #[serde(flatten)]
    summary: Summary,
    /// The place in the page that made the request.
    initiator: Option<String>,
    request_headers: Vec<Header>,
    request_body: Option<Body>,
    response_headers: Vec<Header>,
    response_body: Option<Body>,
}

impl Output for Exchange {
    fn text(&self) -> String {
        let mut lines = vec![self.summary.line(usize::MAX)];
        lines.extend(self.initiator.as_ref().map(|place| format!("from {}", one_line(place))));
        for (side, headers, body) in [
            ("request", &self.request_headers, &self.request_body),
            ("response", &self.response_headers, &self.response_body),
        ] {
            lines.extend((!headers.is_empty()).then(|| format!("{side} headers:")));
            lines.extend(headers.iter().map(|Header { name, value }| format!("  {name}: {}", one_line(value))));
            lines.extend(body.as_ref().map(|body| body.section(&format!("{side} body"))));
        }
        lines.join("\n")
    }
}

/// Print one request with its headers and bodies. A long or binary body goes to a file.
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NetworkRequest {
    /// As `network requests` lists it
    id: String,
    /// Show cookies and auth headers too, if the user grants that
    #[arg(long)]
    #[serde(default)]
    credentials: bool,
    /// Save the response's body here
    #[arg(long, short, value_name = "PATH")]
    output: Option<PathBuf>,
}

op!(struct ReadRequest { id: String, credentials: bool } = "request", Read -> Exchange);

impl Command for NetworkRequest {
    const SPEC: Spec = Spec::new("network request", Effect::Reads);
    const OPS: &[Declaration] = &[ReadRequest::OP];
    type Output = Exchange;

    async fn run(self, cx: &Context) -> Result<Exchange> {
        let mut exchange = cx.call(&ReadRequest { id: self.id, credentials: self.credentials }).await?;
        let response = exchange.response_body.as_ref();
        if self.output.is_some() && response.is_none_or(|body| body.text.is_none()) {
            let reason = response.and_then(|body| body.missing.as_deref()).unwrap_or("it has none");
            return Err(Error::new(Code::NotFound, format!("The response's body cannot be saved: {reason}.")));
        }
        if let Some(body) = &mut exchange.request_body {
            body.save_if_unprintable(None, "request")?;
        }
        if let Some(body) = &mut exchange.response_body {
            body.save_if_unprintable(self.output.as_deref(), "response")?;
        }
        Ok(exchange)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_status_filter_names_ranges() {
        assert_eq!(statuses("404, 5XX,200-204,failed").unwrap(), [404..=404, 500..=599, 200..=204, 0..=0]);
        for bad in ["", "4", "ok", "500-400", "1000", "404,", "xxx"] {
            assert!(statuses(bad).is_err(), "{bad}");
        }
    }
}
