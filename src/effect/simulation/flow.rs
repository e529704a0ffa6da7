//! The current on the surface: a velocity on a coarse grid, which keeps its area and goes around land.

use super::click::draw_stamps;
use super::custom_render_texture::CustomRenderTexture;
use super::mask::Mask;
use super::pyramid::{Pyramid, PyramidPasses};
use crate::brush::Stamp;
use crate::clock::STEPS_PER_SECOND;
use crate::effect::material::Material;
use crate::error::Error;
use crate::gl::{Format, Scope, Texture, Uniforms};
use crate::rect::{Rect, Size};
use crate::resolution_adapt::{Grid, extent};
use crate::shader::PassName;

/// The cells along the short side of the pyramid's top, and of its base at most.
const TOP_CELLS: u32 = 8;
const MOST_CELLS: u32 = 128;
/// A pointer drags the water this far around it, as a length, or this many times its own radius.
const LEAST_REACH: f32 = 0.058;
const REACH_IN_RADII: f32 = 1.5;
/// The share of the current that is left after `flow_life`, and the share at which it stops.
const LEFT_AFTER_LIFE: f32 = 0.05;
const LEAST_FRESHNESS: f32 = 2e-4;
/// A drift counts as this fresh, so that it takes its time to stop when the wind has.
const DRIFT_FRESHNESS: f32 = 0.01;

const PRESSURE: PyramidPasses = PyramidPasses {
    base: PassName::Divergence,
    coarsen: PassName::Restrict,
    refine: PassName::Relax,
};

/// What moves the surface in one step.
pub struct Stirring<'a> {
    pub drags: &'a [Stamp],
    /// That of a drag of size 1, as a length.
    pub radius: f32,
    /// Where it blows to, times its strength.
    pub wind: [f32; 2],
}

pub struct Flow {
    cells: Size,
    /// `cell.glsl` says what it holds.
    state: CustomRenderTexture,
    open_water: Option<Texture>,
    pyramid: Pyramid,
    /// The share that is left of the last stirring; 0 when there is no current at all.
    freshness: f32,
}

impl Flow {
    /// The current over the surface of `grid`, with that of `old` carried over.
    pub fn new(
        gl: &Scope,
        grid: Grid,
        mask: Option<&Mask>,
        old: Option<&Self>,
    ) -> Result<Self, Error> {
        // Every level must halve exactly. The cells may be a few percent from square for that.
        let short = (grid.short_side() as u32 / 2).clamp(2 * TOP_CELLS, MOST_CELLS);
        let height = (short / TOP_CELLS).ilog2();
        let most = (gl.texture_limit() - 1) >> height;
        let cells = extent(grid.cells)
            .map(|it| ((it * TOP_CELLS as f32).round() as u32).min(most) << height);
        let open_water =
            |mask: &Mask| Texture::new(gl, cells, Format::R8, Some(&mask.open_water(cells)));
        let flow = Self {
            cells,
            state: CustomRenderTexture::new(gl, cells.map(|it| it + 1), Format::RGBA32F)?,
            open_water: mask.map(open_water).transpose()?,
            pyramid: Pyramid::new(gl, cells, height + 1, [Format::RG32F, Format::R32F])?,
            freshness: old.map_or(0.0, |old| old.freshness),
        };
        if let Some(old) = old {
            gl.stretch_part(
                &old.state.current,
                Rect::of(old.cells),
                &flow.state.current,
                Rect::of(cells),
            );
        }
        Ok(flow)
    }

    /// Adds what `flow_at` reads.
    pub fn add_to(&self, uniforms: Uniforms) -> Uniforms {
        (uniforms.with("oilwave_flow_cells", self.cells.map(|it| it as f32)))
            .with_texture("oilwave_flow", self.state.current.binding())
    }

    pub fn is_still(&self) -> bool {
        self.freshness == 0.0
    }

    pub fn stop(&mut self, gl: &Scope) {
        self.state.clear(gl);
        self.freshness = 0.0;
    }

    /// One step. `uniforms` are those of the surface.
    pub fn step(
        &mut self,
        gl: &Scope,
        material: &Material,
        uniforms: Uniforms,
        stirring: &Stirring,
    ) {
        let steps = material.number("flow_life").unwrap_or(0.0) * STEPS_PER_SECOND as f32;
        let kept_share = LEFT_AFTER_LIFE.powf(steps.max(1.0).recip());
        let Stirring { drags, radius, wind } = *stirring;
        let reach = |drag: &Stamp| LEAST_REACH.max(REACH_IN_RADII * radius * drag.size);
        let felt = drags.iter().filter(|drag| drag.weights != [0.0; 2]);
        let drags = Vec::from_iter(felt.map(|drag| Stamp { size: reach(drag), ..*drag }));
        if !drags.is_empty() {
            self.freshness = 1.0;
        } else if wind != [0.0; 2] {
            self.freshness = (self.freshness * kept_share).max(DRIFT_FRESHNESS);
        } else if self.freshness >= LEAST_FRESHNESS {
            self.freshness *= kept_share;
        } else {
            return if !self.is_still() {
                self.stop(gl)
            };
        }
        let uniforms = uniforms
            .with("kept_share", [kept_share])
            .with("freshness", [self.freshness])
            .with("wind_velocity", wind)
            .with("radius", [1.0])
            .with_texture("open_water", self.open_water.as_ref().map(Texture::binding));

        self.run(gl, material, PassName::Advect, &uniforms);
        if !drags.is_empty() {
            self.state.current.bind_target_as(gl, Rect::of(self.cells));
            let program = material.prepare(gl, PassName::Drag, &self.add_to(uniforms.clone()));
            gl.covering(|| draw_stamps(gl, program, &drags));
        }
        let pressure = self.pyramid.run(gl, material, &PRESSURE, &self.add_to(uniforms.clone()));
        self.run(gl, material, PassName::Project, &uniforms.with_texture("pressure", pressure));
    }

    /// The last column and row are the border's own sides, and stay zero.
    fn run(&mut self, gl: &Scope, material: &Material, pass: PassName, uniforms: &Uniforms) {
        material.draw(
            gl,
            pass,
            &self.add_to(uniforms.clone()),
            &self.state.next,
            [Rect::of(self.cells)],
        );
        self.state.swap();
    }
}
