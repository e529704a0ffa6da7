//! ConfigManager: the file, the command line over it, and changes made in the window over both.

mod config;
mod document;
mod ini;
mod save;
mod table;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use include_dir::{Dir, include_dir};
use toml_edit::{DocumentMut, Value};

pub use self::config::{Config, InputConfig, WindowConfig, check_size, parse_size};
pub use self::document::ConfigError;
use self::table::Table;
use super::cli::Options;
use super::scene::SceneConfig;
use crate::error::Error;
use crate::shader::{Catalog, Shaders, native_path, read_text};

pub static BUILT_IN_CONFIGS: Dir<'static> = include_dir!("$CARGO_MANIFEST_DIR/config");
const BUILT_IN: &str = include_str!("../../../config/oilwave.toml");
const DEFAULT_PATH: &str = "config/oilwave.toml";

/// A value from the command line.
#[derive(Clone)]
struct Override {
    /// How it was written there.
    place: String,
    key: String,
    value: Value,
}

#[derive(Clone)]
pub struct ConfigManager {
    /// `None` for the built-in config.
    path: Option<PathBuf>,
    /// TOML, even if the file is an ini.
    text: String,
    is_ini: bool,
    overrides: Vec<Override>,
    /// What keys and the panel have changed, and Save would write.
    tweaks: BTreeMap<String, Value>,
    /// The tweak of `algorithm` is a scene's doing and not the user's, so Save leaves it out.
    algorithm_is_scenes: bool,
}

impl ConfigManager {
    pub fn new(options: &Options) -> Result<Self> {
        let set = options.set.iter().map(|(key, text)| Override {
            place: format!("--set {key}"),
            key: key.clone(),
            // Shells eat quotes, so a bare word is text.
            value: text.parse().unwrap_or_else(|_| text.into()),
        });
        let named = [("glsl", &options.glsl), ("algorithm", &options.algorithm)];
        let named = named.into_iter().filter_map(|(key, text)| {
            Some(Override {
                place: format!("--{key}"),
                key: key.to_owned(),
                value: text.as_ref()?.into(),
            })
        });
        let mut manager = Self {
            path: options
                .config
                .clone()
                .or_else(|| Path::new(DEFAULT_PATH).exists().then(|| DEFAULT_PATH.into()))
                .map(native_path),
            text: BUILT_IN.to_owned(),
            is_ini: false,
            overrides: set.chain(named).collect(),
            tweaks: BTreeMap::new(),
            algorithm_is_scenes: false,
        };
        manager.read_file()?;
        Ok(manager)
    }

    fn read_file(&mut self) -> Result<()> {
        let Some(path) = &self.path else { return Ok(()) };
        let text = read_text(path)
            .with_context(|| format!("cannot read the config {}", path.display()))?;
        // By its contents and not its name: no TOML config has such a key.
        let is_size = |line: &str| {
            ["PR_WIDTH", "PR_HEIGHT"]
                .iter()
                .any(|key| line.trim_start().to_uppercase().starts_with(key))
        };
        let is_named_ini =
            path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ini"));
        self.is_ini =
            text.lines().any(is_size) || (is_named_ini && text.parse::<DocumentMut>().is_err());
        self.text =
            if self.is_ini { ini::to_toml(&text).with_context(|| self.name())? } else { text };
        Ok(())
    }

    /// This config with its file read again. A value edited there wins over a tweak of it.
    pub fn reread(&self) -> Result<Self> {
        let mut new = self.clone();
        new.read_file()?;
        if new.text != self.text {
            let documents = [self.document()?, new.document()?];
            new.tweaks.retain(|key, _| {
                let [before, after] = documents
                    .each_ref()
                    .map(|document| document::get(document, key).map(ToString::to_string));
                before == after
            });
        }
        Ok(new)
    }

    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    fn name(&self) -> String {
        self.path()
            .map_or_else(|| "the built-in config".to_owned(), |path| path.display().to_string())
    }

    fn document(&self) -> Result<DocumentMut> {
        Ok(document::parse(&self.name(), &self.text)?)
    }

    pub fn tweak(&mut self, key: &str, value: impl Into<Value>) {
        self.tweaks.insert(key.to_owned(), value.into());
        self.algorithm_is_scenes &= key != "algorithm";
    }

    /// Switches to the algorithm that a scene names.
    pub fn use_scenes_algorithm(&mut self, name: &str) {
        self.tweak("algorithm", name);
        self.algorithm_is_scenes = true;
    }

