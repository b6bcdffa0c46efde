//! `screenshot`.

use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;
use tabwire_core::target::{self, Step};

use crate::command::{Command, Effect, Output, Spec};
use crate::context::Context;
use crate::contract::{Declaration, Op, op};
use crate::error::{Error, Result};
use crate::files::{OutputFile, decode_base64};

/// Save a picture of the viewport, an element or the whole page.
///
/// A pixel of the viewport's picture is a CSS pixel, and so a coordinate for `mouse`. A picture over 2,560 by 8,000
/// pixels is reduced, and says by how much. Secret fields and frames of unapproved sites are covered.
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Screenshot {
    /// The element to picture; alone and ending in .png, .jpg or .jpeg, it is the path
    pub target: Option<String>,
    /// The PNG or JPEG file to write; by default a new one in tabwire's home
    pub path: Option<PathBuf>,
    /// The whole page, not just the viewport
    #[arg(long, short)]
    #[serde(default)]
    pub full: bool,
    /// Label each control with its ref
    #[arg(long)]
    #[serde(default)]
    pub annotate: bool,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Annotation {
    r#ref: String,
    role: String,
    name: String,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Picture {
    #[serde(default)]
    pub path: PathBuf,
    pub width: u32,
    pub height: u32,
    /// Pixels of the picture for each CSS pixel: 1 unless it was reduced.
    pub scale: f64,
    /// The page's whole height, where only its top is shown.
    #[serde(skip_serializing_if = "Option::is_none")]
    cut_from: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    annotations: Option<Vec<Annotation>>,
    #[serde(skip_serializing)]
    pub data: String,
}

impl Output for Picture {
    fn text(&self) -> String {
        let mut text = format!("saved {} ({}×{}", self.path.display(), self.width, self.height);
        if self.scale < 1.0 {
            text += &format!(", scale {:.3}: divide its coordinates by that", self.scale);
        }
        if let Some(height) = self.cut_from {
            text += &format!("; only the top of {height} px, scroll for the rest");
        }
        text.push(')');
        for Annotation { r#ref, role, name } in self.annotations.iter().flatten() {
            text += &format!("\n{ref} {role} {}", json!(name));
        }
        text
    }

    fn image(&self) -> Option<PathBuf> {
        Some(self.path.clone())
    }
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ImageFormat {
    #[default]
    Png,
    Jpeg,
}

/// A part of the viewport, in CSS pixels.
#[derive(Clone, Copy, Serialize, JsonSchema)]
pub struct Region {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

op! {
    #[derive(Default)]
    pub struct Capture {
        pub target: Option<String>,
        pub region: Option<Region>,
        pub full: bool,
        pub annotate: bool,
        pub format: ImageFormat,
        /// The most pixels of the picture for each CSS pixel.
        pub max_scale: Option<f64>,
    } = "screenshot", Read -> Picture
}

fn format_of(path: &Path) -> Option<ImageFormat> {
    match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
        "png" => Some(ImageFormat::Png),
        "jpg" | "jpeg" => Some(ImageFormat::Jpeg),
        _ => None,
    }
}

/// Whether a lone argument names the file. `page.png` is CSS as well, but `alt=logo.png` is only a target.
fn is_path(word: &str) -> bool {
    let is_bare =
        target::parse(word).map_or(true, |steps| matches!(&steps[..], [Step::Css { source }] if source == word.trim()));
    format_of(Path::new(word)).is_some() && is_bare || ["/", "./", "../"].iter().any(|start| word.starts_with(start))
}

impl Command for Screenshot {
    const SPEC: Spec = Spec::new("screenshot", Effect::Reads);
    const OPS: &[Declaration] = &[Capture::OP];
    type Output = Picture;

    async fn run(self, cx: &Context) -> Result<Picture> {
        let (target, path) = match (self.target, self.path) {
            (Some(word), None) if is_path(&word) => (None, Some(PathBuf::from(word))),
            both => both,
        };
        if target.is_some() && self.full {
            return Err(Error::usage("--full pictures the whole page, so it takes no target."));
        }
        let format = path.as_deref().map_or(Some(ImageFormat::Png), format_of);
        let format = format.ok_or_else(|| Error::usage("A screenshot's path must end in .png, .jpg or .jpeg."))?;
        let ending = if format == ImageFormat::Png { "png" } else { "jpeg" };
        let mut file = OutputFile::create_or_default(path.as_deref(), "screenshot", ending)?;
        let capture = Capture { target, full: self.full, annotate: self.annotate, format, ..Capture::default() };
        let picture = cx.call(&capture).await?;
        file.append(&decode_base64(&picture.data)?)?;
        Ok(Picture { path: file.finish()?, ..picture })
    }
}

#[test]
fn a_lone_argument_is_a_path_or_a_target() {
    for path in ["page.png", "shots/a b.JPG", "size=2.png", "./main", "/tmp/a"] {
        assert!(is_path(path), "{path}");
    }
    for target in ["e7", "main", "text=logo.png", "alt=logo.png", "css=a.png", "e7 >> a.png"] {
        assert!(!is_path(target), "{target}");
    }
}
