//! The scene on the GPU, with its land and its overlay.

use std::rc::Rc;

use anyhow::Result;
use oilwave::internal::{Gl, Program, RenderTexture, Scope, Size};
use oilwave::{Mask, Position, Target};

use super::layer::{Imagery, Layer, ScenePrograms};
use super::live::Live;
use super::load::LoadedScene;
use super::video::Stream;
use crate::app::config_manager::{Config, Location};

pub struct Backdrop {
    programs: Rc<ScenePrograms>,
    scene: Layer,
    /// Counts the changes of a scene that is otherwise still.
    revision: u64,
}

impl Backdrop {
    pub fn new(programs: ScenePrograms) -> Self {
        Self { scene: Layer::default(), programs: Rc::new(programs), revision: 0 }
    }

    pub fn set_programs(&mut self, mut programs: ScenePrograms) {
        if let Some(live) = programs.live.take() {
            (self.scene.imagery, self.scene.fitted) = (Imagery::Live(live), None);
        }
        (self.programs, self.revision) = (Rc::new(programs), self.revision + 1);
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

    /// What is to take its place, for the scene `loaded`.
    pub fn successor(&self, gl: &Scope, loaded: LoadedScene) -> Result<Self> {
        let scene = Layer::new(gl, &self.programs, loaded)?;
        Ok(Self { programs: Rc::clone(&self.programs), scene, revision: self.revision + 1 })
    }

    /// Shows the same scene, edited. Its time runs on.
    pub fn replace(&mut self, gl: &Scope, loaded: LoadedScene) -> Result<()> {
        let former = std::mem::replace(self, self.successor(gl, loaded)?);
        self.scene.time = former.scene.time;
        Ok(())
    }

    /// For a scene that is leaving: its texture will do, and a photo takes much memory.
    pub fn drop_picture(&mut self) {
        if matches!(self.scene.imagery, Imagery::Picture(_)) {
            self.scene.imagery = Imagery::Blank;
        }
    }

    pub fn fade_program(&self) -> &Program {
        &self.programs.fade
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

    /// Lays the scene's overlay over the water on `target`.
    pub fn draw_overlay(&mut self, gl: &Gl, target: &Target) -> Result<()> {
        let scene = self.scene.picture_placement(target.size);
        let Some(overlay) = &mut self.scene.overlay else { return Ok(()) };
        let gl = gl.enter();
        gl.bind_host_target(target);
        overlay.draw(&gl, &self.programs.overlay, target.size, scene)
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

    pub fn is_still(&self) -> bool {
        !self.is_moving() && self.stream().is_none()
    }

    /// Whether it would look other than when it was last drawn.
    pub fn is_moving(&self) -> bool {
        self.is_unfinished()
            || self.live().is_some_and(|live| live.moves_by_itself() || live.shows_press())
            || self.stream().is_some_and(Stream::has_new_picture)
    }

    pub fn advance(&mut self, elapsed: f64, pointer: Option<Position>) -> Result<()> {
        self.scene.advance(elapsed, pointer)
    }

    /// With a revision, if it is still.
    pub fn draw(&mut self, gl: &Scope, surface: Size) -> Result<(&RenderTexture, Option<u64>)> {
        let is_still = self.is_still() && !self.live().is_some_and(Live::can_change);
        let scene = self.scene.draw(gl, &self.programs, surface)?;
        Ok((scene, is_still.then_some(self.revision)))
    }
}
