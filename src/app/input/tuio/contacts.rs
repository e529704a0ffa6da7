//! The contacts' way from the socket to the water.

use std::collections::BTreeMap;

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

/// The size of the drop that a blob's step makes.
const STEP_SIZE: f32 = 1.6;

pub struct Tuio {
    config: TuioConfig,
    listener: Listener<Tracker>,
    /// For each blob, where it last took a step, and on which side of its way.
    strides: BTreeMap<u64, (Position, f32)>,
}

impl Tuio {
    pub fn new(wake: Waker) -> Self {
        Self {
            config: TuioConfig::default(),
            listener: Listener::new(wake),
            strides: BTreeMap::new(),
        }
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
            let contact = splash(&self.config, touch, water.input);
            water.contact(serial, contact, splashes);
            if contact.size > STEP_SIZE {
                step(
                    self.strides.entry(serial).or_insert((contact.position, 1.0)),
                    contact,
                    water.input,
                );
            }
            if is_lifted {
                self.strides.remove(&serial);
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
    Splash { position: place(config, position), weight: size.recip(), size }
}

/// A wide push alone leaves a smooth trough, so a blob also makes a ring each time that it has
/// gone its own radius, to the left and the right in turn.
fn step((last, side): &mut (Position, f32), blob: Splash, water: &mut EffectInput) {
    let ([x, y], radius, gone) =
        (blob.position, blob.size * water.radius(), water.distance(*last, blob.position));
    if gone > radius {
        let aspect = water.distance([0.0; 2], [1.0, 0.0]) / water.distance([0.0; 2], [0.0, 1.0]);
        let aside = 0.5 * *side * radius / gone;
        let position = [x - aside * (y - last[1]) / aspect, y + aside * (x - last[0]) * aspect];
        water.push_drop(Splash { position, weight: 0.7, size: STEP_SIZE });
        (*last, *side) = (blob.position, -*side);
    }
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
