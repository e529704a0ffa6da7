//! ResolutionAdapt: from the size of the surface to the size of the grid.

use crate::rect::Size;
use crate::settings::Resolution;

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
