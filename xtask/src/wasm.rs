//! Builds wasm-core into `extension/generated`, and tells when that is stale.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use crate::Result;
use crate::shell::{self, Run};
use crate::toolchain::Toolchain;

pub const TARGET: &str = "wasm32-unknown-unknown";
const OUTPUTS: [&str; 3] = ["tabwire_core.js", "tabwire_core.d.ts", "tabwire_core_bg.wasm"];
const STAMP: &str = "build.txt";
const NOTICE: &str = "@generated from wasm-core by `cargo xtask wasm`. Do not edit.";

fn committed() -> PathBuf {
    shell::root().join("extension/generated")
}

/// The program that runs wasm-bindgen, compiled when it is first needed.
pub fn glue_from_source() -> Command {
    let mut cargo = shell::cargo();
    cargo.args(["run", "--quiet", "--package", "xtask-glue", "--"]);
    cargo
}

pub fn update() -> Result {
    let fresh = build(glue_from_source())?;
    fs::create_dir_all(committed())?;
    for name in OUTPUTS.into_iter().chain([STAMP]) {
        fs::copy(fresh.join(name), committed().join(name))?;
    }
    let size = fs::metadata(committed().join(OUTPUTS[2]))?.len();
    println!("extension/generated is up to date ({size} bytes of WASM)");
    Ok(())
}

/// Another compiler gives other bytes, so they are compared only when the
/// compiler is the recorded one. The digests of the sources and of the
/// committed files are compared always.
pub fn check(glue: Command) -> Result {
    let stale = |why: &str| Err(format!("extension/generated is stale: {why}; run `cargo xtask wasm`").into());
    let Ok(recorded) = fs::read_to_string(committed().join(STAMP)) else {
        return stale("it has no build.txt");
    };
    if field(&recorded, "sources") != Some(&digest_of_sources()?) {
        return stale("wasm-core or its dependencies changed");
    }
    if field(&recorded, "outputs") != Some(&digest_of_outputs(&committed())?) {
        return stale("its files were edited");
    }
    let rebuilt = fs::read_to_string(build(glue)?.join(STAMP))?;
    if field(&rebuilt, "compiler") != field(&recorded, "compiler") {
        println!("extension/generated matches its sources; bytes were not compared, as the compiler differs");
    } else if field(&rebuilt, "outputs") == field(&recorded, "outputs") {
        println!("extension/generated matches a rebuild byte for byte");
    } else {
        return stale("a rebuild with the same compiler differs");
    }
    Ok(())
}

pub fn update_goldens() -> Result {
    shell::cargo().args(["test", "--package", "tabwire-core", "--test", "golden"]).env("UPDATE_EXPECT", "1").run()
}

/// Lints the code that is compiled only for WASM, which a native build never sees.
pub fn lint() -> Result {
    cargo(&Toolchain::for_targets(&[TARGET])?, "clippy")?.args(["--", "-Dwarnings"]).run()
}

fn cargo(toolchain: &Toolchain, verb: &str) -> Result<Command> {
    let mut cargo = toolchain.cargo();
    cargo.args([verb, "--quiet", "--package", "tabwire-core", "--lib"]);
    cargo.args(["--profile", "wasm", "--target", TARGET]);
    cargo.env("CARGO_ENCODED_RUSTFLAGS", remap_flags(toolchain)?.join("\x1f")).env("CARGO_INCREMENTAL", "0");
    Ok(cargo)
}

fn field<'a>(stamp: &'a str, name: &str) -> Option<&'a str> {
    stamp.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(": "))
}

