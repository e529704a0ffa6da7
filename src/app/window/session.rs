//! The water in the window, kept in step with its files, its scenes and its sensors.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::Result;
use toml_edit::Value;

use super::fault::Fault;
use super::playlist::{Playlist, Purpose};
use super::setup::Setup;
use super::start::{Start, first_water};
use crate::app::config_manager::{Config, ConfigManager};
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

pub struct Session {
    pub water: WaterManager,
    pub setup: Setup,
    pub playlist: Playlist,
    pub scene_fault: Option<Fault>,
    /// Why a dropped file did not open, until the window has said so.
    pub complaint: Option<anyhow::Error>,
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
            setup.change(&mut water, |manager| manager.use_scenes_algorithm(algorithm))?;
        }
        let watcher = HotReload::new(wake.clone())
            .inspect_err(|error| say(format_args!("saved files will not be reloaded: {error}")));
        let now = Instant::now();
        let mut session = Self {
            water,
            setup,
            playlist,
            scene_fault,
            complaint: None,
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
        self.change(|manager| manager.tweak(key, value));
    }

    fn change(&mut self, change: impl FnOnce(&mut ConfigManager)) {
        if let Err(error) = self.setup.change(&mut self.water, change) {
            Fault::report(&mut self.setup.fault, &error);
        }
    }

    pub fn save(&mut self) -> Result<PathBuf> {
        if let SceneConfig { algorithm: Some(_), entry: Some(entry), .. } = self.playlist.current {
            self.change(|manager| manager.give_algorithm_to_scene(entry));
            self.follow_scenes();
        }
        let path = self.setup.save()?;
        self.watch();
        Ok(path)
    }

    pub fn choose_scene(&mut self, index: usize) {
        self.switch(index, QUICK_FADE, self.playlist.scenes.len());
    }

    pub fn open(&mut self, path: &Path) {
        match self.playlist.add(path) {
            Ok(index) => self.switch(index, QUICK_FADE, 0),
            Err(error) => self.complaint = Some(error),
        }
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
            self.playlist.refresh();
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
        if is_switching {
            // Whatever has happened to the present scene, it is on its way out.
        } else if self.playlist.index_of(&self.playlist.current).is_none() {
            self.choose_scene(self.playlist.after(None));
        } else if scene_changed {
            self.playlist.request(self.playlist.current.clone(), Purpose::Reload, self.loading);
        }
        setup_changed
    }

    fn follow_scenes(&mut self) {
        if let Some(scene) = self.playlist.follow(self.config().scenes.clone()) {
            self.use_algorithm_of(&scene);
            self.playlist.request(scene, Purpose::Reload, self.loading);
            self.watch();
        }
    }

    fn use_algorithm_of(&mut self, scene: &SceneConfig) {
        if let Some(name) = &scene.algorithm {
            self.change(|manager| manager.use_scenes_algorithm(name));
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
                if purpose != Purpose::Reload {
                    self.use_algorithm_of(&scene);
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
            (Err(error), Purpose::Switch { .. }) => self.complaint = Some(error),
            (Err(error), Purpose::Reload) => {
                if !includes.is_empty() {
                    self.playlist.includes = includes;
                }
                Fault::report(&mut self.scene_fault, &error);
            }
        }
        self.watch();
        true
    }
}
