//! The compiled passes for one choice of shaders and settings.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::rc::Rc;

use crate::clock::shader_time;
use crate::error::{Error, ShaderError};
use crate::gl::{Binding, Program, ProgramCache, Scope};
use crate::rect::{Rect, Size};
use crate::settings::{Edges, LookValues, Settings, Value};
use crate::shader::{Catalog, Entry, Group, PASSES, Pass, PassName};

/// What is compiled in besides the settings, so that a frame pays only for what it uses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Variant {
    pub has_mask: bool,
    pub source_is_top_first: bool,
    pub source_is_linear: bool,
    pub target_is_linear: bool,
}

/// What a pass can read, each under its name in GLSL.
#[derive(Clone, Copy, Default)]
pub struct Inputs<'a> {
    pub cells: Size,
    /// The cells that absorbing edges add on each side, and those that wind and light do.
    pub margin: u32,
    pub light_margin: u32,
    pub target_area: Rect,
    pub extent: [f32; 2],
    pub time: f64,
    pub blend: f32,
    pub faint_slope: f32,
    pub textures: &'a [(&'a str, Option<Binding>)],
}

impl Inputs<'_> {
    /// Every sampler that a pass of `group` is given.
    fn samplers(group: Group) -> &'static [&'static str] {
        match group {
            Group::Algorithm => &["field", "shore", "force"],
            Group::Look => &[
                "field",
                "shore",
                "surface",
                "scene",
                "coast",
                "water_mask",
                "wind_slopes",
                "caustic_light",
                "rays",
                "focus",
                "gathered",
            ],
        }
    }

    fn each_uniform(&self, mut visit: impl FnMut(&str, &[f32])) {
        visit("cells", &self.cells.map(|cells| cells as f32));
        let Rect { min, max } = self.target_area;
        let area = [min[0], min[1], max[0].saturating_sub(min[0]), max[1].saturating_sub(min[1])]
            .map(|it| it as f32);
        visit("target_area", &area);
        visit("target_size", &area[2..]);
        visit("margin", &[self.margin as f32]);
        visit("light_margin", &[self.light_margin as f32]);
        visit("extent", &self.extent);
        visit("time", &[shader_time(self.time)]);
        visit("blend", &[self.blend]);
        visit("faint_slope", &[self.faint_slope]);
    }
}

/// The passes of the chosen algorithm, or of the chosen look.
pub struct Compiled {
    passes: BTreeMap<PassName, Rc<Program>>,
    /// The text and the macros of the pass that includes the chosen file.
    main: (Pass, Vec<String>),
    /// That pass with `GENTLE_WAVES`, if it has a cheaper form for them.
    pub gentle: Option<Rc<Program>>,
    /// That pass inside its probe, the same for every variant. `None` if the two do not compile.
    pub probe: Option<Rc<Program>>,
    pub values: LookValues,
    /// A file of the user's in one of the other passes, which no probe looks at.
    pub replaced: Option<PathBuf>,
    pub uses_frag_coord: bool,
    pub warnings: Vec<ShaderError>,
}

impl Compiled {
    fn new(
        gl: &Scope,
        cache: &mut ProgramCache,
        entry: &Entry,
        settings: &Settings,
        variant: Variant,
    ) -> Result<Self, Error> {
        let (texts, values) =
            (entry.passes.as_ref().map_err(Clone::clone)?, entry.values(settings));
        let (main, mut macros) = (entry.group.main().0, defines(settings, variant, &values));
        // A whole show shader may have a `wind` of its own.
        let has_wind = matches!(values.get("wind"), Some(Value::Number(wind)) if *wind != 0.0);
        macros.extend(
            (has_wind && texts[&main].fragment.includes_slot()).then(|| "HAS_WIND".to_owned()),
        );
        let fixed = texts[&main].with_defaults_fixed(&values);
        let (mut passes, mut warnings) = (BTreeMap::<_, Rc<Program>>::new(), Vec::new());
        for (&name, pass) in texts {
            let is_read = |sampler| passes.values().any(|program| program.uses(sampler));
            if !PASSES[name as usize].writes.is_none_or(is_read) {
                continue;
            }
            let program = cache.get(gl, if name == main { &fixed } else { pass }, &macros)?;
            let unfed = program.inputs().filter(|&(name, numbers)| {
                let mut is_fed = values.contains_key(name)
                    || (numbers == Some(0) && Inputs::samplers(entry.group).contains(&name));
                Inputs::default().each_uniform(|ours, value| {
                    is_fed |= (ours, Some(value.len())) == (name, numbers)
                });
                !is_fed
            });
            warnings.extend(unfed.filter_map(|(name, _)| pass.unfed(name)));
            passes.insert(name, program);
        }
        let others = texts.iter().filter(|(name, _)| {
            passes.contains_key(name) && ![main, PassName::Heights].contains(name)
        });
        let replaced = others.flat_map(|(_, pass)| pass.users_files()).next().map(PathBuf::from);
        let plain = defines(settings, Variant::default(), &values);
        let probe = texts[&main].probed(&format!("probe/{}.glsl", entry.group.name()));
        let gentle =
            cache.get(gl, &fixed, &[&macros[..], &["GENTLE_WAVES".to_owned()]].concat())?;
        Ok(Self {
            gentle: Some(gentle).filter(|gentle| !Rc::ptr_eq(gentle, &passes[&main])),
            passes,
            probe: probe.and_then(|probe| cache.get(gl, &probe, &plain).ok()),
            main: (texts[&main].clone(), macros),
            uses_frag_coord: texts[&main].fragment.code().contains("gl_FragCoord"),
            values,
            replaced,
            warnings,
        })
    }

