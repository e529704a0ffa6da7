//! Clips, encoded by ffmpeg from raw frames.

use std::path::{Path, PathBuf};
use std::process::{ChildStdin, Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result};
use tempfile::TempDir;

use super::check_interrupt;
use super::output::Container;
use crate::app::ffmpeg::{self, Process, SCALE_FLAGS, words};
use crate::app::scene::VideoFacts;
use crate::rect::Size;

const SAMPLE_RATE: u32 = 48_000;
/// Seconds: too short to hear as a fade.
const SEAM_FADE: f64 = 0.01;

/// The sound of the scene, from `start` seconds on.
pub struct Sound {
    pub video: VideoFacts,
    pub start: f64,
    /// The clip's end runs into its start.
    pub loops: bool,
}

pub struct Clip {
    pub size: Size,
    pub fps: f64,
    pub frames: u64,
    pub sound: Option<Sound>,
}

pub struct Encoder {
    process: Process,
    /// A GIF's one palette needs every frame first. They wait on disk, where ffmpeg alone would
    /// hold them all in memory. This is that folder, and where the GIF goes.
    gif: Option<(TempDir, PathBuf)>,
}

impl Encoder {
    /// Starts writing `path`, and gives the pipe that takes RGBA frames, top row first.
    pub fn start(container: Container, path: &Path, clip: &Clip) -> Result<(Self, ChildStdin)> {
        let [width, height] = clip.size;
        let mut command = ffmpeg::command("ffmpeg");
        command.args(words(&format!(
            "-f rawvideo -pix_fmt rgba -s {width}x{height} -framerate {} -i pipe:0",
            clip.fps
        )));
        let mut gif = None;
        match container {
            Container::Gif => {
                let folder =
                    tempfile::tempdir_in(path.parent().context("the output has no folder")?)?;
                command
                    .args(words("-c:v ffvhuff -pix_fmt rgb24 -f nut"))
                    .arg(ffmpeg::file(&folder.path().join("frames")));
                gif = Some((folder, path.to_owned()));
            }
            Container::Mp4 => {
                add_sound(&mut command, clip, || "-c:a aac -b:a 192k");
                // H.264 as browsers play it has no odd sizes, so the last row or column is repeated.
                let (right, bottom) = (width % 2, height % 2);
                let pad = format!(
                    "pad=iw+{right}:ih+{bottom},fillborders=right={right}:bottom={bottom}:mode=smear,"
                );
                add_color(&mut command, if right + bottom > 0 { &pad } else { "" });
                command
                    .args(words("-c:v libx264 -crf 18 -preset faster -movflags +faststart -f mp4"))
                    .arg(ffmpeg::file(path));
            }
            Container::Webm => {
                add_sound(&mut command, clip, opus);
                add_color(&mut command, "");
                command
                    .args(words("-c:v libvpx-vp9 -crf 26 -b:v 0 -cpu-used 4 -row-mt 1 -f webm"))
                    .arg(ffmpeg::file(path));
            }
        }
        let mut process = Process::start(command.stdin(Stdio::piped()))?;
        let pipe = process.child.stdin.take().context("no pipe")?;
        Ok((Self { process, gif }, pipe))
    }

    /// Waits for the file, once the pipe is closed.
    pub fn finish(mut self) -> Result<()> {
        wait(&mut self.process)?;
        let Some((folder, path)) = &self.gif else { return Ok(()) };
        let [frames, palette] = ["frames", "palette"].map(|name| folder.path().join(name));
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
            .arg(ffmpeg::file(path));
        wait(&mut Process::start(&mut command)?)
    }
}

fn add_sound(command: &mut Command, clip: &Clip, codec: impl Fn() -> &'static str) {
    let Some(Sound { video, start, loops }) = &clip.sound else { return };
    let Some(delay) = video.sound_delay else { return };
    let seconds = clip.frames as f64 / clip.fps;
    let repeats = video.repeats_in(start + seconds, clip.fps);
    // Sound that stops or starts in the middle of a wave clicks, so it is faded at every seam.
    let fade_in = format!("afade=d={SEAM_FADE},");
    let only_if =
        |is_wanted: bool, filters: String| if is_wanted { filters } else { String::new() };
    let own_start = only_if(repeats, fade_in.clone());
    let own_end =
        only_if(repeats || *loops, format!("areverse,asetpts=N/SR/TB,{fade_in}areverse,"));
    let clip_ends = format!("{fade_in}afade=out:st={:.6}:d={SEAM_FADE},", seconds - SEAM_FADE);
    let clip_ends = only_if(*loops && seconds > SEAM_FADE, clip_ends);
    // One round of sound is made to start and end with the picture, or they would drift apart.
    let round = if repeats { video.seconds } else { video.seconds.min(start + seconds) };
    let samples = (round * f64::from(SAMPLE_RATE)).round();
    let repeat = only_if(repeats, format!("atrim=end_sample={samples},aloop=-1:{samples},"));
    let filters = format!(
        "asetpts=PTS-STARTPTS,{own_start}asetpts=PTS+({delay:.6})/TB,\
         aresample={SAMPLE_RATE}:async=1:first_pts=0,atrim=end_sample={samples},{own_start}{own_end}\
         apad,{repeat}asetpts=N/SR/TB,atrim={start:.6}:duration={seconds:.6},asetpts=N/SR/TB,{clip_ends}\
         aformat=channel_layouts=7.1|5.1|stereo|mono"
    );
    command.args(ffmpeg::input(&video.path));
    command.args(words(&format!("-map 0:v -map 1:a:0 -af {filters} {}", codec())));
}

/// ffmpeg's own Opus encoder is the poorer one, but not every build has the library.
fn opus() -> &'static str {
    let listed = ffmpeg::output(ffmpeg::command("ffmpeg").arg("-encoders"));
    if listed.is_ok_and(|(list, _)| !String::from_utf8_lossy(&list).contains("libopus")) {
        "-c:a opus -strict experimental -b:a 160k"
    } else {
        "-c:a libopus -b:a 160k"
    }
}

/// Converts to BT.709 and says so. The tags alone would convert nothing.
fn add_color(command: &mut Command, first: &str) {
    let tags = "setparams=colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1:range=tv";
    command.args([
        "-vf",
        &format!(
            "{first}scale=out_color_matrix=bt709:out_range=tv:{SCALE_FLAGS},format=yuv420p,{tags}"
        ),
    ]);
    command.args(words(
        "-colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 -color_range tv",
    ));
}

fn wait(process: &mut Process) -> Result<()> {
    while process.child.try_wait()?.is_none() {
        check_interrupt()?;
        std::thread::sleep(Duration::from_millis(5));
    }
    process.wait().map(drop)
}
