//! Scripts: drops and strokes at set times.

use crate::clock::Step;
use crate::effect_input::{EffectInput, Position, Splash, lerp};

/// Steps end at sums of 1/60, which fall a hair to either side of a time like 0.5.
const HAIR: f64 = 1e-7;
const DEMO_SECONDS: f64 = 4.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Cue {
    at: f64,
    /// Never empty.
    path: Vec<Position>,
    /// How long the pointer is held; `None` for a drop.
    seconds: Option<f64>,
    weight: f32,
}

impl Cue {
    pub fn drop(at: f64, position: Position, weight: f32) -> Self {
        Self { at, path: vec![position], seconds: None, weight }
    }

    pub fn stroke(at: f64, path: Vec<Position>, seconds: f64, weight: f32) -> Self {
        Self { at, path, seconds: Some(seconds), weight }
    }
}

/// A stroke that has begun.
struct Stroke {
    cue: usize,
    seconds: f64,
    /// How far along the path each of its points lies.
    distances: Vec<f32>,
}

impl Stroke {
    /// The index of the first point ahead of the pointer at `time`, and where the pointer is.
    fn place(&self, cue: &Cue, time: f64) -> (usize, Position) {
        let share = ((time - cue.at) / self.seconds.max(HAIR)).clamp(0.0, 1.0);
        let distance = share as f32 * self.distances[self.distances.len() - 1];
        let next = self.distances.partition_point(|&passed| passed <= distance).max(1);
        let Some(&end) = self.distances.get(next) else { return (next, cue.path[next - 1]) };
        let start = self.distances[next - 1];
        (next, lerp(cue.path[next - 1], cue.path[next], (distance - start) / (end - start)))
    }
}

#[derive(Default)]
pub struct Script {
    /// In order of time.
    cues: Vec<Cue>,
    /// It starts again after this many seconds.
    period: Option<f64>,
    /// When it began; `None` until the first step.
    origin: Option<f64>,
    next: usize,
    strokes: Vec<Stroke>,
    piece: Vec<Position>,
}

impl Script {
    pub fn new(mut cues: Vec<Cue>) -> Self {
        cues.sort_by(|a, b| a.at.total_cmp(&b.at));
        Self { cues, ..Self::default() }
    }

    /// A few drops and a swirl, over and over.
    pub fn demo() -> Self {
        let swirl = (0..=32).map(|point| {
            let along = point as f32 / 32.0;
            [0.1 + 0.8 * along, 0.66 + 0.13 * (along * 7.0 + 0.6).sin()]
        });
        let cues = vec![
            Cue::drop(0.0, [0.5, 0.45], 1.0),
            Cue::drop(0.9, [0.24, 0.3], 1.0),
            Cue::stroke(1.2, swirl.collect(), 1.9, 1.0),
            Cue::drop(1.8, [0.76, 0.28], 1.0),
            Cue::drop(2.4, [0.47, 0.24], 0.8),
            Cue::drop(3.3, [0.16, 0.5], 0.8),
        ];
        Self { period: Some(DEMO_SECONDS), ..Self::new(cues) }
    }

    /// Starts again with the next step.
    pub fn rewind(&mut self) {
        (self.origin, self.next) = (None, 0);
        self.strokes.clear();
    }

    pub fn is_over(&self) -> bool {
        self.period.is_none() && self.next == self.cues.len() && self.strokes.is_empty()
    }

    pub fn feed(&mut self, step: Step, input: &mut EffectInput) {
        if self
            .origin
            .zip(self.period)
            .is_some_and(|(origin, period)| step.start + HAIR >= origin + period)
        {
            self.rewind();
        }
        let origin = *self.origin.get_or_insert(step.start);
        let (start, end) = (step.start - origin, step.end - origin);

        while let Some(cue) = self.cues.get(self.next).filter(|cue| cue.at + HAIR < end) {
            let mut weight = cue.weight;
            if let Some(seconds) = cue.seconds {
                let distances = input.brush.distances(&cue.path).collect();
                self.strokes.push(Stroke { cue: self.next, seconds, distances });
                weight *= input.brush.splash;
            }
            input.push_drop(Splash { weight, ..cue.path[0].into() });
            self.next += 1;
        }
        self.strokes.retain(|stroke| {
            let cue = &self.cues[stroke.cue];
            let ((first, from), (last, to)) = (stroke.place(cue, start), stroke.place(cue, end));
            self.piece.clear();
            self.piece.extend([&[from], &cue.path[first..last], &[to]].into_iter().flatten());
            input.push_path(&self.piece, cue.weight);
            end + HAIR < cue.at + stroke.seconds
        });
    }
}
