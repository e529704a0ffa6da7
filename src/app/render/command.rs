//! From the arguments to the frames.

use std::io::Write;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::Args;
use clap::builder::{PathBufValueParser, TypedValueParser};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use oilwave::internal::ReadBack;
use oilwave::{Heights, Settings};

use super::encoder::{Clip, Quality};
use super::length;
use super::looping::{self, Loop};
use super::output::{Container, Output, OutputFormat};
use super::sink::Sink;
use super::sound::Sound;
use super::staging::Staging;
use crate::app::config_manager::{Config, Cue, Options};
use crate::app::interrupt::{catch_interrupts, check_interrupt};
use crate::app::offline::{DURATION, Job, Offline, SceneArguments, frame_count, number_in};

const FPS: RangeInclusive<f64> = 0.1..=1000.0;
/// Browsers slow a GIF down to 10 frames a second if it asks for more than this.
const MOST_GIF_FPS: f64 = 50.0;

/// Just under the rate of film.
const LEAST_SMOOTH_FPS: f64 = 23.9;

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    scene: SceneArguments,
    /// .png, .jpg, .gif, .mp4, .webm, .mov, frames/%04d.png, or - for raw RGBA on standard output
    #[arg(long, short, value_name = "FILE", allow_hyphen_values = true)]
    #[arg(value_parser = PathBufValueParser::new().try_map(Output::new))]
    output: Output,
    /// Frames a second [default: 60, or a video's own]
    #[arg(long, value_name = "N", value_parser = number_in(FPS), allow_negative_numbers = true)]
    fps: Option<f64>,
    /// Also write the last frame's height field, as a greyscale PFM
    #[arg(long, value_name = "FILE.pfm")]
    heights: Option<PathBuf>,
    /// Begin the clip here, with the water as it is by then
    #[arg(long, value_name = "SECONDS", value_parser = number_in(DURATION), allow_negative_numbers = true)]
    #[arg(default_value_t = 0.0, conflicts_with = "loops")]
    start: f64,
    /// Make the last frame run into the first
    #[arg(long = "loop")]
    loops: bool,
    /// The encoder's effort; best also draws the water at twice the size
    #[arg(long, value_enum, ignore_case = true, default_value_t)]
    quality: Quality,
}

pub fn run(arguments: &Arguments, options: &Options) -> Result<()> {
    catch_interrupts(|| {})?;
    // Ctrl+C reaches ffmpeg too, whose complaint would hide the cause.
    render(arguments, options).map_err(|error| check_interrupt().err().unwrap_or(error))
}

fn render(arguments: &Arguments, options: &Options) -> Result<()> {
    let Arguments { scene, output, heights, loops, quality, start, .. } = arguments;
    let mut job = Job::new(scene, options)?;
    let has_alpha = job.project.config.background[3] < u8::MAX && output.holds_alpha();
    (job.keeps_alpha, job.supersamples) = (has_alpha, *quality == Quality::Best);
    let video = job.video().cloned();

    let own_fps = video.as_ref().map(|video| smooth_fps(video.fps, &job.project.config));
    let mut fps = arguments.fps.or(own_fps).unwrap_or(60.0);
    if output.format == OutputFormat::Clip(Container::Gif) && fps > MOST_GIF_FPS {
        fps = MOST_GIF_FPS;
        if arguments.fps.is_some() {
            log::warn!("a GIF plays at most 50 frames a second, so this one has 50");
        }
    }
    let own_length = video.as_ref().map(|video| video.seconds.min(*DURATION.end()));
    let own_length = own_length.map(|seconds| {
        if *loops { looping::length_from(seconds, fps) } else { seconds.max(1.0 / fps) }
    });
    // A still picture of the config's own script shows its ripples, and so does a loop.
    let is_still = matches!(output.format, OutputFormat::Still(_));
    let plays_to_end = scene.script.is_some() || !(is_still || *loops);
    let cues = job.project.config.script.iter().flat_map(|it| it.iter()).filter(|_| plays_to_end);
    let (last_cue, start) = (cues.map(Cue::end).reduce(f64::max), *start);
    let mut settles_at = None;
    let length = match (scene.duration, last_cue) {
        (Some(duration), _) => duration,
        _ if let Some(length) = own_length.or_else(|| job.motion_seconds())
            && last_cue.is_none_or(|end| end < length) =>
        {
            length - start
        }
        (_, Some(end)) if !loops && end < *DURATION.end() => {
            settles_at = Some(length::settling_time(end));
            quietly(|| length::until_rest(Job::new(scene, options)?, end))? - start
        }
        (_, end) => end.unwrap_or(0.0) + length::LEAST_SECONDS,
    };
    ensure!(
        length > 0.0 || scene.duration.is_some(),
        "the clip is over by --start; give it a --duration"
    );
    let frames = frame_count(length.min(*DURATION.end()), fps)?;
    let seconds = frames as f64 / fps;
    let overlap = if *loops { looping::overlap_frames(frames, fps) } else { 0 };
    if *loops {
        job.project.adjust(move |config| {
            (config.loop_seconds, config.speed) =
                (Some(seconds), looping::whole_step_speed(config.speed, seconds));
        });
    }

    let mut inputs = job.inputs();
    let mut offline = Offline::new(job, fps, start + seconds + overlap as f64 / fps)?;
    offline.settles_at = settles_at;
    inputs.extend(offline.director.water.picture_paths());
    let mut staging = Staging::new(&inputs);
    let staged_heights = heights.as_ref().map(|path| staging.reserve(path)).transpose()?;
    let staged = output.stage(&mut staging, frames)?;
    let sound = video.filter(|video| video.sound.is_some()).map(|video| Sound {
        video,
        start: start + overlap as f64 / fps,
        loops: *loops,
    });
    let mut sink = Sink::open(
        output,
        staged,
        Clip { size: offline.size(), fps, frames, sound, has_alpha, quality: *quality },
    )?;
    let looped = loops.then(|| looping::prepare(&mut offline, frames, overlap, fps)).transpose()?;
    skip(&mut offline, start, fps)?;

    let first_shown = if is_still && !loops { frames } else { 1 };
    draw_frames(&mut offline, frames, fps, first_shown, looped, &mut sink)?;
    offline.director.water.effect.check_stability(true)?;
    offline.gl().check_health()?;
    sink.finish()?;
    if let Some((path, staged)) = heights.as_ref().zip(staged_heights) {
        let pfm = to_pfm(&offline.director.water.effect.heights())?;
        std::fs::write(staged, pfm).with_context(|| format!("cannot write {}", path.display()))?;
    }
    check_interrupt()?;
    staging.commit()?;
    if let OutputFormat::Numbered(_, pattern) = &output.format
        && output.path.with_file_name(pattern.name(frames + 1)).exists()
    {
        log::warn!("older frames from {} on are still there", pattern.name(frames + 1));
    }
    Ok(())
}

