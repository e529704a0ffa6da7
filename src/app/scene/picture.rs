//! Pictures: decoding them upright and in sRGB, and fitting them to a surface.

use std::io::{BufRead, Seek};

use anyhow::{Result, anyhow, ensure};
use fast_image_resize::images::{CroppedImageMut, Image, ImageRef};
use fast_image_resize::{FilterType, PixelType, ResizeAlg, ResizeOptions, Resizer};
use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageError, ImageReader, RgbaImage};
use moxcms::{ColorProfile, DataColorSpace, Layout};

use super::Fit;
use crate::rect::Size;

/// Above the 200 million of the largest phone cameras.
const MAX_PIXELS: u64 = 220_000_000;
const MAX_DECODED_BYTES: u64 = 900_000_000;

/// Decodes a picture, whatever its name says, and lays it over `background`.
pub fn decode(file: impl BufRead + Seek, background: [u8; 3]) -> Result<RgbaImage> {
    let mut reader = ImageReader::new(file).with_guessed_format()?;
    let mut limits = image::Limits::default();
    limits.max_alloc = Some(2 * MAX_DECODED_BYTES);
    reader.limits(limits);
    let mut decoder = reader.into_decoder().map_err(|error| match error {
        ImageError::Unsupported(kind) => anyhow!("{kind}; save it as PNG"),
        error => error.into(),
    })?;
    let (width, height) = decoder.dimensions();
    ensure!(
        (1..=MAX_PIXELS).contains(&(u64::from(width) * u64::from(height)))
            && decoder.total_bytes() <= MAX_DECODED_BYTES,
        "it is {width}x{height}, past the limit of 220 million pixels and 900 MB decoded; scale it down"
    );
    let profile = decoder.icc_profile().ok().flatten();
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    let mut picture = DynamicImage::from_decoder(decoder)?;
    picture.apply_orientation(orientation);
    let mut picture = picture.into_rgba8();
    if let Some(profile) = profile {
        convert_to_srgb(&mut picture, &profile);
    }
    lay_over(&mut picture, background);
    Ok(picture)
}

/// A profile that is damaged, or is not for RGB, leaves the colours as they are.
fn convert_to_srgb(picture: &mut RgbaImage, profile: &[u8]) -> Option<()> {
    let profile = ColorProfile::new_from_slice(profile)
        .ok()
        .filter(|it| it.color_space == DataColorSpace::Rgb)?;
    let transform = profile
        .create_transform_8bit(
            Layout::Rgba,
            &ColorProfile::new_srgb(),
            Layout::Rgba,
            Default::default(),
        )
        .ok()?;
    let convert = |pixels: &mut [u8]| {
        let original = pixels.to_vec();
        transform.transform(&original, pixels).ok()
    };

    // Many files carry sRGB's own profile; rounding must not change those.
    let probe =
        [200, 60, 60, 255, 60, 200, 60, 255, 60, 60, 200, 255, 24, 24, 24, 255, 128, 128, 128, 255];
    let mut converted = probe;
    convert(&mut converted)?;
    if probe.iter().zip(converted).all(|(before, after)| before.abs_diff(after) <= 1) {
        return None;
    }
    picture.chunks_mut(1 << 16).try_for_each(convert)
}

/// Makes RGBA `pixels` opaque.
pub fn lay_over(pixels: &mut [u8], background: [u8; 3]) {
    for pixel in pixels.as_chunks_mut::<4>().0.iter_mut().filter(|pixel| pixel[3] < u8::MAX) {
        let alpha = u32::from(std::mem::replace(&mut pixel[3], u8::MAX));
        for (channel, behind) in pixel.iter_mut().zip(background) {
            *channel = ((u32::from(*channel) * alpha + u32::from(behind) * (255 - alpha) + 127)
                / 255) as u8;
        }
    }
}

/// `picture` as it lies on `surface`, in RGBA with the bottom row first.
pub fn fit(picture: &RgbaImage, fit: Fit, background: [u8; 3], surface: Size) -> Result<Vec<u8>> {
    let size: Size = picture.dimensions().into();
    let placement = fit.placement(size, surface);
    // Along each axis, the part of the picture that shows and the part of the surface it takes.
    let [(crop_x, crop_width, x, width), (crop_y, crop_height, y, height)] = [0, 1].map(|i| {
        let (share, pixels) = (placement[i + 2], f64::from(size[i]));
        let shown = pixels / share.max(1.0);
        let taken = ((f64::from(surface[i]) * share.min(1.0)).round() as u32).max(1);
        ((pixels - shown) / 2.0, shown, (surface[i] - taken) / 2, taken)
    });
    let [red, green, blue] = background;
    let pixels = [red, green, blue, u8::MAX].repeat(surface[0] as usize * surface[1] as usize);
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
