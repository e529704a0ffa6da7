//! From the window's mouse and touch events to the effect's pointers.

use std::collections::BTreeSet;

use winit::dpi::PhysicalPosition;
use winit::event::{MouseButton, Touch, TouchPhase, WindowEvent};

use crate::app::config_manager::InputConfig;
use crate::effect_input::{EffectInput, Position};
use crate::rect::Size;

const MOUSE: u64 = 0;

/// Where events land, and under what rules.
pub struct Surface<'a> {
    pub input: &'a mut EffectInput,
    pub size: Size,
    pub config: InputConfig,
    /// Whether the panel is in the way at a place.
    pub is_covered: &'a dyn Fn(PhysicalPosition<f64>) -> bool,
}

impl Surface<'_> {
    fn position(&self, at: PhysicalPosition<f64>) -> Position {
        // An event names a pixel; its centre is what was pointed at.
        [0, 1].map(|i| (([at.x, at.y][i] + 0.5) / f64::from(self.size[i])) as f32)
    }

    fn takes_press(&self, at: PhysicalPosition<f64>) -> bool {
        self.config.pointer && !(self.is_covered)(at)
    }
}

#[derive(Default)]
pub struct Pointers {
    cursor: Option<PhysicalPosition<f64>>,
    /// X11 moves the cursor with the first finger, just before it reports that finger. So a move
    /// waits for the next event to show whose it was.
    unconfirmed: Option<PhysicalPosition<f64>>,
    is_pressed: bool,
    fingers: BTreeSet<u64>,
}

impl Pointers {
    /// Takes any event, and says whether it touched the water.
    pub fn handle(&mut self, event: &WindowEvent, surface: &mut Surface) -> bool {
        if let WindowEvent::Touch(touch) = event {
            self.unconfirmed.take_if(|at| *at == touch.location);
        }
        let has_moved = self.flush(surface);
        match *event {
            WindowEvent::CursorMoved { position, .. } => self.unconfirmed = Some(position),
            WindowEvent::MouseInput { button: MouseButton::Left, state, .. } => {
                let pressed_at =
                    self.cursor.filter(|&at| state.is_pressed() && surface.takes_press(at));
                self.is_pressed = pressed_at.is_some();
                match pressed_at {
                    Some(at) => surface.input.pointer(MOUSE, surface.position(at)),
                    None => surface.input.lift(MOUSE),
                }
                return has_moved || self.is_pressed;
            }
            WindowEvent::CursorLeft { .. } if !self.is_pressed => surface.input.lift(MOUSE),
            WindowEvent::Touch(touch) => return self.touch(touch, surface) || has_moved,
            // The release may now go to another window.
            WindowEvent::Focused(false) => {
                self.is_pressed = false;
                std::mem::take(&mut self.fingers)
                    .into_iter()
                    .chain([MOUSE])
                    .for_each(|id| surface.input.lift(id));
            }
            _ => {}
        }
        has_moved
    }

    /// Applies a cursor move that no touch has claimed, and says whether it touched the water.
    pub fn flush(&mut self, surface: &mut Surface) -> bool {
        let Some(at) = self.unconfirmed.take() else { return false };
        self.cursor = Some(at);
        let hovers = surface.config.hover && surface.takes_press(at);
        match (self.is_pressed, hovers) {
            (true, _) => surface.input.pointer(MOUSE, surface.position(at)),
            (false, true) => surface.input.hover(MOUSE, surface.position(at)),
            (false, false) => surface.input.lift(MOUSE),
        }
        self.is_pressed || hovers
    }

    fn touch(&mut self, Touch { id, phase, location, .. }: Touch, surface: &mut Surface) -> bool {
        // Above the mouse, and below TUIO.
        let id = id % (1 << 62) + 1;
        if phase == TouchPhase::Started && surface.takes_press(location) {
            surface.input.lift(id);
            self.fingers.insert(id);
        }
        if !self.fingers.contains(&id) {
            return false;
        }
        if phase != TouchPhase::Cancelled {
            surface.input.pointer(id, surface.position(location));
        }
        if matches!(phase, TouchPhase::Ended | TouchPhase::Cancelled) {
            self.fingers.remove(&id);
            surface.input.lift(id);
        }
        true
    }
}

#[cfg(test)]
mod tests {
    use winit::event::{DeviceId, ElementState};

    use super::*;

    fn touch(id: u64, phase: TouchPhase, x: f64) -> WindowEvent {
        WindowEvent::Touch(Touch {
            device_id: DeviceId::dummy(),
            phase,
            location: (x, 49.5).into(),
            force: None,
            id,
        })
    }

    fn cursor(x: f64) -> WindowEvent {
        WindowEvent::CursorMoved { device_id: DeviceId::dummy(), position: (x, 49.5).into() }
    }

    fn press() -> WindowEvent {
        WindowEvent::MouseInput {
            device_id: DeviceId::dummy(),
            state: ElementState::Pressed,
            button: MouseButton::Left,
        }
    }

    /// The pointers that are down after `events`, and how many stamps the next step gets.
    fn outcome(config: InputConfig, events: &[WindowEvent]) -> (usize, usize) {
        let (mut input, mut pointers, mut stamps) =
            (EffectInput::new(), Pointers::default(), Vec::new());
        let mut surface =
            Surface { input: &mut input, size: [100, 100], config, is_covered: &|at| at.x > 90.0 };
        for event in events {
            pointers.handle(event, &mut surface);
        }
        pointers.flush(&mut surface);
        input.take_step(1, &mut stamps);
        (input.pointers().count(), stamps.len())
    }

    const PLAIN: InputConfig = InputConfig { pointer: true, hover: false };
    const HOVER: InputConfig = InputConfig { pointer: true, hover: true };

    #[test]
    fn the_cursor_that_follows_a_finger_makes_no_second_stroke() {
        let finger = [touch(1, TouchPhase::Started, 10.0), touch(1, TouchPhase::Moved, 20.0)];
        let with_cursor = [cursor(10.0), finger[0].clone(), cursor(20.0), finger[1].clone()];
        assert_eq!(outcome(HOVER, &with_cursor), outcome(HOVER, &finger));
    }

    #[test]
    fn no_finger_sticks_after_a_cancel_or_a_loss_of_focus() {
        let down = [
            cursor(5.0),
            press(),
            touch(0, TouchPhase::Started, 10.0),
            touch(1, TouchPhase::Started, 20.0),
        ];
        let after = |event| outcome(PLAIN, &[&down[..], &[event]].concat()).0;
        assert_eq!(after(cursor(6.0)), 3);
        assert_eq!(after(touch(1, TouchPhase::Cancelled, 20.0)), 2);
        assert_eq!(after(WindowEvent::Focused(false)), 0);
    }

    #[test]
    fn hovering_ripples_only_when_asked() {
        assert_eq!(outcome(HOVER, &[cursor(10.0), cursor(20.0)]), (0, 1));
        assert_eq!(outcome(PLAIN, &[cursor(10.0), cursor(20.0)]), (0, 0));
    }

    #[test]
    fn presses_on_the_panel_or_with_input_off_do_nothing() {
        let presses = |x| {
            [
                cursor(x),
                press(),
                touch(1, TouchPhase::Started, x + 1.0),
                touch(1, TouchPhase::Moved, 5.0),
            ]
        };
        assert_eq!(outcome(PLAIN, &presses(95.0)), (0, 0));
        assert_eq!(outcome(InputConfig { pointer: false, hover: true }, &presses(10.0)), (0, 0));
    }
}
