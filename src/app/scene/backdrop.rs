//! The scene on the GPU, and the cross-fade from the one before it.

use anyhow::Result;
use image::RgbaImage;

use super::fit::{Fit, fit_picture};
use super::live::Live;
use super::load::{Loaded, Ready};
use super::video::Video;
use crate::effect::Mask;
use crate::effect_input::Position;
use crate::gl::{Format, Program, RenderTexture, Scope, Uniform, Unit};
use crate::rect::{Rect, Size};
use crate::shader::{Pass, Shaders};

/// The moment for which a scene is drawn.
#[derive(Clone, Copy, Default)]
pub struct SceneTime {
    pub now: f64,
    pub elapsed: f64,
    /// Frames so far, this one included.
    pub frames: u64,
    pub pointer: Option<Position>,
}

pub struct ScenePrograms {
    shaders: Shaders,
    fit: Program,
    fade: Program,
    /// The present scene compiled anew, if it is a shader.
    live: Option<Live>,
}

impl ScenePrograms {
    pub fn new(gl: &Scope, shaders: &Shaders, backdrop: Option<&Backdrop>) -> Result<Self> {
        let build = |file| Program::new(gl, &Pass::filling(shaders, file)?, &[]);
        let live = match backdrop.map(|backdrop| &backdrop.scene.kind) {
            Some(Kind::Live(live)) => Some(Live::new(gl, shaders, live.source.clone())?),
            _ => None,
        };
        Ok(Self {
            shaders: shaders.clone(),
            fit: build("scene/fit.frag")?,
            fade: build("scene/fade.frag")?,
            live,
        })
    }
}

enum Kind {
    Picture(RgbaImage),
    Live(Live),
    /// With its newest frame as decoded.
    Video(Box<Video>, RenderTexture),
}

struct Scene {
    kind: Kind,
    fit: Fit,
    background: [u8; 3],
    size: Option<Size>,
    mask: Option<Mask>,
    /// The scene at the size of the surface.
    fitted: Option<RenderTexture>,
    time: SceneTime,
}

impl Scene {
    fn new(gl: &Scope, programs: &ScenePrograms, loaded: Loaded) -> Result<Self> {
        let Loaded { config, loading, ready, size, mask } = loaded;
        let mut fitted = None;
        let kind = match ready {
            Ready::Picture(picture, pixels) => {
                RenderTexture::sized(&mut fitted, gl, loading.surface, Format::RGBA8)?
                    .texture
                    .write(gl, &pixels);
                Kind::Picture(picture)
            }
            Ready::Live(source) => Kind::Live(Live::new(gl, &programs.shaders, source)?),
            Ready::Video(video) => {
                let texture = RenderTexture::new(gl, video.size(), Format::RGBA8)?;
                Kind::Video(video, texture)
            }
        };
        Ok(Self {
            kind,
            fit: config.fit,
            background: loading.background,
            size,
            mask,
            fitted,
            time: SceneTime::default(),
        })
    }

    fn advance(&mut self, elapsed: f64, pointer: Option<Position>) -> Result<()> {
        if elapsed > 0.0 {
            self.time = SceneTime {
                now: self.time.now + elapsed,
                elapsed,
                frames: self.time.frames + 1,
                pointer,
            };
        }
        if let Kind::Video(video, _) = &mut self.kind { video.play(elapsed) } else { Ok(()) }
    }

    /// A still scene is fitted once for each size, not on each frame.
    fn draw(
        &mut self,
        gl: &Scope,
        programs: &ScenePrograms,
        surface: Size,
    ) -> Result<&RenderTexture> {
        let is_resized = self.fitted.as_ref().is_none_or(|fitted| fitted.size() != surface);
        let fitted = RenderTexture::sized(&mut self.fitted, gl, surface, Format::RGBA8)?;
        match &mut self.kind {
            Kind::Picture(picture) if is_resized => {
                fitted
                    .texture
                    .write(gl, &fit_picture(picture, self.fit, self.background, surface)?);
            }
            Kind::Live(live) if is_resized || live.can_change() => {
                live.draw(gl, fitted, &self.time)
            }
            Kind::Video(video, _)
                if video.size() == surface && (is_resized || video.has_new_picture()) =>
            {
                fitted.texture.write(gl, video.take_picture());
            }
            Kind::Video(video, frame) if is_resized || video.has_new_picture() => {
                let placement = self.fit.placement(video.size(), surface);
                frame.texture.write(gl, video.take_picture());
                let is_shrunk = (0..2).any(|i| {
                    f64::from(video.size()[i]) > 2.0 * placement[i + 2] * f64::from(surface[i])
                });
                frame.texture.use_mipmaps(gl, is_shrunk);
                programs.fit.set(gl, Uniform::Placement, placement.map(|value| value as f32));
                programs.fit.set(
                    gl,
                    Uniform::Background,
                    self.background.map(|level| f32::from(level) / 255.0),
                );
                gl.bind(Unit::Scene, &frame.texture);
                cover(gl, &programs.fit, fitted);
            }
            _ => {}
        }
        Ok(fitted)
    }
}

