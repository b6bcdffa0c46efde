//! Files into a page and out of it. They travel in parts, and only this process touches the agent's paths.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use base64::Engine;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::account::Account;
use crate::command::{Command, Effect, Spec};
use crate::context::Context;
use crate::contract::{Declaration, Op, op};
use crate::error::{Code, Error, Result};
use crate::files::{OutputFile, decode_base64};

const MAX_UPLOAD_BYTES: u64 = 512 << 20;
const MAX_UPLOAD_FILES: usize = 100;
const PART_BYTES: u64 = 6 << 20;

/// Give files to a file input, a button that opens a file chooser, or a drop zone.
///
/// A folder goes to an input that asks for one, without its links and dotfiles. The limit is 100 files and 512 MiB in all.
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Upload {
    /// A ref, CSS, xpath=… or text=…
    target: String,
    /// The files, or one folder
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// Leave out the lines that changed
    #[arg(long, short)]
    #[serde(default)]
    quiet: bool,
}

#[derive(Clone, Serialize, JsonSchema)]
struct FileInfo {
    name: String,
    /// In a folder, its path from the folder's own name on.
    #[serde(skip_serializing_if = "Option::is_none")]
    path: Option<String>,
    size: u64,
    r#type: &'static str,
}

/// Asks for the files' bytes.
#[derive(Deserialize, JsonSchema)]
struct UploadTicket {
    ticket: String,
}

op!(struct GiveFiles { target: String, files: Vec<FileInfo>, quiet: bool } = "upload", Act -> Account, emits UploadTicket);
op!(struct UploadPart { ticket: String, index: usize, data: String } = "uploadPart", Manage -> ());

struct Source {
    info: FileInfo,
    path: PathBuf,
    file: File,
}

impl Source {
    fn open(path: &Path, in_folder: Option<String>) -> Result<Self> {
        let file = crate::files::open_regular(path)?;
        let info = FileInfo {
            name: path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            path: in_folder,
            size: file.metadata().map_err(|cause| Error::file("read", path, cause))?.len(),
            r#type: mime_guess::from_path(path).first_raw().unwrap_or_default(),
        };
        Ok(Self { info, path: path.to_owned(), file })
    }

    async fn send(&self, cx: &Context, ticket: &str, index: usize) -> Result<()> {
        for start in (0..self.info.size).step_by(PART_BYTES as usize) {
            let mut part = vec![0; PART_BYTES.min(self.info.size - start) as usize];
            (&self.file).read_exact(&mut part).map_err(|cause| Error::file("read", &self.path, cause))?;
            let data = base64::engine::general_purpose::STANDARD.encode(part);
            cx.call(&UploadPart { ticket: ticket.to_owned(), index, data }).await?;
        }
        Ok(())
    }
}

/// One more than the limit at most, each with its path as a page sees it.
fn files_in(folder: &Path) -> Result<Vec<(PathBuf, Option<String>)>> {
    let root = crate::files::readable_folder(folder)?;
    let is_plain =
        |entry: &walkdir::DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
    let entries = walkdir::WalkDir::new(&root).sort_by_file_name().into_iter().filter_entry(is_plain);
    let files = entries.filter(|entry| entry.as_ref().map_or(true, |entry| entry.file_type().is_file()));
    let describe = |entry: walkdir::Result<walkdir::DirEntry>| {
        let path = entry.map_err(|cause| Error::file("read", folder, cause))?.into_path();
        let inner = path.strip_prefix(root.parent().unwrap_or(&root)).unwrap_or(&path);
        let names: Vec<_> = inner.iter().map(|name| name.to_string_lossy()).collect();
        let in_folder = names.join("/");
        Ok((path, Some(in_folder)))
    };
    files.take(MAX_UPLOAD_FILES + 1).map(describe).collect()
}

impl Command for Upload {
    const SPEC: Spec = Spec::new("upload", Effect::Acts);
    const OPS: &[Declaration] = &[GiveFiles::OP, UploadPart::OP];
    type Output = Account;

