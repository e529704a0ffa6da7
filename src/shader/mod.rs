//! Shader text: files, `#include`, `#pragma parameter` and driver logs. No GL here.

mod catalog;
mod expand;
mod files;
mod log;
mod parameter;
#[cfg(test)]
pub mod tests;

pub use catalog::Catalog;
pub use expand::{Expanded, Pass};
pub use files::Shaders;
#[cfg(feature = "app")]
pub use files::{native_path, read_text};
pub use parameter::Parameter;
