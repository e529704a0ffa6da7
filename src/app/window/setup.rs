//! The config and the shaders in use, and what happens when their files are edited.

use std::path::PathBuf;

use anyhow::{Context, Result};

use super::fault::{Fault, shader_error};
use crate::app::cli::Options;
use crate::app::config_manager::{Config, ConfigManager};
use crate::app::water_manager::WaterManager;
use crate::shader::{Catalog, Shaders};

pub struct Setup {
    pub manager: ConfigManager,
    pub config: Config,
    pub shaders: Shaders,
    catalog: Catalog,
    /// The config's text and the shaders as last seen on disk, good or not.
    seen: (String, Shaders),
    pub fault: Option<Fault>,
}

impl Setup {
    /// A bad config is an error; a bad shader gives way to the built-in one.
    pub fn new(options: &Options) -> Result<Self> {
        let mut manager = ConfigManager::new(options)?;
        let shaders = manager.shaders()?;
        let (catalog, error) = match Catalog::new(&shaders) {
            Ok(catalog) => (catalog, None),
            Err(error) => (Catalog::new(&Shaders::built_in())?, Some(error)),
        };
        let config = if error.is_none() {
            manager.config(&catalog)
        } else {
            manager.config_that_fits(&catalog)
        }?;
        let seen = (manager.text().to_owned(), shaders.clone());
        let mut setup = Self { manager, config, shaders, catalog, seen, fault: None };
        error.map_or(Ok(()), |error| setup.fall_back(error.into()))?;
        Ok(setup)
    }

    /// Does without the user's shader that `error` blames. Any other error is passed on.
    pub fn fall_back(&mut self, error: anyhow::Error) -> Result<()> {
        let Some(blamed) = shader_error(&error).filter(|_| self.shaders != Shaders::built_in())
        else {
            return Err(error);
        };
        if !self.shaders.forget(&blamed.file) {
            self.shaders = Shaders::built_in();
        }
        if self.fault.is_none() {
            Fault::report(&mut self.fault, &error);
        }
        match Catalog::new(&self.shaders) {
            Ok(catalog) => self.catalog = catalog,
            Err(error) => return self.fall_back(error.into()),
        }
        self.config = self.manager.config_that_fits(&self.catalog)?;
        Ok(())
    }

    /// The files and folders to watch.
    pub fn paths(&self) -> impl Iterator<Item = PathBuf> {
        let folders = self
            .config
            .glsl
            .iter()
            .flat_map(|glsl| Shaders::subfolders().map(|name| glsl.join(name)));
        self.manager.path().map(PathBuf::from).into_iter().chain(folders).chain(self.seen.1.paths())
    }

    /// Changes the config, as a key press or a slider does.
    pub fn change(
        &mut self,
        water: &mut WaterManager,
        change: impl FnOnce(&mut ConfigManager),
    ) -> Result<()> {
        let mut manager = self.manager.clone();
        change(&mut manager);
        let config = manager.config_that_fits(&self.catalog)?;
        water.configure(&config, None)?;
        (self.manager, self.config) = (manager, config);
        Ok(())
    }

    pub fn save(&mut self) -> Result<PathBuf> {
        // Saving takes in the file as it is now, which must not replace a good config with a bad one.
        if self.manager.path().is_some_and(|path| path.exists()) {
            let on_disk =
                self.manager.reread().and_then(|mut manager| manager.config(&self.catalog));
            on_disk.context("nothing was saved; mend the config first")?;
        }
        self.manager.save()
    }

    /// Whether a file is empty, as it is for a moment when an editor truncates and then writes.
    pub fn is_being_saved(&self) -> bool {
        let Ok(manager) = self.manager.reread() else { return true };
        (manager.text().is_empty() && !self.seen.0.is_empty())
            || manager
                .shaders()
                .is_ok_and(|shaders| shaders.has_empty_file() && !self.seen.1.has_empty_file())
    }

    /// Takes in what has been edited. Whatever is broken stays as it was, and the rest goes ahead.
    pub fn reload(&mut self, water: &mut WaterManager) {
        let edited = self.manager.reread().and_then(|manager| Ok((manager.shaders()?, manager)));
        let (shaders, manager) = match edited {
            Ok((shaders, manager)) => (shaders, Ok(manager)),
            Err(error) => {
                (self.manager.shaders().unwrap_or_else(|_| self.shaders.clone()), Err(error))
            }
        };
        let text = manager.as_ref().unwrap_or(&self.manager).text().to_owned();
        if manager.is_ok()
            && self.fault.is_none()
            && (&text, &shaders) == (&self.seen.0, &self.seen.1)
        {
            return;
        }
        self.seen = (text, shaders.clone());

        let error = match manager {
            Ok(manager) => {
                match self.apply(water, manager.clone(), &shaders, ConfigManager::config) {
                    Ok(()) => return self.fault = None,
                    Err(error) if shader_error(&error).is_some() => {
                        let _ = self.apply(
                            water,
                            manager,
                            &self.shaders.clone(),
                            ConfigManager::config,
                        );
                        return Fault::report(&mut self.fault, &error);
                    }
                    Err(error) => error,
                }
            }
            Err(error) => error,
        };
        if shaders != self.shaders {
            let _ = self.apply(water, self.manager.clone(), &shaders, |manager, catalog| {
                manager.config_that_fits(catalog)
            });
        }
        Fault::report(&mut self.fault, &error);
    }

    fn apply(
        &mut self,
        water: &mut WaterManager,
        mut manager: ConfigManager,
        shaders: &Shaders,
        read: impl Fn(&mut ConfigManager, &Catalog) -> Result<Config>,
    ) -> Result<()> {
        let catalog = Catalog::new(shaders)?;
        let config = read(&mut manager, &catalog)?;
        water.configure(&config, (*shaders != self.shaders).then_some(shaders))?;
        (self.manager, self.config, self.shaders, self.catalog) =
            (manager, config, shaders.clone(), catalog);
        Ok(())
    }
}
