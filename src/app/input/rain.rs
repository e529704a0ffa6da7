//! Rain: drops of varied size, at random times and places.

use std::ops::RangeInclusive;

use crate::effect_input::{EffectInput, Splash};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RainConfig {
    /// Drops a second.
    pub rate: f64,
    pub weight: f32,
    /// In the window, it rains only after this many seconds with no touch.
    pub idle: f64,
}

impl RainConfig {
    pub const RATE: RangeInclusive<f64> = 0.0..=10_000.0;
}

pub struct Rain {
    random: fastrand::Rng,
    /// How much more rain, in drops of the mean rate, must pass before the next one lands.
    wait: f64,
}

impl Rain {
    pub fn new(seed: u64) -> Self {
        let mut random = fastrand::Rng::with_seed(seed);
        Self { wait: random.f64(), random }
    }

    pub fn feed(&mut self, config: RainConfig, seconds: f64, input: &mut EffectInput) {
        // In extreme slow motion a step lasts very long; its rain is not all let down at once.
        self.wait -= config.rate * seconds.min(1.0);
        while self.wait < 0.0 {
            // Exponential gaps, as between real raindrops.
            self.wait -= (1.0 - self.random.f64()).ln();
            let position = [self.random.f32(), self.random.f32()];
            // Many small drops and a few fat ones.
            let bulk = self.random.f32().powi(2);
            input.push_drop(Splash {
                position,
                weight: config.weight * (0.45 + 0.45 * bulk),
                size: 0.7 + 0.5 * bulk,
            });
        }
    }
}
