//! The command line.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use clap::builder::{PathBufValueParser, TypedValueParser};
use clap::{Args, Parser, Subcommand};

use super::config_manager::parse_size;
use super::render::Output;
use crate::rect::Size;

pub const DURATION: RangeInclusive<f64> = 0.0..=86_400.0;
pub const FPS: RangeInclusive<f64> = 0.1..=1000.0;

/// Interactive water ripples over pictures, video and shaders. Press F1 in the window for the keys.
#[derive(Parser)]
#[command(name = "oilwave", version)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    /// Pictures, videos, .glsl scenes or folders of them [default: the configured scenes]
    #[arg(value_name = "SCENE")]
    pub scenes: Vec<PathBuf>,
    #[command(flatten)]
    pub options: Options,
}

#[derive(Subcommand)]
pub enum Command {
    /// Make a picture or a clip, with no display
    Render(RenderArguments),
    /// Time frames on this machine, with no display
    Bench(BenchArguments),
    /// Write editable config/, glsl/ and assets/; overwrites nothing
    Init {
        #[arg(value_name = "DIR")]
        folder: PathBuf,
    },
    /// List the monitors, for `window.monitor`
    Monitors,
}

#[derive(Args, Default)]
pub struct Options {
    /// A TOML config, or a Unity customConfig.ini [default: config/oilwave.toml if it is there]
    #[arg(long, global = true, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// A folder of shaders that replace the built-in ones
    #[arg(long, global = true, value_name = "DIR")]
    pub glsl: Option<String>,
    /// classic, toy, water, or one of your own
    #[arg(long, global = true, value_name = "NAME")]
    pub algorithm: Option<String>,
    /// Override a config key, as in --set rain.rate=5; repeatable
    #[arg(long, global = true, value_name = "KEY=VALUE", value_parser = assignment)]
    pub set: Vec<(String, String)>,
}

#[derive(Args)]
pub struct Take {
    /// A picture, video, .glsl scene or folder [default: the first configured scene]
    pub scene: Option<PathBuf>,
    /// In pixels [default: the scene's own, or the window's for a .glsl scene]
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    pub size: Option<Size>,
    /// How long the water runs [default: 3 for render, or a video's own length; 8 for bench]
    #[arg(long, value_name = "SECONDS", value_parser = number_in(DURATION), allow_negative_numbers = true)]
    pub duration: Option<f64>,
}

#[derive(Args)]
pub struct RenderArguments {
    #[command(flatten)]
    pub take: Take,
    /// .png, .jpg, .gif, .mp4, .webm, frames/%04d.png, or - for raw RGBA on standard output
    #[arg(long, short, value_name = "FILE", allow_hyphen_values = true)]
    #[arg(value_parser = PathBufValueParser::new().try_map(Output::new))]
    pub output: Output,
    /// Frames a second [default: 60, or a video's own]
    #[arg(long, value_name = "N", value_parser = number_in(FPS), allow_negative_numbers = true)]
    pub fps: Option<f64>,
    /// Also write the last frame's height field, as a greyscale PFM
    #[arg(long, value_name = "FILE.pfm")]
    pub heights: Option<PathBuf>,
    /// Make the last frame run into the first
    #[arg(long = "loop")]
    pub loops: bool,
}

#[derive(Args)]
pub struct BenchArguments {
    #[command(flatten)]
    pub take: Take,
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
}

fn assignment(text: &str) -> Result<(String, String), &'static str> {
    let (key, value) = text.split_once('=').ok_or("write KEY=VALUE, as in rain.rate=5")?;
    Ok((key.trim().to_owned(), value.trim().to_owned()))
}

fn number_in(range: RangeInclusive<f64>) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| {
        let number = text.parse().ok().filter(|number| range.contains(number));
        number.ok_or_else(|| {
            format!("write a number like 2.5, from {} to {}", range.start(), range.end())
        })
    }
}
