//! Shader text: files, `#include`, `#pragma` lines and driver logs. No GL here.

mod catalog;
mod expand;
mod files;
mod log;
mod migration;
mod parameter;
mod passes;
mod syntax;
#[cfg(test)]
mod tests;

pub use catalog::{Catalog, Entry};
pub use expand::{Expanded, Pass};
pub use files::{BUILT_IN_SHADERS, Shaders, native_path, read_text, read_text_up_to};
pub use parameter::{ColorParameter, Parameter, Parameters, TextureParameter};
pub use passes::{Group, PASSES, PassName};
pub use syntax::is_in_name;
