//! The project's chores: `cargo xtask CHORE`.

mod dist;
mod docs;
mod floors;
mod fuzz;
mod needs;
mod npm;
mod platform;
mod portability;
mod product;
mod shell;
mod test;
mod toolchain;
mod wasm;
mod windows;

use std::{env, process::ExitCode};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

const USAGE: &str = "\
usage: cargo xtask CHORE

  demo [--headless]                  fill in a form in a real browser, step by step
  test [NAME…]                       lints, type checks and every test; or the named steps and browser test files
  test windows                       run the Windows build under Wine; no other test run includes it
  wasm [--check]                     rebuild extension/generated, or fail if it is stale
  docs [--check]                     write docs/commands.md and the extension's contract, or fail if they are stale
  golden                             write anew what wasm-core's golden tests expect
  dist [--debug] [PLATFORM…|all]     make archives, npm packages and the store's zip in target/dist
  bench [PAGES]                      measure a release build
  focus [KEYS] [RATE] [SCENE]        count the keys that a typing user loses while an agent works
  fuzz [SECONDS]                     fuzz the frame and page decoders
  soak [SESSIONS] [COMMANDS] [SEED]  drive a release build while killing its parts at random";

fn main() -> ExitCode {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    let outcome = match arguments.as_slice() {
        ["help" | "--help" | "-h"] | [_, "--help" | "-h"] => {
            println!("{USAGE}");
            Ok(())
        }
        ["demo", flags @ ..] => product::demo(flags),
        ["test", "windows"] => windows::test(),
        ["test", names @ ..] => test::run(names),
        ["wasm"] => wasm::update(),
        ["wasm", "--check"] => wasm::check(wasm::glue_from_source()),
        ["docs"] => product::build(product::Profile::Debug).and_then(|binary| docs::update(&binary)),
        ["docs", "--check"] => product::build(product::Profile::Debug).and_then(|binary| docs::check(&binary)),
        ["golden"] => wasm::update_goldens(),
        ["dist", arguments @ ..] => dist::make(arguments),
        ["fuzz"] => fuzz::run("300"),
        ["fuzz", seconds] => fuzz::run(seconds),
        [script @ ("bench" | "focus" | "soak"), arguments @ ..] => product::measure(script, arguments),
        _ => {
            eprintln!("{USAGE}");
            return ExitCode::from(2);
        }
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("xtask: {error}");
            ExitCode::FAILURE
        }
    }
}
