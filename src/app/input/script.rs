//! Scripts: drops and strokes at set times.

use std::sync::Arc;

use anyhow::Result;
use oilwave::{EffectInput, Position, Push, Splash, Step};

use super::source::{Feed, InputSource};
use crate::app::config_manager::{Config, Cue, Point};

/// Steps end at sums of 1/60, which fall just to either side of a time like 0.5.
const EPSILON: f64 = 1e-7;
const DEMO_SECONDS: f64 = 4.0;

/// A stroke that has begun.
struct Stroke {
    path: Vec<Position>,
    /// When the pointer passes each point of the path.
    times: Vec<f64>,
    end: f64,
    weight: f32,
    size: f32,
}

impl Stroke {
    /// At an even speed, unless its points have times.
    fn new(cue: &Cue, input: &EffectInput) -> Self {
        let (path, seconds) =
            (Vec::from_iter(cue.stroke.iter().map(|it| it.position)), cue.end() - cue.at);
        let mut distances = vec![0.0];
        for pair in path.windows(2) {
            distances
                .push(distances[distances.len() - 1] + f64::from(input.distance(pair[0], pair[1])));
        }
        let pace = seconds.max(EPSILON) / distances[distances.len() - 1].max(EPSILON);
        let timed = cue.stroke.iter().zip(distances);
        let times =
            timed.map(|(point, distance)| cue.at + point.time.unwrap_or(distance * pace)).collect();
        Self { path, times, end: cue.end(), weight: cue.weight as f32, size: cue.size as f32 }
    }

    /// The index of the first point ahead of the pointer at `time`, and where the pointer is.
    fn place(&self, time: f64) -> (usize, Position) {
        let time = time.max(self.times[0]);
        let next = self.times.partition_point(|&passed| passed <= time);
        let (from, start) = (self.path[next - 1], self.times[next - 1]);
        let Some(to) = self.path.get(next) else { return (next, from) };
        let share = ((time - start) / (self.times[next] - start)) as f32;
        (next, [0, 1].map(|i| from[i] + (to[i] - from[i]) * share))
    }
}

#[derive(Default)]
pub struct Script {
    /// It plays the demo if the config has no script, rain or motion.
    has_demo: bool,
    /// The config's, and those of its entries that push, in order of time.
    script: Option<Arc<[Cue]>>,
    cues: Vec<Cue>,
    /// It starts again after this many seconds.
    period: Option<f64>,
    /// The weight with which a stroke begins.
    splash: f32,
    /// When it began; `None` until the first step.
    origin: Option<f64>,
    next: usize,
    strokes: Vec<Stroke>,
}

impl Script {
    pub fn or_demo() -> Self {
        Self { has_demo: true, ..Self::default() }
    }
}

fn start_of(cue: &Cue) -> f64 {
    cue.at + cue.stroke.first().and_then(|first| first.time).unwrap_or(0.0)
}

/// A few drops and a swirl.
fn demo() -> Vec<Cue> {
    let drop = |at, position, weight| Cue { at, drop: Some(position), weight, ..Cue::default() };
    let swirl = (0..=32).map(|point| {
        let along = point as f32 / 32.0;
        Point { position: [0.1 + 0.8 * along, 0.66 + 0.13 * (along * 7.0 + 0.6).sin()], time: None }
    });
    vec![
        drop(0.0, [0.5, 0.45], 1.0),
        drop(0.9, [0.24, 0.3], 1.0),
        Cue { at: 1.2, stroke: swirl.collect(), seconds: Some(1.9), ..Cue::default() },
        drop(1.8, [0.76, 0.28], 1.0),
        drop(2.4, [0.47, 0.24], 0.8),
        drop(3.3, [0.16, 0.5], 0.8),
    ]
}

