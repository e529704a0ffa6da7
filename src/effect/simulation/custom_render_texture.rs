//! CustomRenderTexture: the ping-pong pair that holds the water.

use crate::error::Error;
use crate::gl::{Format, RenderTexture, Scope};
use crate::rect::Size;
use crate::resolution_adapt::Grid;

/// The height of the water in every cell.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Heights {
    /// The grid's width and height in cells.
    pub size: [u32; 2],
    /// Row by row from the top left.
    pub values: Vec<f32>,
}

/// Red is the height now and green the height one step ago. Row 0 is the top of the surface.
pub struct CustomRenderTexture {
    pub current: RenderTexture,
    pub next: RenderTexture,
}

impl CustomRenderTexture {
    pub fn new(gl: &Scope, size: Size) -> Result<Self, Error> {
        // Half floats truncate on some drivers, which would change the damping.
        let buffer = || RenderTexture::new(gl, size, Format::RG32F);
        Ok(Self { current: buffer()?, next: buffer()? })
    }

    pub fn size(&self) -> Size {
        self.current.size()
    }

    pub fn swap(&mut self) {
        std::mem::swap(&mut self.current, &mut self.next);
    }

    pub fn clear(&self, gl: &Scope) {
        self.current.clear(gl);
        self.next.clear(gl);
    }

    /// Waits for the GPU, and gives the surface `blend` of the way from the previous heights to
    /// the newest.
    pub fn read(&self, gl: &Scope, grid: Grid, blend: f32) -> Heights {
        let (size, margin) = (grid.cells, grid.margin as usize);
        let field = self.current.texture.to_vec::<[f32; 2]>(gl);
        let rows = field.chunks(self.size()[0] as usize).skip(margin).take(size[1] as usize);
        let cells = rows.flat_map(|row| &row[margin..][..size[0] as usize]);
        let values = cells.map(|[now, before]| now * blend + before * (1.0 - blend)).collect();
        Heights { size, values }
    }
}
