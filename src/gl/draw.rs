//! Drawing and blitting.

use std::time::Instant;

use glow::HasContext;

use super::owned::Vertices;
use super::program::Program;
use super::state::Scope;
use super::texture::RenderTexture;
use super::uniforms::Uniforms;
use crate::error::Error;
use crate::rect::Rect;
use crate::settings::LookValues;

/// Drivers shade square blocks of so many pixels, and would shade one twice if two areas shared it.
pub const BLOCK: u32 = 4;

/// A `vec4` at location 0 and a `vec3` at location 1.
type Instance = [f32; 7];

impl Scope {
    /// Runs `program` on every pixel of `areas`, in one draw.
    pub fn fill(&self, program: &Program, areas: impl IntoIterator<Item = Rect>) {
        let (areas, viewport): (Vec<_>, _) = (areas.into_iter().collect(), self.viewport.get());
        let as_fractions = |Rect { min, max }: &Rect| {
            let side = |i: usize| (viewport.max[i] - viewport.min[i]) as f32;
            let [x, y] = [0, 1].map(|i| (min[i] - viewport.min[i]) as f32 / side(i));
            let [width, height] = [0, 1].map(|i| (max[i] - min[i]) as f32 / side(i));
            [x, y, width, height, 0.0, 0.0, 0.0]
        };
        match areas[..] {
            [] => {}
            // One clipped triangle, where a quad would shade its diagonal twice.
            [area] => self.draw(program, area, 3, &[[0.0, 0.0, 2.0, 2.0, 0.0, 0.0, 0.0]]),
            _ => self.draw(program, viewport, 4, &Vec::from_iter(areas.iter().map(as_fractions))),
        }
    }

    /// Runs `program`, which has no parameters, on all of `target`.
    pub fn cover(&self, program: &Program, uniforms: &Uniforms, target: &RenderTexture) {
        target.bind_target(self);
        self.fill(program.feed(self, &LookValues::new(), uniforms), [target.area()]);
    }

    /// Draws a quad for each of `instances`.
    pub fn draw_quads(&self, program: &Program, instances: &[Instance]) {
        self.draw(program, self.viewport.get(), 4, instances);
    }

    /// Tells the vertex array how instances are laid out, which it keeps.
    pub(super) fn lay_out_instances(&self) {
        let (api, stride) = (self.gl.api(), size_of::<Instance>() as i32);
        // SAFETY: the context is current, and both attributes lie within an instance.
        unsafe {
            api.bind_buffer(glow::ARRAY_BUFFER, Some(self.gl.0.areas.buffer.id));
            for (location, floats, offset) in [(0, 4, 0), (1, 3, 16)] {
                api.enable_vertex_attrib_array(location);
                api.vertex_attrib_pointer_f32(location, floats, glow::FLOAT, false, stride, offset);
                api.vertex_attrib_divisor(location, 1);
            }
        }
    }

    fn draw(&self, program: &Program, within: Rect, corners: i32, instances: &[Instance]) {
        program.activate(self);
        self.scissor(within);
        let (api, bytes) = (self.gl.api(), bytemuck::cast_slice(instances));
        // SAFETY: the context is current, and the buffer holds each instance drawn.
        unsafe {
            api.bind_buffer(glow::ARRAY_BUFFER, Some(self.gl.0.areas.buffer.id));
            api.buffer_data_u8_slice(glow::ARRAY_BUFFER, bytes, glow::STREAM_DRAW);
            self.profiled(&program.name, || {
                api.draw_arrays_instanced(glow::TRIANGLE_STRIP, 0, corners, instances.len() as i32)
            });
        }
    }

    /// Makes what `draw` draws add to the target.
    pub fn adding(&self, draw: impl FnOnce()) {
        // SAFETY: the context is current.
        unsafe { self.gl.api().enable_draw_buffer(glow::BLEND, 0) };
        draw();
        // SAFETY: as above.
        unsafe { self.gl.api().disable_draw_buffer(glow::BLEND, 0) };
    }

    /// Makes what `draw` draws cover the target by its premultiplied alpha.
    pub fn covering(&self, draw: impl FnOnce()) {
        // SAFETY: the context is current.
        let keep = |share| unsafe { self.gl.api().blend_func(glow::ONE, share) };
        keep(glow::ONE_MINUS_SRC_ALPHA);
        self.adding(draw);
        keep(glow::ONE);
    }

    /// Sends what has been drawn to the GPU as a job of its own.
    pub fn flush(&self) {
        // SAFETY: the context is current.
        unsafe { self.gl.api().flush() }
    }

