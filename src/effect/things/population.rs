//! All of the things: their step, and their part of the picture.

use super::bed::Bed;
use super::kind::Kind;
use super::people::People;
use crate::brush::{Brush, Stamp};
use crate::clock::{Moment, shader_time};
use crate::effect::constants::MOST_PEOPLE;
use crate::effect::material::{Material, Materials};
use crate::effect::simulation::Water;
use crate::error::Error;
use crate::gl::{RowOrder, Scope, Source, SourceFacts, Target, Uniforms};
use crate::rect::Size;
use crate::shader::PassName;

/// A float holds every whole number up to this.
const STEP_PERIOD: u32 = 1 << 24;

#[derive(Default)]
pub struct Population {
    /// In the order of their materials.
    kinds: Vec<Kind>,
    people: People,
    /// Makes each step's random numbers its own.
    steps: u32,
    bed: Option<Bed>,
}

impl Population {
    pub fn copy(&self, gl: &Scope) -> Result<Self, Error> {
        let kinds = self.kinds.iter().map(|kind| kind.copy(gl)).collect::<Result<_, _>>()?;
        Ok(Self { kinds, people: self.people.clone(), steps: self.steps, bed: None })
    }

    pub fn is_empty(&self) -> bool {
        self.kinds.iter().all(|kind| kind.started == 0)
    }

    /// Brings the kinds and their counts up to date. Things that were there already stay as they are.
    pub fn prepare(
        &mut self,
        gl: &Scope,
        materials: &[Material],
        water: &Water,
        now: Moment,
    ) -> Result<(), Error> {
        let mut former = std::mem::take(&mut self.kinds);
        for material in materials {
            let name = &material.passes.name;
            let kept =
                former.iter().position(|kind| kind.name == *name).map(|it| former.swap_remove(it));
            let mut kind = kept.map_or_else(|| Kind::new(gl, name.clone()), Ok)?;
            kind.run(gl, material, &self.uniforms(water, now), false);
            self.kinds.push(kind);
        }
        Ok(())
    }

    fn uniforms(&self, water: &Water, now: Moment) -> Uniforms {
        (self.people.add_to(water.surface_uniforms()))
            .with("time", [shader_time(now.seconds)])
            .with("blend", [now.blend])
            .with("oilwave_step", [self.steps as f32])
    }

    /// Their part of the step that ends `now`, after the water's.
    pub fn step(
        &mut self,
        gl: &Scope,
        Materials { algorithm, things, .. }: &Materials,
        water: &Water,
        (brush, drags): (&Brush, &[Stamp]),
        now: Moment,
    ) {
        if self.is_empty() {
            return self.people = People::default();
        }
        self.people.step(brush, drags, water.forced_positions(2 * MOST_PEOPLE));
        self.steps = (self.steps + 1) % STEP_PERIOD;
        let uniforms = &(self.uniforms(water, now).with("press_radius", [brush.radius]))
            .with("press_height", [brush.wake * algorithm.number("strength").unwrap_or(0.0)]);
        self.kinds.iter_mut().zip(things).for_each(|(kind, it)| kind.run(gl, it, uniforms, true));
        water.field.current.bind_target(gl);
        gl.adding(|| self.draw(gl, things, PassName::Press, uniforms));
    }

    fn draw(&self, gl: &Scope, materials: &[Material], pass: PassName, uniforms: &Uniforms) {
        self.kinds.iter().zip(materials).for_each(|(kind, it)| kind.draw(gl, it, pass, uniforms));
    }

    /// Makes room for the bed, if there are things to draw into one.
    pub fn lay_out(
        &mut self,
        gl: &Scope,
        materials: &[Material],
        facts: SourceFacts,
        size: Size,
    ) -> Result<(), Error> {
        if materials.is_empty() {
            self.bed = None;
            return Ok(());
        }
        Bed::lay_out(&mut self.bed, gl, facts, size)
    }

    /// Gives `scene` with all that lies under the surface, and the shadows of all; `None` with no things.
    pub fn draw_below(
        &self,
        gl: &Scope,
        materials: &[Material],
        uniforms: &Uniforms,
        scene: (Source, SourceFacts),
    ) -> Option<Source> {
        let bed = self.bed.as_ref().filter(|_| !self.is_empty())?;
        let source = bed.copy(gl, materials.first()?, scene);
        let is_top_first = f32::from(source.rows == RowOrder::TopFirst);
        let uniforms =
            self.people.add_to(uniforms.clone()).with("oilwave_is_top_first", [is_top_first]);
        bed.0.bind_target(gl);
        for (pass, floating) in
            [(PassName::Shadow, 0.0), (PassName::Sunk, 0.0), (PassName::Shadow, 1.0)]
        {
            let uniforms = (uniforms.clone().with("oilwave_floating", [floating]))
                .with("oilwave_shadow", [f32::from(pass == PassName::Shadow)]);
            gl.covering(|| self.draw(gl, materials, pass, &uniforms));
        }
        Some(source)
    }

    /// Draws those that float over the picture on `target`.
    pub fn draw_above(
        &self,
        gl: &Scope,
        materials: &[Material],
        uniforms: &Uniforms,
        target: &Target,
    ) {
        if !self.is_empty() {
            let uniforms = self.people.add_to(uniforms.clone()).with("oilwave_floating", [1.0]);
            gl.bind_host_target(target);
            gl.covering(|| self.draw(gl, materials, PassName::Floating, &uniforms));
        }
    }
}
