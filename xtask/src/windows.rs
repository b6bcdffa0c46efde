//! Runs the Windows build under Wine, with this machine's Chromium.

use std::fs;
use std::process::{Command, Stdio};

use crate::platform::WINDOWS;
use crate::product::Profile;
use crate::shell::{self, Run};
use crate::{Result, needs};

pub fn test() -> Result {
    needs::packages(needs::FOR_BROWSER_TESTS)?;
    needs::packages(needs::WINE)?;
    needs::node_modules()?;
    let binary = WINDOWS.build(Profile::Debug)?;
    let prefix = shell::target().join("wine");
    let in_prefix = |program: &str| {
        let mut command = shell::command(program);
        // Without the overrides a new prefix offers to download .NET and a browser engine.
        command.env("WINEPREFIX", &prefix).env("WINEDEBUG", "-all").env("WINEDLLOVERRIDES", "mscoree,mshtml=");
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        command
    };

    // Started first and kept, or Wine's own processes would hold the first command's output open.
    fs::create_dir_all(&prefix)?;
    let quietly =
        |command: &mut Command| command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).run();
    // It fails only where an interrupted run has left the server, which then serves.
    let _ = quietly(in_prefix("wineserver").arg("--persistent"));
    let run = || {
        quietly(&mut in_prefix("wineboot"))?;
        let library = prefix.join("drive_c/windows/system32/bcryptprimitives.dll");
        if !library.exists() {
            let mut gcc = shell::command(needs::MINGW_GCC);
            gcc.args(["-shared", "tests/windows/bcryptprimitives.c", "-ladvapi32", "-o"]).arg(library).run()?;
        }
        let mut node = in_prefix("node");
        node.args(["--test", "--test-timeout=600000", "--test-reporter=spec", "tests/windows/wine.test.js"]);
        node.env("TABWIRE_EXE", &binary).run()
    };
    let outcome = run();
    // It ends only what runs in this prefix.
    in_prefix("wineserver").arg("--kill").run().and(outcome)
}
