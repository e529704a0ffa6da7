//! `oilwave bench`: how long a frame takes on this machine.

use std::io::Write;
use std::time::Instant;

use anyhow::Result;
use clap::Args;
use oilwave::internal::profile;

use super::config_manager::Options;
use super::offline::{Job, Offline, SceneArguments, frame_count};

const FPS: f64 = 60.0;

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    scene: SceneArguments,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Also time each pass, over one more second
    #[arg(long, conflicts_with = "json")]
    passes: bool,
}

pub fn run(arguments: &Arguments, options: &Options) -> Result<()> {
    let seconds = arguments.scene.duration.unwrap_or(8.0);
    let frames = frame_count(seconds, FPS)?;
    let mut offline = Offline::new(Job::new(&arguments.scene, options)?, FPS, seconds + 1.0)?;

    offline.advance(0.0)?;
    offline.director.water.rehearse(offline.target.as_target())?;
    offline.draw()?;
    offline.gl().finish();

    let mut times = Vec::new();
    for _ in 0..frames {
        let start = Instant::now();
        offline.advance(1.0 / FPS)?;
        offline.draw()?;
        offline.gl().finish();
        times.push(start.elapsed().as_secs_f64() * 1000.0);
    }
    times.sort_by(f64::total_cmp);
    let mean = times.iter().sum::<f64>() / frames as f64;
    let [p50, p99] = [0.5, 0.99].map(|share| times[(frames as f64 * share).ceil() as usize - 1]);

    let (renderer, [width, height]) = (offline.gl().renderer(), offline.size());
    let everywhere = offline.director.water.effect.runs_everywhere();
    let report = if arguments.json {
        serde_json::json!({ "renderer": renderer, "frames": frames, "mean_ms": mean, "p50_ms": p50, "p99_ms": p99, "runs_everywhere": everywhere }).to_string()
    } else {
        format!(
            "{renderer}\n{frames} frames at {width}x{height}: mean {mean:.2} ms, median {p50:.2} ms, \
             99th percentile {p99:.2} ms\nA frame at 60 Hz has 16.67 ms.{}",
            everywhere.iter().map(|why| format!("\n{why}")).collect::<String>()
        )
    };
    let passes = if arguments.passes { time_passes(&mut offline)? } else { String::new() };
    Ok(writeln!(std::io::stdout(), "{report}{passes}")?)
}

/// A table of the milliseconds that each pass takes in a frame, the slowest first.
fn time_passes(offline: &mut Offline) -> Result<String> {
    let frame = |_| offline.advance(1.0 / FPS).and_then(|()| offline.draw());
    let (outcome, passes) = profile(|| (0..FPS as u32).try_for_each(frame));
    let mut passes = Vec::from_iter(passes);
    passes.sort_by(|a, b| b.1[1].total_cmp(&a.1[1]));
    let rows = passes.into_iter().map(|(pass, seconds)| {
        let [timed, waited] = seconds.map(|it| 1000.0 * it / FPS);
        format!("\n| {pass} | {timed:.3} | {waited:.3} |")
    });
    let head = "\n\n| Pass | By the GPU's timer, ms | With the wait for it, ms |\n|---|---|---|";
    outcome.map(|()| head.to_owned() + &rows.collect::<String>())
}
