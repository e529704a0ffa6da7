//! Every pass of the effect as text, and the parameters that the passes offer.

use super::expand::{Expanded, Pass};
use super::files::Shaders;
use super::parameter::{Parameter, merged};
use crate::error::{Error, check_range, unknown_name};
use crate::settings::{Settings, Values};

/// Fingerprints of the code that is known to leave calm water alone, so that calm regions may be
/// skipped. Being built in is not enough: a rebuild in the checkout builds the user's edits in.
pub(super) const SHIPPED: [u64; 4] =
    [0xfb5deecf30c16e17, 0xbd40551129f9ccc9, 0x9b24d8528de287f5, 0xf49899b9be4bc38f];

#[derive(Debug)]
pub struct Algorithm {
    pub name: String,
    pub spread: Pass,
    pub parameters: Vec<Parameter>,
    pub(super) fingerprint: u64,
}

impl Algorithm {
    pub fn is_shipped(&self) -> bool {
        SHIPPED.contains(&self.fingerprint)
    }
}

#[derive(Debug)]
pub struct Catalog {
    pub algorithms: Vec<Algorithm>,
    pub click: Pass,
    pub survey: Pass,
    pub surface: Pass,
    pub refine: Pass,
    pub show: Pass,
    pub copy: Pass,
    pub heights: Pass,
    pub show_parameters: Vec<Parameter>,
    pub(super) show_fingerprint: u64,
}

impl Catalog {
    pub fn new(shaders: &Shaders) -> Result<Self, Error> {
        let click = Pass::new(shaders, "click.vert", "click.frag", None)?;
        let survey = Pass::filling(shaders, "survey.frag")?;
        let mut algorithms = Vec::new();
        for (name, file) in shaders.algorithms() {
            let spread = Pass::around(shaders, "spread.frag", "algorithm", (shaders, file))?;
            let parameters = merged(spread.parameters().chain(click.parameters()));
            let fingerprint = fingerprint(&[&spread, &click, &survey]);
            algorithms.push(Algorithm { name, spread, parameters, fingerprint });
        }
        let showing = |fragment| Pass::new(shaders, "show.vert", fragment, None);
        let show = showing("water_wave_show.frag")?;
        let surface = Pass::filling(shaders, "surface.frag")?;
        let refine = Pass::filling(shaders, "refine.frag")?;
        let copy = showing("copy.frag")?;
        let heights = showing("heights.frag")?;
        let look = [&show, &surface, &refine, &copy, &survey];
        Ok(Self {
            show_parameters: merged(look.iter().flat_map(|pass| pass.parameters())),
            show_fingerprint: fingerprint(&look),
            algorithms,
            click,
            survey,
            surface,
            refine,
            show,
            copy,
            heights,
        })
    }

    pub fn show_is_shipped(&self) -> bool {
        SHIPPED.contains(&self.show_fingerprint)
    }

    /// Finds the algorithm `name`, which was given as the setting `key`.
    pub fn algorithm(&self, key: &str, name: &str) -> Result<&Algorithm, Error> {
        let wanted = name.to_lowercase();
        self.algorithms.iter().find(|algorithm| algorithm.name == wanted).ok_or_else(|| {
            let known = self.algorithms.iter().map(|algorithm| algorithm.name.as_str());
            Error::Setting {
                key: key.to_owned(),
                problem: unknown_name(name, "an algorithm", known),
            }
        })
    }

    /// Checks every name and value in `settings`.
    pub fn check(&self, settings: &Settings) -> Result<(), Error> {
        settings.check_ranges()?;
        self.algorithm("algorithm", &settings.algorithm)?;
        for (name, values) in &settings.algorithms {
            let key = format!("algorithms.{name}");
            let algorithm = self.algorithm(&key, name)?;
            let file = format!("algorithms/{}.glsl", algorithm.name);
            check_values(&key, &algorithm.name, &file, &algorithm.parameters, values)?;
        }
        let show = "water_wave_show.frag";
        check_values("show", show, show, &self.show_parameters, &settings.show)
    }
}

fn check_values(
    table: &str,
    owner: &str,
    file: &str,
    parameters: &[Parameter],
    values: &Values,
) -> Result<(), Error> {
    for (name, &value) in values {
        let key = format!("{table}.{name}");
        let find = |among: &[Parameter]| among.iter().find(|known| known.name == *name).cloned();
        // An edit that drops a shipped parameter must not break the configs that set it.
        let shipped = || find(&Expanded::new(&Shaders::built_in(), file, None).ok()?.parameters);
        let Some(parameter) = find(parameters).or_else(shipped) else {
            let known = parameters.iter().map(|known| known.name.as_str());
            let problem = unknown_name(name, &format!("a parameter of {owner}"), known);
            return Err(Error::Setting { key, problem });
        };
        check_range(&key, value, &parameter.range)?;
    }
    Ok(())
}

/// FNV-1a, since the standard library's hashers may change between Rust versions.
fn fingerprint(passes: &[&Pass]) -> u64 {
    let words = passes.iter().flat_map(|pass| pass.vertex.words().chain(pass.fragment.words()));
    let bytes = words.flat_map(|word| word.bytes().chain([b' ']));
    bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    })
}
