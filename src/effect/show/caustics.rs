//! Caustics: a mesh over the water carries the sunlight to where the surface sends it.
//!
//! Triangles cost more than pixels, so the mesh is fine only where there are ripples. The
//! brightness is worked out for every cell, which is enough for faint ones.

use std::ops::Range;

use super::layout::Layout;
use crate::effect::constants::TILE;
use crate::effect::material::Material;
use crate::effect::simulation::{Activity, tiles_of};
use crate::error::Error;
use crate::gl::{Binding, Format, Mesh, RenderTexture, Scope, Uniforms};
use crate::rect::Size;
use crate::shader::PassName;

/// A tile that is steeper than the first of these gets the second mesh, and so on.
const MESH_SLOPES: [f32; 2] = [0.055, 0.19];
/// The cells along a tile's side at which each mesh has corners.
const MESHES: [&[u32]; 3] = [&[0, 4, 8], &[0, 2, 4, 6, 8], &[0, 1, 2, 3, 4, 5, 6, 7, 8]];
/// Some drivers take no index from this on, so a larger mesh is drawn in bands.
const INDEX_LIMIT: u32 = 1 << 24;

pub struct Caustics {
    rays: RenderTexture,
    focus: RenderTexture,
    gathered: RenderTexture,
    light: RenderTexture,
    /// Each with its rows of tiles.
    bands: Vec<(Range<u32>, Mesh)>,
    /// Which of the meshes each tile has.
    levels: Vec<usize>,
    /// Some tile has more than the first.
    is_fine: bool,
    /// How many tiles further out the light starts than the field.
    offset: i32,
}

impl Caustics {
    /// For light that lands on a bed of `pixels`.
    pub fn new(gl: &Scope, layout: Layout, pixels: Size) -> Result<Self, Error> {
        Ok(Self {
            rays: RenderTexture::new(gl, layout.lit_cells(), Format::RGBA32F.unfiltered())?,
            focus: RenderTexture::new(gl, layout.lit_cells(), Format::RGBA32F)?,
            gathered: RenderTexture::new(gl, pixels, Format::RGBA32F)?,
            light: RenderTexture::new(gl, pixels, Format::RGBA8)?,
            bands: bands(layout.lit_cells())
                .map(|rows| Ok((rows, Mesh::new(gl)?)))
                .collect::<Result<_, Error>>()?,
            levels: Vec::new(),
            is_fine: false,
            offset: (layout.light_margin as i32 - layout.grid.margin as i32) / TILE as i32,
        })
    }

    pub fn light(&self) -> Binding {
        self.light.binding()
    }

    pub fn draw(&mut self, gl: &Scope, look: &Material, uniforms: &Uniforms, activity: &Activity) {
        self.fit_mesh(gl, activity, look.ripple_caustics());
        let uniforms = &(uniforms.clone())
            .with("ripple_caustics", [look.ripple_caustics()])
            .with_texture("rays", self.rays.binding())
            .with_texture("focus", self.focus.binding())
            .with_texture("gathered", self.gathered.binding());
        // An edited pass may have no use for those before it.
        let fill = |pass, target: &RenderTexture| {
            look.has(pass).then(|| look.draw(gl, pass, uniforms, target, [target.area()]))
        };
        fill(PassName::Rays, &self.rays);
        fill(PassName::Focus, &self.focus);
        self.gathered.clear(gl);
        for (rows, mesh) in self.bands.iter().filter(|_| look.has(PassName::Mesh)) {
            let uniforms = uniforms.clone().with("first_row", [(rows.start * TILE) as f32]);
            mesh.add(gl, look.prepare(gl, PassName::Mesh, &uniforms));
        }
        fill(PassName::Blur, &self.light);
    }

