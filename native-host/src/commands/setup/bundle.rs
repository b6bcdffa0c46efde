//! What this binary installs: itself, and the extension that it carries.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;

use tabwire_installer::{BUILD_FILE, Payload};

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
        let mut extension: Vec<_> = files.collect();
        if extension.is_empty() {
            return Err(Error::internal("this debug build reads the extension from its checkout, which is gone"));
        }
        name_the_build(&mut extension);
        Ok(Self { binary: std::env::current_exe().map_err(Error::internal)?, extension })
    }

    pub fn payload(&self) -> Payload<'_> {
        Payload { binary: &self.binary, extension: &self.extension }
    }
}

/// The version counts too, since a reload is also what starts the new host.
fn name_the_build(extension: &mut [(String, Vec<u8>)]) {
    extension.sort();
    let mut hasher = DefaultHasher::new();
    (env!("CARGO_PKG_VERSION"), &extension).hash(&mut hasher);
    if let Some((_, source)) = extension.iter_mut().find(|(name, _)| name == BUILD_FILE) {
        *source = format!("export const BUILD = '{:016x}';\n", hasher.finish()).into_bytes();
    }
}
