//! Deep water's long-range term, for an algorithm that calls `deep_water`.

use super::pyramid::{Pyramid, PyramidPasses};
use crate::effect::material::Material;
use crate::error::Error;
use crate::gl::{Format, Scope, Uniforms};
use crate::rect::Size;
use crate::shader::PassName;

/// `refine.vert` has a share for each.
const MOST_LEVELS: u32 = 6;

const PASSES: PyramidPasses = PyramidPasses {
    base: PassName::DeepBase,
    coarsen: PassName::DeepCoarsen,
    refine: PassName::DeepRefine,
};

pub struct Deep(Pyramid);

impl Deep {
    pub fn new(gl: &Scope, field: Size) -> Result<Self, Error> {
        // A level of under four cells could not be mirrored as far as the filter reads.
        let height = field[0].min(field[1]).ilog2().clamp(1, MOST_LEVELS);
        Pyramid::new(gl, field, height, [Format::RG32F; 2]).map(Self)
    }

    /// Works the term out for the field in `uniforms`, and adds it to those.
    pub fn add_to(&self, gl: &Scope, algorithm: &Material, uniforms: Uniforms) -> Uniforms {
        let term = self.0.run(gl, algorithm, &PASSES, &uniforms);
        uniforms.with_texture("oilwave_deep", term)
    }
}
