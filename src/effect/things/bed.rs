//! The bed: a copy of the scene, into which shadows and sunken things are drawn. A look takes it for
//! the scene, so it bends, tints and lights them with no code of its own.

use crate::effect::material::Material;
use crate::error::Error;
use crate::gl::{
    ColorSpace, Format, RenderTexture, RowOrder, Scope, Source, SourceFacts, Uniforms,
};
use crate::rect::Size;
use crate::shader::PassName;

pub struct Bed(pub RenderTexture);

impl Bed {
    /// For a source with these `facts`, on a target of `size`.
    pub fn lay_out(
        slot: &mut Option<Self>,
        gl: &Scope,
        facts: SourceFacts,
        size: Size,
    ) -> Result<(), Error> {
        // Linear light needs more than 8 bits.
        let format = if facts.samples_linear { Format::RGBA32F } else { facts.target_format };
        let mut texture = slot.take().map(|bed| bed.0);
        RenderTexture::sized(&mut texture, gl, size, format)?;
        *slot = texture.map(Self);
        Ok(())
    }

    /// Fills it with what sampling `source` gives, row for row, and gives the source to use in its place.
    pub fn copy(
        &self,
        gl: &Scope,
        material: &Material,
        (source, facts): (Source, SourceFacts),
    ) -> Source {
        let unturned = source.with_rows(RowOrder::BottomFirst);
        if facts.samples_linear || !gl.try_blit(&unturned, facts, &self.0.as_target()) {
            let uniforms = Uniforms::default().with_texture("scene", facts.binding);
            material.draw(gl, PassName::Bed, &uniforms, &self.0, [self.0.area()]);
        }
        let color_space = if facts.samples_linear { ColorSpace::Linear } else { ColorSpace::Srgb };
        self.0.as_source().with_rows(source.rows).with_color_space(color_space)
    }
}
