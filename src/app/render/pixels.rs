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
