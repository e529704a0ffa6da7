//! The compiled passes for one choice of shaders and settings.

use std::collections::HashMap;
use std::rc::Rc;

use super::activity::Trust;
use crate::error::Error;
use crate::gl::{Program, Scope, Uniform};
use crate::settings::{Edges, Settings, Values};
use crate::shader::{Catalog, Parameter, Pass};

/// What is compiled in besides the settings, so that a frame pays only for what it uses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Variant {
    pub has_mask: bool,
    pub source_is_top_first: bool,
    pub source_is_linear: bool,
    pub target_is_linear: bool,
}

pub struct Programs {
    pub spread: Rc<Program>,
    pub click: Rc<Program>,
    pub survey: Rc<Program>,
    pub surface: Rc<Program>,
    pub refine: Rc<Program>,
    pub show: Rc<Program>,
    pub copy: Rc<Program>,
    pub heights: Rc<Program>,
    pub variant: Variant,
    pub trust: Trust,
    /// False if the shipped show shader would read nothing but the normal.
    pub is_lit: bool,
    /// The material's `radius` and `core`, which give the click pass its footprint.
    pub radius: f32,
    pub core: f32,
    /// Everything compiled, by its text, so that a change compiles only what it touches.
    compiled: HashMap<[String; 2], Rc<Program>>,
}

impl Programs {
    /// Builds every pass. If that fails, the `old` ones are as they were.
    pub fn new(
        gl: &Scope,
        catalog: &Catalog,
        settings: &Settings,
        variant: Variant,
        old: Option<&Self>,
    ) -> Result<Self, Error> {
        catalog.check(settings)?;
        let algorithm = catalog.algorithm("algorithm", &settings.algorithm)?;
        let material = values(&algorithm.parameters, &settings.material(&algorithm.name));
        let look = values(&catalog.show_parameters, &settings.show);

        let mut compiled = HashMap::new();
        let mut build = |pass: &Pass, values: &Values| -> Result<_, Error> {
            let defines = defines(settings, variant, catalog, values);
            let text = [&pass.vertex, &pass.fragment].map(|stage| stage.text(&defines));
            let program = match old.and_then(|old| old.compiled.get(&text)) {
                Some(program) => Rc::clone(program),
                None => Rc::new(Program::new(gl, pass, &defines)?),
            };
            compiled.insert(text, Rc::clone(&program));
            Ok(program)
        };
        let spread = build(&algorithm.spread, &material)?;
        // A fault shows when it is saved, not later when its algorithm is chosen.
        for other in catalog
            .algorithms
            .iter()
            .filter(|other| !other.is_shipped() && other.name != algorithm.name)
        {
            build(&other.spread, &values(&other.parameters, &settings.material(&other.name)))?;
        }
        let of_material = |name| material.get(name).copied().unwrap_or(0.0);
        let programs = Self {
            click: build(&catalog.click, &material)?,
            survey: build(&catalog.survey, &look)?,
            surface: build(&catalog.surface, &look)?,
            refine: build(&catalog.refine, &look)?,
            show: build(&catalog.show, &look)?,
            copy: build(&catalog.copy, &look)?,
            heights: build(&catalog.heights, &look)?,
            trust: Trust {
                algorithm: algorithm.is_shipped(),
                is_timeless: !spread.uses(Uniform::Time),
                show: catalog.show_is_shipped(),
            },
            is_lit: look.get("light") != Some(&0.0),
            radius: of_material("radius"),
            core: of_material("core"),
            spread,
            variant,
            compiled,
        };
        let Self { spread, click, survey, surface, refine, show, copy, heights, .. } = &programs;
        set_values(gl, &[spread, click], &material);
        set_values(gl, &[survey, surface, refine, show, copy, heights], &look);
        Ok(programs)
    }
}

/// The value of every one of `parameters`.
fn values(parameters: &[Parameter], given: &Values) -> Values {
    parameters.iter().map(|parameter| (parameter.name.clone(), parameter.value(given))).collect()
}

fn set_values(gl: &Scope, programs: &[&Rc<Program>], values: &Values) {
    for program in programs {
        for (name, &value) in values {
            program.set_parameter(gl, name, value);
        }
    }
}

fn defines(
    settings: &Settings,
    variant: Variant,
    catalog: &Catalog,
    values: &Values,
) -> Vec<String> {
    let switches = [
        // RetroArch shaders declare their uniforms under this.
        ("PARAMETER_UNIFORM", true),
        ("EDGES_ABSORB", settings.edges == Edges::Absorb),
        ("HAS_MASK", variant.has_mask),
        ("SOURCE_IS_TOP_FIRST", variant.source_is_top_first),
        ("SOURCE_IS_LINEAR", variant.source_is_linear),
        ("TARGET_IS_LINEAR", variant.target_is_linear),
        ("SKIPS_FAINT_WAVES", catalog.show_is_shipped()),
    ];
    let switched_on =
        switches.into_iter().filter(|(_, is_on)| *is_on).map(|(name, _)| name.to_owned());
    let zeros = values.iter().filter(|(_, value)| **value == 0.0);
    switched_on.chain(zeros.map(|(name, _)| format!("{}_IS_ZERO", name.to_uppercase()))).collect()
}
