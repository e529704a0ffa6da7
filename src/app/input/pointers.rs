//! From the window's mouse and touch events to the effect's pointers.

use std::collections::BTreeSet;

use anyhow::Result;
use oilwave::Position;
use winit::dpi::PhysicalPosition;
use winit::event::{MouseButton, Touch, TouchPhase, WindowEvent};

use super::source::{Feed, InputSource, WindowArea};
use crate::app::config_manager::{Config, InputConfig};

/// Fingers are numbered after it.
const MOUSE: u64 = 0;

/// Where an event landed.
#[derive(Clone, Copy)]
struct Spot {
    pixel: PhysicalPosition<f64>,
    position: Position,
    /// A press there is for the water.
    is_water: bool,
}

#[derive(Default)]
pub struct Pointers {
    config: InputConfig,
    cursor: Option<PhysicalPosition<f64>>,
    /// X11 moves the cursor with the first finger, just before it reports that finger. So a move
    /// waits for the next event to show whose it was.
    unconfirmed: Option<Spot>,
    is_pressed: bool,
    fingers: BTreeSet<u64>,
}

impl InputSource for Pointers {
    fn configure(&mut self, config: &Config, _: &mut Feed) -> Result<()> {
        self.config = config.input;
        Ok(())
    }

    fn window_event(&mut self, event: &WindowEvent, area: &WindowArea, water: &mut Feed) {
        if let WindowEvent::Touch(touch) = event {
            self.unconfirmed.take_if(|spot| spot.pixel == touch.location);
        }
        self.poll(water);
        match *event {
            WindowEvent::CursorMoved { position, .. } => {
                self.unconfirmed = Some(self.spot(position, area))
            }
            WindowEvent::MouseInput { button: MouseButton::Left, state, .. } => {
                let pressed =
                    self.cursor.filter(|_| state.is_pressed()).map(|pixel| self.spot(pixel, area));
                self.is_pressed = pressed.is_some_and(|spot| spot.is_water);
                match pressed.filter(|spot| spot.is_water) {
                    Some(spot) => water.pointer(MOUSE, spot.position),
                    None => water.lift(MOUSE),
                }
            }
            WindowEvent::CursorLeft { .. } if !self.is_pressed => water.lift(MOUSE),
            WindowEvent::Touch(touch) => self.touch(touch, area, water),
            // The release may now go to another window.
            WindowEvent::Focused(false) => {
                self.is_pressed = false;
                std::mem::take(&mut self.fingers)
                    .into_iter()
                    .chain([MOUSE])
                    .for_each(|id| water.lift(id));
            }
            _ => {}
        }
    }

    /// Applies a cursor move that no touch has claimed.
    fn poll(&mut self, water: &mut Feed) {
        let Some(spot) = self.unconfirmed.take() else { return };
        self.cursor = Some(spot.pixel);
        match (self.is_pressed, self.config.hover && spot.is_water) {
            (true, _) => water.pointer(MOUSE, spot.position),
            (false, true) => water.hover(MOUSE, spot.position),
            (false, false) => water.lift(MOUSE),
        }
    }
}

impl Pointers {
    fn spot(&self, pixel: PhysicalPosition<f64>, area: &WindowArea) -> Spot {
        // An event names a pixel; its centre is what was pointed at.
        let position =
            [0, 1].map(|i| (([pixel.x, pixel.y][i] + 0.5) / f64::from(area.size[i])) as f32);
        Spot { pixel, position, is_water: self.config.pointer && !(area.is_covered)(pixel) }
    }

    fn touch(
        &mut self,
        Touch { id, phase, location, .. }: Touch,
        area: &WindowArea,
        water: &mut Feed,
    ) {
        let (id, spot) = (id.wrapping_add(1), self.spot(location, area));
        if phase == TouchPhase::Started && spot.is_water {
            water.lift(id);
            self.fingers.insert(id);
        }
        if self.fingers.contains(&id) && phase != TouchPhase::Cancelled {
            water.pointer(id, spot.position);
        }
        if matches!(phase, TouchPhase::Ended | TouchPhase::Cancelled) && self.fingers.remove(&id) {
            water.lift(id);
        }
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

    /// The pointers that are down after `events`, and whether the next step would push nothing.
    fn outcome(config: InputConfig, events: &[WindowEvent]) -> (usize, bool) {
        let (mut input, mut pointers) =
            (oilwave::EffectInput::default(), Pointers { config, ..Pointers::default() });
        let mut feed = Feed::new(&mut input, 0.0);
        let area = WindowArea { size: [100, 100], is_covered: &|at| at.x > 90.0 };
        events.iter().for_each(|event| pointers.window_event(event, &area, &mut feed));
        pointers.poll(&mut feed);
        (input.pointers().count(), input.is_idle())
    }

    const PLAIN: InputConfig = InputConfig { splash: 1.0, wake: 1.0, pointer: true, hover: false };
    const HOVER: InputConfig = InputConfig { hover: true, ..PLAIN };

    #[test]
    fn the_cursor_that_follows_a_finger_makes_no_second_stroke() {
        let finger = [
            touch(1, TouchPhase::Started, 95.0),
            touch(1, TouchPhase::Moved, 20.0),
            touch(1, TouchPhase::Moved, 30.0),
        ];
        let [down, first, second] = finger;
        assert_eq!(
            outcome(HOVER, &[cursor(95.0), down, cursor(20.0), first, cursor(30.0), second]),
            (0, true)
        );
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
        assert_eq!(outcome(HOVER, &[cursor(10.0), cursor(20.0)]), (0, false));
        assert_eq!(outcome(PLAIN, &[cursor(10.0), cursor(20.0)]), (0, true));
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
        assert_eq!(outcome(PLAIN, &presses(95.0)), (0, true));
        assert_eq!(outcome(InputConfig { pointer: false, ..HOVER }, &presses(10.0)), (0, true));
    }
}
