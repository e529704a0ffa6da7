//! The open window: its events, its actions and its frames.

use std::time::Instant;

use anyhow::Result;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow};
use winit::keyboard::ModifiersState;
use winit::window::Fullscreen;

use super::action::Action;
use super::fault::Fault;
use super::pacing::Pacing;

use super::pointers::{Pointers, Surface};
use super::session::Session;
use super::start::Start;
use super::{placement, screenshot};

use crate::app::config_manager::WindowConfig;
use crate::app::panel::{self, Overlay};
use crate::app::say;
use crate::gl::{GlWindow, Target};
use crate::rect::Size;

/// Drops a second when R is pressed and the config has no rain.
const USUAL_RAIN: f64 = 8.0;

pub struct Screen {
    session: Session,
    overlay: Overlay,
    pointers: Pointers,
    pacing: Pacing,
    modifiers: ModifiersState,
    size: Size,
    /// What the window has been set to, so that only a change is sent to the desktop.
    placed: WindowConfig,
    title: String,
    rain_to_resume: f64,
    is_paused: bool,
    shows_heights: bool,
    is_occluded: bool,
    needs_frame: bool,
    // Last, so that the context outlives the objects above.
    gl_window: GlWindow,
}

impl Screen {
    pub fn open(event_loop: &ActiveEventLoop, start: Start) -> Result<Self> {
        let placed = start.setup.config.window.clone();
        let gl_window = GlWindow::new(event_loop, placement::attributes(event_loop, &placed)?)?;
        gl_window.window.set_cursor_visible(placed.cursor);
        let size: Size = gl_window.window.inner_size().into();
        let session = Session::new(&gl_window.gl, start, size.map(|side| side.max(1)))?;
        let mut pacing = Pacing::new(Instant::now());
        pacing.follow_monitor(&gl_window.window);
        let mut screen = Self {
            session,
            overlay: Overlay::default(),
            pointers: Pointers::default(),
            pacing,
            modifiers: ModifiersState::default(),
            size,
            placed,
            title: String::new(),
            rain_to_resume: USUAL_RAIN,
            is_paused: false,
            shows_heights: false,
            is_occluded: false,
            needs_frame: true,
            gl_window,
        };
        screen.hint("Click and drag to make ripples.  F1 lists the keys.");
        Ok(screen)
    }

    fn hint(&mut self, text: &str) {
        if self.session.config().window.hints {
            self.overlay.announce(text);
        }
    }

