//! The two shaders of a pass, and what can be said about their lines.

use std::path::Path;

use super::calls::calls_and_defines;
use super::expand::{Expanded, Slot};
use super::files::Shaders;
use super::line::Line;
use super::parameter::Parameters;
use super::passes::REMEMBER;
use super::syntax::{declares, directive, has_word, uniform_names};
use crate::error::ShaderError;

/// The two shaders of a pass.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct Pass {
    pub name: String,
    pub vertex: Expanded,
    pub fragment: Expanded,
}

#[allow(missing_docs)]
impl Pass {
    /// A pass that runs the shader `fragment` on every pixel.
    pub fn filling(shaders: &Shaders, fragment: &str) -> Result<Self, ShaderError> {
        Self::new(shaders, "fill.vert", fragment, None)
    }

    /// Like [`Self::filling`], with `#include "scene"` standing for `file` among `others`.
    pub fn around_scene(
        shaders: &Shaders,
        fragment: &str,
        (others, file): (&Shaders, &str),
    ) -> Result<Self, ShaderError> {
        let signature = "void mainImage(out vec4 color, in vec2 pixel)";
        let slot = Slot { name: "scene", shaders: others, file, signature, helpers: &[] };
        Self::new(shaders, "fill.vert", fragment, Some(slot))
    }

    pub(super) fn new(
        shaders: &Shaders,
        vertex: &str,
        fragment: &str,
        slot: Option<Slot>,
    ) -> Result<Self, ShaderError> {
        let name = fragment.to_owned();
        let mut vertex = Expanded::new(shaders, vertex, None)?;
        let fragment = Expanded::new(shaders, fragment, slot)?;
        // Strict linkers refuse a name that means one thing in each stage.
        for name in uniform_names(&vertex.code()) {
            let mut theirs = fragment.lines.iter().filter(|line| !line.is_effects);
            let pragma = fragment.pragmas.get(name).map(|pragma| &pragma.line);
            if let Some(line) = pragma.or_else(|| theirs.find(|line| has_word(&line.code, name))) {
                vertex.make_way_for(name, &line.file);
            }
        }
        Ok(Self { name, vertex, fragment })
    }

    pub fn parameters(&self) -> Parameters {
        let mut parameters = self.fragment.parameters.clone();
        parameters.extend(&self.vertex.parameters);
        parameters
    }

    fn lines(&self) -> impl Iterator<Item = &Line> {
        self.fragment.lines.iter().chain(&self.vertex.lines).filter(|line| line.is_live)
    }

    /// Fails unless `#pragma memory` and `remember` are both there, if either is needed.
    pub(super) fn check_memory(&self) -> Result<(), ShaderError> {
        let defines = calls_and_defines(&self.fragment.live_code(), "remember")[1];
        let reads = |line: &&Line| {
            !line.is_effects
                && ["memory_at", "carried_memory"].iter().any(|it| has_word(&line.code, it))
        };
        match (&self.fragment.memory, self.lines().find(reads)) {
            (Some((line, _)), _) if !defines => {
                Err(line.error(format!("with this, it must define `{REMEMBER}`")))
            }
            (None, Some(line)) if self.mentions("oilwave_memory") => {
                Err(line
                    .error("there is no memory to read; add a line `#pragma memory`".to_owned()))
            }
            _ => Ok(()),
        }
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
