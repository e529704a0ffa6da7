//! ConfigManager: from the file and the layers over it to one typed `Config`.

mod change;
mod config;
mod cues;
mod document;
mod error;
mod fields;
mod file;
mod ini;
mod key;
mod layers;
mod manager;
mod take;
#[cfg(test)]
mod tests;

pub use change::{Change, Given, owners};
pub use config::*;
pub use cues::Names;
pub use error::ConfigError;
pub use fields::{
    Location, Point, ShaderValue, ShaderValues, check_size, library_values, parse_size,
};
pub use file::BUILT_IN_CONFIGS;
pub use key::Key;
pub use layers::{Layer, Layers, Options};
pub use manager::{ConfigManager, Misfits};
pub use take::{MAX_SCRIPT_MIB, read_script};
