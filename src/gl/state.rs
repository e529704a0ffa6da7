//! Borrowing the context from the host: known state while we draw, the host's state afterwards.

use std::cell::{Cell, RefCell};

use glow::HasContext;

use super::api::Gl;
use crate::rect::Rect;

/// Everything in GL 3.3 that, switched on, could change what a triangle or a blit writes.
const SWITCHES: [u32; 22] = [
    glow::SCISSOR_TEST,
    glow::DEPTH_TEST,
    glow::STENCIL_TEST,
    glow::CULL_FACE,
    glow::FRAMEBUFFER_SRGB,
    glow::DITHER,
    glow::COLOR_LOGIC_OP,
    glow::RASTERIZER_DISCARD,
    glow::POLYGON_SMOOTH,
    glow::SAMPLE_ALPHA_TO_COVERAGE,
    glow::SAMPLE_ALPHA_TO_ONE,
    glow::SAMPLE_COVERAGE,
    glow::SAMPLE_MASK,
    glow::PRIMITIVE_RESTART,
    glow::CLIP_DISTANCE0,
    glow::CLIP_DISTANCE1,
    glow::CLIP_DISTANCE2,
    glow::CLIP_DISTANCE3,
    glow::CLIP_DISTANCE4,
    glow::CLIP_DISTANCE5,
    glow::CLIP_DISTANCE6,
    glow::CLIP_DISTANCE7,
];

/// Pixel-store settings, with the values under which rows are tightly packed.
const PIXEL_STORE: [(u32, i32); 10] = [
    (glow::PACK_ALIGNMENT, 1),
    (glow::PACK_ROW_LENGTH, 0),
    (glow::PACK_SKIP_ROWS, 0),
    (glow::PACK_SKIP_PIXELS, 0),
    (glow::PACK_SWAP_BYTES, 0),
    (glow::UNPACK_ALIGNMENT, 1),
    (glow::UNPACK_ROW_LENGTH, 0),
    (glow::UNPACK_SKIP_ROWS, 0),
    (glow::UNPACK_SKIP_PIXELS, 0),
    (glow::UNPACK_SWAP_BYTES, 0),
];

const BUFFERS: [(u32, u32); 3] = [
    (glow::ARRAY_BUFFER, glow::ARRAY_BUFFER_BINDING),
    (glow::PIXEL_PACK_BUFFER, glow::PIXEL_PACK_BUFFER_BINDING),
    (glow::PIXEL_UNPACK_BUFFER, glow::PIXEL_UNPACK_BUFFER_BINDING),
];

const BLEND: [u32; 6] = [
    glow::BLEND_SRC_RGB,
    glow::BLEND_DST_RGB,
    glow::BLEND_SRC_ALPHA,
    glow::BLEND_DST_ALPHA,
    glow::BLEND_EQUATION_RGB,
    glow::BLEND_EQUATION_ALPHA,
];

/// All the state that we change, but for the texture units.
struct State {
    switches: [bool; SWITCHES.len()],
    pixel_store: [i32; PIXEL_STORE.len()],
    buffers: [Option<glow::Buffer>; BUFFERS.len()],
    active_unit: u32,
    is_blending: bool,
    blend: [u32; BLEND.len()],
    color_mask: [bool; 4],
    polygon_mode: u32,
    front_face: u32,
    /// Only read: glow cannot set it.
    clamps_reads: bool,
    viewport: [i32; 4],
    scissor: [i32; 4],
    program: Option<glow::Program>,
    vertex_array: Option<glow::VertexArray>,
    draw_framebuffer: Option<glow::Framebuffer>,
    read_framebuffer: Option<glow::Framebuffer>,
}

impl State {
    fn ours(gl: &Gl) -> Self {
        Self {
            switches: SWITCHES.map(|switch| switch == glow::SCISSOR_TEST),
            pixel_store: PIXEL_STORE.map(|(_, tight)| tight),
            buffers: Default::default(),
            active_unit: glow::TEXTURE0,
            is_blending: false,
            blend: [glow::ONE, glow::ONE, glow::ONE, glow::ONE, glow::FUNC_ADD, glow::FUNC_ADD],
            color_mask: [true; 4],
            polygon_mode: glow::FILL,
            front_face: glow::CCW,
            clamps_reads: false,
            viewport: [0; 4],
            scissor: [0; 4],
            program: None,
            vertex_array: Some(gl.0.areas.array.id),
            draw_framebuffer: None,
            read_framebuffer: None,
        }
    }

