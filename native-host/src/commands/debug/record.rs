//! `record start` and `record stop`.

use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::film::{Format, Frame};
use super::report::{Progress, count};
use crate::command::{Command, Effect, Message, Output, Spec};
use crate::context::Context;
use crate::contract::{Declaration, Op, op};
use crate::error::{Error, Result};
use crate::files::{OutputFile, decode_base64};

/// Start filming the tab, with clicks marked and secret fields covered.
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RecordStart {
    /// Where `record stop` saves it: a .gif, or with ffmpeg a .webm or .mp4
    path: PathBuf,
}

fn prepare(path: &Path) -> Result<(Format, OutputFile)> {
    Ok((Format::of(path)?, OutputFile::create(path)?))
}

op!(struct StartRecording { path: String } = "recordStart", Navigate -> ());

impl Command for RecordStart {
    const SPEC: Spec = Spec::new("record start", Effect::Navigates);
    const OPS: &[Declaration] = &[StartRecording::OP];
    type Output = Message;

    async fn run(self, cx: &Context) -> Result<Message> {
        // A bad path must show now, not after the work.
        prepare(&self.path)?;
        let path = std::path::absolute(&self.path).map_err(|cause| Error::file("write", &self.path, cause))?;
        cx.call(&StartRecording { path: path.to_string_lossy().into_owned() }).await?;
        Ok(Message { message: format!("recording for {}", path.display()) })
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SavedRecording {
    path: PathBuf,
    #[serde(default)]
    frames: usize,
    #[serde(default)]
    duration_ms: u32,
    /// Whether it ended early, at a limit.
    truncated: bool,
}

impl Output for SavedRecording {
    fn text(&self) -> String {
        let seconds = f64::from(self.duration_ms) / 1000.0;
        let cut = if self.truncated { "; it ended early, at its limit" } else { "" };
        format!("saved {} ({}, {seconds:.1} s{cut})", self.path.display(), count(self.frames, "frame"))
    }
}

/// End the session's recording and save it.
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RecordStop {
    /// Save it here, not where `record start` said
    path: Option<PathBuf>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct FilmedFrame {
    data: String,
    duration_ms: f64,
    /// How many frames there are in all.
    of: usize,
}

op!(struct StopRecording {} = "recordStop", Read -> SavedRecording, emits FilmedFrame);
op!(struct DiscardRecording {} = "recordDiscard", Manage -> ());

impl Command for RecordStop {
    const SPEC: Spec = Spec::new("record stop", Effect::Reads).during_dialog();
    const OPS: &[Declaration] = &[StopRecording::OP, DiscardRecording::OP];
    type Output = SavedRecording;

    async fn run(self, cx: &Context) -> Result<SavedRecording> {
        let chosen = self.path.as_deref().map(prepare).transpose()?;
        let (mut frames, mut progress) = (Vec::new(), Progress::default());
        let take = |frame: FilmedFrame| {
            frames.push(Frame { jpeg: decode_base64(&frame.data)?, duration_ms: frame.duration_ms as u32 });
            progress.show(format_args!("drawing frame {} of {}", frames.len(), frame.of));
            Ok(())
        };
        let stopped = cx.stream(&StopRecording {}, take).await?;
        let (format, mut file) = chosen.map_or_else(|| prepare(&stopped.path), Ok)?;
        let (frame_count, duration_ms) = (frames.len(), frames.iter().map(|frame| frame.duration_ms).sum());
        file.append(&tokio::task::spawn_blocking(move || format.encode(&frames)).await.map_err(Error::internal)??)?;
        let path = file.finish()?;
        cx.call(&DiscardRecording {}).await?;
        Ok(SavedRecording { path, frames: frame_count, duration_ms, ..stopped })
    }
}
