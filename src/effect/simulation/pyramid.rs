//! A pyramid of ever coarser grids, for work that reaches across the whole surface in a few passes.

use crate::effect::material::Material;
use crate::error::Error;
use crate::gl::{Binding, Format, RenderTexture, Scope, Uniforms};
use crate::rect::Size;
use crate::shader::PassName;

/// What is done on a pyramid. The last two can read `level_number`, which is 0 for the base.
pub struct PyramidPasses {
    /// Fills the base.
    pub base: PassName,
    /// Reads a `level`, and fills the next coarser one.
    pub coarsen: PassName,
    /// Reads a `level` and the result of the `coarser` one, and gives this level's result.
    pub refine: PassName,
}

pub struct Pyramid {
    /// From the base up, each with its result.
    levels: Vec<[RenderTexture; 2]>,
}

impl Pyramid {
    /// Each of the `height` levels has half as many cells along a side as the one below. The
    /// `formats` are those of a level and of its result.
    pub fn new(gl: &Scope, base: Size, height: u32, formats: [Format; 2]) -> Result<Self, Error> {
        let level = |number: u32| {
            let new =
                |format| RenderTexture::new(gl, base.map(|it| it.div_ceil(1 << number)), format);
            Ok([new(formats[0])?, new(formats[1])?])
        };
        Ok(Self { levels: (0..height).map(level).collect::<Result<_, Error>>()? })
    }

    /// Goes up and down once, and gives the result at the base.
    pub fn run(
        &self,
        gl: &Scope,
        material: &Material,
        passes: &PyramidPasses,
        uniforms: &Uniforms,
    ) -> Binding {
        let fill = |pass, uniforms: &Uniforms, target: &RenderTexture| {
            material.draw(gl, pass, uniforms, target, [target.area()])
        };
        let on_level = |number: usize| {
            let uniforms = uniforms.clone().with("level_number", [number as f32]);
            uniforms.with_texture("level", self.levels[number][0].binding())
        };
        fill(passes.base, uniforms, &self.levels[0][0]);
        for (finer, [level, _]) in self.levels[1..].iter().enumerate() {
            fill(passes.coarsen, &on_level(finer), level);
        }
        for (number, [_, result]) in self.levels.iter().enumerate().rev() {
            let coarser = self.levels.get(number + 1).map(|[_, result]| result.binding());
            fill(passes.refine, &on_level(number).with_texture("coarser", coarser), result);
        }
        self.levels[0][1].binding()
    }
}
