//! The contacts' way from the socket to the water.

use std::collections::BTreeMap;

use anyhow::Result;
use oilwave::{EffectInput, Position, Splash, Step};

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

/// A blob stands still once it has kept within this share of its radius for so many seconds. It then
/// pushes no more, since a wide push in one place digs a crater.
const SWAY: f32 = 0.15;
const STANDING_SECONDS: f64 = 0.3;

struct Blob {
    /// As it was last reported.
    contact: Splash,
    /// Where it last took a step, and on which side of its way.
    stride: (Position, f32),
    /// Where it has stood, and for how many seconds.
    stand: (Position, f64),
}

impl Blob {
    fn push(&self) -> Splash {
        let is_standing = self.stand.1 > STANDING_SECONDS;
        Splash { weight: if is_standing { 0.0 } else { self.contact.weight }, ..self.contact }
    }

    fn follow(&mut self, contact: Splash, water: &mut EffectInput) {
        self.contact = contact;
        if water.distance(self.stand.0, contact.position) > SWAY * contact.size * water.radius() {
            self.stand = (contact.position, 0.0);
        }
        if contact.size > STEP_SIZE {
            step(&mut self.stride, contact, water);
        }
    }
}

pub struct Tuio {
    config: TuioConfig,
    listener: Listener<Tracker>,
    blobs: BTreeMap<u64, Blob>,
}

impl Tuio {
    pub fn new(wake: Waker) -> Self {
        Self {
            config: TuioConfig::default(),
            listener: Listener::new(wake),
            blobs: BTreeMap::new(),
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
            let mut contact = splash(&self.config, touch, water.input);
            if touch.size != [0.0; 2] {
                let at = contact.position;
                let blob = self.blobs.entry(serial).or_insert(Blob {
                    contact,
                    stride: (at, 1.0),
                    stand: (at, 0.0),
                });
                blob.follow(contact, water.input);
                contact = blob.push();
            }
            water.contact(serial, contact, splashes);
            if is_lifted {
                self.blobs.remove(&serial);
                water.lift(serial);
            }
        });
    }

    /// A tracker may send nothing of a blob that stands still.
    fn step(&mut self, Step { start, end }: Step, water: &mut Feed) {
        for (&serial, blob) in &mut self.blobs {
            let before = blob.push();
            blob.stand.1 += end - start;
            if blob.push() != before {
                water.contact(serial, blob.push(), false);
            }
        }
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
