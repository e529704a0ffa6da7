//! Still pictures that only ffmpeg reads.

use std::io::Cursor;
use std::path::Path;

use anyhow::{Result, ensure};
use image::RgbaImage;

use super::filters::Track;
use crate::app::ffmpeg;
use crate::app::scene::file_type::first_bytes;
use crate::app::scene::picture;

pub fn decode(path: &Path, track: &Track) -> Result<RgbaImage> {
    let Track { report, stream } = track;
    picture::check_size([stream.width, stream.height], 4)?;
    if report.is_heif() && !report.is_tiled() {
        // Older versions pass over these properties of an AVIF in silence.
        let header = first_bytes(path, 4096)?;
        let has = |bytes: &[u8]| header.windows(bytes.len()).any(|window| window == bytes);
        let is_turned = [&b"\x09irot\x01"[..], b"\x09irot\x02", b"\x09irot\x03", b"\x09imir"];
        ensure!(
            (!has(b"auxiliary:alpha") || report.alpha_of(stream).is_some())
                && (!is_turned.into_iter().any(has) || stream.display_matrix().is_some()),
            "this ffmpeg would lose its transparency or its rotation"
        );
    }
    ensure!(!picture::is_jpeg_in_tiff(path), "ffmpeg makes such a TIFF plain green");
    let (png, log) = ffmpeg::output(&mut track.still_command(path))?;
    // ffmpeg fills what it cannot decode, and only its log tells.
    ensure!(log.is_empty() && !png.is_empty(), "it is damaged or cut short: {log}");
    let picture = picture::decode(Cursor::new(png))?;
    let is_one_tile = report.is_tiled() && picture.dimensions() == (stream.width, stream.height);
    ensure!(!is_one_tile, "this ffmpeg cannot join its tiles");
    Ok(picture)
}
