//! Runs every check, compiling each crate once.

use std::io::{self, IsTerminal};
use std::path::Path;
use std::process::Command;
use std::thread;
use std::time::Instant;

use crate::product::{self, Profile};
use crate::shell::{self, Run};
use crate::toolchain::Toolchain;
use crate::{Result, dist, docs, floors, needs, portability, wasm};

const STEPS: [&str; 11] =
    ["rustfmt", "biome", "tsc", "floors", "clippy", "docs", "wasm", "portability", "unit", "dist", "browser"];
/// They only compile, and judge no time, so they can use the time that browser tests spend waiting.
const BESIDE_BROWSER: [&str; 2] = ["wasm", "portability"];

struct Selection {
    steps: Vec<&'static str>,
    browser_files: Vec<String>,
}

impl Selection {
    fn parse(names: &[&str]) -> Result<Self> {
        let files = shell::files_under(&shell::root().join("tests"))?;
        let suites = files.iter().filter_map(|file| file.strip_suffix(".test.js"));
        let mut suites: Vec<&str> = suites.filter(|suite| !suite.contains('/')).collect();
        if let Some(unknown) = names.iter().find(|name| !STEPS.contains(name) && !suites.contains(name)) {
            let (steps, suites) = (STEPS.join(", "), suites.join(", "));
            return Err(format!("{unknown:?} is neither a step ({steps}) nor a browser test file ({suites})").into());
        }
        let named = |name: &str| names.is_empty() || names.contains(&name);
        suites.retain(|suite| named("browser") || named(suite));
        let steps = STEPS.into_iter().filter(|&step| named(step) || (step == "browser" && !suites.is_empty()));
        Ok(Self {
            steps: steps.collect(),
            browser_files: suites.iter().map(|suite| format!("tests/{suite}.test.js")).collect(),
        })
    }

    fn has_any(&self, steps: &[&str]) -> bool {
        steps.iter().any(|step| self.steps.contains(step))
    }
}

pub fn run(names: &[&str]) -> Result {
    let selection = Selection::parse(names)?;
    let started = Instant::now();
    let build = || {
        if selection.has_any(&["clippy", "docs", "wasm", "unit", "dist", "browser"]) {
            timed("build", || linting_cargo("build").arg("--all-targets").run())
        } else {
            Ok(())
        }
    };
    let set_up = || timed("set-up", || install_tools(&selection));
    // Downloads overlap the build, unless its output would bury a question.
    let (tools, built) = if io::stdin().is_terminal() {
        (Ok(set_up()?), build())
    } else {
        thread::scope(|scope| {
            let tools = scope.spawn(set_up);
            let built = build();
            (tools.join().unwrap_or_else(|_| Err("set-up panicked".into())), built)
        })
    };
    tools.and(built)?;

    // One run shows every failure.
    let failures = |steps: &[&'static str]| -> Vec<&'static str> {
        steps.iter().filter(|step| timed(step, || run_step(step, &selection)).is_err()).copied().collect()
    };
    let (browser, others): (Vec<_>, Vec<_>) = selection.steps.iter().partition(|&&step| step == "browser");
    let (beside, before): (Vec<_>, Vec<_>) =
        others.into_iter().partition(|step| !browser.is_empty() && BESIDE_BROWSER.contains(step));
    let mut failed = failures(&before);
    thread::scope(|scope| {
        let compiling = scope.spawn(|| {
            shell::yield_processor();
            failures(&beside)
        });
        failed.extend(failures(&browser));
        failed.extend(compiling.join().unwrap_or_else(|_| beside.clone()));
    });
    let seconds = started.elapsed().as_secs();
    if !failed.is_empty() {
        return Err(format!("{} failed after {seconds} s", failed.join(", ")).into());
    }
    println!("== everything passed in {seconds} s");
    Ok(())
}

fn timed(step: &str, work: impl FnOnce() -> Result) -> Result {
    let started = Instant::now();
    let outcome = work();
    let seconds = started.elapsed().as_secs_f64();
    match &outcome {
        Ok(()) => println!("== {step}: ok in {seconds:.1} s"),
        Err(error) => println!("== {step}: FAILED in {seconds:.1} s: {error}"),
    }
    outcome
}

fn install_tools(selection: &Selection) -> Result {
    if selection.has_any(&["biome", "tsc", "dist", "browser"]) {
        needs::node_modules()?;
    }
    let mut targets = Vec::new();
    targets.extend(selection.has_any(&["wasm"]).then_some(wasm::TARGET));
    targets.extend(portability::TARGETS.iter().filter(|_| selection.has_any(&["portability"])));
    Toolchain::for_targets(&targets)?;
    if selection.has_any(&["browser"]) {
        needs::packages(needs::FOR_BROWSER_TESTS)?;
    }
    Ok(())
}

/// Clippy's driver is a whole compiler. Building our crates with it lints them,
/// and spares the second pass over every dependency that `cargo clippy` makes.
fn linting_cargo(verb: &str) -> Command {
    let mut cargo = shell::cargo();
    cargo.args([verb, "--quiet", "--locked", "--workspace"]).args(product::FEATURES);
    cargo.env("RUSTC_WORKSPACE_WRAPPER", "clippy-driver").env("CLIPPY_ARGS", "--cap-lints=warn");
    cargo
}

/// Cargo replays the finished build's warnings. Judging them here lets the tests run in spite of a lint.
fn deny_warnings() -> Result {
    let messages = linting_cargo("build").args(["--all-targets", "--message-format=json"]).read()?;
    if messages.contains(r#""reason":"compiler-message""#) {
        return Err("the build printed warnings".into());
    }
    Ok(())
}

fn run_step(step: &str, selection: &Selection) -> Result {
    let npx = |arguments: &[&str]| shell::command("npx").arg("--no-install").args(arguments).run();
    let binary = product::path(Profile::Debug, "tabwire");
    match step {
        "rustfmt" => shell::cargo().args(["fmt", "--all", "--check"]).run(),
        "biome" => npx(&["biome", "ci"]),
        "tsc" => ["extension", "native-host/src/script/js", "npm"]
            .iter()
            .try_for_each(|project| npx(&["tsc", "-p", project])),
        "wasm" => wasm::check(shell::command(product::path(Profile::Debug, "xtask-glue"))).and_then(|()| wasm::lint()),
        "floors" => floors::check(),
        "clippy" => deny_warnings(),
        "docs" => docs::check(&binary),
        "portability" => portability::check(),
        "unit" => linting_cargo("test").arg("--no-fail-fast").run(),
        "dist" => dist::test(&binary),
        "browser" => browser_tests(&selection.browser_files, &binary),
        _ => Err(format!("{step} is not a step").into()),
    }
}

fn browser_tests(files: &[String], binary: &Path) -> Result {
    let fails = |file: &&str| {
        let mut node = shell::command("node");
        node.args(["--test", "--test-timeout=300000", "--test-reporter=spec", file]).env("TABWIRE_BIN", binary);
        node.run().is_err()
    };
    let failed: Vec<&str> = files.iter().map(String::as_str).filter(fails).collect();
    if failed.is_empty() { Ok(()) } else { Err(format!("{} failed", failed.join(", ")).into()) }
}