    pub fn handle(&mut self, event_loop: &ActiveEventLoop, event: WindowEvent) -> Result<()> {
        self.needs_frame |= self.overlay.handle(&self.gl_window.window, &event);
        self.point(|pointers, surface| pointers.handle(&event, surface));
        match event {
            WindowEvent::CloseRequested => event_loop.exit(),
            WindowEvent::Destroyed => {
                anyhow::bail!("the window was destroyed, and its OpenGL context lost")
            }
            WindowEvent::RedrawRequested => self.draw(event_loop)?,
            WindowEvent::Resized(size) => {
                (self.size, self.needs_frame) = (size.into(), true);
                self.gl_window.resize(self.size);
                self.pacing.follow_monitor(&self.gl_window.window);
            }
            WindowEvent::Moved(_) => self.pacing.follow_monitor(&self.gl_window.window),
            WindowEvent::Occluded(is_occluded) => {
                (self.is_occluded, self.needs_frame) = (is_occluded, true)
            }
            WindowEvent::ModifiersChanged(modifiers) => self.modifiers = modifiers.state(),
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. }
                if !self.overlay.wants_keys() =>
            {
                if let Some(action) = Action::of_key(&event, self.modifiers) {
                    self.act(event_loop, action);
                }
            }
            WindowEvent::DroppedFile(path) => self.session.open(&path),
            _ => {}
        }
        Ok(())
    }

    fn point(&mut self, feed: impl FnOnce(&mut Pointers, &mut Surface) -> bool) {
        let (config, overlay) = (self.session.config().input, &self.overlay);
        let input = self.session.water.effect.input();
        let mut surface =
            Surface { input, size: self.size, config, is_covered: &|at| overlay.covers(at) };
        if feed(&mut self.pointers, &mut surface) {
            self.session.last_touch = Some(Instant::now());
            self.needs_frame |= !self.is_paused;
        }
    }

    fn act(&mut self, event_loop: &ActiveEventLoop, action: Action) {
        self.needs_frame = true;
        let (session, window) = (&mut self.session, &self.gl_window.window);
        let effect = &session.water.effect;
        match action {
            Action::NextAlgorithm => {
                let index =
                    effect.algorithms().position(|name| name == effect.settings().algorithm);
                let next = index.map_or(0, |index| (index + 1) % effect.algorithms().count());
                self.act(event_loop, Action::Algorithm(next));
            }
            Action::Algorithm(index) => {
                let name = effect.algorithms().nth(index).map(str::to_owned);
                if let Some(name) = name {
                    session.tweak("algorithm", &name);
                    self.hint(&name);
                }
            }
            Action::NextScene => session.choose_scene(session.playlist.after(None)),
            Action::Scene(index) => session.choose_scene(index),
            Action::Rain => {
                let rate = session.config().rain.rate;
                let is_raining = rate > 0.0 && !session.water.is_sheltered;
                if rate > 0.0 {
                    self.rain_to_resume = rate;
                }
                session.tweak("rain.rate", if is_raining { 0.0 } else { self.rain_to_resume });
                session.last_touch = None;
            }
            Action::Calm => session.water.effect.calm(),
            Action::Pause => self.is_paused ^= true,
            Action::Heights => {
                self.shows_heights ^= true;
                session.water.effect.show_heights(self.shows_heights);
            }
            Action::Contacts => self.overlay.shows_contacts ^= true,
            Action::Panel => self.overlay.shows_panel ^= true,
            Action::Help => self.overlay.shows_help ^= true,
            Action::Screenshot => {
                let saved = screenshot::save(&self.gl_window.gl, &mut session.water, self.size);
                self.tell(saved.map(|path| format!("saved the screenshot {}", path.display())));
            }
            Action::Fullscreen | Action::Escape if window.fullscreen().is_some() => {
                window.set_fullscreen(None)
            }
            Action::Fullscreen => window.set_fullscreen(Some(Fullscreen::Borderless(None))),
            Action::Escape => event_loop.exit(),
            Action::Tweak(key, value) => session.tweak(&key, value),
            Action::Reset => {
                panel::resets(session).into_iter().for_each(|action| self.act(event_loop, action))
            }
            Action::Save => {
                let saved = session.save();
                self.tell(saved.map(|path| format!("saved the settings to {}", path.display())));
            }
        }
    }

    /// Says how something that was asked for went, in the window and on standard error.
    fn tell(&mut self, outcome: Result<String>) {
        let text = outcome.unwrap_or_else(|error| format!("{error:#}"));
        say(&text);
        self.overlay.announce(&text);
    }

    fn is_hidden(&self) -> bool {
        self.is_occluded
            || self.size.contains(&0)
            || self.gl_window.window.is_minimized() == Some(true)
    }

    /// Decides, once the events are in, whether to draw and when to look again.
    pub fn plan(&mut self, event_loop: &ActiveEventLoop) {
        let now = Instant::now();
        self.point(Pointers::flush);
        self.needs_frame |= self.session.poll(self.size, now);
        if let Some(error) = self.session.complaint.take() {
            self.tell(Err(error));
            self.needs_frame = true;
        }
        let (window, wanted) = (&self.gl_window.window, &self.session.setup.config.window);
        if *wanted != self.placed
            && let Err(error) = placement::change(
                event_loop,
                window,
                std::mem::replace(&mut self.placed, wanted.clone()),
                wanted,
            )
        {
            Fault::report(&mut self.session.setup.fault, &error);
            self.needs_frame = true;
        }
        let water = &mut self.session.water;
        let is_moving = if self.is_paused { water.backdrop.is_fading() } else { !water.is_still() };
        let overlay_due = self.overlay.next_frame();
        let wants_frame =
            self.needs_frame || is_moving || overlay_due.is_some_and(|due| due <= now);

        let mut deadline = self.session.next_deadline();
        let mut wake_by =
            |time: Instant| deadline = Some(deadline.map_or(time, |other| other.min(time)));
        if wants_frame && now < self.pacing.next_frame {
            wake_by(self.pacing.next_frame);
        } else if wants_frame && !self.is_hidden() {
            self.gl_window.window.request_redraw();
        } else {
            self.pacing.sleep();
            self.session.water.effect.input().discard();
            overlay_due.filter(|_| !wants_frame).map(wake_by);
        }
        event_loop.set_control_flow(deadline.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }

    fn draw(&mut self, event_loop: &ActiveEventLoop) -> Result<()> {
        if self.size.contains(&0) {
            return Ok(());
        }
        let start = Instant::now();
        let elapsed = self.pacing.begin_frame(start);
        if !self.gl_window.is_ready() {
            // A resize makes the context look at its window again, in time for the next frame.
            self.gl_window.resize(self.size);
            self.needs_frame = true;
            return self.gl_window.gl.check_health();
        }
        self.needs_frame = false;
        let water = &mut self.session.water;
        if self.is_paused || water.effect.settings().speed == 0.0 {
            water.effect.input().discard();
        }
        let advanced = if self.is_paused {
            water.backdrop.advance_fade(elapsed);
            water.advance(self.size, 0.0)
        } else {
            water.advance(self.size, elapsed)
        };
        if let Err(error) = advanced.and(water.draw(Target::new(None, self.size))) {
            self.gl_window.gl.check_health()?;
            Fault::report(&mut self.session.scene_fault, &error);
        }
        let actions = self.overlay.draw(event_loop, &self.gl_window, &mut self.session, start);
        self.gl_window.present()?;
        actions.into_iter().for_each(|action| self.act(event_loop, action));

        let (algorithm, scene) = (
            &self.session.config().settings.algorithm,
            self.session.playlist.current.source.name(),
        );
        let title = format!(
            "oilwave - {algorithm} - {scene}{}",
            if self.is_paused { " (paused)" } else { "" }
        );
        if title != self.title {
            self.title = title.replace(char::is_control, " ");
            self.gl_window.window.set_title(&self.title);
        }
        Ok(())
    }
}
