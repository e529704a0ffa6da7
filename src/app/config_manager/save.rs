//! Writing the panel's changes back to the config file.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use toml_edit::Value;

use super::{ConfigManager, DEFAULT_PATH, document};
use crate::shader::native_path;

impl ConfigManager {
    /// Writes the changed values into the file as it is on disk now, and returns its path.
    pub fn save(&mut self) -> Result<PathBuf> {
        let path = match &self.path {
            Some(path) if self.is_ini => path.with_added_extension("toml"),
            Some(path) => path.clone(),
            None => native_path(DEFAULT_PATH),
        };
        let (kept, changed): (BTreeMap<_, _>, _) = self
            .tweaks
            .clone()
            .into_iter()
            .partition(|(key, _)| key == "algorithm" && self.algorithm_is_scenes);
        self.save_to(&path, &changed)
            .with_context(|| format!("cannot save to {}", path.display()))?;
        self.overrides.retain(|given| !changed.contains_key(&given.key));
        self.tweaks = kept;
        self.path = Some(path.clone());
        self.read_file()?;
        Ok(path)
    }

    fn save_to(&self, path: &Path, changed: &BTreeMap<String, Value>) -> Result<()> {
        let bytes = match fs::read(path) {
            // The built-in config's paths would lead nowhere from a file.
            Err(_) if !path.exists() && self.path.is_none() => Vec::new(),
            Err(_) if !path.exists() => self.text.clone().into_bytes(),
            bytes => bytes?,
        };
        let (text, _, is_damaged) = encoding_rs::UTF_8.decode(&bytes);
        ensure!(
            !is_damaged,
            "it is not UTF-8, so its comments would be lost; save it as UTF-8 first"
        );
        let mut document = document::parse(&path.display().to_string(), &text)?;
        for (key, value) in changed {
            document::add_table_for(&mut document, key);
            ensure!(document::set(&mut document, key, value), "it has no place for `{key}`");
        }
        let mut saved = document.to_string();
        if text.contains("\r\n") {
            saved = saved.replace("\r\n", "\n").replace('\n', "\r\n");
        }
        if encoding_rs::Encoding::for_bom(&bytes).is_some() {
            saved.insert(0, '\u{feff}');
        }
        replace(path, saved.as_bytes())
    }
}

/// Replaces a file in one move, through any link to it, and keeps its permissions.
fn replace(path: &Path, contents: &[u8]) -> Result<()> {
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().context("it has no folder")?;
    fs::create_dir_all(folder)?;
    let mut file = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
    if let Ok(old) = fs::metadata(&path) {
        ensure!(!old.permissions().readonly(), "it is read-only");
        file.as_file().set_permissions(old.permissions())?;
    }
    file.write_all(contents)?;
    file.as_file().sync_all()?;
    file.persist(path).map_err(|error| error.error)?;
    Ok(())
}
