//! The water in the window, kept in step with its files, its scenes and its sensors.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use toml_edit::Value;

use super::fault::{Fault, shader_error};
use super::playlist::{Playlist, Purpose};
use super::setup::Setup;
use crate::app::config_manager::{Config, built_in_scenes};
use crate::app::hot_reload::{Changes, HotReload};
use crate::app::input::Tuio;
use crate::app::scene::{Loaded, Loading, Pace, SceneConfig};
use crate::app::water_manager::WaterManager;
use crate::app::{Waker, say};
use crate::gl::Gl;
use crate::rect::Size;

/// The fade when a person changes the scene.
const QUICK_FADE: f64 = 0.2;
/// How long an empty or missing file is taken for one that is still being saved.
const PATIENCE: Duration = Duration::from_millis(700);

/// What is settled before there is a window, so that bad input fails without one.
pub struct Start {
    pub setup: Setup,
    playlist: Playlist,
    follows_config: bool,
    tuio: Option<Tuio>,
    wake: Waker,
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

pub struct Session {
    pub water: WaterManager,
    pub setup: Setup,
    pub playlist: Playlist,
    pub scene_fault: Option<Fault>,
    /// The scenes are the config's, and not the command line's.
    follows_config: bool,
    loading: Loading,
    watcher: Option<HotReload>,
    tuio: Option<Tuio>,
    wake: Waker,
    /// When to stop waiting for a file that is being saved.
    reload_by: Option<Instant>,
    scene_shown: Instant,
    /// `None` makes rain that waits for idleness start at once.
    pub last_touch: Option<Instant>,
}

impl Session {
    pub fn new(gl: &Gl, start: Start, surface: Size) -> Result<Self> {
        let Start { mut setup, mut playlist, follows_config, tuio, wake } = start;
        let loading = Loading {
            surface,
            background: setup.config.background,
            pace: Pace::Live,
            texture_limit: gl.texture_limit(),
        };
        let (mut water, scene_fault) = first_water(gl, &mut setup, &mut playlist, loading)?;
        if let Some(algorithm) = playlist
            .current
            .algorithm
            .as_ref()
            .filter(|_| !setup.manager.is_overridden("algorithm"))
        {
            setup.tweak(&mut water, "algorithm", algorithm)?;
        }
        let watcher = HotReload::new(wake.clone())
            .inspect_err(|error| say(format_args!("saved files will not be reloaded: {error}")));
        let now = Instant::now();
        let mut session = Self {
            water,
            setup,
            playlist,
            scene_fault,
            follows_config,
            loading,
            watcher: watcher.ok(),
            tuio,
            wake,
            reload_by: None,
            scene_shown: now,
            last_touch: Some(now),
        };
        session.watch();
        Ok(session)
    }

    pub fn config(&self) -> &Config {
        &self.setup.config
    }

    pub fn fault(&self) -> Option<&Fault> {
        self.setup.fault.as_ref().or(self.scene_fault.as_ref())
    }

    pub fn tweak(&mut self, key: &str, value: impl Into<Value>) {
        if let Err(error) = self.setup.tweak(&mut self.water, key, value) {
            Fault::report(&mut self.setup.fault, &error);
        }
    }

    pub fn save(&mut self) -> Result<PathBuf> {
        // A scene's own algorithm would win over the saved one at the next start.
        if let SceneConfig { algorithm: Some(_), entry: Some(entry), .. } = self.playlist.current {
            self.tweak(
                &format!("scenes.{entry}.algorithm"),
                self.config().settings.algorithm.clone(),
            );
        }
        let path = self.setup.manager.save()?;
        self.watch();
        Ok(path)
    }

    pub fn choose_scene(&mut self, index: usize) {
        self.switch(index, QUICK_FADE, self.playlist.scenes.len());
    }

    pub fn open(&mut self, path: &Path) -> Result<()> {
        let index = self.playlist.add(path)?;
        self.switch(index, QUICK_FADE, 0);
        Ok(())
    }

    fn switch(&mut self, index: usize, fade: f64, skips: usize) {
        self.scene_shown = Instant::now();
        if let Some(scene) = self.playlist.scenes.get(index) {
            self.playlist.request(scene.clone(), Purpose::Switch { fade, skips }, self.loading);
        }
    }

    fn watch(&mut self) {
        let scenes =
            self.playlist.list_paths().chain(self.playlist.scene_paths()).map(Path::to_owned);
        if let Some(watcher) = &mut self.watcher {
            watcher.watch(self.setup.paths().chain(scenes));
        }
    }

    /// Takes in whatever has happened outside the window, and says if the picture may differ.
    pub fn poll(&mut self, surface: Size, now: Instant) -> bool {
        if !surface.contains(&0) {
            self.loading.surface = surface;
        }
        let mut has_changed = false;
        let changes = self.watcher.as_mut().and_then(HotReload::changes);
        if changes.is_some() || self.reload_by.is_some_and(|deadline| deadline <= now) {
            has_changed |= self.take_edits(&changes.unwrap_or_default(), now);
        }
        if let Some((scene, purpose, outcome)) = self.playlist.answer() {
            has_changed |= self.take_scene(scene, purpose, outcome);
        }
        if self.next_slide().is_some_and(|due| due <= now) {
            self.switch(
                self.playlist.after(None),
                self.config().slideshow.fade.max(1e-3),
                self.playlist.scenes.len(),
            );
        }

        let input = self.water.effect.input();
        let has_touches = self.tuio.as_ref().is_some_and(|tuio| tuio.feed(input));
        if has_touches || input.pointers().next().is_some() {
            self.last_touch = Some(now);
        }
        self.water.is_sheltered = self.rain_start().is_some_and(|start| start > now);
        has_changed || has_touches
    }

