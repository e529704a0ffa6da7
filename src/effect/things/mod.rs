//! Things that live in the water. Their state stays on the GPU, and they are drawn as instances.

mod bed;
mod kind;
mod people;
mod population;

pub use population::Population;
