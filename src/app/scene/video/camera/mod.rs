//! Cameras, read through ffmpeg.

mod devices;
mod modes;
mod reader;
#[cfg(all(test, unix))]
mod tests;

pub use devices::list_cameras;
pub use reader::Camera;
