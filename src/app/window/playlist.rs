//! The list of scenes, and loading them off the render thread.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

use anyhow::{Context, Error, Result};

use crate::app::action::{Action, KEY_FADE, Waker};
use crate::app::config_manager::{
    Change, Given, Key, Layer, Location, SceneConfig, SlideshowConfig, index_of,
};
use crate::app::hot_reload::Watch;
use crate::app::scene::{self, LoadOptions, LoadedScene, expand_all};

/// How a scene takes the place of the one before.
#[derive(Clone, PartialEq)]
pub enum Transition {
    /// It is the same scene, edited, and its time runs on.
    Edit,
    /// With the rest of a change, which waits for it.
    Switch(Change, Layer),
}

impl Transition {
    fn fade(seconds: f64) -> Self {
        Self::Switch(Change::default().over(seconds), Layer::User)
    }
}

/// A scene that has been asked for.
#[derive(Clone)]
pub struct Request {
    pub scene: SceneConfig,
    pub transition: Transition,
    /// How many of the scenes after it may stand in for it, if it fails.
    stand_ins: Option<usize>,
}

pub struct Playlist {
    /// As configured, with folders not yet opened.
    sources: Vec<SceneConfig>,
    scenes: Vec<SceneConfig>,
    current: SceneConfig,
    /// What the present scene includes, if it is a shader.
    includes: Vec<PathBuf>,
    shown_at: Instant,
    pub options: LoadOptions,
    /// The newest request, until it is answered.
    pending: Option<Request>,
    /// The scene that was last chosen, even if another had to stand in for it.
    chosen: Option<Location>,
    requests_made: u64,
    requests: Sender<(u64, SceneConfig, LoadOptions)>,
    answers: Receiver<(u64, Result<LoadedScene>)>,
    /// Scenes that have been reported broken, so that a slideshow does not fill the log.
    reported: BTreeSet<Location>,
}

impl Playlist {
    pub fn new(sources: Vec<SceneConfig>, options: LoadOptions, wake: Waker) -> Result<Self> {
        let (scenes, mut errors) = expand_all(&sources);
        let Some(current) = scenes.first().cloned() else {
            return Err(errors.pop().context("there is no scene")?);
        };
        errors.iter().for_each(scene::log_skipped);
        let ((requests, waiting), (answer, answers)) = (channel(), channel());
        std::thread::spawn(move || {
            while let Ok(first) = waiting.recv() {
                let (number, scene, options) = waiting.try_iter().last().unwrap_or(first);
                if answer.send((number, LoadedScene::read(&scene, &options))).is_ok() {
                    wake();
                }
            }
        });
        Ok(Self {
            sources,
            scenes,
            current,
            includes: Vec::new(),
            shown_at: Instant::now(),
            options,
            pending: None,
            chosen: None,
            requests_made: 0,
            requests,
            answers,
            reported: BTreeSet::new(),
        })
    }

    pub fn scenes(&self) -> &[SceneConfig] {
        &self.scenes
    }

    pub fn current(&self) -> &SceneConfig {
        &self.current
    }

    pub fn is_loading(&self) -> bool {
        self.pending.is_some()
    }

    pub fn watches(&self) -> [Watch; 2] {
        // Folders, and scenes that are not there yet.
        let lists =
            self.sources.iter().filter_map(|it| it.source.path()).filter(|it| !it.is_file());
        let files = self.current.paths().map(Path::to_owned).chain(self.includes.iter().cloned());
        [
            (Action::ListScenes, lists.map(Path::to_owned).collect()),
            (Action::ReloadScene, files.collect()),
        ]
    }

    /// Whether the scene at `index` is showing or on its way, or was the last to be chosen and is broken.
    pub fn is_chosen(&self, index: usize) -> bool {
        let source = &self.scenes[index].source;
        self.index_of(self.heading_for()) == Some(index)
            || (self.chosen.as_ref() == Some(source) && self.reported.contains(source))
    }

    fn heading_for(&self) -> &SceneConfig {
        self.pending.as_ref().map_or(&self.current, |request| &request.scene)
    }

    pub fn choose(&mut self, index: usize) {
        self.choose_with(index, Transition::fade(KEY_FADE));
    }

    pub fn choose_with(&mut self, index: usize, transition: Transition) {
        self.chosen = self.scenes.get(index).map(|scene| scene.source.clone());
        self.switch(index, transition, Some(self.scenes.len().saturating_sub(1)));
    }

    /// `change`, with `scene` in it by the name or else the number that `render` knows it by.
    pub fn naming(&self, scene: &SceneConfig, mut change: Change) -> Change {
        let (names, index) =
            (Vec::from_iter(self.scenes.iter().map(SceneConfig::name)), self.index_of(scene));
        let given = match index.filter(|_| index_of(&names, &scene.name()) != index) {
            Some(index) => Given::Number(index as f64 + 1.0),
            None => Given::Text(scene.name()),
        };
        change.values =
            [(Key::new(&["scene"]), given)].into_iter().chain(change.settings().cloned()).collect();
        change
    }

    pub fn next(&mut self) {
        self.choose(self.after(self.heading_for()));
    }

