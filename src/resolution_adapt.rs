//! ResolutionAdapt: from the size of the surface to the size of the grid.

use crate::rect::{Rect, Size};
use crate::settings::{Edges, Resolution, Settings};

/// Absorbing edges add this share of the short side on each side, in whole blocks of this many cells.
const ABSORBING_MARGIN: f32 = 0.22;
const MARGIN_BLOCK: u32 = 8;

/// The cells of the surface, and the margin around them in which absorbing edges take the waves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Grid {
    pub cells: Size,
    pub margin: u32,
}

impl Grid {
    pub fn new(surface: Size, settings: &Settings, texture_limit: u32) -> Self {
        // The margins, this one and that of the wind, have to fit in a texture too.
        let room = texture_limit
            - 2 * margin_of(settings.resolution.cells, ABSORBING_MARGIN).min(texture_limit / 6);
        let cells = grid_size(surface, settings.resolution, room);
        let is_open = settings.edges == Edges::Absorb;
        Self {
            cells,
            margin: if is_open { margin_of(cells[0].min(cells[1]), ABSORBING_MARGIN) } else { 0 },
        }
    }

    /// The size of the field: the surface with its margin.
    pub fn field(self) -> Size {
        self.cells.map(|cells| cells + 2 * self.margin)
    }

    /// The surface's part of the field.
    pub fn surface(self) -> Rect {
        Rect::of(self.cells).moved([self.margin as i32; 2])
    }

    /// From a position on the surface to one on the field.
    pub fn in_field(self, position: [f32; 2]) -> [f32; 2] {
        let place = |i: usize| {
            (position[i] * self.cells[i] as f32 + self.margin as f32) / self.field()[i] as f32
        };
        if self.margin == 0 { position } else { [0, 1].map(place) }
    }

    /// The cells in a length of 1.
    pub fn short_side(self) -> f32 {
        self.cells[0].min(self.cells[1]) as f32
    }
}

/// `share` of `cells`, rounded up to whole tiles.
pub fn margin_of(cells: u32, share: f32) -> u32 {
    ((cells as f32 * share) as u32).max(1).next_multiple_of(MARGIN_BLOCK)
}

/// The grid for a surface that is not empty, on a driver whose textures reach `texture_limit`.
pub fn grid_size(surface: Size, resolution: Resolution, texture_limit: u32) -> Size {
    let short = f64::from(surface[0].min(surface[1]));
    let cells = f64::from(resolution.cells);
    let [width, height] = surface.map(|side| (cells * f64::from(side) / short).round());
    let shrink = (f64::from(resolution.max_cells) / (width * height))
        .sqrt()
        .min(f64::from(texture_limit) / width.max(height))
        .min(1.0);
    // Shaders look two cells past the border by mirroring, which takes two cells.
    [width, height].map(|side| ((side * shrink + 1e-6) as u32).max(2))
}

/// The surface's width and height as lengths, that is, in units of its short side.
pub fn extent(size: Size) -> [f32; 2] {
    size.map(|side| side as f32 / size[0].min(size[1]) as f32)
}

#[cfg(test)]
mod tests {
    use super::*;

    const FINE: Resolution = Resolution { cells: 540, max_cells: 2_500_000 };

    #[test]
    fn every_screen_of_one_shape_runs_the_same_grid() {
        for surface in [[1280, 720], [1920, 1080], [7680, 4320]] {
            assert_eq!(grid_size(surface, FINE, 16384), [960, 540]);
        }
        assert_eq!(grid_size([1080, 1920], FINE, 16384), [540, 960]);
    }

    #[test]
    fn a_wall_shrinks_in_proportion_to_fit_both_limits() {
        assert_eq!(grid_size([11520, 1080], FINE, 16384), [5163, 484]);
        assert_eq!(grid_size([11520, 1080], FINE, 4096), [4096, 384]);
        assert_eq!(grid_size([u32::MAX, 1], FINE, 4096), [4096, 2]);
    }
}
