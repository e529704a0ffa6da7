//! A GLSL scene in the window. A slow one is drawn a slice in each frame, so that the ripples and the
//! keys keep their pace.

use anyhow::Result;
use oilwave::Position;
use oilwave::internal::{BLOCK, Format, Rect, RenderTexture, Scope, Size};

use super::live::{Live, SceneTime};

/// A scene that takes more seconds than this is sliced. Timing waits for the GPU, so it is done only
/// after a frame that took as long.
const SLOW: f64 = 0.05;
/// A slice gets this share of the last frame's time, and at least these seconds, which leave room
/// for the water at 60 Hz.
const SLICE_SHARE: f64 = 1.0 / 3.0;
const SHORTEST_SLICE: f64 = 0.01;
/// A first picture that would take more seconds than this is shown this many times smaller at first.
const LONGEST_WAIT: f64 = 0.25;
const PREVIEW_SHRINK: u32 = 8;

#[derive(Default)]
pub struct Slices {
    size: Size,
    /// The seconds for a whole picture: as the last one took, and at the rate of the last slice.
    costs: [f64; 2],
    /// The picture that is being put together: its moment, its rows so far, and their seconds.
    unfinished: Option<RenderTexture>,
    time: SceneTime,
    rows: u32,
    spent: f64,
    drew_slice: bool,
    /// The last one seen since that moment, so that a short click is not lost.
    pointer: Option<Position>,
}

impl Slices {
    /// Whether another frame has more to draw, or may have: the pointer moves on meanwhile.
    pub fn is_unfinished(&self) -> bool {
        self.drew_slice
    }

    /// Whether `shown` is only the small picture.
    pub fn is_preview(&self, shown: &RenderTexture) -> bool {
        shown.size() != self.size
    }

    /// Draws the next slice, and replaces `shown` once a picture of `size` is whole.
    pub fn draw<'a>(
        &mut self,
        gl: &Scope,
        live: &mut Live,
        shown: &'a mut Option<RenderTexture>,
        size: Size,
        time: &SceneTime,
    ) -> Result<&'a RenderTexture> {
        let kept = shown.take().filter(|_| self.size == size);
        let is_first = kept.is_none();
        let shown = shown.insert(kept.map_or_else(|| self.preview(gl, live, size, time), Ok)?);
        self.pointer = time.pointer.or(self.pointer);
        self.drew_slice = false;
        if self.rows == 0 && !self.begin(live, time, is_first) {
            return Ok(shown);
        }

        let (height, seconds) = (size[1], SHORTEST_SLICE.max(SLICE_SHARE * time.elapsed));
        let cost = self.costs[0].max(self.costs[1]);
        let is_whole = self.rows == 0 && cost <= if is_first { LONGEST_WAIT } else { SLOW };
        let share = if is_whole { 1.0 } else { (seconds / cost).min(1.0) };
        let rows = ((share * f64::from(height)) as u32)
            .max(1)
            .next_multiple_of(BLOCK)
            .min(height - self.rows);
        let is_direct = rows == height && shown.size() == size;
        self.unfinished.take_if(|_| is_direct);
        let into = if is_direct {
            &*shown
        } else {
            RenderTexture::sized(&mut self.unfinished, gl, size, Format::RGBA8)?
        };
        let slice = Rect::of([size[0], rows]).moved([0, self.rows as i32]);
        let draw = || live.draw(gl, into, slice, &self.time);
        if is_whole && !is_first && time.elapsed <= SLOW {
            draw();
            return Ok(shown);
        }

        let taken = gl.time(draw);
        (self.rows, self.spent) = (self.rows + rows, self.spent + taken);
        self.drew_slice = rows < height;
        self.costs[1] = taken * f64::from(height) / f64::from(rows);
        if self.rows == height {
            (self.rows, self.costs) = (0, [self.spent; 2]);
            self.unfinished.iter_mut().for_each(|whole| std::mem::swap(whole, shown));
        }
        Ok(shown)
    }

    /// Begins a picture at `time`, unless it would be like the last.
    fn begin(&mut self, live: &mut Live, time: &SceneTime, is_first: bool) -> bool {
        let (elapsed, pointer) = (time.now - self.time.now, self.pointer.take());
        let next = if is_first {
            SceneTime { pointer, ..*time }
        } else {
            SceneTime { now: time.now, elapsed, frames: self.time.frames + 1, pointer }
        };
        let is_new = live.follow_pointer(self.size, &next)
            || is_first
            || (elapsed > 0.0 && live.moves_by_itself());
        if is_new {
            (self.time, self.spent) = (next, 0.0);
        }
        is_new
    }

    /// Starts anew with a small picture, whose time tells that of a whole one.
    fn preview(
        &mut self,
        gl: &Scope,
        live: &Live,
        size: Size,
        time: &SceneTime,
    ) -> Result<RenderTexture> {
        let small =
            RenderTexture::new(gl, size.map(|side| side.div_ceil(PREVIEW_SHRINK)), Format::RGBA8)?;
        // The first draw may include the driver's compiling.
        live.draw(gl, &small, Rect::of([1, 1]), time);
        let taken = gl.time(|| live.draw(gl, &small, Rect::of(small.size()), time));
        (self.size, self.rows, self.costs) =
            (size, 0, [taken * f64::from(PREVIEW_SHRINK.pow(2)); 2]);
        Ok(small)
    }
}
