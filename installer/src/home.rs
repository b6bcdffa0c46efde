//! The folder that holds all of tabwire's state.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Home(PathBuf);

impl Home {
    pub fn at(root: impl Into<PathBuf>) -> Self {
        Self(root.into())
    }

    pub fn of_user(user_home: &Path) -> Self {
        Self(user_home.join(".tabwire"))
    }

    /// `TABWIRE_HOME`, or `.tabwire` in the user's home folder.
    pub fn from_env() -> io::Result<Self> {
        match env::var_os("TABWIRE_HOME").filter(|root| !root.is_empty()) {
            Some(root) => std::path::absolute(root).map(Self),
            None => env::home_dir()
                .map(|user_home| Self::of_user(&user_home))
                .ok_or_else(|| io::Error::other("no home folder is known; set TABWIRE_HOME")),
        }
    }

    /// The home that the running binary was installed in. The host gets
    /// Chrome's environment, not the shell's, so it cannot trust `TABWIRE_HOME`.
    pub fn of_installed_binary() -> io::Result<Self> {
        let binary = env::current_exe()?;
        let root = binary.ancestors().nth(2);
        root.map(Self::at).ok_or_else(|| io::Error::other("the binary is not inside a tabwire home"))
    }

    pub fn root(&self) -> &Path {
        &self.0
    }

    pub fn binary(&self) -> PathBuf {
        let name = format!("tabwire{}", env::consts::EXE_SUFFIX);
        self.0.join("bin").join(name)
    }

    pub fn extension(&self) -> PathBuf {
        self.0.join("extension")
    }

    /// The page that shows how to load the extension.
    pub fn steps_page(&self) -> PathBuf {
        self.0.join("load-the-extension.html")
    }

    /// Where running hosts announce themselves.
    pub fn run(&self) -> PathBuf {
        self.0.join("run")
    }

    /// A folder in the home that only its owner can enter, made if it is missing.
    pub fn private_folder(&self, name: &str) -> io::Result<PathBuf> {
        let folder = self.0.join(name);
        let mut builder = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(&folder)?;
        Ok(folder)
    }
}
