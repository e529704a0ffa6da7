//! The simulation: the heights, and what pushes on them.

mod activity;
mod click;
mod custom_render_texture;
mod force;
mod land;
mod mask;
mod rest;
mod spread;
mod survey;
mod water;

pub use activity::Activity;
pub use custom_render_texture::Heights;
pub use force::Force;
pub use mask::Mask;
pub use survey::{Report, SURVEY_PERIOD, tiles_of};
pub use water::Water;
