//! Skipping: which rectangles need to be stepped and drawn. With all of them, the picture is the same.

mod calm_picture;
mod check;
mod planner;
mod probe;
mod tiles;

pub use planner::Skip;
pub use probe::{check_stays_flat, reach};
