//! Drawing and blitting.

use glow::HasContext;

use super::owned::Owned;
use super::program::Program;
use super::state::Scope;
use super::texture::RenderTexture;
use crate::error::Error;
use crate::rect::Rect;

impl Scope {
    /// Runs `program` on every pixel of `areas`.
    ///
    /// One clipped triangle for each area, where a quad would shade its diagonal twice.
    pub fn fill(&self, program: &Program, areas: impl IntoIterator<Item = Rect>) {
        program.activate(self);
        for area in areas {
            self.scissor(area);
            // SAFETY: the context is current, and the vertex array has nothing to read.
            unsafe { self.gl.api().draw_arrays(glow::TRIANGLES, 0, 3) }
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

    /// Stretches all of `from` over `area` of `to`.
    pub fn stretch(&self, from: &RenderTexture, to: &RenderTexture, area: Rect) {
        to.bind_target(self);
        // SAFETY: the context is current.
        unsafe { self.gl.api().bind_framebuffer(glow::READ_FRAMEBUFFER, Some(from.framebuffer.id)) }
        self.blit(Rect::of(from.size()), area, glow::LINEAR);
    }

    pub(super) fn blit(&self, from: Rect, to: Rect, filter: u32) {
        let api = self.gl.api();
        let ([from_x, from_y], [from_end_x, from_end_y]) = (from.min, from.max);
        let ([x, y], [end_x, end_y]) = (to.min, to.max);
        // SAFETY: the context is current.
        unsafe {
            // Drivers keep their plain memory copy for blits that are not clipped.
            api.disable(glow::SCISSOR_TEST);
            api.blit_framebuffer(
                from_x,
                from_y,
                from_end_x,
                from_end_y,
                x,
                y,
                end_x,
                end_y,
                glow::COLOR_BUFFER_BIT,
                filter,
            );
            api.enable(glow::SCISSOR_TEST);
        }
    }
}

/// Quads that each get a `vec4` at location 0 and a `vec3` at location 1.
pub struct Instances {
    array: Owned<glow::VertexArray>,
    buffer: Owned<glow::Buffer>,
}

impl Instances {
    pub fn new(gl: &Scope) -> Result<Self, Error> {
        let api = gl.gl.api();
        let array =
            Owned::new(api, HasContext::create_vertex_array, HasContext::delete_vertex_array)?;
        let buffer = Owned::new(api, HasContext::create_buffer, HasContext::delete_buffer)?;
        // SAFETY: the context is current, and both attributes lie within an instance's 28 bytes.
        unsafe {
            api.bind_vertex_array(Some(array.id));
            api.bind_buffer(glow::ARRAY_BUFFER, Some(buffer.id));
            for (location, floats, offset) in [(0, 4, 0), (1, 3, 16)] {
                api.enable_vertex_attrib_array(location);
                api.vertex_attrib_pointer_f32(location, floats, glow::FLOAT, false, 28, offset);
                api.vertex_attrib_divisor(location, 1);
            }
            api.bind_vertex_array(Some(gl.gl.0.no_vertices.id));
        }
        Ok(Self { array, buffer })
    }

    /// Adds what `program` makes of `instances` to the target, in one draw.
    pub fn add(&self, gl: &Scope, program: &Program, instances: &[[f32; 7]]) {
        program.activate(gl);
        let api = gl.gl.api();
        // SAFETY: the context is current, and the buffer holds every instance drawn.
        unsafe {
            api.bind_vertex_array(Some(self.array.id));
            api.bind_buffer(glow::ARRAY_BUFFER, Some(self.buffer.id));
            api.buffer_data_u8_slice(
                glow::ARRAY_BUFFER,
                bytemuck::cast_slice(instances),
                glow::STREAM_DRAW,
            );
            gl.adding(|| {
                api.draw_arrays_instanced(glow::TRIANGLE_STRIP, 0, 4, instances.len() as i32)
            });
            api.bind_vertex_array(Some(gl.gl.0.no_vertices.id));
        }
    }
}

/// Triangles whose corners are only indices, which the vertex shader reads as `gl_VertexID`.
pub struct Mesh {
    array: Owned<glow::VertexArray>,
    buffer: Owned<glow::Buffer>,
    indices: usize,
}

impl Mesh {
    pub fn new(gl: &Scope) -> Result<Self, Error> {
        let api = gl.gl.api();
        let array =
            Owned::new(api, HasContext::create_vertex_array, HasContext::delete_vertex_array)?;
        let buffer = Owned::new(api, HasContext::create_buffer, HasContext::delete_buffer)?;
        Ok(Self { array, buffer, indices: 0 })
    }

    pub fn set_indices(&mut self, gl: &Scope, indices: &[u32]) {
        self.indices = indices.len();
        // SAFETY: the context is current.
        self.while_bound(gl, |api| unsafe {
            api.bind_buffer(glow::ELEMENT_ARRAY_BUFFER, Some(self.buffer.id));
            api.buffer_data_u8_slice(
                glow::ELEMENT_ARRAY_BUFFER,
                bytemuck::cast_slice(indices),
                glow::STREAM_DRAW,
            );
        });
    }

    /// Adds what `program` makes of the triangles to the target.
    pub fn add(&self, gl: &Scope, program: &Program) {
        program.activate(gl);
        // SAFETY: the context is current, the buffer holds every index, and no attribute is read.
        let draw = |api: &glow::Context| unsafe {
            api.draw_elements(glow::TRIANGLES, self.indices as i32, glow::UNSIGNED_INT, 0)
        };
        gl.adding(|| self.while_bound(gl, draw));
    }

    fn while_bound(&self, gl: &Scope, work: impl FnOnce(&glow::Context)) {
        let api = gl.gl.api();
        // SAFETY: the context is current.
        unsafe {
            api.bind_vertex_array(Some(self.array.id));
            work(api);
            api.bind_vertex_array(Some(gl.gl.0.no_vertices.id));
        }
    }
}
