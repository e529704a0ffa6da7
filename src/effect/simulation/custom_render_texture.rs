//! CustomRenderTexture: a ping-pong pair, of which each step reads one and writes the other.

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

pub struct CustomRenderTexture {
    pub current: RenderTexture,
    pub next: RenderTexture,
}

impl CustomRenderTexture {
    pub fn new(gl: &Scope, size: Size, format: Format) -> Result<Self, Error> {
        let buffer = || RenderTexture::new(gl, size, format);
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

    /// For the field of heights. Waits for the GPU, and gives the surface `blend` of the way from
    /// the previous heights to the newest.
    pub fn read(&self, gl: &Scope, grid: Grid, blend: f32) -> Heights {
        let (size, margin) = (grid.cells, grid.margin as usize);
        let field = self.current.texture.to_vec::<[f32; 2]>(gl);
        let rows = field.chunks(self.size()[0] as usize).skip(margin).take(size[1] as usize);
        let cells = rows.flat_map(|row| &row[margin..][..size[0] as usize]);
        let values = cells.map(|[now, before]| now * blend + before * (1.0 - blend)).collect();
        Heights { size, values }
    }
}
