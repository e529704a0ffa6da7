//! The water on one grid, and its step.

use super::activity::Activity;
use super::click::{click, footprint};
use super::custom_render_texture::CustomRenderTexture;
use super::deep::Deep;
use super::flow::{Flow, Stirring};
use super::force::{Force, ForceField};
use super::fronts::Fronts;
use super::land::Land;
use super::mask::Mask;
use super::rest::Rest;
use super::spread::spread;
use super::survey::{Report, SURVEY_PERIOD, Survey, tiles_of};
use super::touches::Touches;
use crate::brush::Stamp;
use crate::clock::{STEPS_PER_SECOND, shader_time};
use crate::effect::material::{Material, Materials};
use crate::effect_input::StepInput;
use crate::error::Error;
use crate::gl::{Binding, Format, Scope, Uniforms};
use crate::rect::{Position, Rect};
use crate::resolution_adapt::{Grid, extent};
use crate::shader::PassName;

/// Heights above this, at a reload, are the remains of an edit that blew up.
const HUGE_HEIGHT: f32 = 200.0;
/// Over water with no slope above this, the GPU has little to do and can be waited for.
const IDLE_SLOPE: f32 = 2e-3;

pub struct Water {
    pub grid: Grid,
    pub mask: Option<Mask>,
    /// Red is the height now and green the height one step ago. Row 0 is the top.
    pub field: CustomRenderTexture,
    pub activity: Activity,
    pub rest: Rest,
    pub force: Option<ForceField>,
    /// These two are there only while a look or a thing reads them.
    flow: Option<Flow>,
    pub touches: Option<Touches>,
    fronts: Fronts,
    /// For an algorithm that reads it.
    deep: Option<Deep>,
    land: Option<Land>,
    survey: Survey,
    steps_since_survey: u32,
    /// The share of the waves that this step keeps.
    kept_share: f32,
    /// The share of their momentum that the next step keeps.
    kept_momentum: f32,
}

impl Water {
    /// Water on `grid`, with the waves of `old` carried over.
    pub fn new(
        gl: &Scope,
        grid: Grid,
        mask: Option<Mask>,
        old: Option<&Self>,
    ) -> Result<Self, Error> {
        let (flow, touches) =
            old.map_or((None, None), |it| (it.flow.as_ref(), it.touches.as_ref()));
        let mut water = Self {
            grid,
            // Half floats truncate on some drivers, which would change the damping.
            field: CustomRenderTexture::new(gl, grid.field(), Format::RG32F)?,
            flow: flow.map(|old| Flow::new(gl, grid, mask.as_ref(), Some(old))).transpose()?,
            touches: touches.map(|old| Touches::new(gl, grid, Some(old))).transpose()?,
            activity: Activity::new(grid.field(), old.map(|old| &old.activity)),
            rest: old.map(|old| old.rest.clone()).unwrap_or_default(),
            force: None,
            deep: None,
            fronts: Fronts::new(tiles_of(grid.field())),
            land: mask.as_ref().map(|mask| Land::new(gl, grid, mask)).transpose()?,
            mask,
            survey: Survey::new(gl, grid.field())?,
            steps_since_survey: 0,
            kept_share: 1.0,
            kept_momentum: 1.0,
        };
        water.note_change(0.0);
        if let Some(old) = old.filter(|old| !old.activity.is_flat()) {
            // The surface lands on the surface, and the margin around it.
            let field = Rect::of(old.grid.cells).widened([old.grid.margin; 2]);
            let area = field.scaled(old.grid.cells, grid.cells).moved(grid.surface().min);
            gl.stretch(&old.field.current, &water.field.current, area);
            water.activity.note_push(Rect::of(grid.field()));
        }
        Ok(water)
    }

    /// The same water, whose waves keep their momentum.
    pub fn copy(&self, gl: &Scope) -> Result<Self, Error> {
        let new = Self::new(gl, self.grid, self.mask.clone(), Some(self))?;
        Ok(Self { kept_momentum: self.kept_momentum, ..new })
    }

