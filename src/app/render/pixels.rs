//! From a frame as it is read back to what files and encoders take.

use anyhow::Result;
use fast_image_resize::images::Image;
use fast_image_resize::{MulDiv, PixelType};
use oilwave::internal::Size;
use yuv::{
    YuvChromaSubsampling, YuvConversionMode, YuvPlanarImageMut, YuvRange, YuvStandardMatrix,
};

/// Files hold colours that are not premultiplied.
pub fn unmultiply(pixels: &mut [u8], [width, height]: Size) -> Result<()> {
    Ok(MulDiv::new().divide_alpha_inplace(&mut Image::from_slice_u8(
        width,
        height,
        pixels,
        PixelType::U8x4,
    )?)?)
}

/// Gives clear pixels the colour of one nearby that shows. Their black would grey the outline where
/// several pixels share a colour.
pub fn spread_colors(pixels: &mut [u8], [width, _]: Size) {
    const REACH: u8 = 4;
    let (pixels, width) = (pixels.as_chunks_mut::<4>().0, width as usize);
    let mut distances: Vec<_> =
        pixels.iter().map(|it| if it[3] > 0 { 0 } else { REACH + 1 }).collect();
    let count = pixels.len();
    let mut take = |to: usize, from: usize| {
        if distances.get(from).is_some_and(|distance| distance + 1 < distances[to]) {
            distances[to] = distances[from] + 1;
            pixels[to] = [pixels[from][0], pixels[from][1], pixels[from][2], 0];
        }
    };
    (0..count).for_each(|at| [1, width].into_iter().for_each(|by| take(at, at.wrapping_sub(by))));
    (0..count).rev().for_each(|at| [1, width].into_iter().for_each(|by| take(at, at + by)));
}

/// RGBA to `yuv420p` or `yuva420p` in BT.709. ffmpeg's exact conversion takes longer than drawing.
pub struct Planes {
    yuv: YuvPlanarImageMut<'static, u8>,
    alpha: Option<Vec<u8>>,
}

impl Planes {
    pub fn new([width, height]: Size, has_alpha: bool) -> Self {
        Self {
            yuv: YuvPlanarImageMut::alloc(width, height, YuvChromaSubsampling::Yuv420),
            alpha: has_alpha.then(Vec::new),
        }
    }

    pub fn convert(&mut self, pixels: &[u8]) -> Result<[&[u8]; 4]> {
        let Self { yuv, alpha } = self;
        yuv::rgba_to_yuv420(
            yuv,
            pixels,
            4 * yuv.width,
            YuvRange::Limited,
            YuvStandardMatrix::Bt709,
            YuvConversionMode::Balanced,
        )?;
        if let Some(alpha) = alpha {
            alpha.clear();
            alpha.extend(pixels.as_chunks::<4>().0.iter().map(|pixel| pixel[3]));
        }
        Ok([
            yuv.y_plane.borrow(),
            yuv.u_plane.borrow(),
            yuv.v_plane.borrow(),
            alpha.as_deref().unwrap_or_default(),
        ])
    }
}
