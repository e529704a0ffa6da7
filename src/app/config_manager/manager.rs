//! The file, the layers over it, and the `Config` that they make.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use oilwave::{Catalog, Settings, Shaders};
use toml_edit::{Array, DocumentMut, InlineTable, Value};

use super::config::{Config, SceneConfig};
use super::cues::Names;
use super::document;
use super::error::{ConfigError, KeyError, deserialize};
use super::fields::Location;
use super::file::ConfigFile;
use super::key::Key;
use super::layers::{Layer, Layers, Options};

/// What to do with a value that does not fit the shaders.
#[derive(Clone, Copy, PartialEq)]
pub enum Misfits {
    Refuse,
    /// For a window that must keep running.
    Skip,
}

#[derive(Clone)]
pub struct ConfigManager {
    file: ConfigFile,
    pub layers: Layers,
    /// Those of the command line, which replace the file's.
    scenes: Vec<PathBuf>,
}

impl ConfigManager {
    pub fn new(scenes: &[PathBuf], options: &Options) -> Result<Self> {
        let file = ConfigFile::find(options.config.as_deref())?;
        Ok(Self { file, layers: Layers::new(options), scenes: scenes.to_vec() })
    }

    fn of_file(file: ConfigFile) -> Self {
        Self { file, layers: Layers::default(), scenes: Vec::new() }
    }

    /// `None` for the built-in config.
    pub fn path(&self) -> Option<&Path> {
        self.file.path.as_deref()
    }

    /// With its file read again. A value that was just edited there wins over every layer, as a key
    /// press would.
    pub fn reread(&self) -> Result<Self> {
        let mut new = Self { file: self.file.reread()?, ..self.clone() };
        let [before, after] = [&self.file, &new.file].map(|file| &file.document);
        new.layers.remove(|given| {
            let edited = document::value(after, &given.key);
            let is_about_file = match given.layer {
                Layer::User => true,
                _ => edited.is_some() && (self.scenes.is_empty() || given.key.0[0] != "scenes"),
            };
            is_about_file
                && edited != document::value(before, &given.key)
                && edited != Some(document::plain(&given.value))
        });
        Ok(new)
    }

    fn merged(&self) -> Result<DocumentMut> {
        let mut document = (*self.file.document).clone();
        if !self.scenes.is_empty() {
            // Entries for `--set` to fill in. Their paths need not be text, and are put in later.
            let entry = InlineTable::from_iter([("source", "given")]);
            document["scenes"] = Array::from_iter(vec![entry; self.scenes.len()]).into();
        }
        self.layers.lay_over(&mut document)?;
        Ok(document)
    }

    fn read(&self, document: &DocumentMut) -> Result<Config, KeyError> {
        if document.get("things").is_some_and(|it| !it.is_table_like()) {
            let advice = "it holds the tables of values; to choose things, write `chosen_things = [\"koi\"]`, or `things` in a scene";
            return Err(KeyError::new(Key::new(&["things"]), advice));
        }
        let mut config = deserialize(document)?;
        for (key, location) in config.locations() {
            // A path on the command line is the shell's.
            let is_files = self.layers.origin(&key).is_none();
            location.resolve(if is_files {
                self.path().and_then(Path::parent)
            } else {
                Some(Path::new(""))
            });
        }
        config.broken_rule().map_or(Ok(config), |(key, rule)| Err(KeyError::new(key, &rule)))
    }

    pub fn shader_folder(&self) -> Result<Option<PathBuf>> {
        let mut document = self.merged()?;
        document.retain(|key, _| key == "glsl");
        let config = self.read(&document).map_err(|error| self.locate(error))?;
        Ok(config.glsl.and_then(|glsl| glsl.path().map(Path::to_owned)))
    }

    /// The shaders that this config asks for, as they are on disk now.
    pub fn shaders(&self) -> Result<Shaders> {
        let Some(folder) = self.shader_folder()? else { return Ok(Shaders::built_in()) };
        let key = Key::new(&["glsl"]);
        Ok(Shaders::from_folder(folder)
            .map_err(|why| self.locate(KeyError { key, message: why.to_string() }))?)
    }

    /// The config, checked against the shaders. Changes made in the window that no longer fit
    /// them are forgotten.
    pub fn config(&mut self, catalog: &Catalog, misfits: Misfits) -> Result<Config> {
        let mut document = self.merged()?;
        let mut config = loop {
            let config =
                self.read(&document).map(|it| self.without_missing_things(it, catalog, misfits));
            let is_misfit = config.is_ok();
            let error = match config.and_then(|config| check(config, catalog, misfits)) {
                Ok(config) => break config,
                Err(error) => error,
            };
            let origin = self.layers.origin(&error.key).map(|given| given.layer);
            if let Some(layer) = origin.filter(|&layer| layer != Layer::CommandLine) {
                self.layers.remove(|given| given.layer == layer && given.key.overlaps(&error.key));
                document = self.merged()?;
            } else if !(is_misfit
                && misfits == Misfits::Skip
                && document::remove(&mut document, &error.key))
            {
                return Err(self.locate(error).into());
            }
        };
        if !self.scenes.is_empty() {
            config.scenes.resize_with(self.scenes.len(), SceneConfig::default);
            for (scene, path) in config.scenes.iter_mut().zip(&self.scenes) {
                scene.source = Location::of(path);
            }
        } else if config.scenes.is_empty() {
            config.scenes = Self::built_in_scenes();
        }
        config.scenes.iter_mut().zip(0..).for_each(|(scene, entry)| scene.entry = entry);
        Ok(config)
    }

