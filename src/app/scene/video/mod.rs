//! Scenes that move, and the pictures that only ffmpeg reads.

mod animation;
mod decoder;
mod facts;
mod filters;
mod player;
mod probe;
mod still;
mod timeline;

pub use self::facts::{Probed, VideoFacts};
pub use self::player::{Pace, Video};
