//! The values that lie over the config file's.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;
use toml_edit::{DocumentMut, Value};

use super::config::SceneConfig;
use super::document;
use super::key::Key;

#[derive(Args, Default)]
pub struct Options {
    /// A TOML config, or a Unity customConfig.ini [default: config/oilwave.toml if it is there]
    #[arg(long, global = true, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// A folder of shaders that replace the built-in ones
    #[arg(long, global = true, value_name = "DIR")]
    pub glsl: Option<String>,
    /// classic, toy, water, lake, or one of your own
    #[arg(long, global = true, value_name = "NAME")]
    pub algorithm: Option<String>,
    /// clear, oil, pond, ink, or one of your own
    #[arg(long, global = true, value_name = "NAME")]
    pub look: Option<String>,
    /// koi, petals, floats, or your own, with commas between them; "" for none
    #[arg(long, global = true, value_name = "NAMES")]
    pub things: Option<String>,
    /// Override a config key, as in --set rain.rate=5; repeatable
    #[arg(long, global = true, value_name = "KEY=VALUE", value_parser = assignment)]
    pub set: Vec<(String, String)>,
}

fn assignment(text: &str) -> Result<(String, String), &'static str> {
    let (key, value) = text.split_once('=').ok_or("write KEY=VALUE, as in rain.rate=5")?;
    Ok((key.trim().to_owned(), value.trim().to_owned()))
}

/// In order of precedence: each wins over those before it, and all win over the file.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Layer {
    CommandLine,
    /// What the present scene's entry switches.
    Scene,
    /// Keys and the panel. Save writes these.
    User,
    /// What the script has changed. The user's next change of a key takes its place.
    Cue,
}

#[derive(Clone)]
pub struct Override {
    pub layer: Layer,
    pub key: Key,
    pub value: Value,
    /// How it was written on the command line.
    pub argument: String,
}

#[derive(Clone, Default)]
pub struct Layers(Vec<Override>);

impl Layers {
    pub fn new(options: &Options) -> Self {
        // Shells eat quotes, so a bare word is text.
        let set = options.set.iter().map(|(key, text)| {
            (format!("--set {key}"), Key::parse(key), text.parse().unwrap_or_else(|_| text.into()))
        });
        let named = [
            ("--glsl", "glsl", &options.glsl),
            ("--algorithm", "algorithm", &options.algorithm),
            ("--look", "look", &options.look),
            ("--things", "chosen_things", &options.things),
        ];
        let named = named.into_iter().filter_map(|(option, key, text)| {
            Some((option.to_owned(), Key::new(&[key]), text.as_ref()?.into()))
        });
        let given =
            |(argument, key, value)| Override { layer: Layer::CommandLine, key, value, argument };
        Self(set.chain(named).map(given).collect())
    }

    pub fn set(&mut self, layer: Layer, key: Key, value: Value) {
        self.remove(|other| other.layer >= layer && other.key == key);
        self.0.push(Override { layer, key, value, argument: String::new() });
        self.0.sort_by_key(|given| given.layer);
    }

    pub fn remove(&mut self, is_removed: impl Fn(&Override) -> bool) {
        self.0.retain(|given| !is_removed(given));
    }

    /// Takes the choices of `scene`, over any that the user made before. For the first scene, the
    /// command line's stand.
    pub fn enter_scene(&mut self, scene: &SceneConfig, is_first: bool) {
        self.remove(|given| given.layer == Layer::Scene);
        for (_, key, choice) in scene.choices() {
            if !is_first || self.origin(&key).is_none() {
                self.set(Layer::Scene, key, choice);
            }
        }
    }

    pub fn of(&self, layer: Layer) -> impl Iterator<Item = &Override> {
        self.0.iter().filter(move |given| given.layer == layer)
    }

    /// The winning override that gives `key`, or a table around it, or something in it.
    pub fn origin(&self, key: &Key) -> Option<&Override> {
        self.0.iter().rfind(|given| given.key.overlaps(key))
    }

    pub fn lay_over(&self, document: &mut DocumentMut) -> Result<()> {
        for Override { layer, key, value, argument } in &self.0 {
            ensure!(
                document::set(document, key, value) || *layer != Layer::CommandLine,
                "{argument}: the config has no such place; keys look like rain.rate or scenes.0.fit"
            );
        }
        Ok(())
    }
}
