//! What this binary installs: itself, and the extension that it carries.

use std::path::PathBuf;

use tabwire_installer::Payload;

use crate::error::{Error, Result};

#[derive(rust_embed::Embed)]
#[folder = "../extension"]
struct Extension;

pub struct Bundle {
    pub binary: PathBuf,
    pub extension: Vec<(String, Vec<u8>)>,
}

impl Bundle {
    pub fn load() -> Result<Self> {
        let for_developers =
            |name: &str| name.ends_with(".d.ts") || ["tsconfig.json", "generated/build.txt"].contains(&name);
        let names = Extension::iter().filter(|name| !for_developers(name));
        let files = names.filter_map(|name| Some((name.to_string(), Extension::get(&name)?.data.into_owned())));
        let extension: Vec<_> = files.collect();
        if extension.is_empty() {
            return Err(Error::internal("this debug build reads the extension from its checkout, which is gone"));
        }
        Ok(Self { binary: std::env::current_exe().map_err(Error::internal)?, extension })
    }

    pub fn payload(&self) -> Payload<'_> {
        Payload { binary: &self.binary, extension: &self.extension }
    }
}
