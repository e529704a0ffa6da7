//! Checking the presets, and the changes in a script.

use std::collections::BTreeMap;

use oilwave::internal::unknown_name;
use oilwave::{Catalog, Shaders};
use toml_edit::DocumentMut;

use super::change::{Change, check_key};
use super::config::{Config, Cue, SceneConfig, scene_named};
use super::document;
use super::error::{KeyError, deserialize};
use super::key::Key;

/// What a change may name.
pub struct Names<'a> {
    pub catalog: &'a Catalog,
    pub presets: &'a BTreeMap<String, Change>,
    /// `None` if they are not known.
    pub scenes: Option<&'a [SceneConfig]>,
}

impl Names<'_> {
    pub(super) fn check_script(&self, script: &[Cue]) -> Result<(), KeyError> {
        for (index, cue) in script.iter().enumerate() {
            let place = |name| Key::new(&["script"]).join(index).join(name);
            cue.set.iter().try_for_each(|change| self.check(change, &place("set"), None))?;
            if let Some(name) = cue.preset.as_ref().filter(|_| cue.change(self.presets).is_none()) {
                let message =
                    unknown_name(name, "a preset", self.presets.keys().map(String::as_str));
                return Err(KeyError { key: place("preset"), message });
            }
        }
        Ok(())
    }

    pub(super) fn check_presets(&self) -> Result<(), KeyError> {
        let place = |name| Key::new(&["presets"]).join(name);
        // The shipped presets must not stop a config whose `pond` is the user's own.
        let shipped = || Catalog::new(&Shaders::built_in());
        self.presets.iter().try_for_each(|(name, it)| self.check(it, &place(name), Some(&shipped)))
    }

    /// A key that only the `shipped` shaders have is passed over.
    fn check(
        &self,
        change: &Change,
        place: &Key,
        shipped: Option<&dyn Fn() -> Catalog>,
    ) -> Result<(), KeyError> {
        let at =
            |key: &Key, message| KeyError { key: Key([&place.0[..], &key.0].concat()), message };
        let mut alone = DocumentMut::new();
        for (key, given) in change.settings() {
            match check_key(self.catalog, key, given) {
                Ok(()) => _ = document::set(&mut alone, key, &given.to_toml()),
                Err(_) if shipped.is_some_and(|it| check_key(&it(), key, given).is_ok()) => {}
                Err(message) => return Err(at(key, message)),
            }
        }
        let config: Config = deserialize(&alone).map_err(|it| at(&it.key, it.message))?;
        // What the config would only ignore is a fault here.
        let faults = self.catalog.check(&config.settings()).unwrap_or_else(|error| vec![error]);
        if let Some(error) =
            faults.into_iter().find(|it| !it.to_string().contains("is not a parameter"))
        {
            return Err(KeyError::of_library(place, error));
        }
        match change.values.iter().find(|(key, _)| key.0 == ["scene"]).zip(self.scenes) {
            Some(((key, _), scenes)) => scene_named(scenes, &change.scene().unwrap_or_default())
                .map(drop)
                .map_err(|why| at(key, why)),
            None => Ok(()),
        }
    }
}
