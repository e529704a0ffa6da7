//! The `oilwave` program: the window, `render`, `bench`, `init` and `monitors`.

mod bench;
mod cli;
mod config_manager;
mod ffmpeg;
mod hot_reload;
mod init;
mod input;
mod offline;
mod panel;
mod render;
mod scene;
mod water_manager;
mod window;

use std::io::Write;
use std::process::ExitCode;
use std::sync::Arc;

use clap::Parser;
use cli::{Cli, Command};

/// Lets another thread wake the window.
type Waker = Arc<dyn Fn() + Send + Sync>;

/// Runs the program on the process's arguments.
pub fn main() -> ExitCode {
    let cli = Cli::parse();
    let outcome = match cli.command {
        None => window::run(&cli.scenes, &cli.options),
        Some(Command::Render(arguments)) => render::run(&arguments, &cli.options),
        Some(Command::Bench(arguments)) => bench::run(&arguments, &cli.options),
        Some(Command::Init { folder }) => init::run(&folder),
        Some(Command::Monitors) => window::list_monitors(),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            say(format_args!("{error:#}"));
            ExitCode::FAILURE
        }
    }
}

/// One line on standard error. Unlike `eprintln!`, a closed log does not end the program.
fn say(message: impl std::fmt::Display) {
    let _ = writeln!(std::io::stderr(), "oilwave: {message}");
}
