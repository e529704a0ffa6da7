//! WaterManager: a scene, the inputs and the effect. Every front end draws through it.

use std::rc::Rc;

use anyhow::Result;
use oilwave::internal::{Gl, Size};
use oilwave::{OilWavePostProcessing, Shaders, Target};

use super::input::Inputs;
use super::project::Project;
use super::scene::{Backdrop, LoadedScene, ScenePrograms, Transition};

pub struct WaterManager {
    pub gl: Gl,
    pub effect: OilWavePostProcessing,
    pub backdrop: Backdrop,
    pub inputs: Inputs,
    shaders: Rc<Shaders>,
    /// The surface for which the land was laid out.
    masked_for: Option<Size>,
}

impl WaterManager {
    /// With no scene yet, and with `inputs` not yet configured.
    #[allow(unsafe_code)]
    pub fn new(gl: &Gl, Project { config, shaders, .. }: &Project, inputs: Inputs) -> Result<Self> {
        // SAFETY: a `Gl` stands for a context that is current for as long as it lives.
        let effect = unsafe {
            OilWavePostProcessing::with_shaders(gl.api().clone(), shaders, config.settings())
        }?;
        let backdrop = Backdrop::new(ScenePrograms::new(&gl.enter(), shaders, None)?);
        Ok(Self {
            gl: gl.clone(),
            effect,
            backdrop,
            inputs,
            shaders: shaders.clone(),
            masked_for: None,
        })
    }

    /// Takes the project's settings and shaders: all of them or none. The waves carry on.
    pub fn configure(&mut self, Project { config, shaders, .. }: &Project) -> Result<()> {
        let settings = config.settings();
        if *shaders != self.shaders {
            let programs = ScenePrograms::new(&self.gl.enter(), shaders, Some(&self.backdrop))?;
            self.effect.reload(shaders, settings)?;
            self.backdrop.set_programs(programs);
            self.shaders = shaders.clone();
        } else if settings != *self.effect.settings() {
            self.effect.set_settings(settings)?;
        }
        Ok(())
    }

    pub fn configure_inputs(&mut self, project: &Project) -> Result<()> {
        self.inputs.configure(&project.config, self.effect.input())
    }

    /// The waves carry on.
    pub fn show_scene(&mut self, scene: LoadedScene, transition: Transition) -> Result<()> {
        self.masked_for = None;
        self.backdrop.show(&self.gl.enter(), scene, transition)
    }

    pub fn scene_is_still(&self) -> bool {
        self.backdrop.is_still() && !self.effect.is_animated()
    }

    /// Whether more time would change nothing that shows.
    pub fn is_still(&self) -> bool {
        let is_calm = self.effect.is_calm() && self.inputs.next_push() != Some(0.0);
        self.scene_is_still() && (is_calm || self.effect.settings().speed == 0.0)
    }

    /// Moves the water on by `elapsed` seconds.
    pub fn advance_water(&mut self, surface: Size, elapsed: f64) -> Result<()> {
        if self.masked_for != Some(surface) {
            self.effect.set_mask(self.backdrop.mask(surface)?)?;
            self.masked_for = Some(surface);
        }
        Ok(self.effect.advance(surface, elapsed, |step, input| self.inputs.step(step, input))?)
    }

    /// Moves the water and the scene on by `elapsed` seconds.
    pub fn advance(&mut self, surface: Size, elapsed: f64) -> Result<()> {
        self.advance_water(surface, elapsed)?;
        self.backdrop.advance(elapsed, self.effect.input().pointers().next())
    }

    pub fn draw(&mut self, target: Target) -> Result<()> {
        let source = self.backdrop.draw(&self.gl.enter(), target.size)?.as_source();
        Ok(self.effect.frame(source, target, 0.0)?)
    }
}
