//! The compiled passes for one choice of shaders and settings.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::activity::Trust;
use crate::clock::shader_time;
use crate::error::Error;
use crate::gl::{Binding, Program, ProgramCache, Scope};
use crate::rect::Size;
use crate::settings::{Edges, Settings, Values};
use crate::shader::{Catalog, Entry, Parameter, PassName};

/// What is compiled in besides the settings, so that a frame pays only for what it uses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Variant {
    pub has_mask: bool,
    pub source_is_top_first: bool,
    pub source_is_linear: bool,
    pub target_is_linear: bool,
}

/// What a pass can read, each under its name in GLSL.
#[derive(Clone, Copy)]
pub struct Inputs<'a> {
    pub cells: Size,
    pub extent: [f32; 2],
    pub time: f64,
    pub blend: f32,
    pub textures: &'a [(&'a str, Option<Binding>)],
}

pub struct Programs {
    passes: BTreeMap<PassName, Rc<Program>>,
    pub variant: Variant,
    pub trust: Trust,
    /// False if the shipped show shader would read nothing but the normal.
    pub is_lit: bool,
    /// The material's `radius` and `core`, which give the click pass its footprint.
    pub radius: f32,
    pub core: f32,
}

impl Programs {
    /// Builds every pass. If that fails, no program's values have changed.
    pub fn new(
        gl: &Scope,
        cache: &mut ProgramCache,
        catalog: &Catalog,
        settings: &Settings,
        variant: Variant,
    ) -> Result<Self, Error> {
        catalog.check(settings)?;
        let algorithm = catalog.algorithm("algorithm", &settings.algorithm)?;
        let material = |entry: &Entry| values(&entry.parameters, &settings.material(&entry.name));
        let (chosen, look) =
            (material(algorithm), values(&catalog.look.parameters, &settings.show));
        let mut build = |entry: &Entry, values: &Values| {
            let defines = defines(settings, variant, catalog, values);
            let compile =
                |(name, pass): (&PassName, _)| Ok((*name, cache.get(gl, pass, &defines)?));
            entry.passes.iter().map(compile).collect::<Result<BTreeMap<_, _>, Error>>()
        };
        // A fault shows when it is saved, not later when its algorithm is chosen.
        for other in catalog.algorithms.iter().filter(|other| !other.is_shipped()) {
            build(other, &material(other))?;
        }
        let groups = [(build(algorithm, &chosen)?, &chosen), (build(&catalog.look, &look)?, &look)];
        let mut passes = BTreeMap::new();
        for (programs, values) in groups {
            for (program, (name, &value)) in
                programs.values().flat_map(|it| values.iter().map(move |value| (it, value)))
            {
                program.set_parameter(gl, name, &[value]);
            }
            passes.extend(programs);
        }
        let of_material = |name| chosen.get(name).copied().unwrap_or(0.0);
        Ok(Self {
            trust: Trust {
                algorithm: algorithm.is_shipped(),
                is_timeless: !passes[&PassName::Spread].uses("time"),
                show: catalog.look.is_shipped(),
            },
            is_lit: look.get("light") != Some(&0.0),
            radius: of_material("radius"),
            core: of_material("core"),
            passes,
            variant,
        })
    }

    pub fn uses(&self, pass: PassName, input: &str) -> bool {
        self.passes[&pass].uses(input)
    }

    /// The program of `pass`, given whichever of `inputs` it reads, and ready to draw.
    pub fn prepare(&self, gl: &Scope, pass: PassName, inputs: &Inputs) -> &Program {
        let program = &self.passes[&pass];
        program.set(gl, "cells", &inputs.cells.map(|cells| cells as f32));
        program.set(gl, "extent", &inputs.extent);
        program.set(gl, "time", &[shader_time(inputs.time)]);
        program.set(gl, "blend", &[inputs.blend]);
        program.bind_samplers(gl, |name| inputs.textures.iter().find(|it| it.0 == name)?.1);
        program
    }
}

/// The value of every one of `parameters`.
fn values(parameters: &[Parameter], given: &Values) -> Values {
    parameters.iter().map(|parameter| (parameter.name.clone(), parameter.value(given))).collect()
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
        ("SKIPS_FAINT_WAVES", catalog.look.is_shipped()),
    ];
    let switched_on =
        switches.into_iter().filter(|(_, is_on)| *is_on).map(|(name, _)| name.to_owned());
    let zeros = values.iter().filter(|(_, value)| **value == 0.0);
    switched_on.chain(zeros.map(|(name, _)| format!("{}_IS_ZERO", name.to_uppercase()))).collect()
}
