//! The textures that a look needs on a target.

use std::ops::RangeInclusive;

use crate::effect::material::Material;
use crate::gl::Scope;
use crate::rect::Size;
use crate::resolution_adapt::{Grid, margin_of};
use crate::settings::Detail;
use crate::shader::PassName;

/// With more pixels than this to a texel of the shape, bilinear slopes show facets.
const MOST_PIXELS_PER_TEXEL: u32 = 4;
const MOST_REFINEMENT: u32 = 8;
/// At low detail, a heavy look is drawn with so many pixels along the short side, but half at least.
const LOW_SHORT_SIDE: RangeInclusive<u32> = 360..=540;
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
    /// One ray of sunlight stands for so many cells along each axis.
    pub cells_per_ray: u32,
    /// The cells that the wind and the light add on each side of the surface.
    pub light_margin: u32,
}

/// The size at which `look` is drawn for a `target`. Stretching costs about as much as a simple look,
/// so at low detail only one with caustics or a memory is drawn smaller.
pub fn drawn_size(look: &Material, detail: Detail, target: Size) -> Size {
    let reads = |name| look.pass_uses(PassName::Show, name);
    let is_heavy = (reads("caustic_light") || reads("oilwave_memory")) && !look.passes.may_discard;
    let short = target[0].min(target[1]);
    let reduced =
        (2 * short / 3).clamp(*LOW_SHORT_SIDE.start(), *LOW_SHORT_SIDE.end()).max(short / 2);
    match detail == Detail::Low && is_heavy && 4 * reduced <= 3 * short {
        true => target.map(|side| (side * reduced).div_ceil(short)),
        false => target,
    }
}

/// Whether `pass` reads anything that is made from the heights and the wind.
pub fn reads_shape(look: &Material, pass: PassName) -> bool {
    ["surface", "wind_slopes", "caustic_light"].into_iter().any(|name| look.pass_uses(pass, name))
}

impl Layout {
    /// For the pass `main` of `look`.
    pub fn new(
        gl: &Scope,
        (look, main): (&Material, PassName),
        detail: Detail,
        grid: Grid,
        target: Size,
    ) -> Self {
        let (smoothing, coarseness) = if detail == Detail::Low {
            (look.smoothing().min(1), 2)
        } else {
            (look.smoothing(), 1)
        };
        let (cells, limit) = (grid.cells, gl.texture_limit());
        let most = MOST_REFINEMENT.min(limit / cells[0].max(cells[1])).max(1);
        let factor =
            target[1].div_ceil(cells[1] * MOST_PIXELS_PER_TEXEL * coarseness).clamp(1, most);
        // A lattice finer than the pixels would gain nothing.
        let factor = factor.max(smoothing.min(target[1] / cells[1]).min(most));
        let pass = match smoothing {
            0 => (factor > 1).then_some(PassName::Refine),
            _ => Some(PassName::Smooth),
        };
        // With fewer texels than this, lines of light break into beads.
        let fewest = cells.map(|cells| (cells * 4 / 3).min(limit));
        let light = [0, 1].map(|i| (target[i] * 3 / 8).min(cells[i] * most.min(2)).max(fewest[i]));
        // An edited pass may count on a ray for each cell.
        let cells_per_ray = if look.passes.edited.is_none() { coarseness } else { 1 };
        Self {
            grid,
            refined: pass.map(|pass| (pass, cells.map(|cells| cells * factor))),
            has_wind: look.has(PassName::Wind)
                && (main == PassName::Show || reads_shape(look, main)),
            caustics: look
                .pass_uses(main, "caustic_light")
                .then(|| light.map(|it| it.div_ceil(cells_per_ray))),
            cells_per_ray,
            light_margin: margin_of(grid.short_side() as u32, LIGHT_MARGIN),
        }
    }

    /// The cells on which the wind blows and the light falls.
    pub fn lit_cells(&self) -> Size {
        self.grid.cells.map(|cells| cells + 2 * self.light_margin)
    }
}
