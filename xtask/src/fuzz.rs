//! Runs libFuzzer on the frame and page decoders. Stable Rust will do, since no sanitizer is used.

use std::fs;

use crate::Result;
use crate::shell::{self, Run};
use crate::toolchain::Toolchain;

const FLAGS: &str = "--cfg fuzzing -Cdebug-assertions -Cpasses=sancov-module -Cllvm-args=-sanitizer-coverage-level=4 \
    -Cllvm-args=-sanitizer-coverage-inline-8bit-counters -Cllvm-args=-sanitizer-coverage-pc-table \
    -Cllvm-args=-sanitizer-coverage-trace-compares";

/// The corpus and any findings stay in `target/fuzz`, so a run goes on from the last.
pub fn run(seconds: &str) -> Result {
    let seconds: u32 = seconds.parse().map_err(|_| format!("{seconds:?} is not a number of seconds"))?;
    // Naming the target keeps the flags off build scripts.
    let host = Toolchain::ON_PATH.describe("host")?;
    let folder = shell::target().join("fuzz");
    let mut cargo = shell::cargo();
    cargo.args(["build", "--locked", "--profile", "fuzz", "--package", "tabwire-fuzz", "--target", &host]);
    cargo.env("RUSTFLAGS", FLAGS).env("CARGO_TARGET_DIR", &folder).run()?;

    fs::create_dir_all(folder.join("corpus"))?;
    let seeds = fs::read_to_string(shell::root().join("fuzz/seeds.txt"))?;
    for (index, seed) in seeds.lines().enumerate() {
        fs::write(folder.join(format!("corpus/seed-{index}")), seed)?;
    }
    let mut fuzzer = shell::command(folder.join(host).join("fuzz/tabwire-fuzz"));
    fuzzer.current_dir(&folder).args(["corpus", "-max_len=1500", "-timeout=5", "-print_final_stats=1"]);
    fuzzer.arg(format!("-max_total_time={seconds}")).run()
}
