//! WaterManager: a scene, the inputs and the effect. Every front end draws through it.

use std::path::PathBuf;
use std::rc::Rc;

use anyhow::{Error, Result, anyhow};
use oilwave::internal::{Gl, Size};
use oilwave::{OilWavePostProcessing, Settings, Shaders, Target};

use super::input::Inputs;
use super::project::Project;
use super::scene::{Backdrop, LoadedScene, ScenePrograms, Textures, Transition};

/// The pictures that the present look reads, and why one did not load.
struct LookPictures {
    textures: Textures,
    error: Option<Error>,
}

impl LookPictures {
    fn new(gl: &Gl, Project { config, catalog, .. }: &Project, old: &Textures) -> Self {
        let parameters = catalog.look_parameters(&config.look).cloned().unwrap_or_default();
        let (textures, error) = old.updated(&gl.enter(), &parameters, &config.look_values());
        Self { textures, error }
    }

    fn settings(&self, Project { config, .. }: &Project) -> Settings {
        let mut settings = config.settings();
        // Lower case sorts last, so this wins over a table that is spelt otherwise.
        settings.looks.entry(config.look.clone()).or_default().extend(self.textures.values());
        settings
    }
}

pub struct WaterManager {
    pub gl: Gl,
    pub effect: OilWavePostProcessing,
    pub backdrop: Backdrop,
    pub inputs: Inputs,
    shaders: Rc<Shaders>,
    look: LookPictures,
    /// The surface for which the land was laid out.
    masked_for: Option<Size>,
}

impl WaterManager {
    /// With no scene yet, and with `inputs` not yet configured.
    #[allow(unsafe_code)]
    pub fn new(gl: &Gl, project: &Project, inputs: Inputs) -> Result<Self> {
        let (look, shaders) =
            (LookPictures::new(gl, project, &Textures::default()), project.shaders.clone());
        // SAFETY: a `Gl` stands for a context that is current for as long as it lives.
        let effect = unsafe {
            OilWavePostProcessing::with_shaders(gl.api().clone(), &shaders, look.settings(project))
        }?;
        let backdrop = Backdrop::new(ScenePrograms::new(&gl.enter(), &shaders, None)?);
        Ok(Self { gl: gl.clone(), effect, backdrop, inputs, shaders, look, masked_for: None })
    }

    /// Takes the project's settings and shaders: all of them or none. The waves carry on.
    pub fn configure(&mut self, project: &Project) -> Result<()> {
        let look = LookPictures::new(&self.gl, project, &self.look.textures);
        let (settings, shaders) = (look.settings(project), &project.shaders);
        if *shaders != self.shaders {
            let programs = ScenePrograms::new(&self.gl.enter(), shaders, Some(&self.backdrop))?;
            self.effect.reload(shaders, settings)?;
            self.backdrop.set_programs(programs);
        } else if settings != *self.effect.settings() {
            self.effect.set_settings(settings)?;
        }
        (self.shaders, self.look) = (shaders.clone(), look);
        Ok(())
    }

    /// Gives a GLSL scene its values. It also fails if one of the look's pictures did not load.
    pub fn configure_scene(&mut self, project: &Project) -> Result<()> {
        self.backdrop.configure(&self.gl.enter(), &project.config)?;
        self.look.error.as_ref().map_or(Ok(()), |error| Err(anyhow!("{error:#}")))
    }

    /// The pictures that the look and the scene read through `#pragma texture`.
    pub fn picture_paths(&self) -> Vec<PathBuf> {
        let of_scene = self.backdrop.live().into_iter().flat_map(|live| live.textures.paths());
        self.look.textures.paths().chain(of_scene).collect()
    }

    /// What is odd, but holds nothing up.
    pub fn warnings(&self, Project { manager, config, catalog, .. }: &Project) -> Vec<String> {
        let of_scene = self.backdrop.live().into_iter().flat_map(|live| live.warnings.concat());
        let is_ignored = catalog.ignores_looks() && config.look != Settings::default().look;
        let ignored = is_ignored.then(|| {
            format!(
                "the look {} does not show: your water_wave_show.frag replaces every look; delete it, or move its code into looks/",
                config.look
            )
        });
        let unfed = self.effect.warnings().map(ToString::to_string);
        manager
            .unused(config, catalog)
            .into_iter()
            .chain(unfed)
            .chain(of_scene)
            .chain(ignored)
            .collect()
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
        let source = self.backdrop.draw(&self.gl.enter(), target.size)?;
        self.effect.frame(source, target, 0.0)?;
        self.backdrop.draw_overlays(&self.gl, &target)
    }
}
