//! From a file and its includes to the text for the driver, and back from its lines to theirs.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::files::{Shaders, is_effect_file};
use super::line::Line;
use super::macros::{Defines, IS_ZERO, Macros, Truth};
use super::parameter::{Parameters, memory_cells};
use super::syntax::{self, directive, has_word, include_candidates, included_name, strip_comments};
use super::{advice, log};
use crate::error::ShaderError;

pub const MAX_INCLUDE_DEPTH: usize = 32;
/// Goes before the name of a uniform of the effect's, if a `#pragma` line takes that name.
pub const HIDDEN: &str = "oilwave_hidden_";

/// A `#pragma` line that declares a uniform.
#[derive(Clone, Debug)]
pub(super) struct Pragma {
    pub line: Line,
    glsl_type: &'static str,
    is_certain: bool,
    /// The index of the line before which its uniform goes, which is outside every `#if`.
    place: usize,
}

/// One shader with its includes in place.
#[derive(Clone, Debug, Default)]
pub struct Expanded {
    /// The file to blame for a fault that has no line.
    main_file: PathBuf,
    /// The file that the slot stood for, if it was included.
    slotted: Option<PathBuf>,
    /// What that file must define.
    signature: &'static str,
    pub(super) lines: Vec<Line>,
    pub parameters: Parameters,
    pub(super) pragmas: BTreeMap<String, Pragma>,
    /// Its `#pragma memory` line, and the cells that it names.
    pub(super) memory: Option<(Line, Option<u32>)>,
}

/// An `#include` name that stands for a file chosen at run time: the algorithm, look or scene.
#[derive(Clone, Copy)]
pub struct Slot<'a> {
    pub name: &'a str,
    pub shaders: &'a Shaders,
    pub file: &'a str,
    /// The function that the file must define.
    pub signature: &'static str,
    /// Built-in files to include before it.
    pub helpers: &'a [&'a str],
}

impl Expanded {
    pub(super) fn new(
        shaders: &Shaders,
        file: &str,
        slot: Option<Slot>,
    ) -> Result<Self, ShaderError> {
        let (mut expander, file) = (Expander { slot, ..Expander::default() }, shaders.stored(file));
        expander.include(shaders, file)?;
        let Expander { mut shader, done, .. } = expander;
        shader.slotted =
            slot.map(|slot| slot.shaders.path(slot.file)).filter(|path| done.contains(path));
        shader.main_file = shader.slotted.clone().unwrap_or_else(|| shaders.path(file));
        shader.signature = slot.map_or("", |slot| slot.signature);
        for (name, pragma) in shader.pragmas.clone() {
            shader.make_way_for(&name, &pragma.line.file);
        }
        shader.declare_parameters();
        Ok(shader)
    }

    /// Renames the effect's uniform `name`, if it has one, since `file` means something else by that.
    pub(super) fn make_way_for(&mut self, name: &str, file: &Path) {
        let is_ours = |line: &Line| line.is_effects && *line.file != *file;
        if self.lines.iter().any(|it| is_ours(it) && syntax::declares(&it.code, "", name)) {
            for line in self.lines.iter_mut().filter(|line| is_ours(line)) {
                line.code = syntax::replace_word(&line.code, name, &format!("{HIDDEN}{name}"));
            }
        }
    }

    /// Adds the uniforms that the shader leaves to its `#pragma` lines.
    fn declare_parameters(&mut self) {
        let code = self.live_code();
        let declared = syntax::uniform_words(&code);
        let mut missing =
            Vec::from_iter(self.pragmas.iter().filter(|it| !declared.contains(&**it.0)));
        missing.sort_by_key(|(_, pragma)| pragma.place);
        for (name, Pragma { line, glsl_type, place, .. }) in missing.into_iter().rev() {
            let code = format!("uniform {glsl_type} {name};");
            self.lines.insert(*place, Line { code, ..line.clone() });
        }
    }

    /// Its lines, with no comments.
    pub fn code(&self) -> String {
        self.lines.iter().map(|line| line.code.as_str()).collect::<Vec<_>>().join("\n")
    }

    /// The same, less the lines that are known not to be compiled.
    pub(super) fn live_code(&self) -> String {
        let live = self.lines.iter().filter(|line| line.is_live);
        live.map(|line| line.code.as_str()).collect::<Vec<_>>().join("\n")
    }

    /// The cells that its `#pragma memory` line names.
    pub(crate) fn memory_cells(&self) -> Option<u32> {
        self.memory.as_ref()?.1
    }

