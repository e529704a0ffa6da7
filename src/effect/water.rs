//! The water on one grid, and its step.

use super::activity::{Activity, SURVEY_PERIOD};
use super::click::{click, footprint, least_radius};
use super::custom_render_texture::CustomRenderTexture;
use super::mask::Mask;
use super::programs::{Compiled, Inputs};
use super::shortcuts::Shortcuts;
use super::spread::spread;
use super::survey::Survey;
use crate::effect_input::Stamp;
use crate::error::Error;
use crate::gl::{Binding, Format, Instances, Scope, Texture};
use crate::rect::{Rect, Size};
use crate::resolution_adapt::extent;
use crate::shader::PassName;

pub struct Water {
    pub field: CustomRenderTexture,
    pub activity: Activity,
    shore: Option<Texture>,
    survey: Survey,
    quads: Instances,
    steps_since_survey: u32,
}

impl Water {
    /// Water on `grid`, with the waves of `old` carried over.
    pub fn new(
        gl: &Scope,
        grid: Size,
        shortcuts: Shortcuts,
        mask: Option<&Mask>,
        old: Option<&Self>,
    ) -> Result<Self, Error> {
        let shore = mask.map(|mask| Texture::new(gl, grid, Format::R8, Some(&mask.shore(grid))));
        let mut water = Self {
            field: CustomRenderTexture::new(gl, grid)?,
            activity: Activity::new(grid, shortcuts),
            shore: shore.transpose()?,
            survey: Survey::new(gl, grid)?,
            quads: Instances::new(gl)?,
            steps_since_survey: 0,
        };
        if let Some(old) = old.filter(|old| !old.activity.live.tiles().is_empty()) {
            gl.stretch(&old.field.current, &water.field.current);
            water.activity.carry_over(&old.activity);
        }
        Ok(water)
    }

    /// Whether no wave is high enough to show.
    pub fn is_flat(&self) -> bool {
        self.activity.visible.tiles().is_empty()
    }

    /// The textures that it gives to any pass.
    pub fn textures(&self) -> [(&'static str, Option<Binding>); 2] {
        let shore = self.shore.as_ref().map(Texture::binding);
        [("field", Some(self.field.current.binding())), ("shore", shore)]
    }

    /// One step that ends at `time`: spread, then click.
    pub fn step(&mut self, gl: &Scope, algorithm: &Compiled, stamps: &mut [Stamp], time: f64) {
        let grid = self.field.size();
        let (radius, strength) = (algorithm.number("radius"), algorithm.number("strength"));
        if radius > 0.0 {
            let least_size = least_radius(grid) / radius;
            stamps.iter_mut().for_each(|stamp| stamp.size = stamp.size.max(least_size));
        }
        for stamp in &*stamps {
            let height = strength.abs() * stamp.weights[0].abs().max(stamp.weights[1].abs());
            footprint(stamp, radius, grid).for_each(|cells| self.activity.note_push(cells, height));
        }
        if self.activity.live.tiles().is_empty() {
            return;
        }
        let prepare = |pass, water: &Self| {
            let textures = &water.textures();
            let inputs =
                Inputs { cells: grid, extent: extent(grid), time, textures, ..Inputs::default() };
            algorithm.prepare(gl, pass, &inputs)
        };
        spread(gl, prepare(PassName::Spread, self), &mut self.field, self.activity.live.rects());
        if !stamps.is_empty() {
            click(gl, prepare(PassName::Click, self), &self.quads, &self.field.current, stamps);
        }

        self.steps_since_survey = (self.steps_since_survey + 1) % SURVEY_PERIOD;
        if self.steps_since_survey == 0 {
            if let Some(reports) = self.survey.finish(gl) {
                self.field.clear(gl, self.activity.settle(reports));
            }
            let program = prepare(PassName::Survey, self);
            self.survey.start(gl, program, self.activity.live.rects());
            self.activity.begin_survey();
        }
    }

    pub fn flatten(&mut self, gl: &Scope) {
        let grid = self.field.size();
        self.field.clear(gl, &[Rect::of(grid)]);
        self.activity = Activity::new(grid, self.activity.shortcuts.clone());
        self.survey.cancel();
    }
}
