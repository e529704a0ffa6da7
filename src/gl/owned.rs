//! GL objects that free themselves.

use std::sync::Arc;

use glow::HasContext;

use crate::error::Error;

/// A GL object that is deleted on drop.
pub struct Owned<T: Copy> {
    pub id: T,
    api: Arc<glow::Context>,
    delete: unsafe fn(&glow::Context, T),
    /// Keeps the object on the thread of its context.
    _thread: std::marker::PhantomData<*const ()>,
}

impl<T: Copy> Owned<T> {
    pub fn new(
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

/// A vertex array and its one buffer.
pub struct Vertices {
    pub array: Owned<glow::VertexArray>,
    pub buffer: Owned<glow::Buffer>,
}

impl Vertices {
    pub fn new(api: &Arc<glow::Context>) -> Result<Self, Error> {
        Ok(Self {
            array: Owned::new(
                api,
                HasContext::create_vertex_array,
                HasContext::delete_vertex_array,
            )?,
            buffer: Owned::new(api, HasContext::create_buffer, HasContext::delete_buffer)?,
        })
    }
}
