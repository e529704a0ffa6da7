//! The spread pass: one step of the algorithm.

use super::custom_render_texture::CustomRenderTexture;
use crate::clock::shader_time;
use crate::gl::{Program, Scope, Uniform, Unit};
use crate::rect::Rect;

/// Steps `areas` of `field` to `time`. The rest of the field must be zero, and stays so.
pub fn spread(
    gl: &Scope,
    program: &Program,
    field: &mut CustomRenderTexture,
    areas: &[Rect],
    time: f64,
) {
    program.set(gl, Uniform::Cells, field.size().map(|cells| cells as f32));
    program.set(gl, Uniform::Time, [shader_time(time)]);
    gl.bind(Unit::Field, &field.current.texture);
    gl.aim(&field.next);
    gl.fill(program, areas.iter().copied());
    field.swap();
}
