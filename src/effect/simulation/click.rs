//! The click pass: all of a step's drops and strokes, in one draw.

use crate::brush::{Stamp, lerp};
use crate::effect::constants::TILE;
use crate::gl::{Program, RenderTexture, Scope};
use crate::rect::{Rect, Size};

/// Adds `stamps` to the heights in `field`.
pub fn click(gl: &Scope, program: &Program, field: &RenderTexture, stamps: &[Stamp]) {
    field.bind_target(gl);
    gl.adding(|| draw_stamps(gl, program, stamps));
}

/// Draws a quad around each of `stamps`, with a `program` that begins with `click.vert`.
pub fn draw_stamps(gl: &Scope, program: &Program, stamps: &[Stamp]) {
    let attributes = |&Stamp { from, to, weights, size }: &Stamp| {
        [from[0], from[1], to[0], to[1], weights[0], weights[1], size]
    };
    gl.draw_quads(program, &stamps.iter().map(attributes).collect::<Vec<_>>());
}

/// Rectangles of cells that cover `stamp`, for a `radius` in cells. A long slanting stroke takes several small ones.
pub fn footprint(stamp: &Stamp, radius: f32, grid: Size) -> impl Iterator<Item = Rect> {
    let &Stamp { from: [from_x, from_y], to: [to_x, to_y], size, .. } = stamp;
    let [width, height] = grid.map(|cells| cells as f32);
    let (from, to) = ([from_x * width, from_y * height], [to_x * width, to_y * height]);
    let reach = (radius * size).clamp(0.0, width.max(height)) + 1.0;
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
