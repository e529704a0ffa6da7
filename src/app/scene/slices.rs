//! A slow GLSL scene in the window is drawn a slice in each frame, so that the ripples and the keys
//! keep their pace.

use anyhow::Result;
use oilwave::internal::{Format, Rect, RenderTexture, Scope, Stopwatch};

use super::live::{Live, SceneTime};

/// A scene that takes more seconds than the first is cut into slices of about the second.
const SLOW: f64 = 0.05;
const SLICE_SECONDS: f64 = 0.02;
const MOST_SLICES: u32 = 128;
/// Asking how long it took makes a driver wait, so a quick scene is timed once in this many frames.
const TIMING_PERIOD: u64 = 120;

pub struct Slices {
    stopwatch: Stopwatch,
    is_timed: bool,
    /// The seconds that the present picture has taken so far.
    cost: f64,
    pictures: u64,
    count: u32,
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
            next: 0,
            unfinished: None,
            time: SceneTime::default(),
        })
    }

    /// Draws the next slice, and replaces `shown` once a picture is whole. A `shown` that `is_blank`
    /// is drawn at once.
    pub fn draw(
        &mut self,
        gl: &Scope,
        live: &mut Live,
        shown: &mut RenderTexture,
        is_blank: bool,
        time: &SceneTime,
    ) -> Result<()> {
        let was_timed = std::mem::take(&mut self.is_timed);
        self.cost += if was_timed { self.stopwatch.seconds(gl) } else { 0.0 };
        if is_blank {
            (self.count, self.next, self.pictures) = (1, 0, 0);
        } else if self.next == 0 && was_timed {
            let count = if self.cost > SLOW { (self.cost / SLICE_SECONDS) as u32 } else { 1 };
            self.count = count.min(MOST_SLICES);
        }
        if self.next == 0 {
            (self.time, self.cost) = (*time, 0.0);
            live.follow_pointer(shown.size(), time);
        }
        self.unfinished.take_if(|_| self.count == 1);
        let into = if self.count > 1 {
            RenderTexture::sized(&mut self.unfinished, gl, shown.size(), Format::RGBA8)?
        } else {
            &*shown
        };
        let slice =
            Rect::of([1, 1]).moved([0, self.next as i32]).scaled([1, self.count], into.size());
        let draw = || live.draw(gl, into, slice, &self.time);
        // The first picture may include the driver's compiling, so the second is timed too.
        self.is_timed = self.count > 1 || self.pictures % TIMING_PERIOD < 2;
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
        Ok(())
    }
}
