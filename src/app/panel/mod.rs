//! What is drawn over the water: the panel, the key help, notices, faults and touches.

mod controls;
mod notices;

use std::time::{Duration, Instant};

use egui_glow::EguiGlow;
use winit::dpi::PhysicalPosition;
use winit::event::{TouchPhase, WindowEvent};
use winit::event_loop::ActiveEventLoop;
use winit::window::Window;

pub use self::controls::resets;
use super::window::{Action, Session};
use crate::gl::GlWindow;

const NOTICE_FADE: Duration = Duration::from_millis(300);

#[derive(Default)]
pub struct Overlay {
    /// Made when it is first needed. While nothing shows, it is neither fed nor run.
    egui: Option<EguiGlow>,
    pub shows_panel: bool,
    pub shows_help: bool,
    pub shows_contacts: bool,
    /// With the time at which it starts to fade.
    notice: Option<(String, Instant)>,
    /// Where the panel is, in pixels.
    panel_area: Option<egui::Rect>,
    /// The cursor's last move while the panel was hidden, for when it opens under the cursor.
    last_move: Option<WindowEvent>,
    /// `Some` from a press until the next frame, holding the events that came after it.
    /// A slider would miss a tap whose release it saw in the same frame.
    held_back: Option<Vec<WindowEvent>>,
    /// egui has seen a press and is owed its release, even if the panel is hidden meanwhile.
    is_pressed: bool,
    wants_repaint: bool,
    frame_ms: f32,
}

impl Overlay {
    /// Shows `text` for about as long as it takes to read.
    pub fn announce(&mut self, text: &str) {
        let stay = Duration::from_millis(700 + 30 * text.len().min(200) as u64);
        self.notice = Some((text.to_owned(), Instant::now() + stay));
    }

    /// Takes any event, and says whether it calls for a frame.
    pub fn handle(&mut self, window: &Window, event: &WindowEvent) -> bool {
        match (&mut self.egui, event) {
            (_, WindowEvent::RedrawRequested) => false,
            // Space and Enter are the water's keys unless something is being typed.
            (Some(egui), WindowEvent::KeyboardInput { .. })
                if !egui.egui_ctx.egui_wants_keyboard_input() =>
            {
                false
            }
            (Some(egui), _)
                if self.shows_panel || (self.is_pressed && press(event) == Some(false)) =>
            {
                if let Some(held_back) = &mut self.held_back {
                    held_back.push(event.clone());
                    return true;
                }
                self.is_pressed = press(event).unwrap_or(self.is_pressed);
                self.held_back = (press(event) == Some(true)).then(Vec::new);
                egui.on_window_event(window, event).repaint
            }
            (_, WindowEvent::CursorMoved { .. }) => {
                self.last_move = Some(event.clone());
                false
            }
            _ => false,
        }
    }

    pub fn wants_keys(&self) -> bool {
        self.shows_panel
            && self.egui.as_ref().is_some_and(|egui| egui.egui_ctx.egui_wants_keyboard_input())
    }

    /// Whether a press at `at` belongs to the panel.
    pub fn covers(&self, at: PhysicalPosition<f64>) -> bool {
        let has_menu =
            self.egui.as_ref().is_some_and(|egui| egui::Popup::is_any_open(&egui.egui_ctx));
        self.panel_area
            .is_some_and(|area| has_menu || area.contains(egui::pos2(at.x as f32, at.y as f32)))
    }

    /// When it next looks different by itself.
    pub fn next_frame(&self) -> Option<Instant> {
        let at_once = Instant::now().checked_sub(NOTICE_FADE).filter(|_| self.wants_repaint);
        at_once.or(self.notice.as_ref().map(|(_, fades_at)| *fades_at))
    }

    /// Draws over the frame that began at `start`, and returns what the panel asks for.
    pub fn draw(
        &mut self,
        event_loop: &ActiveEventLoop,
        gl_window: &GlWindow,
        session: &mut Session,
        start: Instant,
    ) -> Vec<Action> {
        let mut actions = Vec::new();
        self.notice.take_if(|(_, fades_at)| start >= *fades_at + NOTICE_FADE);
        (self.wants_repaint, self.panel_area) = (false, None);
        if !(self.shows_panel
            || self.shows_help
            || self.shows_contacts
            || self.held_back.is_some()
            || self.notice.is_some()
            || session.fault().is_some())
        {
            return actions;
        }
        let GlWindow { gl, window, .. } = gl_window;
        let egui = self.egui.get_or_insert_with(|| {
            let egui = EguiGlow::new(
                event_loop,
                gl.api().clone(),
                None,
                Some(window.scale_factor() as f32),
                false,
            );
            controls::set_style(&egui.egui_ctx);
            egui
        });
        if self.shows_panel {
            gl.finish();
            self.frame_ms += (start.elapsed().as_secs_f32() * 1000.0 - self.frame_ms) * 0.2;
            self.last_move.take().map(|event| egui.on_window_event(window, &event));
        }
        egui.run(window, |ui| {
            let top = session.fault().map_or(0.0, |fault| notices::fault(ui, fault));
            if self.shows_contacts {
                let area = session.config().tuio.map(|tuio| tuio.area);
                notices::contacts(ui, area, session.water.effect.input().pointers());
            }
            if self.shows_panel {
                let area = controls::panel(ui, top, session, self.frame_ms, &mut actions);
                self.panel_area = Some(area * ui.pixels_per_point());
            }
            if self.shows_help {
                notices::help(ui);
            }
            if let Some((text, fades_at)) = &self.notice {
                notices::notice(
                    ui,
                    text,
                    1.0 - start.saturating_duration_since(*fades_at).div_duration_f32(NOTICE_FADE),
                );
            }
        });
        egui.paint(window);
        self.wants_repaint = egui.egui_ctx.has_requested_repaint();
        for event in self.held_back.take().into_iter().flatten() {
            self.wants_repaint |= self.handle(window, &event);
        }
        actions
    }
}

/// True for a press, false for a release, and `None` for anything else.
fn press(event: &WindowEvent) -> Option<bool> {
    match event {
        WindowEvent::MouseInput { state, .. } => Some(state.is_pressed()),
        WindowEvent::Touch(touch) if touch.phase != TouchPhase::Moved => {
            Some(touch.phase == TouchPhase::Started)
        }
        _ => None,
    }
}

impl Drop for Overlay {
    fn drop(&mut self) {
        if let Some(egui) = &mut self.egui {
            egui.destroy();
        }
    }
}
