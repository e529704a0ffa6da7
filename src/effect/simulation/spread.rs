//! The spread pass: one step of the algorithm.

use super::custom_render_texture::CustomRenderTexture;
use crate::gl::{Program, Scope};
use crate::rect::Rect;

/// Steps `areas` of `field`. The rest of the field must be zero, and stays so.
pub fn spread(gl: &Scope, program: &Program, field: &mut CustomRenderTexture, areas: &[Rect]) {
    field.next.bind_target(gl);
    gl.fill(program, areas.iter().copied());
    field.swap();
}
