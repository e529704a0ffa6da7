//! The `oilwave` program, a user of the library like any other.
#![deny(unsafe_code)]

mod app;

use std::io::Write;
use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    env_logger::Builder::new()
        .filter_module("oilwave", log::LevelFilter::Info)
        .format(|line, record| writeln!(line, "oilwave: {}", record.args()))
        .init();
    match app::Cli::parse().run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            log::error!("{error:#}");
            ExitCode::FAILURE
        }
    }
}
