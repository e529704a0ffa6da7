//! Scenes: a picture, a GLSL shader or a video, made into one texture of the target's size.

mod backdrop;
mod color;
mod fit;
mod folder;
mod kind;
mod live;
mod load;
mod picture;
mod video;

pub use backdrop::{Backdrop, ScenePrograms, Transition};
pub use fit::flip_rows;
pub use folder::{expand, log_skipped};
pub use load::{BUILT_IN_ASSETS, Content, LoadOptions, LoadedScene};
pub use video::{Pace, VideoFacts};
