//! `wait --download`.

use std::io::Read;
use std::path::{Path, PathBuf};

use crate::command::Message;
use crate::context::Context;
use crate::contract::op;
use crate::error::{Error, Result};
use crate::files::OutputFile;

op!(pub struct WaitForDownload {} = "waitForDownload", Read -> PathBuf);

/// Chrome saves the file in its own folder. Given a path, it is moved there.
pub async fn wait(cx: &Context, path: &str) -> Result<Message> {
    let output = Some(Path::new(path)).filter(|_| !path.is_empty()).map(OutputFile::create).transpose()?;
    let mut saved = cx.call(&WaitForDownload {}).await?;
    if let Some(mut output) = output.filter(|_| saved.canonicalize().ok() != Path::new(path).canonicalize().ok()) {
        let failed = |cause| Error::file("read", &saved, cause);
        let mut file = std::fs::File::open(&saved).map_err(failed)?;
        let mut part = vec![0; 1 << 20];
        while let length @ 1.. = file.read(&mut part).map_err(failed)? {
            output.append(&part[..length])?;
        }
        drop(file);
        let chromes_copy = std::mem::replace(&mut saved, output.finish()?);
        // The agent has its file, whether or not the spare one goes.
        let _ = std::fs::remove_file(chromes_copy);
    }
    Ok(Message { message: format!("saved {}", saved.display()) })
}
