//! A context with nothing on the screen.
//!
//! winit has no part in it: on Windows and macOS it allows one event loop, on the main thread,
//! and tests run on other threads.

#[cfg_attr(windows, path = "wgl.rs")]
#[cfg_attr(target_os = "macos", path = "cgl.rs")]
#[cfg_attr(not(any(windows, target_os = "macos")), path = "egl.rs")]
mod platform;

use std::ffi::{CStr, c_void};
use std::sync::Arc;

use glutin::display::Display;
use glutin::prelude::*;

use super::api::Gl;
use super::context::load;
use crate::error::Error;

/// An OpenGL 3.3 core context that shows no window, current on the thread that made it.
///
/// It uses EGL on Linux, a hidden window on Windows and CGL on macOS. It can be made on any
/// thread, any number of times. Drop whatever uses it first.
pub struct Headless {
    gl: Gl,
    _context: platform::Context,
    display: Display,
}

impl Headless {
    /// Makes the context and makes it current.
    pub fn new() -> Result<Self, Error> {
        let (context, display) = platform::open()?;
        Ok(Self { gl: load(&display)?, _context: context, display })
    }

    /// The context's functions.
    pub fn glow(&self) -> &Arc<glow::Context> {
        self.gl.api()
    }

    /// The address of a GL function, for loading another binding.
    pub fn get_proc_address(&self, name: &CStr) -> *const c_void {
        self.display.get_proc_address(name)
    }

    #[doc(hidden)]
    pub fn gl(&self) -> &Gl {
        &self.gl
    }
}
