//! Every pass of the effect as text, and the parameters that the passes offer.

use std::collections::BTreeMap;

use super::expand::{Expanded, Pass, Slot};
use super::files::Shaders;
use super::parameter::{Parameter, merged};
use super::passes::{Group, PASSES, PassName};
use super::syntax::is_in_name;
use crate::error::{Error, check_range, unknown_name};
use crate::settings::{Settings, Values};

/// Fingerprints of the code that is known to leave calm water alone, so that calm regions may be
/// skipped. Being built in is not enough: a rebuild in the checkout builds the user's edits in.
pub(super) const SHIPPED: [u64; 4] =
    [0xfb5deecf30c16e17, 0xbd40551129f9ccc9, 0x9b24d8528de287f5, 0xf49899b9be4bc38f];

/// An algorithm or the look: the passes that share its parameters.
#[derive(Clone, Debug)]
pub struct Entry {
    pub name: String,
    pub passes: BTreeMap<PassName, Pass>,
    pub parameters: Vec<Parameter>,
    pub(super) fingerprint: u64,
}

impl Entry {
    fn new(
        shaders: &Shaders,
        name: String,
        group: Group,
        slot: Option<Slot>,
    ) -> Result<Self, Error> {
        let mut passes = BTreeMap::new();
        for &(pass, _, vertex, fragment) in PASSES.iter().filter(|pass| pass.1 == group) {
            passes.insert(pass, Pass::new(shaders, vertex, fragment, slot)?);
        }
        let parameters = merged(passes.values().flat_map(Pass::parameters));
        let mut trusted: Vec<_> = passes.values().collect();
        let survey = Pass::filling(shaders, "survey.frag")?;
        match group {
            Group::Algorithm => trusted.push(&survey),
            Group::Look => drop(trusted.pop()),
        }
        Ok(Self { name, fingerprint: fingerprint(&trusted), passes, parameters })
    }

    pub fn is_shipped(&self) -> bool {
        SHIPPED.contains(&self.fingerprint)
    }
}

/// What a set of shaders offers. It needs no GL, so settings can be checked before there is a window.
#[derive(Clone, Debug)]
pub struct Catalog {
    pub(crate) algorithms: Vec<Entry>,
    pub(crate) look: Entry,
}

impl Catalog {
    /// Reads the includes and parameters of `shaders`. Only a driver can tell if they compile.
    pub fn new(shaders: &Shaders) -> Result<Self, Error> {
        let algorithm = |(name, file)| {
            Entry::new(
                shaders,
                name,
                Group::Algorithm,
                Some(Slot { name: "algorithm", shaders, file }),
            )
        };
        Ok(Self {
            algorithms: shaders
                .algorithms()
                .into_iter()
                .map(algorithm)
                .collect::<Result<_, _>>()?,
            look: Entry::new(shaders, String::new(), Group::Look, None)?,
        })
    }

    /// The names of the algorithms, in alphabetical order.
    pub fn algorithms(&self) -> impl Iterator<Item = &str> {
        self.algorithms.iter().map(|algorithm| algorithm.name.as_str())
    }

    /// The parameters of the algorithm `name`; none if there is no such algorithm.
    pub fn algorithm_parameters(&self, name: &str) -> &[Parameter] {
        self.algorithm("algorithm", name).map_or(&[], |algorithm| &algorithm.parameters)
    }

    /// The parameters of the show shader.
    pub fn show_parameters(&self) -> &[Parameter] {
        &self.look.parameters
    }

    /// Finds the algorithm `name`, which was given as the setting `key`.
    pub(crate) fn algorithm(&self, key: &str, name: &str) -> Result<&Entry, Error> {
        let wanted = name.to_lowercase();
        self.algorithms.iter().find(|algorithm| algorithm.name == wanted).ok_or_else(|| {
            let problem = unknown_name(name, "an algorithm", self.algorithms());
            Error::Setting { key: key.to_owned(), problem }
        })
    }

    /// Checks every name and value in `settings`.
    pub fn check(&self, settings: &Settings) -> Result<(), Error> {
        settings.check_ranges()?;
        self.algorithm("algorithm", &settings.algorithm)?;
        for (name, values) in &settings.algorithms {
            let key = subkey("algorithms", name);
            let algorithm = self.algorithm(&key, name)?;
            let file = format!("algorithms/{}.glsl", algorithm.name);
            check_values(&key, &algorithm.name, &file, &algorithm.parameters, values)?;
        }
        let show = "water_wave_show.frag";
        check_values("show", show, show, self.show_parameters(), &settings.show)
    }
}

/// The key `name` in `table`, in quotes if TOML needs them.
fn subkey(table: &str, name: &str) -> String {
    let is_bare = name.chars().all(|c| is_in_name(c) || c == '-');
    if is_bare { format!("{table}.{name}") } else { format!("{table}.{name:?}") }
}

fn check_values(
    table: &str,
    owner: &str,
    file: &str,
    parameters: &[Parameter],
    values: &Values,
) -> Result<(), Error> {
    for (name, &value) in values {
        let key = subkey(table, name);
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
