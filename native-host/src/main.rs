//! The one `tabwire` binary: the native-messaging host when Chrome starts it, else the command line.

mod cli;
mod client;
mod command;
mod commands;
mod context;
mod contract;
mod error;
mod files;
mod framing;
mod host;
mod mcp;
mod nested;
mod options;
mod pipeline;
mod protocol;
mod registry;
mod schema;
mod script;
mod text;
mod transport;
mod typescript;

use std::process::ExitCode;

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let started_by_chrome =
        arguments.first().is_some_and(|first| first.to_string_lossy().starts_with("chrome-extension://"));
    let runtime =
        tokio::runtime::Builder::new_current_thread().enable_all().build().expect("the system provides an event loop");
    let status = if started_by_chrome { runtime.block_on(host::run()) } else { runtime.block_on(cli::run(arguments)) };
    // A read of stdin cannot be cancelled, and must not hold up the exit.
    runtime.shutdown_background();
    status
}
