//! Shader text: files, `#include`, `#pragma` lines and driver logs. No GL here.

mod advice;
mod calls;
mod catalog;
mod expand;
mod expression;
mod files;
mod line;
mod log;
mod macros;
mod migration;
mod parameter;
mod pass;
mod passes;
mod syntax;
#[cfg(test)]
mod tests;

pub use catalog::{Catalog, Entry, MOST_THINGS, is_fed};
pub use expand::{Expanded, HIDDEN};
pub use files::{BUILT_IN_SHADERS, Shaders, native_path, read_text, read_text_up_to};
pub use macros::{Defines, IS_ZERO, Macros, SWITCHES, Truth};
pub use parameter::{ColorParameter, Parameter, Parameters, TextureParameter};
pub use pass::Pass;
pub use passes::{Group, Need, PASSES, PassName};
pub use syntax::is_in_name;
