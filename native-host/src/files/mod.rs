//! The agent's files. Only the client process touches them, and every path that an agent names comes through here.

pub mod confinement;
mod output;

use std::fs::File;
use std::io::Read;
use std::path::Path;

pub use output::OutputFile;
use tabwire_installer::Home;

use crate::error::{Code, Error, Result};

/// The most text that a command reads from a file or from stdin.
const MAX_TEXT: u64 = 32 << 20;

pub fn home() -> Result<Home> {
    Home::from_env().map_err(|cause| Error::new(Code::SetupFailed, format!("tabwire has no home: {cause}.")))
}

pub fn open(path: &Path) -> Result<File> {
    File::open(confinement::readable(path)?).map_err(|cause| Error::file("read", path, cause))
}

/// Like `open`, for a reader that needs the file's size or must not wait on a pipe.
pub fn open_regular(path: &Path) -> Result<File> {
    if confinement::readable(path)?.metadata().is_ok_and(|found| !found.is_file()) {
        return Err(Error::file("read", path, "it is not a regular file"));
    }
    open(path)
}

/// The real path of a folder whose files are to be listed.
pub fn readable_folder(path: &Path) -> Result<std::path::PathBuf> {
    confinement::readable(path)?.canonicalize().map_err(|cause| Error::file("read", path, cause))
}

/// Reads UTF-8, or UTF-16 with a byte-order mark, from a file or, given none, from stdin.
pub fn read_text(path: Option<&Path>) -> Result<String> {
    let name = path.unwrap_or(Path::new("stdin"));
    let source: Box<dyn Read> = match path {
        Some(path) => Box::new(open(path)?),
        None => Box::new(std::io::stdin()),
    };
    let mut bytes = Vec::new();
    source.take(MAX_TEXT + 1).read_to_end(&mut bytes).map_err(|cause| Error::file("read", name, cause))?;
    if bytes.len() as u64 > MAX_TEXT {
        return Err(Error::new(Code::TooLarge, format!("The input is over the limit of {} MiB.", MAX_TEXT >> 20)));
    }
    match encoding_rs::UTF_8.decode(&bytes) {
        (text, _, false) => Ok(text.into_owned()),
        (_, encoding, true) => {
            Err(Error::file("read", name, format!("it is not valid {}", encoding.name())).hint("Save it as UTF-8."))
        }
    }
}

pub fn decode_base64(data: &str) -> Result<Vec<u8>> {
    base64::Engine::decode(&base64::engine::general_purpose::STANDARD, data).map_err(Error::internal)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_read_as_its_byte_order_mark_says() {
        let text = "fill e1 林檎 🍎\r\n";
        let marked = format!("\u{FEFF}{text}");
        let file = tempfile::NamedTempFile::new().unwrap();
        let read = |bytes: Vec<u8>| {
            std::fs::write(&file, bytes).unwrap();
            read_text(Some(file.path()))
        };
        assert_eq!(read(text.into()).unwrap(), text);
        assert_eq!(read(marked.clone().into()).unwrap(), text);
        assert_eq!(read(marked.encode_utf16().flat_map(u16::to_le_bytes).collect()).unwrap(), text);
        assert_eq!(read(marked.encode_utf16().flat_map(u16::to_be_bytes).collect()).unwrap(), text);
        assert!(read(b"caf\xE9".into()).unwrap_err().message.contains("not valid UTF-8"));
    }
}
