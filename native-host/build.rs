//! The compiler notices when an embedded file changes, but not when one is added.

fn main() {
    let embeds = std::env::var_os("CARGO_FEATURE_EMBEDDED").is_some()
        || std::env::var_os("CARGO_CFG_DEBUG_ASSERTIONS").is_none();
    let watched = if embeds { "../extension" } else { "build.rs" };
    println!("cargo::rerun-if-changed={watched}");
}
