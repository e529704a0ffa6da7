//! Feeding egui and running it, only while something shows.

use std::time::{Duration, Instant};

use egui_glow::EguiGlow;
use winit::dpi::PhysicalPosition;
use winit::event::{TouchPhase, WindowEvent};
use winit::event_loop::ActiveEventLoop;
use winit::window::Window;

use oilwave::internal::GlWindow;

use super::{controls, notices};
use crate::app::action::Action;
use crate::app::window::view::{Notice, Toggles, View};

const NOTICE_FADE: Duration = Duration::from_millis(300);

#[derive(Default)]
pub struct Gui {
    /// Made when it is first needed. While nothing shows, it is neither fed nor run.
    egui: Option<EguiGlow>,
    /// When the notice that is showing starts to fade.
    notice_fades_at: Option<Instant>,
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

impl Gui {
    /// Takes any event, and says whether it calls for a frame.
    pub fn handle(&mut self, window: &Window, event: &WindowEvent, shows_panel: bool) -> bool {
        match (&mut self.egui, event) {
            (_, WindowEvent::RedrawRequested) => false,
            // Space and Enter are the water's keys unless something is being typed.
            (Some(egui), WindowEvent::KeyboardInput { .. })
                if !egui.egui_ctx.egui_wants_keyboard_input() =>
            {
                false
            }
            (Some(egui), _) if shows_panel || (self.is_pressed && press(event) == Some(false)) => {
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
        self.egui.as_ref().is_some_and(|egui| egui.egui_ctx.egui_wants_keyboard_input())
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
        at_once.or(self.notice_fades_at)
    }

    /// Draws over the frame that began at `start`, and returns what the panel asks for.
    pub fn draw(
        &mut self,
        event_loop: &ActiveEventLoop,
        gl_window: &GlWindow,
        view: &View,
        start: Instant,
    ) -> Vec<Action> {
        let mut actions = Vec::new();
        let Toggles { shows_panel, shows_help, shows_touches, .. } = view.toggles;
        let notice = view.notice.filter(|notice| start < notice.fades_at + NOTICE_FADE);
        self.notice_fades_at = notice.map(|notice| notice.fades_at);
        (self.wants_repaint, self.panel_area) = (false, None);
        let has_text = view.shows_hint || notice.is_some() || view.problems.iter().next().is_some();
        if !(shows_panel || shows_help || shows_touches || has_text || self.held_back.is_some()) {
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
        if shows_panel {
            gl.finish();
            self.frame_ms += (start.elapsed().as_secs_f32() * 1000.0 - self.frame_ms) * 0.2;
            self.last_move.take().map(|event| egui.on_window_event(window, &event));
        }
        egui.run(window, |ui| {
            let top = notices::problems(ui, view.problems);
            if shows_touches {
                notices::touches(ui, view.project.config.tuio.area, &view.touches);
            }
            if shows_panel {
                let area = controls::panel(ui, top, view, self.frame_ms, &mut actions);
                self.panel_area = Some(area * ui.pixels_per_point());
            }
            if shows_help {
                notices::help(ui);
            }
            if let Some(Notice { text, fades_at }) = notice {
                notices::notice(
                    ui,
                    text,
                    1.0 - start.saturating_duration_since(*fades_at).div_duration_f32(NOTICE_FADE),
                );
            } else if view.shows_hint {
                notices::notice(ui, "Click and drag to make ripples.  F1 lists the keys.", 1.0);
            }
        });
        egui.paint(window);
        self.wants_repaint = egui.egui_ctx.has_requested_repaint();
        for event in self.held_back.take().into_iter().flatten() {
            self.wants_repaint |= self.handle(window, &event, shows_panel);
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

impl Drop for Gui {
    fn drop(&mut self) {
        if let Some(egui) = &mut self.egui {
            egui.destroy();
        }
    }
}
