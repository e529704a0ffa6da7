//! What makes ripples besides the mouse and fingers: scripts, rain and TUIO.

mod rain;
mod script;
mod tuio;

pub use rain::{Rain, RainConfig};
pub use script::{Cue, Script};
pub use tuio::{Tuio, TuioConfig};