    /// A kind whose file has gone must not take the others in its list with it.
    fn without_missing_things(
        &self,
        mut config: Config,
        catalog: &Catalog,
        misfits: Misfits,
    ) -> Config {
        let exists = |name: &String| catalog.thing_parameters(name).is_some();
        let origin = self.layers.origin(&Key::new(&["chosen_things"]));
        if misfits == Misfits::Skip || origin.is_some_and(|it| it.layer != Layer::CommandLine) {
            config.chosen_things.retain(exists);
        }
        let lists = config.scenes.iter_mut().flat_map(|scene| &mut scene.things);
        lists.filter(|_| misfits == Misfits::Skip).for_each(|names| names.retain(exists));
        config
    }

    /// Fails unless every scene that a preset or the script of `config` names is among `scenes`.
    pub fn check_scenes(
        &self,
        config: &Config,
        catalog: &Catalog,
        scenes: &[SceneConfig],
    ) -> Result<()> {
        // With other scenes from the command line, a preset that is not used is no fault.
        let names = Names { catalog, presets: &config.presets, scenes: Some(scenes) };
        let presets = if self.scenes.is_empty() { names.check_presets() } else { Ok(()) };
        let script = || names.check_script(config.script.as_deref().unwrap_or_default());
        Ok(presets.and_then(|()| script()).map_err(|error| self.locate(error))?)
    }

    /// A message for each value of `config` that no shader has a use for.
    pub fn unused(&self, config: &Config, catalog: &Catalog) -> Vec<String> {
        let unused = catalog.check(&config.settings()).unwrap_or_default().into_iter();
        unused
            .map(|error| {
                format!(
                    "{} (it is ignored)",
                    self.locate(KeyError::of_library(&Key::default(), error))
                )
            })
            .collect()
    }

    /// For a config that names none.
    pub fn built_in_scenes() -> Vec<SceneConfig> {
        let scene = |name: &str| SceneConfig {
            source: Location::BuiltIn(name.to_owned()),
            ..SceneConfig::default()
        };
        ["pool.jpg", "pebbles.jpg", "sand.glsl"].map(scene).into()
    }

    /// Adds the file and line, or the argument, that a faulty value came from.
    fn locate(&self, KeyError { key, message }: KeyError) -> ConfigError {
        match self.layers.origin(&key) {
            Some(given) => ConfigError::at(&given.argument, "", None, message),
            None => self.file.error_at(&key, message),
        }
    }

    /// Writes the user's changes into the file as it is on disk now, unless it would then not
    /// load. `scene` is the one that is showing.
    pub fn save(&mut self, scene: &SceneConfig) -> Result<PathBuf> {
        let scenes = Key::new(&["scenes"]);
        let is_in_file = self.layers.origin(&scenes).is_none();
        // A scene's own choice would win over one at the top of the file.
        let place = |key: &Key| match scene.choices().find(|(_, top, _)| top == key) {
            Some((name, ..)) if is_in_file => scenes.join(scene.entry).join(name),
            _ => key.clone(),
        };
        let changed = self.layers.of(Layer::User);
        let mut values: Vec<(Key, Value)> =
            changed.map(|it| (place(&it.key), it.value.clone())).collect();

        let loading = |values: &[_]| {
            let mut alone = Self::of_file(self.file.edited(values)?);
            alone.config(&Catalog::new(&alone.shaders()?), Misfits::Refuse)?;
            anyhow::Ok(alone.file)
        };
        let mut file = loading(&values);
        if let (Err(_), Ok(Some(folder))) = (&file, self.shader_folder()) {
            // The values may be for shaders that only the command line names.
            values.push((
                Key::new(&["glsl"]),
                std::path::absolute(folder)?.to_string_lossy().as_ref().into(),
            ));
            file = loading(&values).or(file);
        }
        let file = file.context("nothing was saved")?;
        let path = file.write()?;
        self.layers.remove(|given| {
            given.layer == Layer::CommandLine && values.iter().any(|it| it.0 == given.key)
        });
        self.file = file;
        Ok(path)
    }
}

/// Checks the names and values that the shaders define.
fn check(config: Config, catalog: &Catalog, misfits: Misfits) -> Result<Config, KeyError> {
    catalog
        .check(&config.settings())
        .map_err(|error| KeyError::of_library(&Key::default(), error))?;
    for (index, scene) in config.scenes.iter().enumerate() {
        let algorithm = scene.algorithm.as_ref().unwrap_or(&config.algorithm).clone();
        let look = scene.look.as_ref().unwrap_or(&config.look).clone();
        let (key, chosen_things) =
            (Key::new(&["scenes"]).join(index), scene.things.clone().unwrap_or_default());
        let checked = catalog.check(&Settings { algorithm, look, ..Settings::default() });
        checked.map_err(|error| KeyError::of_library(&key, error))?;
        let checked = catalog.check(&Settings { chosen_things, ..Settings::default() });
        checked
            .map_err(|error| KeyError { key: key.join("things"), message: error.to_string() })?;
    }
    // What does not fit in a change is passed over when that is made.
    if misfits == Misfits::Refuse {
        let names = Names { catalog, presets: &config.presets, scenes: None };
        names.check_presets()?;
        names.check_script(config.script.as_deref().unwrap_or_default())?;
    }
    Ok(config)
}
