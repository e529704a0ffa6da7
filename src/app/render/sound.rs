//! A video scene's sound, cut and repeated to go with a clip.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};

use crate::app::ffmpeg::{self, words};
use crate::app::scene::VideoFacts;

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

/// Gives the encoder `command` the sound of a clip of `frames`, by way of the new file `scratch`.
pub fn add_sound(
    command: &mut Command,
    sound: &Sound,
    frames: u64,
    fps: f64,
    scratch: &Path,
) -> Result<()> {
    let Sound { video, start, loops } = sound;
    let (stream, delay) = video.sound.context("it has no sound")?;
    let seconds = frames as f64 / fps;
    let repeats = video.repeats_in(start + seconds, fps);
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
    // Broadcasts switch between stereo and 5.1, at which those filters would start again.
    let mut decode = ffmpeg::command("ffmpeg");
    let options = format!("-map 0:{stream} -t {:.3} -c:a flac -f nut", round + delay.abs() + 1.0);
    decode.args(ffmpeg::input(&video.path)).args(words(&options)).arg(ffmpeg::file(scratch));
    ffmpeg::output(&mut decode)?;
    command.args(ffmpeg::input(scratch)).args(words(&format!("-map 0:v -map 1:a -af {filters}")));
    Ok(())
}
