//! A window to draw in.

use std::cell::Cell;
use std::num::NonZeroU32;

use glow::HasContext;
use glutin::display::GetGlDisplay;
use glutin::prelude::*;
use glutin::surface::{Surface, SwapInterval, WindowSurface};
use glutin_winit::DisplayBuilder;
use raw_window_handle::HasWindowHandle;
use winit::event_loop::ActiveEventLoop;
use winit::window::{Window, WindowAttributes};

use super::api::Gl;
use super::context::{Current, at_least_one, attach, failed, load, plainest, template};
use super::host::Target;
use crate::error::Error;

/// A window with a current context. Whatever uses `gl` must be dropped before it.
pub struct GlWindow {
    pub gl: Gl,
    is_multisampled: Cell<Option<bool>>,
    context: Current,
    surface: Surface<WindowSurface>,
    pub window: Window,
}

impl GlWindow {
    pub fn new(event_loop: &ActiveEventLoop, attributes: WindowAttributes) -> Result<Self, Error> {
        let (window, config) = DisplayBuilder::new()
            .with_window_attributes(Some(attributes))
            .build(event_loop, template(), plainest)
            .map_err(|why| failed("no OpenGL window can be opened", why))?;
        let window = window.ok_or_else(|| Error::Context("no window was opened".to_owned()))?;
        let handle =
            window.window_handle().map_err(|why| failed("the window is gone", why))?.as_raw();
        // SAFETY: the window is dropped after the context and the surface.
        let (context, surface) = unsafe { attach(&config, handle, window.inner_size().into()) }?;
        // The window paces its own frames too, so it does not matter if this is refused.
        let _ = surface.set_swap_interval(&context.0, SwapInterval::Wait(NonZeroU32::MIN));
        Ok(Self {
            gl: load(&config.display())?,
            is_multisampled: Cell::default(),
            context,
            surface,
            window,
        })
    }

    pub fn resize(&self, size: [u32; 2]) {
        let [width, height] = at_least_one(size);
        self.surface.resize(&self.context.0, width, height);
        self.is_multisampled.set(None);
    }

    /// The window as a target, if there is a framebuffer to draw to. On macOS there may be none for
    /// the first frames. The driver is asked only until there is.
    pub fn target(&self, size: [u32; 2]) -> Option<Target> {
        if self.is_multisampled.get().is_none() {
            let api = self.gl.api();
            // SAFETY: the context is current. Outside a `Scope`, the window's framebuffer is bound.
            self.is_multisampled.set(unsafe {
                let status = api.check_framebuffer_status(glow::DRAW_FRAMEBUFFER);
                (status == glow::FRAMEBUFFER_COMPLETE)
                    .then(|| api.get_parameter_i32(glow::SAMPLE_BUFFERS) > 0)
            });
        }
        Some(Target { is_own: !self.is_multisampled.get()?, ..Target::new(None, size) })
    }

    pub fn present(&self) -> Result<(), Error> {
        self.window.pre_present_notify();
        let swapped = self.surface.swap_buffers(&self.context.0);
        swapped.map_err(|why| Error::Lost(why.to_string()))
    }
}
