//! The GLSL files: the user's own, over the built-in ones.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use include_dir::{Dir, include_dir};

use super::migration::{self, former_name};
use super::passes::Group;
use super::syntax::{include_candidates, included_name, strip_comments};
use crate::error::Error;

/// The shipped `glsl/` folder.
pub static BUILT_IN_SHADERS: Dir<'static> = include_dir!("$CARGO_MANIFEST_DIR/glsl");

/// Its files' texts by their names, with `/` between the parts.
static BUILT_IN: LazyLock<BTreeMap<&str, &str>> = LazyLock::new(|| {
    let (mut folders, mut texts) = (vec![&BUILT_IN_SHADERS], BTreeMap::new());
    while let Some(folder) = folders.pop() {
        folders.extend(folder.dirs());
        texts.extend(folder.files().filter_map(|it| it.path().to_str().zip(it.contents_utf8())));
    }
    texts
});

/// These follow the other shipped ones, which keep the numbers that keys and controllers know them by.
const LATER: [&str; 2] = ["lake", "ink"];

const MAX_TEXT_MIB: u64 = 4;
const MAX_FILES: usize = 1024;

/// A set of GLSL files. Each file given replaces the built-in one of that name.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Shaders {
    folder: PathBuf,
    /// Texts by their path under `folder`, with `/` between its parts.
    files: BTreeMap<String, String>,
    /// Files that were looked for, and are not there or are no edit.
    missing: BTreeSet<String>,
}

impl Shaders {
    /// The shipped shaders alone.
    pub fn built_in() -> Self {
        Self::default()
    }

    /// Reads the shaders in `folder`, laid out as the shipped `glsl/`, and all that they include.
    pub fn from_folder(folder: impl AsRef<Path>) -> Result<Self, Error> {
        let folder = &native_path(folder);
        let mut names = Vec::new();
        for prefix in Self::subfolders() {
            let path = folder.join(prefix);
            let entries = match std::fs::read_dir(&path) {
                Ok(entries) => entries,
                Err(_) if !prefix.is_empty() && !path.is_dir() => continue,
                Err(reason) => return Err(Error::Read { path: folder.to_owned(), reason }),
            };
            for name in entries.flatten().filter_map(|entry| entry.file_name().into_string().ok()) {
                let name = Path::new(prefix).join(name).to_string_lossy().replace('\\', "/");
                if is_entry(&name) || is_effect_file(&name) {
                    names.push(name);
                }
            }
        }
        Self::from_files(folder, names)
    }

    /// Adds or replaces the file `name`, such as `"algorithms/jelly.glsl"`.
    #[must_use]
    pub fn with_file(mut self, name: &str, text: &str) -> Self {
        self.insert(name.to_owned(), text.trim_start_matches('\u{feff}').to_owned());
        self
    }

    /// A copy of a built-in file is not kept, so that `files` holds only what the user wrote.
    fn insert(&mut self, name: String, text: String) {
        let is_copy = |built_in: &str| built_in.lines().eq(text.lines());
        if replaced_text(&name).is_some_and(|it| is_copy(it) || migration::is_unedited(&text)) {
            self.files.remove(&name);
            self.missing.insert(name);
        } else {
            let text = if is_effect_file(&name) { migration::upgraded(&name, text) } else { text };
            self.files.insert(name, text);
        }
    }

