//! One scene on the GPU.

use std::rc::Rc;

use anyhow::Result;
use image::RgbaImage;
use oilwave::internal::{Format, Pass, Program, RenderTexture, Scope, Size, Uniforms, Wrap};
use oilwave::{Mask, Position, Shaders};

use super::fit::{cropped, fit_picture, placement};
use super::live::{Live, LiveInputs, SceneTime};
use super::load::{LoadedScene, Prepared};
use super::overlay::Overlay;
use super::slices::Slices;
use super::textures::upload;
use super::video::{Pace, Stream};
use crate::app::config_manager::{Fit, Location};

pub struct ScenePrograms {
    shaders: Shaders,
    fit: Program,
    pub fade: Program,
    pub overlay: Program,
    /// The present scene compiled anew, if it is a shader.
    pub live: Option<Box<Live>>,
}

impl ScenePrograms {
    pub fn new(gl: &Scope, shaders: &Shaders, live: Option<&Live>) -> Result<Self> {
        let build = |file| Program::new(gl, &Pass::filling(shaders, file)?, &[]);
        let live = live
            .map(|it| Live::new(gl, shaders, it.source.clone(), it.inputs.clone()).map(Box::new))
            .transpose()?;
        Ok(Self {
            shaders: shaders.clone(),
            fit: build("scene/fit.frag")?,
            fade: build("scene/fade.frag")?,
            overlay: build("scene/overlay.frag")?,
            live,
        })
    }
}

#[derive(Default)]
pub enum Imagery {
    /// Until the first scene has loaded, and for a picture that is fading out.
    #[default]
    Blank,
    Picture(RgbaImage),
    Live(Box<Live>),
    /// With its newest frame as decoded.
    Stream(Stream, Option<RenderTexture>),
}

#[derive(Default)]
pub struct Layer {
    pub source: Location,
    pub imagery: Imagery,
    fit: Fit,
    background: [u8; 4],
    size: Option<Size>,
    pub has_clear_border: bool,
    pub mask: Option<Mask>,
    pub overlay: Option<Overlay>,
    is_mirrored: bool,
    /// The share of the surface's size at which a shader is drawn.
    scale: Option<f64>,
    slices: Option<Slices>,
    /// The scene as it lies on the surface, at that size or a smaller one.
    pub fitted: Option<RenderTexture>,
    pub time: SceneTime,
}

impl Layer {
    pub fn new(gl: &Scope, programs: &ScenePrograms, loaded: LoadedScene) -> Result<Self> {
        let LoadedScene { config, options, prepared, size, has_clear_border, mask, overlay } =
            loaded;
        let mut fitted = None;
        let imagery = match prepared {
            Prepared::Picture(picture, pixels) => {
                RenderTexture::sized(&mut fitted, gl, options.surface, Format::RGBA8)?
                    .texture
                    .write(gl, &pixels);
                Imagery::Picture(picture)
            }
            Prepared::Live(source, pictures) => {
                let channel = |picture: RgbaImage| upload(gl, &picture, Wrap::Repeat).map(Rc::new);
                let channels = pictures
                    .into_iter()
                    .map(|it| it.map(channel).transpose())
                    .collect::<Result<_>>()?;
                let inputs =
                    LiveInputs { channels, has_real_date: matches!(options.pace, Pace::Live) };
                Imagery::Live(Box::new(Live::new(gl, &programs.shaders, source, inputs)?))
            }
            Prepared::Stream(stream) => Imagery::Stream(stream, None),
        };
        let is_live = matches!((&imagery, options.pace), (Imagery::Live(_), Pace::Live));
        Ok(Self {
            is_mirrored: options.mirrors && matches!(config.source, Location::Camera(..)),
            scale: config.scale,
            slices: is_live.then(Slices::default),
            source: config.source,
            imagery,
            fit: config.fit,
            background: options.background,
            size,
            has_clear_border,
            mask,
            overlay: overlay.map(Overlay::new).transpose()?,
            fitted,
            time: SceneTime::default(),
        })
    }

