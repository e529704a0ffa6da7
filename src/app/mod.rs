//! The `oilwave` program: the window, `render`, `bench`, `init`, `monitors` and `cameras`.

mod action;
mod bench;
mod cli;
mod config_manager;
mod director;
mod fade;
mod ffmpeg;
mod glide;
mod hot_reload;
mod init;
mod input;
mod interrupt;
mod motion;
mod offline;
mod pictures;
mod project;
mod render;
mod scene;
mod sliders;
mod water_manager;
mod window;

pub use cli::Cli;

#[cfg(all(windows, target_arch = "x86_64"))]
#[allow(unsafe_code)]
mod fast_gpu {
    std::arch::global_asm!(include_str!("fast_gpu.s"));
}
