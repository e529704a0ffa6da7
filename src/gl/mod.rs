//! OpenGL behind safe types. All of the crate's `unsafe` calls are here.
//!
//! They rest on one promise, made to `Gl::new`: the context is current on this thread for as
//! long as the `Gl` and its objects live. None of them is `Send`.
#![allow(unsafe_code, missing_docs)]

mod api;
#[cfg(feature = "app")]
mod context;
mod draw;
#[cfg(feature = "app")]
mod headless;
mod host;
mod owned;
mod profile;
mod program;
mod state;
mod texture;
mod uniforms;
#[cfg(feature = "app")]
mod window;

pub use api::Gl;
pub use draw::{BLOCK, Mesh};
#[cfg(feature = "app")]
pub use headless::Headless;
pub use host::{ColorSpace, RowOrder, Source, SourceFacts, Target};
pub use profile::profile;
pub use program::{Program, ProgramCache};
pub use state::Scope;
pub use texture::{Binding, Format, ReadBack, RenderTexture, Texture, Wrap};
pub use uniforms::Uniforms;
#[cfg(feature = "app")]
pub use window::GlWindow;
