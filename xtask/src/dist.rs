//! Packs a release: an archive for this system, and the extension for the Chrome Web Store.

use std::fs;
use std::path::Path;

use crate::product::{self, Profile};
use crate::shell::{self, Run};
use crate::toolchain::Toolchain;
use crate::{Result, needs};

const VERSION: &str = env!("CARGO_PKG_VERSION");
const LICENCES: [&str; 2] = ["LICENSE-APACHE", "LICENSE-MIT"];
const COMPLETIONS: [(&str, &str); 4] =
    [("bash", "tabwire.bash"), ("zsh", "_tabwire"), ("fish", "tabwire.fish"), ("powershell", "_tabwire.ps1")];

pub fn make(profile: Profile) -> Result {
    needs::packages(&[needs::ZIP])?;
    let binary = product::build(profile)?;
    let dist = shell::target().join("dist");
    shell::empty_folder(&dist)?;
    archive(&binary, &dist)?;
    store_zip(&dist)?;
    fs::write(dist.join("privacy.md"), store_privacy_text()?)?;
    for name in shell::files_under(&dist)? {
        println!("{}", dist.join(name).display());
    }
    Ok(())
}

fn archive(binary: &Path, dist: &Path) -> Result {
    let name = format!("tabwire-{VERSION}-{}", Toolchain::ON_PATH.describe("host")?);
    let folder = dist.join(&name);
    for part in ["completions", "man", "docs"] {
        fs::create_dir_all(folder.join(part))?;
    }
    fs::copy(binary, folder.join(binary.file_name().unwrap_or_default()))?;
    let docs = shell::files_under(&shell::root().join("docs"))?;
    let docs = docs.iter().map(|page| format!("docs/{page}"));
    for file in docs.chain(LICENCES.into_iter().chain(["README.md"]).map(String::from)) {
        copy(&shell::root().join(&file), &folder.join(&file))?;
    }
    for (shell, file) in COMPLETIONS {
        let script = shell::command(binary).args(["completions", shell]).read()?;
        fs::write(folder.join("completions").join(file), script)?;
    }
    fs::write(folder.join("man/tabwire.1"), shell::command(binary).args(["manual", "man"]).read()?)?;
    shell::command("tar").current_dir(dist).args(["-czf", &format!("{name}.tar.gz"), &name]).run()?;
    Ok(fs::remove_dir_all(folder)?)
}

fn store_zip(dist: &Path) -> Result {
    let (source, staged) = (shell::root().join("extension"), dist.join("extension"));
    let for_developers =
        |name: &String| name.ends_with(".d.ts") || name == "tsconfig.json" || name == "generated/build.txt";
    for name in shell::files_under(&source)?.iter().filter(|name| !for_developers(name)) {
        copy(&source.join(name), &staged.join(name))?;
    }
    for licence in LICENCES {
        copy(&shell::root().join(licence), &staged.join(licence))?;
    }
    // The store assigns a new item its own key, and refuses a manifest that brings one.
    let manifest = fs::read_to_string(source.join("manifest.json"))?;
    let lines = manifest.split_inclusive('\n').filter(|line| !line.starts_with(r#"  "key":"#));
    fs::write(staged.join("manifest.json"), lines.collect::<String>())?;

    shell::command("zip")
        .current_dir(&staged)
        .args(["-q", "-X"])
        .arg(dist.join(format!("tabwire-extension-{VERSION}.zip")))
        .args(shell::files_under(&staged)?)
        .run()?;
    Ok(fs::remove_dir_all(staged)?)
}

/// The privacy page, with the reasons for the permissions in place of its link to them.
fn store_privacy_text() -> Result<String> {
    const HEADING: &str = "\n## Permissions\n";
    let split = |page: &str| -> Result<(String, String)> {
        let text = fs::read_to_string(shell::root().join(page))?;
        let (before, after) = text.split_once(HEADING).ok_or(format!("{page} has no Permissions section"))?;
        Ok((before.into(), after.split("\n## ").next().unwrap_or_default().into()))
    };
    Ok(split("docs/privacy.md")?.0 + HEADING + &split("docs/security.md")?.1)
}

fn copy(from: &Path, to: &Path) -> Result {
    fs::create_dir_all(to.parent().unwrap_or(to))?;
    fs::copy(from, to).map_err(|error| format!("cannot copy {}: {error}", from.display()))?;
    Ok(())
}
