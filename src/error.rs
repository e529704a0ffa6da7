//! What can go wrong, and the wording shared by every message about a name or a range.

use std::fmt;
use std::ops::RangeInclusive;
use std::path::PathBuf;

/// Why a call failed. A failed call leaves the effect as it was.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The context is not desktop OpenGL 3.3 or newer, or none could be made.
    #[error(
        "oilwave needs OpenGL 3.3, but {0}; install or update the graphics driver \
         (on Debian and Ubuntu: libegl1 libgl1 libgl1-mesa-dri)"
    )]
    Context(String),
    /// A shader does not load or compile.
    #[error(transparent)]
    Shader(Box<ShaderError>),
    /// A setting has an unknown name or a value out of range.
    #[error("{problem}")]
    Setting {
        /// Its config key as TOML writes it, such as `algorithms.classic.atten`.
        key: String,
        /// What is wrong, and what would work.
        problem: String,
    },
    /// A shader file or folder cannot be read.
    #[error("cannot read {}: {reason}", path.display())]
    Read {
        /// The file or folder.
        path: PathBuf,
        /// The system's reason.
        reason: std::io::Error,
    },
    /// The source texture cannot be used.
    #[error("the source {0}")]
    Source(&'static str),
    /// The target framebuffer cannot be used.
    #[error("the target {0}")]
    Target(&'static str),
    /// A mask's size, pixels and placement do not fit together.
    #[error("the mask {0}")]
    Mask(&'static str),
    /// The driver refused to make an object, for want of memory or because it is too large.
    #[error("the graphics driver cannot make {0}")]
    Resource(String),
    /// The context draws nothing reliable any more.
    #[error("the OpenGL context was lost: {0}")]
    Lost(String),
}

/// A fault in a shader, traced back to the file in which it was written.
#[derive(Clone, Debug, Default, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub struct ShaderError {
    /// The file, under its folder if it was read from one.
    pub file: PathBuf,
    /// The line in that file, from 1, where one is known.
    pub line: Option<usize>,
    /// The text of that line.
    pub source_line: String,
    /// The loader's or the driver's words.
    pub message: String,
    /// The driver's whole log; empty if the loader found the fault.
    pub log: String,
}

impl fmt::Display for ShaderError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (file, message) = (self.file.display(), &self.message);
        match self.line {
            Some(line) => write!(f, "{file}:{line}: {message}"),
            None => write!(f, "{file}: {message}"),
        }
    }
}

impl From<ShaderError> for Error {
    fn from(error: ShaderError) -> Self {
        Self::Shader(Box::new(error))
    }
}

/// The one among `known` that `name` is most like, if it could be a slip for that.
pub(crate) fn nearest_name<'a>(
    name: &str,
    known: impl Iterator<Item = &'a str>,
) -> Option<&'a str> {
    let name = name.to_lowercase();
    let likeness = |other: &str| strsim::jaro_winkler(&name, &other.to_lowercase());
    let is_near = |other: &&str| {
        likeness(other) > 0.84 || strsim::osa_distance(&name, other) <= name.len() / 3
    };
    known.filter(is_near).max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
}

/// Says that `name` is not `what`, and offers the nearest of the `known` names.
pub fn unknown_name<'a>(
    name: &str,
    what: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> String {
    let known: Vec<_> = known.into_iter().collect();
    let advice = match nearest_name(name, known.iter().copied()) {
        Some(near) => format!("did you mean `{near}`?"),
        None if known.is_empty() => "there are none".to_owned(),
        None => format!("choose from {}", known.join(", ")),
    };
    format!("`{name}` is not {what}; {advice}")
}

/// Checks the setting `key` against its range. NaN is in no range.
pub(crate) fn check_range<T: PartialOrd + fmt::Display>(
    key: &str,
    value: T,
    range: &RangeInclusive<T>,
) -> Result<(), Error> {
    if range.contains(&value) {
        return Ok(());
    }
    let (min, max) = (range.start(), range.end());
    Err(Error::Setting {
        key: key.to_owned(),
        problem: format!("`{key}` is {value}, out of range; it must be from {min} to {max}"),
    })
}
