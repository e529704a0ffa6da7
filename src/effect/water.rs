//! The water on one grid, and its step.

use super::activity::{Activity, SURVEY_PERIOD};
use super::click::{click, footprint};
use super::coast::coast;
use super::custom_render_texture::CustomRenderTexture;
use super::force::{Force, ForceField, scaling};
use super::mask::Mask;
use super::programs::{Compiled, Inputs};
use super::shortcuts::Shortcuts;
use super::spread::spread;
use super::survey::Survey;
use crate::brush::Stamp;
use crate::error::Error;
use crate::gl::{Binding, Format, Scope, Texture};
use crate::rect::Rect;
use crate::resolution_adapt::Grid;
use crate::shader::PassName;

pub struct Water {
    pub grid: Grid,
    pub field: CustomRenderTexture,
    pub activity: Activity,
    /// `shore` over the field, and `coast` over the surface.
    land: Option<[Texture; 3]>,
    survey: Survey,
    force: Option<ForceField>,
    steps_since_survey: u32,
}

impl Water {
    /// Water on `grid`, with the waves of `old` carried over.
    pub fn new(
        gl: &Scope,
        grid: Grid,
        shortcuts: Shortcuts,
        mask: Option<&Mask>,
        old: Option<&Self>,
    ) -> Result<Self, Error> {
        let mut water = Self {
            grid,
            field: CustomRenderTexture::new(gl, grid.field())?,
            activity: Activity::new(grid.field(), shortcuts),
            land: mask.map(|mask| land(gl, grid, mask)).transpose()?,
            survey: Survey::new(gl, grid.field())?,
            force: None,
            steps_since_survey: 0,
        };
        if let Some(old) = old.filter(|old| !old.activity.live.tiles().is_empty()) {
            // The surface lands on the surface, and the margin around it.
            let field = Rect::of(old.grid.cells).widened([old.grid.margin; 2]);
            let area = field.scaled(old.grid.cells, grid.cells).moved(grid.surface().min);
            gl.stretch(&old.field.current, &water.field.current, area);
            water.activity.carry_over(&old.activity);
        }
        Ok(water)
    }

    /// Whether no wave is high enough to show.
    pub fn is_flat(&self) -> bool {
        self.activity.visible.tiles().is_empty()
    }

    /// Whether it is flat, and no force is about to change that.
    pub fn is_at_rest(&self) -> bool {
        self.is_flat() && self.force.as_ref().is_none_or(ForceField::is_idle)
    }

    pub fn is_forced(&self) -> bool {
        self.force.as_ref().is_some_and(|force| !force.areas.is_empty())
    }

    pub fn set_force(
        &mut self,
        gl: &Scope,
        algorithm: &Compiled,
        force: Option<(Force, Binding)>,
    ) -> Result<(), Error> {
        let (kept, Some((force, texture))) = (self.force.take(), force) else { return Ok(()) };
        let mut field = kept.map_or_else(|| ForceField::new(gl, self.grid.field()), Ok)?;
        let textures = &[&self.textures()[..], &[("force", Some(texture))]].concat();
        field.load(gl, algorithm, &self.inputs(textures, 0.0), force);
        if self.is_flat() {
            field.finish_loading(gl);
        }
        self.force = Some(field);
        Ok(())
    }

