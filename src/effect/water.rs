//! The water on one grid, and its step.

use super::activity::{Activity, SURVEY_PERIOD};
use super::click::{click, footprint, least_radius};
use super::custom_render_texture::CustomRenderTexture;
use super::mask::Mask;
use super::programs::Programs;
use super::spread::spread;
use super::survey::Survey;
use crate::effect_input::Stamp;
use crate::error::Error;
use crate::gl::{Format, Instances, Scope, Texture, Unit};
use crate::rect::{Rect, Size};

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
        programs: &Programs,
        mask: Option<&Mask>,
        old: Option<&Self>,
    ) -> Result<Self, Error> {
        let shore = mask.map(|mask| Texture::new(gl, grid, Format::R8, Some(&mask.shore(grid))));
        let mut water = Self {
            field: CustomRenderTexture::new(gl, grid)?,
            activity: Activity::new(grid, programs.trust),
            shore: shore.transpose()?,
            survey: Survey::new(gl, grid)?,
            quads: Instances::new(gl)?,
            steps_since_survey: 0,
        };
        if let Some(old) = old.filter(|old| !old.activity.live.tiles().is_empty()) {
            gl.stretch(&old.field.current, &water.field.current);
            water.activity.stir_everything();
        }
        Ok(water)
    }

    /// Whether no wave is high enough to show.
    pub fn is_flat(&self) -> bool {
        self.activity.visible.tiles().is_empty()
    }

    pub fn bind_shore(&self, gl: &Scope) {
        if let Some(shore) = &self.shore {
            gl.bind(Unit::Shore, shore);
        }
    }

    /// One step that ends at `time`: spread, then click.
    pub fn step(&mut self, gl: &Scope, programs: &Programs, stamps: &mut [Stamp], time: f64) {
        let grid = self.field.size();
        if programs.radius > 0.0 {
            let least_size = least_radius(grid) / programs.radius;
            stamps.iter_mut().for_each(|[.., size]| *size = size.max(least_size));
        }
        for cells in stamps.iter().flat_map(|stamp| footprint(stamp, programs.radius, grid)) {
            self.activity.stir(cells);
        }
        let live = self.activity.live.rects();
        if live.is_empty() {
            return;
        }
        spread(gl, &programs.spread, &mut self.field, live, time);
        if !stamps.is_empty() {
            click(gl, &programs.click, &self.quads, &self.field, stamps, time);
        }

        self.steps_since_survey = (self.steps_since_survey + 1) % SURVEY_PERIOD;
        if self.steps_since_survey == 0 {
            if let Some(reports) = self.survey.finish(gl) {
                self.field.clear(gl, self.activity.settle(reports));
            }
            self.survey.start(gl, &programs.survey, &self.field, self.activity.live.rects());
            self.activity.begin_survey();
        }
    }

    pub fn flatten(&mut self, gl: &Scope, programs: &Programs) {
        let grid = self.field.size();
        self.field.clear(gl, &[Rect::of(grid)]);
        self.activity = Activity::new(grid, programs.trust);
        self.survey.cancel();
    }
}
