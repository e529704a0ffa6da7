//! Every algorithm, look and kind of thing as text, and the parameters that they offer.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::LazyLock;

use super::calls::calls_and_defines;
use super::expand::Slot;
use super::files::Shaders;
use super::parameter::Parameters;
use super::pass::Pass;
use super::passes::{Group, Need, PAINT, PASSES, PassEntry, PassName, REMEMBER};
use super::syntax::{declares, has_word, is_in_name};
use crate::error::{Error, ShaderError, unknown_name};
use crate::settings::{LookValues, Settings, numbers};

/// The most things of one kind.
pub const MOST_THINGS: u32 = 16_384;

/// An algorithm, a look or a kind of thing: the passes that share its parameters.
#[derive(Clone, Debug)]
pub struct Entry {
    pub group: Group,
    pub name: String,
    pub file: PathBuf,
    pub is_users: bool,
    pub passes: Result<BTreeMap<PassName, Pass>, ShaderError>,
    pub parameters: Parameters,
}

impl Entry {
    fn new(shaders: &Shaders, group: Group, name: String, file: &str) -> Self {
        let passes = expand(shaders, group, file);
        let mut parameters = Parameters::default();
        passes.iter().flatten().for_each(|(_, pass)| parameters.extend(&pass.parameters()));
        Self {
            group,
            name,
            file: shaders.path(file),
            is_users: shaders.is_users(file),
            passes,
            parameters,
        }
    }

    /// Its own lines and those of its own includes, as written. `None` if it is broken.
    fn written(&self) -> Option<Vec<&str>> {
        let lines = self.passes.as_ref().ok()?[&self.group.main().0].fragment.lines.iter();
        Some(lines.filter(|line| !line.is_effects).map(|line| line.written.as_str()).collect())
    }

    /// The value of each of its parameters.
    pub fn values(&self, settings: &Settings) -> LookValues {
        self.parameters.values(&match self.group {
            Group::Algorithm => settings.material(&self.name),
            Group::Look => settings.look_values(&self.name),
            Group::Thing => settings.values_of_thing(&self.name),
        })
    }
}

/// The passes that the algorithm or look in `file` may need.
fn expand(
    shaders: &Shaders,
    group: Group,
    file: &str,
) -> Result<BTreeMap<PassName, Pass>, ShaderError> {
    let (main, signature) = group.main();
    let slot = Slot { name: group.name(), shaders, file, signature, helpers: &[] };
    let PassEntry { vertex, fragment, .. } = PASSES[main as usize];
    let bare = Pass::new(shaders, vertex, fragment, Some(slot))?.fragment;
    let code = bare.live_code();
    for signature in [signature].into_iter().chain((group == Group::Thing).then_some(PAINT)) {
        let function = signature.split([' ', '(']).nth(1).unwrap_or_default();
        // The pass itself calls its function once.
        let least = if signature == PAINT { 1 } else { 2 };
        if bare.includes_slot() && code.lines().filter(|it| has_word(it, function)).count() < least
        {
            let message = format!("it must define `{signature}`");
            let (file, line) = (shaders.path(file), Some(1));
            return Err(ShaderError { file, line, message, ..ShaderError::default() });
        }
    }
    let is_wanted = |name| code.contains(name) && calls_and_defines(&code, name) == [true, false];
    let helpers =
        &Vec::from_iter(group.helpers().iter().filter(|it| is_wanted(it.0)).map(|it| it.1));

    // A thing's constructor sets every field.
    let own = Vec::from_iter(bare.lines.iter().filter(|it| !it.is_effects).map(|it| &*it.code))
        .join("\n");
    let may_set = |word| has_word(&own, word) || calls_and_defines(&own, "Thing")[0];

    let mut passes = BTreeMap::<_, Pass>::new();
    for entry in PASSES.iter().filter(|entry| entry.groups.contains(&group)) {
        let signature = match (entry.need, entry.name) {
            (Need::For(sampler), _) if !passes.values().any(|it| it.mentions(sampler)) => continue,
            (Need::With(word), _) if !may_set(word) => continue,
            (_, PassName::Remember) => REMEMBER,
            (_, PassName::Shadow | PassName::Sunk | PassName::Floating) => PAINT,
            _ => signature,
        };
        let slot = Slot { helpers, signature, ..slot };
        passes.insert(entry.name, Pass::new(shaders, entry.vertex, entry.fragment, Some(slot))?);
    }
    match group {
        Group::Algorithm => {}
        Group::Look => passes[&main].check_memory()?,
        Group::Thing => check_count(&passes[&main])?,
    }
    Ok(passes)
}

