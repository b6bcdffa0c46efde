//! Running programs from the root of the checkout.

use std::cell::Cell;
use std::ffi::OsStr;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use crate::Result;

/// The checkout. Cargo names it at run time too, which stays right after a move.
pub fn root() -> PathBuf {
    let xtask = env::var_os("CARGO_MANIFEST_DIR").unwrap_or(env!("CARGO_MANIFEST_DIR").into());
    let mut root = PathBuf::from(xtask);
    root.pop();
    root
}

pub fn target() -> PathBuf {
    root().join(env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into()))
}

thread_local! {
    static YIELDS: Cell<bool> = const { Cell::new(false) };
}

/// The programs that this thread starts from now on get only the processor time that nothing else wants.
pub fn yield_processor() {
    YIELDS.set(true);
}

pub fn command(program: impl AsRef<OsStr>) -> Command {
    let mut program = program.as_ref().to_owned();
    if cfg!(windows) && (program == "npm" || program == "npx") {
        program.push(".cmd");
    }
    let prefixes: [&[&str]; 2] = [&["chrt", "--idle", "0"], &["nice", "-n", "19"]];
    let works = |prefix: &&[&str]| Command::new(prefix[0]).args(&prefix[1..]).arg("true").works();
    let prefix = prefixes.into_iter().find(|prefix| YIELDS.get() && works(prefix)).unwrap_or_default();
    let mut words = prefix.iter().map(OsStr::new).chain([program.as_os_str()]);
    let mut command = Command::new(words.next().unwrap_or_default());
    command.args(words);
    command.current_dir(root());
    // `cargo run` describes this crate in the environment. Build scripts that
    // watch those variables would make a nested cargo compile everything again.
    for (name, _) in env::vars_os() {
        let text = name.to_string_lossy();
        if text.starts_with("CARGO_PKG_") || text.starts_with("CARGO_MANIFEST_") {
            command.env_remove(name);
        }
    }
    command
}

pub fn cargo() -> Command {
    command("cargo")
}

pub trait Run {
    /// Runs to the end; a non-zero status is an error.
    fn run(&mut self) -> Result;
    /// Like `run`, and returns what the program printed.
    fn read(&mut self) -> Result<String>;
    /// Whether the program exists and succeeds, with its output discarded.
    fn works(&mut self) -> bool;
}

impl Run for Command {
    fn run(&mut self) -> Result {
        match self.status() {
            Ok(status) if status.success() => Ok(()),
            Ok(status) => Err(format!("`{}` failed ({status})", show(self)).into()),
            Err(error) => Err(format!("`{}` did not start: {error}", show(self)).into()),
        }
    }

    fn read(&mut self) -> Result<String> {
        match self.stderr(Stdio::inherit()).output() {
            Ok(output) if output.status.success() => Ok(String::from_utf8(output.stdout)?),
            Ok(output) => Err(format!("`{}` failed ({})", show(self), output.status).into()),
            Err(error) => Err(format!("`{}` did not start: {error}", show(self)).into()),
        }
    }

    fn works(&mut self) -> bool {
        self.output().is_ok_and(|output| output.status.success())
    }
}

fn show(command: &Command) -> String {
    let words = [command.get_program()].into_iter().chain(command.get_args());
    let words: Vec<_> = words.map(OsStr::to_string_lossy).collect();
    words.join(" ")
}

pub fn on_path(program: &str) -> bool {
    let name = format!("{program}{}", env::consts::EXE_SUFFIX);
    env::split_paths(&env::var_os("PATH").unwrap_or_default()).any(|folder| folder.join(&name).is_file())
}

/// Asks before installing something, where there is somebody to ask.
pub fn confirm_install(what: &str) -> Result {
    if env::var_os("CI").is_some_and(|ci| ci == "true") || !io::stdin().is_terminal() {
        eprintln!("Installing {what}");
        return Ok(());
    }
    eprint!("Install {what}? [Y/n] ");
    let mut answer = String::new();
    let answered = io::stdin().read_line(&mut answer)? > 0;
    if answered && matches!(answer.trim().to_lowercase().as_str(), "" | "y" | "yes") {
        Ok(())
    } else {
        Err(format!("this chore needs {what}").into())
    }
}

/// Every file under a folder, as sorted relative paths with `/` on every system.
pub fn files_under(folder: &Path) -> Result<Vec<String>> {
    let mut files = Vec::new();
    let entries = fs::read_dir(folder).map_err(|error| format!("cannot list {}: {error}", folder.display()))?;
    for entry in entries {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if entry.path().is_dir() {
            let inner = files_under(&entry.path())?;
            files.extend(inner.iter().map(|file| format!("{name}/{file}")));
        } else if !name.starts_with('.') {
            files.push(name);
        }
    }
    files.sort();
    Ok(files)
}

pub fn empty_folder(folder: &Path) -> Result {
    if folder.exists() {
        fs::remove_dir_all(folder)?;
    }
    Ok(fs::create_dir_all(folder)?)
}

pub fn copy(from: &Path, to: &Path) -> Result {
    fs::create_dir_all(to.parent().unwrap_or(to))?;
    fs::copy(from, to).map_err(|error| format!("cannot copy {}: {error}", from.display()))?;
    Ok(())
}
