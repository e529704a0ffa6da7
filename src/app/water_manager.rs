//! WaterManager: a scene, scripted input and the effect. Every front end draws through it.

use anyhow::Result;

use super::config_manager::Config;
use super::input::{Cue, Rain, RainConfig, Script};
use super::scene::{Backdrop, Loaded, ScenePrograms};
use crate::effect::OilWavePostProcessing;
use crate::gl::{Gl, Target};
use crate::rect::Size;
use crate::shader::Shaders;

pub struct WaterManager {
    gl: Gl,
    pub effect: OilWavePostProcessing,
    pub backdrop: Backdrop,
    /// The surface for which the mask was laid out.
    masked_for: Option<Size>,
    cues: Option<Vec<Cue>>,
    script: Script,
    seed: u64,
    rain: Rain,
    rain_config: RainConfig,
    /// Keeps the rain off, while someone is at the water.
    pub is_sheltered: bool,
}

impl WaterManager {
    pub fn new(gl: &Gl, config: &Config, shaders: &Shaders, scene: Loaded) -> Result<Self> {
        Ok(Self {
            gl: gl.clone(),
            effect: OilWavePostProcessing::on(gl.clone(), config.settings.clone(), shaders)?,
            backdrop: Backdrop::new(&gl.enter(), shaders, scene)?,
            masked_for: None,
            cues: config.script.clone(),
            script: Script::new(config.script.clone().unwrap_or_default()),
            seed: config.seed,
            rain: Rain::new(config.seed),
            rain_config: config.rain,
            is_sheltered: false,
        })
    }

    /// Takes a new config and, if given, new shaders: all of it or nothing. The waves carry on.
    pub fn configure(&mut self, config: &Config, shaders: Option<&Shaders>) -> Result<()> {
        if let Some(shaders) = shaders {
            let programs = ScenePrograms::new(&self.gl.enter(), shaders, Some(&self.backdrop))?;
            self.effect.reload(shaders, config.settings.clone())?;
            self.backdrop.set_programs(programs);
        } else if config.settings != *self.effect.settings() {
            self.effect.set_settings(config.settings.clone())?;
        }
        if config.script != self.cues {
            self.cues.clone_from(&config.script);
            self.script = Script::new(config.script.clone().unwrap_or_default());
        }
        if config.seed != self.seed {
            (self.seed, self.rain) = (config.seed, Rain::new(config.seed));
        }
        self.rain_config = config.rain;
        Ok(())
    }

    pub fn play_demo(&mut self) {
        self.script = Script::demo();
    }

    /// Starts the script and the rain again with the next step.
    pub fn rewind_input(&mut self) {
        self.script.rewind();
        self.rain = Rain::new(self.seed);
    }

    /// Fades to another scene over `seconds`. The waves carry on.
    pub fn show_scene(&mut self, scene: Loaded, seconds: f64) -> Result<()> {
        self.masked_for = None;
        self.backdrop.show(&self.gl.enter(), scene, seconds)
    }

    pub fn scene_is_still(&self) -> bool {
        self.backdrop.is_still() && !self.effect.shows_time()
    }

    /// Whether more time would change nothing that shows.
    pub fn is_still(&self) -> bool {
        let is_dry = self.is_sheltered || self.rain_config.rate == 0.0;
        let is_frozen = self.effect.settings().speed == 0.0;
        self.scene_is_still()
            && (is_frozen || (is_dry && self.script.is_over() && self.effect.is_calm()))
    }

    /// Moves the water on by `elapsed` seconds.
    pub fn advance_water(&mut self, surface: Size, elapsed: f64) -> Result<()> {
        if self.masked_for.replace(surface) != Some(surface) {
            self.effect.set_mask(self.backdrop.mask(surface)?)?;
        }
        Ok(self.effect.advance(surface, elapsed, |step, input| {
            self.script.feed(step, input);
            if !self.is_sheltered {
                self.rain.feed(self.rain_config, step.end - step.start, input);
            }
        })?)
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
