//! Motion: whatever moves in a camera's picture or a video pushes on the water there.

mod detector;
mod perspective;
mod watcher;

pub use watcher::Motion;
