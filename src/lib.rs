#![doc = include_str!("../docs/library.md")]
#![deny(unsafe_code)]
#![warn(missing_docs, clippy::undocumented_unsafe_blocks)]

mod brush;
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
pub use effect::{Force, Heights, Mask, OilWavePostProcessing, View};
pub use effect_input::{EffectInput, Push, Splash};
pub use error::{Error, ShaderError};
#[cfg(feature = "app")]
pub use gl::Headless;
pub use gl::{ColorSpace, RowOrder, Source, Target};
pub use glow;
pub use rect::Position;
pub use settings::{Detail, Edges, LookValues, Resolution, Settings, Value, Values};
pub use shader::{Catalog, ColorParameter, Parameter, Parameters, Shaders, TextureParameter};

/// GL and shader-text helpers that the `oilwave` program draws its scenes with. They are no part
/// of the API, and change without notice.
#[doc(hidden)]
pub mod internal {
    pub use crate::clock::{TIME_PERIOD, shader_time};
    pub use crate::error::unknown_name;
    #[cfg(feature = "app")]
    pub use crate::gl::GlWindow;
    pub use crate::gl::{
        BLOCK, Binding, Format, Gl, Program, ProgramCache, ReadBack, RenderTexture, Scope, Texture,
        Uniforms, Wrap, profile,
    };
    pub use crate::rect::{Rect, Size};
    pub use crate::resolution_adapt::extent;
    pub use crate::shader::{
        BUILT_IN_SHADERS, Pass, is_in_name, native_path, read_text, read_text_up_to,
    };
}

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct ReadmeSnippets;
