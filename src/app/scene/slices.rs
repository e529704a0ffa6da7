//! A slow GLSL scene in the window is drawn a slice in each frame, so that the ripples and the keys
//! keep their pace.

use anyhow::Result;
use oilwave::internal::{Format, Rect, RenderTexture, Scope, Size, Stopwatch};

use super::live::{Live, SceneTime};

/// A scene that takes more seconds than the first is cut into slices of about the second.
const SLOW: f64 = 0.05;
const SLICE_SECONDS: f64 = 0.02;
const MOST_SLICES: u32 = 256;
/// A first picture that would take more seconds than this is shown this many times smaller at first.
const LONGEST_WAIT: f64 = 0.25;
const PREVIEW_SHRINK: u32 = 8;
/// Asking how long it took makes a driver wait, so a quick scene is timed once in this many frames.
const TIMING_PERIOD: u64 = 120;

pub struct Slices {
    stopwatch: Stopwatch,
    is_timed: bool,
    /// The seconds that the present picture has taken so far.
    cost: f64,
    pictures: u64,
    count: u32,
    size: Size,
    next: u32,
    /// The picture that is being put together, and its moment.
    unfinished: Option<RenderTexture>,
    time: SceneTime,
}

impl Slices {
    pub fn new(gl: &Scope) -> Result<Self> {
        Ok(Self {
            stopwatch: Stopwatch::new(gl)?,
            is_timed: false,
            cost: 0.0,
            pictures: 0,
            count: 1,
            size: [0; 2],
            next: 0,
            unfinished: None,
            time: SceneTime::default(),
        })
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
        let was_timed = std::mem::take(&mut self.is_timed);
        self.cost += if was_timed { self.stopwatch.seconds(gl) } else { 0.0 };
        let shown = match shown.take().filter(|_| self.size == size) {
            Some(kept) if self.next == 0 && was_timed => {
                self.count = slices_for(self.cost, SLOW);
                shown.insert(kept)
            }
            Some(kept) => shown.insert(kept),
            None => shown.insert(self.preview(gl, live, size, time)?),
        };
        if self.next == 0 {
            (self.time, self.cost) = (*time, 0.0);
            live.follow_pointer(size, time);
        }
        let is_direct = self.count == 1 && shown.size() == size;
        self.unfinished.take_if(|_| is_direct);
        let into = if is_direct {
            &*shown
        } else {
            RenderTexture::sized(&mut self.unfinished, gl, size, Format::RGBA8)?
        };
        let slice = Rect::of([1, 1]).moved([0, self.next as i32]).scaled([1, self.count], size);
        let draw = || live.draw(gl, into, slice, &self.time);
        self.is_timed = self.count > 1 || self.pictures.is_multiple_of(TIMING_PERIOD);
        if self.is_timed {
            self.stopwatch.time(gl, draw)
        } else {
            draw()
        }
        self.next = (self.next + 1) % self.count;
        if self.next == 0 {
            self.pictures += 1;
            self.unfinished.iter_mut().for_each(|whole| std::mem::swap(whole, shown));
        }
        Ok(shown)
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
        self.stopwatch.time(gl, || live.draw(gl, &small, Rect::of(small.size()), time));
        let cost = self.stopwatch.seconds(gl) * f64::from(PREVIEW_SHRINK.pow(2));
        (self.size, self.count, self.next, self.pictures) =
            (size, slices_for(cost, LONGEST_WAIT), 0, 0);
        Ok(small)
    }
}

fn slices_for(seconds: f64, longest_whole: f64) -> u32 {
    if seconds > longest_whole { MOST_SLICES.min((seconds / SLICE_SECONDS) as u32) } else { 1 }
}
