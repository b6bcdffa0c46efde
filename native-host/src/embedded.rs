//! The extension's files, carried inside the binary.

#[derive(rust_embed::Embed)]
#[folder = "../extension"]
struct Extension;

/// Each file that Chrome needs, with its path inside the extension's folder.
pub fn extension_files() -> Vec<(String, Vec<u8>)> {
    Extension::iter()
        .filter(|path| !path.ends_with(".d.ts") && path != "tsconfig.json")
        .filter_map(|path| Some((path.to_string(), Extension::get(&path)?.data.into_owned())))
        .collect()
}
