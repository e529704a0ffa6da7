//! A context's functions, and the few objects that every draw needs.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;

use glow::HasContext;

use super::owned::{Owned, Vertices};
use crate::error::Error;

/// A current context. Drawing goes through the `Scope` that [`Gl::enter`] gives.
#[derive(Clone)]
pub struct Gl(pub(super) Rc<Shared>);

pub(super) struct Shared {
    api: Arc<glow::Context>,
    texture_limit: u32,
    pub restores_state: Cell<bool>,
    /// The rectangles of a fill, or the stamps of a step.
    pub areas: Vertices,
    /// Filters the host's texture without changing its parameters.
    pub host_sampler: Owned<glow::Sampler>,
    /// Holds the host's texture for the length of a blit.
    pub host_reader: Owned<glow::Framebuffer>,
}

impl Gl {
    /// # Safety
    /// The context of `api` must be current on this thread whenever the result, or anything made
    /// with it, is used or dropped.
    pub unsafe fn new(api: Arc<glow::Context>) -> Result<Self, Error> {
        let glow::Version { major, minor, is_embedded, .. } = *api.version();
        if is_embedded || (major, minor) < (3, 3) {
            let kind = if is_embedded { "OpenGL ES" } else { "OpenGL" };
            return Err(Error::Context(format!("this driver gives {kind} {major}.{minor}")));
        }
        let areas = Vertices::new(&api)?;
        let host_sampler =
            Owned::new(&api, HasContext::create_sampler, HasContext::delete_sampler)?;
        let host_reader =
            Owned::new(&api, HasContext::create_framebuffer, HasContext::delete_framebuffer)?;
        // SAFETY: the caller promises a current context.
        let texture_limit = unsafe {
            for (name, value) in sampling(glow::LINEAR) {
                api.sampler_parameter_i32(host_sampler.id, name, value as i32);
            }
            api.get_parameter_i32(glow::MAX_TEXTURE_SIZE) as u32
        };
        let gl = Self(Rc::new(Shared {
            api,
            texture_limit,
            restores_state: true.into(),
            areas,
            host_sampler,
            host_reader,
        }));
        gl.enter().lay_out_instances();
        Ok(gl)
    }

    /// Whether a `Scope` reads the state and gives it back, which makes a threaded driver wait.
    pub fn set_restores_state(&self, restores: bool) {
        self.0.restores_state.set(restores);
    }

    /// The longest side that a texture can have.
    pub fn texture_limit(&self) -> u32 {
        self.0.texture_limit
    }

    pub fn api(&self) -> &Arc<glow::Context> {
        &self.0.api
    }

    /// The driver's name for the GPU.
    pub fn renderer(&self) -> String {
        // SAFETY: the context is current.
        unsafe { self.api().get_parameter_string(glow::RENDERER) }
    }

    /// How many textures, framebuffers, buffers and programs there are.
    pub fn count_objects(&self) -> usize {
        let (api, names) = (self.api(), (1..200_000).filter_map(std::num::NonZeroU32::new));
        // SAFETY: the context is current, and any name may be asked about.
        let kinds = names.flat_map(|name| unsafe {
            [
                api.is_texture(glow::NativeTexture(name)),
                api.is_framebuffer(glow::NativeFramebuffer(name)),
                api.is_buffer(glow::NativeBuffer(name)),
                api.is_program(glow::NativeProgram(name)),
            ]
        });
        kinds.filter(|&exists| exists).count()
    }

    /// Waits until everything has been drawn.
    pub fn finish(&self) {
        // SAFETY: the context is current.
        unsafe { self.api().finish() }
    }

    /// Fails if the context is lost or out of memory, after which it draws nothing reliable.
    pub fn check_health(&self) -> Result<(), Error> {
        // SAFETY: the context is current.
        match unsafe { self.api().get_error() } {
            glow::CONTEXT_LOST => Err(Error::Lost("the GPU was reset".to_owned())),
            glow::OUT_OF_MEMORY => {
                Err(Error::Lost("the graphics driver ran out of memory".to_owned()))
            }
            _ => Ok(()),
        }
    }
}

/// The parameters of a texture or a sampler that is clamped at its border.
pub(super) fn sampling(filter: u32) -> [(u32, u32); 4] {
    [
        (glow::TEXTURE_MIN_FILTER, filter),
        (glow::TEXTURE_MAG_FILTER, filter),
        (glow::TEXTURE_WRAP_S, glow::CLAMP_TO_EDGE),
        (glow::TEXTURE_WRAP_T, glow::CLAMP_TO_EDGE),
    ]
}
