//! The shape of the water: its normal, curvature and height, made for each cell and not each pixel.

use super::layout::Layout;
use crate::effect::material::Material;
use crate::error::Error;
use crate::gl::{Binding, Format, RenderTexture, Scope, Uniforms};
use crate::rect::{Rect, Size};
use crate::resolution_adapt::Grid;
use crate::shader::PassName;

/// A pixel's shape is interpolated from the cells up to this far from its own.
const CELLS_READ: u32 = 2;

pub struct Shape {
    grid: Grid,
    cells: RenderTexture,
    refined: Option<(PassName, RenderTexture)>,
}

impl Shape {
    pub fn new(gl: &Scope, Layout { grid, refined, .. }: Layout) -> Result<Self, Error> {
        let format = Format::RGBA32F;
        // Smoothing weighs the cells by itself.
        let is_smoothed = matches!(refined, Some((PassName::Smooth, _)));
        let lattice = |(pass, size)| RenderTexture::new(gl, size, format).map(|it| (pass, it));
        Ok(Self {
            grid,
            cells: RenderTexture::new(
                gl,
                grid.cells,
                if is_smoothed { format.unfiltered() } else { format },
            )?,
            refined: refined.map(lattice).transpose()?,
        })
    }

    pub fn binding(&self) -> Binding {
        self.refined.as_ref().map_or(&self.cells, |(_, texture)| texture).binding()
    }

    /// Makes the part of it that `areas` of a target of `size` read.
    pub fn draw(
        &self,
        gl: &Scope,
        look: &Material,
        uniforms: &Uniforms,
        areas: &[Rect],
        size: Size,
    ) {
        // A derivative reads the next pixel too.
        let under = |texture: &RenderTexture, around: u32| {
            let (pixels, texels) =
                (areas.iter().map(|it| it.flipped(size[1]).widened([1; 2])), texture.size());
            pixels.map(move |area| area.scaled_outwards(size, texels).widened([around; 2]))
        };
        // The pass covers the field, of which the texture holds the surface's part.
        let on_field = uniforms.clone().with("cells", self.grid.field().map(|cells| cells as f32));
        self.cells.bind_target_as(gl, self.cells.area().widened([self.grid.margin; 2]));
        gl.fill(
            look.prepare(gl, PassName::Surface, &on_field),
            under(&self.cells, CELLS_READ - u32::from(self.refined.is_none())),
        );
        if let Some((pass, refined)) = &self.refined {
            let uniforms = uniforms.clone().with_texture("surface", self.cells.binding());
            look.draw(gl, *pass, &uniforms, refined, under(refined, 1));
        }
    }
}