    /// What a host is left with if its own is not kept.
    fn plain(gl: &Gl) -> Self {
        Self { switches: [false; SWITCHES.len()], vertex_array: None, ..Self::ours(gl) }
    }

    fn read(gl: &Gl) -> Self {
        let api = gl.api();
        // SAFETY: the context is current, and no query here returns more than four values.
        unsafe {
            let integers = |name| {
                let mut values = [0; 4];
                api.get_parameter_i32_slice(name, &mut values);
                values
            };
            Self {
                switches: SWITCHES.map(|switch| api.is_enabled(switch)),
                pixel_store: PIXEL_STORE.map(|(name, _)| integers(name)[0]),
                buffers: BUFFERS.map(|(_, binding)| api.get_parameter_buffer(binding)),
                active_unit: integers(glow::ACTIVE_TEXTURE)[0] as u32,
                is_blending: api.is_enabled(glow::BLEND),
                blend: BLEND.map(|name| integers(name)[0] as u32),
                color_mask: integers(glow::COLOR_WRITEMASK).map(|value| value != 0),
                polygon_mode: integers(glow::POLYGON_MODE)[0] as u32,
                clamps_reads: integers(glow::CLAMP_READ_COLOR)[0] == i32::from(glow::TRUE),
                front_face: integers(glow::FRONT_FACE)[0] as u32,
                viewport: integers(glow::VIEWPORT),
                scissor: integers(glow::SCISSOR_BOX),
                program: api.get_parameter_program(glow::CURRENT_PROGRAM),
                vertex_array: api.get_parameter_vertex_array(glow::VERTEX_ARRAY_BINDING),
                draw_framebuffer: api.get_parameter_framebuffer(glow::DRAW_FRAMEBUFFER_BINDING),
                read_framebuffer: api.get_parameter_framebuffer(glow::READ_FRAMEBUFFER_BINDING),
            }
        }
    }

    fn apply(&self, gl: &Gl) {
        let api = gl.api();
        // SAFETY: the context is current, and every value is ours or was read from it.
        unsafe {
            for (switch, is_on) in SWITCHES.into_iter().zip(self.switches) {
                if is_on { api.enable(switch) } else { api.disable(switch) }
            }
            for ((name, _), value) in PIXEL_STORE.into_iter().zip(self.pixel_store) {
                api.pixel_store_i32(name, value);
            }
            for ((slot, _), buffer) in BUFFERS.into_iter().zip(self.buffers) {
                api.bind_buffer(slot, buffer);
            }
            api.active_texture(self.active_unit);
            // We draw to buffer 0 only; the host's other draw buffers keep their own settings.
            if self.is_blending {
                api.enable_draw_buffer(glow::BLEND, 0);
            } else {
                api.disable_draw_buffer(glow::BLEND, 0);
            }
            let [red, green, blue, alpha] = self.color_mask;
            api.color_mask_draw_buffer(0, red, green, blue, alpha);
            let [src_rgb, dst_rgb, src_alpha, dst_alpha, rgb, alpha] = self.blend;
            api.blend_func_separate(src_rgb, dst_rgb, src_alpha, dst_alpha);
            api.blend_equation_separate(rgb, alpha);
            api.polygon_mode(glow::FRONT_AND_BACK, self.polygon_mode);
            api.front_face(self.front_face);
            let [x, y, width, height] = self.viewport;
            api.viewport(x, y, width, height);
            let [x, y, width, height] = self.scissor;
            api.scissor(x, y, width, height);
            // A program that the host deleted while it was in use is gone by now.
            api.use_program(self.program.filter(|&program| api.is_program(program)));
            api.bind_vertex_array(self.vertex_array);
            api.bind_framebuffer(glow::DRAW_FRAMEBUFFER, self.draw_framebuffer);
            api.bind_framebuffer(glow::READ_FRAMEBUFFER, self.read_framebuffer);
        }
    }
}

