//! Playing a video: which frame shows when, round after round.
//!
//! Each round is decoded afresh. ffmpeg's own looping mistimes trimmed files and captures.

use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use oilwave::internal::Size;

use super::decoder::{Decoded, Decoder, Output, VideoFrame};
use super::facts::VideoFacts;

/// A round of no more bytes than this is kept, so that a short loop starts no further decoder.
const KEPT_BYTES: usize = 48 << 20;
/// How many seconds before its round a decoder is started.
const HEAD_START: f64 = 1.5;
/// How many seconds the window waits before it starts a failed decoder again.
const RETRY_SECONDS: f64 = 1.0;
/// How many frames a slow decoder may fall behind, before the video slows down with it.
const MOST_LATE: f64 = 4.0;
/// Sums of frame times are never exact. In frames.
const EPSILON: f64 = 1e-6;

/// How a video keeps time.
#[derive(Clone, Copy, Debug)]
pub enum Pace {
    /// Never wait for the decoder, and start it again if it fails.
    Live,
    /// Wait for every frame, for a clip of this rate and length.
    Exact { fps: f64, seconds: f64 },
}

/// What the decoder has given that is not due yet.
enum Upcoming {
    Frame(VideoFrame),
    /// The next round, which starts after this many frames.
    Round(f64),
}

pub struct Video {
    facts: VideoFacts,
    output: Output,
    is_live: bool,
    loops: bool,
    /// Frames played in this round. A frame is shown up to and including the time at which it ends.
    played: f64,
    shown: VideoFrame,
    is_new: bool,
    upcoming: Option<Upcoming>,
    decoder: Decoder,
    next_decoder: Option<Decoder>,
    /// The first round's pictures, while they fit.
    kept: Option<Vec<VideoFrame>>,
    /// That of its first picture.
    pub has_clear_border: bool,
    /// How many have ended.
    pub rounds: u64,
    /// The last round failed, and that has been said.
    has_failed: bool,
}

impl Video {
    /// Starts decoding, and waits for the first frame.
    pub fn start(facts: VideoFacts, pace: Pace, output: Output) -> Result<Self> {
        let mut decoder = Decoder::start(&facts, output)?;
        let Decoded::Frame(first) = decoder.next(true)? else {
            bail!("it holds no frames that can be decoded. {}", decoder.finish()?);
        };
        let loops = match pace {
            Pace::Live => true,
            Pace::Exact { fps, seconds } => facts.repeats_in(seconds, fps),
        };
        Ok(Self {
            facts,
            output,
            is_live: matches!(pace, Pace::Live),
            loops,
            played: 0.0,
            kept: loops.then(|| vec![first.clone()]),
            has_clear_border: first.has_clear_border,
            shown: first,
            is_new: true,
            upcoming: None,
            decoder,
            next_decoder: None,
            rounds: 0,
            has_failed: false,
        })
    }

    pub fn size(&self) -> Size {
        self.output.size
    }

    /// Whether the picture has changed since it was last taken.
    pub fn has_new_picture(&self) -> bool {
        self.is_new
    }

    /// Premultiplied RGBA, bottom row first.
    pub fn take_picture(&mut self) -> &[u8] {
        self.is_new = false;
        &self.shown.pixels
    }

    pub fn picture(&self) -> &Arc<Vec<u8>> {
        &self.shown.pixels
    }

    /// The seconds for which no new frame falls due, after any that is due at once.
    pub fn steady_for(&self) -> f64 {
        ((self.played + 2.0 * EPSILON).floor() + 1.0 - self.played) / self.facts.fps
    }

    /// Plays `seconds` more.
    pub fn play(&mut self, seconds: f64) -> Result<()> {
        self.played += seconds * self.facts.fps;
        match self.catch_up() {
            Err(error) if self.is_live => {
                if !std::mem::replace(&mut self.has_failed, true) {
                    log::warn!("{error:#}; starting it again");
                }
                self.upcoming = Some(Upcoming::Round(self.played + RETRY_SECONDS * self.facts.fps));
                (self.kept, self.next_decoder) = (None, None);
                Ok(())
            }
            outcome => outcome,
        }
    }

    fn catch_up(&mut self) -> Result<()> {
        let path = self.facts.path.clone();
        let cannot = || format!("cannot play {} to its end", path.display());
        loop {
            let upcoming = match self.upcoming.take() {
                Some(upcoming) => Some(upcoming),
                None => self.decode().with_context(cannot)?,
            };
            match upcoming {
                Some(Upcoming::Frame(frame)) if self.is_due(frame.number as f64) => {
                    self.show(frame)
                }
                Some(Upcoming::Round(after)) if self.loops && self.is_due(after) => {
                    self.played -= after;
                    self.decoder = self.take_next_decoder().with_context(cannot)?;
                    (self.shown.number, self.rounds) = (0, self.rounds + 1);
                }
                Some(not_due) => break self.upcoming = Some(not_due),
                // A slow decoder makes a slow video, which does not race to catch up later.
                None => break self.played = self.played.min(self.shown.number as f64 + MOST_LATE),
            }
        }
        let is_near_end = self.played / self.facts.fps + HEAD_START > self.facts.seconds;
        if self.loops && is_near_end && self.kept.is_none() && !self.has_failed {
            self.next_decoder = Some(self.take_next_decoder().with_context(cannot)?);
        }
        Ok(())
    }

    fn is_due(&self, number: f64) -> bool {
        self.played > number + EPSILON
    }

    /// `None` while the decoder is behind.
    fn decode(&mut self) -> Result<Option<Upcoming>> {
        let VideoFacts { fps, seconds, is_measured, .. } = self.facts;
        let (frames, decoded) = ((seconds * fps).round(), self.shown.number as f64 + 1.0);
        Ok(match self.decoder.next(!self.is_live)? {
            Decoded::NotYet => None,
            // Every round takes the same time, or the sound would drift.
            Decoded::Frame(frame) if is_measured && frame.number as f64 >= frames => {
                Some(Upcoming::Round(frames))
            }
            Decoded::Frame(frame) => Some(Upcoming::Frame(frame)),
            Decoded::End => {
                let log = self.decoder.finish()?;
                // A complaint alone is no failure: captures start with some.
                let is_short = is_measured && decoded + 0.5 * fps < frames;
                ensure!(!is_short || log.is_empty(), "it is damaged or cut short: {log}");
                Some(Upcoming::Round(if is_measured { frames } else { decoded }))
            }
        })
    }

    fn show(&mut self, frame: VideoFrame) {
        let is_new = !Arc::ptr_eq(&frame.pixels, &self.shown.pixels);
        if let Some(kept) = self.kept.as_mut().filter(|_| self.rounds == 0 && is_new) {
            kept.push(frame.clone());
        }
        self.kept.take_if(|kept| {
            !self.facts.is_measured || kept.len() * frame.pixels.len() > KEPT_BYTES
        });
        // A file that fails at the same place in each round is reported once.
        self.has_failed &= (frame.number as f64 + 1.5) / self.facts.fps < self.facts.seconds;
        self.is_new |= is_new;
        self.shown = frame;
    }

    fn take_next_decoder(&mut self) -> Result<Decoder> {
        match (self.next_decoder.take(), &self.kept) {
            (Some(started), _) => Ok(started),
            (None, Some(kept)) => Ok(Decoder::replay(kept)),
            (None, None) => Decoder::start(&self.facts, self.output),
        }
    }
}