    /// Makes the algorithm that the user chose that of the scene `entry`, whose own would
    /// otherwise win at the next start.
    pub fn give_algorithm_to_scene(&mut self, entry: usize) {
        if let Some(chosen) = self.tweaks.get("algorithm").filter(|_| !self.algorithm_is_scenes) {
            self.tweak(&format!("scenes.{entry}.algorithm"), chosen.clone());
            self.algorithm_is_scenes = true;
        }
    }

    /// The override that gives `key`, or a table around it, or something in it.
    fn override_of(&self, key: &str) -> Option<&Override> {
        self.overrides.iter().rfind(|given| are_nested(&given.key, key))
    }

    pub fn is_overridden(&self, key: &str) -> bool {
        self.override_of(key).is_some()
    }

    fn merged(&self) -> Result<DocumentMut> {
        let mut document = self.document()?;
        for Override { place, key, value } in &self.overrides {
            if !document::set(&mut document, key, value) {
                bail!(
                    "{place}: the config has no such place; keys look like rain.rate or scenes.0.fit"
                );
            }
        }
        for (key, value) in &self.tweaks {
            document::set(&mut document, key, value);
        }
        Ok(document)
    }

    fn read(&self, document: &DocumentMut) -> Result<Config, Error> {
        let folders = |key: &str| {
            if self.is_overridden(key) { Some(Path::new("")) } else { self.path()?.parent() }
        };
        Config::read(&Table::top(document.as_table(), &folders)?)
    }

    /// The shaders that this config asks for, as they are on disk now.
    pub fn shaders(&self) -> Result<Shaders> {
        let config = self.read(&self.merged()?).map_err(|error| self.explain(error))?;
        let Some(folder) = config.glsl else { return Ok(Shaders::built_in()) };
        Shaders::from_folder(folder).map_err(|error| {
            self.explain(Error::Setting { key: "glsl".to_owned(), problem: error.to_string() })
        })
    }

    /// The config, checked against the shaders. Tweaks that no longer fit them are dropped.
    pub fn config(&mut self, catalog: &Catalog) -> Result<Config> {
        loop {
            let error = match self.checked(&self.merged()?, catalog) {
                Ok(config) => return Ok(config),
                Err(error) => error,
            };
            let before = self.tweaks.len();
            if let Error::Setting { key, .. } = &error {
                self.tweaks.retain(|tweaked, _| !are_nested(tweaked, key));
            }
            if self.tweaks.len() == before {
                return Err(self.explain(error));
            }
        }
    }

    /// The config without whatever does not fit the shaders, for a window that must keep running.
    pub fn config_that_fits(&self, catalog: &Catalog) -> Result<Config> {
        let mut document = self.merged()?;
        loop {
            match self.checked(&document, catalog) {
                Err(Error::Setting { key, .. }) if document::remove(&mut document, &key) => {}
                outcome => return outcome.map_err(|error| self.explain(error)),
            }
        }
    }

    fn checked(&self, document: &DocumentMut, catalog: &Catalog) -> Result<Config, Error> {
        let mut config = self.read(document)?;
        config.check(catalog)?;
        if config.scenes.is_empty() {
            config.scenes = built_in_scenes();
        }
        Ok(config)
    }

    /// Adds the file and line, or the argument, that a faulty setting came from.
    fn explain(&self, error: Error) -> anyhow::Error {
        let Error::Setting { key, problem } = error else { return error.into() };
        match self.override_of(&key) {
            Some(given) => ConfigError::at(&given.place, "", None, problem).into(),
            None => ConfigError::at(
                &self.name(),
                &self.text,
                document::offset(&self.text, &key),
                problem,
            )
            .into(),
        }
    }
}

/// The scenes of the built-in config.
pub fn built_in_scenes() -> Vec<SceneConfig> {
    let document: DocumentMut = BUILT_IN.parse().unwrap_or_default();
    let config = Table::top(document.as_table(), &|_| None).and_then(|top| Config::read(&top));
    let scenes = config.map(|config| config.scenes).unwrap_or_default();
    scenes.into_iter().map(|scene| SceneConfig { entry: None, ..scene }).collect()
}

/// Whether two dotted keys are the same, or one lies within the other.
fn are_nested(a: &str, b: &str) -> bool {
    a.split('.').zip(b.split('.')).all(|(a, b)| a == b)
}
