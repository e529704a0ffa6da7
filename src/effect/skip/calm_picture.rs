//! What a look makes of a still scene under flat water, so that only the waves need shading.

use crate::effect::material::Material;
use crate::effect::show::ShowFrame;
use crate::effect::simulation::Mask;
use crate::gl::{Format, RenderTexture, Scope, Source};
use crate::rect::{Rect, Size};
use crate::resolution_adapt::Grid;

#[derive(Default)]
pub struct CalmPicture {
    /// All that the picture depends on.
    subject: Option<(Source, Material, Option<Mask>, Grid, Size, Format)>,
    picture: Option<RenderTexture>,
}

impl CalmPicture {
    /// Making it costs a whole frame, so that is done only for what is drawn a second time.
    pub fn get(
        &mut self,
        gl: &Scope,
        frame: &ShowFrame,
        (source, format): (Source, Format),
        draw: &mut impl FnMut(&ShowFrame, &[Rect]),
    ) -> Option<&RenderTexture> {
        let (water, size) = (frame.water, frame.target.size);
        let subject =
            Some((source, frame.look.clone(), water.mask.clone(), water.grid, size, format));
        if self.subject != subject {
            *self = Self { subject, picture: None };
        } else if self.picture.is_none() {
            let picture = self.picture.insert(RenderTexture::new(gl, size, format).ok()?);
            let uniforms = frame.uniforms.clone().with_texture("field", None);
            draw(&ShowFrame { uniforms, target: picture.as_target(), ..*frame }, &[picture.area()]);
        }
        self.picture.as_ref()
    }
}
