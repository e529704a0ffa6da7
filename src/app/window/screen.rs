//! The open window: from the desktop's events to the session, and from the session to frames.

use std::time::Instant;

use anyhow::{Result, bail};
use oilwave::Detail;
use oilwave::internal::{GlWindow, Size};
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow};
use winit::keyboard::ModifiersState;
use winit::window::Fullscreen;

use super::auto_detail::AutoDetail;
use super::pacing::Pacing;
use super::panel::Gui;
use super::problems::Origin;
use super::session::Session;
use super::workspace::Workspace;
use super::{keys, placement};
use crate::app::action::{Action, Waker};
use crate::app::config_manager::WindowConfig;
use crate::app::input::{Recorder, WindowArea};
use crate::app::project::Project;

pub struct Screen {
    session: Session,
    gui: Gui,
    pacing: Pacing,
    auto_detail: AutoDetail,
    modifiers: ModifiersState,
    size: Size,
    /// What the window has been set to, so that only a change is sent to the desktop.
    placed: WindowConfig,
    title: String,
    is_occluded: bool,
    workspace: Workspace,
    // Last, so that the context outlives the objects above.
    gl_window: GlWindow,
}

impl Screen {
    pub fn open(
        event_loop: &ActiveEventLoop,
        fallback: &Project,
        wake: Waker,
        take: Option<Recorder>,
    ) -> Result<Self> {
        let placed = fallback.config.window.clone();
        let gl_window = GlWindow::new(event_loop, placement::attributes(event_loop, &placed)?)?;
        gl_window.window.set_cursor_visible(placed.cursor);
        let size: Size = gl_window.window.inner_size().into();
        let mut pacing = Pacing::new(Instant::now());
        pacing.follow_monitor(&gl_window.window);
        Ok(Self {
            session: Session::new(
                &gl_window.gl,
                fallback,
                size.map(|side| side.max(1)),
                placement::desktop(event_loop).map(|(_, size)| size),
                wake,
                take,
            )?,
            gui: Gui::default(),
            pacing,
            auto_detail: AutoDetail::default(),
            modifiers: ModifiersState::default(),
            size,
            placed,
            title: String::new(),
            is_occluded: false,
            workspace: Workspace::of(&gl_window.window),
            gl_window,
        })
    }

    pub fn handle(&mut self, event_loop: &ActiveEventLoop, event: WindowEvent) -> Result<()> {
        let shows_panel = self.session.toggles().shows_panel;
        self.session.is_dirty |= self.gui.handle(&self.gl_window.window, &event, shows_panel);
        let area = WindowArea { size: self.size, is_covered: &|at| self.gui.covers(at) };
        self.session.window_event(&event, &area);
        match event {
            WindowEvent::CloseRequested => event_loop.exit(),
            WindowEvent::Destroyed => {
                bail!("the window was destroyed, and its OpenGL context lost")
            }
            WindowEvent::RedrawRequested => self.draw(event_loop)?,
            WindowEvent::Resized(size) => {
                (self.size, self.session.is_dirty) = (size.into(), true);
                self.gl_window.resize(self.size);
                self.pacing.follow_monitor(&self.gl_window.window);
            }
            WindowEvent::Moved(_) => self.pacing.follow_monitor(&self.gl_window.window),
            WindowEvent::Occluded(is_occluded) => {
                (self.is_occluded, self.session.is_dirty) = (is_occluded, true)
            }
            WindowEvent::ModifiersChanged(modifiers) => self.modifiers = modifiers.state(),
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. }
                if !(shows_panel && self.gui.wants_keys()) =>
            {
                keys::action(&event, self.modifiers)
                    .into_iter()
                    .for_each(|it| self.apply(event_loop, it));
            }
            WindowEvent::DroppedFile(path) => self.apply(event_loop, Action::Open(path)),
            _ => {}
        }
        Ok(())
    }

    fn apply(&mut self, event_loop: &ActiveEventLoop, action: Action) {
        let window = &self.gl_window.window;
        match action {
            Action::Fullscreen | Action::Escape if window.fullscreen().is_some() => {
                window.set_fullscreen(None)
            }
            Action::Fullscreen => window.set_fullscreen(Some(Fullscreen::Borderless(None))),
            Action::Escape => event_loop.exit(),
            action => self.session.apply(action),
        }
    }

    /// Decides, once the events are in, whether to draw and when to look again.
    pub fn schedule(&mut self, event_loop: &ActiveEventLoop) {
        let (now, window) = (Instant::now(), &self.gl_window.window);
        self.session.poll(self.size, now);
        if self.session.config().window != self.placed {
            let before = std::mem::replace(&mut self.placed, self.session.config().window.clone());
            let moved = placement::change(event_loop, window, before, &self.placed);
            self.session.problems.set(Origin::Placement, moved.err());
        }
        self.pacing.max_fps = self.placed.max_fps;
        let gui_due = self.gui.next_frame();
        self.session.is_dirty |= gui_due.is_some_and(|due| due <= now);
        let keeps_time = self.session.keeps_time() && !self.size.contains(&0);
        if keeps_time && now >= self.pacing.next_frame && !self.session.must_draw() {
            self.session.tick(self.size, self.pacing.begin_frame(now));
            if self.session.must_draw() {
                self.pacing.next_frame = now;
            } else if let Some(seconds) = self.session.next_picture() {
                self.pacing.look_again_after(now, seconds);
            }
        }

        let must_draw = self.session.must_draw();
        let is_hidden = || {
            self.is_occluded
                || self.size.contains(&0)
                || window.is_minimized() == Some(true)
                || self.workspace.is_hidden()
        };
        let mut frame_due = None;
        if (must_draw || keeps_time) && now < self.pacing.next_frame {
            frame_due = Some(self.pacing.next_frame);
        } else if must_draw && !is_hidden() {
            window.request_redraw();
        } else {
            self.pacing.sleep();
            self.session.discard_input();
            frame_due = gui_due.filter(|_| !must_draw);
        }
        let deadline = frame_due.into_iter().chain(self.session.next_deadline(now)).min();
        event_loop.set_control_flow(deadline.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }

    fn draw(&mut self, event_loop: &ActiveEventLoop) -> Result<()> {
        if self.size.contains(&0) {
            return Ok(());
        }
        let start = Instant::now();
        let (interval, due) = self.pacing.interval(start);
        let elapsed = self.pacing.begin_frame(start);
        let Some(target) = self.gl_window.target(self.size) else {
            self.session.is_dirty = true;
            // A resize makes the context look at its window again, in time for the next frame.
            self.gl_window.resize(self.size);
            return Ok(self.gl_window.gl.check_health()?);
        };
        let is_auto = self.session.config().detail == Detail::Auto;
        let is_timed = is_auto && self.auto_detail.wants_cost(interval, due);
        let now = || is_timed.then(|| (self.gl_window.gl.finish(), Instant::now()).1);
        let began = now();
        self.session.frame(target, elapsed)?;
        let cost = began.zip(now()).map(|(began, ended)| (ended - began).as_secs_f64());
        is_auto.then(|| self.auto_detail.note_frame(interval, due, cost));
        self.session.is_late = self.auto_detail.is_low;
        let view = self.session.view();
        let actions = self.gui.draw(event_loop, &self.gl_window, &view, start);
        self.gl_window.present()?;
        if view.title() != self.title {
            self.title = view.title();
            self.gl_window.window.set_title(&self.title);
        }
        actions.into_iter().for_each(|action| self.apply(event_loop, action));
        Ok(())
    }
}
