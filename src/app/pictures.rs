//! The pictures that the present look and things read.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Error;
use oilwave::internal::Gl;
use oilwave::{Parameters, Settings};

use super::project::Project;
use super::scene::Textures;

#[derive(Default)]
pub struct Pictures {
    look: Textures,
    things: BTreeMap<String, Textures>,
    /// Why one did not load.
    pub error: Option<Error>,
}

impl Pictures {
    /// Those that `project` wants. What has not changed is shared with these.
    pub fn updated(&self, gl: &Gl, Project { config, catalog, .. }: &Project) -> Self {
        let mut error = None;
        let mut update = |old: &Textures, parameters: Option<&Parameters>, values| {
            let (new, why) =
                old.updated(&gl.enter(), &parameters.cloned().unwrap_or_default(), &values);
            error = error.take().or(why);
            new
        };
        let look = update(&self.look, catalog.look_parameters(&config.look), config.look_values());
        let of_kind = |name: &String| {
            let old = self.things.get(name).cloned().unwrap_or_else(Textures::for_cutouts);
            (name.clone(), update(&old, catalog.thing_parameters(name), config.thing_values(name)))
        };
        Self { look, things: config.chosen_things.iter().map(of_kind).collect(), error }
    }

    /// Another hold on the same textures.
    pub fn shared(&self) -> Self {
        Self { look: self.look.clone(), things: self.things.clone(), error: None }
    }

    /// The project's settings, with these pictures.
    pub fn settings(&self, Project { config, .. }: &Project) -> Settings {
        let mut settings = config.settings();
        // Lower case sorts last, so this wins over a table that is spelt otherwise.
        settings.looks.entry(config.look.clone()).or_default().extend(self.look.values());
        for (name, textures) in &self.things {
            settings.things.entry(name.clone()).or_default().extend(textures.values());
        }
        settings
    }

    pub fn paths(&self) -> impl Iterator<Item = PathBuf> {
        self.things.values().chain([&self.look]).flat_map(Textures::paths)
    }
}
