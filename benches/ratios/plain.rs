//! The usual ripple pipeline, which shades every cell and every pixel on every frame.
//! It shares no code with oilwave.

use oilwave::glow::{self, HasContext};

const VERTEX: &str = include_str!("plain.vert");
const FRAGMENT: &str = include_str!("plain.frag");

/// A texture with its framebuffer.
#[derive(Clone, Copy)]
pub struct Canvas {
    pub texture: glow::Texture,
    pub framebuffer: glow::Framebuffer,
    pub size: [u32; 2],
}

impl Canvas {
    pub unsafe fn new(gl: &glow::Context, size: [u32; 2], format: u32, rgba: &[u8]) -> Self {
        unsafe {
            let (texture, framebuffer) =
                (gl.create_texture().unwrap(), gl.create_framebuffer().unwrap());
            gl.bind_texture(glow::TEXTURE_2D, Some(texture));
            let pixels: Vec<u8> =
                rgba.iter().cycle().take((size[0] * size[1] * 4) as usize).copied().collect();
            let ([width, height], pixels) =
                (size.map(|side| side as i32), glow::PixelUnpackData::Slice(Some(&pixels)));
            gl.tex_image_2d(
                glow::TEXTURE_2D,
                0,
                format as i32,
                width,
                height,
                0,
                glow::RGBA,
                glow::UNSIGNED_BYTE,
                pixels,
            );
            gl.tex_parameter_i32(glow::TEXTURE_2D, glow::TEXTURE_MIN_FILTER, glow::LINEAR as i32);
            for wrap in [glow::TEXTURE_WRAP_S, glow::TEXTURE_WRAP_T] {
                gl.tex_parameter_i32(glow::TEXTURE_2D, wrap, glow::CLAMP_TO_EDGE as i32);
            }
            gl.bind_framebuffer(glow::FRAMEBUFFER, Some(framebuffer));
            gl.framebuffer_texture_2d(
                glow::FRAMEBUFFER,
                glow::COLOR_ATTACHMENT0,
                glow::TEXTURE_2D,
                Some(texture),
                0,
            );
            Self { texture, framebuffer, size }
        }
    }

    /// All zero, and read texel by texel.
    pub unsafe fn unfiltered(gl: &glow::Context, size: [u32; 2], format: u32) -> Self {
        let canvas = unsafe { Self::new(gl, size, format, &[0]) };
        for filter in [glow::TEXTURE_MIN_FILTER, glow::TEXTURE_MAG_FILTER] {
            unsafe { gl.tex_parameter_i32(glow::TEXTURE_2D, filter, glow::NEAREST as i32) };
        }
        canvas
    }

    /// Makes `program` draw here, from two textures on the first two units.
    pub fn begin(self, gl: &glow::Context, program: glow::Program, first: Self, second: Self) {
        unsafe {
            gl.use_program(Some(program));
            gl.active_texture(glow::TEXTURE1);
            gl.bind_texture(glow::TEXTURE_2D, Some(second.texture));
            gl.active_texture(glow::TEXTURE0);
            gl.bind_texture(glow::TEXTURE_2D, Some(first.texture));
            gl.bind_framebuffer(glow::FRAMEBUFFER, Some(self.framebuffer));
            gl.viewport(0, 0, self.size[0] as i32, self.size[1] as i32);
        }
    }
}

/// The branch `pass` of `fragment`, for the cells of `grid`. It is left in use.
pub unsafe fn program(
    gl: &glow::Context,
    fragment: &str,
    pass: &str,
    grid: [u32; 2],
) -> glow::Program {
    unsafe {
        let program = gl.create_program().unwrap();
        for (kind, text) in [(glow::VERTEX_SHADER, VERTEX), (glow::FRAGMENT_SHADER, fragment)] {
            let shader = gl.create_shader(kind).unwrap();
            gl.shader_source(shader, &text.replacen('\n', &format!("\n#define {pass}\n"), 1));
            gl.compile_shader(shader);
            gl.attach_shader(program, shader);
        }
        gl.link_program(program);
        assert!(gl.get_program_link_status(program), "{}", gl.get_program_info_log(program));
        gl.use_program(Some(program));
        let [x, y] = grid.map(|cells| 1.0 / cells as f32);
        gl.uniform_2_f32(gl.get_uniform_location(program, "cell").as_ref(), x, y);
        program
    }
}

