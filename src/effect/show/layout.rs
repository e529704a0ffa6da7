//! The textures that a look needs on a target.

use crate::effect::material::Material;
use crate::gl::Scope;
use crate::rect::Size;
use crate::resolution_adapt::{Grid, margin_of};
use crate::shader::PassName;

/// With more pixels than this to a texel of the shape, bilinear slopes show facets.
const MOST_PIXELS_PER_TEXEL: u32 = 4;
const MOST_REFINEMENT: u32 = 8;
/// Light comes in from this far beyond the border, as a length.
const LIGHT_MARGIN: f32 = 0.085;

#[derive(Clone, Copy, PartialEq)]
pub struct Layout {
    pub grid: Grid,
    /// The pass that interpolates the shape, and the size of its lattice.
    pub refined: Option<(PassName, Size)>,
    pub has_wind: bool,
    /// The size of the light on the bed.
    pub caustics: Option<Size>,
    /// The cells that the wind and the light add on each side of the surface.
    pub light_margin: u32,
}

impl Layout {
    /// For the pass `main` of `look`.
    pub fn new(gl: &Scope, look: &Material, main: PassName, grid: Grid, target: Size) -> Self {
        let (cells, limit, smoothing) = (grid.cells, gl.texture_limit(), look.smoothing());
        let most = MOST_REFINEMENT.min(limit / cells[0].max(cells[1])).max(1);
        let factor = target[1].div_ceil(cells[1] * MOST_PIXELS_PER_TEXEL).clamp(1, most);
        // A lattice finer than the pixels would gain nothing.
        let factor = factor.max(smoothing.min(target[1] / cells[1]).min(most));
        let pass = match smoothing {
            0 => (factor > 1).then_some(PassName::Refine),
            _ => Some(PassName::Smooth),
        };
        // With fewer texels than this, lines of light break into beads.
        let fewest = cells.map(|cells| (cells * 4 / 3).min(limit));
        let light = [0, 1].map(|i| (target[i] * 3 / 8).min(cells[i] * most.min(2)).max(fewest[i]));
        Self {
            grid,
            refined: pass.map(|pass| (pass, cells.map(|cells| cells * factor))),
            has_wind: look.has(PassName::Wind),
            caustics: look.pass_uses(main, "caustic_light").then_some(light),
            light_margin: margin_of(grid.short_side() as u32, LIGHT_MARGIN),
        }
    }

    /// The cells on which the wind blows and the light falls.
    pub fn lit_cells(&self) -> Size {
        self.grid.cells.map(|cells| cells + 2 * self.light_margin)
    }
}