    pub fn advance(&mut self, elapsed: f64, pointer: Option<Position>) -> Result<()> {
        if elapsed > 0.0 {
            self.time = SceneTime {
                now: self.time.now + elapsed,
                elapsed,
                frames: self.time.frames + 1,
                pointer,
            };
        }
        if let Imagery::Stream(stream, _) = &mut self.imagery {
            stream.play(elapsed)
        } else {
            Ok(())
        }
    }

    /// Where its picture lies on `surface`. A shader has the shape of its mask, if it has one.
    pub fn placement(&self, surface: Size) -> [f64; 4] {
        placement(
            self.fit,
            self.size().or(self.mask.as_ref().map(Mask::size)).unwrap_or(surface),
            surface,
        )
    }

    /// Where its picture lies, for the overlay.
    pub fn picture_placement(&self, surface: Size) -> [f64; 4] {
        placement(self.fit, self.size().unwrap_or(surface), surface)
    }

    fn size(&self) -> Option<Size> {
        if let Imagery::Stream(stream, _) = &self.imagery { Some(stream.size()) } else { self.size }
    }

    /// Whether a slow shader needs more frames for its picture.
    pub fn is_unfinished(&self) -> bool {
        self.slices.as_ref().is_some_and(Slices::is_unfinished)
    }

    pub fn shows_preview(&self) -> bool {
        self.slices
            .as_ref()
            .zip(self.fitted.as_ref())
            .is_some_and(|(slices, shown)| slices.is_preview(shown))
    }

    /// A still scene is fitted once for each size, not on each frame.
    pub fn draw(
        &mut self,
        gl: &Scope,
        programs: &ScenePrograms,
        surface: Size,
    ) -> Result<&RenderTexture> {
        // The effect stretches a small video as it draws, which saves a pass over every pixel.
        let cropped = match &self.imagery {
            Imagery::Stream(stream, _) if !self.is_mirrored => {
                cropped(self.fit, stream.size(), surface)
            }
            _ => None,
        };
        let size = match (&self.imagery, self.scale) {
            (Imagery::Live(_), Some(scale)) => {
                surface.map(|side| (f64::from(side) * scale).ceil() as u32)
            }
            (Imagery::Blank, _) => self.fitted.as_ref().map_or(surface, RenderTexture::size),
            _ => cropped.unwrap_or(surface),
        };
        if let (Imagery::Live(live), Some(slices)) = (&mut self.imagery, &mut self.slices) {
            return slices.draw(gl, live, &mut self.fitted, size, &self.time);
        }
        let (kept, mut placement) =
            (self.fitted.take().filter(|it| it.size() == size), self.picture_placement(size));
        let is_blank = kept.is_none();
        let fitted = self
            .fitted
            .insert(kept.map_or_else(|| RenderTexture::new(gl, size, Format::RGBA8), Ok)?);
        match &mut self.imagery {
            Imagery::Picture(picture) if is_blank => {
                fitted.texture.write(gl, &fit_picture(picture, self.fit, self.background, size)?)
            }
            Imagery::Live(live) if is_blank || live.can_change() => {
                live.follow_pointer(size, &self.time);
                live.draw_in_bands(gl, fitted, &self.time);
            }
            Imagery::Stream(stream, _) if !is_blank && !stream.has_new_picture() => {}
            Imagery::Stream(stream, _) if cropped.is_some() => {
                fitted.texture.write_middle(gl, stream.size(), stream.take_picture())
            }
            Imagery::Stream(stream, frame) => {
                let frame = &RenderTexture::sized(frame, gl, stream.size(), Format::RGBA8)?.texture;
                frame.write(gl, stream.take_picture());
                frame.use_mipmaps(
                    gl,
                    (0..2).any(|i| {
                        f64::from(frame.size()[i]) > 2.0 * placement[i + 2] * f64::from(size[i])
                    }),
                );
                if self.is_mirrored {
                    (placement[0], placement[2]) = (1.0 - placement[0], -placement[2]);
                }
                let uniforms = Uniforms::default()
                    .with("placement", placement.map(|value| value as f32))
                    .with("background", self.background.map(|level| f32::from(level) / 255.0))
                    .with_texture("scene", frame.binding());
                gl.cover(&programs.fit, &uniforms, fitted);
            }
            _ => {}
        }
        Ok(fitted)
    }
}
