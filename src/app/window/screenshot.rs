//! Screenshots, which hold the water alone.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use oilwave::Detail;
use oilwave::internal::{Format, RenderTexture, Size};

use crate::app::init::write_new;
use crate::app::render::encode_picture;
use crate::app::scene::flip_rows;
use crate::app::water_manager::WaterManager;

/// Saves the present frame in the current folder, under a name that is not taken.
pub fn save(water: &mut WaterManager, size: Size) -> Result<PathBuf> {
    let gl = water.gl.clone();
    let target = RenderTexture::new(&gl.enter(), size, Format::RGBA8)?;
    water.backdrop.finish(&gl.enter(), size)?;
    // The next frame goes back to the window's own.
    water.set_detail(Detail::High)?;
    water.draw(target.as_target(), None)?;
    let mut pixels = vec![0; target.texture.bytes()];
    target.texture.read(&gl.enter(), &mut pixels);
    flip_rows(&mut pixels, size);
    let file = encode_picture(&pixels, size, image::ImageFormat::Png, false)?;
    let mut number = 0;
    loop {
        number += 1;
        let name = format!("oilwave-{number:04}.png");
        if write_new(Path::new(&name), &file)
            .with_context(|| format!("cannot write the screenshot {name}"))?
        {
            return Ok(std::path::absolute(name)?);
        }
    }
}
