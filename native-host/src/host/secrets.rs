//! Runs the command that the user set up for a secret. Only the extension can ask for that, and only it gets the value.

use std::process::Stdio;
use std::time::Duration;

use serde::Deserialize;
use serde_json::json;
use tokio::io::{AsyncRead, AsyncReadExt};
use tokio::process::Command;

/// Long enough for the user to unlock their password manager.
const WAIT: Duration = Duration::from_secs(90);
const MAX_OUTPUT: u64 = 64 << 10;
const MAX_COMPLAINT: usize = 200;

#[derive(Deserialize)]
pub struct Request {
    id: String,
    command: String,
}

/// The message for the extension.
pub async fn answer(Request { id, command }: Request) -> String {
    let secret = match first_line(&command, WAIT).await {
        Ok(value) => json!({ "id": id, "value": value }),
        Err(problem) => json!({ "id": id, "problem": problem }),
    };
    json!({ "secret": secret }).to_string()
}

#[cfg(unix)]
fn shell(line: &str) -> Command {
    let mut shell = Command::new("/bin/sh");
    // A browser that was started from the Dock has no Homebrew on its PATH.
    shell.arg("-c").arg(format!("PATH=\"$PATH:/opt/homebrew/bin:/usr/local/bin\"\n{line}"));
    shell
}

#[cfg(windows)]
fn shell(line: &str) -> Command {
    const CREATE_NO_WINDOW: u32 = 0x0800_0000;
    let mut shell = Command::new("cmd.exe");
    shell.raw_arg(format!("/d /s /c \"{line}\"")).creation_flags(CREATE_NO_WINDOW);
    shell
}

async fn read_capped(pipe: Option<impl AsyncRead + Unpin>) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    if let Some(pipe) = pipe {
        pipe.take(MAX_OUTPUT + 1).read_to_end(&mut bytes).await.map_err(|cause| cause.to_string())?;
    }
    if bytes.len() as u64 > MAX_OUTPUT { Err("it printed more than 64 KiB".to_owned()) } else { Ok(bytes) }
}

/// As `pass show` has it, later lines are notes.
async fn first_line(line: &str, wait: Duration) -> Result<String, String> {
    // Our own stdin and stdout are Chrome's port.
    let mut command = shell(line);
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).kill_on_drop(true);
    let mut child = command.spawn().map_err(|cause| cause.to_string())?;
    let (stdout, stderr) = (child.stdout.take(), child.stderr.take());
    let ended = async { child.wait().await.map_err(|cause| cause.to_string()) };
    let all = async { tokio::try_join!(read_capped(stdout), read_capped(stderr), ended) };
    let late = |_| format!("it did not end within {} s", wait.as_secs());
    let (output, complaint, status) = tokio::time::timeout(wait, all).await.map_err(late)??;
    if !status.success() {
        let complaint: String = String::from_utf8_lossy(&complaint).trim().chars().take(MAX_COMPLAINT).collect();
        return Err(if complaint.is_empty() { status.to_string() } else { complaint });
    }
    let output = String::from_utf8(output).map_err(|_| "what it printed is not UTF-8")?;
    let value = output.trim_start_matches('\u{feff}').lines().next().filter(|value| !value.is_empty());
    Ok(value.ok_or("it printed nothing")?.to_owned())
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[tokio::test]
    async fn the_value_is_the_first_line_with_its_spaces() {
        assert_eq!(first_line(r"printf ' 林 檎 \r\nurl: x\n'", WAIT).await.unwrap(), " 林 檎 ");
    }

    #[tokio::test]
    async fn a_command_that_gives_no_value_says_why() {
        for (line, problem) in [
            ("echo half; echo locked >&2; exit 1", "locked"),
            ("exit 3", "exit status: 3"),
            ("cat", "it printed nothing"),
            (r"printf '\377'", "what it printed is not UTF-8"),
            ("yes", "it printed more than 64 KiB"),
        ] {
            assert_eq!(first_line(line, WAIT).await.unwrap_err(), problem, "{line}");
        }
        let late = first_line("exec sleep 60", Duration::ZERO).await;
        assert_eq!(late.unwrap_err(), "it did not end within 0 s");
    }
}
