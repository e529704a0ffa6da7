//! Scenes: a picture, a GLSL shader or a video, made into one texture of the target's size.

mod backdrop;
mod color;
mod fit;
mod folder;
mod kind;
mod live;
mod load;
mod picture;
mod video;

use std::path::{Path, PathBuf};

use include_dir::{Dir, include_dir};

pub use self::backdrop::{Backdrop, ScenePrograms, SceneTime};
pub use self::fit::{Fit, flip_rows};
pub use self::folder::expand;
pub use self::load::{Content, Loaded, Loading};
pub use self::video::{Pace, VideoFacts};

pub static BUILT_IN_ASSETS: Dir<'static> = include_dir!("$CARGO_MANIFEST_DIR/assets");

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Location {
    File(PathBuf),
    /// By its name in `assets/`.
    BuiltIn(String),
}

impl Location {
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::File(path) => Some(path),
            Self::BuiltIn(_) => None,
        }
    }

    fn shown(&self) -> &Path {
        match self {
            Self::File(path) => path,
            Self::BuiltIn(name) => Path::new(name),
        }
    }

    /// The file's name, fit for a title.
    pub fn name(&self) -> String {
        let name = self.shown().file_name().unwrap_or_default().to_string_lossy();
        name.replace(char::is_control, " ")
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct SceneConfig {
    pub source: Location,
    pub fit: Fit,
    pub algorithm: Option<String>,
    pub mask: Option<Location>,
    /// Which `[[scenes]]` entry of the config file it comes from.
    pub entry: Option<usize>,
}

impl SceneConfig {
    pub fn file(path: &Path) -> Self {
        Self {
            source: Location::File(path.to_owned()),
            fit: Fit::default(),
            algorithm: None,
            mask: None,
            entry: None,
        }
    }

    /// The files that it names.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.source.path().into_iter().chain(self.mask.as_ref().and_then(Location::path))
    }
}
