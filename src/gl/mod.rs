//! OpenGL behind safe types. All of the crate's `unsafe` calls are here.
//!
//! They rest on one promise, made to [`Gl::new`]: the context is current on this thread for as
//! long as the `Gl` and its objects live. None of them is `Send`.
#![allow(unsafe_code)]

#[cfg(feature = "app")]
mod context;
mod draw;
#[cfg(feature = "app")]
mod headless;
mod host;
mod program;
mod state;
mod texture;
#[cfg(feature = "app")]
mod window;

use std::rc::Rc;
use std::sync::Arc;

use glow::HasContext;

pub use draw::Instances;
#[cfg(feature = "app")]
pub use headless::Headless;
pub use host::{ColorSpace, RowOrder, Source, SourceFacts, Target};
pub use program::{Program, Uniform, Unit};
pub use state::Scope;
pub use texture::{Format, ReadBack, RenderTexture, Texture};
#[cfg(feature = "app")]
pub use window::GlWindow;

use crate::error::Error;

/// A current context. Drawing goes through the [`Scope`] that [`Gl::enter`] gives.
#[derive(Clone)]
pub struct Gl(Rc<Shared>);

struct Shared {
    api: Arc<glow::Context>,
    texture_limit: u32,
    /// A draw needs a vertex array even when it reads no vertices.
    no_vertices: Owned<glow::VertexArray>,
    /// Filters the host's texture without changing its parameters.
    host_sampler: Owned<glow::Sampler>,
    /// Holds the host's texture for the length of a blit.
    host_reader: Owned<glow::Framebuffer>,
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
        let no_vertices =
            Owned::new(&api, HasContext::create_vertex_array, HasContext::delete_vertex_array)?;
        let host_sampler =
            Owned::new(&api, HasContext::create_sampler, HasContext::delete_sampler)?;
        let host_reader =
            Owned::new(&api, HasContext::create_framebuffer, HasContext::delete_framebuffer)?;
        // SAFETY: the caller promises a current context.
        let texture_limit = unsafe {
            for (name, value) in texture::sampling(glow::LINEAR) {
                api.sampler_parameter_i32(host_sampler.id, name, value as i32);
            }
            api.get_parameter_i32(glow::MAX_TEXTURE_SIZE) as u32
        };
        Ok(Self(Rc::new(Shared { api, texture_limit, no_vertices, host_sampler, host_reader })))
    }

    /// The longest side that a texture can have.
    pub fn texture_limit(&self) -> u32 {
        self.0.texture_limit
    }

    pub fn api(&self) -> &Arc<glow::Context> {
        &self.0.api
    }
}

#[cfg(feature = "app")]
impl Gl {
    /// The driver's name for the GPU.
    pub fn renderer(&self) -> String {
        // SAFETY: the context is current.
        unsafe { self.api().get_parameter_string(glow::RENDERER) }
    }

    /// How many textures, framebuffers, buffers and programs there are.
    #[cfg(all(test, target_os = "linux"))]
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
    pub fn check_health(&self) -> anyhow::Result<()> {
        // SAFETY: the context is current.
        match unsafe { self.api().get_error() } {
            glow::CONTEXT_LOST => anyhow::bail!("the OpenGL context was lost: the GPU was reset"),
            glow::OUT_OF_MEMORY => anyhow::bail!("the graphics driver ran out of memory"),
            _ => Ok(()),
        }
    }
}

/// A GL object that is deleted on drop.
struct Owned<T: Copy> {
    id: T,
    api: Arc<glow::Context>,
    delete: unsafe fn(&glow::Context, T),
    /// Keeps the object on the thread of its context.
    _thread: std::marker::PhantomData<*const ()>,
}

impl<T: Copy> Owned<T> {
    fn new(
        api: &Arc<glow::Context>,
        create: unsafe fn(&glow::Context) -> Result<T, String>,
        delete: unsafe fn(&glow::Context, T),
    ) -> Result<Self, Error> {
        // SAFETY: the context is current.
        let id =
            unsafe { create(api) }.map_err(|why| Error::Resource(format!("an object: {why}")))?;
        Ok(Self { id, api: api.clone(), delete, _thread: std::marker::PhantomData })
    }
}

impl<T: Copy> Drop for Owned<T> {
    fn drop(&mut self) {
        // SAFETY: the context is current, and nothing else owns `id`.
        unsafe { (self.delete)(&self.api, self.id) }
    }
}
