//! The scene on the GPU, and the cross-fade from the one before it.

use anyhow::Result;
use oilwave::internal::{Format, Gl, RenderTexture, Scope, Size, Uniforms};
use oilwave::{Mask, Position, Target};

use super::layer::{Imagery, Layer, ScenePrograms};
use super::live::Live;
use super::load::LoadedScene;
use super::video::Stream;
use crate::app::config_manager::{Config, Location};

/// How a scene takes the place of the one before.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Transition {
    /// It is the same scene, edited, and its time runs on.
    Edit,
    /// Over this many seconds.
    Fade(f64),
}

struct Fade {
    from: Layer,
    seconds: f64,
    passed: f64,
    mixed: Option<RenderTexture>,
}

pub struct Backdrop {
    programs: ScenePrograms,
    scene: Layer,
    fade: Option<Fade>,
    /// Counts the changes of a scene that is otherwise still.
    revision: u64,
}

impl Backdrop {
    pub fn new(programs: ScenePrograms) -> Self {
        Self { scene: Layer::default(), programs, fade: None, revision: 0 }
    }

    pub fn set_programs(&mut self, mut programs: ScenePrograms) {
        if let Some(live) = programs.live.take() {
            (self.scene.imagery, self.scene.fitted) = (Imagery::Live(live), None);
        }
        (self.programs, self.revision) = (programs, self.revision + 1);
    }

    pub fn live(&self) -> Option<&Live> {
        if let Imagery::Live(live) = &self.scene.imagery { Some(live) } else { None }
    }

    /// Gives a GLSL scene its values.
    pub fn configure(&mut self, gl: &Scope, config: &Config) -> Result<()> {
        let Imagery::Live(live) = &mut self.scene.imagery else { return Ok(()) };
        let before = live.values().clone();
        let outcome = live.configure(gl, config);
        if *live.values() != before {
            (self.scene.fitted, self.revision) = (None, self.revision + 1);
        }
        outcome
    }

    pub fn show(&mut self, gl: &Scope, loaded: LoadedScene, transition: Transition) -> Result<()> {
        let scene = Layer::new(gl, &self.programs, loaded)?;
        let mut from = std::mem::replace(&mut self.scene, scene);
        (self.fade, self.revision) = (None, self.revision + 1);
        match transition {
            Transition::Edit => self.scene.time = from.time,
            Transition::Fade(0.0) => {}
            Transition::Fade(seconds) => {
                if matches!(from.imagery, Imagery::Picture(_)) {
                    // Its texture will do, and a photo takes much memory.
                    from.imagery = Imagery::Blank;
                }
                self.fade = Some(Fade { from, seconds, passed: 0.0, mixed: None })
            }
        }
        Ok(())
    }

    pub fn source(&self) -> &Location {
        &self.scene.source
    }

    pub fn stream(&self) -> Option<&Stream> {
        if let Imagery::Stream(stream, _) = &self.scene.imagery { Some(stream) } else { None }
    }

    /// Where the scene lies on `surface`: x, y, width and height as fractions of it.
    pub fn placement(&self, surface: Size) -> [f64; 4] {
        self.scene.placement(surface)
    }

    /// The land: the mask, laid over the surface as the scene is, and the bars beside the scene.
    /// Beside a see-through border, those would be a shore that cannot be seen.
    pub fn mask(&self, surface: Size) -> Result<Option<Mask>> {
        let placement = self.placement(surface);
        let has_bars = (0..2).any(|i| placement[i] * f64::from(surface[i]) >= 0.5);
        let mask = match &self.scene.mask {
            Some(mask) => mask.clone(),
            None if has_bars && !self.scene.has_clear_border => Mask::new([1, 1], [u8::MAX])?,
            None => return Ok(None),
        };
        Ok(Some(mask.placed(placement.map(|value| value as f32))?))
    }

    /// Lays the scenes' overlays over the water on `target`.
    pub fn draw_overlays(&mut self, gl: &Gl, target: &Target) -> Result<()> {
        let share = self.fade.as_ref().map_or(1.0, |fade| (fade.passed / fade.seconds) as f32);
        let leaving = self.fade.as_mut().map(|fade| (&mut fade.from, 1.0 - share));
        for (layer, opacity) in leaving.into_iter().chain([(&mut self.scene, share)]) {
            let scene = layer.picture_placement(target.size);
            let Some(overlay) = &mut layer.overlay else { continue };
            let gl = gl.enter();
            gl.bind_host_target(target);
            overlay.draw(&gl, &self.programs.overlay, target.size, scene, opacity)?;
        }
        Ok(())
    }

    pub fn is_fading(&self) -> bool {
        self.fade.is_some()
    }

    /// Whether a slow shader needs more frames for its picture.
    pub fn is_unfinished(&self) -> bool {
        self.scene.is_unfinished()
    }

    /// Draws the scene until a slow shader's picture has its full size.
    pub fn finish(&mut self, gl: &Scope, surface: Size) -> Result<()> {
        self.scene.draw(gl, &self.programs, surface)?;
        while self.scene.shows_preview() {
            self.scene.draw(gl, &self.programs, surface)?;
        }
        Ok(())
    }

    pub fn advance_fade(&mut self, elapsed: f64) {
        self.fade.take_if(|fade| {
            fade.passed += elapsed;
            fade.passed >= fade.seconds
        });
    }

    pub fn is_still(&self) -> bool {
        !self.is_moving() && self.stream().is_none()
    }

    /// Whether it would look other than when it was last drawn.
    pub fn is_moving(&self) -> bool {
        self.is_fading()
            || self.is_unfinished()
            || self.live().is_some_and(|live| live.moves_by_itself() || live.shows_press())
            || self.stream().is_some_and(Stream::has_new_picture)
    }

    pub fn advance(&mut self, elapsed: f64, pointer: Option<Position>) -> Result<()> {
        self.advance_fade(elapsed);
        self.fade.take_if(|fade| fade.from.advance(elapsed, pointer).is_err());
        self.scene.advance(elapsed, pointer)
    }

    /// With a revision, if it is still.
    pub fn draw(&mut self, gl: &Scope, surface: Size) -> Result<(&RenderTexture, Option<u64>)> {
        let is_still = self.is_still() && !self.live().is_some_and(Live::can_change);
        let scene = self.scene.draw(gl, &self.programs, surface)?;
        let Some(fade) = &mut self.fade else {
            return Ok((scene, is_still.then_some(self.revision)));
        };
        let from = fade.from.draw(gl, &self.programs, surface)?;
        let mixed = RenderTexture::sized(&mut fade.mixed, gl, surface, Format::RGBA8)?;
        let uniforms = Uniforms::default()
            .with_texture("scene", scene.binding())
            .with_texture("leaving", from.binding())
            .with("blend", [(fade.passed / fade.seconds) as f32]);
        gl.cover(&self.programs.fade, &uniforms, mixed);
        Ok((mixed, None))
    }
}
