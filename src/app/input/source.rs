//! What every source of input has in common.

use anyhow::Result;
use oilwave::internal::Size;
use oilwave::{EffectInput, Position, Splash, Step};
use winit::dpi::PhysicalPosition;
use winit::event::WindowEvent;

use crate::app::action::Command;
use crate::app::config_manager::{Change, Config};

/// A source implements what it needs of this, and is listed in `Inputs`.
pub trait InputSource {
    /// Follows the config, at start and after every change.
    fn configure(&mut self, config: &Config, water: &mut Feed) -> Result<()>;

    fn window_event(&mut self, _event: &WindowEvent, _area: &WindowArea, _water: &mut Feed) {}

    /// Passes on what has come in, each time that the window wakes.
    fn poll(&mut self, _water: &mut Feed) {}

    /// What it has been told to ask of the window since the last call.
    fn commands(&mut self) -> Vec<Command> {
        Vec::new()
    }

    /// Pushes what is due in `step`, which makes it land the same at any frame rate.
    fn step(&mut self, _step: Step, _water: &mut Feed) {}

    /// Hears of a change that was made after so many `seconds` of the water.
    fn note_change(&mut self, _seconds: f64, _change: &Change) {}

    /// Hears that `what` may have changed the picture, though it is no change that a script can make.
    fn note_unheld(&mut self, _what: &'static str) {}

    /// Starts again with the next step.
    fn rewind(&mut self) {}

    /// Whether time must go on for it while the water is calm.
    fn keeps_time(&self) -> bool {
        false
    }

    /// In how many seconds it pushes by itself, if nobody has touched the water for `idle`.
    fn next_push(&self, _idle: f64) -> Option<f64> {
        None
    }
}

/// Where a window's events land.
pub struct WindowArea<'a> {
    pub size: Size,
    /// Whether the panel is in the way at a place.
    pub is_covered: &'a dyn Fn(PhysicalPosition<f64>) -> bool,
}

/// The water as one source sees it. Its pointers' ids are its own.
pub struct Feed<'a> {
    pub input: &'a mut EffectInput,
    /// The seconds since someone last touched the water.
    pub idle: f64,
    pub(super) source: u8,
    pub(super) was_touched: bool,
    pub(super) pressed_at: Option<Position>,
}

impl<'a> Feed<'a> {
    pub fn new(input: &'a mut EffectInput, idle: f64) -> Self {
        Self { input, idle, source: 0, was_touched: false, pressed_at: None }
    }

    fn id(&self, own: u64) -> u64 {
        own << u8::BITS | u64::from(self.source)
    }

    pub fn pointer(&mut self, id: u64, position: Position) {
        self.contact(id, position.into(), true);
    }

    pub fn contact(&mut self, id: u64, contact: Splash, splashes: bool) {
        (self.was_touched, self.pressed_at) = (true, Some(contact.position));
        self.input.contact(self.id(id), contact, splashes);
    }

    pub fn hover(&mut self, id: u64, position: Position) {
        self.was_touched = true;
        self.input.hover(self.id(id), position);
    }

    pub fn lift(&mut self, id: u64) {
        self.input.lift(self.id(id));
    }
}
