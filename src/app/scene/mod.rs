//! Scenes: a picture, a GLSL shader or a video, made into one texture of the target's size.

mod backdrop;
mod color;
mod content;
mod fit;
mod folder;
mod kind;
mod live;
mod load;
mod overlay;
mod picture;
mod shadertoy;
mod textures;
mod video;

pub use backdrop::{Backdrop, ScenePrograms, Transition};
pub use content::{BUILT_IN_ASSETS, Content};
pub use fit::flip_rows;
pub use folder::{expand, log_skipped};
pub use live::Live;
pub use load::{LoadOptions, LoadedScene};
pub use textures::Textures;
pub use video::{Pace, VideoFacts};