impl InputSource for Script {
    fn configure(&mut self, config: &Config, _: &mut Feed) -> Result<()> {
        self.splash = config.input.splash;
        let is_demo = self.has_demo
            && config.script.is_none()
            && config.rain.rate == 0.0
            && config.motion.source.is_none();
        let is_same = |(a, b): (_, _)| Arc::ptr_eq(a, b) || a == b;
        if config.script.as_ref().zip(self.script.as_ref()).is_some_and(is_same) {
            return Ok(());
        }
        let pushes = |cue: &&Cue| cue.set.is_none() && cue.preset.is_none();
        let own =
            || config.script.iter().flat_map(|it| it.iter()).filter(pushes).cloned().collect();
        let mut cues = if is_demo { demo() } else { own() };
        cues.sort_by(|a, b| start_of(a).total_cmp(&start_of(b)));
        if cues != self.cues || config.script != self.script {
            self.rewind();
        }
        (self.cues, self.period) = (cues, is_demo.then_some(DEMO_SECONDS));
        self.script = config.script.clone();
        Ok(())
    }

    fn step(&mut self, step: Step, Feed { input, .. }: &mut Feed) {
        let has_passed = |(origin, period): (f64, f64)| step.start + EPSILON >= origin + period;
        if self.origin.zip(self.period).is_some_and(has_passed) {
            self.rewind();
        }
        let origin = *self.origin.get_or_insert(step.start);
        let (start, end) = (step.start - origin, step.end - origin);

        while let Some(cue) = self.cues.get(self.next).filter(|cue| start_of(cue) + EPSILON < end) {
            let (weight, size) = (cue.weight as f32, cue.size as f32);
            match (cue.drop, cue.stroke.first()) {
                (Some(position), _) => input.push_drop(Splash { position, weight, size }),
                (_, Some(&Point { position, .. })) => {
                    input.push_drop(Splash {
                        position,
                        weight: weight * self.splash * f32::from(cue.splash),
                        size,
                    });
                    self.strokes.push(Stroke::new(cue, input));
                }
                _ => input.push(Push::Calm),
            }
            self.next += 1;
        }
        self.strokes.retain(|stroke| {
            let ((first, from), (last, to)) = (stroke.place(start), stroke.place(end));
            let points = [&[from], &stroke.path[first..last], &[to]].concat();
            input.push(Push::Path { points, weight: stroke.weight, size: stroke.size });
            end + EPSILON < stroke.end
        });
    }

    fn rewind(&mut self) {
        (self.origin, self.next) = (None, 0);
        self.strokes.clear();
    }

    fn next_push(&self, _: f64) -> Option<f64> {
        let is_over =
            self.period.is_none() && self.next == self.cues.len() && self.strokes.is_empty();
        (!is_over).then_some(0.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::config_manager::{Names, read_script};

    #[test]
    fn any_stroke_that_loads_stays_between_its_points_and_ends() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let numbers =
            ["0", "0", "0.25", "0.25", "0.5", "1", "1", "1e-9", "-1", "nan", "inf", "'a'", "0, 0"];
        let catalog = &oilwave::Catalog::new(&oilwave::Shaders::built_in());
        let (names, mut loaded) =
            (Names { catalog, presets: &Default::default(), scenes: None }, 0);
        for seed in 0..3000 {
            let mut random = fastrand::Rng::with_seed(seed);
            let (count, length, choice) =
                (random.usize(1..4), random.usize(2..4), [7, numbers.len()][random.usize(..2)]);
            let mut point = || {
                format!(
                    "[{}]",
                    Vec::from_iter((0..length).map(|_| numbers[random.usize(..choice)])).join(", ")
                )
            };
            let points = Vec::from_iter((0..count).map(|_| point())).join(", ");
            std::fs::write(&file, format!("[[script]]\nat = 0.1\nstroke = [{points}]")).unwrap();
            let Ok(cues) = read_script(file.path(), &names) else { continue };
            let (mut script, mut input) =
                (Script { cues, ..Script::default() }, EffectInput::default());
            for step in 0..12 {
                let step = Step { start: f64::from(step) * 0.1, end: f64::from(step + 1) * 0.1 };
                script.step(step, &mut Feed::new(&mut input, 0.0));
            }
            let is_between = |push: &Push| match push {
                Push::Path { points, .. } => points.as_flattened().iter().all(|it| it.abs() <= 1.0),
                _ => false,
            };
            assert!(!input.due().is_empty() && input.due().iter().all(is_between), "{points}");
            assert_eq!(script.next_push(0.0), None, "{points}");
            loaded += 1;
        }
        assert!(loaded > 1000);
    }
}
