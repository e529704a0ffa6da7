//! The touches: how hard each cell is pushed in this step, for a look to read.

use super::click::click;
use super::force::ForceField;
use crate::effect::material::Material;
use crate::effect_input::StepInput;
use crate::error::Error;
use crate::gl::{Format, RenderTexture, Scope, Uniforms};
use crate::resolution_adapt::Grid;
use crate::shader::PassName;

/// A push that begins with no drop is a new touch if nothing has pushed for so many steps.
const PAUSE: u32 = 12;
/// A force may never pause, so it is a new touch after so many steps too.
const LONGEST_FORCE: u32 = 90;
/// The count starts again after this, which every number up to 10 divides.
const COUNT_PERIOD: u32 = 5040;

pub struct Touches {
    grid: Grid,
    texture: RenderTexture,
    pub count: u32,
    steps_since_push: u32,
    steps_of_touch: u32,
}

impl Touches {
    pub fn new(gl: &Scope, grid: Grid, old: Option<&Self>) -> Result<Self, Error> {
        Ok(Self {
            grid,
            texture: RenderTexture::new(gl, grid.field(), Format::R32F)?,
            count: old.map_or(0, |old| old.count),
            steps_since_push: old.map_or(PAUSE, |old| old.steps_since_push),
            steps_of_touch: old.map_or(0, |old| old.steps_of_touch),
        })
    }

    /// Adds what `touch.glsl` reads.
    pub fn add_to(&self, uniforms: Uniforms) -> Uniforms {
        (uniforms.with_texture("oilwave_touches", self.texture.binding()))
            .with("oilwave_touch_margin", self.grid.in_field([0.0; 2]))
            .with("oilwave_touch_count", [self.count as f32])
    }

    pub fn is_empty(&self) -> bool {
        self.steps_since_push > 0
    }

    pub fn forget(&mut self, gl: &Scope) {
        self.texture.clear(gl);
        (self.count, self.steps_since_push) = (0, PAUSE);
    }

    /// Does here what the step does to the heights, as if `strength` were 1.
    pub fn step(
        &mut self,
        gl: &Scope,
        algorithm: &Material,
        uniforms: &Uniforms,
        (input, force): (&StepInput, Option<&ForceField>),
    ) {
        if !self.is_empty() {
            self.texture.clear(gl);
        }
        if input.stamps.is_empty() && force.is_none() {
            return self.steps_since_push = self.steps_since_push.saturating_add(1);
        }
        let has_drop = input.drags.iter().any(|drag| drag.weights[1] > 0.0);
        let is_long = force.is_some() && self.steps_of_touch >= LONGEST_FORCE;
        let is_new = has_drop || is_long || self.steps_since_push >= PAUSE;
        self.steps_of_touch = if is_new { 0 } else { self.steps_of_touch.saturating_add(1) };
        (self.count, self.steps_since_push) = ((self.count + u32::from(is_new)) % COUNT_PERIOD, 0);

        let (algorithm, texture) = (&algorithm.with_number("strength", 1.0), &self.texture);
        click(gl, algorithm.prepare(gl, PassName::Click, uniforms), texture, &input.stamps);
        force.inspect(|force| force.push(gl, algorithm, texture, &[texture.area()]));
    }
}
