//! From a file and its includes to the text for the driver, and back from its lines to theirs.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::files::Shaders;
use super::log;
use super::parameter::Parameters;
use super::syntax::{self, directive, has_word, include_candidates, included_name, strip_comments};
use crate::error::ShaderError;
use crate::settings::{LookValues, Value};

pub const MAX_INCLUDE_DEPTH: usize = 32;

#[derive(Clone, Debug)]
struct Line {
    /// Without comments, since strict drivers refuse non-ASCII text even there.
    code: String,
    file: Rc<Path>,
    number: usize,
    written: String,
    is_users: bool,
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
    /// The file that the slot stood for, if it was included.
    slotted: Option<PathBuf>,
    lines: Vec<Line>,
    pub parameters: Parameters,
    /// The line of each uniform that was declared for the shader.
    declared: BTreeMap<String, usize>,
}

/// An `#include` name that stands for a file chosen at run time: the algorithm, look or scene.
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

    pub fn parameters(&self) -> Parameters {
        let mut parameters = self.fragment.parameters.clone();
        parameters.extend(&self.vertex.parameters);
        parameters
    }

    /// This pass with the parameters that have their default among `values` written into the code,
    /// which the driver can then simplify. One that the shader declares by itself stays a uniform.
    pub fn with_defaults_fixed(&self, values: &LookValues) -> Self {
        let mut fixed = self.clone();
        let Expanded { lines, parameters, declared, .. } = &mut fixed.fragment;
        for (name, default) in
            parameters.defaults().filter(|(name, it)| values.get(*name) == Some(it))
        {
            let Some(&index) = declared.get(name) else { continue };
            lines[index].code = match default {
                Value::Number(number) => format!("float {name} = {number:?};"),
                Value::Color([r, g, b]) => format!("vec3 {name} = vec3({r:?}, {g:?}, {b:?});"),
                Value::Texture(_) => continue,
            };
        }
        fixed
    }

    /// This pass inside the probe `file`; `None` if it has no output to look at.
    pub(crate) fn probed(&self, file: &str) -> Option<Self> {
        let Expanded { lines, .. } = &self.fragment;
        let code = self.fragment.code();
        let output = syntax::output_name(&code)?;
        // The probe reuses the pass's own includes.
        let done = lines.iter().map(|line| line.file.to_path_buf()).collect();
        let (shaders, mut expander) =
            (Shaders::built_in(), Expander { done, ..Expander::default() });
        let mut read = |file| {
            expander.include(&shaders, file).ok().map(|()| std::mem::take(&mut expander.lines))
        };
        let (mut head, tail) = (read("probe/common.glsl")?, read(file)?);
        head.first_mut()?.code = format!("#define PROBED_OUTPUT {output}");
        let is_preamble = |line: &Line| {
            ["version", "extension"].iter().any(|it| directive(&line.code, it).is_some())
        };
        let (preamble, body) = lines.split_at(lines.iter().rposition(is_preamble)? + 1);
        let fragment =
            Expanded { lines: [preamble, &head, body, &tail].concat(), ..self.fragment.clone() };
        Some(Self { vertex: self.vertex.clone(), fragment })
    }

    /// The files of the user's that it is made of.
    pub(crate) fn users_files(&self) -> impl Iterator<Item = &Path> {
        self.fragment
            .lines
            .iter()
            .chain(&self.vertex.lines)
            .filter(|it| it.is_users)
            .map(|it| &*it.file)
    }

    /// Says that nothing feeds the uniform `name`, unless it is not the user's or has a value.
    pub fn unfed(&self, name: &str) -> Option<ShaderError> {
        let mut lines = self.fragment.lines.iter().chain(&self.vertex.lines);
        let line =
            lines.find(|line| has_word(&line.code, "uniform") && has_word(&line.code, name))?;
        let advice = "declare it with #pragma parameter, #pragma color or #pragma texture";
        let message = format!("nothing feeds `{name}`, so it stays zero; {advice}");
        let is_given =
            |part: &str| has_word(part, "uniform") && has_word(part, name) && part.contains('=');
        (line.is_users && !line.code.split(';').any(is_given)).then(|| line.error(message))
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
        let Expander { lines, parameters, pragmas, done, .. } = expander;
        let slotted =
            slot.map(|slot| slot.shaders.path(slot.file)).filter(|path| done.contains(path));
        let main_file = slotted.clone().unwrap_or_else(|| shaders.path(file));
        let mut expanded =
            Self { main_file, slotted, lines, parameters, declared: BTreeMap::new() };
        let code = expanded.code();
        let mut declared = syntax::uniform_words(&code);
        for (index, kind, name) in &pragmas {
            if declared.insert(name) {
                expanded.lines[*index].code = format!("uniform {kind} {name};");
                expanded.declared.insert(name.clone(), *index);
            } else if *kind == "vec3" && !syntax::declares(&code, kind, name) {
                return Err(expanded.lines[*index]
                    .error(format!("`{name}` is a colour, so its uniform must be a vec3")));
            }
        }
        Ok(expanded)
    }

    /// Its lines, with no comments.
    pub fn code(&self) -> String {
        self.lines.iter().map(|line| line.code.as_str()).collect::<Vec<_>>().join("\n")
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
            // An unclosed brace or a wrong signature shows only in the code around the user's file.
            Some((line, _)) if line.is_users || !self.is_slot_users() => line.error(message),
            _ => ShaderError { file: self.main_file.clone(), message, ..ShaderError::default() },
        };
        ShaderError { log: log.to_owned(), ..error }
    }

    fn is_slot_users(&self) -> bool {
        self.lines.iter().any(|line| line.is_users && Some(&*line.file) == self.slotted.as_deref())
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
    parameters: Parameters,
    /// The index of each `#pragma` line, and the type and name of its uniform.
    pragmas: Vec<(usize, &'static str, String)>,
    /// The chain of includes that leads to the present line.
    open: Vec<PathBuf>,
    done: BTreeSet<PathBuf>,
}

impl<'a> Expander<'a> {
    fn include(&mut self, shaders: &'a Shaders, name: &str) -> Result<(), ShaderError> {
        let file: Rc<Path> = shaders.path(name).into();
        let text = shaders.text(name).unwrap_or_default();
        let (code, is_users) =
            (strip_comments(&syntax::join_continued_lines(text)), shaders.is_users(name));
        self.open.push(file.to_path_buf());
        for (index, (code, written)) in code.lines().zip(text.lines()).enumerate() {
            let (file, written) = (file.clone(), written.to_owned());
            let mut line = Line { code: String::new(), file, number: index + 1, written, is_users };
            if let Some(wanted) = included_name(code) {
                let (shaders, found) =
                    self.resolve(shaders, name, wanted).map_err(|why| line.error(why))?;
                if !self.done.contains(&shaders.path(&found)) {
                    self.include(shaders, &found)?;
                }
            } else if let Some((kind, rest)) = syntax::pragma(code) {
                let (kind, name) =
                    self.parameters.parse(kind, rest, &line.file).map_err(|why| line.error(why))?;
                self.pragmas.push((self.lines.len(), kind, name.to_owned()));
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
