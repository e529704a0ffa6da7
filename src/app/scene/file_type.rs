//! Telling what a file is, by its contents and by its name.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Result, ensure};
use image::ImageFormat;
use oilwave::internal::read_text;

pub const GLSL_EXTENSIONS: &str = "glsl frag fs";
pub const VIDEO_EXTENSIONS: &str = "mp4 m4v mov webm mkv avi mpg mpeg ts mts m2ts vob ogv wmv asf flv 3gp 3g2 mxf dv y4m mjpeg mjpg";
/// Pictures that only ffmpeg reads.
pub const RARE_PICTURE_EXTENSIONS: &str = "avif heic heif jxl jp2 tga exr psd dpx qoi ppm pgm";

#[derive(PartialEq)]
pub enum FileType {
    Picture(ImageFormat),
    Glsl,
    /// Anything else is left to ffmpeg.
    Other,
}

impl FileType {
    /// By what the file holds, whatever it is called.
    pub fn of(path: &Path) -> Result<Self> {
        let metadata = std::fs::metadata(path)?;
        ensure!(metadata.is_file(), "it is not a file");
        ensure!(metadata.len() > 0, "it is empty");
        Ok(match image::guess_format(&first_bytes(path, 64)?) {
            // A camera's stream starts like one JPEG.
            Ok(ImageFormat::Jpeg) if has_extension(path, "mjpeg mjpg") => Self::Other,
            Ok(format) if format.reading_enabled() => Self::Picture(format),
            _ if metadata.len() < 1 << 20 && read_text(path)?.contains("mainImage") => Self::Glsl,
            _ => Self::Other,
        })
    }
}

pub fn first_bytes(path: &Path, count: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(count).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Whether the name ends in one of the words of `among`, in any letter case.
pub fn has_extension(path: &Path, among: &str) -> bool {
    let extension = path.extension().unwrap_or_default();
    among.split(' ').any(|known| extension.eq_ignore_ascii_case(known))
}
