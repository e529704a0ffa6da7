//! A ring of tumbling cubes, drawn to a texture. It knows nothing of the water, and sets its
//! depth test, program and vertex array only once.

use std::sync::Arc;

use oilwave::glow::{self, HasContext};

pub struct Renderer {
    gl: Arc<glow::Context>,
    color: glow::Texture,
    time_and_aspect: Option<glow::UniformLocation>,
    size: [u32; 2],
    time: f64,
}

impl Renderer {
    /// The context must stay current for as long as this lives.
    pub unsafe fn new(gl: Arc<glow::Context>) -> Result<Self, String> {
        unsafe {
            let program = gl.create_program()?;
            for (kind, text) in [
                (glow::VERTEX_SHADER, include_str!("cube.vert")),
                (glow::FRAGMENT_SHADER, include_str!("cube.frag")),
            ] {
                let shader = gl.create_shader(kind)?;
                gl.shader_source(shader, text);
                gl.compile_shader(shader);
                gl.attach_shader(program, shader);
            }
            gl.link_program(program);
            if !gl.get_program_link_status(program) {
                return Err(gl.get_program_info_log(program));
            }
            gl.use_program(Some(program));
            gl.bind_vertex_array(Some(gl.create_vertex_array()?));
            gl.enable(glow::DEPTH_TEST);
            gl.clear_color(0.04, 0.16, 0.24, 1.0);

            let (color, depth) = (gl.create_texture()?, gl.create_renderbuffer()?);
            gl.bind_texture(glow::TEXTURE_2D, Some(color));
            gl.bind_renderbuffer(glow::RENDERBUFFER, Some(depth));
            gl.bind_framebuffer(glow::FRAMEBUFFER, Some(gl.create_framebuffer()?));
            gl.framebuffer_texture_2d(
                glow::FRAMEBUFFER,
                glow::COLOR_ATTACHMENT0,
                glow::TEXTURE_2D,
                Some(color),
                0,
            );
            gl.framebuffer_renderbuffer(
                glow::FRAMEBUFFER,
                glow::DEPTH_ATTACHMENT,
                glow::RENDERBUFFER,
                Some(depth),
            );
            Ok(Self {
                time_and_aspect: gl.get_uniform_location(program, "time_and_aspect"),
                gl,
                color,
                size: [0; 2],
                time: 0.0,
            })
        }
    }

    pub fn draw(&mut self, size: [u32; 2], elapsed: f64) -> glow::Texture {
        let (gl, [width, height]) = (&self.gl, size.map(|side| side as i32));
        self.time += elapsed;
        unsafe {
            if std::mem::replace(&mut self.size, size) != size {
                let nothing = glow::PixelUnpackData::Slice(None);
                gl.tex_image_2d(
                    glow::TEXTURE_2D,
                    0,
                    glow::RGBA8 as i32,
                    width,
                    height,
                    0,
                    glow::RGBA,
                    glow::UNSIGNED_BYTE,
                    nothing,
                );
                gl.renderbuffer_storage(glow::RENDERBUFFER, glow::DEPTH_COMPONENT24, width, height);
                gl.viewport(0, 0, width, height);
            }
            gl.clear(glow::COLOR_BUFFER_BIT | glow::DEPTH_BUFFER_BIT);
            gl.uniform_2_f32(
                self.time_and_aspect.as_ref(),
                self.time as f32,
                width as f32 / height as f32,
            );
            gl.draw_arrays_instanced(glow::TRIANGLES, 0, 36, 9);
        }
        self.color
    }
}
