//! The `oilwave` program: the window, `render`, `bench`, `init` and `monitors`.

mod action;
mod bench;
mod cli;
mod config_manager;
mod ffmpeg;
mod hot_reload;
mod init;
mod input;
mod interrupt;
mod motion;
mod offline;
mod project;
mod render;
mod scene;
mod sliders;
mod water_manager;
mod window;

pub use cli::Cli;
