//! `state save` and `state load`, in Playwright's storage-state format.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::cookies::Cookie;
use super::report::{brief, count};
use super::set::within;
use crate::command::{Command, Effect, Output, Spec};
use crate::context::Context;
use crate::contract::{Declaration, Op, op};
use crate::error::{Error, Result};
use crate::files::{OutputFile, read_text};

const MAX_COOKIES: usize = 5000;
const MAX_ORIGINS: usize = 200;

#[derive(Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "StorageState")]
struct State {
    cookies: Vec<Cookie>,
    #[serde(default)]
    origins: Vec<Origin>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Origin {
    origin: String,
    #[serde(default)]
    local_storage: Vec<Item>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct Item {
    name: String,
    value: String,
}

#[derive(Serialize, JsonSchema)]
pub struct SavedState {
    path: PathBuf,
    cookies: usize,
    /// How many origins had local storage.
    origins: usize,
}

impl Output for SavedState {
    fn text(&self) -> String {
        let (cookies, origins) = (count(self.cookies, "cookie"), count(self.origins, "origin"));
        format!("saved {} ({cookies}, storage of {origins})", self.path.display())
    }
}

/// Save the cookies and local storage of the sites in the session's tabs, if the user grants that.
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct StateSave {
    /// The file to write, which only its owner can read
    path: PathBuf,
}

op!(struct ReadState {} = "stateSave", Read -> State);

impl Command for StateSave {
    const SPEC: Spec = Spec::new("state save", Effect::Reads);
    const OPS: &[Declaration] = &[ReadState::OP];
    type Output = SavedState;

    async fn run(self, cx: &Context) -> Result<SavedState> {
        let mut file = OutputFile::create(&self.path)?;
        let state = cx.call(&ReadState {}).await?;
        file.append(format!("{:#}\n", json!(state)).as_bytes())?;
        Ok(SavedState { path: file.finish()?, cookies: state.cookies.len(), origins: state.origins.len() })
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct LoadedState {
    cookies: usize,
    origins: usize,
    /// The origins and cookie domains that the user has not approved.
    skipped: Vec<String>,
    /// The names of the cookies that Chrome did not accept.
    refused: Vec<String>,
}

impl Output for LoadedState {
    fn text(&self) -> String {
        let mut text =
            format!("loaded {} and the storage of {}", count(self.cookies, "cookie"), count(self.origins, "origin"));
        for (what, names) in [("skipped, as not approved", &self.skipped), ("refused by Chrome", &self.refused)] {
            if !names.is_empty() {
                text += &format!("\n{what}: {}", brief(&names.join(", "), 500));
            }
        }
        text
    }
}

/// Add a file's cookies and local storage to the browser, for approved sites and if the user grants that.
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct StateLoad {
    /// A file from `state save` or from Playwright
    path: PathBuf,
}

op!(State = "stateLoad", Act -> LoadedState);

impl Command for StateLoad {
    const SPEC: Spec = Spec::new("state load", Effect::Acts);
    const OPS: &[Declaration] = &[State::OP];
    type Output = LoadedState;

    async fn run(self, cx: &Context) -> Result<LoadedState> {
        let state = parse(&read_text(Some(&self.path))?).map_err(|cause| {
            Error::file("load", &self.path, cause)
                .hint("It needs `cookies` and `origins`, as `state save` writes them.")
        })?;
        within("The number of cookies", state.cookies.len(), 0..=MAX_COOKIES)?;
        within("The number of origins", state.origins.len(), 0..=MAX_ORIGINS)?;
        cx.call(&state).await
    }
}

/// The error names the field that does not fit.
fn parse(text: &str) -> Result<State, String> {
    let json: serde_json::Value = serde_json::from_str(text).map_err(|cause| format!("it is not JSON: {cause}"))?;
    if !json.is_object() {
        return Err("it is not a JSON object".to_owned());
    }
    serde_path_to_error::deserialize(json).map_err(|error| {
        let field = if error.path().iter().len() == 0 { "it".to_owned() } else { format!("`{}`", error.path()) };
        let cause = error.inner().to_string();
        // What serde says before this could quote a cookie's value.
        match cause.rsplit_once(", expected ") {
            Some((_, expected)) => format!("{field} must be {}", expected.replace("f64", "a number")),
            None => format!("{field} has a {cause}"),
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bad_file_has_its_field_named_and_no_value_quoted() {
        let with = |field: &str| format!(r#"{{"cookies": [{{"name": "a", "value": "b", {field}}}]}}"#);
        for (file, cause) in [
            (with(r#""path": "/""#), "`cookies[0]` has a missing field `domain`"),
            (with(r#""domain": "a", "expires": "hunter2""#), "`cookies[0].expires` must be a number"),
            (with(r#""sameSite": "hunter2""#), "`cookies[0].sameSite` must be one of `Strict`, `Lax`, `None`"),
            (r#"{"cookies": "hunter2"}"#.into(), "`cookies` must be a sequence"),
            ("{}".into(), "it has a missing field `cookies`"),
            ("[]".into(), "it is not a JSON object"),
            ("hunter2".into(), "it is not JSON: expected value at line 1 column 1"),
        ] {
            assert_eq!(parse(&file).err().unwrap(), cause);
        }
    }
}
