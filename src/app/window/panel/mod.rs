//! What is drawn over the water. It reads a view, and answers with actions.

pub(super) mod controls;
mod gui;
mod notices;

pub use gui::Gui;