    /// Takes a rewriting of [`Self::code`] that has kept every line in its place.
    pub fn set_code(&mut self, code: &str) {
        self.lines
            .iter_mut()
            .zip(code.split('\n'))
            .for_each(|(line, code)| code.clone_into(&mut line.code));
    }

    pub(crate) fn includes_slot(&self) -> bool {
        self.slotted.is_some()
    }

    /// The macros at its end.
    pub(crate) fn macros(&self, defines: &Defines) -> Macros {
        let mut macros = Macros::with(defines);
        self.lines.iter().for_each(|line| macros.read(&line.code));
        macros
    }

    /// The text for the driver.
    pub fn text(&self, defines: &Defines) -> String {
        self.lines_with(defines).map(|(_, code)| code + "\n").collect()
    }

    /// Its lines as the driver numbers them, each with whether it is compiled.
    fn numbered_lines(&self, defines: &Defines) -> impl Iterator<Item = (&Line, bool)> {
        let mut macros = Macros::with(defines);
        self.lines_with(defines).map(move |(line, _)| {
            macros.read(&line.code);
            (line, macros.is_live() != Truth::No)
        })
    }

    /// Some drivers link a shader that has no `main`, and then draw anything.
    pub(crate) fn check_has_main(&self, defines: &Defines) -> Result<(), ShaderError> {
        let mut lines = self.numbered_lines(defines);
        let has_main = lines.any(|(line, is_compiled)| is_compiled && has_word(&line.code, "main"));
        if has_main { Ok(()) } else { Err(self.explain(defines, "it must define `void main()`")) }
    }

    /// Traces the first error in the driver's `log` of [`Self::text`] to its file and line.
    pub fn explain(&self, defines: &Defines, log: &str) -> ShaderError {
        let (number, message) = log::first_error(log);
        let (mut lines, mut index) = (Vec::new(), None);
        for (at, (line, _)) in (1..).zip(self.numbered_lines(defines)).filter(|it| it.1.1) {
            index = number.filter(|&number| at <= number).map(|_| lines.len()).or(index);
            lines.push(line);
        }
        let error = advice::explain(&lines, index, &message, self.signature)
            .or_else(|| Some(lines[index?].error(message.clone())))
            .unwrap_or(ShaderError { file: self.main_file.clone(), message, ..Default::default() });
        ShaderError { log: log.to_owned(), ..error }
    }

    fn lines_with(&self, defines: &Defines) -> impl Iterator<Item = (&Line, String)> {
        let mut added = self.preamble(defines);
        self.lines.iter().flat_map(move |line| {
            let is_top = directive(&line.code, "version").is_some();
            let added = if is_top { std::mem::take(&mut added) } else { Vec::new() };
            std::iter::once(line.code.clone()).chain(added).map(move |code| (line, code))
        })
    }

    /// The `defines` that it mentions. A `NAME_IS_ZERO` that is not among them is a constant
    /// `false`, so that both `#ifdef` and a plain `if` can ask for it.
    fn preamble(&self, defines: &Defines) -> Vec<String> {
        let naming = |name: &str| {
            let is_named = |code: &&str| code.contains(name) && has_word(code, name);
            Vec::from_iter(self.lines.iter().map(|line| line.code.as_str()).filter(is_named))
        };
        let is_read = |lines: &[&str]| lines.iter().any(|code| !syntax::is_condition(code));
        let define = |(name, text): &(String, String)| {
            let lines = naming(name);
            let is_own =
                |code: &&str| directive(code, "define").is_some_and(|it| it.trim() == name);
            let text = match name.ends_with(IS_ZERO) && is_read(&lines) {
                // The shader may define it too, which takes the same text.
                _ if lines.iter().any(is_own) => "",
                true => "bool(1)",
                false => text,
            };
            (!lines.is_empty()).then(|| format!("#define {name} {text}"))
        };
        let zeros =
            BTreeSet::from_iter(self.parameters.names().map(|it| it.to_uppercase() + IS_ZERO));
        // A scene gets no macros at all.
        let is_unset =
            |name: &String| !defines.is_empty() && defines.iter().all(|it| it.0 != *name);
        let unset = zeros.into_iter().filter(|name| is_unset(name) && is_read(&naming(name)));
        defines
            .iter()
            .filter_map(define)
            .chain(unset.map(|name| format!("const bool {name} = false;")))
            .collect()
    }
}

#[derive(Default)]
struct Expander<'a> {
    slot: Option<Slot<'a>>,
    shader: Expanded,
    macros: Macros,
    /// The index of the last line that began outside every `#if`.
    top: usize,
    /// The chain of includes that leads to the present line.
    open: Vec<PathBuf>,
    done: BTreeSet<PathBuf>,
}

