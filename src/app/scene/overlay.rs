//! A picture that lies over the water, and is not bent by it.

use anyhow::Result;
use fast_image_resize::images::{Image, ImageRef};
use fast_image_resize::{FilterType, MulDiv, PixelType, ResizeAlg, ResizeOptions, Resizer};
use image::RgbaImage;
use oilwave::LookValues;
use oilwave::internal::{Format, Program, Rect, Scope, Size, Texture, Uniforms};

use super::fit::{flip_rows, placement};
use crate::app::config_manager::Fit;

/// A surface, and where the scene lies on it.
type Place = (Size, [f64; 4]);

pub struct Overlay {
    /// Premultiplied.
    picture: RgbaImage,
    /// For the last surface: the part of the picture that shows, and where that is.
    fitted: Option<(Place, Option<(Texture, Rect)>)>,
}

impl Overlay {
    pub fn new(mut picture: RgbaImage) -> Result<Self> {
        let (width, height) = picture.dimensions();
        MulDiv::new().multiply_alpha_inplace(&mut Image::from_slice_u8(
            width,
            height,
            &mut picture,
            PixelType::U8x4,
        )?)?;
        Ok(Self { picture, fitted: None })
    }

    /// Draws over the bound target of `surface`, on which the scene lies at `scene`.
    pub fn draw(
        &mut self,
        gl: &Scope,
        program: &Program,
        surface: Size,
        scene: [f64; 4],
    ) -> Result<()> {
        if self.fitted.as_ref().is_none_or(|(place, _)| *place != (surface, scene)) {
            self.fitted = Some(((surface, scene), self.fit(gl, surface, scene)?));
        }
        if let Some((_, Some((texture, area)))) = &self.fitted {
            let uniforms = Uniforms::default()
                .with("corner", area.min.map(|at| at as f32))
                .with("opacity", [1.0])
                .with_texture("overlay", texture.binding());
            program.feed(gl, &LookValues::new(), &uniforms);
            gl.covering(|| gl.fill(program, [*area]));
        }
        Ok(())
    }

    /// It keeps its shape, and is as large as fits in the middle of the scene.
    fn fit(&self, gl: &Scope, surface: Size, scene: [f64; 4]) -> Result<Option<(Texture, Rect)>> {
        let (size, on_surface): (Size, _) =
            (self.picture.dimensions().into(), |i: usize| f64::from(surface[i % 2]));
        let inner =
            placement(Fit::Contain, size, [2, 3].map(|i| (scene[i] * on_surface(i)).ceil() as u32));
        let length = [0, 1].map(|i| scene[i + 2] * inner[i + 2] * on_surface(i));
        let start = [0, 1].map(|i| (on_surface(i) - length[i]) / 2.0);
        let corner = |at: [f64; 2]| at.map(|it| it.round() as i32);
        let whole = Rect { min: corner(start), max: corner([0, 1].map(|i| start[i] + length[i])) };
        let Some(shown) = whole.within(Rect::of(surface)) else { return Ok(None) };
        let [width, height] = [0, 1].map(|i| shown.max[i].abs_diff(shown.min[i]));
        let [(x, across), (y, down)] = [0, 1].map(|i| {
            let seen = f64::from(size[i]) * (on_surface(i) / length[i]).min(1.0);
            ((f64::from(size[i]) - seen) / 2.0, seen)
        });
        // This filter does not overshoot, which premultiplied colours must not.
        let options = ResizeOptions::new().resize_alg(ResizeAlg::Convolution(FilterType::Bilinear));
        let mut fitted = Image::new(width, height, PixelType::U8x4);
        let source = ImageRef::new(size[0], size[1], &self.picture, PixelType::U8x4)?;
        Resizer::new().resize(
            &source,
            &mut fitted,
            &options.use_alpha(false).crop(x, y, across, down),
        )?;
        flip_rows(fitted.buffer_mut(), [width, height]);

        // Only what is not clear costs anything to draw.
        let mut fitted = RgbaImage::from_raw(width, height, fitted.into_vec()).unwrap_or_default();
        let inked = fitted
            .enumerate_pixels()
            .filter(|(.., pixel)| pixel[3] > 0)
            .map(|(x, y, _)| [x, y, x + 1, y + 1]);
        let bounds =
            inked.reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])]);
        let Some([left, bottom, right, top]) = bounds else { return Ok(None) };
        let ink =
            image::imageops::crop(&mut fitted, left, bottom, right - left, top - bottom).to_image();
        let area = Rect::of(ink.dimensions().into())
            .moved([left as i32, bottom as i32])
            .moved(shown.flipped(surface[1]).min);
        Ok(Some((Texture::new(gl, ink.dimensions().into(), Format::RGBA8, Some(&ink))?, area)))
    }
}