fn check_count(pass: &Pass) -> Result<(), ShaderError> {
    let mut counts = pass.parameters().numbers.into_iter().filter(|it| it.name == "count");
    let message =
        format!("`count` may go up to the limit of {MOST_THINGS} things of a kind, and no further");
    let error = pass.about_parameter("count", message);
    error.filter(|_| counts.any(|it| *it.range.end() > MOST_THINGS as f32)).map_or(Ok(()), Err)
}

/// Whether the effect feeds a uniform of this type and name to the passes of `group`. It does if a
/// built-in one declares it.
pub fn is_fed(group: Group, glsl_type: &str, name: &str) -> bool {
    static CODE: LazyLock<[String; 3]> = LazyLock::new(|| {
        let shaders = &Shaders::built_in();
        Group::ALL.map(|group| {
            let helpers = &Vec::from_iter(group.helpers().iter().map(|it| it.1));
            let slot = Slot { name: group.name(), shaders, file: "", signature: "", helpers };
            let entries = PASSES.iter().filter(|it| it.groups.contains(&group));
            let passes =
                entries.flat_map(|it| Pass::new(shaders, it.vertex, it.fragment, Some(slot)));
            passes.map(|pass| pass.vertex.code() + &pass.fragment.code()).collect()
        })
    });
    !glsl_type.is_empty() && declares(&CODE[group as usize], glsl_type, name)
}

/// What a set of shaders offers. It needs no GL, so settings can be checked before there is a window.
#[derive(Clone, Debug)]
pub struct Catalog {
    pub(crate) entries: Vec<Entry>,
}

impl Catalog {
    /// Reads the includes and parameters of `shaders`. A broken file offers no parameters.
    pub fn new(shaders: &Shaders) -> Self {
        let of = |group| {
            shaders
                .entries(group)
                .into_iter()
                .map(move |(name, file)| Entry::new(shaders, group, name, file))
        };
        Self { entries: Group::ALL.into_iter().flat_map(of).collect() }
    }

    fn of(&self, group: Group) -> impl Iterator<Item = &Entry> + Clone {
        self.entries.iter().filter(move |entry| entry.group == group)
    }

    /// The names of the algorithms: the shipped ones, then the others in alphabetical order.
    pub fn algorithms(&self) -> impl Iterator<Item = &str> {
        self.of(Group::Algorithm).map(|entry| entry.name.as_str())
    }

    /// The names of the looks, in the same order.
    pub fn looks(&self) -> impl Iterator<Item = &str> {
        self.of(Group::Look).map(|entry| entry.name.as_str())
    }

    /// The names of the kinds of thing, in the same order.
    pub fn things(&self) -> impl Iterator<Item = &str> {
        self.of(Group::Thing).map(|entry| entry.name.as_str())
    }

    /// The names of the algorithms, of the looks and of the kinds of thing that are new or edited
    /// since `earlier`.
    pub fn edited_since(&self, earlier: &Self) -> [Vec<&str>; 3] {
        let is_edited = |entry: &&Entry| {
            earlier
                .find(entry.group, &entry.name)
                .ok()
                .is_none_or(|it| it.written() != entry.written())
        };
        Group::ALL
            .map(|group| self.of(group).filter(is_edited).map(|it| it.name.as_str()).collect())
    }

    /// The parameters of the algorithm `name`.
    pub fn algorithm_parameters(&self, name: &str) -> Option<&Parameters> {
        Some(&self.find(Group::Algorithm, name).ok()?.parameters)
    }

    /// The parameters of the look `name`.
    pub fn look_parameters(&self, name: &str) -> Option<&Parameters> {
        Some(&self.find(Group::Look, name).ok()?.parameters)
    }

    /// The parameters of the kind of thing `name`.
    pub fn thing_parameters(&self, name: &str) -> Option<&Parameters> {
        Some(&self.find(Group::Thing, name).ok()?.parameters)
    }

    /// Whether `water_wave_show.frag` has been replaced by a shader that includes no look.
    pub fn ignores_looks(&self) -> bool {
        let mut passes = self.of(Group::Look).filter_map(|entry| entry.passes.as_ref().ok());
        passes.any(|passes| !passes[&PassName::Show].fragment.includes_slot())
    }

    pub(crate) fn find(&self, group: Group, name: &str) -> Result<&Entry, Error> {
        let wanted = name.to_lowercase();
        self.of(group).find(|entry| entry.name == wanted).ok_or_else(|| {
            let (what, key) = match group {
                Group::Algorithm => ("an algorithm", "algorithm"),
                Group::Look => ("a look", "look"),
                Group::Thing => ("a kind of thing", "chosen_things"),
            };
            let problem = unknown_name(name, what, self.of(group).map(|entry| entry.name.as_str()));
            Error::Setting { key: key.to_owned(), problem }
        })
    }

