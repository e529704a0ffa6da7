//! When the next frame is due, and how much time it covers.

use std::time::{Duration, Instant};

use oilwave::{OilWavePostProcessing, Settings};
use winit::window::Window;

/// Frames are kept apart by us as well as by vsync, which some drivers and desktops ignore.
pub struct Pacing {
    of_monitor: Duration,
    /// 0 for no limit but the monitor's.
    pub max_fps: f64,
    /// When the last frame began; `None` after a sleep.
    last_frame: Option<Instant>,
    pub next_frame: Instant,
}

impl Pacing {
    pub fn new(now: Instant) -> Self {
        Self {
            of_monitor: Duration::from_secs(1) / 60,
            max_fps: 0.0,
            last_frame: None,
            next_frame: now,
        }
    }

    pub fn follow_monitor(&mut self, window: &Window) {
        let millihertz =
            window.current_monitor().and_then(|monitor| monitor.refresh_rate_millihertz());
        let hertz = f64::from(
            millihertz.filter(|rate| (20_000..1_000_000).contains(rate)).unwrap_or(60_000),
        ) / 1000.0;
        // A little fast, so that vsync sets the pace wherever it works.
        self.of_monitor = Duration::from_secs_f64(0.97 / hertz);
    }

    /// With no swaps, nothing ties our pace to the monitor's. A video's picture is therefore drawn
    /// when it falls due, and not at our next step, which would make it judder.
    pub fn look_again_after(&mut self, now: Instant, seconds: f64) {
        self.next_frame = self.next_frame.min(now + Duration::from_secs_f64(seconds + 1e-4));
    }

    pub fn sleep(&mut self) {
        self.last_frame = None;
    }

    /// The seconds since the last frame began, and the most that there should be. Nothing is late at 60 a second.
    pub fn interval(&self, now: Instant) -> (f64, f64) {
        let due = self.of_monitor.as_secs_f64().max(self.capped()).max(1.0 / 60.0);
        (self.last_frame.map_or(due, |last| (now - last).as_secs_f64()), due)
    }

    fn capped(&self) -> f64 {
        if self.max_fps > 0.0 { self.max_fps.max(1.0).recip() } else { 0.0 }
    }

    /// The seconds that the frame beginning `now` covers. After a sleep that is one step, so that
    /// the touch that ended the sleep shows; after a stall or a suspend it is a few.
    pub fn begin_frame(&mut self, now: Instant) -> f64 {
        let capped = self.capped();
        let interval = self.of_monitor.max(Duration::from_secs_f64(capped));
        self.next_frame = (self.next_frame + interval).clamp(now + interval / 2, now + interval);
        let elapsed = self.last_frame.replace(now).map(|last| (now - last).as_secs_f64());
        elapsed
            .unwrap_or(1.0 / Settings::STEPS_PER_SECOND)
            .min(OilWavePostProcessing::LONGEST_FRAME.max(1.5 * capped))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_suspend_is_followed_by_no_burst() {
        let start = Instant::now();
        let mut pacing = Pacing::new(start);
        pacing.begin_frame(start);
        let morning = start + Duration::from_secs(8 * 3600);
        assert_eq!(pacing.begin_frame(morning), OilWavePostProcessing::LONGEST_FRAME);
        assert!(pacing.next_frame > morning);
    }
}
