//! Laying a picture on a surface of another size or shape.

use anyhow::Result;
use fast_image_resize::images::{CroppedImageMut, Image, ImageRef};
use fast_image_resize::{FilterType, PixelType, ResizeAlg, ResizeOptions, Resizer};
use image::RgbaImage;
use oilwave::internal::Size;

use crate::app::config_manager::Fit;

/// Where a picture of `size` lies on `surface`: x, y, width and height as fractions of it.
pub fn placement(fit: Fit, size: Size, surface: Size) -> [f64; 4] {
    let [across, down] = [0, 1].map(|i| f64::from(surface[i]) / f64::from(size[i]));
    let scale = match fit {
        Fit::Cover => across.max(down),
        Fit::Contain => across.min(down),
        Fit::Stretch => return [0.0, 0.0, 1.0, 1.0],
    };
    let (width, height) = (scale / across, scale / down);
    [(1.0 - width) / 2.0, (1.0 - height) / 2.0, width, height]
}

/// The middle part of a picture of `size` that fills `surface` when stretched, if it need not
/// shrink, and cutting whole pixels moves nothing by more than one of the surface's.
pub fn cropped(fit: Fit, size: Size, surface: Size) -> Option<Size> {
    let placement = placement(fit, size, surface);
    let side = |i: usize| {
        let (pixels, room) = (f64::from(size[i]), f64::from(surface[i]));
        let shown = pixels / placement[i + 2];
        let kept = pixels - 2.0 * ((pixels - shown) / 2.0).round();
        let is_close = (kept - shown).abs() / 2.0 * room / shown <= 1.0;
        (is_close && shown <= pixels + 1e-6 && (1.0..=room).contains(&kept)).then_some(kept as u32)
    };
    Some([side(0)?, side(1)?])
}

/// `picture` as it lies on `surface`, in RGBA with the bottom row first.
pub fn fit_picture(
    picture: &RgbaImage,
    fit: Fit,
    background: [u8; 4],
    surface: Size,
) -> Result<Vec<u8>> {
    let size: Size = picture.dimensions().into();
    let placement = placement(fit, size, surface);
    // Along each axis, the part of the picture that shows and the part of the surface it takes.
    let [(crop_x, crop_width, x, width), (crop_y, crop_height, y, height)] = [0, 1].map(|i| {
        let (share, pixels) = (placement[i + 2], f64::from(size[i]));
        let shown = pixels / share.max(1.0);
        let taken = ((f64::from(surface[i]) * share.min(1.0)).round() as u32).max(1);
        ((pixels - shown) / 2.0, shown, (surface[i] - taken) / 2, taken)
    });
    let pixels = background.repeat(surface[0] as usize * surface[1] as usize);
    let mut fitted = Image::from_vec_u8(surface[0], surface[1], pixels, PixelType::U8x4)?;
    let options = ResizeOptions::new()
        .resize_alg(ResizeAlg::Convolution(FilterType::CatmullRom))
        .use_alpha(false)
        .crop(crop_x, crop_y, crop_width, crop_height);
    let source = ImageRef::new(size[0], size[1], picture, PixelType::U8x4)?;
    Resizer::new().resize(
        &source,
        &mut CroppedImageMut::new(&mut fitted, x, y, width, height)?,
        &options,
    )?;

    let mut pixels = fitted.into_vec();
    flip_rows(&mut pixels, surface);
    Ok(pixels)
}

/// Turns RGBA `pixels` from top row first to bottom row first, or back.
pub fn flip_rows(pixels: &mut [u8], size: Size) {
    let mut rows = pixels.chunks_exact_mut(size[0] as usize * 4);
    while let (Some(top), Some(bottom)) = (rows.next(), rows.next_back()) {
        top.swap_with_slice(bottom);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_small_video_is_cropped_only_where_that_lands_within_a_pixel() {
        assert_eq!(cropped(Fit::Cover, [1280, 720], [1920, 1050]), Some([1280, 700]));
        assert_eq!(cropped(Fit::Cover, [854, 480], [1920, 1080]), Some([854, 480]));
        assert_eq!(cropped(Fit::Stretch, [640, 480], [1920, 1080]), Some([640, 480]));
        assert_eq!(cropped(Fit::Contain, [640, 480], [1920, 1080]), None);
        assert_eq!(cropped(Fit::Cover, [64, 36], [1920, 1050]), None);
        assert_eq!(cropped(Fit::Cover, [3840, 2160], [1920, 1080]), None);
    }
}
