//! What is drawn over the water. It reads a view, and answers with actions.

mod controls;
mod notices;
mod overlay;

pub use overlay::Overlay;