    /// When [`Self::poll`] next has something to do by itself.
    pub fn next_deadline(&self) -> Option<Instant> {
        let rain = self.rain_start().filter(|_| self.water.is_sheltered);
        [self.reload_by, self.next_slide(), rain].into_iter().flatten().min()
    }

    fn next_slide(&self) -> Option<Instant> {
        let slideshow = self.config().slideshow;
        let is_running = slideshow.seconds > 0.0
            && self.playlist.pending().is_none()
            && self.playlist.scenes.len() > 1;
        is_running.then(|| {
            self.scene_shown
                + Duration::from_secs_f64(slideshow.seconds.max(slideshow.fade).max(0.05))
        })
    }

    fn rain_start(&self) -> Option<Instant> {
        Some(self.last_touch? + Duration::from_secs_f64(self.config().rain.idle))
    }

    fn take_edits(&mut self, changes: &Changes, now: Instant) -> bool {
        let is_overdue = self.reload_by.is_some_and(|deadline| deadline <= now);
        let setup_changed = is_overdue || self.setup.paths().any(|path| changes.touch(&path));
        let mut scene_changed = self.playlist.scene_paths().any(|path| changes.touch(path));
        if self.playlist.list_paths().any(|path| changes.touch(path)) {
            self.playlist.refresh(None);
        }
        // Before reading, so that no save falls between the two.
        self.watch();
        if setup_changed && !is_overdue && self.setup.is_being_saved() {
            self.reload_by.get_or_insert(now + PATIENCE);
        } else if setup_changed {
            self.reload_by = None;
            let before = self.config().clone();
            self.setup.reload(&mut self.water);
            self.watch();
            self.follow_tuio();
            self.loading.background = self.config().background;
            scene_changed |= before.background != self.loading.background;
            if self.follows_config && before.scenes != self.config().scenes {
                self.follow_scenes();
            }
        }
        let is_switching = matches!(self.playlist.pending(), Some(Purpose::Switch { .. }));
        if scene_changed && !is_switching {
            self.playlist.request(self.playlist.current.clone(), Purpose::Reload, self.loading);
        }
        setup_changed
    }

    fn follow_scenes(&mut self) {
        self.playlist.refresh(Some(self.config().scenes.clone()));
        let current = &self.playlist.current;
        let same_entry =
            || self.playlist.scenes.iter().position(|scene| scene.entry == current.entry);
        let index = self.playlist.index_of(current).or_else(same_entry).unwrap_or(0);
        if self.playlist.scenes.get(index) != Some(current) {
            self.switch(index, QUICK_FADE, 0);
        }
    }

    fn follow_tuio(&mut self) {
        let wanted = self.config().tuio;
        if let Some(old) =
            self.tuio.take_if(|tuio| Some(tuio.address()) != wanted.map(|config| config.listen))
        {
            old.close(self.water.effect.input());
        }
        match (&mut self.tuio, wanted) {
            (Some(tuio), Some(config)) => tuio.configure(config),
            (None, Some(config)) => match Tuio::listen(config, self.wake.clone()) {
                Ok(tuio) => self.tuio = Some(tuio),
                Err(error) => Fault::report(&mut self.setup.fault, &error),
            },
            _ => {}
        }
    }

    fn take_scene(
        &mut self,
        scene: SceneConfig,
        purpose: Purpose,
        outcome: Result<Loaded>,
    ) -> bool {
        let fade = if let Purpose::Switch { fade, .. } = purpose { fade } else { 0.0 };
        let includes = outcome.as_ref().map(Loaded::includes).unwrap_or_default();
        match (outcome.and_then(|loaded| self.water.show_scene(loaded, fade)), purpose) {
            (Ok(()), _) => {
                if let Some(algorithm) =
                    scene.algorithm.as_ref().filter(|_| purpose != Purpose::Reload)
                {
                    self.tweak("algorithm", algorithm);
                }
                self.playlist.note_shown(scene, includes);
                self.scene_fault = None;
            }
            (Err(error), Purpose::Switch { fade, skips: skips @ 1.. }) => {
                self.playlist.note_skipped(&scene, &error);
                if skips > 1 {
                    self.switch(self.playlist.after(Some(&scene)), fade, skips - 1);
                }
                return false;
            }
            (Err(error), _) => {
                if purpose == Purpose::Reload && !includes.is_empty() {
                    self.playlist.includes = includes;
                }
                Fault::report(&mut self.scene_fault, &error);
            }
        }
        self.watch();
        true
    }
}

/// The water over the first scene that loads.
fn first_water(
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
