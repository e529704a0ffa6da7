#![doc = include_str!("../docs/library.md")]
#![deny(unsafe_code)]
#![warn(missing_docs, clippy::undocumented_unsafe_blocks)]

#[cfg(feature = "app")]
#[doc(hidden)]
pub mod app;
mod clock;
mod effect;
mod effect_input;
mod error;
mod gl;
mod rect;
mod resolution_adapt;
mod settings;
mod shader;

pub use clock::Step;
pub use effect::{Heights, Mask, OilWavePostProcessing};
pub use effect_input::{EffectInput, Position, Splash};
pub use error::{Error, ShaderError};
#[cfg(feature = "app")]
pub use gl::Headless;
pub use gl::{ColorSpace, RowOrder, Source, Target};
pub use glow;
pub use settings::{Edges, Resolution, Settings, Values};
pub use shader::{Parameter, Shaders};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct ReadmeSnippets;
