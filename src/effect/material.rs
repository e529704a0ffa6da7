//! A material, as in Unity: the compiled passes of an algorithm, a look or a kind of thing, and its values.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::rc::Rc;

use super::constants;
use crate::error::{Error, ShaderError};
use crate::gl::{Program, ProgramCache, RenderTexture, Scope, Uniforms};
use crate::rect::Rect;
use crate::settings::{Detail, Edges, LookValues, Settings, Value};
use crate::shader::{
    Catalog, Defines, Entry, Group, IS_ZERO, Macros, Need, PASSES, Parameter, PassName, SWITCHES,
    Truth, is_fed,
};

/// The macros with which a thing says what shape it has, and a look how it wants the water.
const OPTIONS: [&str; 5] =
    ["BREADTH", "PRESS_AHEAD", "FAINT_SLOPE", "SMOOTH_WAVES", "RIPPLE_CAUSTICS"];
/// For so many choices of shader and macros, the passes are kept at hand.
const KEPT: usize = 24;

/// What is compiled in besides the settings, so that a frame pays only for what it uses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Variant {
    pub has_mask: bool,
    pub source_is_top_first: bool,
    pub source_is_linear: bool,
    pub target_is_linear: bool,
}

/// The passes of one algorithm or look, under one set of macros.
pub struct Passes {
    /// That of the chosen file, in lower case.
    pub name: String,
    programs: BTreeMap<PassName, Rc<Program>>,
    /// At the end of the pass that includes the chosen file.
    macros: Macros,
    parameters: Vec<Parameter>,
    /// A file of the effect's own that the user has replaced.
    pub edited: Option<PathBuf>,
    pub warnings: Vec<ShaderError>,
    /// Those that `#pragma memory` names.
    pub memory_cells: Option<u32>,
    pub may_discard: bool,
}

impl Passes {
    fn new(
        gl: &Scope,
        cache: &mut ProgramCache,
        entry: &Entry,
        defines: &Defines,
    ) -> Result<Self, Error> {
        let texts = entry.passes.as_ref().map_err(Clone::clone)?;
        let main = &texts[&entry.group.main().0];
        let (mut programs, mut warnings) = (BTreeMap::<_, Rc<Program>>::new(), Vec::new());
        for (&name, pass) in texts {
            let program = match PASSES[name as usize].need {
                Need::For(sampler) if !programs.values().any(|it| it.uses(sampler)) => continue,
                Need::Probe => {
                    programs.extend(cache.get(gl, pass, defines).map(|probe| (name, probe)));
                    continue;
                }
                _ => cache.get(gl, pass, defines)?,
            };
            let unfed = program.inputs().filter(|&(name, glsl_type)| {
                !entry.parameters.has(name) && !is_fed(entry.group, glsl_type, name)
            });
            let unfed = unfed.filter_map(|(name, _)| pass.unfed(name));
            warnings.extend(Vec::from_iter(unfed.filter(|it| !warnings.contains(it))));
            programs.insert(name, program);
        }

        let (macros, defaults) =
            (main.fragment.macros(defines), entry.parameters.values(&LookValues::new()));
        let options = if entry.group == Group::Thing { &OPTIONS[..2] } else { &OPTIONS[2..] };
        for name in options.iter().copied().filter(|it| macros.is_defined(it) != Truth::No) {
            let message = format!("`{name}` counts as 0; write it with numbers and parameters");
            warnings.extend(
                main.about_macro(name, message).filter(|_| macros.value(name, &defaults).is_none()),
            );
        }
        // What a look includes is the look's own business, unless another pass has it too.
        let is_helper = |name: PassName, file: &std::path::Path| {
            texts[&name].fragment.includes_slot()
                && file.parent().is_some_and(|it| it.ends_with("include"))
        };
        let mut edited =
            programs.keys().filter(|&&name| name != PassName::Heights).flat_map(|&name| {
                texts[&name].edited_files().filter(move |file| !is_helper(name, file))
            });
        let edited = edited.next().map(PathBuf::from);
        Ok(Self {
            name: entry.name.clone(),
            programs,
            macros,
            parameters: entry.parameters.numbers.clone(),
            edited,
            warnings,
            memory_cells: main.fragment.memory_cells(),
            may_discard: main.mentions("discard"),
        })
    }
}

#[derive(Clone)]
pub struct Material {
    pub passes: Rc<Passes>,
    values: LookValues,
}

impl PartialEq for Material {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.passes, &other.passes) && self.values == other.values
    }
}

