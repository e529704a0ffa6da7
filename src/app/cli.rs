//! The command line.

use std::path::PathBuf;

use anyhow::Result;
use clap::error::ErrorKind;
use clap::{CommandFactory, Parser, Subcommand};

use super::config_manager::Options;
use super::{bench, init, render, scene, window};

/// Interactive water ripples over pictures, video and shaders. Press F1 in the window for the keys.
#[derive(Parser)]
#[command(name = "oilwave", version)]
pub struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    /// Pictures, videos, .glsl scenes, folders of them, or camera:N [default: the configured scenes]
    #[arg(value_name = "SCENE")]
    scenes: Vec<PathBuf>,
    /// Write what is played in the window to a new file, for `render --script`
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    #[command(flatten)]
    options: Options,
}

#[derive(Subcommand)]
enum Command {
    /// Make a picture or a clip, with no display
    Render(render::Arguments),
    /// Time frames on this machine, with no display
    Bench(bench::Arguments),
    /// Write editable config/, glsl/ and assets/; overwrites nothing
    Init {
        #[arg(value_name = "DIR")]
        folder: PathBuf,
    },
    /// List the monitors, for `window.monitor`
    Monitors,
    /// List the cameras, for `camera:N`
    Cameras,
}

impl Cli {
    pub fn run(self) -> Result<()> {
        match self.command {
            None => window::run(&self.scenes, &self.options, self.record.as_deref()),
            Some(_) if self.record.is_some() => Self::command()
                .error(ErrorKind::ArgumentConflict, "--record is for the window alone")
                .exit(),
            Some(Command::Render(arguments)) => render::run(&arguments, &self.options),
            Some(Command::Bench(arguments)) => bench::run(&arguments, &self.options),
            Some(Command::Init { folder }) => init::run(&folder),
            Some(Command::Monitors) => window::list_monitors(),
            Some(Command::Cameras) => scene::list_cameras(),
        }
    }
}
