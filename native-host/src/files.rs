//! The agent's files. Only the client process touches them.

use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use tabwire_installer::Home;

use crate::error::{Code, Error, Result};

/// The most text that a command reads from a file or from stdin.
const MAX_TEXT: u64 = 32 << 20;

pub fn home() -> Result<Home> {
    Home::from_env().map_err(|cause| Error::new(Code::SetupFailed, format!("tabwire has no home: {cause}.")))
}

/// Reads UTF-8 text, without a byte-order mark, from a file or, given none, from stdin.
pub fn read_text(path: Option<&Path>) -> Result<String> {
    let failed = |cause| Error::file("read", path.unwrap_or(Path::new("stdin")), cause);
    let source: Box<dyn Read> = match path {
        Some(path) => Box::new(std::fs::File::open(path).map_err(failed)?),
        None => Box::new(std::io::stdin()),
    };
    let mut text = String::new();
    if source.take(MAX_TEXT + 1).read_to_string(&mut text).map_err(failed)? as u64 > MAX_TEXT {
        return Err(Error::new(Code::TooLarge, format!("The input is over the limit of {} MiB.", MAX_TEXT >> 20)));
    }
    Ok(text.strip_prefix('\u{FEFF}').map(str::to_owned).unwrap_or(text))
}

/// An owner-only file that appears under its name only when it is whole.
pub struct OutputFile {
    draft: tempfile::NamedTempFile,
    path: PathBuf,
}

impl OutputFile {
    /// Made before the work, so that a bad path loses nothing.
    pub fn create(path: &Path) -> Result<Self> {
        let failed = |cause| Error::file("write", path, cause);
        let path = std::path::absolute(path).map_err(failed)?;
        if path.metadata().is_ok_and(|found| !found.is_file()) {
            return Err(Error::file("write", &path, "it is not a regular file"));
        }
        let folder = path.parent().unwrap_or(&path);
        std::fs::create_dir_all(folder).map_err(failed)?;
        let draft = tempfile::Builder::new().prefix(".tabwire").tempfile_in(folder).map_err(failed)?;
        Ok(Self { draft, path })
    }

    /// At `path`, or else under a new name in the home's `output` folder.
    pub fn create_or_default(path: Option<&Path>, stem: &str, extension: &str) -> Result<Self> {
        if let Some(path) = path {
            return Self::create(path);
        }
        let moment = jiff::Timestamp::now().strftime("%Y%m%d-%H%M%S-%6f");
        let home = home()?;
        let folder = home.private_folder("output").map_err(|cause| Error::file("write", home.root(), cause))?;
        Self::create(&folder.join(format!("{stem}-{moment}.{extension}")))
    }

    pub fn append(&mut self, bytes: &[u8]) -> Result<()> {
        self.draft.write_all(bytes).map_err(|cause| Error::file("write", &self.path, cause))
    }

    /// Returns the absolute path.
    pub fn finish(self) -> Result<PathBuf> {
        self.draft.persist(&self.path).map_err(|cause| Error::file("write", &self.path, cause))?;
        Ok(self.path)
    }
}

pub fn decode_base64(data: &str) -> Result<Vec<u8>> {
    base64::Engine::decode(&base64::engine::general_purpose::STANDARD, data).map_err(Error::internal)
}
