//! What makes ripples: pointers, scripts, rain and TUIO, behind one trait.

mod inputs;
mod pointers;
mod rain;
mod script;
mod source;
mod tuio;

pub use inputs::Inputs;
pub use source::WindowArea;
