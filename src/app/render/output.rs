//! What the name given to `--output` asks for.

use std::io::Cursor;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use image::codecs::jpeg::JpegEncoder;
use image::{DynamicImage, ImageFormat, RgbaImage};
use oilwave::internal::Size;

use super::staging::Staging;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Container {
    Mp4,
    Webm,
    Mov,
    Gif,
}

impl Container {
    /// Whether it has one colour for every four pixels.
    pub fn is_subsampled(self) -> bool {
        matches!(self, Self::Mp4 | Self::Webm)
    }
}

/// A file name with a place for the frame's number.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pattern {
    before: String,
    digits: usize,
    after: String,
}

impl Pattern {
    /// Finds `%d` or `%04d`. Any other `%` is just a letter of the name.
    fn find(name: &str) -> Option<Self> {
        name.rmatch_indices('%').find_map(|(start, _)| {
            let (digits, after) = name[start + 1..].split_once('d')?;
            let digits = match digits.as_bytes() {
                // "100%done.png" is a name.
                [] if !after.starts_with(char::is_alphabetic) => 0,
                [b'0', digit @ b'1'..=b'9'] => usize::from(digit - b'0'),
                _ => return None,
            };
            Some(Self { before: name[..start].to_owned(), digits, after: after.to_owned() })
        })
    }

    pub fn name(&self, frame: u64) -> String {
        format!("{}{frame:0digits$}{}", self.before, self.after, digits = self.digits)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum OutputFormat {
    Still(ImageFormat),
    Numbered(ImageFormat, Pattern),
    Clip(Container),
    Raw,
}

#[derive(Clone, Debug)]
pub struct Output {
    pub path: PathBuf,
    pub format: OutputFormat,
}

impl Output {
    pub fn new(path: PathBuf) -> Result<Self, &'static str> {
        let picture = |format| match path.file_name().and_then(|name| Pattern::find(name.to_str()?))
        {
            Some(pattern) => OutputFormat::Numbered(format, pattern),
            None => OutputFormat::Still(format),
        };
        let format = match path
            .extension()
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase()
            .as_str()
        {
            _ if path == Path::new("-") => OutputFormat::Raw,
            "png" => picture(ImageFormat::Png),
            "jpg" | "jpeg" => picture(ImageFormat::Jpeg),
            "mp4" => OutputFormat::Clip(Container::Mp4),
            "webm" => OutputFormat::Clip(Container::Webm),
            "mov" => OutputFormat::Clip(Container::Mov),
            "gif" => OutputFormat::Clip(Container::Gif),
            _ => {
                return Err(
                    "end the name in .png, .jpg, .gif, .mp4, .webm or .mov, or give - for raw RGBA",
                );
            }
        };
        Ok(Self { path, format })
    }

    pub fn holds_alpha(&self) -> bool {
        match self.format {
            OutputFormat::Still(format) | OutputFormat::Numbered(format, _) => {
                format == ImageFormat::Png
            }
            OutputFormat::Clip(container) => matches!(container, Container::Webm | Container::Mov),
            OutputFormat::Raw => true,
        }
    }

    /// Where to write until all has gone well. Numbered frames go beside that path.
    pub(super) fn stage(&self, staging: &mut Staging, frames: u64) -> Result<PathBuf> {
        match &self.format {
            OutputFormat::Raw => Ok(PathBuf::new()),
            OutputFormat::Still(_) | OutputFormat::Clip(_) => staging.reserve(&self.path),
            OutputFormat::Numbered(_, pattern) => {
                let folder = self.path.parent().unwrap_or(Path::new(""));
                std::fs::create_dir_all(folder)
                    .with_context(|| format!("cannot create {}", folder.display()))?;
                staging.reserve_many(&self.path, (1..=frames).map(|frame| pattern.name(frame)))
            }
        }
    }
}

/// A picture file of RGBA `pixels`, top row first.
pub fn encode_picture(
    pixels: &[u8],
    [width, height]: Size,
    format: ImageFormat,
    has_alpha: bool,
) -> Result<Vec<u8>> {
    let picture = DynamicImage::from(
        RgbaImage::from_raw(width, height, pixels.to_vec()).context("the frame is cut short")?,
    );
    let picture = if has_alpha { picture } else { picture.into_rgb8().into() };
    let mut file = Cursor::new(Vec::new());
    match format {
        ImageFormat::Jpeg => {
            picture.write_with_encoder(JpegEncoder::new_with_quality(&mut file, 92))?
        }
        _ => picture.write_to(&mut file, format)?,
    }
    Ok(file.into_inner())
}