    /// Makes the parts that only some materials read, and drops those that none does.
    pub fn provide_for(&mut self, gl: &Scope, materials: &Materials) -> Result<(), Error> {
        let (deep, new) = (self.deep.take().map(Ok), || Deep::new(gl, self.grid.field()));
        let is_deep = materials.algorithm.has(PassName::DeepBase);
        self.deep = is_deep.then(|| deep.unwrap_or_else(new)).transpose()?;
        let flow = self.flow.take().map(Ok);
        let new = || Flow::new(gl, self.grid, self.mask.as_ref(), None);
        self.flow = materials.of_flow().map(|_| flow.unwrap_or_else(new)).transpose()?;
        let (touches, new) = (self.touches.take().map(Ok), || Touches::new(gl, self.grid, None));
        let is_read = materials
            .readers()
            .any(|it| it.uses("oilwave_touches") || it.uses("oilwave_touch_count"));
        self.touches = is_read.then(|| touches.unwrap_or_else(new)).transpose()?;
        Ok(())
    }

    /// Whether there is a current, or a touch in this step.
    pub fn is_stirred(&self) -> bool {
        self.flow.as_ref().is_some_and(|flow| !flow.is_still())
            || self.touches.as_ref().is_some_and(|touches| !touches.is_empty())
    }

    /// Notes that the waves now run in other water, with a `likeness` to the former from 0 to 1.
    pub fn note_change(&mut self, likeness: f32) {
        self.rest.note_new_algorithm();
        self.kept_momentum *= likeness;
    }

    /// What it gives to any pass that is drawn on the field.
    pub fn uniforms(&self) -> Uniforms {
        let cells = self.grid.field().map(|cells| cells as f32);
        Land::uniforms(self.land.as_ref())
            .with("cells", cells)
            .with("margin", [self.grid.margin as f32])
            .with("extent", cells.map(|cells| cells / self.grid.short_side()))
            .with_texture("field", self.field.current.binding())
    }

    /// What it gives to any pass that is drawn on the surface alone.
    pub fn surface_uniforms(&self) -> Uniforms {
        let uniforms = (self.uniforms().with("cells", self.grid.cells.map(|cells| cells as f32)))
            .with("extent", extent(self.grid.cells));
        let uniforms = self.flow.iter().fold(uniforms, |uniforms, flow| flow.add_to(uniforms));
        self.touches.iter().fold(uniforms, |uniforms, touches| touches.add_to(uniforms))
    }

    pub fn set_force(
        &mut self,
        gl: &Scope,
        algorithm: &Material,
        force: Option<(Force, Binding)>,
    ) -> Result<(), Error> {
        let (kept, Some((force, texture))) = (self.force.take(), force) else { return Ok(()) };
        let mut field = kept.map_or_else(|| ForceField::new(gl, self.grid.field()), Ok)?;
        field.load(gl, algorithm, self.uniforms().with_texture("force", texture), force);
        if self.activity.overall.slope < IDLE_SLOPE {
            field.finish_loading(gl);
        }
        self.force = Some(field);
        Ok(())
    }

    /// Lays `stamps` out on the field, and notes all that the coming step will push on.
    pub fn begin_step(
        &mut self,
        gl: &Scope,
        algorithm: &Material,
        stamps: &mut [Stamp],
        settles_after: Option<f64>,
    ) {
        let grid = self.grid;
        let [radius, strength] =
            ["radius", "strength"].map(|name| algorithm.number(name).unwrap_or(0.0));
        let radius = radius * grid.short_side();
        for stamp in stamps {
            (stamp.from, stamp.to) = (grid.in_field(stamp.from), grid.in_field(stamp.to));
            // A drop of under a cell could fall between the centres of the cells, and push none.
            stamp.size = if radius > 0.0 { stamp.size.max(radius.recip()) } else { stamp.size };
            footprint(stamp, radius, grid.field()).for_each(|cells| self.activity.note_push(cells));
            self.rest
                .note_push(strength.abs() * stamp.weights[0].abs().max(stamp.weights[1].abs()));
        }
        self.force.iter_mut().for_each(|force| force.begin_step(gl));
        if let Some(force) = self.force.as_ref().filter(|force| force.pushes()) {
            force.tiles.iter().for_each(|&index| self.activity.note_push_on_tile(index));
            self.rest.note_push(strength.abs() * force.peak);
        }
        let settles_after = settles_after.filter(|_| !algorithm.uses("time"));
        self.kept_share = self.rest.settle(settles_after.map(|it| it * STEPS_PER_SECOND));
        self.steps_since_survey = (self.steps_since_survey + 1) % SURVEY_PERIOD;
    }

