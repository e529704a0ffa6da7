//! A host with its own window, its own 3D scene and its own GL state, under water.
//! The lines that concern oilwave are marked.

mod renderer;

use std::error::Error;
use std::num::NonZeroU32;
use std::sync::Arc;
use std::time::{Duration, Instant};

use glutin::config::ConfigTemplateBuilder;
use glutin::context::{ContextApi, ContextAttributesBuilder, PossiblyCurrentContext, Version};
use glutin::display::GetGlDisplay;
use glutin::prelude::*;
use glutin::surface::{Surface, WindowSurface};
use glutin_winit::{DisplayBuilder, GlWindow};
use oilwave::{OilWavePostProcessing, Source, Target, glow};
use raw_window_handle::HasWindowHandle;
use renderer::Renderer;
use winit::application::ApplicationHandler;
use winit::event::{StartCause, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::{Window, WindowId};

struct Host {
    // oilwave: declared first, so that it is dropped while the context is still there.
    water: OilWavePostProcessing,
    renderer: Renderer,
    context: PossiblyCurrentContext,
    surface: Surface<WindowSurface>,
    window: Window,
    last_frame: Instant,
    cursor: [f32; 2],
    is_pressed: bool,
}

impl Host {
    fn open(event_loop: &ActiveEventLoop) -> Result<Self, Box<dyn Error>> {
        let builder = DisplayBuilder::new()
            .with_window_attributes(Some(Window::default_attributes().with_title("cubes")));
        let (window, config) =
            builder.build(event_loop, ConfigTemplateBuilder::new(), |mut configs| {
                configs.next().unwrap()
            })?;
        let (window, display) = (window.ok_or("no window")?, config.display());
        let attributes = ContextAttributesBuilder::new()
            .with_context_api(ContextApi::OpenGl(Some(Version::new(3, 3))));
        unsafe {
            let surface = display.create_window_surface(
                &config,
                &window.build_surface_attributes(Default::default())?,
            )?;
            let context = display.create_context(
                &config,
                &attributes.build(Some(window.window_handle()?.as_raw())),
            )?;
            let context = context.make_current(&surface)?;
            let gl = Arc::new(glow::Context::from_loader_function_cstr(|name| {
                display.get_proc_address(name)
            }));
            let renderer = Renderer::new(gl.clone())?;
            // oilwave: make it once.
            let water = OilWavePostProcessing::new(gl)?;
            Ok(Self {
                water,
                renderer,
                context,
                surface,
                window,
                last_frame: Instant::now(),
                cursor: [0.5; 2],
                is_pressed: false,
            })
        }
    }

    fn draw(&mut self) -> Result<(), Box<dyn Error>> {
        let size: [u32; 2] = self.window.inner_size().into();
        let [Some(width), Some(height)] = size.map(NonZeroU32::new) else { return Ok(()) };
        self.surface.resize(&self.context, width, height);
        let elapsed =
            std::mem::replace(&mut self.last_frame, Instant::now()).elapsed().as_secs_f64();
        let scene = self.renderer.draw(size, elapsed);
        // oilwave: from the scene's texture to the window.
        self.water.frame(Source::new(scene), Target::new(None, size), elapsed)?;
        Ok(self.surface.swap_buffers(&self.context)?)
    }
}

struct App(Option<Host>);

impl ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        self.0 = Some(Host::open(event_loop).expect("an OpenGL 3.3 window"));
    }

    fn new_events(&mut self, _: &ActiveEventLoop, cause: StartCause) {
        if let (Some(host), StartCause::ResumeTimeReached { .. }) = (&self.0, cause) {
            host.window.request_redraw();
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(host) = &mut self.0 else { return };
        match event {
            WindowEvent::CloseRequested => event_loop.exit(),
            WindowEvent::MouseInput { state, .. } => host.is_pressed = state.is_pressed(),
            WindowEvent::CursorMoved { position, .. } => {
                let size = host.window.inner_size();
                host.cursor =
                    [position.x as f32 / size.width as f32, position.y as f32 / size.height as f32];
            }
            WindowEvent::RedrawRequested => {
                host.draw().expect("a frame");
                event_loop.set_control_flow(ControlFlow::WaitUntil(
                    host.last_frame + Duration::from_millis(16),
                ));
            }
            _ => {}
        }
        // oilwave: tell it where the pointer is.
        if host.is_pressed {
            host.water.input().pointer(0, host.cursor)
        } else {
            host.water.input().lift(0)
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.0 = None;
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    Ok(EventLoop::new()?.run_app(&mut App(None))?)
}
