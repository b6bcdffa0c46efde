//! `pdf`.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::report::Progress;
use crate::command::{Command, Effect, Saved, Spec};
use crate::context::Context;
use crate::contract::{Declaration, Op, op};
use crate::error::Result;
use crate::files::{OutputFile, decode_base64};

#[derive(Clone, Copy, clap::ValueEnum, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Paper {
    Letter,
    Legal,
    A3,
    A4,
    A5,
}

/// Print the page to a PDF, with secret fields and frames of unapproved sites covered.
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Pdf {
    /// The file to write
    path: PathBuf,
    /// The size, where the page's CSS names none [default: letter]
    #[arg(long, ignore_case = true)]
    paper: Option<Paper>,
    /// Turn the paper on its side
    #[arg(long)]
    #[serde(default)]
    landscape: bool,
}

#[derive(Deserialize, JsonSchema)]
struct PdfPart {
    data: String,
}

op!(struct Print { landscape: bool, paper_width: f64, paper_height: f64 } = "pdf", Read -> (), emits PdfPart);

impl Command for Pdf {
    const SPEC: Spec = Spec::new("pdf", Effect::Reads);
    const OPS: &[Declaration] = &[Print::OP];
    type Output = Saved;

    async fn run(self, cx: &Context) -> Result<Saved> {
        let mut file = OutputFile::create(&self.path)?;
        let (width_inches, height_inches) = match self.paper.unwrap_or(Paper::Letter) {
            Paper::Letter => (8.5, 11.0),
            Paper::Legal => (8.5, 14.0),
            Paper::A3 => (11.69, 16.54),
            Paper::A4 => (8.27, 11.69),
            Paper::A5 => (5.83, 8.27),
        };
        let print = Print { landscape: self.landscape, paper_width: width_inches, paper_height: height_inches };
        let mut progress = Progress::default();
        progress.show(format_args!("printing"));
        cx.stream(&print, |part| file.append(&decode_base64(&part.data)?)).await?;
        Ok(Saved { path: file.finish()? })
    }
}
