//! The one owner of the window's state. Everything that changes it comes through `apply`.

mod frames;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Error, Result};
use oilwave::Edges;
use oilwave::internal::{Gl, Size};
use winit::event::WindowEvent;

use super::playlist::{Playlist, Request, Transition};
use super::problems::{Origin, Problems};
use super::remote::Remote;
use super::screenshot;
use super::view::{Notice, Toggles, View};
use crate::app::action::{Action, KEY_FADE, Waker};
use crate::app::config_manager::{Change, Config, ConfigManager, Given, Layer, scene_named};
use crate::app::director::Director;
use crate::app::hot_reload::HotReload;
use crate::app::input::{Inputs, Recorder, WindowArea};
use crate::app::project::{Faults, Project, shader_error};
use crate::app::scene::{LoadOptions, LoadedScene, Pace};
use crate::app::sliders::sliders;
use crate::app::water_manager::WaterManager;

/// How long an empty or missing file is taken for one that is still being saved.
const SAVE_GRACE: Duration = Duration::from_millis(700);
/// Drops a second when R is pressed and the config has no rain.
const USUAL_RAIN: f64 = 8.0;

pub struct Session {
    director: Director,
    playlist: Playlist,
    pub problems: Problems,
    remote: Remote,
    toggles: Toggles,
    notice: Option<Notice>,
    /// Until then, a hint says what to do.
    was_touched: bool,
    /// Those that have been told, and still hold.
    warnings: Vec<String>,
    rain_to_resume: f64,
    watcher: Option<HotReload>,
    /// The project's files as last read, and how many of them were empty or gone.
    project_paths: Vec<PathBuf>,
    blank_files: usize,
    /// When to stop waiting for a file that is being saved.
    reload_by: Option<Instant>,
    /// Something has changed since the last frame.
    pub is_dirty: bool,
    /// Frames at high detail would be late.
    pub is_late: bool,
    has_rehearsed: bool,
}

impl Session {
    /// A broken shader gives way to the one in `fallback`.
    pub fn new(
        gl: &Gl,
        fallback: &Project,
        surface: Size,
        desktop: Option<Size>,
        wake: Waker,
        take: Option<Recorder>,
    ) -> Result<Self> {
        let (mut files, mut faults) = (fallback.read_files(), Faults::default());
        let (project_paths, blank_files) = (std::mem::take(&mut files.paths), files.blanks);
        let make = |project: &Project| WaterManager::new(gl, project, Inputs::timed());
        let (project, mut water) = fallback.rebuild(files, &mut faults, make)?;
        faults.config.map_or(Ok(()), Err)?;
        water.inputs = Inputs::live(&wake, take);
        water.configure_inputs(&project)?;
        water.configure_motion(&project, Pace::Live)?;
        let options = LoadOptions {
            desktop,
            ..LoadOptions::new(&project.config, surface, Pace::Live, gl.texture_limit())
        };
        let mut session = Self {
            playlist: Playlist::new(project.config.scenes.clone(), options, wake.clone())?,
            director: Director::new(project, water),
            problems: Problems::default(),
            remote: Remote::default(),
            toggles: Toggles::default(),
            notice: None,
            was_touched: false,
            warnings: Vec::new(),
            rain_to_resume: USUAL_RAIN,
            watcher: HotReload::new(wake)
                .inspect_err(|why| log::warn!("saved files will not be reloaded: {why}"))
                .ok(),
            project_paths,
            blank_files,
            reload_by: None,
            is_dirty: true,
            is_late: false,
            has_rehearsed: false,
        };
        session.show_first_scene()?;
        session.problems.set(Origin::Shaders, faults.shaders);
        session.enter_scene(true);
        Ok(session)
    }

