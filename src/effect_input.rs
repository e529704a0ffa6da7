//! EffectInput: from pointers and drops to the stamps of each step.

use std::collections::BTreeMap;

use crate::brush::{Brush, MAX_WAITING, Stamp, add_drag, add_stamp, is_felt, usable};
use crate::rect::Position;

const MAX_POINTERS: usize = 4096;
/// Reports of one pointer that can wait for a step; later ones move the newest.
const MAX_PATH: usize = 512;

/// One drop, or a pointer that is heavier or larger than usual.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Splash {
    /// Where it lands.
    pub position: Position,
    /// Multiplies the material's `strength`. Up to ±1000.
    pub weight: f32,
    /// Multiplies the material's `radius`. Up to 64.
    pub size: f32,
}

impl From<Position> for Splash {
    fn from(position: Position) -> Self {
        Self { position, weight: 1.0, size: 1.0 }
    }
}

/// Something that is done to the water in one step.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Push {
    /// A drop falls.
    Drop(Splash),
    /// A pointer passes along a path, or rests on its one point.
    Path {
        /// From where it was to where it is.
        points: Vec<Position>,
        /// Multiplies [`Settings::wake`](crate::Settings::wake). At 0, only things notice it.
        weight: f32,
        /// Multiplies the material's `radius`.
        size: f32,
    },
    /// The water is flattened, and the pushes before this one are forgotten.
    Calm,
}

/// All that is done to the water in one step.
pub(crate) struct StepInput {
    /// The water is flattened first.
    pub calms: bool,
    /// What pushes on the heights.
    pub stamps: Vec<Stamp>,
    /// What moves the surface along: one for each pointer or drop. The first weight is that of a
    /// pointer, and the second that of a drop.
    pub drags: Vec<Stamp>,
}

#[derive(Debug)]
struct Pointer {
    /// Where it was at the last step, then everywhere it has been since.
    path: Vec<Position>,
    weight: f32,
    size: f32,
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
    pushes: Vec<Push>,
    /// The part of the last step's paths that lands in the next.
    later: Vec<Stamp>,
    /// The steps that share the pointers' paths; 0 once this step has its share.
    steps_left: u32,
    pub(crate) brush: Brush,
}

impl Default for EffectInput {
    fn default() -> Self {
        let brush = Brush { splash: 1.0, wake: 1.0, radius: 1.0, width: 1.0, extent: [1.0; 2] };
        Self {
            held: BTreeMap::new(),
            lifted: Vec::new(),
            pushes: Vec::new(),
            later: Vec::new(),
            steps_left: 0,
            brush,
        }
    }
}

impl EffectInput {
    /// Lets a drop fall in the next step: a [`Position`], or a [`Splash`] with a weight and size.
    pub fn push_drop(&mut self, drop: impl Into<Splash>) {
        self.push(Push::Drop(drop.into()));
    }

    /// Does `push` in the next step.
    pub fn push(&mut self, push: Push) {
        if push == Push::Calm {
            self.pushes.clear();
            self.later.clear();
        }
        let has_effect = match &push {
            Push::Drop(drop) => usable(drop.position).is_some() && is_felt(drop.weight, drop.size),
            Push::Path { points, weight, size } => {
                !points.is_empty() && weight.is_finite() && is_felt(1.0, *size)
            }
            Push::Calm => true,
        };
        if has_effect && self.pushes.len() < MAX_WAITING {
            self.pushes.push(push);
        }
    }

    /// Puts pointer `id` down at `position`, or moves it there if it is down already.
    ///
    /// It splashes once, then pushes on every step, along its path, until it is lifted.
    pub fn pointer(&mut self, id: u64, position: Position) {
        self.contact(id, position.into(), true);
    }

    /// Like [`Self::pointer`], with a weight and a size, and with a splash only if it `splashes`.
    pub fn contact(&mut self, id: u64, contact: Splash, splashes: bool) {
        self.report(id, contact, true, splashes);
    }

    /// Like [`Self::pointer`], for one that hovers: it makes no splash and pushes only as it moves.
    pub fn hover(&mut self, id: u64, position: Position) {
        self.report(id, position.into(), false, false);
    }

