//! A project: the config and its shaders, loaded and checked together. No GL here.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Error, Result};
use oilwave::{Catalog, ShaderError, Shaders};

use super::action::{Action, Choice, KEY_FADE};
use super::config_manager::{Change, Config, ConfigManager, Given, Key, Layers, Misfits, Options};
use super::scene::expand_all;

type Adjustment = Rc<dyn Fn(&mut Config)>;

#[derive(Clone)]
pub struct Project {
    pub manager: ConfigManager,
    pub config: Config,
    pub shaders: Rc<Shaders>,
    pub catalog: Rc<Catalog>,
    /// What `render` does to the config, each time that that is put together.
    adjustments: Vec<Adjustment>,
}

/// A project's files as they are on disk, good or not.
pub struct Files {
    manager: Result<ConfigManager>,
    shaders: Result<Shaders>,
    /// The files and folders whose change would change them.
    pub paths: Vec<PathBuf>,
    /// How many are empty or gone, as one is for a moment while some editors save it.
    pub blanks: usize,
}

/// What is wrong with a project's files.
#[derive(Default)]
pub struct Faults {
    pub config: Option<Error>,
    pub shaders: Option<Error>,
}

impl Project {
    /// Any fault is an error.
    pub fn load(scenes: &[PathBuf], options: &Options) -> Result<Self> {
        let manager = ConfigManager::new(scenes, options)?;
        let shaders = manager.shaders()?;
        Self::new(manager, shaders, Misfits::Refuse)
    }

    /// The config over the built-in shaders: what a window falls back on at start.
    pub fn fallback(scenes: &[PathBuf], options: &Options) -> Result<Self> {
        Self::new(ConfigManager::new(scenes, options)?, Shaders::built_in(), Misfits::Skip)
    }

    fn new(mut manager: ConfigManager, shaders: Shaders, misfits: Misfits) -> Result<Self> {
        let catalog = Rc::new(Catalog::new(&shaders));
        let config = manager.config(&catalog, misfits)?;
        if misfits == Misfits::Refuse && config.names_scenes() {
            manager.check_scenes(&config, &catalog, &expand_all(&config.scenes).0)?;
        }
        Ok(Self { manager, config, shaders: Rc::new(shaders), catalog, adjustments: Vec::new() })
    }

    /// The project after a key press, a slider or a change of scene.
    pub fn with(&self, change: impl FnOnce(&mut Layers)) -> Result<Self> {
        let mut manager = self.manager.clone();
        change(&mut manager.layers);
        let mut config = manager.config(&self.catalog, Misfits::Skip)?;
        self.adjustments.iter().for_each(|adjust| adjust(&mut config));
        Ok(Self { manager, config, ..self.clone() })
    }

    /// Does `adjust` to the config, now and after every change.
    pub fn adjust(&mut self, adjust: impl Fn(&mut Config) + 'static) {
        adjust(&mut self.config);
        self.adjustments.push(Rc::new(adjust));
    }

    /// The key of `choice`, the name that is chosen, and all the names.
    pub fn choices(&self, choice: Choice) -> (Key, &str, Vec<String>) {
        let (key, chosen, names): (_, _, Vec<_>) = match choice {
            Choice::Algorithm => {
                ("algorithm", &self.config.algorithm, self.catalog.algorithms().collect())
            }
            Choice::Look => ("look", &self.config.look, self.catalog.looks().collect()),
        };
        (Key::new(&[key]), chosen, names.into_iter().map(str::to_owned).collect())
    }

    /// What makes the edits since `earlier` show. Of the algorithms, of the looks and of the things, it
    /// chooses the only one whose shader or table has changed, unless the edit made a choice itself.
    pub fn show_edits(&self, earlier: &Self) -> Vec<Action> {
        let (now, before) = (&self.config, &earlier.config);
        let mut edited = [
            changed(&now.algorithms, &before.algorithms),
            changed(&now.looks, &before.looks),
            changed(&now.things, &before.things),
        ];
        for (edited, shaders) in edited.iter_mut().zip(self.catalog.edited_since(&earlier.catalog))
        {
            edited.extend(shaders.into_iter().map(str::to_owned));
        }
        let [algorithm, look, thing] =
            edited.map(|mut it| it.pop_first().filter(|_| it.is_empty()));
        let switch = |(choice, edited): (_, Option<String>)| {
            let (_, chosen, names) = self.choices(choice);
            let edited = edited.filter(|it| it != chosen && chosen == earlier.choices(choice).1)?;
            Some(Action::Choose(choice, names.iter().position(|name| *name == edited)?))
        };
        let chosen = &now.chosen_things;
        let thing = thing.filter(|it| !chosen.contains(it) && *chosen == before.chosen_things);
        let switches =
            [(Choice::Algorithm, algorithm), (Choice::Look, look)].into_iter().filter_map(switch);
        switches.chain(thing.map(|name| self.toggle_things(&name))).collect()
    }

