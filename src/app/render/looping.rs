//! `--loop`: a clip whose last frame runs into its first.
//!
//! The script and the rain repeat with the clip's length until the water does too, so the ripples
//! need no fade. A scene that moves, a current, a memory and things are faded, at the end, into the moments
//! before the start.

use std::fs::File;
use std::io::{Read, Seek, Write};

use anyhow::{Context, Result};
use oilwave::{Settings, View};

use crate::app::interrupt::check_interrupt;
use crate::app::offline::Offline;
use crate::app::scene::flip_rows;

const OVERLAP_SECONDS: f64 = 0.5;
/// The water repeats when no height differs by more than this from one round to the next.
const SETTLED: f32 = 1e-4;
/// The longest-lived shipped material has forgotten its start by then.
const MOST_STEPS: f64 = 20_000.0;
/// Things may press on the water in a way that never repeats, and the end is faded for them anyway.
const MOST_STEPS_WITH_THINGS: f64 = 600.0;

/// How many of a clip's `frames` are faded.
pub fn overlap_frames(frames: u64, fps: f64) -> u64 {
    ((OVERLAP_SECONDS * fps).round() as u64).min(frames / 2)
}

/// The length of the loop that uses up a video of `seconds`, fade included.
pub fn length_from(seconds: f64, fps: f64) -> f64 {
    let frames = (seconds * fps).round() as u64;
    (frames - overlap_frames(frames * 2 / 3, fps)).max(1) as f64 / fps
}

/// The speed nearest to `speed` at which `seconds` are a whole number of steps.
pub fn whole_step_speed(speed: f64, seconds: f64) -> f64 {
    let steps_at_one = seconds * Settings::STEPS_PER_SECOND;
    (speed * steps_at_one).round().min((Settings::SPEED.end() * steps_at_one).floor())
        / steps_at_one
}

/// A loop that is about to be drawn.
pub struct Loop {
    overlap: Option<Overlap>,
}

/// The frames just before the start, kept on disk.
struct Overlap {
    file: File,
    frames: u64,
    earlier: Vec<u8>,
}

impl Loop {
    /// The frame with which the script and the rain start. Were it the first, a drop at time 0
    /// would land on the seam.
    pub const FIRST_INPUT_FRAME: u64 = 2;

    /// Fades `pixels`, after which come `frames_left` more, towards the frame before the start.
    pub fn blend(&mut self, frames_left: u64, pixels: &mut [u8]) -> Result<()> {
        if let Some(Overlap { file, frames, earlier }) =
            self.overlap.as_mut().filter(|overlap| frames_left < overlap.frames)
        {
            file.read_exact(earlier)?;
            let own = (frames_left * 256 / *frames) as u32;
            for (pixel, earlier) in pixels.iter_mut().zip(earlier) {
                *pixel = ((u32::from(*pixel) * own + u32::from(*earlier) * (256 - own) + 128) / 256)
                    as u8;
            }
        }
        Ok(())
    }
}

/// Runs the water up to the start of a loop of `frames`.
pub fn prepare(offline: &mut Offline, frames: u64, overlap: u64, fps: f64) -> Result<Loop> {
    let steps = frames as f64 / fps
        * Settings::STEPS_PER_SECOND
        * offline.director.water.effect.settings().speed;
    let (mut before, mut repeats) = (Vec::new(), false);
    let has_things = !offline.director.water.effect.settings().chosen_things.is_empty();
    let most_steps = if has_things { MOST_STEPS_WITH_THINGS } else { MOST_STEPS };
    for _ in 0..(most_steps / steps.max(1.0)).ceil().max(2.0) as u32 {
        run_water(offline, frames, fps)?;
        let now = offline.director.water.effect.heights().values;
        repeats = now.len() == before.len()
            && now.iter().zip(&before).all(|(a, b): (&f32, &f32)| (a - b).abs() < SETTLED);
        before = now;
        if repeats {
            break;
        }
    }
    let effect = &offline.director.water.effect;
    let remembers = effect.views().any(|it| matches!(it, View::Flow | View::Memory)) || has_things;
    let faded = if repeats
        && !remembers
        && !offline.director.has_cues()
        && offline.director.water.scene_is_still()
    {
        0
    } else {
        overlap
    };
    run_water(offline, frames - 1 - faded, fps)?;
    let mut kept = None;
    if faded > 0 {
        let cannot = "cannot keep the loop's first frames in the temporary folder";
        let (mut file, mut earlier) =
            (tempfile::tempfile().context(cannot)?, vec![0; offline.target.texture.bytes()]);
        for _ in 0..faded {
            check_interrupt()?;
            offline.advance(1.0 / fps)?;
            offline.draw()?;
            offline.target.texture.read(&offline.gl().enter(), &mut earlier);
            flip_rows(&mut earlier, offline.size());
            file.write_all(&earlier).context(cannot)?;
        }
        file.rewind()?;
        kept = Some(Overlap { file, frames: faded, earlier });
    }
    Ok(Loop { overlap: kept })
}

/// Runs the first `frames` of a round, unseen and with the scene held.
fn run_water(offline: &mut Offline, frames: u64, fps: f64) -> Result<()> {
    // The clip must begin with the config's values, so the script's changes wait for that.
    offline.director.water.rewind()?;
    offline.director.hold_changes();
    (0..frames).try_for_each(|_| {
        check_interrupt()?;
        offline.advance_water(1.0 / fps)
    })
}
