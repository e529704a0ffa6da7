//! Animated GIF, PNG and WebP. Most versions of ffmpeg cannot read the last.

use std::io::Cursor;
use std::path::Path;

use anyhow::{Context, Result};
use image::codecs::gif::GifDecoder;
use image::codecs::png::PngDecoder;
use image::codecs::webp::WebPDecoder;
use image::{AnimationDecoder, Frames, ImageDecoder, ImageFormat, RgbaImage};

use crate::app::scene::color::ToSrgb;
use crate::app::scene::picture::{check_size, limits};

/// The pictures of `path` in sRGB, each with the seconds that it stays; `None` for a still.
pub fn pictures(
    path: &Path,
    format: ImageFormat,
) -> Result<Option<impl Iterator<Item = Result<(RgbaImage, f64)>> + use<>>> {
    let file = || std::fs::File::open(path).map(std::io::BufReader::new);
    let (to_srgb, frames): (_, Frames) = match format {
        ImageFormat::Gif => {
            // Many GIFs lack their last byte, and nothing else.
            let mut bytes = std::fs::read(path)?;
            bytes.push(b';');
            let mut decoder = GifDecoder::new(Cursor::new(bytes))?;
            (prepare(&mut decoder)?, decoder.into_frames())
        }
        ImageFormat::Png => {
            let mut decoder = PngDecoder::with_limits(file()?, limits())?;
            if !decoder.is_apng()? {
                return Ok(None);
            }
            (prepare(&mut decoder)?, decoder.apng()?.into_frames())
        }
        ImageFormat::WebP => {
            let mut decoder = WebPDecoder::new(file()?)?;
            if !decoder.has_animation() {
                return Ok(None);
            }
            (prepare(&mut decoder)?, decoder.into_frames())
        }
        _ => return Ok(None),
    };
    Ok(Some(frames.map(move |frame| {
        let frame = frame.context("it is damaged or cut short")?;
        let seconds = std::time::Duration::from(frame.delay()).as_secs_f64();
        let mut picture = frame.into_buffer();
        to_srgb.iter().for_each(|to_srgb| to_srgb.apply(&mut picture));
        // As in browsers, for which such files were made.
        Ok((picture, if seconds < 0.011 { 0.1 } else { seconds }))
    })))
}

fn prepare(decoder: &mut impl ImageDecoder) -> Result<Option<ToSrgb>> {
    check_size(decoder.dimensions().into(), 4)?;
    decoder.set_limits(limits())?;
    let to_srgb = decoder.icc_profile().ok().flatten().and_then(|profile| ToSrgb::new(&profile));
    Ok(to_srgb.filter(|to_srgb| to_srgb.suits(decoder.color_type().has_color())))
}
