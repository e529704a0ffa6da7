//! Finding out what a scene's files hold, and reading them. No GL here, so any thread can do it.

use std::fs::File;
use std::io::{BufReader, Cursor, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use image::codecs::gif::GifDecoder;
use image::{AnimationDecoder, ImageDecoder, ImageFormat, RgbaImage};

use super::live::LiveSource;
use super::video::{Pace, Video, VideoFacts};
use super::{BUILT_IN_ASSETS, Location, SceneConfig, picture};
use crate::effect::Mask;
use crate::rect::Size;
use crate::shader::{Shaders, read_text};

const VIDEO_EXTENSIONS: [&str; 13] =
    ["mp4", "m4v", "mov", "webm", "mkv", "avi", "mpg", "mpeg", "ts", "mts", "ogv", "wmv", "3gp"];
const GLSL_EXTENSIONS: [&str; 3] = ["glsl", "frag", "fs"];

#[derive(PartialEq)]
enum Kind {
    Picture,
    Live,
    /// Anything else is left to ffprobe.
    Other,
}

fn has_extension(path: &Path, among: &[&str]) -> bool {
    path.extension()
        .is_some_and(|extension| among.iter().any(|known| extension.eq_ignore_ascii_case(known)))
}

/// By what the file holds, whatever it is called.
fn kind(path: &Path) -> Result<Kind> {
    let metadata = std::fs::metadata(path)?;
    ensure!(metadata.is_file(), "it is not a file");
    ensure!(metadata.len() > 0, "it is empty");
    let mut start = Vec::new();
    File::open(path)?.take(64).read_to_end(&mut start)?;
    Ok(if image::guess_format(&start).is_ok_and(|format| format.reading_enabled()) {
        Kind::Picture
    } else if metadata.len() < 1 << 20 && read_text(path)?.contains("mainImage") {
        Kind::Live
    } else {
        Kind::Other
    })
}

fn is_animated_gif(path: &Path) -> bool {
    let decoder = File::open(path).ok().and_then(|file| GifDecoder::new(BufReader::new(file)).ok());
    let limited = decoder.and_then(|mut decoder| {
        decoder.set_limits(image::Limits::default()).ok().map(|()| decoder)
    });
    limited.is_some_and(|decoder| decoder.into_frames().take(2).map_while(Result::ok).count() == 2)
}

/// The scene itself or, for a folder, the scenes in it in natural order.
pub fn expand(scene: &SceneConfig) -> Result<Vec<SceneConfig>> {
    let Some(folder) = scene.source.path().filter(|path| path.is_dir()) else {
        return Ok(vec![scene.clone()]);
    };
    let is_scene = |path: &PathBuf| {
        let is_hidden =
            path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        let is_mask = scene.mask.as_ref().and_then(Location::path) == Some(path);
        let is_playable = |kind| match kind {
            Kind::Picture => true,
            // Notes and editors' backups may mention mainImage too.
            Kind::Live => has_extension(path, &GLSL_EXTENSIONS),
            Kind::Other => has_extension(path, &VIDEO_EXTENSIONS),
        };
        !is_hidden && !is_mask && kind(path).is_ok_and(is_playable)
    };
    let entries =
        std::fs::read_dir(folder).with_context(|| format!("cannot read {}", folder.display()))?;
    let mut paths: Vec<_> = entries.flatten().map(|entry| entry.path()).filter(is_scene).collect();
    ensure!(
        !paths.is_empty(),
        "the folder {} holds no pictures, videos or .glsl scenes",
        folder.display()
    );
    paths.sort_by(|a, b| {
        natord::compare_ignore_case(&a.to_string_lossy(), &b.to_string_lossy()).then(a.cmp(b))
    });
    Ok(paths
        .into_iter()
        .map(|path| SceneConfig { source: Location::File(path), ..scene.clone() })
        .collect())
}

/// What a scene's source holds.
pub enum Content {
    Picture(RgbaImage),
    Live(LiveSource),
    Video(VideoFacts),
}

impl Content {
    pub fn read(source: &Location, background: [u8; 3]) -> Result<Self> {
        Self::read_unnamed(source, background)
            .with_context(|| format!("cannot load {}", source.shown().display()))
    }

    fn read_unnamed(source: &Location, background: [u8; 3]) -> Result<Self> {
        let path = match source {
            Location::File(path) => path,
            Location::BuiltIn(name) => {
                let file = BUILT_IN_ASSETS.get_file(name).context("it is not built in")?;
                return Ok(match file.contents_utf8() {
                    Some(text) => Self::Live(LiveSource {
                        files: Shaders::built_in().with_file(name, text),
                        name: name.clone(),
                    }),
                    None => {
                        Self::Picture(picture::decode(Cursor::new(file.contents()), background)?)
                    }
                });
            }
        };
        match kind(path)? {
            Kind::Picture if is_animated_gif(path) => Ok(Self::Video(VideoFacts::probe(path)?)),
            Kind::Picture => {
                Ok(Self::Picture(picture::decode(BufReader::new(File::open(path)?), background)?))
            }
            Kind::Live => {
                let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
                let files =
                    Shaders::read(path.parent().unwrap_or(Path::new("")), vec![name.clone()])?;
                Ok(Self::Live(LiveSource { files, name }))
            }
            Kind::Other => {
                let is_named_glsl = has_extension(path, &GLSL_EXTENSIONS);
                ensure!(
                    !is_named_glsl,
                    "a GLSL scene needs `void mainImage(out vec4 color, in vec2 pixel)`"
                );
                let facts = VideoFacts::probe(path);
                if has_extension(path, &VIDEO_EXTENSIONS) {
                    return facts.map(Self::Video);
                }
                // ffprobe believes a picture's name even when the bytes are rubbish.
                let facts = facts.ok().filter(|facts| {
                    ImageFormat::from_path(path).is_err() || facts.seconds > Some(0.1)
                });
                facts.map(Self::Video).context(
                    "it is not a picture (PNG, JPEG, WebP, BMP, TIFF, GIF), a GLSL scene, or a video that an installed ffmpeg reads",
                )
            }
        }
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

/// What a scene is being loaded for.
#[derive(Clone, Copy)]
pub struct Loading {
    pub surface: Size,
    pub background: [u8; 3],
    pub pace: Pace,
    pub texture_limit: u32,
}

pub(super) enum Ready {
    /// With its pixels as fitted to the surface that it was loaded for.
    Picture(RgbaImage, Vec<u8>),
    Live(LiveSource),
    Video(Video),
}

/// A scene with all of its slow work done.
pub struct Loaded {
    pub config: SceneConfig,
    pub(super) loading: Loading,
    pub(super) ready: Ready,
    pub(super) size: Option<Size>,
    pub(super) mask: Option<Mask>,
}

impl Loaded {
    pub fn read(config: &SceneConfig, loading: Loading) -> Result<Self> {
        Self::new(config, Content::read(&config.source, loading.background)?, loading)
    }

    pub fn new(config: &SceneConfig, content: Content, loading: Loading) -> Result<Self> {
        let Loading { surface, background, pace, texture_limit } = loading;
        let size = content.size();
        let ready = match content {
            Content::Picture(picture) => {
                let fitted = picture::fit(&picture, config.fit, background, surface)?;
                Ready::Picture(picture, fitted)
            }
            Content::Live(source) => Ready::Live(source),
            Content::Video(facts) => {
                let video = Video::start(&facts, pace, background, texture_limit);
                Ready::Video(
                    video.with_context(|| format!("cannot play {}", facts.path.display()))?,
                )
            }
        };
        let mask = config.mask.as_ref().map(read_mask).transpose()?;
        Ok(Self { config: config.clone(), loading, ready, size, mask })
    }

    /// The files that a GLSL scene includes.
    pub fn includes(&self) -> Vec<PathBuf> {
        match &self.ready {
            Ready::Live(source) => source.files.paths().collect(),
            _ => Vec::new(),
        }
    }
}

/// Land painted on a transparent layer works as well as land on white.
fn read_mask(location: &Location) -> Result<Mask> {
    let Content::Picture(picture) = Content::read(location, [u8::MAX; 3])? else {
        anyhow::bail!("the mask {} is not a still picture", location.shown().display());
    };
    Ok(Mask::new(picture.dimensions().into(), image::imageops::grayscale(&picture).into_raw())?)
}
