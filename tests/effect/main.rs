//! The effect through its public API, on a real context.

mod deep;
mod detail;
mod editing;
mod flow;
mod force;
mod gpu;
mod guest;
mod hosts;
mod light;
mod memory;
mod messages;
mod model;
mod names;
mod physics;
mod show;
mod skipping;
mod things;
