//! Making a 3.3 core context, with a window or without a display.

use std::ffi::{CStr, c_void};
use std::num::NonZeroU32;
use std::sync::Arc;

use glutin::config::{Api, Config, ConfigTemplateBuilder};
use glutin::context::{
    ContextApi, ContextAttributesBuilder, GlProfile, NotCurrentContext, PossiblyCurrentContext,
    Robustness, Version,
};
use glutin::display::GetGlDisplay;
use glutin::prelude::*;
use glutin::surface::{Surface, SurfaceAttributesBuilder, SwapInterval, WindowSurface};
use glutin_winit::DisplayBuilder;
use raw_window_handle::{HasWindowHandle, RawWindowHandle};
use winit::event_loop::ActiveEventLoop;
use winit::window::{Window, WindowAttributes};

use super::Gl;
use crate::error::Error;

fn failed(what: &str, why: impl std::fmt::Display) -> Error {
    Error::Context(format!("{what} ({why})"))
}

/// Left to itself, glutin asks EGL for OpenGL ES, which a driver may lack.
fn template() -> ConfigTemplateBuilder {
    ConfigTemplateBuilder::new()
        .with_api(Api::OPENGL)
        .with_alpha_size(0)
        .with_depth_size(0)
        .with_stencil_size(0)
}

