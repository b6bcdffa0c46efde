//! Compares two pictures pixel by pixel.

use image::{Rgb, RgbImage};
use schemars::JsonSchema;
use serde::Serialize;

const CHANGED: Rgb<u8> = Rgb([255, 0, 0]);

#[derive(Debug, PartialEq, Serialize, JsonSchema)]
pub struct Region {
    pub x: u32,
    pub y: u32,
    pub width: u32,
    pub height: u32,
}

pub struct Comparison {
    pub changed: u64,
    /// The smallest box around every change.
    pub region: Option<Region>,
    /// The new picture, paled, with the changes in red.
    pub picture: RgbImage,
}

/// A pixel has changed where a channel differs by more than `tolerance`, or only one picture has it.
pub fn compare(old: &RgbImage, new: &RgbImage, tolerance: u8) -> Comparison {
    let mut changed = 0;
    let (mut left, mut top, mut right, mut bottom) = (u32::MAX, u32::MAX, 0, 0);
    let picture = RgbImage::from_fn(old.width().max(new.width()), old.height().max(new.height()), |x, y| {
        match (old.get_pixel_checked(x, y), new.get_pixel_checked(x, y)) {
            (Some(Rgb(was)), Some(Rgb(is))) if was.iter().zip(is).all(|(a, b)| a.abs_diff(*b) <= tolerance) => {
                Rgb(is.map(|channel| 191 + channel / 4))
            }
            (None, None) => Rgb([255; 3]),
            _ => {
                changed += 1;
                (left, top, right, bottom) = (left.min(x), top.min(y), right.max(x), bottom.max(y));
                CHANGED
            }
        }
    });
    let region = (changed > 0).then(|| Region { x: left, y: top, width: right - left + 1, height: bottom - top + 1 });
    Comparison { changed, region, picture }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exactly_the_pixels_past_the_tolerance_or_the_edge_count() {
        let old = RgbImage::from_pixel(4, 3, Rgb([100; 3]));
        let mut new = old.clone();
        new.put_pixel(0, 0, Rgb([110, 90, 100]));
        new.put_pixel(2, 1, Rgb([100, 100, 111]));
        let Comparison { changed, region, picture } = compare(&old, &new, 10);
        assert_eq!((changed, region), (1, Some(Region { x: 2, y: 1, width: 1, height: 1 })));
        assert_eq!(picture.pixels().filter(|pixel| **pixel == CHANGED).count(), 1);
        assert_eq!(compare(&old, &RgbImage::from_pixel(3, 4, Rgb([100; 3])), 0).changed, 6);
    }
}