    /// What puts the kind of thing `name` into the water, or takes it out.
    pub fn toggle_things(&self, name: &str) -> Action {
        let chosen = &self.config.chosen_things;
        let others = chosen.iter().map(String::as_str).filter(|it| *it != name);
        let added = chosen.iter().all(|it| it != name).then_some(name);
        let names = Given::Names(others.chain(added).map(str::to_owned).collect());
        Action::Change(Change::of(&["chosen_things"], names).over(KEY_FADE))
    }

    pub fn read_files(&self) -> Files {
        let manager = self.manager.reread();
        let newest = manager.as_ref().unwrap_or(&self.manager);
        let shaders = newest.shaders();
        let folder = newest.shader_folder().ok().flatten();
        let mut paths: Vec<_> = newest.path().map(Path::to_owned).into_iter().collect();
        paths.extend(folder.iter().flat_map(|folder| Shaders::folders(folder)));
        paths.extend(shaders.as_ref().unwrap_or(&self.shaders).paths());
        let is_blank = |path: &Path| !path.metadata().is_ok_and(|file| file.len() > 0);
        let blanks = usize::from(newest.path().is_some_and(is_blank))
            + shaders.as_ref().map_or(1, Shaders::empty_files);
        Files { manager, shaders, paths, blanks }
    }

    /// Makes a project of `files`, and hands it to `accept`, which compiles it. Each file that is
    /// at fault gives way to its version in this project, and the rest goes ahead.
    pub fn rebuild<T>(
        &self,
        files: Files,
        faults: &mut Faults,
        mut accept: impl FnMut(&Self) -> Result<T>,
    ) -> Result<(Self, T)> {
        let mut edited = files.manager.map_err(|error| faults.config = Some(error)).ok();
        let mut shaders = files.shaders.unwrap_or_else(|error| {
            faults.config.get_or_insert(error);
            (*self.shaders).clone()
        });
        loop {
            // Without one of its shaders, a good config may name what is not there.
            let is_whole = edited.is_some() && faults.shaders.is_none();
            let misfits = if is_whole { Misfits::Refuse } else { Misfits::Skip };
            let manager = edited.as_ref().unwrap_or(&self.manager).clone();
            let error = match Self::new(manager, shaders.clone(), misfits)
                .and_then(|candidate| Ok((accept(&candidate)?, candidate)))
            {
                Ok((accepted, candidate)) => return Ok((candidate, accepted)),
                Err(error) => error,
            };
            match shader_error(&error) {
                Some(blamed) if shaders != *self.shaders => {
                    if !shaders.revert(&blamed.file, &self.shaders) {
                        shaders = (*self.shaders).clone();
                    }
                    faults.shaders.get_or_insert(error);
                }
                _ if edited.take().is_some() => drop(faults.config.get_or_insert(error)),
                _ => return Err(error),
            }
        }
    }
}

/// The names, in lower case, of the tables that hold other values than `before`.
fn changed<T: PartialEq + Default>(
    now: &BTreeMap<String, T>,
    before: &BTreeMap<String, T>,
) -> BTreeSet<String> {
    let empty = T::default();
    let differs =
        |name: &&String| now.get(*name).unwrap_or(&empty) != before.get(*name).unwrap_or(&empty);
    now.keys().chain(before.keys()).filter(differs).map(|name| name.to_lowercase()).collect()
}

pub fn shader_error(error: &Error) -> Option<&ShaderError> {
    match error.downcast_ref() {
        Some(oilwave::Error::Shader(error)) => Some(error),
        _ => error.downcast_ref(),
    }
}
