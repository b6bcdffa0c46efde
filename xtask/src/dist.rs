//! Packs a release: archives with their checksums, npm packages, and the extension for the Chrome Web Store.

use std::fs;
use std::path::{Path, PathBuf};

use crate::platform::{self, Platform};
use crate::product::{self, Profile};
use crate::shell::{self, Run, copy};
use crate::toolchain::Toolchain;
use crate::{Result, needs, npm};

pub const VERSION: &str = env!("CARGO_PKG_VERSION");
pub const LICENCES: [&str; 2] = ["LICENSE-APACHE", "LICENSE-MIT"];
const PAGES: [&str; 4] = ["README.md", "README.zh-CN.md", "CHANGELOG.md", "ARCHITECTURE.md"];
const COMPLETIONS: [(&str, &str); 4] =
    [("bash", "tabwire.bash"), ("zsh", "_tabwire"), ("fish", "tabwire.fish"), ("powershell", "_tabwire.ps1")];

struct Build {
    binary: PathBuf,
    target: String,
    /// None on a system that npm gets no package for.
    platform: Option<Platform>,
}

impl Build {
    fn native(binary: PathBuf) -> Result<Self> {
        Ok(Self { binary, target: Toolchain::ON_PATH.describe("host")?, platform: Platform::of_this_machine() })
    }
}

pub fn make(arguments: &[&str]) -> Result {
    let profile = if arguments.contains(&"--debug") { Profile::Debug } else { Profile::Release };
    let mut platforms = Vec::new();
    for name in arguments.iter().filter(|word| **word != "--debug") {
        platforms.extend(if *name == "all" { platform::ALL.to_vec() } else { vec![Platform::named(name)?] });
    }
    needs::packages(&[needs::ZIP, needs::NPM])?;
    let mut builds = Vec::new();
    for platform in platform::ALL.into_iter().filter(|platform| platforms.contains(platform)) {
        let binary = platform.build(profile)?;
        builds.push(Build { binary, target: platform.target.into(), platform: Some(platform) });
    }
    if builds.is_empty() {
        builds.push(Build::native(product::build(profile)?)?);
    }
    let runnable = builds.iter().find(|build| build.platform == Platform::of_this_machine());
    let runnable = runnable.map_or_else(|| product::build(Profile::Debug), |build| Ok(build.binary.clone()))?;
    let dist = shell::target().join("dist");
    pack(&builds, &runnable, &dist)?;
    for name in shell::files_under(&dist)? {
        println!("{}", dist.join(name).display());
    }
    Ok(())
}

/// Packs this machine's binary, and installs and uses the packed files.
pub fn test(binary: &Path) -> Result {
    needs::packages(&[needs::ZIP, needs::ANY_BROWSER, needs::FONT])?;
    let dist = shell::target().join("tmp/dist");
    pack(&[Build::native(binary.into())?], binary, &dist)?;
    let mut node = shell::command("node");
    node.args(["--test", "--test-timeout=300000", "--test-reporter=spec", "tests/dist/packages.test.js"]);
    node.env("TABWIRE_DIST", dist).run()
}

/// `runnable` prints the completions and the man page for all.
fn pack(builds: &[Build], runnable: &Path, dist: &Path) -> Result {
    shell::empty_folder(dist)?;
    for build in builds {
        archive(build, runnable, dist)?;
        if let Some(platform) = build.platform {
            npm::platform_package(dist, platform, &build.binary)?;
        }
    }
    npm::main_package(dist)?;
    store_zip(dist)?;
    checksums(dist)?;
    Ok(fs::write(dist.join("privacy.md"), store_privacy_text()?)?)
}

fn archive(build: &Build, runnable: &Path, dist: &Path) -> Result {
    let name = format!("tabwire-{VERSION}-{}", build.target);
    let folder = dist.join(&name);
    for part in ["completions", "man"] {
        fs::create_dir_all(folder.join(part))?;
    }
    copy(&build.binary, &folder.join(build.binary.file_name().unwrap_or_default()))?;
    let docs = shell::files_under(&shell::root().join("docs"))?;
    let docs = docs.iter().map(|page| format!("docs/{page}"));
    for file in docs.chain(LICENCES.into_iter().chain(PAGES).map(String::from)) {
        copy(&shell::root().join(&file), &folder.join(&file))?;
    }
    for (shell, file) in COMPLETIONS {
        let script = shell::command(runnable).args(["completions", shell]).read()?;
        fs::write(folder.join("completions").join(file), script)?;
    }
    fs::write(folder.join("man/tabwire.1"), shell::command(runnable).args(["manual", "man"]).read()?)?;
    let (packer, flags, ending) =
        if build.target.contains("windows") { ("zip", "-qXr", "zip") } else { ("tar", "-czf", "tar.gz") };
    shell::command(packer).current_dir(dist).args([flags, &format!("{name}.{ending}"), &name]).run()?;
    Ok(fs::remove_dir_all(folder)?)
}

fn checksums(dist: &Path) -> Result {
    // The npm packages are left out, as npm checks its own.
    let archives = shell::files_under(dist)?.into_iter().filter(|name| !name.contains('/'));
    let (program, flags) =
        if shell::on_path("sha256sum") { ("sha256sum", &[][..]) } else { ("shasum", &["-a", "256"][..]) };
    let sums = shell::command(program).current_dir(dist).args(flags).args(archives).read()?;
    Ok(fs::write(dist.join("SHA256SUMS"), sums)?)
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
