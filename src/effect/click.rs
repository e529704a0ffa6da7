//! The click pass: all of a step's drops and strokes, in one draw.

use super::custom_render_texture::CustomRenderTexture;
use super::tiles::TILE;
use crate::clock::shader_time;
use crate::effect_input::{Stamp, lerp};
use crate::gl::{Instances, Program, Scope, Uniform};
use crate::rect::{Rect, Size};
use crate::resolution_adapt::extent;

pub fn click(
    gl: &Scope,
    program: &Program,
    quads: &Instances,
    field: &CustomRenderTexture,
    stamps: &[Stamp],
    time: f64,
) {
    program.set(gl, Uniform::Cells, field.size().map(|cells| cells as f32));
    program.set(gl, Uniform::Extent, extent(field.size()));
    program.set(gl, Uniform::Time, [shader_time(time)]);
    gl.aim(&field.current);
    quads.add(gl, program, stamps);
}

/// The least radius of a drop, as a length: one cell. A smaller one could fall between the centres
/// of the cells and push none.
pub fn least_radius(grid: Size) -> f32 {
    1.0 / grid[0].min(grid[1]) as f32
}

/// Rectangles of cells that cover `stamp`. A long slanting stroke takes several small ones.
pub fn footprint(stamp: &Stamp, radius: f32, grid: Size) -> impl Iterator<Item = Rect> {
    let &[from_x, from_y, to_x, to_y, _, _, size] = stamp;
    let [width, height] = grid.map(|cells| cells as f32);
    let (from, to) = ([from_x * width, from_y * height], [to_x * width, to_y * height]);
    let reach = (radius * size * width.min(height)).clamp(0.0, width.max(height)) + 1.0;
    let slant = (to[0] - from[0]).abs().min((to[1] - from[1]).abs());
    let pieces = (slant / reach.max(TILE as f32)) as u32 + 1;
    (0..pieces).map(move |piece| {
        let [a, b] = [piece, piece + 1].map(|end| lerp(from, to, end as f32 / pieces as f32));
        Rect {
            min: [0, 1].map(|i| (a[i].min(b[i]) - reach) as i32),
            max: [0, 1].map(|i| (a[i].max(b[i]) + reach) as i32),
        }
    })
}
