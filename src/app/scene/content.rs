//! Finding out what a scene's file holds, and reading it.

use std::fs::File;
use std::io::{BufReader, Cursor};
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};
use image::{ImageFormat, RgbaImage};
use include_dir::{Dir, include_dir};
use oilwave::Shaders;
use oilwave::internal::Size;

use super::file_type::{
    FileType, GLSL_EXTENSIONS, RARE_PICTURE_EXTENSIONS, VIDEO_EXTENSIONS, has_extension,
};
use super::picture;
use super::video::{OnlySound, Probed, VideoFacts};
use crate::app::config_manager::Location;

pub static BUILT_IN_ASSETS: Dir<'static> = include_dir!("$CARGO_MANIFEST_DIR/assets");

const CONVERT_ADVICE: &str =
    "convert it to PNG or JPEG, in a photo program or with ImageMagick (magick IN OUT.png)";

/// A GLSL scene's own file and its includes.
#[derive(Clone)]
pub struct LiveSource {
    pub files: Shaders,
    pub name: String,
}

/// What a scene's source holds.
pub enum Content {
    Picture(RgbaImage),
    Live(LiveSource),
    Video(VideoFacts),
    /// Not yet opened.
    Camera(u32),
}

impl Content {
    pub fn read(source: &Location) -> Result<Self> {
        let content = match source {
            Location::File(path) => Self::read_file(path),
            Location::Camera(number, _) => Ok(Self::Camera(*number)),
            Location::BuiltIn(name) => Self::read_built_in(name),
        };
        content.with_context(|| format!("cannot load {}", source.shown().display()))
    }

    pub fn read_still(source: &Location) -> Result<RgbaImage> {
        match Self::read(source)? {
            Self::Picture(picture) => Ok(picture),
            _ => bail!("{} is not a still picture", source.shown().display()),
        }
    }

    fn read_built_in(name: &str) -> Result<Self> {
        let file = BUILT_IN_ASSETS.get_file(name).context("it is not built in")?;
        Ok(match file.contents_utf8() {
            Some(text) => Self::Live(LiveSource {
                files: Shaders::built_in().with_file(name, text),
                name: name.to_owned(),
            }),
            None => Self::Picture(picture::decode(Cursor::new(file.contents()))?),
        })
    }

    fn read_file(path: &Path) -> Result<Self> {
        match FileType::of(path)? {
            FileType::Picture(format) => match Self::read_picture(path, format) {
                Err(error) if picture::is_unsupported(&error) => Self::read_rare_picture(path),
                outcome => outcome,
            },
            FileType::Glsl => {
                let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
                let files = Shaders::from_files(
                    path.parent().unwrap_or(Path::new("")),
                    vec![name.clone()],
                )?;
                Ok(Self::Live(LiveSource { files, name }))
            }
            FileType::Other if has_extension(path, GLSL_EXTENSIONS) => {
                bail!("a GLSL scene needs `void mainImage(out vec4 color, in vec2 pixel)`")
            }
            FileType::Other if has_extension(path, RARE_PICTURE_EXTENSIONS) => {
                Self::read_rare_picture(path)
            }
            FileType::Other if has_extension(path, VIDEO_EXTENSIONS) => {
                Ok(Probed::with_ffmpeg(path)?.context("it holds no video")?.into())
            }
            FileType::Other => match Probed::with_ffmpeg(path) {
                Ok(Some(probed)) => Ok(probed.into()),
                Err(error) if error.is::<OnlySound>() => Err(error),
                _ => bail!(
                    "it is not a picture (PNG, JPEG, WebP, BMP, TIFF, GIF), a GLSL scene, or anything \
                     that an installed ffmpeg reads whole; if it is a picture, {CONVERT_ADVICE}"
                ),
            },
        }
    }

    fn read_picture(path: &Path, format: ImageFormat) -> Result<Self> {
        Ok(match Probed::animation(path, format)? {
            Some(probed) => probed.into(),
            None => Self::Picture(picture::decode(BufReader::new(File::open(path)?))?),
        })
    }

    fn read_rare_picture(path: &Path) -> Result<Self> {
        let probed = Probed::with_ffmpeg(path).and_then(|it| it.context("ffmpeg finds no picture"));
        probed.map(Self::from).map_err(|error| anyhow!("{error:#}; {CONVERT_ADVICE}"))
    }

    /// Its own size; a shader has none, and a camera's is not known yet.
    pub fn size(&self) -> Option<Size> {
        match self {
            Self::Picture(picture) => Some(picture.dimensions().into()),
            Self::Live(_) | Self::Camera(_) => None,
            Self::Video(facts) => Some(facts.size),
        }
    }
}

impl From<Probed> for Content {
    fn from(probed: Probed) -> Self {
        match probed {
            Probed::Still(picture) => Self::Picture(picture),
            Probed::Video(facts) => Self::Video(facts),
        }
    }
}