fn create_context(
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

fn load(context: &PossiblyCurrentContext) -> Result<Gl, Error> {
    let display = context.display();
    // SAFETY: the context has just been made current, and its owner keeps it so.
    unsafe {
        let api = glow::Context::from_loader_function_cstr(|name| display.get_proc_address(name));
        Gl::new(Arc::new(api))
    }
}

/// A driver frees a context only once it is no longer current.
struct Current(PossiblyCurrentContext);

impl Drop for Current {
    fn drop(&mut self) {
        if self.0.is_current() {
            let _ = self.0.make_not_current_in_place();
        }
    }
}

/// A window with a current context. Whatever uses `gl` must be dropped before it.
pub struct GlWindow {
    pub gl: Gl,
    context: Current,
    surface: Surface<WindowSurface>,
    pub window: Window,
}

impl GlWindow {
    pub fn new(event_loop: &ActiveEventLoop, attributes: WindowAttributes) -> Result<Self, Error> {
        Self::build(attributes, |builder, template| builder.build(event_loop, template, plainest))
    }

    /// glutin-winit does not export the trait that would let this take either kind of event loop.
    fn build(
        attributes: WindowAttributes,
        open: impl FnOnce(
            DisplayBuilder,
            ConfigTemplateBuilder,
        ) -> Result<(Option<Window>, Config), Box<dyn std::error::Error>>,
    ) -> Result<Self, Error> {
        let (window, config) =
            open(DisplayBuilder::new().with_window_attributes(Some(attributes)), template())
                .map_err(|why| failed("no OpenGL window can be opened", why))?;
        let window = window.ok_or_else(|| Error::Context("no window was opened".to_owned()))?;
        let handle =
            window.window_handle().map_err(|why| failed("the window is gone", why))?.as_raw();
        let context = create_context(&config, Some(handle))?;
        let [width, height] = at_least_one(window.inner_size().into());
        let attributes =
            SurfaceAttributesBuilder::<WindowSurface>::new().build(handle, width, height);
        // SAFETY: the window is dropped after the surface.
        let surface = unsafe { config.display().create_window_surface(&config, &attributes) };
        let unusable = |why| failed("the window cannot be drawn to", why);
        let surface = surface.map_err(unusable)?;
        let context = context.make_current(&surface).map_err(unusable)?;
        // The window paces its own frames too, so it does not matter if this is refused.
        let _ = surface.set_swap_interval(&context, SwapInterval::Wait(NonZeroU32::MIN));
        Ok(Self { gl: load(&context)?, context: Current(context), surface, window })
    }

    pub fn resize(&self, size: [u32; 2]) {
        let [width, height] = at_least_one(size);
        self.surface.resize(&self.context.0, width, height);
    }

    pub fn present(&self) -> anyhow::Result<()> {
        self.gl.check_health()?;
        self.window.pre_present_notify();
        let swapped = self.surface.swap_buffers(&self.context.0);
        swapped.map_err(|why| anyhow::anyhow!("the OpenGL context was lost: {why}"))
    }
}

fn plainest(configs: Box<dyn Iterator<Item = Config> + '_>) -> Config {
    let cost = |config: &Config| (config.num_samples(), config.depth_size(), config.alpha_size());
    configs.min_by_key(cost).expect("glutin reports an empty list as an error")
}

/// A minimised window is 0×0 on Windows.
fn at_least_one(size: [u32; 2]) -> [NonZeroU32; 2] {
    size.map(|side| NonZeroU32::new(side).unwrap_or(NonZeroU32::MIN))
}

/// An OpenGL 3.3 core context that needs no display, current on the thread that made it.
///
/// It uses EGL on Linux. On Windows and macOS it uses a hidden window, so there it can be made
/// only once in a process, on the main thread. Drop whatever uses it first.
pub struct Headless {
    #[cfg(any(windows, target_os = "macos"))]
    inner: GlWindow,
    #[cfg(any(windows, target_os = "macos"))]
    _event_loop: winit::event_loop::EventLoop<()>,
    #[cfg(not(any(windows, target_os = "macos")))]
    inner: Surfaceless,
}

impl Headless {
    /// Makes the context and makes it current.
    #[cfg(any(windows, target_os = "macos"))]
    pub fn new() -> Result<Self, Error> {
        let event_loop = winit::event_loop::EventLoop::new()
            .map_err(|why| failed("there is no desktop", why))?;
        let inner = GlWindow::build(
            Window::default_attributes().with_visible(false),
            |builder, template| builder.build(&event_loop, template, plainest),
        )?;
        Ok(Self { inner, _event_loop: event_loop })
    }

    /// Makes the context and makes it current.
    #[cfg(not(any(windows, target_os = "macos")))]
    pub fn new() -> Result<Self, Error> {
        let devices = glutin::api::egl::device::Device::query_devices();
        let mut outcome = Err(Error::Context("EGL lists no device".to_owned()));
        for device in devices.map_err(|why| failed("EGL is missing", why))? {
            outcome = Surfaceless::new(&device);
            if outcome.is_ok() {
                break;
            }
        }
        Ok(Self { inner: outcome? })
    }

    /// The context's functions.
    pub fn glow(&self) -> &Arc<glow::Context> {
        self.inner.gl.api()
    }

    /// The address of a GL function, for loading another binding.
    pub fn get_proc_address(&self, name: &CStr) -> *const c_void {
        self.inner.context.0.display().get_proc_address(name)
    }

    pub(crate) fn gl(&self) -> &Gl {
        &self.inner.gl
    }
}

#[cfg(not(any(windows, target_os = "macos")))]
struct Surfaceless {
    gl: Gl,
    context: Current,
}

#[cfg(not(any(windows, target_os = "macos")))]
impl Surfaceless {
    fn new(device: &glutin::api::egl::device::Device) -> Result<Self, Error> {
        let unusable = |why| failed("the EGL device cannot be used", why);
        // SAFETY: there is no native display that would have to stay valid.
        let display = unsafe { glutin::api::egl::display::Display::with_device(device, None) };
        let display = glutin::display::Display::Egl(display.map_err(unusable)?);
        // Such a display has no window configs, which the default template asks for.
        let template = template().with_surface_type(glutin::config::ConfigSurfaceTypes::empty());
        // SAFETY: the template names no native window.
        let config = unsafe { display.find_configs(template.build()) }.map_err(unusable)?.next();
        let config =
            config.ok_or_else(|| Error::Context("the EGL device has no config".to_owned()))?;
        let NotCurrentContext::Egl(context) = create_context(&config, None)? else {
            unreachable!("an EGL config makes an EGL context")
        };
        let context =
            PossiblyCurrentContext::Egl(context.make_current_surfaceless().map_err(unusable)?);
        Ok(Self { gl: load(&context)?, context: Current(context) })
    }
}