    /// One step that ends at `time`. The field must be zero outside `areas`, before it and after.
    pub fn step(
        &mut self,
        gl: &Scope,
        algorithm: &Material,
        stamps: &[Stamp],
        time: f64,
        areas: &[Rect],
    ) {
        let braking = 0.5 * (1.0 - std::mem::replace(&mut self.kept_momentum, 1.0));
        if areas.is_empty() {
            return;
        }
        let uniforms = |water: &Self| water.uniforms().with("time", [shader_time(time)]);
        let spreading = uniforms(self).with("oilwave_braking", [braking]);
        let spreading = self.deep.iter().fold(spreading, |it, deep| deep.add_to(gl, algorithm, it));
        spread(gl, algorithm.prepare(gl, PassName::Spread, &spreading), &mut self.field, areas);
        if !stamps.is_empty() {
            click(
                gl,
                algorithm.prepare(gl, PassName::Click, &uniforms(self)),
                &self.field.current,
                stamps,
            );
        }
        if let Some(force) = self.force.as_ref().filter(|force| force.pushes()) {
            force.push(gl, algorithm, &self.field.current, areas);
        }
        let is_surveyed = self.steps_since_survey == 0;
        if is_surveyed {
            self.read_survey(gl);
        }
        if is_surveyed || self.kept_share < 1.0 {
            let damping = uniforms(self)
                .with("share", [self.kept_share])
                .with("least_height", [if is_surveyed { self.rest.least_height } else { 0.0 }]);
            spread(gl, algorithm.prepare(gl, PassName::Damp, &damping), &mut self.field, areas);
        }
        if is_surveyed {
            self.survey.start(gl, algorithm, &self.field.current, areas);
        }
    }

    /// The rest of the step, after that of the heights: the touches and the current.
    pub fn stir(&mut self, gl: &Scope, materials: &Materials, input: &StepInput, wind: [f32; 2]) {
        if self.touches.is_none() && self.flow.is_none() {
            return;
        }
        let (on_field, on_surface) = (self.uniforms(), self.surface_uniforms());
        let (algorithm, force) =
            (&materials.algorithm, self.force.as_ref().filter(|it| it.pushes()));
        self.touches.iter_mut().for_each(|it| it.step(gl, algorithm, &on_field, (input, force)));
        if let Some((flow, material)) = self.flow.as_mut().zip(materials.of_flow()) {
            let fronts = self.fronts.step(self.grid, force.map_or(&[], |force| &force.tiles));
            let (drags, radius) =
                (&[&input.drags[..], &fronts].concat(), algorithm.number("radius"));
            flow.step(
                gl,
                material,
                on_surface,
                &Stirring { drags, radius: radius.unwrap_or(0.0), wind },
            );
        }
    }

    /// Up to `most` positions, evenly among those on which the force pushes.
    pub fn forced_positions(&self, most: usize) -> impl Iterator<Item = Position> {
        let tiles = self.force.as_ref().map_or(&[][..], |force| &force.tiles);
        let some = tiles.iter().step_by(tiles.len().div_ceil(most).max(1));
        some.map(|&index| self.fronts.position(self.grid, index))
    }

    /// Flattens the water, and stops the current.
    pub fn calm(&mut self, gl: &Scope) {
        self.flatten(gl);
        self.flow.iter_mut().for_each(|flow| flow.stop(gl));
        self.touches.iter_mut().for_each(|touches| touches.forget(gl));
    }

    fn read_survey(&mut self, gl: &Scope) {
        let reports = self.survey.finish(gl);
        let greatest =
            reports.as_ref().map(|it| it.iter().copied().fold(Report::default(), Report::max));
        self.activity.take_survey(reports);
        let Some(greatest) = greatest else { return };
        self.rest.take_survey(greatest);
        if self.rest.is_blown_up(greatest.height) {
            self.rest.has_blown_up = true;
            self.flatten(gl);
        } else if self.activity.is_flat() {
            self.rest.note_flat();
        }
    }

    fn flatten(&mut self, gl: &Scope) {
        self.field.clear(gl);
        self.activity = Activity::new(self.grid.field(), Some(&self.activity));
        self.survey.cancel();
        self.rest.note_flat();
        (self.steps_since_survey, self.rest.surveys_of_algorithm) = (0, 0);
    }

    /// This waits for the GPU.
    pub fn flatten_if_huge(&mut self, gl: &Scope) {
        if !self.field.read(gl, self.grid, 1.0).values.iter().all(|it| it.abs() < HUGE_HEIGHT) {
            self.flatten(gl);
        }
    }
}
