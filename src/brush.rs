//! From drops and paths to the stamps of the click pass.

use crate::rect::Position;

/// Drops and path segments that can wait for one step.
pub const MAX_WAITING: usize = 200_000;
const MAX_WEIGHT: f32 = 1000.0;
const MAX_SIZE: f32 = 64.0;
/// Positions are held this near the surface, so that lengths stay exact enough.
const MAX_OFF_SURFACE: f32 = 16.0;

/// However fast a pointer passes over a place, it pushes there as if for this many steps.
const LEAST_STEPS: f32 = 3.0;

/// One instance of the click pass. It adds the mean of the drops along a segment; a drop is a
/// segment of no length.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stamp {
    pub from: Position,
    pub to: Position,
    /// At each end.
    pub weights: [f32; 2],
    /// Multiplies the material's `radius`.
    pub size: f32,
}

/// The stamps of the next step, and of the step after it.
type Queues = [Vec<Stamp>; 2];

/// What turns a path into stamps.
#[derive(Clone, Copy, Debug)]
pub struct Brush {
    pub splash: f32,
    pub wake: f32,
    /// The material's, as a length.
    pub radius: f32,
    /// The length over which a drop is about as high as at its centre.
    pub width: f32,
    /// The surface's width and height as lengths.
    pub extent: [f32; 2],
}

impl Brush {
    pub fn distance(&self, pair: &[Position]) -> f32 {
        let [x, y] = [0, 1].map(|i| (pair[1][i] - pair[0][i]) * self.extent[i]);
        x.hypot(y)
    }

    fn length(&self, path: &[Position]) -> f32 {
        path.windows(2).map(|pair| self.distance(pair)).sum()
    }

    /// Makes sure that `path` has a point after `share` of its length, and returns its index.
    pub fn split(&self, path: &mut Vec<Position>, share: f32) -> usize {
        let mut left = self.length(path) * share;
        for index in 1..path.len() {
            let length = self.distance(&path[index - 1..=index]);
            if left < length {
                path.insert(index, lerp(path[index - 1], path[index], left / length));
                return index;
            }
            left -= length;
        }
        path.len() - 1
    }

    /// Adds one step's push along `path`. Segments weigh by their length, so the sum does not
    /// depend on how finely the path was reported.
    ///
    /// The later in the step a place was passed, the more of its push waits for the following
    /// step. Otherwise a fast stroke would start its waves in stairs, which glint as dashes.
    pub fn trace(&self, path: &[Position], weight: f32, size: f32, [now, later]: &mut Queues) {
        let (weight, length) = (weight * self.wake, self.length(path));
        let mut add = |from, to, weight: f32, shares_later: [f32; 2]| {
            add_stamp(now, [from, to], shares_later.map(|share| weight * (1.0 - share)), size);
            add_stamp(later, [from, to], shares_later.map(|share| weight * share), size);
        };
        if let (0.0, Some(&at)) = (length, path.first()) {
            return add(at, at, weight, [0.5; 2]);
        }
        let (per_length, mut passed) = (weight / length.min(size * self.width / LEAST_STEPS), 0.0);
        for pair in path.windows(2) {
            let distance = self.distance(pair);
            add(
                pair[0],
                pair[1],
                per_length * distance,
                [passed / length, (passed + distance) / length],
            );
            passed += distance;
        }
    }
}

pub fn lerp(from: Position, to: Position, share: f32) -> Position {
    [0, 1].map(|i| from[i] + (to[i] - from[i]) * share)
}

pub fn usable(position: Position) -> Option<Position> {
    let is_finite = position.iter().all(|value| value.is_finite());
    is_finite.then(|| position.map(|value| value.clamp(-MAX_OFF_SURFACE, MAX_OFF_SURFACE)))
}

pub fn is_felt(weight: f32, size: f32) -> bool {
    (weight + size).is_finite() && weight != 0.0 && size > 0.0
}

pub fn add_stamp(stamps: &mut Vec<Stamp>, ends: [Position; 2], weights: [f32; 2], size: f32) {
    if weights != [0.0; 2] {
        add_drag(stamps, ends, weights, size);
    }
}

/// Like [`add_stamp`], but one of no weight counts too.
pub fn add_drag(stamps: &mut Vec<Stamp>, ends: [Position; 2], weights: [f32; 2], size: f32) {
    let [Some(from), Some(to)] = ends.map(usable) else { return };
    if is_felt(1.0 + weights[0].abs() + weights[1].abs(), size) && stamps.len() < MAX_WAITING {
        let weights = weights.map(|weight| weight.clamp(-MAX_WEIGHT, MAX_WEIGHT));
        stamps.push(Stamp { from, to, weights, size: size.min(MAX_SIZE) });
    }
}
