//! What makes ripples: pointers, scripts, rain, TUIO and OSC, behind one trait.

mod inputs;
mod listener;
mod osc;
mod pointers;
mod rain;
mod recorder;
mod script;
mod source;
mod tuio;

pub use inputs::Inputs;
pub use recorder::Recorder;
pub use source::WindowArea;
