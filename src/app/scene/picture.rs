//! Decoding still pictures: whole, upright and in sRGB.

use std::fs::File;
use std::io::{BufRead, BufReader, Cursor, Seek};
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use image::metadata::Orientation;
use image::{
    DynamicImage, ExtendedColorType, GrayImage, ImageDecoder, ImageError, ImageFormat, ImageReader,
    RgbImage, RgbaImage,
};
use oilwave::internal::Size;
use tiff::TiffResult;
use tiff::decoder::DecodingResult;
use tiff::tags::Tag;
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::color::ToSrgb;

/// Above the 200 million of the largest phone cameras.
const MAX_PIXELS: u64 = 220_000_000;
const MAX_DECODED_BYTES: u64 = 900_000_000;

pub fn limits() -> image::Limits {
    let mut limits = image::Limits::default();
    limits.max_alloc = Some(2 * MAX_DECODED_BYTES);
    limits
}

pub fn check_size([width, height]: Size, bytes_a_pixel: u8) -> Result<()> {
    let pixels = u64::from(width) * u64::from(height);
    ensure!(
        (1..=MAX_PIXELS).contains(&pixels)
            && pixels * u64::from(bytes_a_pixel) <= MAX_DECODED_BYTES,
        "it is {width}x{height}, past the limit of 220 million pixels and 900 MB decoded; scale it down"
    );
    Ok(())
}

/// Whether [`decode`] failed on the kind of picture, and not on damage.
pub fn is_unsupported(error: &anyhow::Error) -> bool {
    matches!(error.downcast_ref(), Some(ImageError::Unsupported(_)))
        || error.to_string().contains("Unsupported")
}

/// Decodes a picture, whatever its name says.
pub fn decode(mut file: impl BufRead + Seek) -> Result<RgbaImage> {
    // `image` passes over a TIFF's profile unless the picture is much the larger.
    let tiff_profile =
        open_tiff(&mut file).and_then(|mut tiff| tiff.get_tag_u8_vec(Tag::IccProfile));
    file.rewind()?;
    let mut reader = ImageReader::new(&mut file).with_guessed_format()?;
    reader.limits(limits());
    let format = reader.format();
    let mut decoder = reader.into_decoder()?;
    let (size, color) = (decoder.dimensions().into(), decoder.color_type());
    check_size(size, color.bytes_per_pixel())?;
    let profile = tiff_profile.ok().or_else(|| decoder.icc_profile().ok()?);
    let to_srgb = profile.and_then(|profile| ToSrgb::new(&profile));
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    let wants_inks = to_srgb.as_ref().is_some_and(ToSrgb::is_cmyk);
    let is_cmyk_tiff = matches!(
        decoder.original_color_type(),
        ExtendedColorType::Cmyk8 | ExtendedColorType::Cmyk16
    );

    // `image` turns inks into RGB without their profile, and fills a cut JPEG with grey.
    let (mut picture, has_inks) = if format == Some(ImageFormat::Jpeg) {
        drop(decoder);
        decode_jpeg(file, size, wants_inks)?
    } else if wants_inks && is_cmyk_tiff {
        drop(decoder);
        (decode_tiff_inks(file, size)?, true)
    } else {
        (DynamicImage::from_decoder(decoder)?, false)
    };
    picture.apply_orientation(orientation);
    let mut picture = picture.into_rgba8();
    if let Some(to_srgb) = to_srgb.filter(|it| has_inks || it.suits(color.has_color())) {
        to_srgb.apply(&mut picture);
    }
    Ok(picture)
}

/// Also says whether the four channels are inks.
fn decode_jpeg(
    mut file: impl BufRead + Seek,
    [width, height]: Size,
    wants_inks: bool,
) -> Result<(DynamicImage, bool)> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes)?;
    // Stray bytes among the headers are common and harmless; a fault among the pixels is not.
    let lenient = DecoderOptions::default().set_strict_mode(false);
    let lenient = lenient.set_max_width(usize::MAX).set_max_height(usize::MAX);
    let mut headers = JpegDecoder::new_with_options(Cursor::new(&bytes), lenient);
    headers.decode_headers()?;
    // Some cameras leave out the end mark. In a progressive file, it alone tells that no pass is lost.
    if headers.info().is_some_and(|info| !info.sof.is_progressive()) {
        bytes.extend(b"\xff\xd9");
    }
    let mut decoder = JpegDecoder::new_with_options(Cursor::new(&bytes), lenient);
    decoder.decode_headers()?;
    let space = match decoder.input_colorspace() {
        Some(ColorSpace::CMYK | ColorSpace::YCCK) if wants_inks => ColorSpace::CMYK,
        Some(ColorSpace::Luma) => ColorSpace::Luma,
        _ => ColorSpace::RGB,
    };
    decoder.set_options(lenient.set_strict_mode(true).jpeg_set_out_colorspace(space));
    let mut pixels = decoder
        .decode()
        .map_err(|why| anyhow!("it is damaged or cut short ({})", why.to_string().trim()))?;
    let picture = match space {
        ColorSpace::CMYK => {
            // A JPEG stores how little ink there is.
            pixels.iter_mut().for_each(|ink| *ink = !*ink);
            RgbaImage::from_raw(width, height, pixels).map(DynamicImage::from)
        }
        ColorSpace::Luma => GrayImage::from_raw(width, height, pixels).map(DynamicImage::from),
        _ => RgbImage::from_raw(width, height, pixels).map(DynamicImage::from),
    };
    Ok((picture.context("it is cut short")?, space == ColorSpace::CMYK))
}

fn open_tiff<R: BufRead + Seek>(mut file: R) -> TiffResult<tiff::decoder::Decoder<R>> {
    file.rewind()?;
    let mut limits = tiff::decoder::Limits::default();
    limits.decoding_buffer_size = 2 * MAX_DECODED_BYTES as usize;
    limits.intermediate_buffer_size = limits.decoding_buffer_size;
    Ok(tiff::decoder::Decoder::new(file)?.with_limits(limits))
}

pub fn is_jpeg_in_tiff(path: &Path) -> bool {
    let tiff = File::open(path).ok().and_then(|file| open_tiff(BufReader::new(file)).ok());
    tiff.is_some_and(|mut tiff| matches!(tiff.get_tag_u32(Tag::Compression), Ok(6 | 7)))
}

fn decode_tiff_inks(file: impl BufRead + Seek, [width, height]: Size) -> Result<DynamicImage> {
    let inks = match open_tiff(file)?.read_image()? {
        DecodingResult::U8(inks) => inks,
        DecodingResult::U16(inks) => inks.into_iter().map(|ink| (ink >> 8) as u8).collect(),
        _ => bail!("its inks are neither 8 nor 16 bits; save it as PNG"),
    };
    Ok(RgbaImage::from_raw(width, height, inks).context("it is cut short")?.into())
}
