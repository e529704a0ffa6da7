//! How the water comes to rest, or fails to. No GL here.

use super::survey::Report;

/// A cell becomes zero when it is under this share of the highest wave, and under this height.
const LEAST_SHARE: f32 = 5e-5;
const NEGLIGIBLE_HEIGHT: f32 = 3e-5;
/// All of the water does once no wave is higher than this.
const FLAT_HEIGHT: f32 = 1e-6;

/// No stable material makes this much of a push, or gets near the second height at all.
const MOST_GAIN: f32 = 1e4;
const MOST_HEIGHT: f32 = 1e12;

/// Water settles only once no slope is over this. The damping then grows by this much each step,
/// which takes the last waves away smoothly, in under three seconds.
const SETTLING_SLOPE: f32 = 0.1;
const SETTLING_RAMP: f32 = 4e-4;
/// Waves that outlast so many steps of that are the algorithm's own.
const MOST_SETTLING_STEPS: u32 = 400;

#[derive(Clone, Default)]
pub struct Rest {
    /// The sum of the heights pushed since the water was flat.
    pushed_height: f32,
    /// The last survey's greatest values, and the greatest height of any survey since the last push.
    last: Report,
    record_height: f32,
    /// The last survey set that record.
    pub is_growing: bool,
    /// Lower cells become zero.
    pub least_height: f32,
    steps_since_push: u32,
    settling_steps: u32,
    /// The algorithm makes waves by itself, which are not to be settled.
    pub has_own_waves: bool,
    pub surveys_of_algorithm: u32,
    pub has_blown_up: bool,
}

impl Rest {
    pub fn note_new_algorithm(&mut self) {
        (self.has_own_waves, self.surveys_of_algorithm, self.has_blown_up) = (false, 0, false);
    }

    pub fn note_push(&mut self, height: f32) {
        self.pushed_height += height;
        (self.record_height, self.steps_since_push, self.settling_steps) = (0.0, 0, 0);
    }

    pub fn note_flat(&mut self) {
        *self = Self {
            has_own_waves: self.has_own_waves,
            has_blown_up: self.has_blown_up,
            surveys_of_algorithm: self.surveys_of_algorithm,
            ..Self::default()
        };
    }

    /// Whether water that is `height` high cannot have come from what was pushed. NaN cannot.
    pub fn is_blown_up(&self, height: f32) -> bool {
        height.is_nan() || height > (MOST_GAIN * self.pushed_height.max(1.0)).min(MOST_HEIGHT)
    }

    pub fn take_survey(&mut self, greatest: Report) {
        let height = greatest.height;
        let is_dying = height > 0.0 && height < FLAT_HEIGHT && height <= self.last.height;
        self.least_height =
            if is_dying { FLAT_HEIGHT } else { (LEAST_SHARE * height).min(NEGLIGIBLE_HEIGHT) };
        self.is_growing = height > self.record_height;
        self.has_own_waves |= height > 0.0 && self.pushed_height == 0.0;
        self.surveys_of_algorithm = self.surveys_of_algorithm.saturating_add(1);
        (self.last, self.record_height) = (greatest, height.max(self.record_height));
    }

    /// Counts a step, and gives the share of the waves to keep, if they settle after `steps` alone.
    pub fn settle(&mut self, steps: Option<f64>) -> f32 {
        let is_due = steps.is_some_and(|steps| f64::from(self.steps_since_push) > steps);
        let is_gentle = self.settling_steps > 0 || self.last.slope < SETTLING_SLOPE;
        self.steps_since_push = self.steps_since_push.saturating_add(1);
        self.has_own_waves |= self.settling_steps > MOST_SETTLING_STEPS;
        let settles = is_due && is_gentle && self.last.height > 0.0 && !self.has_own_waves;
        self.settling_steps = if settles { self.settling_steps + 1 } else { 0 };
        (-SETTLING_RAMP * self.settling_steps as f32).exp()
    }
}