    /// Whether `pass` is needed.
    pub fn has(&self, pass: PassName) -> bool {
        self.passes.contains_key(&pass)
    }

    pub fn pass(&self, pass: PassName) -> &Program {
        &self.passes[&pass]
    }

    /// Compiles the main pass, in this variant, inside the probe `file`.
    pub fn probe_with(
        &self,
        gl: &Scope,
        cache: &mut ProgramCache,
        file: &str,
    ) -> Option<Rc<Program>> {
        let program = cache.get(gl, &self.main.0.probed(file)?, &self.main.1).ok()?;
        program.set_parameters(gl, &self.values);
        Some(program)
    }

    pub fn number(&self, name: &str) -> Option<f32> {
        if let Some(Value::Number(number)) = self.values.get(name) { Some(*number) } else { None }
    }

    /// The program of `pass`, given whichever of `inputs` it reads, and ready to draw.
    pub fn prepare(&self, gl: &Scope, pass: PassName, inputs: &Inputs) -> &Program {
        self.feed(gl, self.pass(pass), inputs);
        self.pass(pass)
    }

    pub fn feed(&self, gl: &Scope, program: &Program, inputs: &Inputs) {
        inputs.each_uniform(|name, value| program.set(gl, name, value));
        program.bind_samplers(gl, |name| match self.values.get(name) {
            Some(Value::Texture(texture)) => Binding::from_raw(*texture),
            _ => inputs.textures.iter().find(|(ours, _)| *ours == name)?.1,
        });
    }
}

pub struct Programs {
    pub algorithm: Compiled,
    pub look: Compiled,
    pub variant: Variant,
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
        let mut compile =
            |group, name| Compiled::new(gl, cache, catalog.find(group, name)?, settings, variant);
        let (algorithm, look) = (
            compile(Group::Algorithm, &settings.algorithm)?,
            compile(Group::Look, &settings.look)?,
        );
        for Compiled { passes, gentle, probe, values, .. } in [&algorithm, &look] {
            passes
                .values()
                .chain(gentle)
                .chain(probe)
                .for_each(|program| program.set_parameters(gl, values));
        }
        Ok(Self { algorithm, look, variant })
    }
}

/// The faults in the user's algorithms and looks, so that one shows when it is saved, and not
/// later when it is chosen.
pub fn faults(
    gl: &Scope,
    cache: &mut ProgramCache,
    catalog: &Catalog,
    settings: &Settings,
) -> Vec<ShaderError> {
    let fault = |entry: &Entry| {
        let passes = match &entry.passes {
            Ok(passes) => passes,
            Err(error) => return Some(error.clone()),
        };
        let defines = defines(settings, Variant::default(), &entry.values(settings));
        match cache.get(gl, &passes[&entry.group.main().0], &defines) {
            Err(Error::Shader(error)) => Some(*error),
            _ => None,
        }
    };
    catalog.entries.iter().filter(|entry| entry.is_users).filter_map(fault).collect()
}

fn defines(settings: &Settings, variant: Variant, values: &LookValues) -> Vec<String> {
    let switches = [
        // RetroArch shaders declare their uniforms under this.
        ("PARAMETER_UNIFORM", true),
        ("EDGES_ABSORB", settings.edges == Edges::Absorb),
        ("HAS_MASK", variant.has_mask),
        ("SOURCE_IS_TOP_FIRST", variant.source_is_top_first),
        ("SOURCE_IS_LINEAR", variant.source_is_linear),
        ("TARGET_IS_LINEAR", variant.target_is_linear),
    ];
    let switched_on =
        switches.into_iter().filter(|(_, is_on)| *is_on).map(|(name, _)| name.to_owned());
    let zeros =
        values.iter().filter(|(_, value)| [Value::Number(0.0), Value::Texture(0)].contains(value));
    switched_on.chain(zeros.map(|(name, _)| format!("{}_IS_ZERO", name.to_uppercase()))).collect()
}
