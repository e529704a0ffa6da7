//! Video, decoded by ffmpeg on another thread through a short queue.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::mpsc::{Receiver, Sender, TryRecvError, channel};

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

use super::picture::lay_over;
use crate::app::config_manager::check_size;
use crate::app::ffmpeg::{self, Process, SCALE_FLAGS};
use crate::rect::Size;

/// Frames in memory: the one shown, and those decoded ahead of it.
const BUFFERS: usize = 4;
/// More than this many frames a second are never seen in a window.
const MOST_LIVE_FPS: f64 = 120.0;

#[derive(Clone, Debug)]
pub struct VideoFacts {
    pub path: PathBuf,
    /// Upright, and with square pixels.
    pub size: Size,
    pub fps: f64,
    /// The rate that misses no frame of a video whose rate varies.
    finest_fps: f64,
    pub seconds: Option<f64>,
    /// How long after the picture its sound starts, if it has any.
    pub sound_delay: Option<f64>,
}

impl VideoFacts {
    pub fn probe(path: &Path) -> Result<Self> {
        let report = ask_ffprobe(path, "-of json -show_format -show_streams")?;
        Self::from_report(path, &serde_json::from_slice(&report)?)
    }

    /// Finds the length of a video that does not state one, as browsers' recordings do not.
    pub fn measure(&mut self) -> Result<()> {
        if self.seconds.is_none() {
            let packets = ask_ffprobe(
                &self.path,
                "-of csv=p=0 -select_streams V:0 -show_entries packet=pts_time",
            )?;
            let packets = String::from_utf8_lossy(&packets);
            let times =
                || packets.lines().filter_map(|line| line.split(',').next()?.parse::<f64>().ok());
            let span = times()
                .reduce(f64::max)
                .zip(times().reduce(f64::min))
                .map(|(last, first)| last - first + 1.0 / self.fps);
            self.seconds = span.or(Some(packets.split_whitespace().count() as f64 / self.fps));
        }
        Ok(())
    }

    /// Whether a clip of `seconds` plays it more than once. One as long as the video, to within a
    /// frame, must not end on the video's first frame.
    pub fn repeats_in(&self, seconds: f64, fps: f64) -> bool {
        self.seconds.is_none_or(|own| seconds > own + 1.0 / fps)
    }

    fn from_report(path: &Path, report: &Value) -> Result<Self> {
        let streams = || report["streams"].as_array().into_iter().flatten();
        let is_video = |stream: &&Value| {
            stream["codec_type"] == "video" && stream["disposition"]["attached_pic"] != 1
        };
        // ffmpeg would play any text file as a terminal's screen.
        let video = streams().find(is_video).filter(|_| report["format"]["format_name"] != "tty");
        let Some((video, width, height)) = video.and_then(|video| {
            Some((video, positive(&video["width"])?, positive(&video["height"])?))
        }) else {
            bail!("it holds no video");
        };
        let mut size = [
            (width * positive(&video["sample_aspect_ratio"]).unwrap_or(1.0)).round() as u32,
            height as u32,
        ];
        let rotation = video["side_data_list"]
            .as_array()
            .into_iter()
            .flatten()
            .find_map(|data| data["rotation"].as_f64());
        if rotation.is_some_and(|degrees| (degrees.abs() % 180.0 - 90.0).abs() < 1.0) {
            size.reverse();
        }
        let finest = positive(&video["r_frame_rate"]);
        let fps = positive(&video["avg_frame_rate"]).or(finest).unwrap_or(25.0);
        // Matroska gives a stream's end only as a tag, and the file's may be its sound's.
        let tagged = video["tags"]["DURATION"].as_str().and_then(|clock| {
            clock.split(':').try_fold(0.0, |sum, part| Some(sum * 60.0 + part.parse::<f64>().ok()?))
        });
        let start = |stream: &Value| {
            stream["start_time"].as_str().and_then(|time| time.parse().ok()).unwrap_or(0.0)
        };
        let tagged = tagged.map(|end: f64| end - start(video));
        let sound = streams().find(|stream| stream["codec_type"] == "audio");
        Ok(Self {
            path: path.to_owned(),
            size: check_size(size).map_err(anyhow::Error::msg)?,
            fps,
            finest_fps: finest.unwrap_or(fps).max(fps),
            seconds: positive(&video["duration"])
                .or(tagged)
                .or(positive(&report["format"]["duration"])),
            sound_delay: sound.map(|sound| start(sound) - start(video)),
        })
    }
}

fn ask_ffprobe(path: &Path, question: &str) -> Result<Vec<u8>> {
    let mut command = ffmpeg::command("ffprobe");
    command.args(ffmpeg::words(question)).args(ffmpeg::input(path));
    let (mut process, mut answer) = (Process::start(command.stdout(Stdio::piped()))?, Vec::new());
    process.child.stdout.take().context("no pipe")?.read_to_end(&mut answer)?;
    process.wait()?;
    Ok(answer)
}