    /// The name under which these shaders hold the built-in file `name`.
    pub(super) fn stored<'a>(&self, name: &'a str) -> &'a str {
        Some(former_name(name))
            .filter(|it| self.is_users(it) && !self.is_users(name))
            .unwrap_or(name)
    }

    pub(super) fn is_users(&self, name: &str) -> bool {
        self.files.contains_key(name)
    }

    /// The folders of the shipped layout, the top one first.
    fn subfolders() -> impl Iterator<Item = &'static str> {
        let names = BUILT_IN.keys().flat_map(|name| [name, former_name(name)]);
        BTreeSet::from_iter(names.map(|name| name.rsplit_once('/').map_or("", |it| it.0)))
            .into_iter()
    }

    /// Reads the files `names` under `folder`, and all that they include.
    pub fn from_files(folder: &Path, mut names: Vec<String>) -> Result<Self, Error> {
        let mut shaders = Self { folder: folder.to_owned(), ..Self::default() };
        while let Some(name) = names.pop() {
            let path = shaders.on_disk(&name);
            if shaders.is_users(&name) || shaders.missing.contains(&name) {
                continue;
            } else if !path.is_file() {
                shaders.missing.insert(name);
                continue;
            } else if shaders.files.len() == MAX_FILES {
                let reason = io::Error::other(format!("the limit is {MAX_FILES} shader files"));
                return Err(Error::Read { path, reason });
            }
            let text = read_text(&path).map_err(|reason| Error::Read { path, reason })?;
            let code = strip_comments(&text);
            let included = code.lines().filter_map(included_name).flatten();
            names.extend(included.flat_map(|wanted| include_candidates(&name, wanted)));
            shaders.insert(name, text);
        }
        Ok(shaders)
    }

    pub(super) fn text(&self, name: &str) -> Option<&str> {
        self.files.get(name).map(String::as_str).or_else(|| BUILT_IN.get(name).copied())
    }

    /// Where the user would look for the file `name`.
    pub(super) fn path(&self, name: &str) -> PathBuf {
        if self.is_users(name) { self.on_disk(name) } else { native_path(name) }
    }

    fn on_disk(&self, name: &str) -> PathBuf {
        native_path(self.folder.join(name))
    }

    /// The name, in lower case, and the file of each algorithm or look: the shipped ones first, so
    /// that a new file leaves their keys as they are.
    pub(super) fn entries(&self, group: Group) -> Vec<(String, &str)> {
        let named = |file| Some((entry_name(group, file)?, file));
        let shipped: BTreeMap<_, _> = BUILT_IN.keys().copied().filter_map(named).collect();
        let mut own: BTreeMap<_, _> =
            self.files.keys().map(String::as_str).filter_map(named).collect();
        let mut shipped: Vec<_> = shipped
            .into_iter()
            .map(|(name, file)| own.remove_entry(&name).unwrap_or((name, file)))
            .collect();
        shipped.sort_by_key(|(name, _)| LATER.iter().position(|it| it == name));
        shipped.into_iter().chain(own).collect()
    }

    /// Every file whose coming, going or changing would change these shaders.
    pub fn paths(&self) -> impl Iterator<Item = PathBuf> {
        self.files.keys().chain(&self.missing).map(|name| self.on_disk(name))
    }

    /// The folders in which [`Self::from_folder`] looks for files.
    pub fn folders(folder: &Path) -> impl Iterator<Item = PathBuf> {
        Self::subfolders().map(|name| folder.join(name))
    }

    /// Takes back the edit of the file at `path`, as a [`ShaderError`](crate::ShaderError) names
    /// it: the file becomes what it is in `earlier`. False if that changes nothing.
    pub fn revert(&mut self, path: &Path, earlier: &Self) -> bool {
        let Some(name) = self.files.keys().find(|name| self.on_disk(name) == path).cloned() else {
            return false;
        };
        match earlier.files.get(&name) {
            Some(text) => self.files.insert(name, text.clone()).as_ref() != Some(text),
            None => self.files.remove(&name).is_some(),
        }
    }

    /// How many files are empty, as one is for a moment while some editors save it.
    pub fn empty_files(&self) -> usize {
        self.files.values().filter(|text| text.is_empty()).count()
    }
}

/// The built-in text that a user's file of this name takes the place of.
fn replaced_text(name: &str) -> Option<&'static str> {
    BUILT_IN.iter().find(|(own, _)| [own, former_name(own)].contains(&name)).map(|it| *it.1)
}

/// Whether `name` is that of a pass, or of a file that passes include.
pub(super) fn is_effect_file(name: &str) -> bool {
    !is_entry(name) && replaced_text(name).is_some()
}

fn is_entry(file: &str) -> bool {
    Group::ALL.iter().any(|&group| entry_name(group, file).is_some())
}

/// Editors' lock and swap files start with a dot, and do not count.
fn entry_name(group: Group, file: &str) -> Option<String> {
    let file = file.strip_prefix(group.name())?.strip_prefix("s/")?.to_lowercase();
    let name = file.strip_suffix(".glsl")?;
    (!name.is_empty() && !name.starts_with('.') && !name.contains('/')).then(|| name.to_owned())
}

/// `path` with the platform's separator throughout, so that a message does not mix `\` and `/`.
pub fn native_path(path: impl AsRef<Path>) -> PathBuf {
    path.as_ref().components().collect()
}

/// Reads text as editors save it: UTF-8 or, by its BOM, UTF-16. Other bytes become U+FFFD.
pub fn read_text(path: &Path) -> io::Result<String> {
    read_text_up_to(path, MAX_TEXT_MIB)
}

/// Like [`read_text`], with another limit.
pub fn read_text_up_to(path: &Path, mebibytes: u64) -> io::Result<String> {
    let mut bytes = Vec::new();
    std::fs::File::open(path)?.take((mebibytes << 20) + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > mebibytes << 20 {
        return Err(io::Error::other(format!(
            "it is over the limit of {mebibytes} MiB for a text file"
        )));
    }
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}
