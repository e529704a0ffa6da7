//! The show: from the heights to the picture.

mod caustics;
mod layout;
mod shape;
mod water_wave_show;
mod wind;

pub use layout::{Layout, drawn_size};
pub use water_wave_show::{ShowFrame, WaterWaveShow, may_show};
pub use wind::{Wind, WindWaves};
