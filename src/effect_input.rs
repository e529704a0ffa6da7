//! EffectInput: from pointers and drops to the stamps of each step.

use std::collections::BTreeMap;

/// A place on the surface: (0, 0) is top left and (1, 1) bottom right.
pub type Position = [f32; 2];

const MAX_POINTERS: usize = 4096;
/// Drops and path segments that can wait for one step.
const MAX_WAITING: usize = 200_000;
/// Reports of one pointer that can wait for a step; later ones move the newest.
const MAX_PATH: usize = 512;
const MAX_WEIGHT: f32 = 1000.0;
const MAX_SIZE: f32 = 16.0;
/// Positions are held this near the surface, so that lengths stay exact enough.
const MAX_OFF_SURFACE: f32 = 16.0;

/// However fast a pointer passes over a place, it pushes there as if for this many steps.
const LEAST_STEPS: f32 = 3.0;

/// One drop.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Splash {
    /// Where it lands.
    pub position: Position,
    /// Multiplies the material's `strength`. Up to ±1000.
    pub weight: f32,
    /// Multiplies the material's `radius`. Up to 16.
    pub size: f32,
}

impl From<Position> for Splash {
    fn from(position: Position) -> Self {
        Self { position, weight: 1.0, size: 1.0 }
    }
}

/// One instance of the click pass. It adds the mean of the drops along a segment; a drop is a
/// segment of no length.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Stamp {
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
pub(crate) struct Brush {
    pub splash: f32,
    pub wake: f32,
    /// The length over which a drop is about as high as at its centre.
    pub width: f32,
    /// The surface's width and height as lengths.
    pub extent: [f32; 2],
}

#[derive(Debug)]
struct Pointer {
    /// Where it was at the last step, then everywhere it has been since.
    path: Vec<Position>,
    /// It has yet to splash.
    is_new: bool,
    /// It pushes even while it stands still.
    is_down: bool,
}

/// The pointers and drops that wait for the next step.
///
/// Anything with a NaN or an infinity in it is ignored, as are pointers past the 4096th and
/// drops past 200,000 in one step.
#[derive(Debug)]
pub struct EffectInput {
    held: BTreeMap<u64, Pointer>,
    /// Pointers that have gone up, with the end of their path still to draw.
    lifted: Vec<Pointer>,
    stamps: Queues,
    pub(crate) brush: Brush,
}

impl Default for EffectInput {
    fn default() -> Self {
        let brush = Brush { splash: 1.0, wake: 1.0, width: 1.0, extent: [1.0; 2] };
        Self { held: BTreeMap::new(), lifted: Vec::new(), stamps: Queues::default(), brush }
    }
}

impl EffectInput {
    /// Lets a drop fall in the next step: a [`Position`], or a [`Splash`] with a weight and size.
    pub fn push_drop(&mut self, drop: impl Into<Splash>) {
        let Splash { position, weight, size } = drop.into();
        if let Some(at) = usable(position) {
            add_stamp(&mut self.stamps[0], at, at, [weight; 2], size);
        }
    }

    /// Puts pointer `id` down at `position`, or moves it there if it is down already.
    ///
    /// It splashes once, then pushes on every step, along its path, until it is lifted.
    pub fn pointer(&mut self, id: u64, position: Position) {
        self.report(id, position, true);
    }

    /// Like [`Self::pointer`], for one that hovers: it makes no splash and pushes only as it moves.
    pub fn hover(&mut self, id: u64, position: Position) {
        self.report(id, position, false);
    }

    fn report(&mut self, id: u64, position: Position, is_down: bool) {
        let Some(position) = usable(position) else { return };
        if self.held.get(&id).is_some_and(|pointer| pointer.is_down != is_down) {
            self.lift(id);
        }
        if let Some(Pointer { path, .. }) = self.held.get_mut(&id) {
            if path.last() != Some(&position) {
                path.truncate(MAX_PATH - 1);
                path.push(position);
            }
        } else if self.held.len() < MAX_POINTERS {
            self.held.insert(id, Pointer { path: vec![position], is_new: is_down, is_down });
        }
    }

    /// Lifts pointer `id`. What it did since the last step still lands.
    pub fn lift(&mut self, id: u64) {
        if let Some(pointer) = self.held.remove(&id)
            && (pointer.is_new || pointer.path.len() > 1)
            && self.lifted.len() < MAX_POINTERS
        {
            self.lifted.push(pointer);
        }
    }

    /// Pushes along `path` in the next step, as a pointer would that covered it in one step.
    /// `weight` multiplies [`Settings::wake`](crate::Settings::wake).
    pub fn push_path(&mut self, path: &[Position], weight: f32) {
        self.brush.trace(path, weight, &mut self.stamps);
    }

    /// Where the pointers that are down are.
    pub fn pointers(&self) -> impl Iterator<Item = Position> {
        self.held
            .values()
            .filter(|pointer| pointer.is_down)
            .filter_map(|pointer| pointer.path.last().copied())
    }

    /// How far apart two positions are, as a fraction of the surface's short side.
    pub fn distance(&self, from: Position, to: Position) -> f32 {
        self.brush.distance(&[from, to])
    }

    /// Whether the next step would push nothing.
    pub fn is_idle(&self) -> bool {
        let rests = |pointer: &Pointer| !pointer.is_down && pointer.path.len() == 1;
        self.held.values().all(rests)
            && self.lifted.is_empty()
            && self.stamps.iter().all(Vec::is_empty)
    }

