//! Scenes: a picture, a GLSL shader, a video or a camera, made into one texture of the target's size.

mod backdrop;
mod color;
mod content;
mod file_type;
mod fit;
mod folder;
mod layer;
mod live;
mod load;
mod overlay;
mod picture;
mod shadertoy;
mod slices;
mod textures;
mod video;

pub use backdrop::Backdrop;
pub use content::{BUILT_IN_ASSETS, Content};
pub use fit::flip_rows;
pub use folder::{expand, expand_all, log_skipped};
pub use layer::ScenePrograms;
pub use live::Live;
pub use load::{LoadOptions, LoadedScene, open_stream};
pub use textures::Textures;
pub use video::{Pace, Stream, VideoFacts, list_cameras};