/// ffprobe writes numbers as `1280`, `"2.5"`, `"30000/1001"` and `"16:9"`.
fn positive(value: &Value) -> Option<f64> {
    let number = value.as_f64().or_else(|| {
        let text = value.as_str()?;
        let (above, below) = text.split_once(['/', ':']).unwrap_or((text, "1"));
        Some(above.parse::<f64>().ok()? / below.parse::<f64>().ok()?)
    });
    number.filter(|number| number.is_finite() && *number > 0.0)
}

/// How a video keeps time.
#[derive(Clone, Copy, Debug)]
pub enum Pace {
    /// Never wait for the decoder.
    Live,
    /// Wait for every frame, at this rate, for a clip of this length.
    Exact { fps: f64, seconds: f64 },
}

pub struct Video {
    pub size: Size,
    /// RGBA, bottom row first.
    pub frame: Vec<u8>,
    pub is_new: bool,
    fps: f64,
    waits: bool,
    loops: bool,
    path: PathBuf,
    /// The time played, in frames, less the frames taken from the queue.
    owed: f64,
    decoded: Receiver<Vec<u8>>,
    spent: Sender<Vec<u8>>,
    /// `None` once it has ended, when the last frame stays.
    process: Option<Process>,
}

impl Video {
    /// Starts decoding, and waits for the first frame.
    pub fn start(
        facts: &VideoFacts,
        pace: Pace,
        background: [u8; 3],
        longest_side: u32,
    ) -> Result<Self> {
        let shrink =
            (f64::from(longest_side) / f64::from(facts.size[0].max(facts.size[1]))).min(1.0);
        let size @ [width, height] =
            facts.size.map(|side| ((f64::from(side) * shrink) as u32).max(1));
        let (fps, loops) = match pace {
            Pace::Live => (facts.finest_fps.min(MOST_LIVE_FPS), true),
            Pace::Exact { fps, seconds } => (fps, facts.repeats_in(seconds, fps)),
        };
        let mut command = ffmpeg::command("ffmpeg");
        command
            .args(["-stream_loop", if loops { "-1" } else { "0" }])
            .args(ffmpeg::input(&facts.path));
        let filters = format!(
            "setpts=PTS-STARTPTS,fps={fps},scale={width}:{height}:{SCALE_FLAGS},format=rgba,vflip"
        );
        command.args(["-map", "0:V:0", "-vf", &filters, "-f", "rawvideo", "pipe:1"]);
        let mut process = Process::start(command.stdout(Stdio::piped()))?;
        let mut pipe = process.child.stdout.take().context("no pipe")?;

        let ((spent, empty), (full, decoded)) = (channel::<Vec<u8>>(), channel());
        std::thread::spawn(move || {
            let fresh = (0..BUFFERS).map(|_| vec![0; width as usize * height as usize * 4]);
            for mut frame in fresh.chain(empty) {
                if pipe.read_exact(&mut frame).is_err() {
                    break;
                }
                lay_over(&mut frame, background);
                if full.send(frame).is_err() {
                    break;
                }
            }
        });
        let Ok(frame) = decoded.recv() else {
            process.wait()?;
            bail!("it holds no frames");
        };
        let waits = matches!(pace, Pace::Exact { .. });
        Ok(Self {
            size,
            frame,
            is_new: true,
            fps,
            waits,
            loops,
            path: facts.path.clone(),
            owed: -1.0,
            decoded,
            spent,
            process: Some(process),
        })
    }

    pub fn is_playing(&self) -> bool {
        self.process.is_some()
    }

    /// Plays `seconds` more. A frame is shown up to and including the time at which it ends.
    pub fn play(&mut self, seconds: f64) -> Result<()> {
        self.owed += seconds * self.fps;
        while self.owed > 1e-6 && self.is_playing() {
            let next = if self.waits {
                self.decoded.recv().map_err(TryRecvError::from)
            } else {
                self.decoded.try_recv()
            };
            match next {
                Ok(frame) => {
                    let _ = self.spent.send(std::mem::replace(&mut self.frame, frame));
                    (self.owed, self.is_new) = (self.owed - 1.0, true);
                }
                // A slow decoder makes a slow video, which does not race to catch up later.
                Err(TryRecvError::Empty) => {
                    self.owed = self.owed.min(BUFFERS as f64);
                    break;
                }
                Err(TryRecvError::Disconnected) => {
                    self.end().with_context(|| {
                        format!("cannot play {} to its end", self.path.display())
                    })?;
                }
            }
        }
        Ok(())
    }

    /// ffmpeg ends with status 0 on a file that is cut short, and only its log tells.
    fn end(&mut self) -> Result<()> {
        let log =
            self.process.take().map(|mut process| process.wait()).transpose()?.unwrap_or_default();
        ensure!(!self.loops, "ffmpeg cannot loop it; convert it to .mp4. {log}");
        ensure!(log.is_empty(), "it is damaged or cut short: {log}");
        Ok(())
    }
}
