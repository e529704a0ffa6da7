//! Getting started: what is checked before the window opens, and the first scene.

use std::path::PathBuf;

use anyhow::{Result, anyhow};

use super::fault::{Fault, shader_error};
use super::playlist::Playlist;
use super::setup::Setup;
use crate::app::Waker;
use crate::app::config_manager::built_in_scenes;
use crate::app::input::Tuio;
use crate::app::scene::{Loaded, Loading, SceneConfig};
use crate::app::water_manager::WaterManager;
use crate::gl::Gl;

/// What is settled before there is a window, so that bad input fails without one.
pub struct Start {
    pub setup: Setup,
    pub playlist: Playlist,
    pub follows_config: bool,
    pub tuio: Option<Tuio>,
    pub wake: Waker,
}

impl Start {
    pub fn new(setup: Setup, scenes: &[PathBuf], wake: Waker) -> Result<Self> {
        let follows_config = scenes.is_empty();
        let sources = if follows_config {
            setup.config.scenes.clone()
        } else {
            scenes.iter().map(|path| SceneConfig::file(path)).collect()
        };
        let tuio =
            setup.config.tuio.map(|config| Tuio::listen(config, wake.clone())).transpose()?;
        Ok(Self {
            playlist: Playlist::new(sources, wake.clone())?,
            setup,
            follows_config,
            tuio,
            wake,
        })
    }
}

/// The water over the first scene that loads.
pub fn first_water(
    gl: &Gl,
    setup: &mut Setup,
    playlist: &mut Playlist,
    loading: Loading,
) -> Result<(WaterManager, Option<Fault>)> {
    let mut start = |loaded: &mut dyn FnMut() -> Result<Loaded>| loop {
        let scene = loaded()?;
        let includes = scene.includes();
        match WaterManager::new(gl, &setup.config, &setup.shaders, scene) {
            Err(error)
                if shader_error(&error).is_some_and(|error| !includes.contains(&error.file)) =>
            {
                setup.fall_back(error)?
            }
            outcome => return outcome,
        }
    };
    let mut last_failure: Option<(SceneConfig, anyhow::Error)> = None;
    for scene in playlist.scenes.clone() {
        if let Some((scene, error)) = last_failure.take() {
            playlist.note_skipped(&scene, &error);
        }
        let mut includes = Vec::new();
        let outcome = start(&mut || {
            Loaded::read(&scene, loading).inspect(|loaded| includes = loaded.includes())
        });
        playlist.note_shown(scene.clone(), includes);
        match outcome {
            Ok(water) => return Ok((water, None)),
            Err(error) => last_failure = Some((scene, error)),
        }
    }
    let (_, error) = last_failure.ok_or_else(|| anyhow!("there is no scene"))?;
    if shader_error(&error).is_none() {
        return Err(error);
    }
    // Someone is writing that shader: show the fault, and keep watching the file.
    let water = start(&mut || Loaded::read(&built_in_scenes()[0], loading))?;
    let mut fault = None;
    Fault::report(&mut fault, &error);
    Ok((water, fault))
}