    fn report(
        &mut self,
        id: u64,
        Splash { position, weight, size }: Splash,
        is_down: bool,
        is_new: bool,
    ) {
        let Some(position) = usable(position) else { return };
        if self.held.get(&id).is_some_and(|pointer| pointer.is_down != is_down) {
            self.lift(id);
        }
        if let Some(pointer) = self.held.get_mut(&id) {
            (pointer.weight, pointer.size) = (weight, size);
            if pointer.path.last() != Some(&position) {
                pointer.path.truncate(MAX_PATH - 1);
                pointer.path.push(position);
            }
        } else if self.held.len() < MAX_POINTERS {
            self.held.insert(id, Pointer { path: vec![position], weight, size, is_new, is_down });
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
        self.push(Push::Path { points: path.to_vec(), weight, size: 1.0 });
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

    /// The radius of a drop of size 1, as a fraction of the surface's short side.
    pub fn radius(&self) -> f32 {
        self.brush.radius
    }

    /// Whether the next step would push nothing.
    pub fn is_idle(&self) -> bool {
        let rests = |it: &Pointer| (!it.is_down || it.weight == 0.0) && it.path.len() == 1;
        self.held.values().all(rests)
            && self.lifted.is_empty()
            && self.later.is_empty()
            && self
                .pushes
                .iter()
                .all(|push| matches!(push, Push::Calm | Push::Path { weight: 0.0, .. }))
    }

    /// Forgets everything that has not begun to land. Held pointers stay held where they are.
    pub fn discard(&mut self) {
        self.pushes.retain(|push| *push == Push::Calm);
        self.lifted.clear();
        for pointer in self.held.values_mut() {
            pointer.path.drain(..pointer.path.len() - 1);
        }
    }

    /// Starts a step, of the `steps_left` that this frame takes. Those steps share each pointer's
    /// path evenly, so a slow frame rate leaves the same wake.
    pub(crate) fn begin_step(&mut self, steps_left: u32) {
        self.steps_left = steps_left;
    }

    /// Within the `feed` of [`advance`](crate::OilWavePostProcessing::advance): all that this step
    /// does so far, the pointers' part included. Giving the same to [`Self::push`] repeats it.
    pub fn due(&mut self) -> &[Push] {
        let (brush, steps_left) = (self.brush, std::mem::take(&mut self.steps_left));
        for pointer in self.held.values_mut().chain(&mut self.lifted).filter(|_| steps_left > 0) {
            let (path, weight, size) = (&mut pointer.path, pointer.weight, pointer.size);
            let splashes = std::mem::take(&mut pointer.is_new);
            if splashes {
                self.pushes.push(Push::Drop(Splash {
                    position: path[0],
                    weight: weight * brush.splash,
                    size,
                }));
            }
            if path.len() == 1 && (splashes || !pointer.is_down) {
                continue;
            }
            let end = match steps_left {
                1 => path.len() - 1,
                _ => brush.split(path, 1.0 / steps_left as f32),
            };
            self.pushes.push(Push::Path { points: path[..=end].to_vec(), weight, size });
            path.drain(..end);
        }
        self.lifted.retain(|pointer| pointer.is_new || pointer.path.len() > 1);
        &self.pushes
    }

    /// Hands over all that the step does.
    pub(crate) fn take_step(&mut self) -> StepInput {
        let calms = self.due().first() == Some(&Push::Calm);
        let mut queues = [std::mem::take(&mut self.later), Vec::new()];
        // A wide contact pushes lightly on each cell, but moves the surface just as well.
        let (mut drags, grip) = (Vec::new(), |weight: f32, size: f32| weight.abs() * size.max(1.0));
        for push in self.pushes.drain(..) {
            match push {
                Push::Drop(Splash { position, weight, size }) => {
                    add_stamp(&mut queues[0], [position; 2], [weight; 2], size);
                    add_drag(&mut drags, [position; 2], [0.0, grip(weight, size)], size);
                }
                Push::Path { points, weight, size } => {
                    self.brush.trace(&points, weight, size, &mut queues);
                    if let Some((&from, &to)) = points.first().zip(points.last()) {
                        add_drag(&mut drags, [from, to], [grip(weight, size), 0.0], size);
                    }
                }
                Push::Calm => {}
            }
        }
        let stamps;
        [stamps, self.later] = queues;
        StepInput { calms, stamps, drags }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn step(input: &mut EffectInput, steps_left: u32) -> Vec<Stamp> {
        input.begin_step(steps_left);
        input.take_step().stamps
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
        assert_eq!(input.pushes.len(), MAX_WAITING);
    }
}
