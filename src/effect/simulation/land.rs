//! The textures that say where the land is, and what lies across its shore.

use super::mask::Mask;
use crate::effect::constants::LEE;
use crate::error::Error;
use crate::gl::{Format, Scope, Texture, Uniforms};
use crate::rect::Size;
use crate::resolution_adapt::Grid;

/// Each is described where GLSL declares it.
pub struct Land {
    shore: Texture,
    land_map: Texture,
    water_mask: Texture,
    shore_map: Texture,
}

impl Land {
    pub fn new(gl: &Scope, grid: Grid, mask: &Mask) -> Result<Self, Error> {
        let (shore, [width, height]) = (mask.shore(grid.cells), grid.cells);
        // The margin is as the nearest cell of the surface is.
        let nearest = |at: u32, cells: u32| at.saturating_sub(grid.margin).min(cells - 1);
        let places = (0..grid.field()[1]).flat_map(|y| (0..grid.field()[0]).map(move |x| (x, y)));
        let padded: Vec<_> = places
            .map(|(x, y)| shore[(nearest(y, height) * width + nearest(x, width)) as usize])
            .collect();
        let (lattice, outline) = mask.outline(grid.cells, gl.texture_limit());
        let [to_water, to_land] = [true, false]
            .map(|wants_water| ways_to(grid.cells, |at| (shore[at] > 0) == wants_water));
        let map = land_map(&shore, [&to_water, &to_land], grid.cells);
        // With no land, the shore is far off. With no water, there is nowhere to go.
        let across = |at: usize| match shore[at] {
            0 => to_water[at].map(|it| if it.is_finite() { it } else { 0.0 }),
            _ => to_land[at].map(|it| it.min(1e6)),
        };
        let ways = Vec::from_iter((0..shore.len()).map(across));
        Ok(Self {
            shore: Texture::new(gl, grid.field(), Format::R8, Some(&padded))?,
            land_map: Texture::new(
                gl,
                grid.cells,
                Format::RGBA16,
                Some(bytemuck::cast_slice(&map)),
            )?,
            water_mask: Texture::new(gl, lattice, Format::FILTERED_R8, Some(&outline))?,
            shore_map: Texture::new(
                gl,
                grid.cells,
                Format::RG32F,
                Some(bytemuck::cast_slice(&ways)),
            )?,
        })
    }

    pub fn uniforms(land: Option<&Self>) -> Uniforms {
        Uniforms::default()
            .with_texture("shore", land.map(|it| it.shore.binding()))
            .with_texture("land_map", land.map(|it| it.land_map.binding()))
            .with_texture("water_mask", land.map(|it| it.water_mask.binding()))
            .with_texture("oilwave_shore_map", land.map(|it| it.shore_map.binding()))
    }
}

fn land_map(shore: &[u8], [to_water, to_land]: [&[[f32; 2]]; 2], size: Size) -> Vec<[u16; 4]> {
    let lee = LEE * size[0].min(size[1]) as f32;
    let texel = |((&shore, way), to_land): ((&u8, &[f32; 2]), &[f32; 2])| {
        // The mirror stands one cell from the water, where the land has not yet begun. Cells
        // that touch the water do not move, since flat water reads between them.
        let distance = way[0].hypot(way[1]);
        let share = if distance > 1.5 && distance.is_finite() { 2.0 - 2.0 / distance } else { 0.0 };
        let signed = |i: usize| {
            if share > 0.0 { (way[i] * share / size[i] as f32).clamp(-1.0, 1.0) } else { 0.0 }
        };
        let open = (to_land[0].hypot(to_land[1]) / lee).min(1.0);
        let [x, y] = [0, 1].map(|i| (32768.0 + 32767.0 * signed(i)).round() as u16);
        [x, y, u16::from(shore) * 257, (open * open * (3.0 - 2.0 * open) * 65535.0) as u16]
    };
    shore.iter().zip(to_water).zip(to_land).map(texel).collect()
}

/// From each cell to the nearest that `is_wanted`, in cells; infinite if there is none. Each cell
/// takes the best of what its neighbours know, in one sweep down and one up.
fn ways_to([width, height]: Size, is_wanted: impl Fn(usize) -> bool) -> Vec<[f32; 2]> {
    let (width, height) = (width as i32, height as i32);
    let start = |index| if is_wanted(index) { [0.0; 2] } else { [f32::INFINITY; 2] };
    let mut ways: Vec<_> = (0..(width * height) as usize).map(start).collect();
    let mut learn = |x: i32, y: i32, neighbours: &[[i32; 2]]| {
        let square = |[x, y]: [f32; 2]| x * x + y * y;
        for &[dx, dy] in neighbours
            .iter()
            .filter(|it| (0..width).contains(&(x + it[0])) && (0..height).contains(&(y + it[1])))
        {
            let [far_x, far_y] = ways[((y + dy) * width + x + dx) as usize];
            let (way, own) =
                ([far_x + dx as f32, far_y + dy as f32], &mut ways[(y * width + x) as usize]);
            if square(way) < square(*own) {
                *own = way;
            }
        }
    };
    for (y, back) in (0..height).map(|y| (y, -1)).chain((0..height).rev().map(|y| (y, 1))) {
        (0..width).for_each(|x| learn(x, y, &[[-1, 0], [-1, back], [0, back], [1, back]]));
        (0..width).rev().for_each(|x| learn(x, y, &[[1, 0]]));
    }
    ways
}
