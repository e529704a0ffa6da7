//! Finding out what a scene's files hold, and reading them. No GL here, so any thread can do it.

use std::fs::File;
use std::io::{BufReader, Cursor};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use image::{ImageFormat, RgbaImage};

use include_dir::{Dir, include_dir};
use oilwave::internal::Size;
use oilwave::{Mask, Shaders};

use super::color::lay_over;
use super::fit::fit_picture;
use super::kind::{
    GLSL_EXTENSIONS, Kind, RARE_PICTURE_EXTENSIONS, VIDEO_EXTENSIONS, has_extension,
};
use super::live::LiveSource;
use super::picture;
use super::video::{Pace, Probed, Video, VideoFacts};
use crate::app::config_manager::{Config, Location, SceneConfig};

pub static BUILT_IN_ASSETS: Dir<'static> = include_dir!("$CARGO_MANIFEST_DIR/assets");

const CONVERT_ADVICE: &str =
    "convert it to PNG or JPEG, in a photo program or with ImageMagick (magick IN OUT.png)";

/// What a scene's source holds.
pub enum Content {
    Picture(RgbaImage),
    Live(LiveSource),
    Video(VideoFacts),
}

impl Content {
    pub fn read(source: &Location, background: [u8; 3]) -> Result<Self> {
        let content = match source {
            Location::File(path) => Self::read_file(path),
            Location::BuiltIn(name) => Self::read_built_in(name),
        };
        let mut content =
            content.with_context(|| format!("cannot load {}", source.shown().display()))?;
        if let Self::Picture(picture) = &mut content {
            lay_over(picture, background);
        }
        Ok(content)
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
        match Kind::of(path)? {
            Kind::Picture(format) => match Self::read_picture(path, format) {
                Err(error) if picture::is_unsupported(&error) => Self::read_rare_picture(path),
                outcome => outcome,
            },
            Kind::Glsl => {
                let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
                let files =
                    Shaders::from_files(path.parent().unwrap_or(Path::new("")), vec![name.clone()])?;
                Ok(Self::Live(LiveSource { files, name }))
            }
            Kind::Other if has_extension(path, GLSL_EXTENSIONS) => {
                bail!("a GLSL scene needs `void mainImage(out vec4 color, in vec2 pixel)`")
            }
            Kind::Other if has_extension(path, RARE_PICTURE_EXTENSIONS) => {
                Self::read_rare_picture(path)
            }
            Kind::Other if has_extension(path, VIDEO_EXTENSIONS) => {
                Ok(Probed::with_ffmpeg(path)?.context("it holds no video")?.into())
            }
            Kind::Other => Probed::with_ffmpeg(path).ok().flatten().map(Self::from).with_context(|| {
                format!(
                    "it is not a picture (PNG, JPEG, WebP, BMP, TIFF, GIF), a GLSL scene, or anything \
                     that an installed ffmpeg reads whole; if it is a picture, {CONVERT_ADVICE}"
                )
            }),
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

    /// Its own size; a shader has none.
    pub fn size(&self) -> Option<Size> {
        match self {
            Self::Picture(picture) => Some(picture.dimensions().into()),
            Self::Live(_) => None,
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

/// What a scene is being loaded for.
#[derive(Clone)]
pub struct LoadOptions {
    pub surface: Size,
    pub background: [u8; 3],
    pub pace: Pace,
    pub texture_limit: u32,
}

impl LoadOptions {
    pub fn new(config: &Config, surface: Size, pace: Pace, texture_limit: u32) -> Self {
        Self { surface, background: config.background, pace, texture_limit }
    }

    /// Takes in an edited config, and says whether a scene would now load differently.
    pub fn follow(&mut self, config: &Config) -> bool {
        std::mem::replace(&mut self.background, config.background) != config.background
    }
}

pub(super) enum Prepared {
    /// With its pixels as fitted to the surface that it was loaded for.
    Picture(RgbaImage, Vec<u8>),
    Live(LiveSource),
    Video(Box<Video>),
}

/// A scene with all of its slow work done.
pub struct LoadedScene {
    pub config: SceneConfig,
    pub(super) options: LoadOptions,
    pub(super) prepared: Prepared,
    pub(super) size: Option<Size>,
    pub(super) mask: Option<Mask>,
}

impl LoadedScene {
    pub fn read(config: &SceneConfig, options: &LoadOptions) -> Result<Self> {
        Self::new(config, Content::read(&config.source, options.background)?, options)
    }

    pub fn new(config: &SceneConfig, content: Content, options: &LoadOptions) -> Result<Self> {
        let LoadOptions { surface, background, pace, texture_limit } = *options;
        let size = content.size();
        let prepared = match content {
            Content::Picture(picture) => {
                let fitted = fit_picture(&picture, config.fit, background, surface)?;
                Prepared::Picture(picture, fitted)
            }
            Content::Live(source) => Prepared::Live(source),
            Content::Video(facts) => {
                let video = Video::start(facts, pace, background, texture_limit);
                let cannot = || format!("cannot play {}", config.source.shown().display());
                Prepared::Video(Box::new(video.with_context(cannot)?))
            }
        };
        let mask = config.mask.as_ref().map(read_mask).transpose()?;
        Ok(Self { config: config.clone(), options: options.clone(), prepared, size, mask })
    }

    /// The files that a GLSL scene includes.
    pub fn includes(&self) -> Vec<PathBuf> {
        match &self.prepared {
            Prepared::Live(source) => source.files.paths().collect(),
            _ => Vec::new(),
        }
    }
}

/// Land painted on a transparent layer works as well as land on white.
fn read_mask(location: &Location) -> Result<Mask> {
    let Content::Picture(picture) = Content::read(location, [u8::MAX; 3])? else {
        bail!("the mask {} is not a still picture", location.shown().display());
    };
    Ok(Mask::new(picture.dimensions().into(), image::imageops::grayscale(&picture).into_raw())?)
}
