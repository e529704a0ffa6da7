//! Finding out on the GPU whether a ripple shows in tiles that were left out as too faint.

use crate::effect::constants::TILE;
use crate::effect::show::ShowFrame;
use crate::gl::{Format, RenderTexture, Scope, Uniforms};
use crate::rect::Rect;
use crate::shader::PassName;

/// Along a tile's side. Each is 4 by 4 cells.
const BLOCKS: u32 = TILE / 4;

/// Checks `tiles`, and gives uniforms with which `frame` is drawn only if a ripple shows there.
pub fn check(
    gl: &Scope,
    frame: &ShowFrame,
    tiles: &[Rect],
    slot: &mut Option<RenderTexture>,
) -> Uniforms {
    let uniforms = frame.uniforms.clone();
    // Powers of two, so that the smallest mipmap takes in every texel.
    let size = frame.water.activity.tiles.map(|tiles| (tiles * BLOCKS).next_power_of_two());
    let Ok(found) = RenderTexture::sized(slot, gl, size, Format::R32F) else { return uniforms };
    let on_field = uniforms.clone().with("cells", frame.water.grid.field().map(|it| it as f32));
    let blocks = tiles.iter().map(|tiles| tiles.scaled([1, 1], [BLOCKS; 2]));
    found.clear(gl);
    frame.look.draw(gl, PassName::Check, &on_field, found, blocks);
    found.texture.use_mipmaps(gl, true);
    uniforms
        .with("oilwave_is_conditional", [1.0])
        .with_texture("oilwave_condition", found.binding())
}
