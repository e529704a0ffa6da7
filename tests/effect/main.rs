//! The effect through its public API, on a real context.

mod editing;
mod force;
mod gpu;
mod guest;
mod hosts;
mod light;
mod messages;
mod model;
mod names;
mod physics;
mod show;
mod skipping;