pub struct Plain<'a> {
    gl: &'a glow::Context,
    field: [Canvas; 2],
    /// Spread, click, show, the mesh of caustics, and show with its light.
    programs: [glow::Program; 5],
    /// The half-size target for caustics, and the number of the mesh's indices.
    caustics: Option<(Canvas, i32)>,
    quad: Option<glow::UniformLocation>,
}

impl<'a> Plain<'a> {
    /// The context must stay current for as long as this lives.
    pub unsafe fn new(gl: &'a glow::Context, grid: [u32; 2]) -> Self {
        unsafe {
            gl.bind_vertex_array(gl.create_vertex_array().ok());
            let programs = ["SPREAD", "CLICK", "SHOW", "MESH", "LIT"].map(|pass| {
                let program = program(gl, FRAGMENT, pass, grid);
                gl.uniform_1_i32(gl.get_uniform_location(program, "scene").as_ref(), 1);
                gl.uniform_1_i32(gl.get_uniform_location(program, "light").as_ref(), 2);
                program
            });
            let field = [(); 2].map(|()| Canvas::new(gl, grid, glow::RG32F, &[0]));
            Self {
                gl,
                field,
                programs,
                caustics: None,
                quad: gl.get_uniform_location(programs[1], "quad"),
            }
        }
    }

    /// Adds the usual caustics: a mesh of one quad a cell, into a target of half of `size`.
    pub fn add_caustics(&mut self, size: [u32; 2]) {
        let (gl, [columns, rows]) = (self.gl, self.field[0].size);
        let quads = (0..rows).flat_map(|y| (0..columns).map(move |x| y * (columns + 1) + x));
        let indices: Vec<_> = quads
            .flat_map(|at| [0, 1, columns + 1, columns + 1, 1, columns + 2].map(|it| at + it))
            .collect();
        unsafe {
            gl.bind_buffer(glow::ELEMENT_ARRAY_BUFFER, gl.create_buffer().ok());
            gl.buffer_data_u8_slice(
                glow::ELEMENT_ARRAY_BUFFER,
                bytemuck::cast_slice(&indices),
                glow::STATIC_DRAW,
            );
            self.caustics = Some((
                Canvas::new(gl, size.map(|side| side / 2), glow::R32F, &[0]),
                indices.len() as i32,
            ));
        }
    }

    fn begin(&self, pass: usize, scene: Canvas, target: Canvas) {
        target.begin(self.gl, self.programs[pass], self.field[0], scene);
    }

    fn fill(&self, pass: usize, scene: Canvas, target: Canvas) {
        self.begin(pass, scene, target);
        unsafe { self.gl.draw_arrays(glow::TRIANGLES, 0, 3) }
    }

    pub fn frame(&mut self, scene: Canvas, target: Canvas, drops: &[[f32; 2]]) {
        self.fill(0, scene, self.field[1]);
        self.begin(1, scene, self.field[1]);
        let (gl, [width, height]) = (self.gl, target.size.map(|side| side as f32));
        unsafe {
            gl.enable(glow::BLEND);
            gl.blend_func(glow::ONE, glow::ONE);
            for &[x, y] in drops {
                gl.uniform_4_f32(
                    self.quad.as_ref(),
                    x,
                    1.0 - y,
                    0.006667 * height / width,
                    0.006667,
                );
                gl.draw_arrays(glow::TRIANGLE_STRIP, 0, 4);
            }
            gl.disable(glow::BLEND);
        }
        self.field.swap(0, 1);
        let Some((light, indices)) = self.caustics else { return self.fill(2, scene, target) };
        self.begin(3, scene, light);
        unsafe {
            gl.clear(glow::COLOR_BUFFER_BIT);
            gl.enable(glow::BLEND);
            gl.draw_elements(glow::TRIANGLES, indices, glow::UNSIGNED_INT, 0);
            gl.disable(glow::BLEND);
            gl.active_texture(glow::TEXTURE2);
            gl.bind_texture(glow::TEXTURE_2D, Some(light.texture));
        }
        self.fill(4, scene, target);
    }
}
