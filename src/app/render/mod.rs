//! `oilwave render`: pictures and clips, with no display.

mod command;
mod encoder;
mod length;
mod looping;
mod output;
mod pixels;
mod prores;
mod sink;
mod sound;
mod staging;

pub use command::{Arguments, run};
pub use output::encode_picture;