    /// Checks every name and value in `settings`.
    ///
    /// A value for something that the shaders do not have, or no longer have, is no error, and is
    /// listed in the result. So is one that does not suit a user's shader that is not in use. Of
    /// unknown names, only a near miss in an unedited shader is refused.
    pub fn check(&self, settings: &Settings) -> Result<Vec<Error>, Error> {
        settings.check_ranges()?;
        let chosen = [(Group::Algorithm, &settings.algorithm), (Group::Look, &settings.look)];
        let chosen =
            chosen.into_iter().chain(settings.chosen_things.iter().map(|it| (Group::Thing, it)));
        let chosen: Vec<_> =
            chosen.map(|(group, name)| self.find(group, name)).collect::<Result<_, _>>()?;
        let mut unused = Vec::new();
        let materials =
            settings.algorithms.iter().map(|(name, it)| (Group::Algorithm, name, numbers(it)));
        let looks = settings.looks.iter().map(|(name, values)| (Group::Look, name, values.clone()));
        let things =
            settings.things.iter().map(|(name, values)| (Group::Thing, name, values.clone()));
        for (group, name, values) in materials.chain(looks).chain(things) {
            let key = subkey(&format!("{}s", group.name()), name);
            match self.find(group, name) {
                Ok(entry) => {
                    let is_chosen = chosen.iter().any(|it| it.file == entry.file);
                    match check_table(&key, &entry.name, &[entry], &values, &mut unused) {
                        // The user may have changed a range since saving a value.
                        Err(error) if entry.is_users && !is_chosen => unused.push(error),
                        outcome => outcome?,
                    }
                }
                Err(error) => {
                    let shipped =
                        self.of(group).filter(|it| !it.is_users).map(|it| it.name.as_str());
                    unknown(key, name, error.to_string(), shipped, &mut unused)?;
                }
            }
        }
        let (looks, mut shared): (Vec<_>, _) =
            (self.of(Group::Look).collect(), settings.show.clone());
        if self.ignores_looks() {
            // The shipped configs set values for the looks that such a shader hides.
            let shipped = Self::new(&Shaders::built_in());
            let has = |catalog: &Self, name: &str| {
                catalog.of(Group::Look).any(|it| it.parameters.has(name))
            };
            shared.retain(|name, _| has(self, name) || !has(&shipped, name));
        }
        check_table("show", "any look", &looks, &shared, &mut unused)?;
        Ok(unused)
    }
}

/// A value has to suit one of `entries`.
fn check_table(
    table: &str,
    owner: &str,
    entries: &[&Entry],
    values: &LookValues,
    unused: &mut Vec<Error>,
) -> Result<(), Error> {
    for (name, &value) in values {
        let key = subkey(table, name);
        let owners = entries.iter().filter(|entry| entry.parameters.has(name));
        match owners
            .map(|entry| entry.parameters.check(&key, name, value))
            .reduce(|a, b| a.or_else(|first| b.map_err(|_| first)))
        {
            Some(outcome) => outcome?,
            None if entries.iter().any(|entry| entry.passes.is_err()) => {}
            None => {
                let known = entries.iter().flat_map(|entry| entry.parameters.names());
                let problem = unknown_name(
                    name,
                    &format!("a parameter of {owner}"),
                    known.clone().collect::<std::collections::BTreeSet<_>>(),
                );
                let is_edited =
                    |entry: &&Entry| entry.passes.iter().flatten().any(|(_, pass)| pass.is_users());
                let shipped = known.filter(|_| !entries.iter().any(is_edited));
                unknown(
                    key,
                    name,
                    problem,
                    shipped.filter(|it| !values.contains_key(*it)),
                    unused,
                )?;
            }
        }
    }
    Ok(())
}

/// Refuses `name` if it is a slip of the finger for one of `shipped`, and otherwise notes it.
fn unknown<'a>(
    key: String,
    name: &str,
    problem: String,
    mut shipped: impl Iterator<Item = &'a str>,
    unused: &mut Vec<Error>,
) -> Result<(), Error> {
    let is_slip =
        |known: &str| strsim::osa_distance(&name.to_lowercase(), known) <= 1 + known.len() / 7;
    let error = Error::Setting { key, problem };
    if shipped.any(is_slip) {
        return Err(error);
    }
    unused.push(error);
    Ok(())
}

/// The key `name` in `table`, in quotes if TOML needs them.
fn subkey(table: &str, name: &str) -> String {
    let is_bare = name.chars().all(|c| is_in_name(c) || c == '-');
    if is_bare { format!("{table}.{name}") } else { format!("{table}.{name:?}") }
}