impl Material {
    /// `None` if nothing needs that pass.
    pub fn program(&self, pass: PassName) -> Option<&Program> {
        self.passes.programs.get(&pass).map(Rc::as_ref)
    }

    pub fn has(&self, pass: PassName) -> bool {
        self.program(pass).is_some()
    }

    /// Whether any of its passes reads the effect's input `name`.
    pub fn uses(&self, name: &str) -> bool {
        self.passes.programs.values().any(|program| program.uses(name))
    }

    /// Whether `pass` is there and reads the effect's input `name`.
    pub fn pass_uses(&self, pass: PassName, name: &str) -> bool {
        self.program(pass).is_some_and(|program| program.uses(name))
    }

    /// The same with another value for the parameter `name`.
    pub fn with_number(&self, name: &str, number: f32) -> Self {
        let mut other = self.clone();
        other.values.insert(name.to_owned(), Value::Number(number));
        other
    }

    pub fn number(&self, name: &str) -> Option<f32> {
        if let Some(Value::Number(number)) = self.values.get(name) { Some(*number) } else { None }
    }

    pub fn color(&self, name: &str) -> Option<[f32; 3]> {
        if let Some(Value::Color(color)) = self.values.get(name) { Some(*color) } else { None }
    }

    /// 1 if `pass` does the same in `other`, falling as its values differ, and 0 for other code.
    pub fn likeness(&self, other: &Self, pass: PassName) -> f32 {
        let program = &self.passes.programs[&pass];
        // A move counts for most near the ends of a range, where waves stand still or turn unstable.
        let odds = |material: &Self, Parameter { name, range, .. }: &Parameter| {
            let (value, slack) =
                (material.number(name).unwrap_or(0.0), 0.01 * (range.end() - range.start()));
            (value - range.start() + slack) / (range.end() - value + slack)
        };
        let read = self.passes.parameters.iter().filter(|it| program.has_uniform(&it.name));
        let ratios = read.map(|it| odds(self, it) / odds(other, it)).filter(|ratio| *ratio > 0.0);
        let is_same_code = Rc::ptr_eq(program, &other.passes.programs[&pass]);
        f32::from(is_same_code) * ratios.map(|ratio| ratio.min(ratio.recip())).product::<f32>()
    }

    /// The look's `FAINT_SLOPE`, or 0.
    pub fn faint_slope(&self) -> f32 {
        self.option("FAINT_SLOPE").unwrap_or(0.0) as f32
    }

    /// The look's `SMOOTH_WAVES`, or 0.
    pub fn smoothing(&self) -> u32 {
        self.option("SMOOTH_WAVES").unwrap_or(0.0) as u32
    }

    /// A thing's `BREADTH`, or 1.
    pub fn breadth(&self) -> f32 {
        self.option("BREADTH").filter(|&it| it > 0.0).map_or(1.0, |it| it.min(1.0) as f32)
    }

    /// A thing's `PRESS_AHEAD`, or 0.
    pub fn press_ahead(&self) -> f32 {
        self.option("PRESS_AHEAD").unwrap_or(0.0) as f32
    }

    /// The look's `RIPPLE_CAUSTICS`, or 1.
    pub fn ripple_caustics(&self) -> f32 {
        self.option("RIPPLE_CAUSTICS").unwrap_or(1.0) as f32
    }

    fn option(&self, name: &str) -> Option<f64> {
        let macros = Some(&self.passes.macros).filter(|it| it.is_defined(name) == Truth::Yes)?;
        Some(macros.value(name, &self.values).unwrap_or(0.0).max(0.0))
    }

    /// The program of `pass`, ready to draw.
    pub fn prepare(&self, gl: &Scope, pass: PassName, uniforms: &Uniforms) -> &Program {
        self.passes.programs[&pass].feed(gl, &self.values, uniforms)
    }

    /// Runs `pass` on `areas` of `target`.
    pub fn draw(
        &self,
        gl: &Scope,
        pass: PassName,
        uniforms: &Uniforms,
        target: &RenderTexture,
        areas: impl IntoIterator<Item = Rect>,
    ) {
        let uniforms = uniforms.clone().with("target_size", target.size().map(|it| it as f32));
        target.bind_target(gl);
        gl.fill(self.prepare(gl, pass, &uniforms), areas);
    }
}

#[derive(Clone)]
pub struct Materials {
    pub algorithm: Material,
    pub look: Material,
    pub things: Vec<Material>,
    pub variant: Variant,
}

impl Materials {
    /// The look, and then the things.
    pub fn readers(&self) -> impl Iterator<Item = &Material> {
        [&self.look].into_iter().chain(&self.things)
    }