    /// Shows the first scene that loads.
    fn show_first_scene(&mut self) -> Result<()> {
        let mut failure = None;
        for scene in self.playlist.scenes().to_vec() {
            failure.inspect(|(scene, error)| self.playlist.note_skipped(scene, error));
            let loaded = LoadedScene::read(&scene, &self.playlist.options);
            self.playlist.note_shown(
                scene.clone(),
                loaded.as_ref().map(LoadedScene::includes).unwrap_or_default(),
            );
            let shown = loaded.and_then(|loaded| self.director.water.edit_scene(loaded));
            failure = shown.err().map(|error| (scene, error));
            if failure.is_none() {
                break;
            }
        }
        let Some((_, error)) = failure else { return Ok(()) };
        if shader_error(&error).is_none() {
            return Err(error);
        }
        // Someone is writing that shader: show the fault, and keep watching the file.
        self.problems.set(Origin::Scene, Some(error));
        let stand_in =
            LoadedScene::read(&ConfigManager::built_in_scenes()[0], &self.playlist.options)?;
        self.director.water.edit_scene(stand_in)
    }

    pub fn config(&self) -> &Config {
        &self.director.project.config
    }

    pub fn toggles(&self) -> Toggles {
        self.toggles
    }

    pub fn view(&mut self) -> View<'_> {
        let touches = self.director.water.effect.input().pointers().collect();
        let shows_hint = !self.was_touched && self.config().window.hints;
        let Self {
            director: Director { project, water, .. },
            playlist,
            problems,
            toggles,
            notice,
            ..
        } = self;
        View {
            project,
            water,
            playlist,
            problems,
            toggles: *toggles,
            notice: notice.as_ref(),
            shows_hint,
            touches,
        }
    }

    pub fn apply(&mut self, action: Action) {
        self.is_dirty = true;
        if let Err(error) = self.try_apply(action) {
            self.tell(format!("{error:#}"));
        }
    }

    fn try_apply(&mut self, action: Action) -> Result<()> {
        let config = &self.director.project.config;
        match action {
            Action::Next(choice) => {
                let (_, chosen, names) = self.director.project.choices(choice);
                let after =
                    names.iter().position(|name| name == chosen).map_or(0, |index| index + 1);
                // One that is broken is passed over.
                let mut next = (after..after + names.len())
                    .map(|index| Action::Choose(choice, index % names.len()));
                next.any(|action| self.try_apply(action).is_ok());
            }
            Action::Choose(choice, index) => {
                let (key, _, names) = self.director.project.choices(choice);
                let Some(name) = names.get(index) else { return Ok(()) };
                let change =
                    Change { values: vec![(key, name.as_str().into())], seconds: KEY_FADE };
                self.change(change, Layer::User)?;
                self.hint(name);
            }
            Action::NextScene => self.playlist.next(),
            Action::Scene(index) => self.playlist.choose(index),
            Action::Open(path) => {
                self.playlist.open(&path)?;
                self.director
                    .water
                    .inputs
                    .note_unheld("a dropped file, unless `render` is given it too");
            }
            Action::Change(change) => self.change(change, Layer::User)?,
            Action::Save => {
                let path = self.director.project.manager.save(self.playlist.current())?;
                self.reload();
                self.tell(format!("saved the settings to {}", path.display()));
            }
            Action::Reset => {
                let edges = Change::of(&["edges"], Edges::default().name());
                let edges = (config.edges != Edges::default()).then_some(edges);
                let all = sliders(&self.director.project, self.director.water.backdrop.live());
                let moved =
                    all.into_iter().flat_map(|(_, it)| it).filter(|it| it.value != it.default);
                let values =
                    moved.filter_map(|it| it.set(it.default)).chain(edges).flat_map(|it| it.values);
                self.change(Change { values: values.collect(), seconds: 0.0 }, Layer::User)?;
            }
            Action::Rain => {
                let is_raining =
                    config.rain.rate > 0.0 && self.director.water.inputs.idle() >= config.rain.idle;
                if config.rain.rate > 0.0 {
                    self.rain_to_resume = config.rain.rate;
                }
                self.director.water.inputs.forget_touches();
                let rate = if is_raining { 0.0 } else { self.rain_to_resume };
                self.change(Change::of(&["rain", "rate"], Given::Number(rate)), Layer::User)?;
            }
            Action::Calm => self.director.water.effect.calm(),
            Action::Pause => self.toggles.is_paused ^= true,
            Action::NextView => {
                let effect = &mut self.director.water.effect;
                let next = effect.views().skip_while(|&view| view != effect.view()).nth(1);
                effect.set_view(next.unwrap_or_default());
            }
            Action::ShowTouches => self.toggles.shows_touches ^= true,
            Action::ShowPanel => self.toggles.shows_panel ^= true,
            Action::ShowHelp => self.toggles.shows_help ^= true,
            Action::Screenshot => {
                let path =
                    screenshot::save(&mut self.director.water, self.playlist.options.surface)?;
                self.tell(format!("saved the screenshot {}", path.display()));
            }
            Action::ReloadProject => {
                self.director.water.inputs.note_unheld("edits of the config or the shaders");
                self.reload();
            }
            Action::ReloadScene => self.playlist.reload(),
            Action::ReloadPictures => self.change(Change::default(), Layer::User)?,
            Action::ListScenes => self.playlist.list_again(),
            // The desktop holds that state.
            Action::Fullscreen | Action::Escape => {}
        }
        Ok(())
    }

    /// One that names a scene waits until that has loaded.
    fn change(&mut self, change: Change, layer: Layer) -> Result<()> {
        if let Some(name) = change.scene() {
            let index = scene_named(self.playlist.scenes(), &name).map_err(Error::msg)?;
            self.playlist.choose_with(index, Transition::Switch(change, layer));
            return Ok(());
        }
        self.director.apply(&change, layer, None)?;
        self.follow_values();
        Ok(())
    }

    fn reload(&mut self) {
        let (mut files, mut faults) = (self.director.project.read_files(), Faults::default());
        self.project_paths = std::mem::take(&mut files.paths);
        self.watch();
        let now = Instant::now();
        if files.blanks > self.blank_files && *self.reload_by.get_or_insert(now + SAVE_GRACE) > now
        {
            return;
        }
        (self.reload_by, self.blank_files) = (None, files.blanks);
        let before = self.director.project.clone();
        match before.rebuild(files, &mut faults, |candidate| self.director.reload(candidate)) {
            Ok((project, ())) => {
                self.follow_config(&before.config);
                let edited = project.show_edits(&before);
                // A broken one is reported as a fault of its own.
                edited.into_iter().for_each(|action| _ = self.try_apply(action));
            }
            Err(error) => faults.config = faults.config.or(Some(error)),
        }
        self.problems.set(Origin::Config, faults.config);
        self.problems.set(Origin::Shaders, faults.shaders);
    }

    /// Brings all but the water up to date with a config that was `before`.
    fn follow_config(&mut self, before: &Config) {
        let (shown, water) = (self.director.shown(), &mut self.director.water);
        self.problems.set(Origin::Input, water.configure_inputs(&shown).err());
        self.problems.set(Origin::Motion, water.configure_motion(&shown, Pace::Live).err());
        self.follow_values();
        let config = &self.director.project.config;
        if self.playlist.options.follow(config) {
            self.playlist.reload();
        }
        if before.scenes != config.scenes {
            let shown = self.playlist.current().clone();
            self.playlist.follow(config.scenes.clone());
            if *self.playlist.current() != shown {
                self.enter_scene(false);
            }
            self.watch();
        }
    }

    /// Gives the scene its values, and brings up to date what is said about the shaders.
    fn follow_values(&mut self) {
        let shown = self.director.shown();
        self.problems.set(Origin::Values, self.director.water.configure_scene(&shown).err());
        self.problems.set(
            Origin::OtherShaders,
            self.director.water.effect.faults().first().cloned().map(Into::into),
        );
        let told = std::mem::replace(
            &mut self.warnings,
            self.director.water.warnings(&self.director.project),
        );
        for warning in self.warnings.clone().into_iter().filter(|warning| !told.contains(warning)) {
            self.tell(warning);
        }
        self.watch();
    }

    /// Switches to what the present scene's entry names, and watches its files.
    fn enter_scene(&mut self, is_first: bool) {
        let scene = self.playlist.current().clone();
        let entered = self.director.project.with(|layers| layers.enter_scene(&scene, is_first));
        if let Err(error) = entered.and_then(|project| self.director.reload(&project)) {
            self.tell(format!("{error:#}"));
        }
        self.follow_values();
    }

    fn show_scene(&mut self, request: Request, loaded: Result<LoadedScene>) {
        let (includes, water) = (
            loaded.as_ref().map(LoadedScene::includes).unwrap_or_default(),
            &mut self.director.water,
        );
        self.is_dirty = true;
        let outcome = match &request.transition {
            Transition::Edit => {
                self.problems.set(Origin::Scene, loaded.and_then(|it| water.edit_scene(it)).err());
                Ok(())
            }
            Transition::Switch(change, layer) => {
                match loaded.and_then(|it| water.prepare_scene(it)) {
                    Ok(backdrop) => {
                        self.problems.set(Origin::Scene, None);
                        self.playlist.note_shown(request.scene.clone(), includes);
                        let change = self.playlist.naming(&request.scene, change.clone());
                        self.director.apply(&change, *layer, Some((request.scene, backdrop)))
                    }
                    Err(error) => self.playlist.skip(&request, error),
                }
            }
        };
        if let Err(error) = outcome {
            self.tell(format!("{error:#}"));
        }
        self.follow_values();
    }

    fn watch(&mut self) {
        let own = [
            (Action::ReloadProject, self.project_paths.clone()),
            (Action::ReloadPictures, self.director.water.picture_paths()),
        ];
        if let Some(watcher) = &mut self.watcher {
            watcher.watch(own.into_iter().chain(self.playlist.watches()).collect());
        }
    }

    /// Shows `text` for about as long as it takes to read.
    fn announce(&mut self, text: String) {
        let stay = Duration::from_millis(700 + 30 * text.len().min(200) as u64);
        self.notice = Some(Notice { text, fades_at: Instant::now() + stay });
    }

    fn hint(&mut self, text: &str) {
        if self.config().window.hints {
            self.announce(text.to_owned());
        }
    }

    /// Says how something that was asked for went, in the window and in the log.
    fn tell(&mut self, text: String) {
        log::info!("{text}");
        self.announce(text);
    }

    pub fn window_event(&mut self, event: &WindowEvent, area: &WindowArea) {
        let is_touched = self.director.water.inputs.window_event(
            event,
            area,
            self.director.water.effect.input(),
        );
        self.note_touch(is_touched);
    }

    /// Takes in whatever has happened outside the window.
    pub fn poll(&mut self, surface: Size, now: Instant) {
        if !surface.contains(&0) {
            self.playlist.options.surface = surface;
        }
        let saved = self.watcher.iter_mut().flat_map(HotReload::actions);
        let overdue = self.reload_by.filter(|&due| due <= now).map(|_| Action::ReloadProject);
        saved.chain(overdue).collect::<Vec<_>>().into_iter().for_each(|action| self.apply(action));
        if let Some((request, loaded)) =
            self.playlist.poll(self.director.project.config.slideshow, now)
        {
            self.show_scene(request, loaded);
        }
        for command in self.director.water.inputs.commands() {
            let mut remote = std::mem::take(&mut self.remote);
            remote.action(&command, &self.view()).into_iter().for_each(|action| self.apply(action));
            self.remote = remote;
        }
        let is_touched = self.director.water.inputs.poll(self.director.water.effect.input());
        self.note_touch(is_touched);
    }

    fn note_touch(&mut self, is_touched: bool) {
        self.is_dirty |= is_touched;
        self.was_touched |= is_touched;
    }

    /// When [`Self::poll`] next has something to do by itself.
    pub fn next_deadline(&self, now: Instant) -> Option<Instant> {
        let push = self.director.water.inputs.next_push().filter(|&seconds| seconds > 0.0);
        let push = push.map(|seconds| now + Duration::from_secs_f64(seconds));
        [self.reload_by, self.playlist.next_slide(self.config().slideshow), push]
            .into_iter()
            .flatten()
            .min()
    }
}
