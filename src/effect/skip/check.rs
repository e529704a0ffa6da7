//! Finding out on the GPU whether a ripple shows in tiles that were left out as too faint.

use crate::effect::show::ShowFrame;
use crate::gl::{Binding, Format, RenderTexture, Scope};
use crate::rect::Rect;
use crate::shader::PassName;

/// Draws the check pass on `tiles`, and gives a texture whose mean is not 0 if one shows.
pub fn check(
    gl: &Scope,
    frame: &ShowFrame,
    tiles: &[Rect],
    slot: &mut Option<RenderTexture>,
) -> Option<Binding> {
    // Powers of two, so that the smallest mipmap takes in every texel.
    let size = frame.water.activity.tiles.map(u32::next_power_of_two);
    let found = RenderTexture::sized(slot, gl, size, Format::RGBA32F).ok()?;
    let cells = frame.water.grid.field().map(|cells| cells as f32);
    found.clear(gl);
    let uniforms = frame.uniforms.clone().with("cells", cells);
    frame.look.draw(gl, PassName::Check, &uniforms, found, tiles.iter().copied());
    found.texture.use_mipmaps(gl, true);
    Some(found.binding())
}
