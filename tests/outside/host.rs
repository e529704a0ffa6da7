// scripts/test-install puts this after the README's snippet, in a crate of its own.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    use glow::{HasContext, PixelPackData, PixelUnpackData, RGBA, TEXTURE_2D, UNSIGNED_BYTE};
    let context = oilwave::Headless::new()?;
    let gl = context.glow();
    let grey = vec![128; 256 * 256 * 4];
    let mut rippled = grey.clone();
    unsafe {
        let [scene, target] = [gl.create_texture()?, gl.create_texture()?];
        for texture in [scene, target] {
            gl.bind_texture(TEXTURE_2D, Some(texture));
            let pixels = PixelUnpackData::Slice(Some(&grey));
            gl.tex_image_2d(TEXTURE_2D, 0, RGBA as i32, 256, 256, 0, RGBA, UNSIGNED_BYTE, pixels);
        }
        let framebuffer = Some(gl.create_framebuffer()?);
        gl.bind_framebuffer(glow::FRAMEBUFFER, framebuffer);
        gl.framebuffer_texture_2d(glow::FRAMEBUFFER, glow::COLOR_ATTACHMENT0, TEXTURE_2D, Some(target), 0);
        ripple(gl.clone(), scene, Target::new(framebuffer, [256, 256]))?;
        gl.read_pixels(0, 0, 256, 256, RGBA, UNSIGNED_BYTE, PixelPackData::Slice(Some(&mut rippled)));
    }
    let changed = rippled.iter().filter(|&&level| level != 128).count();
    assert!(changed > 1000 && rippled[0] == 128);
    println!("The README's snippet ripples another crate's texture");
    Ok(())
}
