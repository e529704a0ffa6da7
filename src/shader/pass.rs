//! The two shaders of a pass, and what can be said about their lines.

use std::path::Path;

use super::expand::{Expanded, Line, Slot};
use super::files::Shaders;
use super::parameter::Parameters;
use super::syntax::{declares, directive, has_word};
use crate::error::ShaderError;

/// The two shaders of a pass.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct Pass {
    pub vertex: Expanded,
    pub fragment: Expanded,
}

#[allow(missing_docs)]
impl Pass {
    /// A pass that runs the shader `fragment` on every pixel.
    pub fn filling(shaders: &Shaders, fragment: &str) -> Result<Self, ShaderError> {
        Self::new(shaders, "fill.vert", fragment, None)
    }

    /// Like [`Self::filling`], with `#include "slot"` standing for `file` among `others`.
    pub fn around(
        shaders: &Shaders,
        fragment: &str,
        slot: &str,
        (others, file): (&Shaders, &str),
    ) -> Result<Self, ShaderError> {
        Self::new(shaders, "fill.vert", fragment, Some(Slot { name: slot, shaders: others, file }))
    }

    pub(super) fn new(
        shaders: &Shaders,
        vertex: &str,
        fragment: &str,
        slot: Option<Slot>,
    ) -> Result<Self, ShaderError> {
        let mut vertex = Expanded::new(shaders, vertex, None)?;
        let fragment = Expanded::new(shaders, fragment, slot)?;
        vertex.make_way_for(&fragment.pragmas);
        Ok(Self { vertex, fragment })
    }

    pub fn parameters(&self) -> Parameters {
        let mut parameters = self.fragment.parameters.clone();
        parameters.extend(&self.vertex.parameters);
        parameters
    }

    fn lines(&self) -> impl Iterator<Item = &Line> {
        self.fragment.lines.iter().chain(&self.vertex.lines).filter(|line| line.is_live)
    }

    pub(crate) fn mentions(&self, name: &str) -> bool {
        self.lines().any(|line| line.code.contains(name))
    }

    pub(crate) fn is_users(&self) -> bool {
        self.lines().any(|line| line.is_users)
    }

    /// Those of the effect's own files in it that the user has edited.
    pub(crate) fn edited_files(&self) -> impl Iterator<Item = &Path> {
        self.lines().filter(|line| line.is_users && line.is_effects).map(|line| &*line.file)
    }

    /// Says `message` at the `#pragma` line of `name`.
    pub(crate) fn about_parameter(&self, name: &str, message: String) -> Option<ShaderError> {
        let pragma = self.fragment.pragmas.get(name).or(self.vertex.pragmas.get(name))?;
        Some(pragma.line.error(message))
    }

    /// Says `message` at the line that defines the macro `name`.
    pub(crate) fn about_macro(&self, name: &str, message: String) -> Option<ShaderError> {
        let defines = |line: &&Line| {
            directive(&line.code, "define").is_some_and(|rest| rest.trim().starts_with(name))
        };
        Some(self.lines().find(defines)?.error(message))
    }

    /// Says that nothing feeds the uniform `name`, unless it is not the user's or has a value.
    pub fn unfed(&self, name: &str) -> Option<ShaderError> {
        let line = self.lines().find(|line| declares(&line.code, "", name))?;
        let advice = "declare it with #pragma parameter, #pragma color or #pragma texture";
        let message = format!("nothing feeds `{name}`, so it stays zero; {advice}");
        let is_given =
            |part: &str| has_word(part, "uniform") && has_word(part, name) && part.contains('=');
        (line.is_users && !line.code.split(';').any(is_given)).then(|| line.error(message))
    }
}
