//! The shortest host: one drop on a texture of its own, saved as `ripples.png`.

use oilwave::glow::{self, HasContext};
use oilwave::{Headless, OilWavePostProcessing, Source, Target};

const SIDE: u32 = 512;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // Stands for the context, the texture and the framebuffer that a renderer already has.
    let context = Headless::new()?;
    let gl = context.glow();
    let mut picture = image::RgbaImage::from_fn(SIDE, SIDE, |x, y| {
        if (x / 32 + y / 32) % 2 == 0 { [20, 90, 140, 255] } else { [90, 190, 210, 255] }.into()
    });
    let (side, framebuffer) = (SIDE as i32, unsafe { gl.create_framebuffer() }?);
    let [scene, rippled] = [(); 2].map(|()| unsafe {
        let (texture, pixels) =
            (gl.create_texture().ok(), glow::PixelUnpackData::Slice(Some(&picture)));
        gl.bind_texture(glow::TEXTURE_2D, texture);
        gl.tex_image_2d(
            glow::TEXTURE_2D,
            0,
            glow::RGBA8 as i32,
            side,
            side,
            0,
            glow::RGBA,
            glow::UNSIGNED_BYTE,
            pixels,
        );
        texture
    });
    unsafe {
        gl.bind_framebuffer(glow::FRAMEBUFFER, Some(framebuffer));
        gl.framebuffer_texture_2d(
            glow::FRAMEBUFFER,
            glow::COLOR_ATTACHMENT0,
            glow::TEXTURE_2D,
            rippled,
            0,
        );
    }

    // SAFETY: the context is current, and is dropped after the water.
    let mut water = unsafe { OilWavePostProcessing::new(gl.clone()) }?;
    water.input().push_drop([0.5, 0.5]);
    for _ in 0..90 {
        water.frame(
            Source::new(scene.ok_or("no texture")?),
            Target::new(Some(framebuffer), [SIDE; 2]),
            1.0 / 60.0,
        )?;
    }

    unsafe {
        gl.read_pixels(
            0,
            0,
            side,
            side,
            glow::RGBA,
            glow::UNSIGNED_BYTE,
            glow::PixelPackData::Slice(Some(&mut picture)),
        )
    };
    Ok(image::imageops::flip_vertical(&picture).save("ripples.png")?)
}
