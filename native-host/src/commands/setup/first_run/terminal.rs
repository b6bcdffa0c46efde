//! Talking with the person at the terminal.

use std::io::{self, IsTerminal, Write};

use tokio::io::{AsyncBufReadExt, BufReader, Stdin};

use crate::context::Context;
use crate::text::inert;

/// CI services and agents run commands on terminals at which nobody sits.
const UNATTENDED: [&str; 3] = ["CI", "CLAUDECODE", "CODEX_THREAD_ID"];

pub fn is_attended(cx: &Context) -> bool {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    cx.options.prints_text()
        && io::stdin().is_terminal()
        && io::stdout().is_terminal()
        && !UNATTENDED.into_iter().any(is_set)
}

pub fn say(text: &str) {
    show(&format!("{text}\n"));
}

fn show(text: &str) {
    let mut stdout = io::stdout();
    let _ = stdout.write_all(inert(text).as_bytes()).and_then(|()| stdout.flush());
}

pub struct Terminal(BufReader<Stdin>);

impl Terminal {
    pub fn new() -> Self {
        Self(BufReader::new(tokio::io::stdin()))
    }

    /// The next line, which is empty once input has ended.
    pub async fn line(&mut self) -> Vec<u8> {
        let mut line = Vec::new();
        let _ = self.0.read_until(b'\n', &mut line).await;
        line
    }

    /// Only a yes is one, so that a stray Enter changes nobody's settings.
    pub async fn agrees(&mut self, question: &str) -> bool {
        show(&format!("{question} [y/N] "));
        matches!(self.line().await.trim_ascii().to_ascii_lowercase().as_slice(), b"y" | b"yes")
    }
}