/// Does `work` with nothing logged, since all of it is done again.
fn quietly<T>(work: impl FnOnce() -> T) -> T {
    let level = log::max_level();
    log::set_max_level(log::LevelFilter::Off);
    let outcome = work();
    log::set_max_level(level);
    outcome
}

/// Lets `seconds` pass unseen, in the frames that would have been drawn.
fn skip(offline: &mut Offline, seconds: f64, fps: f64) -> Result<()> {
    let frames = (seconds * fps + 1e-6).floor();
    let rest = Some(seconds - frames / fps).filter(|&it| it > 1e-9);
    rest.into_iter().chain((0..frames as u64).map(|_| 1.0 / fps)).try_for_each(|elapsed| {
        check_interrupt()?;
        offline.advance(elapsed)
    })
}

/// A video's own rate or, if ripples would stutter at that, a multiple of it.
fn smooth_fps(own: f64, config: &Config) -> f64 {
    let is_calm = config.script.as_ref().is_some_and(|it| it.is_empty())
        && config.rain.rate == 0.0
        && config.motion.source.is_none()
        && config.look == Settings::default().look;
    let is_slow = own < LEAST_SMOOTH_FPS && !is_calm;
    let multiple = if is_slow { (30.0 / own - 1e-6).ceil() } else { 1.0 };
    (own * multiple).clamp(*FPS.start(), *FPS.end())
}

/// Draws frames from `first_shown` on. Each is read back while the next is drawn, and encoded on
/// another thread.
fn draw_frames(
    offline: &mut Offline,
    frames: u64,
    fps: f64,
    first_shown: u64,
    mut looped: Option<Loop>,
    sink: &mut Sink,
) -> Result<()> {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} frames, {eta} left")?;
    let progress = ProgressBar::new(frames).with_style(style).with_finish(ProgressFinish::AndClear);
    let gl = offline.gl().clone();
    let mut read_backs = Vec::new();
    for _ in first_shown..=frames.min(first_shown + 1) {
        read_backs.push(ReadBack::new(&gl.enter(), &offline.target.texture)?);
    }
    let row_bytes = 4 * offline.size()[0] as usize;
    let read_back = |frame: u64| &read_backs[frame as usize % read_backs.len()];
    for frame in 1..=frames + 1 {
        check_interrupt()?;
        if frame <= frames {
            if looped.is_some() && frame == Loop::FIRST_INPUT_FRAME {
                offline.director.rewind()?;
            }
            offline.advance(1.0 / fps)?;
            if frame >= first_shown {
                offline.draw()?;
                read_back(frame).start(&gl.enter(), &offline.target);
            }
            progress.inc(1);
        }
        if frame > first_shown {
            sink.send(|pixels| {
                let rows = pixels.rchunks_mut(row_bytes);
                read_back(frame - 1).finish(&gl.enter(), |drawn| {
                    rows.zip(drawn.chunks(row_bytes))
                        .for_each(|(row, drawn)| row.copy_from_slice(drawn))
                });
                looped.as_mut().map_or(Ok(()), |looped| looped.blend(frames + 1 - frame, pixels))
            })?;
        }
    }
    Ok(())
}

fn to_pfm(Heights { size: [width, height], values, .. }: &Heights) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    write!(bytes, "Pf\n{width} {height}\n-1.0\n")?;
    bytes.extend(values.rchunks(*width as usize).flatten().flat_map(|value| value.to_le_bytes()));
    Ok(bytes)
}
