//! `diff screenshot`.

use std::io::{BufReader, Cursor};
use std::path::{Path, PathBuf};

use image::{ImageFormat, ImageReader, RgbImage};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::pixels::{Comparison, Region, compare};
use super::set::within;
use crate::command::{Command, Effect, Output, Spec};
use crate::commands::page::screenshot::Capture;
use crate::context::Context;
use crate::contract::{Declaration, Op};
use crate::error::{Error, Result};
use crate::files::{OutputFile, decode_base64};

const MAX_SIDE: u32 = 16_384;

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Difference {
    r#match: bool,
    mismatch_percentage: f64,
    different_pixels: u64,
    total_pixels: u64,
    /// The smallest box around every change.
    region: Option<Region>,
    baseline_size: (u32, u32),
    size: (u32, u32),
    /// The picture of the changes.
    path: Option<PathBuf>,
}

impl Output for Difference {
    fn text(&self) -> String {
        let Self { mismatch_percentage, different_pixels, total_pixels, .. } = self;
        let mut text = format!("{mismatch_percentage:.2}% changed ({different_pixels} of {total_pixels} pixels)");
        if let Some(Region { x, y, width, height }) = &self.region {
            text += &format!(", within {width}×{height} at {x},{y}");
        }
        if self.size != self.baseline_size {
            let ((was_width, was_height), (width, height)) = (self.baseline_size, self.size);
            text += &format!("\nthe size changed from {was_width}×{was_height} to {width}×{height}");
        }
        text + &self.path.as_ref().map(|path| format!("\nsaved {}", path.display())).unwrap_or_default()
    }

    fn image(&self) -> Option<PathBuf> {
        self.path.clone()
    }
}

/// Compare the page with an earlier screenshot: the share of pixels that changed, and a picture of where.
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DiffScreenshot {
    /// A PNG or JPEG from `screenshot`
    #[arg(long, short, value_name = "FILE")]
    baseline: PathBuf,
    /// The PNG to write; by default a new one in tabwire's home, if anything changed
    #[arg(long, short, value_name = "PATH")]
    output: Option<PathBuf>,
    /// How far a colour channel may differ and count as the same, from 0 to 1 [default: 0.1]
    #[arg(long, short)]
    threshold: Option<f64>,
    /// Picture only this element
    #[arg(long, short, value_name = "TARGET")]
    selector: Option<String>,
    /// Picture the whole page
    #[arg(long, short, conflicts_with = "selector")]
    #[serde(default)]
    full: bool,
}

fn read_picture(path: &Path) -> Result<RgbImage> {
    let file = BufReader::new(crate::files::open_regular(path)?);
    let read = || -> image::ImageResult<RgbImage> {
        let mut reader = ImageReader::new(file).with_guessed_format()?;
        let mut limits = image::Limits::default();
        (limits.max_image_width, limits.max_image_height) = (Some(MAX_SIDE), Some(MAX_SIDE));
        reader.limits(limits);
        Ok(reader.decode()?.into_rgb8())
    };
    read().map_err(|cause| Error::file("read", path, cause.to_string().trim_end_matches('.')))
}

impl Command for DiffScreenshot {
    const SPEC: Spec = Spec::new("diff screenshot", Effect::Reads);
    const OPS: &[Declaration] = &[Capture::OP];
    type Output = Difference;

    async fn run(self, cx: &Context) -> Result<Difference> {
        let tolerance = (within("The threshold", self.threshold.unwrap_or(0.1), 0.0..=1.0)? * 255.0) as u8;
        let old = read_picture(&self.baseline)?;
        if self.output.as_ref().is_some_and(|output| output.canonicalize().ok() == self.baseline.canonicalize().ok()) {
            return Err(Error::usage("The output would replace the baseline.").hint("Choose another path."));
        }
        let mut file = OutputFile::create_or_default(self.output.as_deref(), "diff", "png")?;
        let shot = cx.call(&Capture { target: self.selector, full: self.full, ..Capture::default() }).await?;
        let png = decode_base64(&shot.data)?;
        let new = image::load_from_memory(&png).map_err(Error::internal)?.into_rgb8();

        let Comparison { changed, region, picture } = compare(&old, &new, tolerance);
        let mut path = None;
        if changed > 0 || self.output.is_some() {
            let mut encoded = Cursor::new(Vec::new());
            picture.write_to(&mut encoded, ImageFormat::Png).map_err(Error::internal)?;
            file.append(encoded.get_ref())?;
            path = Some(file.finish()?);
        }
        let total_pixels = u64::from(picture.width()) * u64::from(picture.height());
        Ok(Difference {
            r#match: changed == 0,
            mismatch_percentage: 100.0 * changed as f64 / total_pixels as f64,
            different_pixels: changed,
            total_pixels,
            region,
            baseline_size: old.dimensions(),
            size: new.dimensions(),
            path,
        })
    }
}
