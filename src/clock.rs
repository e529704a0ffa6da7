//! From elapsed time to fixed steps.

pub const STEPS_PER_SECOND: f64 = 60.0;
/// A frame that ends this close to a step, in steps, ends on it. Sums of 1/60 are never exact.
const SNAP: f64 = 1e-4;
/// In seconds. A take can still tell such steps apart.
const SHORTEST_STEP: f64 = 1e-5;
/// Shaders get the time as a 32-bit float, which would jitter after some hours.
pub const TIME_PERIOD: f64 = 3600.0;

/// The stretch of time that one step covers, in seconds of running water since the start.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Step {
    /// When the step before it ended.
    pub start: f64,
    /// When it ends.
    pub end: f64,
}

/// A time at which the water is seen.
#[derive(Clone, Copy)]
pub struct Moment {
    pub seconds: f64,
    /// The seconds that the water has run for, which `speed` makes faster or slower.
    pub water_time: f64,
    /// The share of the newest heights; the rest is the heights before them.
    pub blend: f32,
}

/// Keeps the water level with the time shown, or less than one step ahead of it.
#[derive(Clone, Debug, Default)]
pub struct Clock {
    /// How far the newest step lies past the time shown, in steps.
    ahead: f64,
    newest: Step,
    steps: u64,
    shown: f64,
    /// The same at the speed of the water.
    water_time: f64,
}

impl Clock {
    /// Lets `elapsed` seconds pass, and returns how many steps fall due.
    pub fn advance(&mut self, elapsed: f64, speed: f64) -> u32 {
        self.shown += elapsed;
        self.water_time += elapsed * speed;
        let passed = elapsed * speed * STEPS_PER_SECOND;
        let mut owed = passed - self.ahead;
        // In extreme slow motion, a whole frame is less than `SNAP`.
        if (owed - owed.round()).abs() < SNAP.min(passed / 100.0) {
            owed = owed.round();
        }
        let steps = owed.ceil().max(0.0);
        self.ahead = steps - owed;
        steps as u32
    }

    /// Takes the first of the `steps_left` that fell due. Its times do not depend on the frame rate.
    pub fn step(&mut self, speed: f64, steps_left: u32) -> Step {
        let start = self.newest.end;
        self.steps += 1;
        let length = 1.0 / (speed * STEPS_PER_SECOND);
        // A change of speed within a step, or a standstill, puts the steps out of line with the time shown.
        let in_line = self.shown + (self.ahead - f64::from(steps_left - 1)) * length;
        let is_in_line = (start + length - in_line).abs() < 0.01 * length;
        let end = if is_in_line { start + length } else { in_line.max(start + SHORTEST_STEP) };
        self.newest = Step { start, end };
        self.newest
    }

    /// The moment that the picture shows.
    pub fn shown(&self) -> Moment {
        Moment {
            seconds: self.shown,
            water_time: self.water_time,
            blend: (1.0 - self.ahead) as f32,
        }
    }

    /// The end of the last step that was taken.
    pub fn newest(&self) -> Moment {
        let water_time = self.steps as f64 / STEPS_PER_SECOND;
        Moment { seconds: self.newest.end, water_time, blend: 1.0 }
    }
}

/// `seconds` as shaders are given it.
pub fn shader_time(seconds: f64) -> f32 {
    (seconds % TIME_PERIOD) as f32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_second_is_sixty_steps_at_any_frame_rate() {
        for fps in [1, 24, 25, 60, 144, 1000] {
            let mut clock = Clock::default();
            let elapsed = f64::from(1.0 / fps as f32);
            let steps: u32 = (0..fps).map(|_| clock.advance(elapsed, 1.0)).sum();
            assert_eq!((steps, clock.shown().blend), (60, 1.0), "{fps} fps");
        }
    }

    #[test]
    fn frames_between_steps_blend_without_delay() {
        let mut clock = Clock::default();
        let frames = [(); 5].map(|()| (clock.advance(1.0 / 60.0, 0.25), clock.shown().blend));
        assert_eq!(frames, [(1, 0.25), (0, 0.5), (0, 0.75), (0, 1.0), (1, 0.25)]);
    }

    #[test]
    fn the_slowest_motion_still_moves() {
        let mut clock = Clock::default();
        assert_eq!((0..20_000).map(|_| clock.advance(0.001, 0.001)).sum::<u32>(), 2);
    }

    #[test]
    fn time_is_still_smooth_after_thirty_days() {
        let mut clock = Clock::default();
        clock.advance(30.0 * 86400.0 - 100.0, 1.0);
        for _ in 0..1000 {
            let before = shader_time(clock.shown().seconds);
            assert_eq!(clock.advance(1.0 / 60.0, 1.0), 1);
            assert!((shader_time(clock.shown().seconds) - before - 1.0 / 60.0).abs() < 3e-4);
        }
    }
}