    /// The seconds that `draw` takes, which waits for the GPU twice. Timer queries would not wait,
    /// but on llvmpipe they time only the last tile.
    pub fn time(&self, draw: impl FnOnce()) -> f64 {
        self.gl.finish();
        let start = Instant::now();
        draw();
        self.gl.finish();
        start.elapsed().as_secs_f64()
    }

    /// Stretches all of `from` over `area` of `to`.
    pub fn stretch(&self, from: &RenderTexture, to: &RenderTexture, area: Rect) {
        self.stretch_part(from, from.area(), to, area);
    }

    /// Stretches `part` of `from` over `area` of `to`.
    pub fn stretch_part(&self, from: &RenderTexture, part: Rect, to: &RenderTexture, area: Rect) {
        self.blit_between((from, part), (to, area), glow::LINEAR);
    }

    /// Like [`Self::stretch`], over all of `to` and with no filtering.
    pub fn enlarge(&self, from: &RenderTexture, to: &RenderTexture) {
        self.blit_between((from, from.area()), (to, to.area()), glow::NEAREST);
    }

    fn blit_between(
        &self,
        (from, part): (&RenderTexture, Rect),
        (to, area): (&RenderTexture, Rect),
        filter: u32,
    ) {
        to.bind_target(self);
        // SAFETY: the context is current.
        unsafe { self.gl.api().bind_framebuffer(glow::READ_FRAMEBUFFER, Some(from.framebuffer.id)) }
        self.blit(part, area, filter);
    }

    pub(super) fn blit(&self, from: Rect, to: Rect, filter: u32) {
        let api = self.gl.api();
        let ([from_x, from_y], [from_end_x, from_end_y]) = (from.min, from.max);
        let ([x, y], [end_x, end_y]) = (to.min, to.max);
        // SAFETY: the context is current.
        unsafe {
            // Drivers keep their plain memory copy for blits that are not clipped.
            api.disable(glow::SCISSOR_TEST);
            let colors = glow::COLOR_BUFFER_BIT;
            self.profiled("blits", || {
                api.blit_framebuffer(
                    from_x, from_y, from_end_x, from_end_y, x, y, end_x, end_y, colors, filter,
                )
            });
            api.enable(glow::SCISSOR_TEST);
        }
    }
}

/// Triangles whose corners are only indices, which the vertex shader reads as `gl_VertexID`.
pub struct Mesh {
    vertices: Vertices,
    indices: usize,
}

impl Mesh {
    pub fn new(gl: &Scope) -> Result<Self, Error> {
        Ok(Self { vertices: Vertices::new(gl.gl.api())?, indices: 0 })
    }

    pub fn set_indices(&mut self, gl: &Scope, indices: &[u32]) {
        self.indices = indices.len();
        // SAFETY: the context is current.
        self.while_bound(gl, |api| unsafe {
            api.bind_buffer(glow::ELEMENT_ARRAY_BUFFER, Some(self.vertices.buffer.id));
            api.buffer_data_u8_slice(
                glow::ELEMENT_ARRAY_BUFFER,
                bytemuck::cast_slice(indices),
                glow::STATIC_DRAW,
            );
        });
    }

    /// Adds what `program` makes of the triangles to the target.
    pub fn add(&self, gl: &Scope, program: &Program) {
        program.activate(gl);
        // SAFETY: the context is current, the buffer holds every index, and no attribute is read.
        let draw = |api: &glow::Context| unsafe {
            api.draw_elements(glow::TRIANGLES, self.indices as i32, glow::UNSIGNED_INT, 0);
        };
        gl.adding(|| gl.profiled(&program.name, || self.while_bound(gl, draw)));
    }

    /// Draws `count` quads in place of its triangles. The vertex shader tells them by `gl_InstanceID`.
    pub fn draw_quads(&self, gl: &Scope, program: &Program, count: u32) {
        program.activate(gl);
        // SAFETY: the context is current, and no attribute is read.
        let draw = |api: &glow::Context| unsafe {
            api.draw_arrays_instanced(glow::TRIANGLE_STRIP, 0, 4, count as i32);
        };
        gl.profiled(&program.name, || self.while_bound(gl, draw));
    }

    fn while_bound(&self, gl: &Scope, work: impl FnOnce(&glow::Context)) {
        let api = gl.gl.api();
        // SAFETY: the context is current.
        unsafe {
            api.bind_vertex_array(Some(self.vertices.array.id));
            work(api);
            api.bind_vertex_array(Some(gl.gl.0.areas.array.id));
        }
    }
}
