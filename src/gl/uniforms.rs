//! What a pass can read, each under its name in GLSL.

use std::rc::Rc;

use super::texture::Binding;

/// Of two with one name, the later counts.
#[derive(Clone, Default)]
pub struct Uniforms {
    numbers: Vec<(&'static str, Rc<[f32]>)>,
    textures: Vec<(&'static str, Option<Binding>)>,
}

impl Uniforms {
    /// With a number, a vector or an array.
    #[must_use]
    pub fn with(mut self, name: &'static str, numbers: impl Into<Rc<[f32]>>) -> Self {
        self.numbers.push((name, numbers.into()));
        self
    }

    /// With a texture, or with opaque black for `None`.
    #[must_use]
    pub fn with_texture(mut self, name: &'static str, texture: impl Into<Option<Binding>>) -> Self {
        self.textures.push((name, texture.into()));
        self
    }

    pub(super) fn numbers(&self, name: &str) -> Option<&[f32]> {
        self.numbers.iter().rfind(|it| it.0 == name).map(|it| &it.1[..])
    }

    pub(super) fn texture(&self, name: &str) -> Option<Option<Binding>> {
        self.textures.iter().rfind(|it| it.0 == name).map(|it| it.1)
    }
}
