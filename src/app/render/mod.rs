//! `oilwave render`: pictures and clips, with no display.

mod encoder;
mod looping;
mod output;
mod sink;
mod staging;

use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result, ensure};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use self::encoder::{Clip, Sound};
use self::looping::Loop;
use self::output::{Container, Kind};
pub use self::output::{Output, encode_picture};
use self::sink::Sink;
use self::staging::Staging;
use super::cli::{DURATION, FPS, Options, RenderArguments};
use super::config_manager::Config;
use super::offline::{Offline, Plan, frame_count};
use crate::effect::Heights;
use crate::gl::ReadBack;

/// Browsers slow a GIF down to 10 frames a second if it asks for more than this.
const MOST_GIF_FPS: f64 = 50.0;

/// Just under the rate of film.
const LEAST_SMOOTH_FPS: f64 = 23.9;

static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Fails after Ctrl+C, so that the unwinding cleans up.
fn check_interrupt() -> Result<()> {
    ensure!(!IS_INTERRUPTED.load(Ordering::Relaxed), "interrupted; no file was changed");
    Ok(())
}

pub fn run(arguments: &RenderArguments, options: &Options) -> Result<()> {
    ctrlc::set_handler(|| IS_INTERRUPTED.store(true, Ordering::Relaxed))?;
    // Ctrl+C reaches ffmpeg too, whose complaint would hide the cause.
    render(arguments, options).map_err(|error| check_interrupt().err().unwrap_or(error))
}

fn render(arguments: &RenderArguments, options: &Options) -> Result<()> {
    let RenderArguments { take, output, heights, loops, .. } = arguments;
    let mut plan = Plan::new(take, options)?;
    let video = plan.video().cloned();

    let own_fps = video.as_ref().map(|video| smooth_fps(video.fps, &plan.config));
    let mut fps = arguments.fps.or(own_fps).unwrap_or(60.0);
    if output.kind == Kind::Clip(Container::Gif) && fps > MOST_GIF_FPS {
        fps = MOST_GIF_FPS;
        if arguments.fps.is_some() {
            super::say("a GIF plays at most 50 frames a second, so this one has 50");
        }
    }
    let own_length = video.as_ref().map(|video| video.seconds.min(*DURATION.end()));
    let own_length = own_length.map(|seconds| {
        if *loops { looping::length_from(seconds, fps) } else { seconds.max(1.0 / fps) }
    });
    let frames = frame_count(take.duration.or(own_length).unwrap_or(3.0), fps)?;
    let seconds = frames as f64 / fps;
    let overlap = if *loops { looping::overlap_frames(frames, fps) } else { 0 };
    if *loops {
        plan.config.settings.speed = looping::whole_step_speed(plan.config.settings.speed, seconds);
    }

    let mut staging = Staging::new(&plan.inputs);

    let staged_heights = heights.as_ref().map(|path| staging.reserve(path)).transpose()?;
    let staged = output.stage(&mut staging, frames)?;
    let mut offline = Offline::new(plan, take, fps, seconds + overlap as f64 / fps)?;
    let sound = video.map(|video| Sound { video, start: overlap as f64 / fps, loops: *loops });
    let mut sink = Sink::open(output, staged, Clip { size: offline.size(), fps, frames, sound })?;
    let looped = loops.then(|| looping::prepare(&mut offline, frames, overlap, fps)).transpose()?;

    let first_shown = if matches!(output.kind, Kind::Still(_)) && !loops { frames } else { 1 };
    draw_frames(&mut offline, frames, fps, first_shown, looped, &mut sink)?;
    sink.finish()?;
    if let Some((path, staged)) = heights.as_ref().zip(staged_heights) {
        let pfm = to_pfm(&offline.water.effect.heights())?;
        std::fs::write(staged, pfm).with_context(|| format!("cannot write {}", path.display()))?;
    }
    check_interrupt()?;
    staging.commit()?;
    if let Kind::Numbered(_, pattern) = &output.kind
        && output.path.with_file_name(pattern.name(frames + 1)).exists()
    {
        super::say(format_args!(
            "older frames from {} on are still there",
            pattern.name(frames + 1)
        ));
    }
    Ok(())
}

/// A video's own rate or, if ripples would stutter at that, a multiple of it.
fn smooth_fps(own: f64, config: &Config) -> f64 {
    let is_calm = config.script.as_ref().is_some_and(Vec::is_empty) && config.rain.rate == 0.0;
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
    let read_back = |frame: u64| &read_backs[frame as usize % read_backs.len()];
    for frame in 1..=frames + 1 {
        check_interrupt()?;
        if frame <= frames {
            if looped.is_some() && frame == Loop::FIRST_INPUT_FRAME {
                offline.water.rewind_input();
            }
            offline.advance(1.0 / fps)?;
            if frame >= first_shown {
                offline.draw()?;
                read_back(frame).start(&gl.enter(), &offline.target.texture);
            }
            progress.inc(1);
        }
        if frame > first_shown {
            sink.send(|pixels| {
                read_back(frame - 1).finish(&gl.enter(), pixels);
                looped.as_mut().map_or(Ok(()), |looped| looped.blend(frames + 1 - frame, pixels))
            })?;
        }
    }
    Ok(())
}

fn to_pfm(Heights { size: [width, height], values }: &Heights) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    write!(bytes, "Pf\n{width} {height}\n-1.0\n")?;
    bytes.extend(values.rchunks(*width as usize).flatten().flat_map(|value| value.to_le_bytes()));
    Ok(bytes)
}
