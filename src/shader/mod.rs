//! Shader text: files, `#include`, `#pragma parameter` and driver logs. No GL here.

mod catalog;
mod expand;
mod files;
mod log;
mod parameter;
mod passes;
mod syntax;
#[cfg(test)]
mod tests;

pub use catalog::{Catalog, Entry};
pub use expand::{Expanded, Pass};
pub use files::{BUILT_IN_SHADERS, Shaders, native_path, read_text};
pub use parameter::Parameter;
pub use passes::PassName;
