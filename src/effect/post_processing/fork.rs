//! A second effect that goes on from where the first is.

use super::OilWavePostProcessing;
use crate::effect::simulation::Memory;
use crate::effect::skip::Skip;
use crate::effect_input::EffectInput;
use crate::error::Error;

impl OilWavePostProcessing {
    /// Another effect with the same waves, current, memory, things, settings and land, but no force and
    /// no pointers. It compiles nothing. Draw both and mix their pictures to cross-fade to another look.
    pub fn fork(&self) -> Result<Self, Error> {
        let gl = &self.gl.enter();
        let copy = |old: &Memory| Memory::new(gl, old.look.clone(), old.size(), Some(old));
        Ok(Self {
            gl: self.gl.clone(),
            settings: self.settings.clone(),
            compiler: self.compiler.clone(),
            materials: self.materials.clone(),
            water: self.water.as_ref().map(|water| water.copy(gl)).transpose()?,
            show: None,
            reduced: None,
            memory: self.memory.as_ref().map(copy).transpose()?,
            memory_show: None,
            next_scene: None,
            things: self.things.copy(gl)?,
            wind_waves: self.wind_waves.clone(),
            skip: Skip::default(),
            mask: self.mask.clone(),
            force: None,
            force_is_new: false,
            input: EffectInput::default(),
            clock: self.clock.clone(),
            is_dirty: true,
            ..*self
        })
    }
}