/// The context in a known state. Dropping it gives the host its state back.
pub struct Scope {
    pub(super) gl: Gl,
    host: State,
    /// What a draw covers.
    pub(super) viewport: Cell<Rect>,
    /// What the host had bound in each texture unit that has been used so far.
    host_units: RefCell<Vec<(Option<glow::Texture>, Option<glow::Sampler>)>>,
}

impl Gl {
    pub fn enter(&self) -> Scope {
        let host = if self.0.restores_state.get() { State::read(self) } else { State::plain(self) };
        State::ours(self).apply(self);
        Scope { gl: self.clone(), host, viewport: Cell::default(), host_units: RefCell::default() }
    }
}

impl Scope {
    pub fn texture_limit(&self) -> u32 {
        self.gl.texture_limit()
    }

    /// Whether `glReadPixels` would hold floats to between 0 and 1.
    pub(super) fn clamps_reads(&self) -> bool {
        self.host.clamps_reads
    }

    /// Binds `texture` to `unit`, and leaves that unit active.
    pub(super) fn bind_texture(
        &self,
        unit: u32,
        texture: Option<glow::Texture>,
        sampler: Option<glow::Sampler>,
    ) {
        let (api, mut saved) = (self.gl.api(), self.host_units.borrow_mut());
        // SAFETY: the context is current.
        unsafe {
            if !self.gl.0.restores_state.get() && saved.len() <= unit as usize {
                saved.resize(unit as usize + 1, (None, None));
            }
            for unsaved in saved.len() as u32..=unit {
                api.active_texture(glow::TEXTURE0 + unsaved);
                let texture = api.get_parameter_texture(glow::TEXTURE_BINDING_2D);
                saved.push((texture, api.get_parameter_sampler(glow::SAMPLER_BINDING)));
            }
            bind_unit(api, unit, texture, sampler);
        }
    }

    /// Binds `framebuffer` to `slot` with `texture` as its colour, and says if it is complete.
    pub(super) fn attach(
        &self,
        slot: u32,
        framebuffer: glow::Framebuffer,
        texture: Option<glow::Texture>,
    ) -> bool {
        let api = self.gl.api();
        // SAFETY: the context is current.
        unsafe {
            api.bind_framebuffer(slot, Some(framebuffer));
            api.framebuffer_texture_2d(slot, glow::COLOR_ATTACHMENT0, glow::TEXTURE_2D, texture, 0);
            texture.is_some() && api.check_framebuffer_status(slot) == glow::FRAMEBUFFER_COMPLETE
        }
    }

    /// Makes `area` of `framebuffer` the place where draws land.
    pub(super) fn bind_framebuffer(&self, framebuffer: Option<glow::Framebuffer>, area: Rect) {
        let (api, Rect { min, max }) = (self.gl.api(), area);
        // SAFETY: the context is current.
        unsafe {
            api.bind_framebuffer(glow::DRAW_FRAMEBUFFER, framebuffer);
            api.viewport(min[0], min[1], max[0] - min[0], max[1] - min[1]);
        }
        self.viewport.set(area);
        self.scissor(area);
    }

    pub(super) fn scissor(&self, Rect { min, max }: Rect) {
        // SAFETY: the context is current.
        unsafe { self.gl.api().scissor(min[0], min[1], max[0] - min[0], max[1] - min[1]) }
    }
}

unsafe fn bind_unit(
    api: &glow::Context,
    unit: u32,
    texture: Option<glow::Texture>,
    sampler: Option<glow::Sampler>,
) {
    // SAFETY: the caller's context is current.
    unsafe {
        api.active_texture(glow::TEXTURE0 + unit);
        api.bind_texture(glow::TEXTURE_2D, texture);
        api.bind_sampler(unit, sampler);
    }
}

impl Drop for Scope {
    fn drop(&mut self) {
        for (unit, (texture, sampler)) in (0..).zip(self.host_units.take()) {
            // SAFETY: the context is current, and the names were read from it.
            unsafe { bind_unit(self.gl.api(), unit, texture, sampler) }
        }
        self.host.apply(&self.gl);
    }
}
