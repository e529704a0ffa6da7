//! The steps to a 3.3 core context that the window and `Headless` share.

use std::num::NonZeroU32;
use std::sync::Arc;

use glutin::config::{Api, Config, ConfigTemplateBuilder};
use glutin::context::{
    ContextApi, ContextAttributesBuilder, GlProfile, NotCurrentContext, PossiblyCurrentContext,
    Robustness, Version,
};
use glutin::display::{Display, GetGlDisplay};
use glutin::prelude::*;
use glutin::surface::{Surface, SurfaceAttributesBuilder, WindowSurface};
use raw_window_handle::RawWindowHandle;

use super::api::Gl;
use crate::error::Error;
use crate::rect::Size;

pub fn failed(what: &str, why: impl std::fmt::Display) -> Error {
    Error::Context(format!("{what} ({why})"))
}

/// Left to itself, glutin asks EGL for OpenGL ES, which a driver may lack.
pub fn template() -> ConfigTemplateBuilder {
    ConfigTemplateBuilder::new()
        .with_api(Api::OPENGL)
        .with_alpha_size(0)
        .with_depth_size(0)
        .with_stencil_size(0)
}

pub fn plainest(configs: Box<dyn Iterator<Item = Config> + '_>) -> Config {
    let cost = |config: &Config| (config.num_samples(), config.depth_size(), config.alpha_size());
    configs.min_by_key(cost).expect("glutin reports an empty list as an error")
}

pub fn create_context(
    config: &Config,
    window: Option<RawWindowHandle>,
) -> Result<NotCurrentContext, Error> {
    let attempt = |robustness| {
        let attributes = ContextAttributesBuilder::new()
            .with_context_api(ContextApi::OpenGl(Some(Version::new(3, 3))))
            .with_profile(GlProfile::Core)
            .with_robustness(robustness);
        // SAFETY: the window, if there is one, outlives the context.
        unsafe { config.display().create_context(config, &attributes.build(window)) }
    };
    // Only a robust context reports a GPU reset, and not every driver offers one.
    attempt(Robustness::RobustLoseContextOnReset)
        .or_else(|_| attempt(Robustness::NotRobust))
        .map_err(|why| failed("this driver refuses a 3.3 core context", why))
}

/// Makes a context that draws to `window`, and makes it current.
///
/// # Safety
/// The window must outlive the results.
pub unsafe fn attach(
    config: &Config,
    window: RawWindowHandle,
    size: Size,
) -> Result<(Current, Surface<WindowSurface>), Error> {
    let unusable = |why| failed("the window cannot be drawn to", why);
    let context = create_context(config, Some(window))?;
    let [width, height] = at_least_one(size);
    let attributes = SurfaceAttributesBuilder::<WindowSurface>::new().build(window, width, height);
    // SAFETY: the caller keeps the window.
    let surface = unsafe { config.display().create_window_surface(config, &attributes) };
    let surface = surface.map_err(unusable)?;
    Ok((Current(context.make_current(&surface).map_err(unusable)?), surface))
}

/// A minimised window is 0×0 on Windows.
pub fn at_least_one(size: Size) -> [NonZeroU32; 2] {
    size.map(|side| NonZeroU32::new(side).unwrap_or(NonZeroU32::MIN))
}

/// Loads the functions of the context that has just been made current.
pub fn load(display: &Display) -> Result<Gl, Error> {
    // SAFETY: the context is current, and its owner keeps it so.
    unsafe {
        let api = glow::Context::from_loader_function_cstr(|name| display.get_proc_address(name));
        Gl::new(Arc::new(api))
    }
}

/// A driver frees a context only once it is no longer current.
pub struct Current(pub PossiblyCurrentContext);

impl Drop for Current {
    fn drop(&mut self) {
        if self.0.is_current() {
            let _ = self.0.make_not_current_in_place();
        }
    }
}
