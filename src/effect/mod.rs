//! The effect: the passes, and the frame that runs them.

mod activity;
mod calm_picture;
mod caustics;
mod click;
mod coast;
mod custom_render_texture;
mod force;
mod mask;
mod post_processing;
mod probe;
mod programs;
mod shape;
mod shortcuts;
mod spread;
mod survey;
mod tiles;
mod water;
mod water_wave_show;
mod wind;

pub use custom_render_texture::Heights;
pub use force::Force;
pub use mask::Mask;
pub use post_processing::OilWavePostProcessing;