/// Builds the outputs and their stamp in a scratch folder, and returns it.
fn build(mut glue: Command) -> Result<PathBuf> {
    let sources = digest_of_sources()?;
    let toolchain = Toolchain::for_targets(&[TARGET])?;
    cargo(&toolchain, "build")?.run()?;

    let folder = shell::target().join("generated");
    shell::empty_folder(&folder)?;
    glue.arg(Toolchain::output(TARGET).join("wasm/tabwire_core.wasm")).arg(&folder).run()?;
    for name in &OUTPUTS[..2] {
        let code = fs::read_to_string(folder.join(name))?;
        fs::write(folder.join(name), format!("// {NOTICE}\n{code}"))?;
    }

    let compiler = format!("rustc {} on {}", toolchain.describe("release")?, toolchain.describe("host")?);
    let outputs = digest_of_outputs(&folder)?;
    let stamp = format!("{NOTICE}\nformat: 1\ncompiler: {compiler}\nsources: {sources}\noutputs: {outputs}\n");
    fs::write(folder.join(STAMP), stamp)?;
    Ok(folder)
}

/// Panic messages hold source paths; these flags keep this machine's out of them.
fn remap_flags(toolchain: &Toolchain) -> Result<Vec<String>> {
    // A registry's folder appears with its first download.
    shell::cargo().args(["fetch", "--quiet", "--target", TARGET]).run()?;
    let cargo_home = env::var_os("CARGO_HOME").map(PathBuf::from);
    let cargo_home = cargo_home.or_else(|| Some(env::home_dir()?.join(".cargo")));
    let standard_library = toolchain.sysroot()?.join("lib/rustlib/src/rust");
    let mut prefixes = vec![
        (shell::root(), "/tabwire".to_owned()),
        (standard_library, format!("/rustc/{}", toolchain.describe("commit-hash")?)),
    ];
    let registries = fs::read_dir(cargo_home.unwrap_or_default().join("registry/src"));
    for registry in registries.into_iter().flatten() {
        prefixes.push((registry?.path(), "/crates".to_owned()));
    }
    let flag = |(from, to): (PathBuf, String)| format!("--remap-path-prefix={}={to}", from.display());
    Ok(prefixes.into_iter().map(flag).collect())
}

/// Covers the crate's code, its manifest, its locked dependencies and the profiles it is built with.
fn digest_of_sources() -> Result<String> {
    let core = shell::root().join("wasm-core");
    let mut parts = vec![fs::read(core.join("Cargo.toml"))?];
    for name in shell::files_under(&core.join("src"))? {
        parts.push(fs::read(core.join("src").join(&name))?);
        parts.push(name.into_bytes());
    }

    let tree = shell::cargo()
        .args(["tree", "--quiet", "--package", "tabwire-core", "--target", TARGET])
        .args(["--edges", "normal,no-proc-macro", "--prefix", "none"])
        .read()?;
    let without_path = |line: &str| line.split(" (").next().unwrap_or_default().as_bytes().to_vec();
    parts.extend(tree.lines().map(without_path).collect::<BTreeSet<_>>());

    let workspace = fs::read_to_string(shell::root().join("Cargo.toml"))?;
    let used = |table: &&str| table.starts_with("[profile.release]") || table.starts_with("[profile.wasm]");
    parts.extend(workspace.split("\n\n").filter(used).map(|table| table.trim().into()));
    Ok(digest(&parts))
}

fn digest_of_outputs(folder: &Path) -> Result<String> {
    let parts = OUTPUTS.iter().map(|name| {
        fs::read(folder.join(name)).map_err(|error| format!("cannot read {name}: {error}; run `cargo xtask wasm`"))
    });
    Ok(digest(&parts.collect::<std::result::Result<Vec<_>, _>>()?))
}

/// 64-bit FNV-1a. It guards against forgetting, not forgery, and unlike the
/// standard library's hasher it is the same in every release of Rust.
fn digest(parts: &[Vec<u8>]) -> String {
    let bytes = parts.iter().flat_map(|part| {
        let length = (part.len() as u64).to_le_bytes();
        length.into_iter().chain(part.iter().copied())
    });
    let hash =
        bytes.fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3));
    format!("{hash:016x}")
}
