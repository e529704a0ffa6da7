//! The slow part of getting a scene ready. No GL here, so any thread can do it.

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use image::RgbaImage;
use oilwave::Mask;
use oilwave::internal::Size;

use super::color::{has_clear_border, lay_over};
use super::content::{Content, LiveSource};
use super::fit::fit_picture;
use super::video::{Camera, Output, Pace, Stream, Video};
use crate::app::config_manager::{Config, Location, SceneConfig};

/// What a scene is being loaded for.
#[derive(Clone)]
pub struct LoadOptions {
    pub surface: Size,
    /// All of the monitors together, which is as large as a window usually gets.
    pub desktop: Option<Size>,
    /// Premultiplied.
    pub background: [u8; 4],
    /// A camera's picture is mirrored.
    pub mirrors: bool,
    pub pace: Pace,
    pub texture_limit: u32,
}

impl LoadOptions {
    /// With the background laid over black.
    pub fn new(config: &Config, surface: Size, pace: Pace, texture_limit: u32) -> Self {
        let [red, green, blue, _] = config.background;
        Self {
            surface,
            desktop: None,
            background: [red, green, blue, u8::MAX],
            mirrors: config.motion.mirror,
            pace,
            texture_limit,
        }
    }

    /// Takes in an edited config, and says whether a scene would now load differently.
    pub fn follow(&mut self, config: &Config) -> bool {
        let Self { surface, desktop, pace, texture_limit, .. } = *self;
        let before = std::mem::replace(
            self,
            Self { desktop, ..Self::new(config, surface, pace, texture_limit) },
        );
        (before.background, before.mirrors) != (self.background, self.mirrors)
    }
}

pub(super) enum Prepared {
    /// With its pixels as fitted to the surface that it was loaded for.
    Picture(RgbaImage, Vec<u8>),
    /// With the pictures of its channels, bottom row first.
    Live(LiveSource, Vec<Option<RgbaImage>>),
    Stream(Stream),
}

/// A scene with all of its slow work done.
pub struct LoadedScene {
    pub config: SceneConfig,
    pub(super) options: LoadOptions,
    pub(super) prepared: Prepared,
    pub(super) size: Option<Size>,
    pub(super) has_clear_border: bool,
    pub(super) mask: Option<Mask>,
    pub(super) overlay: Option<RgbaImage>,
}

impl LoadedScene {
    pub fn read(config: &SceneConfig, options: &LoadOptions) -> Result<Self> {
        Self::new(config, Content::read(&config.source)?, options)
    }

    pub fn new(config: &SceneConfig, content: Content, options: &LoadOptions) -> Result<Self> {
        let LoadOptions { surface, background, .. } = *options;
        let size = content.size();
        let is_clear = matches!(&content, Content::Picture(it) if has_clear_border(it, it.dimensions().into()));
        let prepared = match content {
            Content::Picture(mut picture) => {
                lay_over(&mut picture, background);
                let fitted = fit_picture(&picture, config.fit, background, surface)?;
                Prepared::Picture(picture, fitted)
            }
            Content::Live(source) => {
                let flipped = |channel: &Location| {
                    Ok(image::imageops::flip_vertical(&Content::read_still(channel)?))
                };
                let channels =
                    config.channels.iter().map(|channel| channel.as_ref().map(flipped).transpose());
                Prepared::Live(source, channels.collect::<Result<_>>()?)
            }
            moving => Prepared::Stream(open_stream(&config.source, moving, options)?),
        };
        let has_clear_border = is_clear
            || matches!(&prepared, Prepared::Stream(Stream::Video(it)) if it.has_clear_border);
        let mask = config.mask.as_ref().map(read_mask).transpose()?;
        let overlay = config
            .overlay
            .as_ref()
            .map(Content::read_still)
            .transpose()
            .context("scenes.overlay")?;
        Ok(Self {
            config: config.clone(),
            options: options.clone(),
            prepared,
            size,
            has_clear_border,
            mask,
            overlay,
        })
    }

    /// The files that a GLSL scene includes.
    pub fn includes(&self) -> Vec<PathBuf> {
        match &self.prepared {
            Prepared::Live(source, _) => source.files.paths().collect(),
            _ => Vec::new(),
        }
    }
}

/// Starts the video or the camera that is the `content` of `source`.
pub fn open_stream(source: &Location, content: Content, options: &LoadOptions) -> Result<Stream> {
    let LoadOptions { surface, desktop, background, pace, texture_limit, .. } = *options;
    let stream = match (content, pace) {
        (Content::Video(facts), _) => {
            let largest = desktop.map(|desktop| [0, 1].map(|i| desktop[i].max(surface[i])));
            let size = facts.decoded_size(largest, texture_limit);
            Video::start(facts, pace, Output { size, background })
                .map(|it| Stream::Video(Box::new(it)))
        }
        (Content::Camera(number), Pace::Live) => Ok(Stream::Camera(Camera::open(number))),
        (Content::Camera(_), _) => {
            Err(anyhow!("a camera plays only in the window; film a clip with it, and give that"))
        }
        _ => Err(anyhow!("it is neither a video nor a camera")),
    };
    stream.with_context(|| format!("cannot play {}", source.shown().display()))
}

/// Land painted on a transparent layer works as well as land on white.
fn read_mask(location: &Location) -> Result<Mask> {
    let mut picture = Content::read_still(location)?;
    lay_over(&mut picture, [u8::MAX; 4]);
    Ok(Mask::new(picture.dimensions().into(), image::imageops::grayscale(&picture).into_raw())?)
}
