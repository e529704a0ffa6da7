//! Everything that keys, the panel, OSC and saved files can ask of the window.

use std::path::PathBuf;
use std::sync::Arc;

use super::config_manager::{Change, Given, Key};

/// The seconds of the cross-fade when a person changes the look, the things or the scene.
pub const KEY_FADE: f64 = 0.2;

/// Lets another thread wake the window.
pub type Waker = Arc<dyn Fn() + Send + Sync>;

/// What is chosen by name among the shaders.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Choice {
    Algorithm,
    Look,
}

/// All that the network may ask. None of it can name a file, open a device or save.
#[derive(Debug, PartialEq)]
pub enum Command {
    /// `scene`, `look`, `algorithm` or `preset`, with a name or a number from 1, and perhaps seconds.
    Choose(String, String, Option<f64>),
    Calm,
    Set(Key, Given, f64),
}

#[derive(Clone, Debug)]
pub enum Action {
    Next(Choice),
    Choose(Choice, usize),
    NextScene,
    Scene(usize),
    /// Add a file or a folder to the scenes, and show it.
    Open(PathBuf),
    Change(Change),
    Save,
    /// Put the sliders back to their defaults.
    Reset,
    Rain,
    Calm,
    Pause,
    NextView,
    ShowTouches,
    ShowPanel,
    ShowHelp,
    Screenshot,
    Fullscreen,
    Escape,
    /// The config or a shader was saved.
    ReloadProject,
    /// A file of the present scene was saved.
    ReloadScene,
    /// A picture that a shader reads was saved.
    ReloadPictures,
    /// A folder of scenes has changed.
    ListScenes,
}
