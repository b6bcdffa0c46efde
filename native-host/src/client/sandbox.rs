//! What helps a process that may not reach the host, which is usually one in an agent's sandbox.

use std::env::consts::OS;
use std::path::Path;

const MCP: &str = "Ask the user to add tabwire as an MCP server (`tabwire install` on a terminal offers to), which runs outside the sandbox";

/// `place` is the socket, or the folder that could not be read.
pub fn remedy(place: &Path) -> String {
    remedy_on(OS, |name| std::env::var_os(name).is_some(), place)
}

fn remedy_on(os: &str, is_set: impl Fn(&str) -> bool, place: &Path) -> String {
    let is_codex = is_set("CODEX_SANDBOX_NETWORK_DISABLED") || is_set("CODEX_SANDBOX");
    let is_claude = is_set("CLAUDECODE") || is_set("SANDBOX_RUNTIME");
    let is_socket = place.extension().is_some_and(|ending| ending == "sock");
    let setting = match os {
        _ if !is_socket => None,
        _ if is_codex => {
            Some("set `network_access = true` under `[sandbox_workspace_write]` in Codex's config.toml".into())
        }
        "macos" if is_claude => {
            Some(format!("add {place:?} to `sandbox.network.allowUnixSockets` in Claude Code's settings"))
        }
        // There a list of sockets is ignored, as the kernel's filter cannot see paths.
        _ if is_claude => Some("set `sandbox.network.allowAllUnixSockets` to true in Claude Code's settings".into()),
        _ => None,
    };
    match setting {
        Some(setting) => format!("{MCP}, or to {setting}."),
        None => format!("It must run as the browser's user. Is it in a sandbox? {MCP}."),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_sandbox_is_told_the_setting_that_it_heeds() {
        for (os, variable, place, expected) in [
            ("linux", "CLAUDECODE", "/run/a.sock", "allowAllUnixSockets"),
            ("macos", "CLAUDECODE", "/run/a.sock", r#""/run/a.sock" to `sandbox.network.allowUnixSockets`"#),
            ("linux", "CODEX_SANDBOX_NETWORK_DISABLED", "/run/a.sock", "network_access = true"),
            ("windows", "CODEX_SANDBOX_NETWORK_DISABLED", r"\\.\pipe\a", "browser's user"),
            ("linux", "CLAUDECODE", "/run", "browser's user"),
            ("linux", "TERM", "/run/a.sock", "browser's user"),
        ] {
            let remedy = remedy_on(os, |name| name == variable, Path::new(place));
            assert!(remedy.contains(expected) && remedy.contains("MCP"), "{remedy}");
        }
    }
}
