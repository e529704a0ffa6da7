//! `oilwave bench`: how long a frame takes on this machine.

use std::io::Write;
use std::time::Instant;

use anyhow::Result;

use clap::Args;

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
}

pub fn run(arguments: &Arguments, options: &Options) -> Result<()> {
    let seconds = arguments.scene.duration.unwrap_or(8.0);
    let frames = frame_count(seconds, FPS)?;
    let mut offline = Offline::new(Job::new(&arguments.scene, options)?, FPS, seconds)?;

    // Drivers finish compiling a shader when it is first used, which is no cost of a frame.
    offline.director.water.effect.input().push_drop([0.5, 0.5]);
    let size = offline.size();
    offline.director.water.advance_water(size, 0.2)?;
    offline.draw()?;
    offline.director.water.effect.calm();
    offline.director.rewind()?;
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
    Ok(writeln!(std::io::stdout(), "{report}")?)
}