    /// The first that reads the current. Its passes and its values move that for all of them.
    pub fn of_flow(&self) -> Option<&Material> {
        self.readers().find(|it| it.has(PassName::Advect))
    }

    /// The first kind of thing that may press on the water.
    pub fn pressing(&self) -> Option<&Material> {
        self.things.iter().find(|it| it.has(PassName::Press))
    }
}

/// Makes materials from one set of shaders, and compiles only what is new.
#[derive(Clone)]
pub struct Compiler {
    pub catalog: Rc<Catalog>,
    /// Those of the user's shaders that are not in use.
    pub faults: Vec<ShaderError>,
    cache: ProgramCache,
    kept: Vec<(PathBuf, Box<Defines>, Rc<Passes>)>,
}

impl Compiler {
    /// Takes from `old` the programs whose text has not changed.
    pub fn new(
        gl: &Scope,
        catalog: Catalog,
        settings: &Settings,
        variant: Variant,
        old: Option<&Self>,
    ) -> Result<(Self, Materials), Error> {
        catalog.check(settings)?;
        let cache = old.map(|old| old.cache.successor()).unwrap_or_default();
        let mut compiler =
            Self { catalog: Rc::new(catalog), faults: Vec::new(), cache, kept: Vec::new() };
        let materials = compiler.materials(gl, settings, variant)?;
        // A fault should show when its file is saved, and not later when that is chosen.
        for entry in compiler.catalog.entries.iter().filter(|entry| entry.is_users) {
            let defines = defines(entry, settings, Variant::default(), &entry.values(settings));
            let passes = entry.passes.as_ref().map_err(|error| error.clone().into());
            let main =
                passes.and_then(|it| compiler.cache.get(gl, &it[&entry.group.main().0], &defines));
            if let Err(Error::Shader(error)) = main {
                compiler.faults.push(*error);
            }
        }
        compiler.cache.forget_predecessor();
        Ok((compiler, materials))
    }

    pub fn materials(
        &mut self,
        gl: &Scope,
        settings: &Settings,
        variant: Variant,
    ) -> Result<Materials, Error> {
        let mut material = |group, name| {
            let entry = self.catalog.find(group, name)?;
            let values = entry.values(settings);
            let defines = defines(entry, settings, variant, &values);
            let passes = match self.kept.iter().position(|it| it.0 == entry.file && it.1 == defines)
            {
                Some(index) => self.kept.remove(index).2,
                None => Rc::new(Passes::new(gl, &mut self.cache, entry, &defines)?),
            };
            self.kept.truncate(KEPT - 1);
            self.kept.insert(0, (entry.file.clone(), defines, Rc::clone(&passes)));
            Ok::<_, Error>(Material { passes, values })
        };
        let algorithm = material(Group::Algorithm, &settings.algorithm)?;
        let (look, mut things) = (material(Group::Look, &settings.look)?, Vec::new());
        for name in &settings.chosen_things {
            let kind = material(Group::Thing, name)?;
            things.extend((!things.contains(&kind)).then_some(kind));
        }
        Ok(Materials { algorithm, look, things, variant })
    }
}

/// The macros that apply, and that the passes of `entry` mention.
fn defines(
    entry: &Entry,
    settings: &Settings,
    variant: Variant,
    values: &LookValues,
) -> Box<Defines> {
    let passes = || entry.passes.iter().flat_map(BTreeMap::values);
    // A whole show shader may mean something else by `wind`.
    let wind = values.get("wind").filter(|value| {
        matches!(value, Value::Number(_)) && passes().any(|it| it.fragment.includes_slot())
    });
    let switches = [
        true,
        settings.edges == Edges::Absorb,
        variant.has_mask,
        wind.is_some_and(|wind| *wind != Value::Number(0.0)),
        // The current that things ask for takes the wind of any look.
        wind.is_some() || entry.group == Group::Thing,
        variant.source_is_top_first,
        variant.source_is_linear,
        variant.target_is_linear,
        settings.detail == Detail::Low,
    ];
    let switches = SWITCHES.into_iter().zip(switches).filter(|(_, is_on)| *is_on);
    let zeros =
        values.iter().filter(|(_, it)| [Value::Number(0.0), Value::Texture(0)].contains(it));
    (switches.map(|(name, _)| name.to_owned()))
        .chain(zeros.map(|(name, _)| name.to_uppercase() + IS_ZERO))
        .filter(|name| passes().any(|pass| pass.mentions(name)))
        .map(|name| (name, "1".to_owned()))
        .chain(constants::defines())
        .collect()
}
