//! Running the desktop's event loop.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, anyhow};
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::WindowId;

use super::screen::Screen;
use super::{memory, placement};
use crate::app::config_manager::Options;
use crate::app::input::Recorder;
use crate::app::interrupt::{catch_interrupts, is_interrupted};
use crate::app::project::{Faults, Project};

pub fn run(scenes: &[PathBuf], options: &Options, record: Option<&Path>) -> Result<()> {
    memory::return_large_blocks();
    // A bad config fails before there is a window.
    let (fallback, mut faults) = (Project::fallback(scenes, options)?, Faults::default());
    fallback.rebuild(fallback.read_files(), &mut faults, |_| Ok(()))?;
    faults.config.map_or(Ok(()), Err)?;
    let take = record.map(Recorder::create).transpose()?;
    let event_loop = event_loop()?;
    let proxy = event_loop.create_proxy();
    let wake = Arc::new(move || proxy.send_event(()).unwrap_or_default());
    if take.is_some() {
        let wake = wake.clone();
        catch_interrupts(move || wake())?;
    }
    App::run(event_loop, |event_loop| Screen::open(event_loop, &fallback, wake, take).map(Some))
}

pub fn list_monitors() -> Result<()> {
    App::run(event_loop()?, |event_loop| {
        write!(std::io::stdout(), "{}", placement::describe_monitors(event_loop))?;
        Ok(None)
    })
}

fn event_loop() -> Result<EventLoop<()>> {
    // winit panics where a keyboard library is missing.
    let hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(|_| {}));
    let made = std::panic::catch_unwind(EventLoop::new);
    std::panic::set_hook(hook);
    let made = made.map_err(|_| {
        anyhow!("a desktop library is missing; on Debian and Ubuntu, install libxkbcommon-x11-0")
    })?;
    made.map_err(|error| {
        // Its message starts with a place in winit's source.
        let error = error.to_string();
        let reason = error.split_once(": ").map_or(&*error, |(_, reason)| reason);
        anyhow!("there is no display to open a window on ({reason}); `oilwave render --output ripples.png` needs none")
    })
}

struct App<F> {
    /// Gives the window, or `None` if there is nothing more to do.
    open: Option<F>,
    screen: Option<Screen>,
    outcome: Result<()>,
}

impl<F: FnOnce(&ActiveEventLoop) -> Result<Option<Screen>>> App<F> {
    fn run(event_loop: EventLoop<()>, open: F) -> Result<()> {
        let mut app = Self { open: Some(open), screen: None, outcome: Ok(()) };
        let ended = event_loop.run_app(&mut app);
        app.outcome.and(ended.map_err(|error| anyhow!("the display was lost: {error}")))
    }
}

impl<F: FnOnce(&ActiveEventLoop) -> Result<Option<Screen>>> ApplicationHandler for App<F> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        let Some(open) = self.open.take() else { return };
        self.outcome = open(event_loop).map(|screen| self.screen = screen);
        if self.screen.is_none() {
            event_loop.exit();
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        if let Some(screen) = self.screen.as_mut().filter(|_| !event_loop.exiting())
            && let Err(error) = screen.handle(event_loop, event)
        {
            self.outcome = Err(error);
            event_loop.exit();
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if is_interrupted() {
            event_loop.exit();
        }
        if let Some(screen) = self.screen.as_mut().filter(|_| !event_loop.exiting()) {
            screen.schedule(event_loop);
        }
    }

    /// The context must go before the connection to the display does.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.screen = None;
    }
}