fn cover(gl: &Scope, program: &Program, into: &RenderTexture) {
    gl.aim(into);
    gl.fill(program, [Rect::of(into.size())]);
}

struct Fade {
    from: Scene,
    seconds: f64,
    passed: f64,
    mixed: Option<RenderTexture>,
}

pub struct Backdrop {
    programs: ScenePrograms,
    scene: Scene,
    fade: Option<Fade>,
}

impl Backdrop {
    pub fn new(gl: &Scope, shaders: &Shaders, loaded: Loaded) -> Result<Self> {
        let programs = ScenePrograms::new(gl, shaders, None)?;
        Ok(Self { scene: Scene::new(gl, &programs, loaded)?, programs, fade: None })
    }

    pub fn set_programs(&mut self, mut programs: ScenePrograms) {
        if let Some(live) = programs.live.take() {
            (self.scene.kind, self.scene.fitted) = (Kind::Live(live), None);
        }
        self.programs = programs;
    }

    /// Fades to `loaded` over `seconds`. With no fade it is an edit, and its time runs on.
    pub fn show(&mut self, gl: &Scope, loaded: Loaded, seconds: f64) -> Result<()> {
        let scene = Scene::new(gl, &self.programs, loaded)?;
        let from = std::mem::replace(&mut self.scene, scene);
        if seconds == 0.0 {
            self.scene.time = from.time;
        }
        self.fade = (seconds > 0.0).then_some(Fade { from, seconds, passed: 0.0, mixed: None });
        Ok(())
    }

    /// The land: the mask, laid over the surface as the scene is, and the bars beside the scene.
    pub fn mask(&self, surface: Size) -> Result<Option<Mask>> {
        let Scene { mask, fit, size, .. } = &self.scene;
        let size = size.or(mask.as_ref().map(Mask::size)).unwrap_or(surface);
        let placement = fit.placement(size, surface);
        let has_bars = (0..2).any(|i| placement[i] * f64::from(surface[i]) >= 0.5);
        let mask = match mask {
            Some(mask) => mask.clone(),
            None if has_bars => Mask::new([1, 1], [u8::MAX])?,
            None => return Ok(None),
        };
        Ok(Some(mask.placed(placement.map(|value| value as f32))?))
    }

    pub fn is_fading(&self) -> bool {
        self.fade.is_some()
    }

    pub fn advance_fade(&mut self, elapsed: f64) {
        self.fade.take_if(|fade| {
            fade.passed += elapsed;
            fade.passed >= fade.seconds
        });
    }

    pub fn is_still(&self) -> bool {
        !self.is_fading()
            && match &self.scene.kind {
                Kind::Picture(_) => true,
                Kind::Live(live) => !live.moves_by_itself(),
                Kind::Video(..) => false,
            }
    }

    pub fn advance(&mut self, elapsed: f64, pointer: Option<Position>) -> Result<()> {
        self.advance_fade(elapsed);
        self.fade.take_if(|fade| fade.from.advance(elapsed, pointer).is_err());
        self.scene.advance(elapsed, pointer)
    }

    pub fn draw(&mut self, gl: &Scope, surface: Size) -> Result<&RenderTexture> {
        let scene = self.scene.draw(gl, &self.programs, surface)?;
        let Some(fade) = &mut self.fade else { return Ok(scene) };
        let from = fade.from.draw(gl, &self.programs, surface)?;
        let mixed = RenderTexture::sized(&mut fade.mixed, gl, surface, Format::RGBA8)?;
        gl.bind(Unit::Surface, &from.texture);
        gl.bind(Unit::Scene, &scene.texture);
        self.programs.fade.set(gl, Uniform::Blend, [(fade.passed / fade.seconds) as f32]);
        cover(gl, &self.programs.fade, mixed);
        Ok(mixed)
    }
}
