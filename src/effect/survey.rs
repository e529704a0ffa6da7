//! The survey pass: how high and how steep the water is in each tile.

use super::activity::Report;
use super::tiles::{TILE, Tiles};
use crate::error::Error;
use crate::gl::{Format, Program, ReadBack, RenderTexture, Scope};
use crate::rect::{Rect, Size};

pub struct Survey {
    target: RenderTexture,
    read_back: ReadBack,
    reports: Vec<Report>,
    is_under_way: bool,
}

impl Survey {
    pub fn new(gl: &Scope, grid: Size) -> Result<Self, Error> {
        let size = Tiles::count(grid);
        let target = RenderTexture::new(gl, size, Format::RG32F)?;
        let read_back = ReadBack::new(gl, &target.texture)?;
        let reports = vec![Report::default(); (size[0] * size[1]) as usize];
        Ok(Self { target, read_back, reports, is_under_way: false })
    }

    /// Starts measuring `areas` of the field; the other tiles will be reported flat.
    pub fn start(&mut self, gl: &Scope, program: &Program, areas: &[Rect]) {
        let tile = |corner: [i32; 2]| corner.map(|cell| (cell as u32).div_ceil(TILE) as i32);
        self.target.clear(gl, [Rect::of(self.target.size())]);
        gl.fill(
            program,
            areas.iter().map(|area| Rect { min: tile(area.min), max: tile(area.max) }),
        );
        self.read_back.start(gl, &self.target);
        self.is_under_way = true;
    }

    /// The reports of the survey that is under way, if one is.
    pub fn finish(&mut self, gl: &Scope) -> Option<&[Report]> {
        std::mem::take(&mut self.is_under_way).then(|| {
            let reports: &mut [u8] = bytemuck::cast_slice_mut(&mut self.reports);
            self.read_back.finish(gl, |bytes| reports.copy_from_slice(bytes));
            &self.reports[..]
        })
    }

    /// Forgets the survey that is under way, because the field has changed under it.
    pub fn cancel(&mut self) {
        self.is_under_way = false;
    }
}
