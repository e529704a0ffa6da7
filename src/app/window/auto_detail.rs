//! `detail = "auto"`: low while frames are late, and high again when there is room.

/// A frame is late if it takes this many times as long as it should,
const LATE: f64 = 1.25;
/// and if drawing takes this share of that. Otherwise the desktop is holding it back.
const OUR_FAULT: f64 = 0.5;
/// It steps down once late frames are ahead of the others by so many seconds, of which one frame
/// counts for no more than `LONGEST_FRAME`. So a shader that compiles or a scene that loads is no cause.
const PATIENCE: f64 = 0.6;
const LONGEST_FRAME: f64 = 0.2;
/// At low detail, one frame is timed in so many seconds.
const SAMPLE_PERIOD: f64 = 0.5;
/// There is room if high detail, at this many times the cost, would take no more than a frame's time.
const HIGH_COST: f64 = 2.5;
/// The seconds for which there must be room, at first. Each step down makes them `BACK_OFF` times as many.
const FIRST_WAIT: f64 = 3.0;
const BACK_OFF: f64 = 4.0;
/// So many seconds at high detail show that the last step up was right.
const PROOF: f64 = 600.0;

#[derive(Default)]
pub struct AutoDetail {
    pub is_low: bool,
    /// In seconds: by how much late frames are ahead, and how long there has been room.
    lateness: f64,
    room: f64,
    since_sample: f64,
    since_step: f64,
    /// Those that were wrong.
    steps_up: i32,
}

impl AutoDetail {
    /// Whether to time the frame that began `elapsed` seconds after the last, where `due` was wanted.
    /// That waits for the GPU, so a machine that keeps up is never asked to.
    pub fn wants_cost(&self, elapsed: f64, due: f64) -> bool {
        if self.is_low { self.since_sample >= SAMPLE_PERIOD } else { elapsed > LATE * due }
    }

    /// Takes note of that frame, and of its `cost` in seconds if it was timed.
    pub fn note_frame(&mut self, elapsed: f64, due: f64, cost: Option<f64>) {
        let seconds = elapsed.min(LONGEST_FRAME);
        self.since_step += seconds;
        if self.is_low {
            self.since_sample = if cost.is_some() { 0.0 } else { self.since_sample + seconds };
            let is_tight = cost.is_some_and(|cost| HIGH_COST * cost > due);
            self.room = if is_tight { 0.0 } else { self.room + seconds };
            if self.room >= FIRST_WAIT * BACK_OFF.powi(self.steps_up) {
                *self = Self { steps_up: self.steps_up + 1, ..Self::default() };
            }
        } else {
            let is_late = cost.is_some_and(|cost| cost > OUR_FAULT * elapsed);
            self.lateness = (self.lateness + if is_late { seconds } else { -seconds }).max(0.0);
            if self.lateness >= PATIENCE {
                let steps_up = if self.since_step < PROOF { self.steps_up } else { 0 };
                *self = Self { is_low: true, steps_up, ..Self::default() };
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const DUE: f64 = 1.0 / 60.0;

    /// The times of its steps in ten minutes, if a frame at a time costs `costs` at high and low detail.
    fn steps(least_interval: f64, costs: impl Fn(f64) -> [f64; 2]) -> Vec<f64> {
        let (mut auto, mut time, mut elapsed, mut steps) =
            (AutoDetail::default(), 0.0, DUE, Vec::new());
        while time < 600.0 {
            let (was_low, cost) = (auto.is_low, costs(time)[usize::from(auto.is_low)]);
            auto.note_frame(elapsed, DUE, auto.wants_cost(elapsed, DUE).then_some(cost));
            elapsed = ((cost / DUE).ceil() * DUE).max(least_interval);
            time += elapsed;
            steps.extend((auto.is_low != was_low).then_some(time));
        }
        steps
    }

    #[test]
    fn a_machine_that_keeps_up_never_steps_down_for_a_stall_or_a_slow_desktop() {
        let stalls = |time: f64| if time % 5.0 < 0.02 { [2.0; 2] } else { [0.016, 0.005] };
        assert_eq!(steps(DUE, stalls), [0.0; 0]);
        assert_eq!(steps(0.05, |_| [0.016, 0.005]), [0.0; 0]);
    }

    #[test]
    fn late_frames_step_down_within_a_second_and_stay_there() {
        for high in [0.018, 0.05, 0.2] {
            assert!(
                matches!(steps(DUE, |_| [high, high / 2.0])[..], [time] if time <= 1.0),
                "{high}"
            );
        }
    }

    #[test]
    fn it_steps_up_when_there_is_room_and_ever_more_rarely_if_that_is_wrong() {
        let storm = |time| if time < 10.0 { [0.03, 0.015] } else { [0.008, 0.004] };
        assert!(matches!(steps(DUE, storm)[..], [_, up] if (12.0..14.0).contains(&up)));
        let misleading = steps(DUE, |_| [0.03, 0.002]);
        assert!(
            misleading.len() <= 9 && misleading[misleading.len() - 1] < 300.0,
            "{misleading:?}"
        );
    }
}
