//! The config file: reading it, and writing values into it with everything else kept.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result, ensure};
use include_dir::{Dir, include_dir};
use oilwave::internal::{native_path, read_text};
use toml_edit::{DocumentMut, Value};

use super::config::MAX_CUES;
use super::error::ConfigError;
use super::fields::BUILT_IN_PREFIX;
use super::key::Key;
use super::{document, ini};

pub static BUILT_IN_CONFIGS: Dir<'static> = include_dir!("$CARGO_MANIFEST_DIR/config");
pub const BUILT_IN: &str = include_str!("../../../config/oilwave.toml");
const DEFAULT_PATH: &str = "config/oilwave.toml";

#[derive(Clone)]
pub struct ConfigFile {
    /// `None` for the built-in config.
    pub path: Option<PathBuf>,
    /// TOML, even if the file is an ini.
    text: Rc<str>,
    pub document: Rc<DocumentMut>,
    is_ini: bool,
}

impl ConfigFile {
    /// The file that was named, or else the one in the usual place, or else the built-in one.
    pub fn find(named: Option<&Path>) -> Result<Self> {
        let usual = Some(Path::new(DEFAULT_PATH)).filter(|path| path.exists());
        named.or(usual).map_or_else(|| Ok(Self::built_in()), |path| Self::read(native_path(path)))
    }

    pub fn built_in() -> Self {
        let document = Rc::new(BUILT_IN.parse().unwrap_or_default());
        Self { path: None, text: BUILT_IN.into(), document, is_ini: false }
    }

    pub fn reread(&self) -> Result<Self> {
        self.path.clone().map_or_else(|| Ok(self.clone()), Self::read)
    }

    fn read(path: PathBuf) -> Result<Self> {
        let text = read_text(&path)
            .with_context(|| format!("cannot read the config {}", path.display()))?;
        if !ini::is_ini(&path, &text) {
            return Self::parse(path, &text);
        }
        let text = ini::to_toml(&text).with_context(|| path.display().to_string())?;
        Ok(Self { is_ini: true, ..Self::parse(path, &text)? })
    }

    pub fn parse(path: PathBuf, text: &str) -> Result<Self> {
        let name = path.display().to_string();
        // A parsed table takes over a kilobyte, so far too many are refused unparsed.
        let headers =
            text.lines().filter(|line| line.trim_start().starts_with("[[") && !line.contains(','));
        ensure!(
            headers.count() + text.matches('{').count() <= 2 * MAX_CUES,
            "{name}: it has too many tables; a script's limit is {MAX_CUES} entries"
        );
        let document = text.parse().map_err(|error| ConfigError::syntax(&name, text, &error))?;
        Ok(Self { path: Some(path), text: text.into(), document: Rc::new(document), is_ini: false })
    }

    pub fn error_at(&self, key: &Key, message: String) -> ConfigError {
        let name = self
            .path
            .as_ref()
            .map_or("the built-in config".to_owned(), |it| it.display().to_string());
        ConfigError::at(&name, &self.text, document::offset(&self.text, key), message)
    }

    /// The file as it is on disk now, with `values` in it. An ini gets a TOML file beside it.
    pub fn edited(&self, values: &[(Key, Value)]) -> Result<Self> {
        let path = match &self.path {
            Some(path) if self.is_ini => path.with_added_extension("toml"),
            Some(path) => path.clone(),
            None => native_path(DEFAULT_PATH),
        };
        let bytes = match fs::read(&path) {
            // The built-in config's paths would lead nowhere from a file.
            Err(_) if !path.exists() && self.path.is_none() => BUILT_IN
                .replace("../assets/", BUILT_IN_PREFIX)
                .replace("\nglsl =", "\n# glsl =")
                .into(),
            Err(_) if !path.exists() => self.text.as_bytes().to_vec(),
            bytes => bytes.with_context(|| format!("cannot read {}", path.display()))?,
        };
        let (text, _, is_damaged) = encoding_rs::UTF_8.decode(&bytes);
        ensure!(
            !is_damaged,
            "{} is not UTF-8, so its comments would be lost; save it as UTF-8 first",
            path.display()
        );
        let mut document = Rc::unwrap_or_clone(Self::parse(path.clone(), &text)?.document);
        for (key, value) in values {
            document::add_table_for(&mut document, key);
            ensure!(
                document::set(&mut document, key, value),
                "the config has no place for `{key}`"
            );
        }
        let mut saved = document.to_string();
        if text.contains("\r\n") {
            saved = saved.replace("\r\n", "\n").replace('\n', "\r\n");
        }
        if encoding_rs::Encoding::for_bom(&bytes).is_some() {
            saved.insert(0, '\u{feff}');
        }
        Self::parse(path, &saved)
    }

    pub fn write(&self) -> Result<PathBuf> {
        let path = self.path.clone().context("the built-in config has no file")?;
        replace(&path, self.text.as_bytes())
            .with_context(|| format!("cannot save to {}", path.display()))?;
        Ok(path)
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
