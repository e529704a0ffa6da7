//! Clips, encoded by ffmpeg from raw frames.

use std::path::{Path, PathBuf};
use std::process::{ChildStdin, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use clap::ValueEnum;
use oilwave::internal::Size;
use tempfile::TempDir;

use super::output::Container;
use super::prores::mark_frames;
use super::sound::{Sound, add_sound};
use crate::app::ffmpeg::{self, Process, SCALE_FLAGS, words};
use crate::app::interrupt::check_interrupt;

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
pub enum Quality {
    Draft,
    #[default]
    Normal,
    Best,
}

pub struct Clip {
    pub size: Size,
    pub fps: f64,
    pub frames: u64,
    pub sound: Option<Sound>,
    pub has_alpha: bool,
    pub quality: Quality,
}

const COLOR_TAGS: &str =
    "-colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 -color_range tv";

pub struct Encoder {
    process: Process,
    /// For the sound, or a GIF's frames. Its one palette needs them all first, and ffmpeg alone
    /// would hold them in memory.
    scratch: TempDir,
    container: Container,
    path: PathBuf,
}

impl Encoder {
    /// Starts writing `path`, and gives the pipe that takes its frames, top row first: planes if
    /// the container is subsampled, and otherwise RGBA.
    pub fn start(container: Container, path: &Path, clip: &Clip) -> Result<(Self, ChildStdin)> {
        let [width, height] = clip.size;
        let (listed, _) = ffmpeg::output(ffmpeg::command("ffmpeg").arg("-encoders"))?;
        let listed = String::from_utf8_lossy(&listed);
        let encoders = Vec::from_iter(listed.lines().filter_map(|it| it.split_whitespace().nth(1)));
        let mut command = ffmpeg::command("ffmpeg");
        let alpha = if clip.has_alpha { "a" } else { "" };
        let format = if container.is_subsampled() {
            format!("yuv{alpha}420p {COLOR_TAGS}")
        } else {
            "rgba".to_owned()
        };
        command.args(words(&format!(
            "-f rawvideo -pix_fmt {format} -s {width}x{height} -framerate {} -i pipe:0",
            clip.fps
        )));
        let scratch = tempfile::tempdir_in(path.parent().context("the output has no folder")?)?;
        if let Some(sound) = clip.sound.as_ref().filter(|_| container != Container::Gif) {
            add_sound(&mut command, sound, clip.frames, clip.fps, &scratch.path().join("sound"))?;
            command.args(words(match container {
                Container::Webm if encoders.contains(&"libopus") => "-c:a libopus -b:a 160k",
                // ffmpeg's own is the poorer one.
                Container::Webm => "-c:a opus -strict experimental -b:a 160k",
                Container::Mov => "-c:a pcm_s24le",
                _ => "-c:a aac -b:a 192k",
            }));
        }
        let gif_frames = scratch.path().join("frames");
        command.args(words(&video_options(container, clip, &encoders)?));
        command.arg(ffmpeg::file(if container == Container::Gif { &gif_frames } else { path }));
        let mut process = Process::start(command.stdin(Stdio::piped()))?;
        let pipe = process.child.stdin.take().context("no pipe")?;
        Ok((Self { process, scratch, container, path: path.to_owned() }, pipe))
    }

    /// Waits for the file, once the pipe is closed.
    pub fn finish(mut self) -> Result<()> {
        wait(&mut self.process)?;
        match self.container {
            Container::Gif => self.make_gif(),
            Container::Mov => mark_frames(&self.path),
            _ => Ok(()),
        }
    }

    fn make_gif(&self) -> Result<()> {
        let [frames, palette] = ["frames", "palette"].map(|name| self.scratch.path().join(name));
        let mut command = ffmpeg::command("ffmpeg");
        command
            .args(ffmpeg::input(&frames))
            .args(words("-vf palettegen -c:v png -f image2pipe"))
            .arg(ffmpeg::file(&palette));
        wait(&mut Process::start(&mut command)?)?;
        let mut command = ffmpeg::command("ffmpeg");
        command
            .args(ffmpeg::input(&frames))
            .args(words("-f png_pipe"))
            .args(ffmpeg::input(&palette));
        // Ordered dither stays put where the picture does, which keeps the file small.
        command
            .args(words("-lavfi paletteuse=dither=bayer:bayer_scale=4 -loop 0 -f gif"))
            .arg(ffmpeg::file(&self.path));
        wait(&mut Process::start(&mut command)?)
    }
}

/// The best H.264 encoder among `encoders` that needs no special hardware, with its options.
fn h264(
    &Clip { size: [width, height], fps, quality, .. }: &Clip,
    encoders: &[&str],
) -> Result<String> {
    if encoders.contains(&"libx264") {
        let efforts = [
            "-crf 26 -preset ultrafast",
            // Looking ahead keeps a calm clip small.
            "-crf 18 -preset superfast -b_strategy 0 -sc_threshold 0 -mbtree 1 -rc-lookahead 10",
            "-crf 11 -preset slow",
        ];
        return Ok(format!("libx264 {}", efforts[quality as usize]));
    }
    // The others are steered by a rate. These are bits for each pixel.
    let rate = [0.1, 0.25, 0.6][quality as usize] * f64::from(width) * f64::from(height) * fps;
    match ["h264_videotoolbox", "libopenh264", "h264_mf"].iter().find(|it| encoders.contains(it)) {
        Some(encoder) => Ok(format!("{encoder} -b:v {:.0}", rate.clamp(1e6, 2e8))),
        None => bail!(
            "this ffmpeg has no H.264 encoder for .mp4; install one with libx264, or write .webm or .mov"
        ),
    }
}

fn video_options(container: Container, clip: &Clip, encoders: &[&str]) -> Result<String> {
    let &Clip { size: [width, height], has_alpha, quality, .. } = clip;
    let by_quality = |choices: [&'static str; 3]| choices[quality as usize];
    let (filters, codec) = match container {
        Container::Gif => return Ok("-c:v ffvhuff -pix_fmt rgb24 -f nut".to_owned()),
        Container::Mp4 => {
            // H.264 as browsers play it has no odd sizes, so the last row or column is repeated.
            let (right, bottom) = (width % 2, height % 2);
            let pad = format!(
                "scale,format=yuv444p,pad=iw+{right}:ih+{bottom},fillborders=right={right}:bottom={bottom}:mode=smear,scale,format=yuv420p,"
            );
            (
                if right + bottom > 0 { pad } else { String::new() },
                format!("{} -movflags +faststart -f mp4", h264(clip, encoders)?),
            )
        }
        Container::Webm => {
            ensure!(
                encoders.contains(&"libvpx-vp9"),
                "this ffmpeg has no VP9 encoder for .webm; install one with libvpx, or write .mp4 or .mov"
            );
            let effort = by_quality([
                "-deadline realtime -cpu-used 8",
                "-deadline realtime -cpu-used 5",
                "-cpu-used 2",
            ]);
            // One setting holds for both, and any loss in the alpha shows as a halo.
            let loss = if has_alpha {
                by_quality(["-crf 32", "-lossless 1", "-lossless 1"])
            } else {
                by_quality(["-crf 32", "-crf 22", "-crf 12"])
            };
            (String::new(), format!("libvpx-vp9 {loss} -b:v 0 {effort} -row-mt 1 -f webm"))
        }
        Container::Mov => {
            let format = if has_alpha { "yuva444p10le" } else { "yuv444p10le" };
            let filters =
                format!("scale=out_color_matrix=bt709:out_range=tv:{SCALE_FLAGS},format={format},");
            let effort = by_quality(["-qscale:v 9", "-qscale:v 4", "-qscale:v 1"]);
            (filters, format!("prores_ks -profile:v 4444 {effort} -vendor apl0 -f mov"))
        }
    };
    let tags = "setparams=colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1:range=tv";
    Ok(format!("-vf {filters}{tags} {COLOR_TAGS} -c:v {codec}"))
}

fn wait(process: &mut Process) -> Result<()> {
    while process.child.try_wait()?.is_none() {
        check_interrupt()?;
        std::thread::sleep(Duration::from_millis(5));
    }
    process.wait().map(drop)
}
