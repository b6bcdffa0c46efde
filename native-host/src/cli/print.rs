//! Lines to stdout and stderr that cannot drive the terminal.

use std::io::{self, ErrorKind, Write};
use std::sync::OnceLock;

use crate::error::{Code, Error};
use crate::text::inert;

/// After the first failure nothing more is written, so that the output has no hole in its middle.
static STDOUT_FAILURE: OnceLock<io::Error> = OnceLock::new();

pub fn print(text: &str) {
    if !text.is_empty() && is_printing() {
        let line = format!("{}\n", inert(text.strip_suffix('\n').unwrap_or(text)));
        let mut stdout = io::stdout().lock();
        if let Err(cause) = stdout.write_all(line.as_bytes()).and_then(|()| stdout.flush()) {
            STDOUT_FAILURE.get_or_init(|| cause);
        }
    }
}

/// To stderr, whose failure there is no place to tell.
pub fn warn(text: &str) {
    let _ = writeln!(io::stderr(), "{}", inert(text));
}

/// Whether stdout still takes what is printed.
pub fn is_printing() -> bool {
    STDOUT_FAILURE.get().is_none()
}

/// Why output was lost. A closed pipe is no loss: its reader had enough.
pub fn lost_output() -> Option<Error> {
    let cause = STDOUT_FAILURE.get().filter(|cause| cause.kind() != ErrorKind::BrokenPipe)?;
    Some(Error::new(Code::FileError, format!("The command ran, but its output could not be written: {cause}.")))
}
