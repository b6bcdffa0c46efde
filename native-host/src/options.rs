//! The flags that every command takes.

use std::hash::{BuildHasher, RandomState};
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};

const MAX_TIMEOUT_MS: u64 = 24 * 60 * 60 * 1000;
const MAX_SESSION_NAME: usize = 64;
const MAX_ANCESTORS: usize = 6;

/// Variables in which agents offer the id of their conversation.
const AGENT_IDS: [(&str, &str); 2] = [("CLAUDE_CODE_SESSION_ID", "claude"), ("CODEX_THREAD_ID", "codex")];

#[derive(Debug, Clone, Default, clap::Args, Serialize, Deserialize)]
#[command(next_help_heading = "Options for every command", about = None, long_about = None)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Options {
    /// The session to work in [env: TABWIRE_SESSION]
    #[arg(long, value_name = "NAME")]
    pub session: Option<String>,
    /// The browser profile, where several are connected [env: TABWIRE_PROFILE]
    #[arg(long, value_name = "NAME")]
    pub profile: Option<String>,
    /// A tab of the session, by id or label, instead of its current one
    #[arg(long, value_name = "ID")]
    pub tab: Option<String>,
    /// Print one line of JSON
    #[arg(long)]
    pub json: bool,
    /// Give up after this many milliseconds
    #[arg(long, value_name = "MS")]
    pub timeout: Option<u64>,
    /// Until it closes, the session may only navigate and read
    #[arg(long)]
    pub read_only: bool,
    /// Until it closes, the session may reach only these domains (comma-separated; *.example.com for subdomains)
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    pub allowed_domains: Option<Vec<String>>,
    /// Whether stdin is the command's to read. Inside a batch, script or server it is not.
    #[arg(skip)]
    #[serde(skip)]
    pub lends_stdin: bool,
}

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

fn agent_name() -> Option<String> {
    AGENT_IDS.iter().find_map(|(name, agent)| {
        let id: Vec<char> = variable(name)?.chars().filter(char::is_ascii_alphanumeric).collect();
        // Some ids start with the time, so their end tells them apart best.
        Some(format!("{agent}-{}", String::from_iter(&id[id.len().saturating_sub(8)..])))
    })
}

/// A name that no other session or caller has.
pub fn unique_name(prefix: &str) -> String {
    format!("{prefix}-{:08x}", RandomState::new().hash_one(()) as u32)
}

impl Options {
    /// The session that the flag or `TABWIRE_SESSION` names.
    pub fn named_session(&self) -> Option<String> {
        self.session.clone().or_else(|| variable("TABWIRE_SESSION"))
    }

    pub fn session_name(&self) -> String {
        self.named_session().or_else(agent_name).unwrap_or_else(|| "default".to_owned())
    }

    /// Who runs the command, the most particular first: two programs that share a shell or a conversation differ in
    /// their nearest ancestors, and a passing wrapper such as `timeout` counts as the shell that started it.
    pub fn callers(&self) -> Vec<String> {
        static THIS_PROCESS: LazyLock<String> = LazyLock::new(|| unique_name("process"));
        static ANCESTORS: LazyLock<Vec<u32>> =
            LazyLock::new(|| crate::transport::ancestor_pids().take(MAX_ANCESTORS).collect());
        let is_nested = !self.lends_stdin;
        let agent = agent_name().unwrap_or_default();
        let ancestors = ANCESTORS.iter().map(|pid| format!("{agent}/{pid}"));
        is_nested.then(|| THIS_PROCESS.clone()).into_iter().chain(ancestors).chain([agent.clone()]).collect()
    }

    pub fn profile_name(&self) -> Option<String> {
        self.profile.clone().or_else(|| variable("TABWIRE_PROFILE"))
    }

    /// Whether the command's text goes straight to stdout, so that it may print as it goes.
    pub fn prints_text(&self) -> bool {
        self.lends_stdin && !self.json
    }

    pub fn validate(&self) -> Result<()> {
        let session = self.session_name();
        let is_plain = session.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c));
        if !is_plain || session.starts_with('.') || !(1..=MAX_SESSION_NAME).contains(&session.len()) {
            return Err(Error::usage(format!("{session:?} cannot be a session's name."))
                .hint(format!("Use up to {MAX_SESSION_NAME} bytes of letters, digits, '-', '_' and '.'.")));
        }
        if self.timeout.is_some_and(|timeout| !(1..=MAX_TIMEOUT_MS).contains(&timeout)) {
            return Err(Error::usage(format!("--timeout takes 1 to {MAX_TIMEOUT_MS} milliseconds.")));
        }
        Ok(())
    }
}
