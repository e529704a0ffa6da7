//! Clips, encoded by ffmpeg from raw frames.

use std::path::{Path, PathBuf};
use std::process::{ChildStdin, Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result};
use oilwave::internal::Size;
use tempfile::TempDir;

use super::interrupt::check_interrupt;
use super::output::Container;
use super::sound::{Sound, add_sound, opus};
use crate::app::ffmpeg::{self, Process, SCALE_FLAGS, words};

pub struct Clip {
    pub size: Size,
    pub fps: f64,
    pub frames: u64,
    pub sound: Option<Sound>,
}

pub struct Encoder {
    process: Process,
    /// For the sound, or a GIF's frames. Its one palette needs them all first, and ffmpeg alone
    /// would hold them in memory.
    scratch: TempDir,
    /// Where the GIF goes.
    gif: Option<PathBuf>,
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
        let scratch = tempfile::tempdir_in(path.parent().context("the output has no folder")?)?;
        if let Some(sound) = clip.sound.as_ref().filter(|_| container != Container::Gif) {
            add_sound(&mut command, sound, clip.frames, clip.fps, &scratch.path().join("sound"))?;
            command.args(words(if container == Container::Webm {
                opus()
            } else {
                "-c:a aac -b:a 192k"
            }));
        }
        match container {
            Container::Gif => {
                command
                    .args(words("-c:v ffvhuff -pix_fmt rgb24 -f nut"))
                    .arg(ffmpeg::file(&scratch.path().join("frames")));
            }
            Container::Mp4 => {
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
                add_color(&mut command, "");
                command
                    .args(words("-c:v libvpx-vp9 -crf 26 -b:v 0 -cpu-used 4 -row-mt 1 -f webm"))
                    .arg(ffmpeg::file(path));
            }
        }
        let mut process = Process::start(command.stdin(Stdio::piped()))?;
        let pipe = process.child.stdin.take().context("no pipe")?;
        let gif = (container == Container::Gif).then(|| path.to_owned());
        Ok((Self { process, scratch, gif }, pipe))
    }

    /// Waits for the file, once the pipe is closed.
    pub fn finish(mut self) -> Result<()> {
        wait(&mut self.process)?;
        let Some(path) = &self.gif else { return Ok(()) };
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
            .arg(ffmpeg::file(path));
        wait(&mut Process::start(&mut command)?)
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
