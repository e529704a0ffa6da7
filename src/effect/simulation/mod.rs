//! The simulation: the heights, the current, a look's memory, and what pushes on them.

mod activity;
mod click;
mod custom_render_texture;
mod deep;
mod flow;
mod force;
mod fronts;
mod land;
mod mask;
mod memory;
mod pyramid;
mod rest;
mod spread;
mod survey;
mod touches;
mod water;

pub use activity::Activity;
pub use custom_render_texture::{CustomRenderTexture, Heights};
pub use force::Force;
pub use mask::Mask;
pub use memory::Memory;
pub use survey::{Report, SURVEY_PERIOD};
pub use water::Water;
