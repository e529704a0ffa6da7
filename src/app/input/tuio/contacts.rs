//! The contacts' way from the socket to the water.

use anyhow::Result;
use oilwave::{EffectInput, Position, Splash};

use super::frame::Touch;
use super::tracker::{Contact, Tracker};
use crate::app::action::Waker;
use crate::app::config_manager::{Config, TuioConfig};
use crate::app::input::listener::Listener;
use crate::app::input::source::{Feed, InputSource};

/// A blob's size moves in steps of this factor, so that a tracker's jitter does not flutter it.
const SIZE_STEP: f32 = 1.1;

pub struct Tuio {
    config: TuioConfig,
    listener: Listener<Tracker>,
}

impl Tuio {
    pub fn new(wake: Waker) -> Self {
        Self { config: TuioConfig::default(), listener: Listener::new(wake) }
    }
}

impl InputSource for Tuio {
    fn configure(&mut self, config: &Config, water: &mut Feed) -> Result<()> {
        self.listener.receiver().timeout = config.tuio.timeout;
        let outcome = self.listener.listen(config.tuio.listen);
        if self.config.listen != config.tuio.listen {
            self.listener.receiver().lift_all();
            self.poll(water);
        }
        self.config = config.tuio;
        outcome
    }

    fn poll(&mut self, water: &mut Feed) {
        self.listener.receiver().drain(|&Contact { serial, touch, splashes, .. }, is_lifted| {
            water.contact(serial, splash(&self.config, touch, water.input), splashes);
            if is_lifted {
                water.lift(serial);
            }
        });
    }
}

/// A blob pushes as a disc of its own area, and is never smaller than a finger.
fn splash(
    config: &TuioConfig,
    Touch { position, size: [width, height] }: Touch,
    water: &EffectInput,
) -> Splash {
    let [across, down] = [[width, 0.0], [0.0, height]]
        .map(|side| water.distance(place(config, [0.0; 2]), place(config, side)));
    let size = (0.5 * (across * down).sqrt() / water.radius()).clamp(1.0, 64.0);
    let size = SIZE_STEP.powf(size.log(SIZE_STEP).floor());
    // A wide push builds up for longer before it runs off, and would tear the picture.
    Splash { position: place(config, position), weight: size.powf(-0.75), size }
}

/// From the sensor to the surface. Axes are swapped first, so the flips are along the surface's.
pub fn place(
    &TuioConfig { area, flip_x, flip_y, swap_axes, .. }: &TuioConfig,
    [x, y]: Position,
) -> Position {
    let [x, y] = if swap_axes { [y, x] } else { [x, y] };
    let sensed = [if flip_x { 1.0 - x } else { x }, if flip_y { 1.0 - y } else { y }];
    [0, 1].map(|i| area[i] + area[i + 2] * sensed[i])
}
