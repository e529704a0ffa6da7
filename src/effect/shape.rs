//! What a look reads of the water: its shape, with any wind, and the light on the bed.

use super::caustics::Caustics;
use super::programs::{Compiled, Inputs};
use super::shortcuts::LookFacts;
use super::tiles::{TILE, Tiles};
use super::water::Water;
use super::wind::Wind;
use crate::error::Error;
use crate::gl::{Binding, Format, RenderTexture, Scope};
use crate::rect::{Rect, Size};
use crate::resolution_adapt::{Grid, margin_of};
use crate::shader::PassName;

/// With more pixels than this to a texel of the shape, bilinear slopes show facets.
const MOST_PIXELS_PER_TEXEL: u32 = 4;
const MOST_REFINEMENT: u32 = 8;
/// Light comes in from this far beyond the border, as a length.
const LIGHT_MARGIN: f32 = 0.085;

/// The textures that a look needs on a target.
#[derive(Clone, Copy, PartialEq)]
pub struct Layout {
    grid: Grid,
    /// The pass that interpolates the shape, and the size of its lattice.
    refined: Option<(PassName, Size)>,
    format: Format,
    has_wind: bool,
    /// The size of the light on the bed.
    caustics: Option<Size>,
}

impl Layout {
    pub fn new(
        gl: &Scope,
        look: &Compiled,
        facts: &LookFacts,
        grid: Grid,
        target: Size,
        shows_heights: bool,
    ) -> Self {
        let most =
            MOST_REFINEMENT.min(gl.texture_limit() / grid.cells[0].max(grid.cells[1])).max(1);
        let factor = target[1].div_ceil(grid.cells[1] * MOST_PIXELS_PER_TEXEL).clamp(1, most);
        // A lattice finer than the pixels would gain nothing.
        let factor = factor.max(facts.smoothing.min(target[1] / grid.cells[1]).min(most));
        let pass = if facts.smoothing > 0 {
            Some(PassName::Smooth)
        } else {
            (factor > 1).then_some(PassName::Refine)
        };
        // Eight bytes where they serve, since every pixel reads it.
        let format = match (
            facts.needs_floats(),
            facts.uses_curvature || facts.uses_height || shows_heights,
        ) {
            (_, false) => Format::SIGNED_RG32F,
            (false, true) => Format::SIGNED_RGBA16,
            (true, true) => Format::SIGNED_RGBA32F,
        };
        // With fewer texels than this, lines of light break into beads.
        let fewest = |cells: u32| (cells * 4 / 3).min(gl.texture_limit());
        let light = [0, 1].map(|i| {
            (target[i] * 3 / 8).min(grid.cells[i] * most.min(2)).max(fewest(grid.cells[i]))
        });
        Self {
            grid,
            refined: pass.map(|pass| (pass, grid.cells.map(|cells| cells * factor))),
            format,
            has_wind: look.has(PassName::Wind),
            caustics: facts.uses_caustics.then_some(light),
        }
    }

    pub fn light_margin(&self) -> u32 {
        margin_of(self.grid.short_side() as u32, LIGHT_MARGIN)
    }
}

pub struct Shape {
    pub layout: Layout,
    /// Normal, curvature and height, made once for each cell and not for each pixel.
    cells: RenderTexture,
    refined: Option<RenderTexture>,
    wind: Option<RenderTexture>,
    caustics: Option<Caustics>,
    /// The tiles of the field over which the shape is not known to be flat.
    written: Tiles,
    scratch: Vec<Rect>,
}

impl Shape {
    pub fn new(gl: &Scope, layout: Layout) -> Result<Self, Error> {
        let Layout { grid, refined, format, has_wind, caustics } = layout;
        let with_margin = grid.cells.map(|cells| cells + 2 * layout.light_margin());
        // Smoothing weighs the cells by itself.
        let is_smoothed = matches!(refined, Some((PassName::Smooth, _)));
        let of_cells = if is_smoothed { Format::SIGNED_RGBA32F.unfiltered() } else { format };
        Ok(Self {
            layout,
            cells: RenderTexture::new(gl, grid.cells, of_cells)?,
            refined: refined.map(|(_, size)| RenderTexture::new(gl, size, format)).transpose()?,
            wind: has_wind
                .then(|| RenderTexture::new(gl, with_margin, Format::RGBA32F.unfiltered()))
                .transpose()?,
            caustics: caustics.map(|pixels| Caustics::new(gl, with_margin, pixels)).transpose()?,
            written: Tiles::new(grid.field()),
            scratch: Vec::new(),
        })
    }

    /// The textures that it gives to the look.
    pub fn textures(&self) -> [(&'static str, Option<Binding>); 3] {
        [
            ("surface", Some(self.refined.as_ref().unwrap_or(&self.cells).binding())),
            ("wind_slopes", self.wind.as_ref().map(RenderTexture::binding)),
            ("caustic_light", self.caustics.as_ref().map(Caustics::light)),
        ]
    }

    /// `inputs` holds [`Self::textures`]. `wind` is the wind and the water's time.
    pub fn update(
        &mut self,
        gl: &Scope,
        look: &Compiled,
        water: &mut Water,
        inputs: &Inputs,
        (wind, time): (Wind, f64),
        is_whole: bool,
    ) {
        let (grid, activity) = (water.grid, &mut water.activity);
        if let Some(slopes) = &self.wind {
            let program = look.prepare(
                gl,
                PassName::Wind,
                &Inputs { target_area: Rect::of(slopes.size()), ..*inputs },
            );
            program.set(
                gl,
                "wind_waves",
                wind.waves(grid, inputs.light_margin, time).as_flattened(),
            );
            slopes.bind_target(gl);
            gl.fill(program, [Rect::of(slopes.size())]);
        }

        let LookFacts { has_own_shape, reads_around, .. } = activity.shortcuts.look;
        // A faint wave can count for a pixel that reads it from afar.
        let region =
            if reads_around || is_whole { &mut activity.live } else { &mut activity.visible };
        self.written.combine(region.tiles(), |was, is| was & !is && !has_own_shape);
        self.written.cover(true, &mut self.scratch);
        self.written.combine(region.tiles(), |_, is| is || has_own_shape);
        let whole = [grid.surface()];
        let areas = if has_own_shape { &whole } else { region.rects() };
        let on = |texture: &RenderTexture, areas: &[Rect]| -> Vec<_> {
            let within = areas.iter().filter_map(|area| area.within(grid.surface()));
            within.map(|area| area.scaled(grid.cells, texture.size())).collect()
        };
        self.cells.clear(gl, on(&self.cells, &self.scratch));
        // The pass covers the field, of which the texture holds the surface's part.
        self.cells.bind_target_as(gl, Rect::of(grid.cells).widened([grid.margin; 2]));
        gl.fill(
            look.prepare(gl, PassName::Surface, &Inputs { cells: grid.field(), ..*inputs }),
            on(&self.cells, areas),
        );
        if let Some((refined, (pass, _))) = self.refined.as_ref().zip(self.layout.refined) {
            let textures = [&[("surface", Some(self.cells.binding()))], inputs.textures].concat();
            refined.clear(gl, on(refined, &self.scratch));
            gl.fill(
                look.prepare(gl, pass, &Inputs { textures: &textures, ..*inputs }),
                on(refined, areas),
            );
        }

        if let Some(caustics) = &mut self.caustics {
            let offset = (inputs.light_margin as i32 - grid.margin as i32) / TILE as i32;
            caustics.draw(gl, look, inputs, &activity.steep, offset);
        }
    }
}
