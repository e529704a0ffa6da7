//! The scene on the GPU, and the cross-fade from the one before it.

use std::rc::Rc;

use anyhow::Result;
use image::RgbaImage;
use oilwave::internal::{Format, Gl, Pass, Program, Rect, RenderTexture, Scope, Size, Wrap};
use oilwave::{Mask, Position, Shaders, Source, Target};

use super::fit::{fit_picture, placement};
use super::live::{Live, LiveInputs, SceneTime};
use super::load::{LoadedScene, Prepared};
use super::overlay::Overlay;
use super::textures::upload;
use super::video::{Pace, Video};
use crate::app::config_manager::{Config, Fit};

/// How a scene takes the place of the one before.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Transition {
    /// It is the same scene, edited, and its time runs on.
    Edit,
    /// Over this many seconds.
    Fade(f64),
}

pub struct ScenePrograms {
    shaders: Shaders,
    fit: Program,
    fade: Program,
    overlay: Program,
    /// The present scene compiled anew, if it is a shader.
    live: Option<Box<Live>>,
}

impl ScenePrograms {
    pub fn new(gl: &Scope, shaders: &Shaders, backdrop: Option<&Backdrop>) -> Result<Self> {
        let build = |file| Program::new(gl, &Pass::filling(shaders, file)?, &[]);
        let live = match backdrop.map(|backdrop| &backdrop.scene.kind) {
            Some(Kind::Live(live)) => {
                Some(Box::new(Live::new(gl, shaders, live.source.clone(), live.inputs.clone())?))
            }
            _ => None,
        };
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
enum Kind {
    /// Until the first scene has loaded.
    #[default]
    Blank,
    Picture(RgbaImage),
    Live(Box<Live>),
    /// With its newest frame as decoded.
    Video(Box<Video>, RenderTexture),
}

#[derive(Default)]
struct Scene {
    kind: Kind,
    fit: Fit,
    background: [u8; 3],
    size: Option<Size>,
    mask: Option<Mask>,
    overlay: Option<Overlay>,
    /// The scene at the size of the surface.
    fitted: Option<RenderTexture>,
    time: SceneTime,
}

impl Scene {
    fn new(gl: &Scope, programs: &ScenePrograms, loaded: LoadedScene) -> Result<Self> {
        let LoadedScene { config, options, prepared, size, mask, overlay } = loaded;
        let mut fitted = None;
        let kind = match prepared {
            Prepared::Picture(picture, pixels) => {
                RenderTexture::sized(&mut fitted, gl, options.surface, Format::RGBA8)?
                    .texture
                    .write(gl, &pixels);
                Kind::Picture(picture)
            }
            Prepared::Live(source, pictures) => {
                let channel = |picture: RgbaImage| upload(gl, &picture, Wrap::Repeat).map(Rc::new);
                let channels = pictures
                    .into_iter()
                    .map(|it| it.map(channel).transpose())
                    .collect::<Result<_>>()?;
                let inputs =
                    LiveInputs { channels, has_real_date: matches!(options.pace, Pace::Live) };
                Kind::Live(Box::new(Live::new(gl, &programs.shaders, source, inputs)?))
            }
            Prepared::Video(video) => {
                let texture = RenderTexture::new(gl, video.size(), Format::RGBA8)?;
                Kind::Video(video, texture)
            }
        };
        Ok(Self {
            kind,
            fit: config.fit,
            background: options.background,
            size,
            mask,
            overlay: overlay.map(Overlay::new).transpose()?,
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
                let placement = placement(self.fit, video.size(), surface);
                frame.texture.write(gl, video.take_picture());
                let is_shrunk = (0..2).any(|i| {
                    f64::from(video.size()[i]) > 2.0 * placement[i + 2] * f64::from(surface[i])
                });
                frame.texture.use_mipmaps(gl, is_shrunk);
                programs.fit.set(gl, "placement", &placement.map(|value| value as f32));
                programs.fit.set(
                    gl,
                    "background",
                    &self.background.map(|level| f32::from(level) / 255.0),
                );
                programs.fit.bind_samplers(gl, |_| Some(frame.binding()));
                cover(gl, &programs.fit, fitted);
            }
            _ => {}
        }
        Ok(fitted)
    }
}

fn cover(gl: &Scope, program: &Program, into: &RenderTexture) {
    into.bind_target(gl);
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
    /// Counts the changes of a scene that is otherwise still.
    revision: u64,
}

impl Backdrop {
    pub fn new(programs: ScenePrograms) -> Self {
        Self { scene: Scene::default(), programs, fade: None, revision: 0 }
    }

    pub fn set_programs(&mut self, mut programs: ScenePrograms) {
        if let Some(live) = programs.live.take() {
            (self.scene.kind, self.scene.fitted) = (Kind::Live(live), None);
        }
        (self.programs, self.revision) = (programs, self.revision + 1);
    }

    pub fn live(&self) -> Option<&Live> {
        if let Kind::Live(live) = &self.scene.kind { Some(live) } else { None }
    }

    /// Gives a GLSL scene its values.
    pub fn configure(&mut self, gl: &Scope, config: &Config) -> Result<()> {
        let Kind::Live(live) = &mut self.scene.kind else { return Ok(()) };
        let before = live.values().clone();
        let outcome = live.configure(gl, config);
        if *live.values() != before {
            (self.scene.fitted, self.revision) = (None, self.revision + 1);
        }
        outcome
    }

    pub fn show(&mut self, gl: &Scope, loaded: LoadedScene, transition: Transition) -> Result<()> {
        let scene = Scene::new(gl, &self.programs, loaded)?;
        let from = std::mem::replace(&mut self.scene, scene);
        (self.fade, self.revision) = (None, self.revision + 1);
        match transition {
            Transition::Edit => self.scene.time = from.time,
            Transition::Fade(0.0) => {}
            Transition::Fade(seconds) => {
                self.fade = Some(Fade { from, seconds, passed: 0.0, mixed: None })
            }
        }
        Ok(())
    }

    /// The land: the mask, laid over the surface as the scene is, and the bars beside the scene.
    pub fn mask(&self, surface: Size) -> Result<Option<Mask>> {
        let Scene { mask, fit, size, .. } = &self.scene;
        let size = size.or(mask.as_ref().map(Mask::size)).unwrap_or(surface);
        let placement = placement(*fit, size, surface);
        let has_bars = (0..2).any(|i| placement[i] * f64::from(surface[i]) >= 0.5);
        let mask = match mask {
            Some(mask) => mask.clone(),
            None if has_bars => Mask::new([1, 1], [u8::MAX])?,
            None => return Ok(None),
        };
        Ok(Some(mask.placed(placement.map(|value| value as f32))?))
    }

    /// Lays the scenes' overlays over the water on `target`.
    pub fn draw_overlays(&mut self, gl: &Gl, target: &Target) -> Result<()> {
        let share = self.fade.as_ref().map_or(1.0, |fade| (fade.passed / fade.seconds) as f32);
        let leaving = self.fade.as_mut().map(|fade| (&mut fade.from, 1.0 - share));
        for (Scene { overlay, fit, size, .. }, opacity) in
            leaving.into_iter().chain([(&mut self.scene, share)])
        {
            let Some(overlay) = overlay else { continue };
            let (gl, scene) =
                (gl.enter(), placement(*fit, size.unwrap_or(target.size), target.size));
            gl.bind_host_target(target);
            overlay.draw(&gl, &self.programs.overlay, target.size, scene, opacity)?;
        }
        Ok(())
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
                Kind::Blank | Kind::Picture(_) => true,
                Kind::Live(live) => !live.moves_by_itself(),
                Kind::Video(..) => false,
            }
    }

    pub fn advance(&mut self, elapsed: f64, pointer: Option<Position>) -> Result<()> {
        self.advance_fade(elapsed);
        self.fade.take_if(|fade| fade.from.advance(elapsed, pointer).is_err());
        self.scene.advance(elapsed, pointer)
    }

    pub fn draw(&mut self, gl: &Scope, surface: Size) -> Result<Source> {
        let is_still = self.is_still() && !self.live().is_some_and(Live::can_change);
        let scene = self.scene.draw(gl, &self.programs, surface)?;
        let Some(fade) = &mut self.fade else {
            return Ok(if is_still {
                scene.as_source().with_revision(self.revision)
            } else {
                scene.as_source()
            });
        };
        let from = fade.from.draw(gl, &self.programs, surface)?;
        let mixed = RenderTexture::sized(&mut fade.mixed, gl, surface, Format::RGBA8)?;
        let program = &self.programs.fade;
        program
            .bind_samplers(gl, |name| Some(if name == "scene" { scene } else { from }.binding()));
        program.set(gl, "blend", &[(fade.passed / fade.seconds) as f32]);
        cover(gl, program, mixed);
        Ok(mixed.as_source())
    }
}