impl<'a> Expander<'a> {
    fn include(&mut self, shaders: &'a Shaders, name: &str) -> Result<(), ShaderError> {
        let file: Rc<Path> = shaders.path(name).into();
        if self.done.contains(&*file) {
            return Ok(());
        }
        let text = shaders.text(name).unwrap_or_default();
        let code = strip_comments(&syntax::join_continued_lines(text));
        let is_slot = self.slot.is_some_and(|slot| slot.file == name);
        let (is_users, is_effects) = (shaders.is_users(name), !is_slot && is_effect_file(name));
        self.open.push(file.to_path_buf());
        for (number, (code, written)) in (1..).zip(code.lines().zip(text.lines())) {
            if self.macros.is_at_top() {
                self.top = self.shader.lines.len();
            }
            self.macros.read(code);
            let mut line = Line {
                code: String::new(),
                file: file.clone(),
                number,
                written: written.to_owned(),
                is_users,
                is_effects,
                is_live: self.macros.is_live() != Truth::No,
            };
            // Only the first file's `#version` is on the first line.
            let is_dropped = directive(code, "line").is_some()
                || (self.open.len() > 1 && directive(code, "version").is_some());
            match (included_name(code), syntax::pragma(code)) {
                (Some(wanted), _) if line.is_live => {
                    let slot = self.slot.filter(|slot| Some(slot.name) == wanted);
                    for helper in slot.into_iter().flat_map(|slot| slot.helpers) {
                        self.include(shaders, helper)?;
                    }
                    let (shaders, found) =
                        self.resolve(shaders, name, wanted).map_err(|why| line.error(why))?;
                    self.include(shaders, &found)?;
                }
                (_, Some((kind, rest))) if line.is_live => {
                    self.declare(kind, rest, &line).map_err(|why| line.error(why))?
                }
                (None, None) if !is_dropped => code.clone_into(&mut line.code),
                _ => {}
            }
            self.shader.lines.push(line);
        }
        self.done.extend(self.open.pop());
        Ok(())
    }

    /// Takes in `#pragma KIND REST`.
    fn declare(&mut self, kind: &str, rest: &str, line: &Line) -> Result<(), String> {
        if kind == "memory" {
            let cells = memory_cells(rest)?;
            return match self.shader.memory.replace((line.clone(), cells)) {
                Some((first, other)) if other != cells => Err(format!(
                    "line {} gives the memory another size; keep one of the two",
                    first.number
                )),
                _ => Ok(()),
            };
        }
        let mut new = Parameters::default();
        let (glsl_type, name) = new.parse(kind, rest, &line.file)?;
        let is_certain = self.macros.is_live() == Truth::Yes;
        let pragma = Pragma { line: line.clone(), glsl_type, is_certain, place: self.top };
        let first = self.shader.pragmas.entry(name.to_owned()).or_insert(pragma);
        if !first.is_certain && first.line.written.trim() != line.written.trim() {
            return Err(format!(
                "`{name}` is declared on line {} too, under an #if whose outcome is not known \
                 until the shader runs; declare it once, outside that",
                first.line.number
            ));
        }
        self.shader.parameters.extend(&new);
        Ok(())
    }

    fn resolve(
        &self,
        shaders: &'a Shaders,
        from: &str,
        wanted: Option<&str>,
    ) -> Result<(&'a Shaders, String), String> {
        let wanted = wanted.ok_or("write #include \"file\"")?;
        let (shaders, found) = match self.slot {
            Some(slot) if slot.name == wanted => (slot.shaders, slot.file.to_owned()),
            _ => {
                let mut candidates = include_candidates(from, wanted).into_iter();
                let found = candidates.find(|name| shaders.text(name).is_some());
                (shaders, found.ok_or_else(|| format!("there is no file `{wanted}` to include"))?)
            }
        };
        let path = shaders.path(&found);
        if let Some(start) = self.open.iter().position(|open| *open == path) {
            let cycle = self.open[start..].iter().chain([&path]);
            let cycle: Vec<_> = cycle.map(|file| file.display().to_string()).collect();
            return Err(format!("the includes form a cycle: {}", cycle.join(" -> ")));
        }
        if self.open.len() > MAX_INCLUDE_DEPTH {
            return Err(format!("includes nest past the limit of {MAX_INCLUDE_DEPTH} deep"));
        }
        Ok((shaders, found))
    }
}
