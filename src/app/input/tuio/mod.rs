//! TUIO 1.1 over UDP: cursors, objects and blobs.

mod contacts;
mod frame;
#[cfg(test)]
mod tests;
mod tracker;

pub use contacts::Tuio;
