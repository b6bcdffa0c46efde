//! Encodes a recording's frames: a GIF by ourselves, and video through ffmpeg.

use std::io::{Read, Seek, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use image::Delay;
use image::codecs::gif::{GifEncoder, Repeat};

use super::report::Progress;
use crate::error::{Code, Error, Result};

const FRAMES_PER_SECOND: u32 = 10;
/// Of 1 to 30: how many pixels the search for a palette steps over.
const GIF_SPEED: i32 = 20;

pub struct Frame {
    pub jpeg: Vec<u8>,
    pub duration_ms: u32,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Gif,
    WebM,
    Mp4,
}

impl Format {
    /// The format that the path's ending names, if this machine can write it.
    pub fn of(path: &Path) -> Result<Self> {
        let format = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("gif") => return Ok(Self::Gif),
            Some("webm") => Self::WebM,
            Some("mp4") => Self::Mp4,
            _ => return Err(Error::usage("A recording's path must end in .gif, .webm or .mp4.")),
        };
        Command::new("ffmpeg").arg("-version").stdin(Stdio::null()).output().map_err(|cause| {
            Error::new(Code::Unsupported, format!("Video needs ffmpeg, which did not start: {cause}."))
                .hint("Install it, or record a .gif.")
        })?;
        Ok(format)
    }

    pub fn encode(self, frames: &[Frame]) -> Result<Vec<u8>> {
        let mut progress = Progress::default();
        let counted = frames.iter().enumerate().map(|(done, frame)| {
            progress.show(format_args!("encoding frame {} of {}", done + 1, frames.len()));
            frame
        });
        let encoded = match self {
            Self::Gif => gif(counted).map_err(|cause| cause.to_string()),
            Self::WebM => video(counted, "-deadline realtime -cpu-used 6 -crf 30 -b:v 2M -f webm"),
            Self::Mp4 => video(counted, "-movflags +faststart -f mp4"),
        };
        encoded.map_err(|cause| {
            Error::new(Code::FileError, format!("The recording could not be encoded: {cause}."))
                .hint("It is kept: try `record stop` with another path or format.")
        })
    }
}

fn gif<'a>(frames: impl Iterator<Item = &'a Frame>) -> image::ImageResult<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut encoder = GifEncoder::new_with_speed(&mut bytes, GIF_SPEED);
    encoder.set_repeat(Repeat::Infinite)?;
    for frame in frames {
        let pixels = image::load_from_memory(&frame.jpeg)?.into_rgba8();
        encoder.encode_frame(image::Frame::from_parts(
            pixels,
            0,
            0,
            Delay::from_numer_denom_ms(frame.duration_ms, 1),
        ))?;
    }
    drop(encoder);
    Ok(bytes)
}

fn video<'a>(frames: impl Iterator<Item = &'a Frame>, output_flags: &str) -> Result<Vec<u8>, String> {
    let encode = || -> std::io::Result<Vec<u8>> {
        // Both containers go back to write their index, so a pipe will not do.
        let folder = tempfile::tempdir()?;
        let output = folder.path().join("video");
        let mut complaints = tempfile::tempfile()?;
        let mut ffmpeg = Command::new("ffmpeg")
            .args(format!("-v error -f image2pipe -c:v mjpeg -framerate {FRAMES_PER_SECOND} -i -").split(' '))
            .args(format!("-vf scale=out_range=tv -pix_fmt yuv420p {output_flags}").split(' '))
            .arg(&output)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(complaints.try_clone()?)
            .spawn()?;
        let fed = ffmpeg.stdin.take().map_or(Ok(()), |pipe| feed(frames, pipe));
        if !ffmpeg.wait()?.success() {
            let mut text = String::new();
            complaints.rewind()?;
            complaints.read_to_string(&mut text)?;
            return Err(std::io::Error::other(format!("ffmpeg said {:?}", text.lines().next().unwrap_or_default())));
        }
        fed.and_then(|()| std::fs::read(output))
    };
    encode().map_err(|cause| cause.to_string())
}

/// Repeats each frame for as long as it lasts, and shows each at least once.
fn feed<'a>(frames: impl Iterator<Item = &'a Frame>, mut pipe: impl Write) -> std::io::Result<()> {
    let (mut elapsed_ms, mut written) = (0, 0);
    for frame in frames {
        elapsed_ms += frame.duration_ms;
        let due = (elapsed_ms * FRAMES_PER_SECOND / 1000).max(written + 1);
        (written..due).try_for_each(|_| pipe.write_all(&frame.jpeg))?;
        written = due;
    }
    Ok(())
}
