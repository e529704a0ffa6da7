//! Bringing decoded pixels to premultiplied sRGB.

use std::sync::Arc;

use moxcms::{ColorProfile, DataColorSpace, Layout, Transform8BitExecutor};
use oilwave::internal::Size;

/// The conversion that a picture's ICC profile asks for.
pub struct ToSrgb {
    space: DataColorSpace,
    transform: Arc<Transform8BitExecutor>,
}

impl ToSrgb {
    /// `None` if the profile is damaged, or would change nothing.
    pub fn new(profile: &[u8]) -> Option<Self> {
        let profile = ColorProfile::new_from_slice(profile).ok()?;
        let layout = match profile.color_space {
            DataColorSpace::Rgb | DataColorSpace::Cmyk => Layout::Rgba,
            DataColorSpace::Gray => Layout::GrayAlpha,
            _ => return None,
        };
        let srgb = ColorProfile::new_srgb();
        let transform =
            profile.create_transform_8bit(layout, &srgb, Layout::Rgba, Default::default()).ok()?;
        let conversion = Self { space: profile.color_space, transform };

        // Many files carry sRGB's own profile; rounding must not change those.
        let mut samples = vec![[24, 24, 24, 255], [128, 128, 128, 255]];
        if conversion.space != DataColorSpace::Gray {
            samples.extend([[200, 60, 60, 255], [60, 200, 60, 255], [60, 60, 200, 255]]);
        }
        let mut converted = samples.concat();
        conversion.apply(&mut converted);
        let changes = samples.concat().iter().zip(converted).any(|(a, b)| a.abs_diff(b) > 1);
        changes.then_some(conversion)
    }

    /// Whether it takes the four inks in place of RGBA.
    pub fn is_cmyk(&self) -> bool {
        self.space == DataColorSpace::Cmyk
    }

    /// Whether it is for a picture that has, or has not, any colour.
    pub fn suits(&self, has_color: bool) -> bool {
        self.space == DataColorSpace::Rgb || (self.space == DataColorSpace::Gray && !has_color)
    }

    pub fn apply(&self, pixels: &mut [u8]) {
        for chunk in pixels.chunks_mut(1 << 16) {
            let original = match self.space {
                DataColorSpace::Gray => chunk.chunks(4).flat_map(|it| [it[0], it[3]]).collect(),
                _ => chunk.to_vec(),
            };
            // It fails only on lengths that do not match.
            let _ = self.transform.transform(&original, chunk);
        }
    }
}

/// Whether most of the border of these RGBA `pixels` can be seen through, as that of a logo can.
pub fn has_clear_border(pixels: &[u8], size: Size) -> bool {
    let [width, height] = size.map(|side| side as usize);
    let rows = (0..width).flat_map(|x| [x, (height - 1) * width + x]);
    let border = rows.chain((0..height).flat_map(|y| [y * width, y * width + width - 1]));
    border.filter(|index| pixels[4 * index + 3] < 128).count() > width + height
}

/// Lays RGBA `pixels` over `background`. That and the result are premultiplied.
pub fn lay_over(pixels: &mut [u8], background: [u8; 4]) {
    for pixel in pixels.as_chunks_mut::<4>().0.iter_mut().filter(|pixel| pixel[3] < u8::MAX) {
        let alpha = u32::from(std::mem::replace(&mut pixel[3], u8::MAX));
        for (channel, behind) in pixel.iter_mut().zip(background) {
            *channel = ((u32::from(*channel) * alpha + u32::from(behind) * (255 - alpha) + 127)
                / 255) as u8;
        }
    }
}
