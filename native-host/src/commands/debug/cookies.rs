//! `cookies`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::report::count;
use crate::command::{Command, Effect, Message, Output, Spec};
use crate::context::Context;
use crate::contract::{Declaration, Op, op};
use crate::error::Result;
use crate::text::one_line;

#[derive(Debug, Clone, Copy, clap::ValueEnum, Serialize, Deserialize, JsonSchema)]
pub enum SameSite {
    Strict,
    Lax,
    None,
}

/// As in Playwright's storage state.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Cookie {
    name: String,
    value: String,
    /// With a leading dot where subdomains get it too.
    domain: String,
    #[serde(default = "root")]
    path: String,
    /// In seconds since the epoch; -1 until the browser closes.
    #[serde(default = "with_browser")]
    expires: f64,
    #[serde(default)]
    http_only: bool,
    #[serde(default)]
    secure: bool,
    same_site: Option<SameSite>,
    #[serde(skip_serializing_if = "Option::is_none")]
    partition_key: Option<String>,
    /// The other half of a partition: whether a frame of another site stands between the top page and the cookie's.
    #[serde(rename = "_crHasCrossSiteAncestor", skip_serializing_if = "Option::is_none")]
    has_cross_site_ancestor: Option<bool>,
}

fn root() -> String {
    "/".to_owned()
}

fn with_browser() -> f64 {
    -1.0
}

impl Cookie {
    fn line(&self) -> String {
        let expires = jiff::Timestamp::from_second(self.expires as i64).ok().filter(|_| self.expires > 0.0);
        let parts = [
            Some(format!("{}={}", self.name, self.value)),
            Some(format!("Domain={}; Path={}", self.domain, self.path)),
            expires.map(|moment| format!("Expires={moment}")),
            self.http_only.then(|| "HttpOnly".to_owned()),
            self.secure.then(|| "Secure".to_owned()),
            self.same_site.map(|rule| format!("SameSite={rule:?}")),
        ];
        one_line(&parts.into_iter().flatten().collect::<Vec<_>>().join("; "))
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct CookieList {
    cookies: Vec<Cookie>,
}

impl Output for CookieList {
    fn text(&self) -> String {
        if self.cookies.is_empty() {
            return "no cookies".to_owned();
        }
        self.cookies.iter().map(|cookie| cookie.line() + "\n").collect()
    }
}

/// Print the cookies of the page's site, if the user grants that.
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Cookies {
    /// Leave out their values, which needs no grant
    #[arg(long)]
    #[serde(default)]
    redact: bool,
}

op!(Cookies = "cookies", Read -> CookieList);

impl Command for Cookies {
    const SPEC: Spec = Spec::new("cookies", Effect::Reads).aliases(&["cookies get"]);
    const OPS: &[Declaration] = &[Self::OP];
    type Output = CookieList;

    async fn run(self, cx: &Context) -> Result<CookieList> {
        cx.call(&self).await
    }
}

/// Set a cookie, if the user grants that.
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct CookiesSet {
    /// The cookie's name
    name: String,
    /// Its value
    value: String,
    /// The site that it is for; by default the page's
    #[arg(long)]
    url: Option<String>,
    /// The site's domain or one above it, with a leading dot to include subdomains
    #[arg(long)]
    domain: Option<String>,
    /// The path that it is for [default: /]
    #[arg(long)]
    path: Option<String>,
    /// When it ends, in seconds since the epoch; by default with the browser
    #[arg(long, value_name = "SECONDS")]
    expires: Option<u64>,
    /// Hide it from the page's scripts
    #[arg(long, alias = "httpOnly")]
    #[serde(default)]
    http_only: bool,
    /// Send it only over https
    #[arg(long)]
    #[serde(default)]
    secure: bool,
    /// Whether other sites' requests carry it
    #[arg(long, alias = "sameSite", ignore_case = true, value_name = "RULE")]
    same_site: Option<SameSite>,
}

op!(CookiesSet = "cookieSet", Act -> String);

impl Command for CookiesSet {
    const SPEC: Spec = Spec::new("cookies set", Effect::Acts);
    const OPS: &[Declaration] = &[Self::OP];
    type Output = Message;

    async fn run(self, cx: &Context) -> Result<Message> {
        let cookie = Self { path: Some(self.path.unwrap_or_else(root)), ..self };
        let domain = cx.call(&cookie).await?;
        Ok(Message { message: format!("set {} for {domain}", cookie.name) })
    }
}

/// Delete the cookies of the page's site and no other, if the user grants that. It may sign them out there.
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CookiesClear {
    /// Only the cookie with this name
    name: Option<String>,
}

op!(CookiesClear = "cookiesClear", Act -> (usize, String));

impl Command for CookiesClear {
    const SPEC: Spec = Spec::new("cookies clear", Effect::Acts);
    const OPS: &[Declaration] = &[Self::OP];
    type Output = Message;

    async fn run(self, cx: &Context) -> Result<Message> {
        let (deleted, host) = cx.call(&self).await?;
        Ok(Message { message: format!("deleted {} of {host}", count(deleted, "cookie")) })
    }
}
