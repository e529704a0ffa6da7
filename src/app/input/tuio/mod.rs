//! TUIO 1.1 cursors over UDP.

mod listener;
#[cfg(test)]
mod tests;
mod tracker;

pub use listener::Tuio;
