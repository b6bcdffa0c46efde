//! Files that commands write.

use std::fs::File;
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

use super::{confinement, home};
use crate::error::{Error, Result};

/// An owner-only file that appears only when it is whole. Until then it has no name, so a command that fails or is
/// killed leaves nothing behind.
pub struct OutputFile {
    draft: File,
    path: PathBuf,
}

impl OutputFile {
    /// Made before the work, so that a bad path loses nothing.
    pub fn create(path: &Path) -> Result<Self> {
        Self::at(confinement::writable(path)?)
    }

    /// At `path`, or else under a new name in the home's `output` folder.
    pub fn create_or_default(path: Option<&Path>, stem: &str, extension: &str) -> Result<Self> {
        if let Some(path) = path {
            return Self::create(path);
        }
        let name = format!("{stem}-{}.{extension}", jiff::Timestamp::now().strftime("%Y%m%d-%H%M%S-%6f"));
        let in_home = home().ok().and_then(|home| Self::at(home.private_folder("output").ok()?.join(&name)).ok());
        // An agent's sandbox may make the home read-only.
        in_home.map_or_else(|| Self::at(std::env::temp_dir().join(format!("tabwire-{name}"))), Ok)
    }

    fn at(path: PathBuf) -> Result<Self> {
        let failed = |cause| Error::file("write", &path, cause);
        let path = std::path::absolute(&path).map_err(failed)?;
        if path.metadata().is_ok_and(|found| !found.is_file()) {
            return Err(Error::file("write", &path, "it is not a regular file"));
        }
        let nearest_folder = path.ancestors().skip(1).find(|folder| folder.exists()).unwrap_or(&path);
        Ok(Self { draft: tempfile::tempfile_in(nearest_folder).map_err(failed)?, path })
    }

    pub fn append(&mut self, bytes: &[u8]) -> Result<()> {
        self.draft.write_all(bytes).map_err(|cause| Error::file("write", &self.path, cause))
    }

    /// Returns the absolute path.
    pub fn finish(mut self) -> Result<PathBuf> {
        self.publish().map_err(|cause| Error::file("write", &self.path, cause))?;
        confinement::note_written(&self.path);
        Ok(self.path)
    }

    fn publish(&mut self) -> io::Result<()> {
        let folder = self.path.parent().unwrap_or(&self.path);
        std::fs::create_dir_all(folder)?;
        let mut whole = tempfile::Builder::new().prefix(".tabwire").tempfile_in(folder)?;
        self.draft.rewind()?;
        io::copy(&mut self.draft, whole.as_file_mut())?;
        if confinement::may_replace(&self.path) {
            return tabwire_installer::persist(whole, &self.path);
        }
        whole.persist_noclobber(&self.path)?;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_shows_until_the_file_is_whole() {
        let folder = tempfile::tempdir().unwrap();
        let mut file = OutputFile::create(&folder.path().join("new/report.txt")).unwrap();
        file.append(b"whole").unwrap();
        #[cfg(unix)]
        assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 0);
        let path = file.finish().unwrap();
        assert_eq!(std::fs::read(&path).unwrap(), b"whole");
        assert_eq!(std::fs::read_dir(path.parent().unwrap()).unwrap().count(), 1);
        assert!(OutputFile::create(&path.join("below-a-file")).is_err());
    }
}