    /// Forgets everything that has not landed yet. Held pointers stay held where they are.
    pub fn discard(&mut self) {
        self.stamps.iter_mut().for_each(Vec::clear);
        self.lifted.clear();
        for pointer in self.held.values_mut() {
            pointer.path.drain(..pointer.path.len() - 1);
        }
    }

    /// Hands over the stamps of the next step, of the `steps_left` that this frame takes.
    /// Those steps share each path evenly, so a slow frame rate leaves the same wake.
    pub(crate) fn take_step(&mut self, steps_left: u32, stamps: &mut Vec<Stamp>) {
        let brush = self.brush;
        for pointer in self.held.values_mut().chain(&mut self.lifted) {
            let path = &mut pointer.path;
            let splashes = std::mem::take(&mut pointer.is_new);
            if splashes {
                add_stamp(&mut self.stamps[0], path[0], path[0], [brush.splash; 2], 1.0);
            }
            if path.len() == 1 && (splashes || !pointer.is_down) {
                continue;
            }
            let end = match steps_left {
                1 => path.len() - 1,
                _ => brush.split(path, 1.0 / steps_left as f32),
            };
            brush.trace(&path[..=end], 1.0, &mut self.stamps);
            path.drain(..end);
        }
        self.lifted.retain(|pointer| pointer.path.len() > 1);
        stamps.clear();
        std::mem::swap(stamps, &mut self.stamps[0]);
        self.stamps.swap(0, 1);
    }
}

impl Brush {
    fn distance(&self, pair: &[Position]) -> f32 {
        let [x, y] = [0, 1].map(|i| (pair[1][i] - pair[0][i]) * self.extent[i]);
        x.hypot(y)
    }

    fn length(&self, path: &[Position]) -> f32 {
        path.windows(2).map(|pair| self.distance(pair)).sum()
    }

    /// Makes sure that `path` has a point after `share` of its length, and returns its index.
    fn split(&self, path: &mut Vec<Position>, share: f32) -> usize {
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
    fn trace(&self, path: &[Position], weight: f32, [now, later]: &mut Queues) {
        let (weight, length) = (weight * self.wake, self.length(path));
        let mut add = |from, to, weight: f32, shares_later: [f32; 2]| {
            if let (Some(from), Some(to)) = (usable(from), usable(to)) {
                add_stamp(now, from, to, shares_later.map(|share| weight * (1.0 - share)), 1.0);
                add_stamp(later, from, to, shares_later.map(|share| weight * share), 1.0);
            }
        };
        if let (0.0, Some(&at)) = (length, path.first()) {
            return add(at, at, weight, [0.5; 2]);
        }
        let (per_length, mut passed) = (weight / length.min(self.width / LEAST_STEPS), 0.0);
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

pub(crate) fn lerp(from: Position, to: Position, share: f32) -> Position {
    [0, 1].map(|i| from[i] + (to[i] - from[i]) * share)
}

fn usable(position: Position) -> Option<Position> {
    let is_finite = position.iter().all(|value| value.is_finite());
    is_finite.then(|| position.map(|value| value.clamp(-MAX_OFF_SURFACE, MAX_OFF_SURFACE)))
}

fn add_stamp(stamps: &mut Vec<Stamp>, from: Position, to: Position, weights: [f32; 2], size: f32) {
    let has_effect =
        (weights[0] + weights[1] + size).is_finite() && weights != [0.0; 2] && size > 0.0;
    if has_effect && stamps.len() < MAX_WAITING {
        let weights = weights.map(|weight| weight.clamp(-MAX_WEIGHT, MAX_WEIGHT));
        stamps.push(Stamp { from, to, weights, size: size.min(MAX_SIZE) });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn step(input: &mut EffectInput, steps_left: u32) -> Vec<Stamp> {
        let mut stamps = Vec::new();
        input.take_step(steps_left, &mut stamps);
        stamps
    }

    #[test]
    fn a_tap_between_two_steps_still_splashes() {
        let mut input = EffectInput::default();
        input.pointer(7, [0.25, 0.5]);
        input.lift(7);
        assert_eq!(
            step(&mut input, 1),
            [Stamp { from: [0.25, 0.5], to: [0.25, 0.5], weights: [1.0; 2], size: 1.0 }]
        );
        assert!(input.is_idle());
    }

    #[test]
    fn two_taps_of_one_pointer_are_not_joined() {
        let mut input = EffectInput::default();
        for x in [0.1, 0.9] {
            input.pointer(0, [x, 0.5]);
            input.lift(0);
        }
        let stamps = step(&mut input, 1);
        assert_eq!(stamps.len(), 2);
        assert!(stamps.iter().all(|stamp| stamp.from == stamp.to));
    }

    #[test]
    fn the_steps_of_a_slow_frame_share_the_path() {
        let mut input = EffectInput::default();
        input.pointer(0, [0.0, 0.5]);
        step(&mut input, 1);
        input.pointer(0, [0.75, 0.5]);
        let ends = [3, 2, 1].map(|left| step(&mut input, left).last().unwrap().to[0]);
        assert_eq!(ends, [0.25, 0.5, 0.75]);
    }

    #[test]
    fn input_that_no_step_takes_stays_bounded() {
        let mut input = EffectInput::default();
        for id in 0..300_000 {
            input.pointer(0, [id as f32 * 1e-6, 0.5]);
            input.pointer(id + 1, [0.5; 2]);
            input.push_drop([0.5; 2]);
        }
        assert_eq!(input.held.len(), MAX_POINTERS);
        assert_eq!(input.held[&0].path.len(), MAX_PATH);
        assert_eq!(input.stamps[0].len(), MAX_WAITING);
    }
}
