//! What is known of a video before it plays.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use image::{ImageFormat, RgbaImage};
use oilwave::internal::Size;

use super::ffprobe::Report;
use super::filters::Track;
use super::timeline::Timeline;
use super::{animation, still};
use crate::app::config_manager::check_size;

/// Reading all of a larger file would hold up the window, so only its first packets are listed.
const QUICK_SCAN_BYTES: u64 = 256 << 20;
const QUICK_SCAN_PACKETS: u32 = 600;

#[derive(Clone, Debug)]
pub(super) enum Codec {
    Animation(ImageFormat),
    Ffmpeg { track: Box<Track>, has_lead_in: bool },
}

#[derive(Clone, Debug)]
pub struct VideoFacts {
    pub path: PathBuf,
    /// Upright, and with square pixels.
    pub size: Size,
    /// The rate at which every picture has a frame of its own.
    pub fps: f64,
    /// A whole number of frames.
    pub seconds: f64,
    /// The index of its sound's stream, and how many seconds after the picture that starts.
    pub sound: Option<(u32, f64)>,
    /// False while `seconds` is only what the header says.
    pub(super) is_measured: bool,
    pub(super) codec: Codec,
}

#[derive(Debug, thiserror::Error)]
#[error(
    "it holds no video, only sound, to which the water does not react; give a picture, a video or a camera"
)]
pub struct OnlySound;

/// What a file that might move turns out to be.
pub enum Probed {
    Still(RgbaImage),
    Video(VideoFacts),
}

impl Probed {
    /// `None` for a picture that is not animated.
    pub fn animation(path: &Path, format: ImageFormat) -> Result<Option<Self>> {
        let Some(pictures) = animation::pictures(path, format)? else { return Ok(None) };
        let (mut timeline, mut last) = (Timeline::default(), None);
        for picture in pictures {
            let (picture, seconds) = picture?;
            timeline.starts.push(timeline.seconds);
            timeline.seconds += seconds;
            last = Some(picture);
        }
        let last = last.context("it holds no frames")?;
        if timeline.starts.len() == 1 {
            return Ok(Some(Self::Still(last)));
        }
        // The lowest rate that has a frame at every start, if there is a modest one.
        let is_exact = |fps: &f64| timeline.starts.iter().all(|t| (t * fps + 0.01).fract() < 0.02);
        let mut rates =
            (1..).map(|n| f64::from(n) / timeline.starts[1]).take_while(|&it| it < 61.0);
        let fps = timeline.frame_rate(rates.find(is_exact));
        Ok(Some(Self::Video(VideoFacts {
            path: path.to_owned(),
            size: check_size(last.dimensions().into()).map_err(anyhow::Error::msg)?,
            fps,
            seconds: timeline.frames(fps) as f64 / fps,
            sound: None,
            is_measured: true,
            codec: Codec::Animation(format),
        })))
    }

    /// Asks ffmpeg. `None` if it finds no picture in the file.
    pub fn with_ffmpeg(path: &Path) -> Result<Option<Self>> {
        let report = Report::of(path)?;
        let Some(mut stream) = report.picture().cloned() else {
            return report.sound().map_or(Ok(None), |_| Err(OnlySound.into()));
        };
        stream.find_field_order(path)?;
        let track = Track { report, stream };
        let most = (path.metadata()?.len() > QUICK_SCAN_BYTES).then_some(QUICK_SCAN_PACKETS);
        let timeline = Timeline::scan(path, &track.report, &track.stream, most)?;
        Ok(Some(if timeline.starts.len() == 1 && track.report.sound().is_none() {
            Self::Still(still::decode(path, &track)?)
        } else {
            let is_whole = most.is_none_or(|most| timeline.starts.len() < most as usize / 2);
            Self::Video(VideoFacts::new(path, track, &timeline, is_whole)?)
        }))
    }
}

impl VideoFacts {
    /// Its size, shrunk to `longest_side` and, by ffmpeg, to just cover `surface`.
    pub fn decoded_size(&self, surface: Option<Size>, longest_side: u32) -> Size {
        let [width, height] = self.size.map(f64::from);
        let covers = surface.filter(|_| matches!(self.codec, Codec::Ffmpeg { .. }));
        let covers = covers.map_or(1.0, |[x, y]| (f64::from(x) / width).max(f64::from(y) / height));
        let share = covers.min(f64::from(longest_side) / width.max(height)).min(1.0);
        [width, height].map(|side| ((side * share + 1e-6) as u32).max(1))
    }

    fn new(path: &Path, track: Track, timeline: &Timeline, is_measured: bool) -> Result<Self> {
        let Track { report, stream } = &track;
        // Some files state the rate of their fields, and that of their frames as the mean.
        let of_frames =
            stream.avg_frame_rate.filter(|mean| Some(mean * 2.0) == stream.r_frame_rate);
        let mut fps = timeline.frame_rate(of_frames.or(stream.r_frame_rate));
        let seconds = timeline.frames(fps) as f64 / fps;
        if stream.is_interlaced() && fps <= 30.0 {
            // Each field becomes a frame.
            fps *= 2.0;
        }
        let first_shown = stream.start_time.unwrap_or(0.0) + timeline.skipped;
        Ok(Self {
            path: path.to_owned(),
            size: check_size(track.size()).map_err(anyhow::Error::msg)?,
            fps,
            seconds: report.format.duration.filter(|_| !is_measured).unwrap_or(seconds),
            sound: report.sound().map(|it| (it.index, it.start_time.unwrap_or(0.0) - first_shown)),
            is_measured,
            codec: Codec::Ffmpeg { track: Box::new(track), has_lead_in: timeline.skipped != 0.0 },
        })
    }

    /// Lists all of a large file's packets, if that has not been done.
    pub fn measure(&mut self) -> Result<()> {
        if let (Codec::Ffmpeg { track, .. }, false) = (&self.codec, self.is_measured) {
            let timeline = Timeline::scan(&self.path, &track.report, &track.stream, None)?;
            *self = Self::new(&self.path, (**track).clone(), &timeline, true)?;
        }
        Ok(())
    }

    /// Whether a clip of `seconds` plays it more than once. One as long as the video, to within a
    /// frame, must not end on the video's first frame.
    pub fn repeats_in(&self, seconds: f64, fps: f64) -> bool {
        seconds > self.seconds + 0.999 / fps
    }
}
