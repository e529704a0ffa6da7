//! Rain: drops of varied size, at random times and places.

use anyhow::Result;
use oilwave::{Splash, Step};
use smart_default::SmartDefault;

use super::source::{Feed, InputSource};
use crate::app::config_manager::{Config, RainConfig};

#[derive(SmartDefault)]
pub struct Rain {
    config: RainConfig,
    seed: Option<i64>,
    #[default(fastrand::Rng::with_seed(0))]
    random: fastrand::Rng,
    /// How much more rain, in drops of the mean rate, must pass before the next one lands.
    wait: f64,
}

impl InputSource for Rain {
    fn configure(&mut self, config: &Config, _: &mut Feed) -> Result<()> {
        self.config = config.rain;
        if self.seed.replace(config.seed) != Some(config.seed) {
            self.rewind();
        }
        Ok(())
    }

    fn step(&mut self, step: Step, water: &mut Feed) {
        if water.idle < self.config.idle {
            return;
        }
        // In extreme slow motion a step lasts very long; its rain is not all let down at once.
        self.wait -= self.config.rate * (step.end - step.start).min(1.0);
        while self.wait < 0.0 {
            // Exponential gaps, as between real raindrops.
            self.wait -= (1.0 - self.random.f64()).ln();
            let position = [self.random.f32(), self.random.f32()];
            // Many small drops and a few fat ones.
            let bulk = self.random.f32().powi(2);
            let weight = self.config.weight as f32 * (0.45 + 0.45 * bulk);
            water.input.push_drop(Splash { position, weight, size: 0.7 + 0.5 * bulk });
        }
    }

    fn rewind(&mut self) {
        self.random.seed(self.seed.unwrap_or(0) as u64);
        self.wait = self.random.f64();
    }

    fn next_push(&self, idle: f64) -> Option<f64> {
        (self.config.rate > 0.0).then(|| (self.config.idle - idle).max(0.0))
    }
}
