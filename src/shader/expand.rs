//! From a file and its includes to the text for the driver, and back from its lines to theirs.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::files::Shaders;
use super::log;
use super::parameter::{Parameter, merged};
use super::syntax::{
    directive, include_candidates, included_name, parameter_text, strip_comments, uniform_words,
};
use crate::error::ShaderError;

pub const MAX_INCLUDE_DEPTH: usize = 32;

#[derive(Clone, Debug)]
struct Line {
    /// Without comments, since strict drivers refuse non-ASCII text even there.
    code: String,
    file: Rc<Path>,
    number: usize,
    written: String,
}

impl Line {
    fn error(&self, message: String) -> ShaderError {
        ShaderError {
            file: self.file.to_path_buf(),
            line: Some(self.number),
            source_line: self.written.trim().to_owned(),
            message,
            log: String::new(),
        }
    }
}

/// One shader with its includes in place.
#[derive(Clone, Debug, Default)]
pub struct Expanded {
    /// The file to blame for a fault that has no line.
    main_file: PathBuf,
    lines: Vec<Line>,
    pub parameters: Vec<Parameter>,
}

/// An `#include` name that stands for a file chosen at run time: the algorithm or the scene.
#[derive(Clone, Copy)]
pub struct Slot<'a> {
    pub name: &'a str,
    pub shaders: &'a Shaders,
    pub file: &'a str,
}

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
        let vertex = Expanded::new(shaders, vertex, None)?;
        Ok(Self { vertex, fragment: Expanded::new(shaders, fragment, slot)? })
    }

    pub fn parameters(&self) -> impl Iterator<Item = &Parameter> {
        self.fragment.parameters.iter().chain(&self.vertex.parameters)
    }
}

impl Expanded {
    pub(super) fn new(
        shaders: &Shaders,
        file: &str,
        slot: Option<Slot>,
    ) -> Result<Self, ShaderError> {
        let mut expander = Expander { slot, ..Expander::default() };
        expander.include(shaders, file)?;
        let Expander { mut lines, pragmas, done, .. } = expander;
        let slotted = slot.map(|slot| slot.shaders.path(slot.file));
        let main_file =
            slotted.filter(|path| done.contains(path)).unwrap_or_else(|| shaders.path(file));

        let code: Vec<_> = lines.iter().map(|line| line.code.as_str()).collect();
        let code = code.join("\n");
        let mut declared = uniform_words(&code);
        for (index, Parameter { name, .. }) in &pragmas {
            if declared.insert(name) {
                lines[*index].code = format!("uniform float {name};");
            }
        }
        Ok(Self { main_file, lines, parameters: merged(pragmas.iter().map(|(_, found)| found)) })
    }

    /// The text for the driver, with a `#define` for each of `defines` that it mentions.
    pub fn text(&self, defines: &[String]) -> String {
        self.lines_with(defines).map(|(_, code)| code + "\n").collect()
    }

    /// Traces the first error in the driver's `log` of [`Self::text`] to its file and line.
    pub fn explain(&self, defines: &[String], log: &str) -> ShaderError {
        let (number, message) = log::first_error(log);
        let line = number.and_then(|number| {
            // An unclosed brace is reported one line past the end.
            self.lines_with(defines).take(number.max(1)).last()
        });
        let error = match line {
            Some((line, _)) => line.error(message),
            None => ShaderError { file: self.main_file.clone(), message, ..ShaderError::default() },
        };
        ShaderError { log: log.to_owned(), ..error }
    }

    /// The code alone: the same whatever its comments, layout and parameter defaults.
    pub(super) fn words(&self) -> impl Iterator<Item = &str> {
        self.lines.iter().flat_map(|line| line.code.split_whitespace())
    }

    fn lines_with<'a>(&'a self, defines: &'a [String]) -> impl Iterator<Item = (&'a Line, String)> {
        let is_used = |name: &&String| self.lines.iter().any(|line| line.code.contains(*name));
        self.lines.iter().flat_map(move |line| {
            let here = if directive(&line.code, "version").is_some() { defines } else { &[] };
            let added = here.iter().filter(is_used).map(|name| format!("#define {name}"));
            std::iter::once(line.code.clone()).chain(added).map(move |code| (line, code))
        })
    }
}

#[derive(Default)]
struct Expander<'a> {
    slot: Option<Slot<'a>>,
    lines: Vec<Line>,
    /// Each parameter with the index of its line.
    pragmas: Vec<(usize, Parameter)>,
    /// The chain of includes that leads to the present line.
    open: Vec<PathBuf>,
    done: BTreeSet<PathBuf>,
}

impl<'a> Expander<'a> {
    fn include(&mut self, shaders: &'a Shaders, name: &str) -> Result<(), ShaderError> {
        let file: Rc<Path> = shaders.path(name).into();
        let text = shaders.text(name).unwrap_or_default();
        self.open.push(file.to_path_buf());
        for (index, (code, written)) in strip_comments(text).lines().zip(text.lines()).enumerate() {
            let (file, written) = (file.clone(), written.to_owned());
            let mut line = Line { code: String::new(), file, number: index + 1, written };
            if let Some(wanted) = included_name(code) {
                let (shaders, found) =
                    self.resolve(shaders, name, wanted).map_err(|why| line.error(why))?;
                if !self.done.contains(&shaders.path(&found)) {
                    self.include(shaders, &found)?;
                }
            } else if let Some(rest) = parameter_text(code) {
                let parameter = Parameter::parse(rest).map_err(|why| line.error(why))?;
                self.pragmas.push((self.lines.len(), parameter));
            } else if directive(code, "line").is_none() {
                code.clone_into(&mut line.code);
            }
            self.lines.push(line);
        }
        self.done.extend(self.open.pop());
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
