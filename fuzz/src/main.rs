//! Feeds bytes to our own decoders. Built without `--cfg fuzzing`, it replays the files that it is given.

#![cfg_attr(fuzzing, no_main)]

mod frames;
#[path = "../../native-host/src/framing.rs"]
mod framing;
mod pages;

/// The first byte picks the decoder, so one corpus serves both.
fn check(input: &[u8]) {
    match input.split_first() {
        Some((b'f', stream)) => frames::check(stream),
        Some((b'p', records)) => pages::check(&String::from_utf8_lossy(records)),
        _ => {}
    }
}

#[cfg(fuzzing)]
libfuzzer_sys::fuzz_target!(|input: &[u8]| check(input));

#[cfg(not(fuzzing))]
fn main() -> std::io::Result<()> {
    std::env::args().skip(1).try_for_each(|file| std::fs::read(file).map(|input| check(&input)))
}
