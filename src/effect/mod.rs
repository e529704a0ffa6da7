//! The effect: the passes, and the frame that runs them.

mod constants;
mod material;
mod post_processing;
mod show;
mod simulation;
mod skip;
mod things;

pub use post_processing::{OilWavePostProcessing, View};
pub use simulation::{Force, Heights, Mask};