    async fn run(self, cx: &Context) -> Result<Account> {
        let paths = match self.files.as_slice() {
            [folder] if folder.is_dir() => files_in(folder)?,
            files => files.iter().map(|path| (path.clone(), None)).collect(),
        };
        if paths.is_empty() {
            return Err(Error::usage("There is no file to upload."));
        }
        if paths.len() > MAX_UPLOAD_FILES {
            return Err(Error::new(Code::TooLarge, format!("An upload takes up to {MAX_UPLOAD_FILES} files.")));
        }
        let sources =
            paths.into_iter().map(|(path, in_folder)| Source::open(&path, in_folder)).collect::<Result<Vec<_>>>()?;
        if sources.iter().map(|source| source.info.size).sum::<u64>() > MAX_UPLOAD_BYTES {
            return Err(Error::new(Code::TooLarge, format!("An upload takes up to {} MiB.", MAX_UPLOAD_BYTES >> 20)));
        }
        // The op asks for the bytes once it knows where they go.
        let (ask, mut asked) = tokio::sync::mpsc::unbounded_channel();
        let files = sources.iter().map(|source| source.info.clone()).collect();
        let op = GiveFiles { target: self.target, files, quiet: self.quiet };
        let upload = cx.stream(&op, |event| ask.send(event).map_err(Error::internal));
        let parts = async {
            let Some(UploadTicket { ticket }) = asked.recv().await else { return Ok(()) };
            for (index, source) in sources.iter().enumerate() {
                source.send(cx, &ticket, index).await?;
            }
            Ok(())
        };
        tokio::select! {
            biased;
            account = upload => account,
            Err(error) = parts => Err(error),
        }
    }
}

/// Click an element, and save the file that this downloads.
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Download {
    /// A ref, CSS, xpath=… or text=…
    target: String,
    /// Where to save the file
    path: PathBuf,
    /// Leave out the lines that changed
    #[arg(long, short)]
    #[serde(default)]
    quiet: bool,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
enum DownloadPart {
    Data(String),
    /// Chrome was quicker than the extension, and saved the file in its own folder.
    SavedAt(PathBuf),
}

op!(struct CatchDownload { target: String, quiet: bool } = "download", Act -> Account, emits DownloadPart);

impl Command for Download {
    const SPEC: Spec = Spec::new("download", Effect::Acts);
    const OPS: &[Declaration] = &[CatchDownload::OP];
    type Output = Account;

    async fn run(self, cx: &Context) -> Result<Account> {
        let mut output = OutputFile::create(&self.path)?;
        let mut chromes_copy = None;
        let take = |part| match part {
            DownloadPart::Data(data) => output.append(&decode_base64(&data)?),
            DownloadPart::SavedAt(path) => copy(chromes_copy.insert(path), &mut output),
        };
        let account = cx.stream(&CatchDownload { target: self.target, quiet: self.quiet }, take).await?;
        let is_elsewhere = |copy: &PathBuf| copy.canonicalize().ok() != self.path.canonicalize().ok();
        let chromes_copy = chromes_copy.filter(is_elsewhere);
        let path = output.finish()?;
        if let Some(copy) = chromes_copy {
            // The agent has its file, whether or not the spare one goes.
            let _ = std::fs::remove_file(copy);
        }
        Ok(Account { done: format!("{} to {}", account.done, path.display()), path: Some(path), ..account })
    }
}

fn copy(path: &Path, output: &mut OutputFile) -> Result<()> {
    let failed = |cause| Error { input_sent: true, ..Error::file("read", path, cause) };
    let mut file = File::open(path).map_err(failed)?;
    let mut part = vec![0; PART_BYTES as usize];
    loop {
        match file.read(&mut part).map_err(failed)? {
            0 => return Ok(()),
            length => output.append(&part[..length])?,
        }
    }
}
