//! The survey pass: how high and how steep the water is in each tile.

use crate::effect::constants::TILE;
use crate::effect::material::Material;
use crate::error::Error;
use crate::gl::{Format, ReadBack, RenderTexture, Scope, Uniforms};
use crate::rect::{Rect, Size};
use crate::shader::PassName;

/// Steps between surveys. Each is read when the next begins, so that the GPU is not waited for,
/// and always exactly that late, so that a run can be repeated.
pub const SURVEY_PERIOD: u32 = 4;

/// What a survey says of a tile.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Report {
    /// The greatest, up or down, now or a step ago.
    pub height: f32,
    /// The steepest, as the rise over two cells.
    pub slope: f32,
}

impl Report {
    pub fn max(self, other: Self) -> Self {
        Self { height: self.height.max(other.height), slope: self.slope.max(other.slope) }
    }
}

/// How many tiles wide and high a grid of `cells` is.
pub fn tiles_of(cells: Size) -> Size {
    cells.map(|cells| cells.div_ceil(TILE))
}

pub struct Survey {
    target: RenderTexture,
    read_back: ReadBack,
    is_under_way: bool,
}

impl Survey {
    pub fn new(gl: &Scope, cells: Size) -> Result<Self, Error> {
        let target = RenderTexture::new(gl, tiles_of(cells), Format::RG32F)?;
        Ok(Self { read_back: ReadBack::new(gl, &target.texture)?, target, is_under_way: false })
    }

    /// Starts measuring `areas` of `field`. The other tiles will be reported flat.
    pub fn start(
        &mut self,
        gl: &Scope,
        algorithm: &Material,
        field: &RenderTexture,
        areas: &[Rect],
    ) {
        let uniforms = Uniforms::default().with_texture("field", field.binding());
        let tiles = areas.iter().map(|area| area.scaled_outwards([TILE; 2], [1, 1]));
        self.start_with(gl, |target| {
            algorithm.draw(gl, PassName::Survey, &uniforms, target, tiles)
        });
    }

    /// Starts reading the reports that `draw` draws.
    pub fn start_with(&mut self, gl: &Scope, draw: impl FnOnce(&RenderTexture)) {
        self.target.clear(gl);
        draw(&self.target);
        self.read_back.start(gl, &self.target);
        self.is_under_way = true;
    }

    /// The reports of the survey that is under way, row by row, if one is.
    pub fn finish(&mut self, gl: &Scope) -> Option<Vec<Report>> {
        let mut reports = None;
        if std::mem::take(&mut self.is_under_way) {
            self.read_back.finish(gl, |bytes| {
                let pairs =
                    bytes.as_chunks().0.iter().copied().map(bytemuck::cast::<[u8; 8], [f32; 2]>);
                reports = Some(pairs.map(|[height, slope]| Report { height, slope }).collect());
            });
        }
        reports
    }

    /// Forgets the survey that is under way, because the field has changed under it.
    pub fn cancel(&mut self) {
        self.is_under_way = false;
    }
}