    /// Adds a file or a folder to the list, and shows it.
    pub fn open(&mut self, path: &Path) -> Result<()> {
        let known = self.sources.iter().find(|source| source.source.path() == Some(path));
        let source = known.cloned().unwrap_or_else(|| SceneConfig::file(path, self.sources.len()));
        let first = scene::expand(&source)?.swap_remove(0);
        if known.is_none() {
            self.sources.push(source);
        }
        self.scenes = expand_all(&self.sources).0;
        self.switch(self.index_of(&first).unwrap_or(0), Transition::fade(KEY_FADE), None);
        Ok(())
    }

    /// Looks in the folders again. If the present scene has gone, the show goes on.
    pub fn list_again(&mut self) {
        self.chosen = None;
        self.scenes = expand_all(&self.sources).0;
        if self.index_of(&self.current).is_none() && !self.is_switching() {
            self.next();
        }
    }

    pub fn reload(&mut self) {
        if self.index_of(&self.current).is_some() && !self.is_switching() {
            self.request(Request {
                scene: self.current.clone(),
                transition: Transition::Edit,
                stand_ins: None,
            });
        }
    }

    /// Takes the config's edited list. If the present scene's entry has changed, the edited one
    /// becomes the present scene even before it loads, so that its files are the ones watched.
    pub fn follow(&mut self, sources: Vec<SceneConfig>) {
        let errors;
        ((self.scenes, errors), self.sources) = (expand_all(&sources), sources);
        errors.iter().for_each(scene::log_skipped);
        let same_entry = || self.scenes.iter().position(|scene| scene.entry == self.current.entry);
        let index = self.index_of(&self.current).or_else(same_entry).unwrap_or(0);
        if let Some(edited) = self.scenes.get(index).filter(|scene| **scene != self.current) {
            self.current = edited.clone();
            self.reload();
        }
    }

    /// When the slideshow moves on.
    pub fn next_slide(
        &self,
        SlideshowConfig { seconds, fade }: SlideshowConfig,
    ) -> Option<Instant> {
        let is_running = seconds > 0.0 && !self.is_loading() && self.scenes.len() > 1;
        is_running.then(|| self.shown_at + Duration::from_secs_f64(seconds.max(fade).max(0.05)))
    }

    /// Moves the slideshow on if that is due, and gives the newest request once it is answered.
    pub fn poll(
        &mut self,
        slideshow: SlideshowConfig,
        now: Instant,
    ) -> Option<(Request, Result<LoadedScene>)> {
        if self.next_slide(slideshow).is_some_and(|due| due <= now) {
            self.switch(
                self.after(&self.current),
                Transition::fade(slideshow.fade),
                Some(self.scenes.len() - 1),
            );
        }
        let (_, outcome) =
            self.answers.try_iter().find(|(number, _)| *number == self.requests_made)?;
        let request = self.pending.take()?;
        if let (Transition::Edit, Ok(loaded)) = (&request.transition, &outcome) {
            // Even if it does not compile, since the fault may be in one of these.
            self.includes = loaded.includes();
        }
        Some((request, outcome))
    }

    pub fn note_shown(&mut self, scene: SceneConfig, includes: Vec<PathBuf>) {
        self.reported.remove(&scene.source);
        (self.current, self.includes) = (scene, includes);
    }

    /// Goes on to the scene after one that failed. If none may stand in for it, the error comes back.
    pub fn skip(
        &mut self,
        Request { scene, transition, stand_ins }: &Request,
        error: Error,
    ) -> Result<()> {
        let Some(stand_ins) = stand_ins else { return Err(error) };
        self.note_skipped(scene, &error);
        if let Some(left) = stand_ins.checked_sub(1) {
            self.switch(self.after(scene), transition.clone(), Some(left));
        }
        Ok(())
    }

    pub fn note_skipped(&mut self, scene: &SceneConfig, error: &Error) {
        self.reported.retain(|known| self.scenes.iter().any(|scene| scene.source == *known));
        if self.reported.insert(scene.source.clone()) {
            scene::log_skipped(error);
        }
    }

    fn is_switching(&self) -> bool {
        self.pending.as_ref().is_some_and(|request| request.transition != Transition::Edit)
    }

    fn switch(&mut self, index: usize, transition: Transition, stand_ins: Option<usize>) {
        self.shown_at = Instant::now();
        if let Some(scene) = self.scenes.get(index).cloned() {
            self.request(Request { scene, transition, stand_ins });
        }
    }

    fn request(&mut self, request: Request) {
        self.requests_made += 1;
        let _ =
            self.requests.send((self.requests_made, request.scene.clone(), self.options.clone()));
        self.pending = Some(request);
    }

    /// Where `scene` is in the list, even if its entry has been edited since.
    fn index_of(&self, scene: &SceneConfig) -> Option<usize> {
        let is_alike = |other: &SceneConfig| other.source == scene.source;
        let exact =
            self.scenes.iter().position(|other| is_alike(other) && other.entry == scene.entry);
        exact.or_else(|| self.scenes.iter().position(is_alike))
    }

    fn after(&self, scene: &SceneConfig) -> usize {
        // If it has left its folder, the show goes on from where it was.
        let follows = |other: &SceneConfig| {
            other.entry == scene.entry
                && natord::compare_ignore_case(&other.source.name(), &scene.source.name()).is_gt()
        };
        let next = self.index_of(scene).map(|index| (index + 1) % self.scenes.len());
        next.or_else(|| self.scenes.iter().position(follows)).unwrap_or(0)
    }
}
