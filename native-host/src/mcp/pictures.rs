//! A picture as image content that clients and models accept: a larger message can end the connection.

use std::io::Cursor;
use std::path::Path;

use base64::Engine;
use image::codecs::jpeg::JpegEncoder;
use image::{ImageFormat, ImageReader, ImageResult, RgbImage, imageops};
use rmcp::model::ContentBlock;

/// Models' APIs refuse a larger image in a conversation that has many.
pub const MAX_SIDE: u32 = 2000;
const MAX_BYTES: usize = 3 << 20;
/// A tall page is cut into parts, since it could not be read if it were reduced to one.
const MAX_PARTS: u32 = 4;

pub fn of(path: &Path) -> Vec<ContentBlock> {
    let fitted = std::fs::read(path).map_err(Into::into).and_then(fit);
    let (note, images) = fitted.unwrap_or_else(|cause| (format!("The picture cannot be shown: {cause}."), Vec::new()));
    let image = |(format, bytes): Encoded| {
        ContentBlock::image(base64::engine::general_purpose::STANDARD.encode(bytes), format.to_mime_type())
    };
    let note = (!note.is_empty()).then(|| ContentBlock::text(note));
    note.into_iter().chain(images.into_iter().map(image)).collect()
}

type Encoded = (ImageFormat, Vec<u8>);

/// The images, after a note on how they differ from the file.
fn fit(file: Vec<u8>) -> ImageResult<(String, Vec<Encoded>)> {
    let format = image::guess_format(&file)?;
    let (width, height) = ImageReader::with_format(Cursor::new(&file), format).into_dimensions()?;
    if width.max(height) <= MAX_SIDE && file.len() <= MAX_BYTES {
        return Ok((String::new(), vec![(format, file)]));
    }
    let mut picture = image::load_from_memory_with_format(&file, format)?;
    let mut notes = Vec::new();
    if width > MAX_SIDE || height > MAX_SIDE * MAX_PARTS {
        picture = picture.thumbnail(MAX_SIDE, MAX_SIDE * MAX_PARTS);
        let scale = f64::from(picture.width()) / f64::from(width);
        notes.push(format!("Shown at {scale:.3} of the file's size: divide coordinates in it by that."));
    }
    let picture = picture.into_rgb8();
    let parts = picture.height().div_ceil(MAX_SIDE);
    let part_height = picture.height().div_ceil(parts);
    if parts > 1 {
        notes.push(format!("Shown in {parts} parts of {part_height} px, from the top."));
    }
    let part = |index| imageops::crop_imm(&picture, 0, index * part_height, picture.width(), part_height).to_image();
    let images = (0..parts).map(|index| compress(&part(index), MAX_BYTES / parts as usize));
    Ok((notes.join(" "), images.collect::<ImageResult<_>>()?))
}

/// At the last quality, even noise fits a part's share.
fn compress(picture: &RgbImage, max_bytes: usize) -> ImageResult<Encoded> {
    let mut bytes = Vec::new();
    for quality in [80, 40, 15, 4] {
        bytes.clear();
        JpegEncoder::new_with_quality(&mut bytes, quality).encode_image(picture)?;
        if bytes.len() <= max_bytes {
            break;
        }
    }
    Ok((ImageFormat::Jpeg, bytes))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sizes_shown(width: u32, height: u32) -> (String, Vec<(u32, u32)>) {
        let mut file = Cursor::new(Vec::new());
        RgbImage::new(width, height).write_to(&mut file, ImageFormat::Png).unwrap();
        let (note, images) = fit(file.into_inner()).unwrap();
        let size = |(format, bytes)| ImageReader::with_format(Cursor::new(bytes), format).into_dimensions().unwrap();
        (note, images.into_iter().map(size).collect())
    }

    #[test]
    fn a_wide_picture_is_reduced_and_a_tall_one_is_cut() {
        assert_eq!(sizes_shown(2000, 8), (String::new(), vec![(2000, 8)]));
        let (note, sizes) = sizes_shown(2500, 10);
        assert!(note.contains("0.800") && sizes == [(2000, 8)], "{note} {sizes:?}");
        assert_eq!(sizes_shown(8, 4001).1, [(8, 1334), (8, 1334), (8, 1333)]);
        assert_eq!(sizes_shown(8, 16_000).1, [(4, 2000); 4]);
    }
}