    fn inputs<'a>(&self, textures: &'a [(&str, Option<Binding>)], time: f64) -> Inputs<'a> {
        let (cells, margin) = (self.grid.field(), self.grid.margin);
        let extent = cells.map(|cells| cells as f32 / self.grid.short_side());
        Inputs { cells, margin, extent, time, textures, ..Inputs::default() }
    }

    /// The textures that it gives to any pass.
    pub fn textures(&self) -> [(&'static str, Option<Binding>); 4] {
        let [shore, coast, outline] =
            [0, 1, 2].map(|index| self.land.as_ref().map(|land| land[index].binding()));
        [
            ("field", Some(self.field.current.binding())),
            ("shore", shore),
            ("coast", coast),
            ("water_mask", outline),
        ]
    }

    /// One step that ends at `time`: spread, then click and force.
    pub fn step(&mut self, gl: &Scope, algorithm: &Compiled, stamps: &mut [Stamp], time: f64) {
        let (grid, size) = (self.grid, self.grid.field());
        let [radius, strength] =
            ["radius", "strength"].map(|name| algorithm.number(name).unwrap_or(0.0));
        let radius = radius * grid.short_side();
        for stamp in &mut *stamps {
            (stamp.from, stamp.to) = (grid.in_field(stamp.from), grid.in_field(stamp.to));
            // A drop of under a cell could fall between the centres of the cells, and push none.
            stamp.size = if radius > 0.0 { stamp.size.max(radius.recip()) } else { stamp.size };
            let height = strength.abs() * stamp.weights[0].abs().max(stamp.weights[1].abs());
            footprint(stamp, radius, size).for_each(|cells| self.activity.note_push(cells, height));
        }
        if let Some(force) = &mut self.force {
            force.begin_step(gl);
            force
                .areas
                .iter()
                .for_each(|&cells| self.activity.note_push(cells, strength.abs() * force.peak));
        }
        if self.activity.live.tiles().is_empty() {
            return;
        }
        let prepare = |pass, water: &Self| {
            algorithm.prepare(gl, pass, &water.inputs(&water.textures(), time))
        };
        spread(gl, prepare(PassName::Spread, self), &mut self.field, self.activity.live.rects());
        if !stamps.is_empty() {
            click(gl, prepare(PassName::Click, self), &self.field.current, stamps);
        }
        if let Some(force) = self.force.as_ref().filter(|force| !force.areas.is_empty()) {
            force.push(gl, algorithm, strength, &self.field.current);
        }

        self.steps_since_survey = (self.steps_since_survey + 1) % SURVEY_PERIOD;
        if self.steps_since_survey == 0 {
            if let Some(reports) = self.survey.finish(gl) {
                self.field.clear(gl, self.activity.take_survey(reports));
            }
            let program = prepare(PassName::Survey, self);
            self.survey.start(gl, program, self.activity.live.rects());
            self.activity.begin_survey();
        }
    }

    /// After a step: damps gentle waves that have been left alone for more than `steps`.
    pub fn settle(&mut self, gl: &Scope, algorithm: &Compiled, steps: f64) {
        if let Some(share) = self.activity.settling(steps) {
            let program = scaling(gl, algorithm, &self.field.current, share);
            spread(gl, program, &mut self.field, self.activity.live.rects());
        }
    }

    pub fn flatten(&mut self, gl: &Scope) {
        let grid = self.field.size();
        self.field.clear(gl, &[Rect::of(grid)]);
        self.activity = Activity::new(grid, self.activity.shortcuts.clone());
        self.survey.cancel();
    }
}

fn land(gl: &Scope, grid: Grid, mask: &Mask) -> Result<[Texture; 3], Error> {
    let (shore, [width, height]) = (mask.shore(grid.cells), grid.cells);
    // The margin is as the nearest cell of the surface is.
    let nearest = |at: u32, cells: u32| at.saturating_sub(grid.margin).min(cells - 1);
    let places = (0..grid.field()[1]).flat_map(|y| (0..grid.field()[0]).map(move |x| (x, y)));
    let padded: Vec<_> = places
        .map(|(x, y)| shore[(nearest(y, height) * width + nearest(x, width)) as usize])
        .collect();
    let (lattice, outline) = mask.outline(grid.cells, gl.texture_limit());
    Ok([
        Texture::new(gl, grid.field(), Format::R8, Some(&padded))?,
        Texture::new(
            gl,
            grid.cells,
            Format::RGBA16,
            Some(bytemuck::cast_slice(&coast(&shore, grid.cells))),
        )?,
        Texture::new(gl, lattice, Format::FILTERED_R8, Some(&outline))?,
    ])
}
