//! Caustics: a mesh over the water carries the sunlight to where the surface sends it.
//!
//! The mesh is made once. The brightness is worked out for every ray, so the wind's long waves need
//! a corner only at every few.

use super::layout::Layout;
use crate::effect::material::Material;
use crate::error::Error;
use crate::gl::{Binding, Format, Mesh, RenderTexture, Scope, Uniforms};
use crate::rect::Size;
use crate::shader::PassName;

/// With no ripples in the light, the mesh's corners are so many rays apart.
const WIND_SPACING: u32 = 4;
/// Some drivers take no index from this on, so a larger mesh is drawn in bands.
const INDEX_LIMIT: u32 = 1 << 24;

pub struct Caustics {
    layout: Layout,
    rays: RenderTexture,
    focus: RenderTexture,
    gathered: RenderTexture,
    light: RenderTexture,
    /// Each with its first row of rays.
    bands: Vec<(u32, Mesh)>,
    /// The rays from one of their corners to the next; 0 until they have triangles.
    spacing: u32,
}

impl Caustics {
    /// For light that lands on a bed of `pixels`.
    pub fn new(gl: &Scope, layout: Layout, pixels: Size) -> Result<Self, Error> {
        let rays = layout.lit_cells().map(|cells| cells.div_ceil(layout.cells_per_ray));
        let first_rows = (0..rays[1] - 1).step_by(rows_in_band(rays) as usize);
        Ok(Self {
            layout,
            rays: RenderTexture::new(gl, rays, Format::RGBA32F.unfiltered())?,
            focus: RenderTexture::new(gl, rays, Format::RGBA32F)?,
            gathered: RenderTexture::new(gl, pixels, Format::RGBA32F)?,
            light: RenderTexture::new(gl, pixels, Format::RGBA8)?,
            bands: first_rows.map(|row| Ok((row, Mesh::new(gl)?))).collect::<Result<_, Error>>()?,
            spacing: 0,
        })
    }

    pub fn light(&self) -> Binding {
        self.light.binding()
    }

    pub fn draw(&mut self, gl: &Scope, look: &Material, uniforms: &Uniforms) {
        let Layout { grid, cells_per_ray, light_margin, .. } = self.layout;
        let spacing = if look.ripple_caustics() == 0.0 { WIND_SPACING } else { 1 };
        if std::mem::replace(&mut self.spacing, spacing) != spacing {
            for (first_row, mesh) in &mut self.bands {
                mesh.set_indices(gl, &triangles(self.rays.size(), spacing, *first_row));
            }
        }
        // These passes count in rays.
        let in_rays = |cells: u32| cells as f32 / cells_per_ray as f32;
        let uniforms = &(uniforms.clone().with("cells", grid.cells.map(in_rays)))
            .with("light_margin", [in_rays(light_margin)])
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
        for (first_row, mesh) in self.bands.iter().filter(|_| look.has(PassName::Mesh)) {
            let uniforms = uniforms.clone().with("first_row", [*first_row as f32]);
            mesh.add(gl, look.prepare(gl, PassName::Mesh, &uniforms));
        }
        fill(PassName::Blur, &self.light);
    }
}

fn rows_in_band(rays: Size) -> u32 {
    INDEX_LIMIT / rays[0] - 1
}

/// The corners of the triangles in the band from `first_row`, each as the index of its ray in that.
fn triangles(rays: Size, spacing: u32, first_row: u32) -> Vec<u32> {
    let spans =
        |last: u32| (0..last).step_by(spacing as usize).map(move |it| [it, last.min(it + spacing)]);
    let quads = spans(rows_in_band(rays).min(rays[1] - 1 - first_row)).flat_map(|rows| {
        spans(rays[0] - 1).map(move |columns| (rows.map(|it| it * rays[0]), columns))
    });
    let halves = quads.flat_map(|([top, bottom], [left, right])| {
        [top + left, top + right, bottom + left, bottom + left, top + right, bottom + right]
    });
    halves.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_largest_mesh_covers_every_cell_once_with_indices_that_any_driver_takes() {
        let rays = [6403, 3702];
        let bands = (0..rays[1] - 1).step_by(rows_in_band(rays) as usize);
        let indices = Vec::from_iter(bands.flat_map(|row| triangles(rays, WIND_SPACING, row)));
        assert!(indices.iter().all(|&index| index < INDEX_LIMIT));
        let area = |quad: &[u32]| (quad[1] - quad[0]) * ((quad[2] - quad[0]) / rays[0]);
        assert_eq!(indices.chunks(6).map(area).sum::<u32>(), (rays[0] - 1) * (rays[1] - 1));
    }
}