    fn fit_mesh(&mut self, gl: &Scope, activity: &Activity, ripple_share: f32) {
        // With no ripples in the light, the first mesh stays right.
        if ripple_share == 0.0 && !self.levels.is_empty() && !self.is_fine {
            return;
        }
        let [columns, rows] = tiles_of(self.rays.size()).map(|count| count as i32);
        let level = |index: i32| {
            let report =
                activity.nearest(index % columns - self.offset, index / columns - self.offset);
            MESH_SLOPES.iter().filter(|&&least| report.slope * ripple_share > least).count()
        };
        let levels = Vec::from_iter((0..columns * rows).map(level));
        if levels != self.levels {
            for (rows, mesh) in &mut self.bands {
                mesh.set_indices(gl, &triangles(&levels, self.rays.size(), rows.clone()));
            }
            (self.is_fine, self.levels) = (levels.iter().any(|&level| level > 0), levels);
        }
    }
}

fn bands(cells: Size) -> impl Iterator<Item = Range<u32>> {
    let (rows, most) = (tiles_of(cells)[1], INDEX_LIMIT / cells[0] / TILE - 1);
    (0..rows).step_by(most as usize).map(move |first| first..rows.min(first + most))
}

/// The corners of the triangles in a `band` of tiles, each as the index of its cell in that.
fn triangles(levels: &[usize], cells: Size, band: Range<u32>) -> Vec<u32> {
    let [columns, rows] = tiles_of(cells);
    let mut indices = Vec::new();
    for (x, y) in band.clone().flat_map(|y| (0..columns).map(move |x| (x, y))) {
        let level = levels[(y * columns + x) as usize];
        // Along a side that it shares with a coarser tile, it has that tile's corners, or light
        // would leak between them.
        let snap = |at: u32, x: u32, y: u32| {
            let beside = levels[(y.min(rows - 1) * columns + x.min(columns - 1)) as usize];
            *MESHES[beside.min(level)].iter().min_by_key(|it| it.abs_diff(at)).unwrap_or(&at)
        };
        let corner = |column: u32, row: u32| {
            let across = if row.is_multiple_of(TILE) {
                snap(column, x, (y + row / TILE * 2).saturating_sub(1))
            } else {
                column
            };
            let down = if column.is_multiple_of(TILE) {
                snap(row, (x + column / TILE * 2).saturating_sub(1), y)
            } else {
                row
            };
            ((y * TILE + down).min(cells[1] - 1) - band.start * TILE) * cells[0]
                + (x * TILE + across).min(cells[0] - 1)
        };
        for (rows, columns) in MESHES[level]
            .windows(2)
            .flat_map(|rows| MESHES[level].windows(2).map(move |it| (rows, it)))
        {
            let [a, b, c, d] =
                [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(i, j)| corner(columns[i], rows[j]));
            indices.extend([a, b, c, c, b, d]);
        }
    }
    indices
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    #[test]
    fn the_largest_mesh_has_indices_that_any_driver_takes() {
        let cells = [6400, 3700];
        let levels = vec![0; tiles_of(cells).iter().product::<u32>() as usize];
        let bands = Vec::from_iter(bands(cells).map(|band| triangles(&levels, cells, band)));
        assert!(bands.iter().flatten().all(|&index| index < INDEX_LIMIT));
        assert_eq!(bands.concat().len(), levels.len() * 24);
    }

    #[test]
    fn tiles_of_any_mesh_meet_without_a_gap() {
        let mut random = fastrand::Rng::with_seed(1);
        let cells = [43, 38];
        let levels: Vec<_> = (0..6 * 5).map(|_| random.usize(..3)).collect();
        // Each inner edge is passed once in each direction.
        let mut edges = BTreeMap::new();
        for triangle in triangles(&levels, cells, 0..5).chunks(3) {
            for (from, to) in [(0, 1), (1, 2), (2, 0)].map(|(i, j)| (triangle[i], triangle[j])) {
                *edges.entry((from.min(to), from.max(to))).or_insert(0) += from.cmp(&to) as i32;
            }
        }
        let is_on_border = |at: u32| [0, 42].contains(&(at % 43)) || [0, 37].contains(&(at / 43));
        assert!(
            edges
                .iter()
                .all(|(&(from, to), &sum)| sum == 0 || (is_on_border(from) && is_on_border(to)))
        );
    }
}
