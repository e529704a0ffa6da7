//! Scenes that move, and the pictures that only ffmpeg reads.

mod animation;
mod camera;
mod decoder;
mod facts;
mod ffprobe;
mod filters;
mod player;
mod still;
mod stream;
mod timeline;

pub use self::camera::{Camera, list_cameras};
pub(super) use self::decoder::Output;
pub use self::facts::{OnlySound, Probed, VideoFacts};
pub use self::player::{Pace, Video};
pub use self::stream::Stream;
